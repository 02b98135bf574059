"""Closed forms with parameters. Our time runs from the measure to the exported text; a peer only inverts."""

from functools import partial
from itertools import pairwise

import sympy
from sympy.polys.matrices import DomainMatrix

import exactchristoffel as ec
from exactchristoffel.algebra.polynomial import Poly
from exactchristoffel.linalg.sharing import find_copies
from exactchristoffel.printing.text import polynomial_text
from tests.benchmarks.jobs import matrices
from tests.support.oracles import box, numbered
from tests.support.programs import run_program


def ours(make):
    def work():
        with ec.jobs(1):
            return ec.export(make())

    return work


def distinct_matrices(make):
    """Return the rows of each matrix, with equal ones once and with polynomial entries, as we invert them."""
    return [[list(map(Poly.of, row)) for row in gram.rows()] for gram in find_copies(matrices(make()))[0]]


def pari(make):
    texts = [
        ";".join(",".join(map(polynomial_text, row)) for row in rows) for rows in distinct_matrices(make)
    ]
    lines = ['default(parisizemax, "8G")', "default(nbthreads, 1)"]
    lines += [f'print(#(Mat([{text}])^-1), " rows")' for text in texts]

    def work():
        assert run_program("gp", "-q", "-f", text="\n".join(lines) + "\n").count(" rows\n") == len(texts)

    return work


def domain_matrix(make):
    """sympy's inverse without fractions, over the polynomials in the parameters."""
    symbols, prepared = {symbol.name: symbol for symbol in make().parameters}, []
    ring = sympy.QQ[tuple(symbols.values())]
    for rows in distinct_matrices(make):
        entries = [[ring.from_sympy(entry.as_expr(symbols)) for entry in row] for row in rows]
        prepared.append(DomainMatrix(entries, (len(rows), len(rows)), ring))
    return lambda: [matrix.inv_den() for matrix in prepared]


def jacobi(n):
    return ec.christoffel(ec.jacobi("x", "a", "b"), n)


def dirichlet(n):
    return ec.christoffel(ec.dirichlet("x y", ["a", "b", "c"]), n)


def on_the_square(density, parameters, n):
    return ec.christoffel(ec.measure("x y", box("x y"), density, parameters), n, "coordinatewise")


def chain(d):
    density = " * ".join(f"(1 + a*{x}*{y})" for x, y in pairwise(numbered(d)))
    return ec.rational_christoffel(ec.measure(numbered(d), box(numbered(d)), density, "a"), 2)


FUNCTIONS = {
    "Jacobi, n = 10": partial(jacobi, 10),
    "Jacobi, n = 16": partial(jacobi, 16),
    "Dirichlet, n = 3": partial(dirichlet, 3),
    "Dirichlet, n = 5": partial(dirichlet, 5),
    "1 + axy, n = 8": partial(on_the_square, "1 + a*x*y", "a", 8),
    "1 + ax + bxy, n = 4": partial(on_the_square, "1 + a*x + b*x*y", "a b", 4),
    "Chain of 20, n = 2": partial(chain, 20),
}

ROWS = {
    f"Parameters: {name}": {
        "ours": partial(ours, make),
        "PARI": partial(pari, make),
        "DomainMatrix": partial(domain_matrix, make),
    }
    for name, make in FUNCTIONS.items()
}
