"""Formulas in the paper's notation, as LaTeX equations that are not yet broken into lines."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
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
    """An equation in LaTeX, or another relation between two sides."""

    left: str
    parts: list[str]
    """These make the right side. A line may break between two parts."""
    relation: str = "="

    @property
    def width(self) -> float:
        return width(self.left) + 2.5 + sum(map(width, self.parts))

    def rows(self, line: float) -> list[str] | None:
        """Return the rows of an alignment with lines of this width, or None if a part is too wide for one."""
        if self.width <= line:
            return [f"{self.left} &{self.relation} {' '.join(self.parts)}"]
        if max(width(self.left), *map(width, self.parts)) > line - 5:
            return None
        room = line - width(self.left) - 5
        # A wide left side gets a row of its own.
        if room > max(line * 0.65, *map(width, self.parts)):
            rows = [f"{self.left} &{self.relation}"]
            used = 0.0
        else:
            rows = [f"&{self.left} {self.relation}"]
            room = line - 5
            used = width(self.left) - 2
        for part in self.parts:
            if used + width(part) > room:
                rows.append(r"&\quad")
                used = 0
            rows[-1] += " " + part
            used += width(part)
        return rows


def bracketed(parts: list[str]) -> list[str]:
    """Return the parts with a bracket before the first and after the last."""
    parts = [r"\bigl(" + parts[0], *parts[1:]]
    return [*parts[:-1], parts[-1] + r"\bigr)"]


def _is_short(value: fmpq) -> bool:
    return value.height_bits() < 3 * LONGEST_UNBROKEN


def _times(integer: fmpq, terms: list[str]) -> list[str]:
    """Return the parts of an integer times a sum of terms."""
    if integer == 1:
        return terms
    if terms == ["1"]:
        return [number_latex(integer)]
    if len(terms) > 1 or terms[0][0] in "-0123456789":
        terms = bracketed(terms)
    return [number_latex(integer), *terms]


def _fraction_parts(top: list[str], bottom: list[str], scale: fmpq, line: float) -> list[str]:
    """Return the parts of scale · top / bottom, for sums of terms. An empty `bottom` stands for 1."""
    if not bottom:
        return [number_latex(scale), *bracketed(top)]
    above = " ".join(_times(fmpq(scale.p), top))
    below = " ".join(_times(fmpq(scale.q), bottom))
    if _is_short(scale) and width(below) < line / 2:
        if width(above) < line * 0.6:
            return [rf"\frac{{{above}}}{{{below}}}"]
        if width(str(scale.p)) < line * 0.6:
            return [rf"\frac{{{scale.p}}}{{{below}}}", *bracketed(top)]
    # A built-up fraction cannot break across lines, so a wide one gets a slash.
    if top == ["1"]:
        numerator = [number_latex(scale)]
    elif scale == 1:
        numerator = bracketed(top)
    else:
        numerator = [number_latex(scale), *bracketed(top)]
    first, *others = bracketed(bottom)
    return [*numerator, r"\big/ " + first, *others]


def sum_parts(
    poly: Scalar, names: Mapping[str, str], variables: Names = (), epsilon: str | None = None
) -> list[str]:
    """Return the terms of a polynomial in LaTeX, each with its sign."""
    return signed(ordered_terms(Poly.of(poly), variables, epsilon), lambda term: term_latex(term, names))


def fraction(top: Poly, bottom: Poly, write: Callable[[Poly], list[str]], line: float) -> list[str]:
    """Return the parts of top / bottom, with the common denominator of the coefficients pulled out."""
    scale, above, below = pull_out_content(top, bottom)
    if below == ONE and (scale.q == 1 or len(top) <= 1):
        return write(above * scale)
    first, *others = _fraction_parts(write(above), [] if below == ONE else write(below), abs(scale), line)
    if scale < 0:
        first = "-" + first
    return [first, *others]


class Notation:
    """The paper's symbols for one formula, and the equations that define them."""

    def __init__(self, formula: Formula, name: str | None = None, line: float = _NOTEBOOK_LINE) -> None:
        self.line = line
        self.formula, self.variant = formula, formula.variant
        self.names = latex_names(formula.arguments)
        self.name = latex_names([name])[name] if name else None
        self.side = r"\varepsilon"
        if self.side in self.names.values():
            self.side += "'"
        self.place = {variable: i for i, variable in enumerate(formula.variables, 1)}

    def sum(self, poly: Scalar, variables: Names = ()) -> list[str]:
        """Return the terms of a polynomial, in the formula's names."""
        return sum_parts(poly, self.names, variables, self.formula.epsilon)

    def listed(self, variables: Names, labels: Mapping[str, object]) -> str:
        """Return the labels of some variables as a list, with dots only for a run of consecutive variables."""
        items = [str(labels[name]) for name in variables]
        consecutive = self.place[variables[-1]] - self.place[variables[0]] < len(items)
        return listing(items, 7) if consecutive else ", ".join(items)

    def call(self, symbol: str, variables: Names) -> str:
        """Return a symbol applied to some variables, and to ε if the function is regularized."""
        arguments = self.listed(variables, self.names)
        if self.variant.epsilon is not None:
            side = self.sum(self.variant.epsilon)[0].replace(r"\frac", r"\tfrac")
            arguments += "; " + (side if width(side) < 12 else self.side)
        return f"{symbol}({arguments})"

    def symbol(self, letter: str, variables: Names, measure: str) -> str:
        """Return a Greek letter with its degree below and its measure above."""
        basis = self.variant.basis
        head = "\\" + letter
        if self.variant.epsilon is not None:
            head = rf"\widetilde{{{head}}}"
        degrees = [str(basis.degrees.get(name, basis.n)) for name in variables]
        if basis.kind == "custom":
            index = "B"
        elif len(set(degrees)) == 1:
            index = degrees[0]
        else:
            index = f"({', '.join(degrees)})"
        if letter == "Lambda" and basis.kind == "coordinatewise" and len(variables) > 1:
            index = r"\otimes " + index
        return f"{head}_{{{index}}}^{{{measure}}}"

    def factor(self, variables: Names) -> str:
        """Return Λ of the marginal on some variables, applied to them."""
        indices = self.listed(variables, self.place)
        marginal = rf"\mu_{{{indices}}}" if len(variables) == 1 else rf"\mu_{{\{{{indices}\}}}}"
        return self.call(
            self.symbol("Lambda", variables, marginal if len(variables) < len(self.place) else r"\mu"),
            variables,
        )

    def head(self) -> str:
        """Return the function applied to its variables, under the user's name for it if there is one."""
        return self.call(
            self.name if self.name and self.formula.level is None else self.whole(), self.formula.variables
        )

    def whole(self) -> str:
        """Return the paper's symbol for the function itself."""
        if self.variant.estimate:
            return r"\widehat{f}"
        return self.symbol(
            self.formula.letter, self.formula.variables, r"\mu" if self.variant.normalized else r"\nu"
        )

    def product(self, sign: int, constant: Scalar) -> list[str]:
        """Return the product of a constant and the factors whose power has this sign."""
        parts = [] if constant == 1 else self.sum(constant)
        if len(parts) > 1:
            parts = bracketed(parts)
        for names, power in self.formula.powers.items():
            if power * sign > 0:
                dot = r"\cdot " if parts else ""
                exponent = f"^{{{abs(power)}}}" if abs(power) > 1 else ""
                parts.append(dot + self.factor(names) + exponent)
        return parts or ["1"]

    def quotient(self) -> Equation:
        """Return the equation that gives the function as a quotient of its factors."""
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
        """Return the equation that defines the sublevel set."""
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
        """Yield the equations for the factors, for their quotient, and for the set if there is one."""
        alone = self.formula.is_single
        if self.variant.epsilon is not None:
            side = self.sum(self.variant.epsilon)[0]
            if width(side) >= 12:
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
    """Return the equations as a display for Jupyter, or None if they are too long to take in."""
    lines = []
    for equation in equations:
        rows = equation.rows(_NOTEBOOK_LINE)
        if rows is None:
            return None
        lines += rows
    if len(lines) > _MOST_LINES_SHOWN:
        return None
    body = " \\\\\n".join(lines)
    return f"$$\\begin{{aligned}}\n{body}\n\\end{{aligned}}$$"


def notebook_latex(formula: Formula) -> str:
    """Return the whole formula if it is small, and otherwise an outline, so that showing it is always quick."""
    notation, variant = Notation(formula), formula.variant
    count = len(variant.polynomials)
    rows = max(map(variant.basis.size, variant.polynomials))
    cost = rows * (1 + len(formula.parameters)) ** 2
    budget = 2 * _MOST_ROWS_SHOWN if formula.parameters else _MOST_ROWS_SHOWN
    if count <= 5 and cost <= budget:
        with suppress(ChristoffelError):
            whole = displayed(list(notation.equations()))
            if whole is not None:
                return whole
    if not variant.is_polynomial and count <= 12:
        outline = [notation.quotient()]
    else:
        summary = rf"\text{{{count} factor(s), from matrices of up to {rows} rows}}"
        outline = [Equation(notation.head(), [summary], ":")]
    if formula.level is not None:
        outline.append(notation.sublevel_set())
    return displayed(outline) or f"${notation.head()}$"
