"""The one writer of scripts for languages with infix arithmetic."""

from collections.abc import Sequence

from flint import fmpq

from ..errors import ChristoffelError
from ..printing.text import Term
from .exportable import PolynomialMatrix
from .languages import Language
from .program import Definition, PowerProduct, Program, comment_lines
from .text import wrapped

_LARGE = 100_000
_GROUP = 50
"""Flat sums overflow the stack of some systems, and take quadratic time in others."""
_BREAK = "\0"
"""A line may break here: after an operator or a comma, since some systems end a statement at a line's end."""


def _nested(items: list[tuple[str, str]], joining: str) -> str:
    """Join pairs of an operator and a text, in nested groups if there are many.

    A leading minus is kept, and any other leading operator is dropped.
    """

    def joined(group: list[tuple[str, str]]) -> str:
        (operator, first), *rest = group
        gap = " " if joining == "+" else ""
        lead = "-" if operator == "-" else ""
        return lead + first + "".join(f"{gap}{sign}{_BREAK}{text}" for sign, text in rest)

    while len(items) > _GROUP:
        items = [(joining, f"({joined(items[i : i + _GROUP])})") for i in range(0, len(items), _GROUP)]
    return joined(items)


def _listed(items: Sequence[str]) -> str:
    return f",{_BREAK}".join(items)


class _Writer:
    """The parts of one program, in the syntax of one language."""

    def __init__(self, program: Program, language: Language) -> None:
        self.program, self.language, self.ring = program, language, program.name + "Ring"

    def number(self, value: fmpq) -> str:
        template = self.language.whole if value.q == 1 else self.language.rational
        return template.format(p=self.language.integer(value.p), q=self.language.integer(value.q))

    def power(self, base: str, exponent: int) -> str:
        return base if exponent == 1 else f"{base}{self.language.power}{exponent}"

    def sum(self, terms: list[Term]) -> str:
        items = []
        for value, powers in terms:
            factors = [self.power(*pair) for pair in powers]
            if abs(value) != 1 or not factors:
                factors.insert(
                    0, self.language.integer(abs(value.p)) if value.q == 1 else self.number(abs(value))
                )
            items.append(("-" if value < 0 else "+", "*".join(factors)))
        return _nested(items or [("+", "0")], "+")

    def use(self, factor: Definition | str) -> str:
        """Return how a product refers to a defined polynomial or to a bare variable."""
        if isinstance(factor, Definition):
            return self.language.call.format(name=factor.name, arguments=_listed(factor.arguments))
        return self.language.call.format(name=self.alias(factor)) if self.language.definition else factor

    def alias(self, variable: str) -> str:
        """Return a second name for a ring's variable, which a function's parameter cannot hide."""
        return f"{self.program.name}L{variable}"

    def product(self, product: PowerProduct) -> str:
        above = [("*", self.power(self.use(factor), k)) for factor, k in product.powers if k > 0]
        below = [("*", self.power(self.use(factor), -k)) for factor, k in product.powers if k < 0]
        # Where the constant is written with its type, it makes the division exact.
        if product.constant != 1 or not above or (below and self.language.whole != "{p}"):
            above.insert(0, ("*", self.number(product.constant)))
        return _nested(above, "*") + (f" /{_BREAK}({_nested(below, '*')})" if below else "")

    def statement(
        self, template: str, name: str, body: str, arguments: Sequence[str] = (), **more: int
    ) -> str:
        """Fill in a template for a definition, and break it into lines."""
        language = self.language
        parameters = _listed([language.parameter.format(name=a, index=i) for i, a in enumerate(arguments, 1)])
        entering = "".join(language.entering.format(name=a, index=i) for i, a in enumerate(arguments, 1))
        text = template.format(
            name=name, body=body, parameters=parameters, entering=entering, ring=self.ring, **more
        )
        return "\n".join(wrapped(line.split(_BREAK)) for line in text.split("\n"))

    def comments(self, lines: Sequence[str]) -> list[str]:
        return [self.language.comment.format(line) for line in lines]

    def preamble(self) -> str:
        program = self.program
        # A ring needs at least one variable, and that must not be the name of the result.
        spare = "t0" if program.name == "t" else "t"
        variables = wrapped(_listed(program.arguments or [spare]).split(_BREAK))
        return self.language.preamble.format(name=program.name, ring=self.ring, variables=variables)

    def definitions(self) -> list[str]:
        """Return the lines that define each polynomial, and each alias that the language needs."""
        program, language = self.program, self.language
        lines = []
        for name, arguments, content, terms, label in program.definitions.values():
            body = self.sum(terms) if content == 1 else f"{self.number(content)}*({self.sum(terms)})"
            if label:
                lines += self.comments(comment_lines([label]))
            lines.append(self.statement(language.definition or language.function, name, body, arguments))
        if language.definition:
            factors = (factor for side in program.sides for factor, _ in side.powers)
            bare = dict.fromkeys(factor for factor in factors if isinstance(factor, str))
            lines += [self.statement(language.definition, self.alias(name), name) for name in bare]
        return lines

    def matrix(self, table: PolynomialMatrix) -> tuple[list[str], str]:
        """Return the lines that a matrix needs first, and an expression for it without its denominator."""
        program, language = self.program, self.language
        rows = [
            language.row.format(_listed([self.sum(program.terms(entry)) for entry in row]))
            for row in table.rows
        ]
        matrix = language.matrix.format(rows=_listed(rows), ring=self.ring)
        if not language.matrix_definition:
            return [], matrix
        name = program.name + "Lrows"
        definition = self.statement(
            language.matrix_definition, name, matrix, height=len(rows), width=len(table.rows[0])
        )
        return [definition], language.matrix_call.format(name=name) if program.arguments else name

    def lines(self) -> list[str]:
        """Return the whole script: the comments, the definitions and then the result."""
        program, language = self.program, self.language
        lines = self.comments(program.comments())
        if language.preamble:
            lines.append(self.preamble())
        lines += self.definitions()
        sides = [self.product(side) for side in program.sides]
        body = language.predicate.format(*sides) if program.is_set else sides[0]
        if program.table:
            definitions, matrix = self.matrix(program.table)
            lines += definitions
            body = language.scaled.format(scale=f"({body})", matrix=matrix)
        template = language.function if program.arguments else language.constant
        lines.append(self.statement(template, program.name, body, program.arguments))
        lines.append(language.closing.format(name=program.name))
        return lines


def check_name(name: str, reserved: bool, system: str) -> None:
    """Refuse a name for the result that the other system does not allow."""
    if reserved:
        raise ChristoffelError(
            f"the name {name!r} is reserved or not allowed in {system}; choose another, such as F"
        )


def script(program: Program, language: Language, system: str) -> str:
    """Return a program as a script in a language. `system` names the language in messages."""
    check_name(
        program.name,
        language.keeps(program.name) or ("_" in program.name and not language.underscores),
        system,
    )
    lines = _Writer(program, language).lines()
    if language.large_preamble and sum(map(len, lines)) > _LARGE:
        lines.insert(len(program.comments()), language.large_preamble.format(name=program.name))
    return "\n".join(lines).rstrip()
