"""Inequalities that hold for all x, by semidefinite certificates.

If right - left = [x]' P [x] with a positive semidefinite matrix P, then left ≤ right everywhere. Where there is
no such P, a counterexample is sought, and then the sign of the difference is analysed exactly.
"""

from __future__ import annotations

import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import product as choices
from typing import Any, NamedTuple

import sympy
from flint import fmpq, fmpq_mat

from .. import linalg
from ..algebra.polynomial import Poly, Scalar
from ..algebra.quotient import Quotient
from ..algebra.roots import Point
from ..errors import ChristoffelError, LimitError
from ..functions.basis import Basis
from ..functions.build import christoffel
from ..functions.function import ChristoffelFunction, check_comparable, variant_of
from ..functions.polynomial import ChristoffelPolynomial
from ..functions.variant import Variant
from ..geometry.cells import SPACE, interval
from ..graphs.junction_tree import braces
from ..integration.signs.polynomials import signs_on
from ..linalg.definiteness import is_positive_semidefinite
from ..linalg.gram import Gram
from ..linalg.matrices import Rows, has_parameters, times
from ..measures.measure import Measure, source_of, symbols_of
from ..reading.numbers import natural
from ..reading.types import BasisLike, Degree, NameList
from .comparison import FunctionLike, Side, checked_claim, counterexample, near_mean
from .verdict import Verdict, combined

Monomial = frozenset[tuple[str, int]]
_STATEMENT = "The left side is at most the right for all x"
_POINTS_TRIED = 150
_PARAMETER_VALUES = [fmpq(p, q) for p, q in ((1, 2), (1, 1), (-1, 2), (2, 1), (1, 10), (0, 1))]


class _Form(NamedTuple):
    """The quadratic form [x]' W [x], where W is the entries over the denominator.

    The vector [x] is averaged over a box of the given side.
    """

    entries: Mapping[tuple[Monomial, Monomial], Scalar]
    denominator: Scalar
    side: Scalar | None = None
    """This is None for a constant, which no averaging changes."""
    gram: Gram | None = None

    @staticmethod
    def read(value: object) -> _Form | None:
        """Return a number or a Christoffel polynomial as a form, and None for anything else."""
        if not isinstance(value, ChristoffelFunction):
            quotient = Side.read(value).quotient
            return None if quotient.names else _Form({(frozenset(), frozenset()): quotient({})}, 1)
        if len(variant_of(value).polynomials) > 1 or variant_of(value).estimate:
            return None
        variant_of(value).refuse_irrational_factor("a comparison")
        (polynomial,) = variant_of(value).polynomials.values()
        basis = [
            frozenset((name, k) for name, k in zip(polynomial.variables, exponent) if k)
            for exponent in polynomial.definite_matrix.exponents
        ]
        rows, denominator = linalg.inverse(polynomial.definite_matrix)
        top, bottom = (poly.scalar() for poly in variant_of(value).scale.expanded("the constant factor"))
        entries = {(a, b): entry * top for a, row in zip(basis, rows) for b, entry in zip(basis, row)}
        return _Form(entries, denominator * bottom, variant_of(value).side, polynomial.definite_matrix)


def _scaled(rows: Rows, factor: Scalar) -> list[list[Scalar]]:
    return [[entry * factor for entry in row] for row in rows]


def _semidefinite(left: object, right: object) -> Verdict | None:
    """Return a proof that the difference of the two sides' matrices is positive semidefinite, or None."""
    small, large = _Form.read(left), _Form.read(right)
    if not small or not large or (None not in (small.side, large.side) and small.side != large.side):
        return None
    basis = list(dict.fromkeys(a for form in (large, small) for a, _ in form.entries))
    denominator = small.denominator * large.denominator
    gap: Rows = [
        [
            large.entries.get((a, b), 0) * small.denominator
            - small.entries.get((a, b), 0) * large.denominator
            for b in basis
        ]
        for a in basis
    ]
    symbolic = has_parameters([*gap, [denominator]])
    if not symbolic:
        gap, denominator = _scaled(gap, fmpq(1) / denominator), 1
    gram, method = large.gram, "The difference is [x]' P [x], where P is positive semidefinite"
    if (
        gram
        and len(gram.exponents) == len(basis)
        and times(gap, times(gram.rows(), gap)) == _scaled(gap, denominator * gram.mass)
    ):
        method += ": P = P M P for the moment matrix M."
    elif not symbolic and is_positive_semidefinite(fmpq_mat(gap)):
        gram, method = None, method + ", by exact elimination."
    else:
        return None
    symbols = {
        name: symbol
        for side in (right, left)
        if isinstance(side, ChristoffelFunction)
        for name, symbol in variant_of(side).symbols.items()
    }

    def matrix(rows: Rows, below: Scalar) -> sympy.Matrix:
        return sympy.Matrix([[Quotient.value(entry, below, symbols) for entry in row] for row in rows])

    def certificate() -> dict[str, Any]:
        monomials = tuple(sympy.Mul(*(symbols[name] ** k for name, k in powers)) for powers in basis)
        moments = {"M": matrix(gram.rows(), gram.mass)} if gram else {}
        return {"basis": monomials, "P": matrix(gap, denominator), **moments}

    return Verdict(_STATEMENT, True, method + " The same P serves for every ε.", certificate)


