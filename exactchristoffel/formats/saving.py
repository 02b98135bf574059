"""Results as JSON. docs/saved-files.md describes the format."""

import hashlib
import json
from collections.abc import Collection, Mapping
from typing import Any

import sympy

from .. import linalg
from ..algebra.names import Names, Symbols, check_distinct
from ..algebra.polynomial import ONE, Exponent, Poly, Scalar
from ..errors import ChristoffelError, context, shorten
from ..files import FilePath, read_text, write_text
from ..functions.basis import KINDS, Basis
from ..functions.function import ChristoffelFunction, variant_of
from ..functions.matrix import MomentMatrix, polynomial_of
from ..functions.polynomial import ChristoffelPolynomial
from ..functions.rational import RationalFunction
from ..functions.sublevel import SublevelSet, level_of
from ..functions.variant import Variant
from ..geometry.cells import SPACE, cell_where, polynomials
from ..geometry.piecewise import Piece, Pieces
from ..graphs.junction_tree import JunctionTree
from ..integration.factoring import Factored
from ..integration.messages import Potential
from ..linalg.gram import pair_sums
from ..measures.kinds.stored import Stored
from ..measures.measure import Measure, all_symbols, source_of
from ..measures.patches import SignedDensity, sign_block
from ..measures.source import Positivity, Source
from ..reading.names import declare, lookup
from ..reading.numbers import rational
from ..settings import check_limit, limit, limits

VERSION = 1
Saved = ChristoffelFunction | SublevelSet | MomentMatrix


