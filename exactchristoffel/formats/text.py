"""Plain text for people: named factors, and then their quotient."""

from collections.abc import Iterable, Iterator, Sequence

from ..algebra.names import Names, fresh
from ..algebra.polynomial import ONE, Poly, Scalar
from ..functions.display.formula import Formula
from ..graphs.junction_tree import JunctionTree, braces
from ..printing.text import expression_text, ordered_terms, plain_name, pull_out_content, signed, term_text
from .exportable import Exportable, PolynomialMatrix

_WIDTH = 100


def wrapped(parts: Iterable[str], indent: str = "    ", width: int = _WIDTH) -> str:
    """Join the parts with spaces, in lines that break only between two parts."""
    lines: list[list[str]] = [[]]
    used = 0
    for part in parts:
        if lines[-1] and used + len(part) > width:
            lines.append([])
            used = len(indent)
        lines[-1].append(part)
        used += len(part) + 1
    return f"\n{indent}".join(map(" ".join, lines))


def _bracketed(parts: list[str], before: str = "") -> list[str]:
    parts = [f"{before}({parts[0]}", *parts[1:]]
    return [*parts[:-1], parts[-1] + ")"]


def fraction_text(
    top: Poly, bottom: Poly, variables: Sequence[str] = (), epsilon: str | None = None
) -> list[str]:
    """Return the parts of top / bottom, with the common denominator of the coefficients pulled out."""

    def terms(poly: Poly) -> list[str]:
        return signed(ordered_terms(poly, variables, epsilon), term_text)

    scale, above, below = pull_out_content(top, bottom)
    if below == ONE and (scale.q == 1 or len(top) <= 1):
        return terms(above * scale)
    before = "" if scale == 1 else f"{scale} * "
    parts = [str(scale)] if above == ONE else _bracketed(terms(above), before)
    return parts if below == ONE else parts + _bracketed(terms(below), "/ ")


def _factor_name(variables: Names) -> str:
    return f"Lambda[{','.join(map(plain_name, variables))}]"


def _product(formula: Formula, sign: int, constant: Scalar) -> list[str]:
    """Return the product of a constant and the factors whose power has this sign. For 1 it is empty."""
    factors = []
    if constant != 1:
        terms = fraction_text(Poly.of(constant), ONE)
        factors.append(" ".join(_bracketed(terms) if len(terms) > 1 else terms))
    for names, power in formula.powers.items():
        if power * sign > 0:
            exponent = f"^{abs(power)}" if abs(power) > 1 else ""
            factors.append(_factor_name(names) + exponent)
    return factors[:1] + ["* " + factor for factor in factors[1:]]


def _equations(formula: Formula, name: str | None) -> Iterator[list[str]]:
    """Yield the parts of the equations for the factors, for their quotient, and for the set if there is one."""
    variant = formula.variant
    if name and formula.level is None:
        head = name
    elif variant.estimate:
        head = "estimate"
    else:
        head = formula.letter
    head = fresh(head, formula.arguments)
    alone = formula.is_single
    for factor in formula.factors():
        left = head if alone else _factor_name(factor.variables)
        yield [
            f"{left} =",
            *fraction_text(factor.numerator, factor.denominator, factor.variables, formula.epsilon),
        ]
    if not alone:
        top, bottom = formula.scale()
        above, below = _product(formula, 1, top) or ["1"], _product(formula, -1, bottom)
        if variant.unit != 1:
            above.append(f"* ({expression_text(variant.unit).replace('**', '^')})")
        if len(below) == 1 and "*" not in below[0] and "/" not in below[0]:
            below = ["/ " + below[0]]
        elif below:
            below = _bracketed(below, "/ ")
        yield [f"{head} =", *above, *below]
    if formula.level is not None:
        point = _bracketed([plain_name(name) + "," for name in formula.variables], "{")
        level = fraction_text(Poly.of(formula.level), ONE)
        yield [
            f"{fresh(name or 'S', [*formula.arguments, head])} =",
            *point[:-1],
            point[-1][:-2] + ")",
            f": {head} <= {level[0]}}}",
        ]


def text(exportable: Exportable, name: str | None) -> str:
    """Return a formula, a matrix or a value as plain text, after comments that describe it."""
    name = plain_name(name) if name else None
    if isinstance(exportable, Formula):
        description, equations = exportable.description(), list(_equations(exportable, name))
    elif isinstance(exportable, PolynomialMatrix):
        rows = [[" ".join(fraction_text(*entry)) for entry in row] for row in exportable.fractions()]
        description = exportable.description
        equations = [[f"{name or 'M'} = ["], *([f"  [{', '.join(row)}],"] for row in rows), ["]"]]
    else:
        parts = fraction_text(*exportable.expanded("the value"))
        description = []
        equations = [[f"{name} =", *parts] if name else parts]
    comments = ["# " + wrapped(line.split(" "), "#   ") for line in description]
    return "\n".join([*comments, *map(wrapped, equations)])


def tree_text(tree: JunctionTree) -> str:
    """Return a line for each clique, with its parent and separator, and then the added edges."""

    def shown(group: Iterable[object]) -> str:
        return braces(plain_name(vertex) if isinstance(vertex, str) else vertex for vertex in group)

    lines = [f"C1 = {shown(tree.cliques[0])}"]
    for (parent, child), separator in zip(tree.edges, tree.separators):
        lines.append(
            f"C{child + 1} = {shown(tree.cliques[child])}, joined to C{parent + 1} by {shown(separator)}"
        )
    added = ", ".join(map(shown, tree.added_edges)) or "none"
    return "\n".join([*lines, wrapped(f"Edges added by the chordal completion: {added}".split(" "))])
