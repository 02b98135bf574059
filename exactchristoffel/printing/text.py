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
    coefficient: fmpq
    powers: list[tuple[str, int]]


def ordered_terms(poly: Poly, variables: Sequence[str] = (), epsilon: str | None = None) -> list[Term]:
    """By the power of epsilon, then by degree in the variables. In a term, parameters come first."""
    own = [name for name in variables if name in poly.degrees]
    last = [epsilon] if epsilon in poly.degrees else []
    names = [*(name for name in poly.degrees if name not in own and name != epsilon), *last, *own]
    split = len(names) - len(own)

    def key(exponent: tuple[int, ...]) -> tuple[object, ...]:
        groups = exponent[split - len(last) : split], exponent[split:], exponent[:split]
        return tuple((sum(group), [-power for power in group]) for group in groups)

    terms = poly.terms(names)
    return [
        Term(terms[exponent], [(name, power) for name, power in zip(names, exponent) if power])
        for exponent in sorted(terms, key=key)
    ]


def pull_out_content(top: Poly, bottom: Poly) -> tuple[fmpq, Poly, Poly]:
    """A number times top/bottom, where these have coprime integer coefficients and start with a plus sign."""
    above, below = (p.content() * (sign(ordered_terms(p)[0].coefficient) if p else 1) for p in (top, bottom))
    if top.degrees and not bottom.degrees:
        above = abs(above)
    return above / below, top / above, bottom / below


def signed(terms: Sequence[Term], write: Callable[[Term], str]) -> list[str]:
    """Each term with its sign in front. `write` gets terms with positive coefficients."""
    texts = [("- " if c < 0 else "+ ") + write(Term(abs(c), powers)) for c, powers in terms] or ["+ 0"]
    texts[0] = texts[0][2:] if texts[0][0] == "+" else "-" + texts[0][2:]
    return texts


def plain_name(name: str) -> str:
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
    return str(_LongNumberPrinter().doprint(expr))