def _along_the_tree(left: object, right: object) -> Verdict | None:
    """Return a proof that Γ is at least the left side, clique by clique, or None.

    Γ is the first clique's polynomial, times each other clique's over that of its separator.
    """
    if (
        not isinstance(right, ChristoffelFunction)
        or len(right.tree.cliques) == 1
        or variant_of(right).estimate
    ):
        return None
    tree, parts = variant_of(right).tree, {}
    for clique, separator in zip(tree.cliques, (None, *tree.separators)):
        if separator is None:
            below = left
        elif separator:
            below = right.factor(separator)
        else:
            below = 1
        proof = _semidefinite(below, right.factor(clique))
        if proof is None:
            return None
        parts[braces(clique)] = proof
    method = (
        "By semidefinite certificates, the first clique's polynomial is at least "
        "the left side, and each other's at least its separator's."
    )
    return combined(_STATEMENT, parts, method)


def _epsilons(*sides: object) -> set[str]:
    """Return the names that stand for ε in the sides, and so are never negative."""
    names = (variant_of(side).epsilon_name for side in sides if isinstance(side, ChristoffelFunction))
    return {name for name in names if name}


def _admissible(functions: list[ChristoffelFunction]) -> tuple[Point, list[Measure]] | None:
    """Return simple values of the parameters that give measures, with those measures, or None."""
    names = list(dict.fromkeys(name for f in functions for name in variant_of(f).parameters))
    for first, others in choices(_PARAMETER_VALUES, repeat=2):
        values = dict.fromkeys(names, others) | dict.fromkeys(names[:1], first)
        with suppress(ChristoffelError):
            return values, [f.subs({p: values[p.name] for p in f.parameters}).measure for f in functions]
    return None


def _candidates(names: list[str], measures: list[Measure], hint: Point | None) -> Iterator[Point]:
    """Yield points near the hint or, without one, near the measures and then farther out."""
    generator = random.Random(0)
    streams: dict[str, Iterator[fmpq]] = {}
    for measure in measures:
        with suppress(ChristoffelError):  # A table may lack the second moments.
            streams |= {name: near_mean(measure, name, generator) for name in source_of(measure).variables}
    for attempt in range(_POINTS_TRIED):
        noise = {name: fmpq(generator.randint(-attempt, attempt), 8) for name in names}
        if hint is not None:
            yield {name: hint.get(name, 0) + noise[name] / 2**attempt for name in names}
        else:
            yield {
                name: next(streams[name]) if name in streams and attempt % 3 else noise[name]
                for name in names
            }


def _exceeding_point(left: object, right: object, hint: Point | None = None) -> Verdict | None:
    """Return a refutation by a point where the left side is larger, or None if none is found."""
    sides = Side.read(left), Side.read(right)
    functions = [side for side in (left, right) if isinstance(side, ChristoffelFunction)]
    admissible = _admissible(functions)
    if admissible is None:
        return None
    values, measures = admissible
    epsilons = _epsilons(left, right)
    names = [name for name in {**sides[0].symbols, **sides[1].symbols} if name not in values]
    for candidate in _candidates(names, measures, hint):
        point = {name: abs(x) if name in epsilons else x for name, x in candidate.items()} | values
        with suppress(ZeroDivisionError):
            if sides[0].quotient(point) > sides[1].quotient(point):
                method = "The left side is larger at a point."
                return Verdict(_STATEMENT, False, method, counterexample=counterexample(*sides, point))
    return None


