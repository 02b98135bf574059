"""Verdicts, tables of evidence and guesses in LaTeX."""

from collections.abc import Iterator

from ..algebra.account import Account, Columns, Heading, Value
from ..algebra.latex import breakable_digits, expression_latex, text_latex
from ..algebra.quotient import Quotient
from ..errors import ChristoffelError
from ..functions.notation import Equation
from .latex import equation_latex, value_parts

_ROWS_PER_TABLE = 40
"""A table does not break over pages."""
_GAP = 2
"""The space between two columns, in digits."""


def _value(value: Value, line: float) -> str:
    try:
        parts = value_parts(Quotient.read(value.expr, "the value", None), line)
    except ChristoffelError:  # It is no rational function.
        parts = [expression_latex(value.expr)]
    return equation_latex(Equation(rf"\text{{{text_latex(value.label)}}}", parts), line)


def _side_by_side(columns: Columns, line: float) -> list[list[int]]:
    """The indices of the columns, in groups that fit a line. The first column leads each group."""
    widths = [max(map(len, column)) + _GAP for column in zip(columns.header, *columns.rows)]
    groups = [[0]]
    for j in range(1, len(widths)):
        if len(groups[-1]) > 1 and sum(widths[i] for i in groups[-1]) + widths[j] > line:
            groups.append([0])
        groups[-1].append(j)
    return groups


def _tables(columns: Columns, line: float) -> Iterator[str]:
    for group in _side_by_side(columns, line):
        header, *rows = (
            " & ".join(text_latex(row[j]) for j in group) + r" \\" for row in (columns.header, *columns.rows)
        )
        start = rf"\begin{{center}}\begin{{tabular}}{{{'r' * len(group)}}}"
        for i in range(0, len(rows), _ROWS_PER_TABLE):
            body = rows[i : i + _ROWS_PER_TABLE]
            yield "\n".join([start, header, r"\hline", *body, r"\end{tabular}\end{center}"])


def _ragged(latex: str) -> str:
    """Justified text would run over the edge of a narrow column."""
    return rf"{{\raggedright\noindent {breakable_digits(latex, 15)}\par}}"


def account_latex(account: Account, line: float) -> str:
    """The fragment for lines of this many digits."""
    texts = []
    for part in account._paragraphs():
        if isinstance(part, Heading):
            # A sectioning command would not do: beamer has no \paragraph.
            texts += [r"\par\medskip", _ragged(rf"\textbf{{{text_latex(part.text)}.}}") + r"\nopagebreak"]
        elif isinstance(part, Value):
            texts.append(_value(part, line))
        elif isinstance(part, Columns):
            texts += _tables(part, line)
        else:
            texts.append(_ragged(text_latex(part)))
    return "\n".join(texts)
