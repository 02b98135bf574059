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
from ..graphs.junction_tree import braces
from ..printing.text import Term, ordered_terms, plain_name
from .exportable import Exportable, PolynomialMatrix
from .text import wrapped

# Each system has thousands of built-in names, so names are kept only from this list, which is free in all.
_SAFE = re.compile(r"[a-zABFGHJLMP-Z][0-9]*|[CDEIKNO][0-9]+|(alpha|epsilon)[0-9]*")


def _ascii(name: str) -> str:
    def spelt(sign: str) -> str:
        greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(sign, ""))
        return sign if not greek else greek[2].lower() if greek[1] == "SMALL" else greek[2].capitalize()

    letters = re.sub("[^A-Za-z0-9]", "", "".join(map(spelt, unicodedata.normalize("NFKD", name))))[:40]
    return letters if letters[:1].isalpha() else "v" + letters


def comment_lines(lines: Iterable[str]) -> list[str]:
    """Text that cannot end, open or continue a comment in any of the languages."""
    safe = []
    for line in lines:
        line = re.sub(r"[^ -\[\]-~]", lambda match: f"U+{ord(match[0]):04X}", line)
        line = re.sub(r"(?<=\*)(?=[)/])|(?<=[(/])(?=\*)", " ", line.replace("[", "(").replace("]", ")"))
        safe += wrapped(line.split(" "), "  ", 90).split("\n")
    return safe


class Definition(NamedTuple):
    name: str
    arguments: list[str]
    content: fmpq
    terms: list[Term]
    """With coprime integer coefficients, and safe names."""
    label: str | None


class PowerProduct(NamedTuple):
    constant: fmpq
    powers: list[tuple[Definition | str, int]]
    """Of defined polynomials and of bare variables."""


class Program:
    """`sides` holds one product for a function, two for the set left <= right, or a matrix's scale."""

    def __init__(self, subject: Exportable, name: str | None) -> None:
        self.table = subject if isinstance(subject, PolynomialMatrix) else None
        self.is_set = isinstance(subject, Formula) and subject.level is not None
        self.name = name or ("S" if self.is_set else "M" if self.table else "F")
        if not re.fullmatch("[A-Za-z][A-Za-z0-9_]*", self.name):
            raise ChristoffelError(f"the name {shorten(self.name)!r} must be ASCII letters and digits")
        self._labels: dict[Poly, str] = {}
        self._variables: Names = ()
        self._epsilon = None
        if isinstance(subject, Formula):
            subject.variant.refuse_irrational_factor("a script")
            self._original, self._description = subject.arguments, subject.description()
            self._variables, self._epsilon = subject.variables, subject.epsilon
            for factor in subject.factors():
                factor, own = (
                    factor.cleared() if self.is_set else factor,
                    braces(map(plain_name, factor.variables)),
                )
                self._labels[factor.denominator] = "A denominator"
                self._labels[factor.numerator] = f"Lambda on {own}" + ", times its denominator" * bool(
                    factor.denominator.degrees
                )
            quotients = list(subject.sides()) if self.is_set else [subject.variant.quotient()]
        elif isinstance(subject, PolynomialMatrix):
            self._original, self._description = subject.arguments, subject.description
            quotients = [Quotient.of(1, subject.denominator)]
        else:
            self._original, quotients = tuple(subject.names), [subject]
            self._description = ["The arguments are in alphabetical order."] * (len(self._original) > 1)
        self._place = {name: i for i, name in enumerate(self._original)}
        self._is_variable = set(self._variables)
        self.definitions: dict[Poly, Definition] = {}
        self.sides = [self._product(quotient) for quotient in quotients]

    @cached_property
    def renamed(self) -> dict[str, str]:
        """A distinct safe name for each argument. Factors' names hold the result's and an L, so none is safe."""
        kept = {name for name in self._original if _SAFE.fullmatch(name) and name != self.name}
        taken, names = {self.name, *kept}, {}
        for name in self._original:
            stem = _ascii(name)
            names[name] = (
                name
                if name in kept
                else fresh(stem if _SAFE.fullmatch(stem) and stem not in taken else stem + "Var", taken)
            )
            taken.add(names[name])
        return names

    @property
    def arguments(self) -> list[str]:
        return list(self.renamed.values())

    def comments(self) -> list[str]:
        changes = [f"{plain_name(old)} is {new}" for old, new in self.renamed.items() if old != new]
        return comment_lines(self._description + [f"Renamed: {', '.join(changes)}"] * bool(changes))

    def terms(self, poly: Poly) -> list[Term]:
        variables = sorted(
            (name for name in poly.degrees if name in self._is_variable), key=self._place.__getitem__
        )
        terms = ordered_terms(poly, variables, self._epsilon)
        return [Term(value, [(self.renamed[name], k) for name, k in powers]) for value, powers in terms]

    def _define(self, poly: Poly) -> Definition | str:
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
    """Neither language has matrices, so each entry gets a name."""
    rows = enumerate(program.table.rows if program.table else (), 1)
    return [
        (f"{program.name}r{i}c{j}", program.terms(entry)) for i, row in rows for j, entry in enumerate(row, 1)
    ]