def _by_sign(left: object, right: object) -> Verdict | None:
    """Decide the inequality by an exact analysis of the sign of the difference, or return None."""
    first, second = Side.read(left), Side.read(right)
    domain = SPACE.union(*(interval(name, fmpq(0), None) for name in _epsilons(left, right)))
    with suppress(LimitError):
        gap = Quotient.of(0)
        if not first.quotient.same_as(second.quotient):
            gap = Quotient.sum([second.quotient, first.quotient * Quotient.of(-1)]).cancelled()
        top, bottom = gap.expanded("the difference")
        signs, settled = signs_on(top * bottom, domain) if top != Poly.of(0) else ({}, True)
        if -1 in signs:
            return _exceeding_point(left, right, signs[-1])
        if settled:
            return Verdict(
                _STATEMENT,
                True,
                "The difference is never negative, by an exact analysis of its sign.",
                lambda: {"difference": gap.as_expr({**second.symbols, **first.symbols})},
            )
    return None


def at_most(left: FunctionLike, right: FunctionLike) -> Verdict:
    """Check that one side is at most another at every real point.

    Args:
        left: The smaller side: a function, a sympy expression, text or a number.
        right: The larger side.

    >>> import exactchristoffel as ec
    >>> mu = ec.legendre("x y")
    >>> ec.verify.at_most(ec.christoffel(mu, 1), ec.christoffel(mu, 2)).holds
    True
    """
    check_comparable(left, right)
    for route in (_semidefinite, _along_the_tree, _exceeding_point, _by_sign):
        verdict = route(left, right)
        if verdict is not None:
            return verdict
    return Verdict(_STATEMENT, None, "Neither a certificate nor a counterexample is found.")


def degree_bounds(measure: Measure, n: int | str, *, claim: FunctionLike | None = None) -> Verdict:
    """Check Remark 3.3: Λ_n ≤ Λ_⊗n ≤ Λ_nd for all x.

    Args:
        measure: The measure to check, in d variables.
        n: The degree.
        claim: A function or an expression that takes the place of Λ_⊗n.

    >>> import exactchristoffel as ec
    >>> ec.verify.degree_bounds(ec.ball("x y"), 2).holds
    True
    """
    lower = christoffel(measure, natural(n, "the degree n"))
    upper = christoffel(measure, lower.n * len(measure.variables))
    middle = (
        christoffel(measure, lower.n, "coordinatewise")
        if claim is None
        else checked_claim(claim, symbols_of(measure))
    )
    parts = {"Λ_n ≤ Λ_⊗n": at_most(lower, middle), "Λ_⊗n ≤ Λ_nd": at_most(middle, upper)}
    methods = dict.fromkeys(part.method for part in parts.values())
    return combined(f"Remark 3.3 at n = {lower.n}", parts, f"For both inequalities: {' '.join(methods)}")


def lower_bound(
    measure: Measure, n: Degree, basis: BasisLike = "coordinatewise", *, claim: FunctionLike | None = None
) -> Verdict:
    """Check Lemma 3.8: 1 ≤ Λ_⊗n for all x.

    Args:
        measure: The measure to check.
        n: The degree, or a degree for each variable.
        basis: The basis, as `christoffel` takes it.
        claim: A function or an expression that takes the place of Λ_⊗n. It may be a Γ_n or a Ψ_n.

    >>> import exactchristoffel as ec
    >>> ec.verify.lower_bound(ec.chebyshev("x"), 3).holds
    True
    """
    space = Basis.read(n, basis, source_of(measure).variables)
    verdict = at_most(
        1, christoffel(measure, n, basis) if claim is None else checked_claim(claim, symbols_of(measure))
    )
    return replace(verdict, statement=f"Lemma 3.8 {space.label}")


def marginal_bound(
    measure: Measure,
    n: Degree,
    variables: NameList,
    basis: BasisLike = "coordinatewise",
    *,
    claim: FunctionLike | None = None,
) -> Verdict:
    """Check Lemma 3.9: the polynomial of a marginal is at most Λ_⊗n for all x.

    Args:
        measure: The measure to check.
        n: The degree, or a degree for each variable.
        variables: The variables of the marginal.
        basis: The basis, as `christoffel` takes it.
        claim: A function or an expression that takes the place of Λ_⊗n.

    >>> import exactchristoffel as ec
    >>> ec.verify.marginal_bound(ec.measure("x y", "abs(x) <= abs(y) <= 1"), 2, "y").holds
    True
    """
    whole = christoffel(measure, n, basis)
    marginal = measure.marginal(variables)
    source = source_of(marginal)
    polynomial = ChristoffelPolynomial(source, source.variables, variant_of(whole).basis)
    part = ChristoffelFunction(Variant(marginal, polynomial).checked())
    return replace(
        at_most(part, whole if claim is None else checked_claim(claim, symbols_of(measure))),
        statement=f"Lemma 3.9 {variant_of(whole).basis.label} for D = {braces(part.variables)}",
    )
