"""Verdicts, tables of evidence and guesses in LaTeX."""

from collections.abc import Iterator
from contextlib import suppress

import sympy

from ..errors import ChristoffelError
from ..functions.display.notation import Equation, bracketed
from ..printing.explanation import Explanation, Heading, Tabular, Value, paragraphs_of
from ..printing.latex import breakable_digits, expression_latex, text_latex, width
from ..reading.expressions import read_quotient
from .latex import equation_latex, value_parts

_ROWS_PER_TABLE = 40
"""A table does not break over pages."""
_GAP = 2
"""This is the space between two columns, in digits."""


def _parts(expr: sympy.Expr, line: float) -> list[str]:
    """Return an expression in parts that fit a line, as far as it is made of sums and products."""
    with suppress(ChristoffelError):  # Unless it is no rational function.
        return value_parts(read_quotient(expr, "the value", None), line)
    whole = expression_latex(expr)
    if width(whole) < line - 5 or not (expr.is_Add or expr.is_Mul):
        return [whole]
    parts: list[str] = []
    for operand in expr.args:
        operand_parts = _parts(operand, line)
        if operand.is_Add or operand_parts[0].startswith("-"):
            operand_parts = bracketed(operand_parts)
        if parts:
            operand_parts[0] = ("+ " if expr.is_Add else r"\cdot ") + operand_parts[0]
        parts += operand_parts
    return parts


def _value(value: Value, line: float) -> Iterator[str]:
    """Yield an equation for each case of the value."""
    cases = value.expr.args if isinstance(value.expr, sympy.Piecewise) else [(value.expr, None)]
    for expr, condition in cases:
        parts = _parts(expr, line)
        if condition is sympy.true:
            parts.append(r"\quad \text{otherwise}")
        elif condition is not None:
            parts.append(rf"\quad \text{{for }} {expression_latex(condition)}")
        yield equation_latex(Equation(rf"\text{{{text_latex(value.label)}}}", parts), line)


def _side_by_side(columns: Tabular, line: float) -> list[list[int]]:
    """Return the indices of the columns, in groups that fit a line. The first column leads each group."""
    widths = [max(map(len, column)) + _GAP for column in zip(columns.header, *columns.rows)]
    groups = [[0]]
    for j in range(1, len(widths)):
        if len(groups[-1]) > 1 and sum(widths[i] for i in groups[-1]) + widths[j] > line:
            groups.append([0])
        groups[-1].append(j)
    return groups


def _tables(columns: Tabular, line: float) -> Iterator[str]:
    """Yield a table as several, each narrow enough for a line and short enough for a page."""
    for group in _side_by_side(columns, line):
        header, *rows = (
            " & ".join(text_latex(row[j]) for j in group) + r" \\" for row in (columns.header, *columns.rows)
        )
        start = rf"\begin{{center}}\begin{{tabular}}{{{'r' * len(group)}}}"
        for i in range(0, len(rows), _ROWS_PER_TABLE):
            body = rows[i : i + _ROWS_PER_TABLE]
            yield "\n".join([start, header, r"\hline", *body, r"\end{tabular}\end{center}"])


def _ragged(latex: str) -> str:
    """Return a paragraph with a ragged edge, since justified text would run over a narrow column."""
    return rf"{{\raggedright\noindent {breakable_digits(latex, 15)}\par}}"


def explanation_latex(explanation: Explanation, line: float) -> str:
    """Return a LaTeX fragment for lines that are as wide as `line` digits."""
    texts = []
    for part in paragraphs_of(explanation):
        if isinstance(part, Heading):
            # A sectioning command would not do: beamer has no \paragraph.
            texts += [r"\par\medskip", _ragged(rf"\textbf{{{text_latex(part.text)}.}}") + r"\nopagebreak"]
        elif isinstance(part, Value):
            texts += _value(part, line)
        elif isinstance(part, Tabular):
            texts += _tables(part, line)
        else:
            texts.append(_ragged(text_latex(part)))
    return "\n".join(texts)
