"""Formulas for QEPCAD B, which eliminates quantifiers."""

from collections.abc import Sequence

from flint import fmpq

from ..algebra.numbers import common_denominator
from ..algebra.polynomial import product
from ..printing.text import Term, signed
from .program import Definition, PowerProduct, Program, matrix_entries
from .scripts import check_name
from .text import wrapped


def _qepcad_product(constant: fmpq, powers: Sequence[tuple[str, int]]) -> str:
    """Return a constant times some powers. QEPCAD writes a product with spaces."""
    factors = [f"{base}^{k}" if k > 1 else base for base, k in powers]
    if constant != 1 or not factors:
        factors.insert(0, str(constant))
    return " ".join(factors)


def _qepcad_sum(terms: list[Term]) -> str:
    parts = signed(terms, lambda term: _qepcad_product(term.coefficient, term.powers))
    return f"({' '.join(parts)})"


def _qepcad_relation(left: PowerProduct, sign: str, right: PowerProduct, extra: str = "") -> str:
    """Return a relation with integer coefficients, and each factor on the side where its power is positive."""
    scales = [
        side.constant * product(base.content**k for base, k in side.powers if isinstance(base, Definition))
        for side in (left, right)
    ]
    common = scales[0].gcd(scales[1]) or fmpq(1)
    texts = []
    for scale, side, other in zip(scales, (left, right), (right, left)):
        powers = [(base, k) for base, k in side.powers if k > 0] + [
            (base, -k) for base, k in other.powers if k < 0
        ]
        written = [(base if isinstance(base, str) else _qepcad_sum(base.terms), k) for base, k in powers]
        texts.append(_qepcad_product(scale / common, written))
    return f"{texts[0]} {sign} {texts[1]}{extra}"


def qepcad(program: Program) -> str:
    """Return QEPCAD's input for a set as its inequality, or for a function as its graph.

    In a graph, the name of the function is the last variable.
    """
    check_name(program.name, "_" in program.name, "qepcad")
    names = [program.name]
    if program.is_set:
        names, relations = [], [_qepcad_relation(program.sides[0], "<=", program.sides[1])]
    elif program.table:
        names, relations = [name for name, _ in matrix_entries(program)], []
        for name, terms in matrix_entries(program):
            integers, denominator = common_denominator(term.coefficient for term in terms)
            entry = _qepcad_sum([term._replace(coefficient=fmpq(c)) for term, c in zip(terms, integers)])
            relations.append(
                _qepcad_relation(
                    PowerProduct(fmpq(denominator), [(name, 1)]), "=", program.sides[0], " " + entry
                )
            )
    else:
        relations = [_qepcad_relation(PowerProduct(fmpq(1), [(program.name, 1)]), "=", program.sides[0])]
    variables = program.arguments + names
    formula = wrapped(("[" + r" /\ ".join(relations) + "].").split(" "))
    return "\n".join(
        [
            "[" + "\n".join(program.comments()) + "]",
            f"({','.join(variables)})",
            str(len(variables)),
            formula,
            "finish",
        ]
    )
