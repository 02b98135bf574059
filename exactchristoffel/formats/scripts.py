"""The one writer of scripts for languages with infix arithmetic."""

from collections.abc import Sequence

from flint import fmpq

from ..errors import ChristoffelError
from ..printing.text import Term
from .languages import Language
from .program import Definition, PowerProduct, Program, comment_lines
from .text import wrapped

_LARGE = 100_000
_GROUP = 50
"""Flat sums overflow the stack of some systems, and take quadratic time in others."""
_BREAK = "\0"
"""Where a line may break: after an operator or a comma, since some systems end a statement at a line's end."""


def _nested(items: list[tuple[str, str]], joining: str) -> str:
    """Items are (operator, text). A leading minus is kept, and any other leading operator is dropped."""

    def joined(group: list[tuple[str, str]]) -> str:
        (operator, first), *rest = group
        gap = " " if joining == "+" else ""
        return "-" * (operator == "-") + first + "".join(f"{gap}{sign}{_BREAK}{text}" for sign, text in rest)

    while len(items) > _GROUP:
        items = [(joining, f"({joined(items[i : i + _GROUP])})") for i in range(0, len(items), _GROUP)]
    return joined(items)


def _listed(items: Sequence[str]) -> str:
    return f",{_BREAK}".join(items)


class _Writer:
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
        if isinstance(factor, Definition):
            return self.language.call.format(name=factor.name, arguments=_listed(factor.arguments))
        return self.language.call.format(name=self.alias(factor)) if self.language.definition else factor

    def alias(self, variable: str) -> str:
        """A ring's variable as a polynomial with a name of its own, which a function's parameter cannot hide."""
        return f"{self.program.name}L{variable}"

    def product(self, product: PowerProduct) -> str:
        above, below = (
            [("*", self.power(self.use(f), k * s)) for f, k in product.powers if k * s > 0] for s in (1, -1)
        )
        # Where the constant is written with its type, it makes the division exact.
        if product.constant != 1 or not above or (below and self.language.whole != "{p}"):
            above.insert(0, ("*", self.number(product.constant)))
        return _nested(above, "*") + (f" /{_BREAK}({_nested(below, '*')})" if below else "")

    def statement(
        self, template: str, name: str, body: str, arguments: Sequence[str] = (), **more: int
    ) -> str:
        language = self.language
        parameters = _listed([language.parameter.format(name=a, index=i) for i, a in enumerate(arguments, 1)])
        entering = "".join(language.entering.format(name=a, index=i) for i, a in enumerate(arguments, 1))
        text = template.format(
            name=name, body=body, parameters=parameters, entering=entering, ring=self.ring, **more
        )
        return "\n".join(wrapped(line.split(_BREAK)) for line in text.split("\n"))

    def comments(self, lines: Sequence[str]) -> list[str]:
        return [self.language.comment.format(line) for line in lines]

    def lines(self) -> list[str]:
        program, language = self.program, self.language
        lines = self.comments(program.comments())
        if language.preamble:
            variables = wrapped(
                _listed(program.arguments or ["t" + "0" * (program.name == "t")]).split(_BREAK)
            )
            lines.append(language.preamble.format(name=program.name, ring=self.ring, variables=variables))
        for name, arguments, content, terms, label in program.definitions.values():
            body = self.sum(terms) if content == 1 else f"{self.number(content)}*({self.sum(terms)})"
            lines += self.comments(comment_lines([label] if label else []))
            lines.append(self.statement(language.definition or language.function, name, body, arguments))
        if language.definition:
            bare = dict.fromkeys(f for side in program.sides for f, _ in side.powers if isinstance(f, str))
            lines += [self.statement(language.definition, self.alias(name), name) for name in bare]
        sides = [self.product(side) for side in program.sides]
        body = language.predicate.format(*sides) if program.is_set else sides[0]
        if program.table:
            rows = [
                language.row.format(_listed([self.sum(program.terms(e)) for e in row]))
                for row in program.table.rows
            ]
            matrix = language.matrix.format(rows=_listed(rows), ring=self.ring)
            if language.matrix_definition:
                name, height, width = program.name + "Lrows", len(rows), len(program.table.rows[0])
                lines.append(
                    self.statement(language.matrix_definition, name, matrix, height=height, width=width)
                )
                matrix = language.matrix_call.format(name=name) if program.arguments else name
            body = language.scaled.format(scale=f"({body})", matrix=matrix)
        template = language.function if program.arguments else language.constant
        return [
            *lines,
            self.statement(template, program.name, body, program.arguments),
            language.closing.format(name=program.name),
        ]


def check_name(name: str, reserved: bool, system: str) -> None:
    if reserved:
        raise ChristoffelError(
            f"the name {name!r} is reserved or not allowed in {system}; choose another, such as F"
        )


def script(program: Program, language: Language, system: str) -> str:
    check_name(
        program.name,
        language.keeps(program.name) or ("_" in program.name and not language.underscores),
        system,
    )
    lines = _Writer(program, language).lines()
    if language.large_preamble and sum(map(len, lines)) > _LARGE:
        lines.insert(len(program.comments()), language.large_preamble.format(name=program.name))
    return "\n".join(lines).rstrip()
