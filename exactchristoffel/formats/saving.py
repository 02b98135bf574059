"""Results as JSON. docs/saved-files.md describes the format."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import sympy

from ..algebra.names import Names, Symbols, check_distinct, declare
from ..algebra.numbers import rational
from ..algebra.polynomial import ONE, Exponent, Poly, Scalar
from ..errors import ChristoffelError, context, shorten
from ..files import FilePath, read_text, write_text
from ..functions.assembly import Assembly
from ..functions.basis import KINDS, Basis
from ..functions.factor import Factor
from ..functions.function import ChristoffelFunction
from ..functions.gram import Terms, pair_sums
from ..functions.matrix import MomentMatrix
from ..functions.sublevel import SublevelSet
from ..graphs.junction_tree import JunctionTree
from ..measures.measure import Measure, all_symbols
from ..measures.source import Positivity
from ..measures.stored import Branches, Guard, Stored, guards
from ..settings import check_limit, limit, limits

VERSION = 1
Saved = ChristoffelFunction | SublevelSet | MomentMatrix
_OPTIONS = ("rational", "assumed", "estimate", "normalized")


def _checksum(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _write_terms(terms: Mapping[Exponent, Scalar]) -> dict[str, Any]:
    return {",".join(map(str, exponent)): _write_scalar(value) for exponent, value in terms.items()}


def _read_terms(data: Mapping[str, Any], length: int) -> dict[Exponent, Scalar]:
    terms = {tuple(map(int, key.split(","))): _read_scalar(v) for key, v in data.items()}
    if any(len(exponent) != length or min(exponent) < 0 for exponent in terms):
        raise ChristoffelError(f"an exponent is not a list of {length} natural numbers")
    check_limit("terms", max(map(max, terms), default=0), "an exponent")
    return terms


def _write_scalar(value: Scalar) -> Any:
    if not isinstance(value, Poly) or not value.degrees:
        return str(value.constant if isinstance(value, Poly) else value)
    return {"names": list(value.degrees), "terms": _write_terms(value.terms(tuple(value.degrees)))}


def _read_scalar(data: Any) -> Scalar:
    if isinstance(data, str):
        with limits(digits=max(len(data), limit("digits"))):  # What was saved must open again.
            return rational(data, "a number")
    check_distinct(data["names"], "a polynomial")
    return Poly.from_terms(data["names"], _read_terms(data["terms"], len(data["names"])))


def _read_poly(data: Any) -> Poly:
    return Poly.of(_read_scalar(data))


def _write_symbol(symbol: sympy.Symbol) -> dict[str, Any]:
    return {"name": symbol.name, "assumptions": dict(symbol._assumptions_orig)}


def _read_symbol(data: Any) -> sympy.Symbol:
    return sympy.Symbol(data["name"], **data["assumptions"])


def _write_value(value: Scalar | None, symbol: sympy.Symbol | None) -> Any:
    return _write_symbol(symbol) if symbol is not None else None if value is None else str(value)


def _read_value(data: Any) -> Any:
    return _read_scalar(data) if isinstance(data, str) else _read_symbol(data)


def _write_guard(guard: Guard | Poly) -> dict[str, Any]:
    def cases(own: Branches) -> list[Any]:
        return [
            {"where": list(map(_write_scalar, walls)), "value": _write_scalar(value)} for walls, value in own
        ]

    if isinstance(guard, Poly):
        return {"weight": _write_scalar(guard)}
    blocks = [{"variables": list(names), "cases": cases(own)} for names, own in guard.blocks]
    return {"variables": list(guard.variables), "factors": list(map(cases, guard.factors)), "blocks": blocks}


def _read_guard(data: Any) -> Guard | Poly:
    def cases(own: Any) -> Branches:
        return [(list(map(_read_poly, case["where"])), _read_poly(case["value"])) for case in own]

    if "weight" in data:
        return _read_poly(data["weight"])
    blocks = [(tuple(block["variables"]), cases(block["cases"])) for block in data["blocks"]]
    return Guard(tuple(data["variables"]), list(map(cases, data["factors"])), blocks)


def _write_measure(measure: Measure, factors: list[Factor], mass: tuple[Poly, Poly]) -> dict[str, Any]:
    source, basis = measure._source, factors[0].basis
    return {
        "variables": list(map(_write_symbol, measure.variables)),
        "parameters": list(map(_write_symbol, measure.parameters)),
        "basis": {
            "kind": basis.kind,
            "n": basis.n,
            "degrees": basis.degrees,
            "monomials": list(basis.monomials),
        },
        "moments": [{"variables": list(f.names), "values": _write_terms(f.unchecked.table)} for f in factors],
        "mass": list(map(_write_scalar, mass)),
        "positivity": source.positivity.name.lower(),
        "conditions": list(map(_write_scalar, source.conditions)),
        "nonnegative": list(map(_write_guard, guards(source))) if measure.parameters else [],
    }


def _write(value: object) -> dict[str, Any]:
    if isinstance(value, SublevelSet):
        return _write(value.function) | {
            "object": "sublevel set",
            "level": _write_value(value._level, value._symbol),
        }
    if isinstance(value, MomentMatrix):
        measure = _write_measure(value.measure, [value._factor], (ONE, ONE))
        return {"object": "moment matrix", "inverted": value.inverted, **measure}
    if not isinstance(value, ChristoffelFunction):
        raise ChristoffelError(
            f"a function, a sublevel set or a moment matrix can be saved, not {shorten(repr(value))}"
        )
    assembly = value._assembly
    assembly.check_rational("saving")
    assembly.forms()
    terms = [
        factor.matrix.coefficients(regularized=bool(assembly.side)) for factor in assembly.factors.values()
    ]
    return {
        "object": "function",
        **{option: bool(getattr(assembly, option)) for option in _OPTIONS},
        "epsilon": _write_value(assembly.epsilon, value._epsilon),
        "tree": {key: getattr(assembly.tree, key) for key in ("cliques", "parents", "added_edges")},
        **_write_measure(
            value.measure, list(assembly.factors.values()), assembly.mass[0].expanded("the mass")
        ),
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
    tables: dict[Names, dict[Exponent, Scalar]] = {}
    for item in data["moments"]:
        basis.check_size(names := tuple(item["variables"]))
        tables[names] = table = _read_terms(item["values"], len(names))
        if basis.kind not in (*KINDS, "custom") or table.keys() != set(pair_sums(basis.exponents(names))):
            raise ChristoffelError("the moments are not those of the basis")
    source = Stored(
        tuple(symbol.name for symbol in variables),
        tables,
        tuple(symbol.name for symbol in parameters),
        (_read_poly(data["mass"][0]), _read_poly(data["mass"][1])),
        list(map(_read_guard, data["nonnegative"])),
        tuple(map(_read_poly, data["conditions"])),
        Positivity[data["positivity"].upper()],
    )
    return Measure(source, symbols), basis


def _read(data: Any) -> Saved:
    measure, basis = _read_measure(data)
    if data["object"] == "moment matrix":
        return MomentMatrix(
            measure, Factor(measure._source, measure._source.variables, basis), data["inverted"]
        )
    cliques, parents, added = (data["tree"][key] for key in ("cliques", "parents", "added_edges"))
    tree = JunctionTree(tuple(map(tuple, cliques)), tuple(parents), tuple(map(tuple, added)))
    assembly = Assembly.build(measure, tree, basis, **{option: data[option] for option in _OPTIONS})
    if [list(names) for names in assembly.factors] != [item["variables"] for item in data["moments"]] or {
        name for clique in cliques for name in clique
    } != set(measure._source.variables):
        raise ChristoffelError("the tree does not match the variables and the moments")
    function = ChristoffelFunction(measure, assembly)
    if data["epsilon"] is not None:
        function = function.regularized(_read_value(data["epsilon"]))
    regularized = bool(function._assembly.side)
    for factor, item in zip(assembly.factors.values(), data["coefficients"], strict=True):
        numerators = _read_terms(item["numerators"], len(factor.names) + regularized)
        terms = Terms(numerators, _read_scalar(item["denominator"]))
        # For a custom basis, release 0.1.0 could save one clique's coefficients as another's. Its moments
        # are right, so coefficients that are not adopted are computed again from those.
        if not factor.unchecked.adopt(terms, regularized=regularized) and basis.kind != "custom":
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
