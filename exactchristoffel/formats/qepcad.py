"""Formulas for QEPCAD B, which eliminates quantifiers."""

from flint import fmpq

from ..algebra.numbers import common_denominator
from ..algebra.polynomial import product
from ..printing.text import Term, signed
from .program import Definition, PowerProduct, Program, matrix_entries
from .scripts import check_name
from .text import wrapped


def _qepcad_sum(terms: list[Term]) -> str:
    def write(term: Term) -> str:
        factors = [name + f"^{k}" * (k > 1) for name, k in term.powers]
        return " ".join([str(term.coefficient)] * (term.coefficient != 1 or not factors) + factors)

    return f"({' '.join(signed(terms, write))})"


def _qepcad_relation(left: PowerProduct, sign: str, right: PowerProduct, extra: str = "") -> str:
    """In integers, with each factor on the side where its power is positive."""
    scales = [
        side.constant * product(f.content**k for f, k in side.powers if isinstance(f, Definition))
        for side in (left, right)
    ]
    common = scales[0].gcd(scales[1]) or fmpq(1)
    texts = []
    for scale, own, other in zip(scales, (left, right), (right, left)):
        powers = [(f, k) for f, k in own.powers if k > 0] + [(f, -k) for f, k in other.powers if k < 0]
        factors = [(f if isinstance(f, str) else _qepcad_sum(f.terms)) + f"^{k}" * (k > 1) for f, k in powers]
        texts.append(" ".join([str(scale / common)] * (scale != common or not factors) + factors))
    return f"{texts[0]} {sign} {texts[1]}{extra}"


def qepcad(program: Program) -> str:
    """A set is its inequality. A function is its graph, with its name as the last variable."""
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
