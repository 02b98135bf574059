"""What a script says, in no particular language: safe names, polynomials defined once, and a result."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from flint import fmpq

from ..algebra.names import Names, fresh
from ..algebra.polynomial import Poly, product
from ..algebra.quotient import Quotient
from ..errors import ChristoffelError, shorten
from ..functions.display.formula import Formula
from ..functions.factors import NamedFactor
from ..graphs.junction_tree import braces
from ..printing.text import Term, ordered_terms, plain_name
from .exportable import Exportable, PolynomialMatrix
from .text import wrapped

# Each system has thousands of built-in names, so names are kept only from this list, which is free in all.
_SAFE = re.compile(r"[a-zABFGHJLMP-Z][0-9]*|[CDEIKNO][0-9]+|(alpha|epsilon)[0-9]*")


def _ascii(name: str) -> str:
    """Return a name in ASCII letters and digits, with Greek letters spelt out."""

    def spelt(sign: str) -> str:
        greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(sign, ""))
        if greek is None:
            return sign
        return greek[2].lower() if greek[1] == "SMALL" else greek[2].capitalize()

    letters = re.sub("[^A-Za-z0-9]", "", "".join(map(spelt, unicodedata.normalize("NFKD", name))))[:40]
    return letters if letters[:1].isalpha() else "v" + letters


def comment_lines(lines: Iterable[str]) -> list[str]:
    """Return lines of text that cannot end, open or continue a comment in any of the languages."""
    safe = []
    for line in lines:
        line = re.sub(r"[^ -\[\]-~]", lambda match: f"U+{ord(match[0]):04X}", line)
        line = re.sub(r"(?<=\*)(?=[)/])|(?<=[(/])(?=\*)", " ", line.replace("[", "(").replace("]", ")"))
        safe += wrapped(line.split(" "), "  ", 90).split("\n")
    return safe


class Definition(NamedTuple):
    """A polynomial that a script defines once, as its content times a sum of terms."""

    name: str
    arguments: list[str]
    content: fmpq
    terms: list[Term]
    """They have coprime integer coefficients, and safe names."""
    label: str | None


class PowerProduct(NamedTuple):
    """A constant times a product of whole powers."""

    constant: fmpq
    powers: list[tuple[Definition | str, int]]
    """Each base is a defined polynomial or a bare variable."""


class Program:
    """The definitions and the result of a script.

    `sides` holds one product for a function, the two products of left <= right for a set, and for a matrix
    the factor that multiplies it.
    """

    def __init__(self, exportable: Exportable, name: str | None) -> None:
        self.table = exportable if isinstance(exportable, PolynomialMatrix) else None
        self.is_set = isinstance(exportable, Formula) and exportable.level is not None
        self.name = name or self._default_name()
        if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", self.name):
            raise ChristoffelError(f"the name {shorten(self.name)!r} must be ASCII letters and digits")
        self._labels: dict[Poly, str] = {}
        self._variables: Names = ()
        self._epsilon = None
        if isinstance(exportable, Formula):
            exportable.variant.refuse_irrational_factor("a script")
            self._original, self._description = exportable.arguments, exportable.description()
            self._variables, self._epsilon = exportable.variables, exportable.epsilon
            for factor in exportable.factors():
                self._label(factor.cleared() if self.is_set else factor)
            quotients = list(exportable.sides()) if self.is_set else [exportable.variant.quotient()]
        elif isinstance(exportable, PolynomialMatrix):
            self._original, self._description = exportable.arguments, exportable.description
            quotients = [Quotient.of(1, exportable.denominator)]
        else:
            self._original, quotients = tuple(exportable.names), [exportable]
            self._description = (
                ["The arguments are in alphabetical order."] if len(self._original) > 1 else []
            )
        self._place = {name: i for i, name in enumerate(self._original)}
        self._is_variable = set(self._variables)
        self.definitions: dict[Poly, Definition] = {}
        self.sides = [self._product(quotient) for quotient in quotients]

    def _default_name(self) -> str:
        if self.is_set:
            return "S"
        return "M" if self.table else "F"

    def _label(self, factor: NamedFactor) -> None:
        """Record the comments for the numerator and the denominator of a factor."""
        label = f"Lambda on {braces(map(plain_name, factor.variables))}"
        if factor.denominator.degrees:
            label += ", times its denominator"
        self._labels[factor.denominator] = "A denominator"
        self._labels[factor.numerator] = label

    @cached_property
    def renamed(self) -> dict[str, str]:
        """A distinct safe name for each argument.

        The name of a factor is that of the result with an L, which is never a safe name, so the two cannot clash.
        """
        kept = {name for name in self._original if _SAFE.fullmatch(name) and name != self.name}
        taken, names = {self.name, *kept}, {}
        for name in self._original:
            stem = _ascii(name)
            if name in kept:
                names[name] = name
            elif _SAFE.fullmatch(stem) and stem not in taken:
                names[name] = stem
            else:
                names[name] = fresh(stem + "Var", taken)
            taken.add(names[name])
        return names

    @property
    def arguments(self) -> list[str]:
        return list(self.renamed.values())

    def comments(self) -> list[str]:
        """Return the lines that describe the result and list the renamed arguments."""
        changes = [f"{plain_name(old)} is {new}" for old, new in self.renamed.items() if old != new]
        lines = list(self._description)
        if changes:
            lines.append(f"Renamed: {', '.join(changes)}")
        return comment_lines(lines)

    def terms(self, poly: Poly) -> list[Term]:
        """Return the terms of a polynomial in order, with safe names."""
        variables = sorted(
            (name for name in poly.degrees if name in self._is_variable), key=self._place.__getitem__
        )
        terms = ordered_terms(poly, variables, self._epsilon)
        return [Term(value, [(self.renamed[name], k) for name, k in powers]) for value, powers in terms]

    def _define(self, poly: Poly) -> Definition | str:
        """Return the definition of a polynomial, which is made on first use. A bare variable needs none."""
        if len(poly) == 1 and poly.degree == 1 and poly.leading == 1:
            return self.renamed[next(iter(poly.degrees))]
        if poly not in self.definitions:
            arguments = [self.renamed[name] for name in sorted(poly.degrees, key=self._place.__getitem__)]
            name, content = f"{self.name}L{len(self.definitions) + 1}", poly.content()
            self.definitions[poly] = Definition(
                name, arguments, content, self.terms(poly / content), self._labels.get(poly)
            )
        return self.definitions[poly]

    def _product(self, quotient: Quotient) -> PowerProduct:
        constant = product(poly.constant**power for poly, power in quotient.powers if not poly.degrees)
        return PowerProduct(
            constant, [(self._define(poly), power) for poly, power in quotient.powers if poly.degrees]
        )


def matrix_entries(program: Program) -> list[tuple[str, list[Term]]]:
    """Return a name and the terms for each entry of the matrix, since SMT-LIB and QEPCAD have no matrices."""
    rows = enumerate(program.table.rows if program.table else (), 1)
    return [
        (f"{program.name}r{i}c{j}", program.terms(entry)) for i, row in rows for j, entry in enumerate(row, 1)
    ]
