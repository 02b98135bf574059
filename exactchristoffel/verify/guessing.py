"""A formula in n that fits exact values: rational in n or hypergeometric, by parity where needed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import sympy
from flint import fmpq, fmpq_mat, fmpq_poly
from sympy.concrete.gosper import gosper_normal

from ..algebra.numbers import to_sympy
from ..errors import ChristoffelError
from ..printing.explanation import Explanation, Heading, Paragraph, Value
from ..reading.containers import sequence
from ..reading.expressions import read_number
from ..reading.numbers import natural
from ..reading.types import Number

_CONFIRMING = 4
"""A formula must predict this many further terms, for each parity."""
_MOST_FITTED = 30
_MOST_TERMS = 24
_N = sympy.Symbol("n")
_K = sympy.Symbol("k")


@dataclass(frozen=True, repr=False)
class Guess(Explanation):
    """A `formula` in the Symbol n, or None. It is `fitted` on some n and `confirmed` on others, and not proved.

    >>> import exactchristoffel as ec
    >>> ec.verify.guess([1, 2, 4, 8, 16, 32]).formula
    2**n
    """

    formula: sympy.Expr | None
    fitted: range
    confirmed: range

    def _paragraphs(self) -> Iterator[Paragraph]:
        fitted, confirmed = (f"n = {ns.start}, ..., {ns.stop - 1}" for ns in (self.fitted, self.confirmed))
        if self.formula is None:
            yield Heading("No guess")
            yield f"No rational or hypergeometric formula, by parity or not, is confirmed on {fitted}."
        else:
            yield Heading("A guess, not a proof")
            yield Value("value", self.formula)
            if self.formula.has(sympy.RisingFactorial):
                yield "A rising factorial, in print with its k raised in brackets, is a (a + 1) ... (a + k - 1)."
            yield f"It is fitted on {fitted} and confirmed on {confirmed}."


def _rational(values: Sequence[fmpq], unknowns: int) -> sympy.Expr | None:
    """Return a rational function of k that gives the values at k = 0, 1, ..., or None.

    It is fitted with so many unknown coefficients, and has no pole at a natural number.
    """
    for top_size in range(unknowns, 0, -1):
        rows = [
            [*(k**i for i in range(top_size)), *(-value * k**i for i in range(unknowns - top_size + 1))]
            for k, value in enumerate(values[:unknowns])
        ]
        solutions, nullity = fmpq_mat(rows).numer_denom()[0].nullspace()
        column = solutions.transpose().tolist()[nullity - 1]
        top, bottom = fmpq_poly(column[:top_size]), fmpq_poly(column[top_size:])
        fits = bottom and all(top(k) == value * bottom(k) for k, value in enumerate(values))
        if fits and not any(root >= 0 and root.q == 1 for root, _ in bottom.roots()):
            above, below = (sum(to_sympy(c) * _K**i for i, c in enumerate(p.coeffs())) for p in (top, bottom))
            return sympy.S(above) / below
    return None


def _product(ratio: sympy.Expr) -> sympy.Expr:
    """Return the product of the ratio over 0, ..., k - 1."""
    top, bottom, telescoping = (
        poly.as_expr() for poly in gosper_normal(*sympy.fraction(sympy.cancel(ratio)), _K)
    )
    rational, result, index = telescoping / telescoping.subs(_K, 0), sympy.S.One, sympy.Symbol("j")
    starts = []
    for side, sign in ((top, 1), (bottom, -1)):
        polynomial = sympy.Poly(side, _K)
        result *= (polynomial.LC() ** sign) ** _K
        for factor, power in polynomial.factor_list()[1]:
            if factor.degree() == 1:
                starts.append((factor.monic().TC(), sign * power))
            else:
                result *= sympy.Product(factor.monic().as_expr(index), (index, 0, _K - 1)) ** (sign * power)
    # Rising factorials whose starts differ by whole numbers are written with one of them, so that they cancel.
    for start, power in starts:
        least = min(other for other, _ in starts if (start - other).is_Integer)
        rational *= (sympy.rf(least + _K, start - least) / sympy.rf(least, start - least)) ** power
        if least.is_Integer:
            result *= (sympy.factorial(least - 1 + _K) / sympy.factorial(least - 1)) ** power
        else:
            result *= sympy.rf(least, _K) ** power
    return sympy.factor(rational) * result


def _fit(values: Sequence[fmpq], used: int, k: sympy.Expr) -> sympy.Expr | None:
    """Return a formula in k that is fitted on the first `used` values and gives all the others too, or None."""
    formula = _rational(values, used)
    if formula is not None:
        return sympy.factor(formula.subs(_K, k))
    # A term is hypergeometric if the ratio of neighbours is rational. Ratios start after the last zero.
    skipped = max((i + 1 for i, value in enumerate(values) if not value), default=0)
    if used <= skipped + 1:
        return None
    ratios = [b / a for a, b in pairwise(values[skipped:])]
    ratio = _rational(ratios, used - skipped - 1)
    if ratio is None:
        return None
    formula = to_sympy(values[skipped]) * _product(ratio).subs(_K, _K - skipped)
    if all(formula.subs(_K, i).doit() == to_sympy(value) for i, value in enumerate(values)):
        return sympy.powsimp(formula.subs(_K, k), combine="exp")
    return None


def _search(values: Sequence[fmpq], start: int) -> Guess | None:
    """Return the guess that is fitted on the fewest terms, or None if no formula is confirmed."""
    for size in range(1, _MOST_FITTED + 1):
        formula = _fit(values, size, _N - start) if size + _CONFIRMING <= len(values) else None
        if formula is None and size % 2 == 0 and size + 2 * _CONFIRMING <= len(values):
            halves = {}
            for shift in (0, 1):
                fits = (
                    _fit(values[shift::2], used, (_N - start - shift) / 2) for used in range(1, size // 2 + 1)
                )
                halves[(start + shift) % 2] = next((fit for fit in fits if fit is not None), None)
            if None not in halves.values():
                formula = sympy.Piecewise((halves[0], sympy.Eq(_N % 2, 0)), (halves[1], True))
        if formula is not None:
            return Guess(formula, range(start, start + size), range(start + size, start + len(values)))
    return None


def guess(
    values: Callable[[int], Number] | Iterable[Number], start: int = 0, *, terms: int | None = None
) -> Guess:
    """Guess a closed form for exact rationals at n = start, start + 1, ..., such as values of Λ_n at one point.

    Args:
        values: A list, or a function of n that is called until a formula is confirmed.
        start: The n of the first value.
        terms: The most values to use. By default these are the whole list, or 24 values of a function.

    >>> import exactchristoffel as ec
    >>> ec.verify.guess(lambda n: ec.christoffel(ec.legendre("x"), n)(1)).formula
    (n + 1)**2
    """
    first, known = natural(start, "the first n"), []
    most = None if terms is None else natural(terms, "terms")
    given: Iterable[object]
    if callable(values):
        given = map(values, range(first, first + (_MOST_TERMS if most is None else most)))
    else:
        given = sequence(values, "the values")[:most]
    for n, value in enumerate(given, first):
        known.append(read_number(value, f"the value at n = {n}"))
        # A short run of terms can mislead, so no formula is taken before there are enough for both parities.
        due = callable(values) and len(known) >= 2 * _CONFIRMING + 2 and len(known) % 2 == 0
        result = _search(known, first) if due else None
        if result is not None:
            return result
    if len(known) <= _CONFIRMING:
        raise ChristoffelError(f"a guess needs at least {_CONFIRMING + 1} values, not {len(known)}")
    everything = range(first, first + len(known))
    return _search(known, first) or Guess(None, everything, range(0))
