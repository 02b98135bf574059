"""The numbers that define a measure, each of which may be a polynomial in parameters, π and square roots."""

from collections.abc import Collection, Iterable, Iterator, Mapping

import sympy

from ...algebra.constants import reduced
from ...algebra.polynomial import Poly, Scalar
from ...reading.expressions import read_number, read_polynomial
from ...reading.numbers import is_number


def read_entry(value: object, what: str, parameters: Collection[str], *, measured: bool = False) -> Scalar:
    """Read a number, or a polynomial in the parameters and constants."""
    is_text = isinstance(value, str) and not is_number(value)
    if is_text or (isinstance(value, sympy.Expr) and not value.is_Number):
        return read_polynomial(value, what, parameters).scalar()
    return read_number(value, what, measured=measured)


def entries_at(entries: Iterable[Scalar], values: Mapping[str, Scalar]) -> list[Scalar]:
    """Return the entries with values in place of parameters."""
    return [reduced(entry.subs(values)).scalar() if isinstance(entry, Poly) else entry for entry in entries]


def simplified(entries: Iterable[Scalar]) -> Iterator[Scalar]:
    """Yield the entries without squares of roots, so that equal values are equal polynomials."""
    return (reduced(entry).scalar() if isinstance(entry, Poly) else entry for entry in entries)
