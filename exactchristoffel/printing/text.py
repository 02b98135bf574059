"""Polynomials as lists of terms in a natural order, and as plain text."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import sympy
from flint import fmpq
from sympy.printing.str import StrPrinter

from ..algebra.names import is_name
from ..algebra.numbers import sign
from ..algebra.polynomial import Poly


class Term(NamedTuple):
    """A coefficient times a product of powers of names."""

    coefficient: fmpq
    powers: list[tuple[str, int]]


def ordered_terms(poly: Poly, variables: Sequence[str] = (), epsilon: str | None = None) -> list[Term]:
    """Return the terms by their power of epsilon, and then by their degree in the variables.

    Within a term, the parameters come first, then epsilon, and then the variables.
    """
    present = [name for name in variables if name in poly.degrees]
    epsilons = [epsilon] if epsilon in poly.degrees else []
    names = [*(name for name in poly.degrees if name not in present and name != epsilon), *epsilons, *present]
    split = len(names) - len(present)

    def key(exponent: tuple[int, ...]) -> tuple[object, ...]:
        groups = exponent[split - len(epsilons) : split], exponent[split:], exponent[:split]
        return tuple((sum(group), [-power for power in group]) for group in groups)

    terms = poly.terms(names)
    return [
        Term(terms[exponent], [(name, power) for name, power in zip(names, exponent) if power])
        for exponent in sorted(terms, key=key)
    ]


def _signed_content(poly: Poly) -> fmpq:
    """Return the content of a polynomial, with the sign of its first term."""
    if not poly:
        return poly.content()
    return poly.content() * sign(ordered_terms(poly)[0].coefficient)


def pull_out_content(top: Poly, bottom: Poly) -> tuple[fmpq, Poly, Poly]:
    """Write top / bottom as c · p / q, where p and q have coprime integer coefficients, and return c, p and q.

    Both p and q start with a plus sign, except that a polynomial over a number keeps its own signs.
    """
    above = _signed_content(top)
    below = _signed_content(bottom)
    if top.degrees and not bottom.degrees:
        above = abs(above)
    return above / below, top / above, bottom / below


def signed(terms: Sequence[Term], write: Callable[[Term], str]) -> list[str]:
    """Return each term with its sign in front. `write` gets terms with positive coefficients."""
    texts = [("- " if c < 0 else "+ ") + write(Term(abs(c), powers)) for c, powers in terms] or ["+ 0"]
    texts[0] = texts[0][2:] if texts[0][0] == "+" else "-" + texts[0][2:]
    return texts


def plain_name(name: str) -> str:
    """Return a name as it is, or in quotes if the parser would not read it as one name."""
    return name if is_name(name) else repr(name)


def term_text(term: Term, names: Mapping[str, str] | None = None, power_sign: str = "^") -> str:
    factors = [
        (names[name] if names else plain_name(name)) + (f"{power_sign}{power}" if power > 1 else "")
        for name, power in term.powers
    ]
    return "*".join(factors if term.coefficient == 1 and factors else [str(term.coefficient), *factors])


def polynomial_text(poly: Poly, variables: Sequence[str] = (), epsilon: str | None = None) -> str:
    return " ".join(signed(ordered_terms(poly, variables, epsilon), term_text))


class _LongNumberPrinter(StrPrinter):
    """Python refuses to print integers of over 4,300 digits, and FLINT does not."""

    def _print_Rational(self, value: sympy.Rational) -> str:
        return str(fmpq(value.p, value.q))

    _print_Integer = _print_Rational


def expression_text(expr: sympy.Basic) -> str:
    """Return a sympy expression as text, however long its numbers are."""
    return str(_LongNumberPrinter().doprint(expr))
