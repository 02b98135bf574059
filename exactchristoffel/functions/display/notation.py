"""Formulas in the paper's notation, as LaTeX equations that are not yet broken into lines."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from flint import fmpq

from ...algebra.names import Names
from ...algebra.polynomial import ONE, Poly, Scalar
from ...errors import ChristoffelError
from ...printing.latex import (
    LONGEST_UNBROKEN,
    expression_latex,
    latex_names,
    listing,
    number_latex,
    term_latex,
    width,
)
from ...printing.text import ordered_terms, pull_out_content, signed
from .formula import Formula

_NOTEBOOK_LINE = 64
"""The width of a line in Jupyter. All widths here are counted in digits."""
_MOST_ROWS_SHOWN = 16
_MOST_LINES_SHOWN = 16


class Equation(NamedTuple):
    left: str
    parts: list[str]
    """The right side. A line may break between two parts."""
    relation: str = "="

    @property
    def width(self) -> float:
        return width(self.left) + 2.5 + sum(map(width, self.parts))

    def rows(self, line: float) -> list[str] | None:
        """The rows of an alignment, or None if a part is too wide for one."""
        if self.width <= line:
            return [f"{self.left} &{self.relation} {' '.join(self.parts)}"]
        if max(width(self.left), *map(width, self.parts)) > line - 5:
            return None
        room = line - width(self.left) - 5
        # A wide left side gets a row of its own.
        narrow = room > max(line * 0.65, *map(width, self.parts))
        rows = [f"{self.left} &{self.relation}" if narrow else f"&{self.left} {self.relation}"]
        room, used = (room, 0.0) if narrow else (line - 5, width(self.left) - 2)
        for part in self.parts:
            if used + width(part) > room:
                rows.append(r"&\quad")
                used = 0
            rows[-1] += " " + part
            used += width(part)
        return rows


def bracketed(parts: list[str]) -> list[str]:
    parts = [r"\bigl(" + parts[0], *parts[1:]]
    return [*parts[:-1], parts[-1] + r"\bigr)"]


def _is_short(value: fmpq) -> bool:
    return value.height_bits() < 3 * LONGEST_UNBROKEN


def _fraction_parts(top: list[str], bottom: list[str], scale: fmpq, line: float) -> list[str]:
    """scale * top / bottom, for sums of terms. An empty `bottom` is 1."""
    if not bottom:
        return [number_latex(scale), *bracketed(top)]

    def times(integer: fmpq, terms: list[str]) -> list[str]:
        if integer == 1 or terms == ["1"]:
            return terms if integer == 1 else [number_latex(integer)]
        return [
            number_latex(integer),
            *(bracketed(terms) if len(terms) > 1 or terms[0][0] in "-0123456789" else terms),
        ]

    above, below = " ".join(times(fmpq(scale.p), top)), times(fmpq(scale.q), bottom)
    if _is_short(scale) and width(" ".join(below)) < line / 2:
        if width(above) < line * 0.6:
            return [rf"\frac{{{above}}}{{{' '.join(below)}}}"]
        if width(str(scale.p)) < line * 0.6:
            return [rf"\frac{{{scale.p}}}{{{' '.join(below)}}}", *bracketed(top)]
    first, *others = bracketed(bottom)
    numerator = (
        [number_latex(scale)] if top == ["1"] else [*[number_latex(scale)] * (scale != 1), *bracketed(top)]
    )
    return [*numerator, r"\big/ " + first, *others]


def sum_parts(
    poly: Scalar, names: Mapping[str, str], variables: Names = (), epsilon: str | None = None
) -> list[str]:
    return signed(ordered_terms(Poly.of(poly), variables, epsilon), lambda term: term_latex(term, names))


def fraction(top: Poly, bottom: Poly, write: Callable[[Poly], list[str]], line: float) -> list[str]:
    """With the common denominator of the coefficients pulled out."""
    scale, above, below = pull_out_content(top, bottom)
    if below == ONE and (scale.q == 1 or len(top) <= 1):
        return write(above * scale)
    first, *others = _fraction_parts(write(above), [] if below == ONE else write(below), abs(scale), line)
    return ["-" * (scale < 0) + first, *others]


class Notation:
    def __init__(self, formula: Formula, name: str | None = None, line: float = _NOTEBOOK_LINE) -> None:
        self.line = line
        self.formula, self.variant = formula, formula.variant
        self.names = latex_names(formula.arguments)
        self.name = name and latex_names([name])[name]
        self.side = r"\varepsilon" + "'" * (r"\varepsilon" in self.names.values())
        self.place = {variable: i for i, variable in enumerate(formula.variables, 1)}

    def sum(self, poly: Scalar, variables: Names = ()) -> list[str]:
        return sum_parts(poly, self.names, variables, self.formula.epsilon)

    def listed(self, variables: Names, labels: Mapping[str, object]) -> str:
        """With dots only for a run of consecutive variables."""
        items = [str(labels[name]) for name in variables]
        return (
            listing(items, 7)
            if self.place[variables[-1]] - self.place[variables[0]] < len(items)
            else ", ".join(items)
        )

    def call(self, symbol: str, variables: Names) -> str:
        arguments = self.listed(variables, self.names)
        if self.variant.epsilon is not None:
            side = self.sum(self.variant.epsilon)[0].replace(r"\frac", r"\tfrac")
            arguments += "; " + (side if width(side) < 12 else self.side)
        return f"{symbol}({arguments})"

    def symbol(self, letter: str, variables: Names, measure: str) -> str:
        basis = self.variant.basis
        head = "\\" + letter if self.variant.epsilon is None else rf"\widetilde{{\{letter}}}"
        tensor = r"\otimes " * (letter == "Lambda" and basis.kind == "coordinatewise" and len(variables) > 1)
        degrees = [str(basis.degrees.get(name, basis.n)) for name in variables]
        n = degrees[0] if len(set(degrees)) == 1 else f"({', '.join(degrees)})"
        return rf"{head}_{{{'B' if basis.kind == 'custom' else f'{tensor}{n}'}}}^{{{measure}}}"

    def factor(self, variables: Names) -> str:
        indices = self.listed(variables, self.place)
        marginal = rf"\mu_{{{indices}}}" if len(variables) == 1 else rf"\mu_{{\{{{indices}\}}}}"
        return self.call(
            self.symbol("Lambda", variables, marginal if len(variables) < len(self.place) else r"\mu"),
            variables,
        )

    def head(self) -> str:
        return self.call(
            self.name if self.name and self.formula.level is None else self.whole(), self.formula.variables
        )

    def whole(self) -> str:
        """The symbol of the function itself."""
        if self.variant.estimate:
            return r"\widehat{f}"
        return self.symbol(
            self.formula.letter, self.formula.variables, r"\mu" if self.variant.normalized else r"\nu"
        )

    def product(self, sign: int, constant: Scalar) -> list[str]:
        """The constant and the factors whose power has this sign."""
        terms = self.sum(constant)
        parts = [] if constant == 1 else bracketed(terms) if len(terms) > 1 else terms
        for names, power in self.formula.powers.items():
            if power * sign > 0:
                exponent = f"^{{{abs(power)}}}" * (abs(power) > 1)
                parts.append(r"\cdot " * bool(parts) + self.factor(names) + exponent)
        return parts or ["1"]

    def quotient(self) -> Equation:
        top, bottom = self.formula.scale()
        above, below = self.product(1, top), self.product(-1, bottom)
        if self.variant.unit != 1:
            above.append(r"\cdot " + expression_latex(self.variant.unit))
        if below == ["1"]:
            return Equation(self.head(), above)
        sides = [" ".join(side).replace(r"\cdot", r"\,") for side in (above, below)]
        if max(map(width, sides)) < self.line - 8:
            return Equation(self.head(), [rf"\frac{{{sides[0]}}}{{{sides[1]}}}"])
        first, *others = bracketed(below)
        return Equation(self.head(), [*above, r"\big/ " + first, *others])

    def sublevel_set(self) -> Equation:
        variables = self.formula.variables
        point = listing([self.names[name] for name in variables], 7)
        member = (
            rf"({point}) \in \mathbb{{R}}^{{{len(variables)}}}"
            if len(variables) > 1
            else rf"{point} \in \mathbb{{R}}"
        )
        level = " ".join(self.sum(self.formula.level))
        return Equation(
            self.name or (r"\mathcal{S}" if "S" in self.names else "S"),
            [rf"\bigl\{{{member} :", self.head(), rf"\le {level}\bigr\}}"],
        )

    def equations(self) -> Iterator[Equation]:
        """The factors, their quotient, and the set if there is one."""
        alone = self.formula.is_single
        if self.variant.epsilon is not None and width(side := self.sum(self.variant.epsilon)[0]) >= 12:
            yield Equation(self.side, [side])
        for factor in self.formula.factors():
            left = self.head() if alone else self.factor(factor.variables)
            yield Equation(
                left,
                fraction(
                    factor.numerator,
                    factor.denominator,
                    partial(self.sum, variables=factor.variables),
                    self.line,
                ),
            )
        if not alone:
            yield self.quotient()
        if self.formula.level is not None:
            yield self.sublevel_set()


def displayed(equations: Sequence[Equation]) -> str | None:
    """For Jupyter. None if the equations are too long to take in."""
    rows = [equation.rows(_NOTEBOOK_LINE) for equation in equations]
    if None in rows or sum(len(own or ()) for own in rows) > _MOST_LINES_SHOWN:
        return None
    body = " \\\\\n".join(row for own in rows for row in own or ())
    return f"$$\\begin{{aligned}}\n{body}\n\\end{{aligned}}$$"


def notebook_latex(formula: Formula) -> str:
    """The whole formula if it is small, so that showing it never starts a long computation."""
    notation, variant = Notation(formula), formula.variant
    rows = max(map(variant.basis.size, variant.polynomials))
    if len(variant.polynomials) <= 5 and rows * (1 + len(formula.parameters)) ** 2 <= _MOST_ROWS_SHOWN * (
        1 + bool(formula.parameters)
    ):
        try:
            if whole := displayed(list(notation.equations())):
                return whole
        except ChristoffelError:
            pass
    brief = [notation.quotient()] if not variant.is_polynomial and len(variant.polynomials) <= 12 else []
    brief = brief or [
        Equation(
            notation.head(),
            [rf"\text{{{len(variant.polynomials)} factor(s), from matrices of up to {rows} rows}}"],
            ":",
        )
    ]
    if formula.level is not None:
        brief.append(notation.sublevel_set())
    return displayed(brief) or f"${notation.head()}$"
