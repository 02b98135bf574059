"""The public constructors of new measures from old."""

from collections.abc import Iterable
from typing import Any

import sympy

from ..algebra.flags import read_flag
from ..algebra.names import Symbols, check_distinct, check_one_symbol_per_name, declare, sequence
from ..algebra.parser import parse
from ..algebra.quotient import Quotient, read_polynomial
from ..errors import ChristoffelError, shorten
from ..geometry.regions import Reader
from .combinations import Affine, Mixture, Product
from .measure import Measure, all_symbols, check_measure
from .reweighting import Reweighted
from .typed import Assumptions, Typed


def _parameters(measures: Iterable[Measure], new: Symbols | None = None) -> dict[str, sympy.Symbol]:
    """Parameters with one name are one parameter."""
    symbols = [symbol for measure in measures for symbol in measure.parameters]
    check_one_symbol_per_name([*symbols, *(new or {}).values()])
    old = {symbol.name: symbol for symbol in symbols}
    return old | {name: symbol for name, symbol in (new or {}).items() if name not in old}


def _variables(measure: Measure) -> dict[str, sympy.Symbol]:
    return {symbol.name: symbol for symbol in measure.variables}


def _measures(items: Any) -> list[Measure]:
    measures = [check_measure(item) for item in sequence(items, "the measures")]
    if not measures:
        raise ChristoffelError("at least one measure is needed")
    return measures


def product(*measures: Any) -> Measure:
    """The product measure of equation (2), of measures in different variables.

    >>> import exactchristoffel as ec
    >>> cylinder = ec.product(ec.ball("x y"), ec.legendre("z"))
    >>> cylinder.mass, cylinder.moment((2, 0, 2))
    (2*pi, 1/12)
    """
    parts = _measures(
        measures[0] if len(measures) == 1 and not isinstance(measures[0], Measure) else measures
    )
    check_distinct((name for part in parts for name in _variables(part)), "the variables of the product")
    variables = {name: symbol for part in parts for name, symbol in _variables(part).items()}
    return Measure(Product([part._source for part in parts]), all_symbols(variables, _parameters(parts)))


def mixture(measures: object, weights: object = None, parameters: object = None) -> Measure:
    """The sum of weight times measure, each with mass 1 (section 2.3). Weights are equal by default.

    >>> import exactchristoffel as ec
    >>> ec.mixture([ec.legendre("x"), ec.chebyshev("x")], ["1 - t", "t"], parameters="t").moment(2)
    t/6 + 1/3
    """
    parts = _measures(measures)
    values = (
        [sympy.Rational(1, len(parts))] * len(parts) if weights is None else sequence(weights, "the weights")
    )
    if len(values) != len(parts):
        raise ChristoffelError(f"there are {len(parts)} measures but {len(values)} weights")
    variables, extra = _variables(parts[0]), _parameters(parts, declare(parameters, "the parameters", values))
    for part in parts:
        if odd := variables.keys() ^ _variables(part).keys():
            raise ChristoffelError(
                f"the measures of a mixture need the same variables; not all have {min(odd)}"
            )
    pairs = [(read_polynomial(value, "a weight", extra), part._source) for value, part in zip(values, parts)]
    return Measure(Mixture(tuple(variables), pairs), all_symbols(variables, extra))


def affine_image(measure: Measure, images: Any) -> Measure:
    """The law of new variables, given as a mapping to affine expressions in the old (compare equation (5)).

    >>> import exactchristoffel as ec
    >>> ec.affine_image(ec.legendre("x y"), {"u": "x + y", "v": "x - y + 1"}).moment((2, 1))
    2/3
    """
    if not hasattr(images, "items"):
        raise ChristoffelError(f'expected a mapping such as {{"u": "x + y"}}, not {shorten(repr(images))}')
    old, new = _variables(check_measure(measure)), declare(list(images), "the new variables")
    symbols = all_symbols(new, _parameters([measure]))
    polys = {
        name: read_polynomial(image, f"the image {name}", old) for name, image in zip(new, images.values())
    }
    return Measure(Affine(measure._source, polys), symbols)


def reweighted(
    measure: Measure, weight: object, parameters: object = None, *, assume_nonnegative: bool = False
) -> Measure:
    """A polynomial g times the probability measure, as in Proposition 2.8. Its mass is the mean of g.

    A weight whose sign on the support is not decided is refused, unless you pass `assume_nonnegative=True`.

    >>> import exactchristoffel as ec
    >>> nu = ec.reweighted(ec.chebyshev("x"), "1 - x^2")
    >>> nu.mass, nu.moment(2)
    (1/2, 1/4)
    """
    extra = _parameters([check_measure(measure)], declare(parameters, "the parameters", [weight]))
    symbols = all_symbols(_variables(measure), extra)
    for poly, power in Quotient.read(weight, "the weight", symbols).powers:
        if power < 0 and poly.degrees:
            raise ChristoffelError(
                f"the weight must be a polynomial, but it divides by {', '.join(poly.degrees)}"
            )
    assumptions = Assumptions({}, [weight])
    typed = Typed(
        assumptions.on_parameters(extra),
        parse(weight, "the weight", symbols),
        Reader(tuple(extra), {}),
        read_flag(assume_nonnegative, "assume_nonnegative"),
    )
    source = Reweighted(measure._source, typed)
    assumptions.check(source)
    return Measure(source, symbols)