def _checksum(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _write_terms(terms: Mapping[Exponent, Scalar]) -> dict[str, Any]:
    return {",".join(map(str, exponent)): _write_scalar(value) for exponent, value in terms.items()}


def _read_terms(data: Mapping[str, Any], length: int, known: Collection[str]) -> dict[Exponent, Scalar]:
    terms = {tuple(map(int, key.split(","))): _read_scalar(v, known) for key, v in data.items()}
    if any(len(exponent) != length or min(exponent) < 0 for exponent in terms):
        raise ChristoffelError(f"an exponent is not a list of {length} natural numbers")
    check_limit("terms", max(map(max, terms), default=0), "an exponent")
    return terms


def _write_scalar(value: Scalar) -> Any:
    if not isinstance(value, Poly) or not value.degrees:
        return str(value.constant if isinstance(value, Poly) else value)
    return {"names": list(value.degrees), "terms": _write_terms(value.terms(tuple(value.degrees)))}


def _read_scalar(data: Any, known: Collection[str]) -> Scalar:
    """Read a number, or a polynomial in the known names."""
    if isinstance(data, str):
        with limits(digits=max(len(data), limit("digits"))):  # What was saved must open again.
            return rational(data, "a number")
    check_distinct(data["names"], "a polynomial")
    names = [lookup(name, known, "name in a polynomial") for name in data["names"]]
    return Poly.from_terms(names, _read_terms(data["terms"], len(names), ()))


def _read_poly(data: Any, known: Collection[str]) -> Poly:
    return Poly.of(_read_scalar(data, known))


def _write_symbol(symbol: sympy.Symbol) -> dict[str, Any]:
    return {"name": symbol.name, "assumptions": dict(symbol.assumptions0)}


def _read_symbol(data: Any) -> sympy.Symbol:
    return sympy.Symbol(data["name"], **data["assumptions"])


def _write_value(value: Scalar | None, symbol: sympy.Symbol | None) -> Any:
    return _write_symbol(symbol) if symbol is not None else None if value is None else str(value)


def _read_value(data: Any) -> Any:
    return _read_scalar(data, ()) if isinstance(data, str) else _read_symbol(data)


def _write_density(density: SignedDensity) -> dict[str, Any]:
    def cases(pieces: Pieces) -> list[Any]:
        return [
            {"where": list(map(_write_scalar, polynomials(cell))), "value": _write_scalar(value)}
            for cell, value in pieces
        ]

    constant, factors, box, blocks, _ = density.factored
    if not density.variables:
        return {"weight": _write_scalar(constant)}
    terms = [[Piece(SPACE, constant)], *([Piece(cell, ONE)] for cell in box.values())]
    return {
        "variables": list(density.variables),
        "factors": [*map(cases, terms), *(cases(factor.pieces) for factor in factors)],
        "blocks": [{"variables": list(block.names), "cases": cases(block.pieces)} for block in blocks],
        "assumed": density.assumed,
    }


def _read_density(data: Any, parameters: Names) -> SignedDensity:
    variables = tuple(data["variables"])
    known = {*variables, *parameters}

    def read_pieces(cases: Any) -> Pieces:
        cells = [cell_where(_read_poly(wall, known) for wall in case["where"]) for case in cases]
        values = [_read_poly(case["value"], known) for case in cases]
        return [Piece(cell, value) for cell, value in zip(cells, values) if cell is not None and value]

    factors = []
    for pieces in map(read_pieces, data["factors"]):
        used = {name for cell, value in pieces for part in (value, *cell) for name in part.degrees}
        factors.append(Potential(tuple(name for name in variables if name in used) or variables[:1], pieces))
    blocks = [sign_block(tuple(block["variables"]), read_pieces(block["cases"])) for block in data["blocks"]]
    if not {name for block in blocks for name in block.names} <= set(variables):
        raise ChristoffelError("a block has a variable that its density lacks")
    return SignedDensity(variables, Factored(ONE, factors, {}, blocks), data.get("assumed", True))


def _write_nonnegative(source: Source) -> list[dict[str, Any]]:
    weights = [{"weight": _write_scalar(poly)} for poly in source.weak_conditions]
    densities = (d for d in source.signed_densities if d.variables or d.factored.constant.degrees)
    return [*weights, *map(_write_density, densities)]


def _write_measure(
    measure: Measure, factors: list[ChristoffelPolynomial], mass: tuple[Poly, Poly]
) -> dict[str, Any]:
    source, basis = source_of(measure), factors[0].basis
    return {
        "variables": list(map(_write_symbol, measure.variables)),
        "parameters": list(map(_write_symbol, measure.parameters)),
        "basis": {
            "kind": basis.kind,
            "n": basis.n,
            "degrees": basis.degrees,
            "monomials": list(basis.monomials),
        },
        "moments": [
            {"variables": list(f.variables), "values": _write_terms(f.moment_matrix.table)} for f in factors
        ],
        "mass": list(map(_write_scalar, mass)),
        "positivity": source.positivity.name.lower(),
        "conditions": list(map(_write_scalar, source.conditions)),
        "nonnegative": _write_nonnegative(source) if measure.parameters else [],
    }


def _write(value: object) -> dict[str, Any]:
    if isinstance(value, SublevelSet):
        return _write(value.function) | {
            "object": "sublevel set",
            "level": _write_value(level_of(value), value.level if value.level.is_Symbol else None),
        }
    if isinstance(value, MomentMatrix):
        measure = _write_measure(value.measure, [polynomial_of(value)], (ONE, ONE))
        return {"object": "moment matrix", "inverted": value.inverted, **measure}
    if not isinstance(value, ChristoffelFunction):
        raise ChristoffelError(
            f"a function, a sublevel set or a moment matrix can be saved, not {shorten(repr(value))}"
        )
    variant = variant_of(value)
    variant.refuse_irrational_factor("saving")
    variant.prepare_formulas()
    polynomials, tree = list(variant.polynomials.values()), variant.tree
    terms = [linalg.coefficients(own.definite_matrix, regularized=bool(variant.side)) for own in polynomials]
    return {
        "object": "function",
        "rational": not variant.is_polynomial,
        "assumed": variant.assumed,
        "estimate": variant.estimate,
        "normalized": variant.normalized,
        "epsilon": _write_value(variant.epsilon, variant.epsilon_symbol),
        "tree": {"cliques": tree.cliques, "parents": tree.parents, "added_edges": tree.added_edges},
        **_write_measure(value.measure, polynomials, variant.mass[0].expanded("the mass")),
        "coefficients": [
            {"numerators": _write_terms(top), "denominator": _write_scalar(bottom)} for top, bottom in terms
        ],
    }


def _read_measure(data: Any) -> tuple[Measure, Basis]:
    variables, parameters = (
        [_read_symbol(item) for item in data[key]] for key in ("variables", "parameters")
    )
    symbols: Symbols = all_symbols(declare(variables, "the variables"), declare(parameters, "the parameters"))
    basis = Basis(**{**data["basis"], "monomials": tuple(data["basis"]["monomials"])})
    known = tuple(symbol.name for symbol in parameters)
    tables: dict[Names, dict[Exponent, Scalar]] = {}
    for item in data["moments"]:
        basis.check_size(names := tuple(item["variables"]))
        tables[names] = table = _read_terms(item["values"], len(names), known)
        if basis.kind not in (*KINDS, "custom") or table.keys() != set(pair_sums(basis.exponents(names))):
            raise ChristoffelError("the moments are not those of the basis")
    source = Stored(
        tuple(symbol.name for symbol in variables),
        tables,
        known,
        (_read_poly(data["mass"][0], known), _read_poly(data["mass"][1], known)),
        tuple(_read_density(item, known) for item in data["nonnegative"] if "weight" not in item),
        tuple(_read_poly(item, known) for item in data["conditions"]),
        tuple(_read_poly(item["weight"], known) for item in data["nonnegative"] if "weight" in item),
        Positivity[data["positivity"].upper()],
    )
    return Measure(source, symbols), basis


def _read(data: Any) -> Saved:
    measure, basis = _read_measure(data)
    source = source_of(measure)
    if data["object"] == "moment matrix":
        return MomentMatrix(
            measure,
            ChristoffelPolynomial(source, source.variables, basis),
            data["inverted"],
        )
    cliques, parents, added = (data["tree"][key] for key in ("cliques", "parents", "added_edges"))
    tree = JunctionTree(tuple(map(tuple, cliques)), tuple(parents), tuple(map(tuple, added)))
    along_tree = RationalFunction.of(source, tree, basis, assumed=data["assumed"])
    same_groups = [list(names) for names in along_tree.polynomials] == [
        item["variables"] for item in data["moments"]
    ]
    if not same_groups or {name for clique in cliques for name in clique} != set(source.variables):
        raise ChristoffelError("the tree does not match the variables and the moments")
    definition = along_tree if data["rational"] else along_tree.polynomials[source.variables]
    variant = Variant(measure, definition, estimate=data["estimate"], normalized=data["normalized"])
    function = ChristoffelFunction(variant.checked())
    if data["epsilon"] is not None:
        function = function.regularized(_read_value(data["epsilon"]))
    regularized, known = bool(variant_of(function).side), variant.parameters
    for polynomial, item in zip(variant.polynomials.values(), data["coefficients"], strict=True):
        numerators = _read_terms(item["numerators"], len(polynomial.variables) + regularized, known)
        terms = linalg.Coefficients(numerators, _read_scalar(item["denominator"], known))
        # For a custom basis, release 0.1.0 could save one clique's coefficients as another's. Its moments
        # are right, so coefficients that are not adopted are computed again from those.
        if (
            not linalg.adopt(polynomial.moment_matrix, terms, regularized=regularized)
            and basis.kind != "custom"
        ):
            raise ChristoffelError("the coefficients are not those of the moments")
    return function.sublevel(_read_value(data["level"])) if data["object"] == "sublevel set" else function


def save(value: Saved, path: FilePath) -> None:
    """Write a function (19), a sublevel set or a moment matrix as JSON. The file is replaced only when complete.

    >>> import exactchristoffel as ec
    >>> ec.save(ec.christoffel(ec.legendre("x"), 2), "legendre.json")
    """
    content = _write(value)
    whole = {
        "format": "exactchristoffel",
        "version": VERSION,
        "sha256": _checksum(content),
        "content": content,
    }
    write_text(path, json.dumps(whole, indent=1) + "\n")


def load(path: FilePath) -> Saved:
    """Read what `save` wrote. A function (19) evaluates, regularizes and exports without its measure.

    >>> import exactchristoffel as ec
    >>> ec.save(ec.christoffel(ec.legendre("x"), 2), "legendre.json")
    >>> ec.load("legendre.json").regularized(1)(0)
    109/64
    """
    text = read_text(path)
    with context(f"{path}: "):
        try:
            whole = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise ChristoffelError(f"the file is truncated or is not JSON: {error}") from None
        if not isinstance(whole, dict) or whole.get("format") != "exactchristoffel":
            raise ChristoffelError("the file was not written by ec.save")
        if whole.get("version") != VERSION:
            raise ChristoffelError(
                f"the file has format version {shorten(repr(whole.get('version')))}, and this release reads "
                f"version {VERSION}. For a newer file, upgrade exactchristoffel"
            )
        if whole.get("sha256") != _checksum(whole.get("content")):
            raise ChristoffelError(
                "the file is inconsistent: its content was changed and does not match its checksum"
            )
        try:
            with context("the file is inconsistent: "):
                return _read(whole["content"])
        except (LookupError, TypeError, AttributeError, ValueError, ZeroDivisionError) as error:
            if isinstance(error, ChristoffelError):
                raise
            raise ChristoffelError(
                f"the file is inconsistent: {type(error).__name__}: {shorten(str(error))}"
            ) from None
