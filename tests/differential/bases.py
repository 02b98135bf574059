"""Random bases whose largest moment matrix has about a given number of rows."""

from itertools import combinations_with_replacement
from math import comb, prod
from typing import NamedTuple

from tests.support.definitions import coordinatewise, total_degree
from tests.support.polynomials import added


class Basis(NamedTuple):
    arguments: str
    """As the package takes them."""
    exponents: list


def most_degree(draw):
    """The highest degree in one variable. With parameters, a high one takes too long."""
    return 4 if draw.values else 12


def _highest_degree(draw, rows_at, rows):
    return max(n for n in range(most_degree(draw) + 1) if rows_at(n) <= rows)


def _on_cliques(variables, cliques, exponents_of):
    """Join the cliques' own exponents. Monomials across cliques are in no factor."""
    powers = [dict(zip(clique, exponent)) for clique in cliques for exponent in exponents_of(clique)]
    return sorted({tuple(power.get(name, 0) for name in variables) for power in powers})


def total(draw, variables, cliques, rows):
    width = max(map(len, cliques))
    n = _highest_degree(draw, lambda n: comb(n + width, n), rows)
    exponents = _on_cliques(variables, cliques, lambda clique: total_degree(len(clique), n))
    return Basis(f"{n}, basis='total'", exponents)


def in_each_variable(draw, variables, cliques, rows):
    width = max(map(len, cliques))
    n = _highest_degree(draw, lambda n: (n + 1) ** width, rows)
    exponents = _on_cliques(variables, cliques, lambda clique: coordinatewise([n] * len(clique)))
    return Basis(f"{n}, basis='coordinatewise'", exponents)


def per_variable(draw, variables, cliques, rows):
    degrees = dict.fromkeys(variables, 0)
    for name in draw.choices(variables, k=min(rows, most_degree(draw)) * len(variables)):
        larger = degrees | {name: min(degrees[name] + 1, most_degree(draw))}
        if all(prod(larger[v] + 1 for v in clique) <= rows for clique in cliques):
            degrees = larger
    exponents = _on_cliques(variables, cliques, lambda clique: coordinatewise(map(degrees.get, clique)))
    by_name = dict(draw.shuffled(degrees.items()))
    return Basis(f"{draw.choice([by_name, tuple(degrees.values())])}, basis='coordinatewise'", exponents)


def _step(exponent, axis, change):
    return (*exponent[:axis], exponent[axis] + change, *exponent[axis + 1 :])


def _custom(draw, exponents):
    return Basis(f"basis={draw.shuffled(exponents)}", exponents)


def custom(draw, variables, cliques, rows):
    """Grow a set that is closed downwards, one monomial at a time, until a clique has enough."""
    exponents = [(0,) * len(variables)]
    counts = dict.fromkeys(cliques, 1)
    for _ in range(200 * rows):
        new = _step(draw.choice(exponents), draw.randrange(len(variables)), 1)
        if new in exponents or max(new) > most_degree(draw):
            continue
        if all(_step(new, axis, -1) in exponents for axis, power in enumerate(new) if power):
            exponents.append(new)
            for clique in cliques:
                counts[clique] += all(name in clique for name, power in zip(variables, new) if power)
            if max(counts.values()) >= rows:
                break
    return _custom(draw, exponents)


def _sums(exponents):
    return {added(a, b) for a, b in combinations_with_replacement(exponents, 2)}


def same_sums(draw, variables, cliques, rows):
    """Total degree, less a monomial of one clique whose loss leaves the same moments in its matrix.

    The moments then do not tell this clique's polynomial from that of a clique with the whole basis.
    """
    clique = max(draw.shuffled(cliques), key=len)
    n = _highest_degree(draw, lambda n: comb(n + len(clique), n), rows)
    whole = total_degree(len(clique), n)
    exponents = total(draw, variables, cliques, rows).exponents
    for top in draw.shuffled([exponent for exponent in whole if sum(exponent) == n]):
        if _sums([exponent for exponent in whole if exponent != top]) == _sums(whole):
            exponents.remove(_on_cliques(variables, [clique], lambda _, top=top: [top])[0])
            break
    return _custom(draw, exponents)


BASES = [total, in_each_variable, per_variable, custom]
