"""Numbers and polynomials in place of parameters: how they are read, composed and checked."""

from collections.abc import Collection, Iterable, Mapping, Sequence

import sympy
from flint import fmpq

from ..algebra.constants import exact_sign
from ..algebra.names import Names, Symbols, is_constant
from ..algebra.polynomial import Poly, Scalar
from ..algebra.roots import plainly_contradictory
from ..errors import ChristoffelError, shorten, unknown
from ..printing.text import polynomial_text
from ..reading.expressions import read_number, read_polynomial
from ..reading.names import by_name, check_one_symbol_per_name
from ..reading.numbers import is_number
from ..reading.parser import parse

_NAMES_OF_EPSILON = ("epsilon", "ε")
_SLACK = fmpq(1, 10**30)
"""If p >= 0, then p + slack > 0. Only strict inequalities can be shown to contradict each other."""


def parameters_after(parameters: Iterable[str], values: Mapping[str, Scalar]) -> Names:
    """Return the names that are left of these parameters, and then those that their values bring in."""
    kept, brought = [], []
    for name in parameters:
        if name in values:
            brought += list(Poly.of(values[name]).degrees)
        else:
            kept.append(name)
    return tuple(dict.fromkeys(kept + brought))


def composed(first: Mapping[str, Scalar], second: Mapping[str, Scalar]) -> dict[str, Scalar]:
    """Return the one substitution that does what the first and then the second do."""
    return {**second, **{name: Poly.of(value).subs(second).scalar() for name, value in first.items()}}


def _holds_names(value: object) -> bool:
    if isinstance(value, str):
        return not is_number(value) and any(map(str.isalpha, value))
    return isinstance(value, sympy.Basic) and value.has(sympy.Symbol, sympy.pi, sympy.Pow)


def _read_value(value: object, what: str, parameters: Collection[str], variables: Collection[str]) -> Scalar:
    """Read a number or a polynomial. A new name in text is refused, since it may well be a slip."""
    if not _holds_names(value):
        return read_number(value, what)
    for name in parse(value, what, None).names():
        if name in variables:
            raise ChristoffelError(
                f"{what} holds {name}, which is a variable of this measure or of one that it is made from"
            )
        if name in parameters:
            continue
        if name in _NAMES_OF_EPSILON:
            raise ChristoffelError(f"{what} holds {name}, which is the side of the box and not a parameter")
        if isinstance(value, str):
            raise ChristoffelError(
                f"in {what}: {unknown('parameter', name, parameters)}. A new parameter must be a sympy Symbol"
            )
    return read_polynomial(value, what, None).scalar()


def read_values(
    values: object, symbols: Symbols, variables: Names, inner_variables: frozenset[str]
) -> tuple[dict[str, Scalar], dict[str, sympy.Symbol]]:
    """Return a user's values for some parameters, and the Symbols of the parameters that there are afterwards."""
    own_variables = set(variables)
    old = {name: symbol for name, symbol in symbols.items() if name not in own_variables}
    given = by_name(values, list(old), "parameter")
    used = [
        symbol
        for value in given.values()
        if isinstance(value, sympy.Basic)
        for symbol in sorted(value.atoms(sympy.Symbol), key=sympy.srepr)
    ]
    check_one_symbol_per_name([*symbols.values(), *used])
    taken = inner_variables | own_variables
    read = {name: _read_value(value, f"the value of {name}", old, taken) for name, value in given.items()}
    after = parameters_after(old, read)
    new = {symbol.name: symbol for symbol in used if symbol.name not in old}
    return read, {name: symbol for name, symbol in (old | new).items() if name in after}


def check_conditions(conditions: Iterable[Poly], relation: str, values: Mapping[str, Scalar]) -> None:
    """Refuse values at which some condition p > 0, or p >= 0, is false."""
    for condition in conditions:
        value = condition.subs(values)
        if all(map(is_constant, value.degrees)) and exact_sign(value) < (1 if relation == ">" else 0):
            raise ChristoffelError(f"it needs {shorten(polynomial_text(condition), 200)} {relation} 0")


def check_compatible(strict: Sequence[Poly], weak: Sequence[Poly], values: Mapping[str, Scalar]) -> None:
    """Refuse values after which the conditions p > 0 and q >= 0 plainly cannot all hold."""
    positive = [p.subs(values) for p in strict] + [q.subs(values) + _SLACK for q in weak]
    if plainly_contradictory(poly for poly in positive if poly.degrees):
        needed = [f"{polynomial_text(p)} > 0" for p in strict] + [f"{polynomial_text(q)} >= 0" for q in weak]
        raise ChristoffelError(f"it needs {shorten(', '.join(needed), 300)}, which cannot all hold")
