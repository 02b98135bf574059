"""SMT-LIB and QEPCAD, which state formulas where the other systems define functions."""

from collections.abc import Sequence

from flint import fmpq

from ..algebra.numbers import common_denominator
from ..algebra.polynomial import product
from ..algebra.printing import Term, signed
from .program import Definition, Product, Program
from .scripts import check_name
from .text import wrapped

_SMT_WORDS = (
    "and or not xor ite let as par true false distinct exists forall match abs div mod pi Real Int Bool Set "
    "assert echo exit pop push reset include simplify to_int to_real is_int "
    "BINARY DECIMAL HEXADECIMAL NUMERAL STRING"
)


def _apply(operator: str, operands: Sequence[str], empty: str = "") -> str:
    return f"({operator} {' '.join(operands)})" if len(operands) > 1 else operands[0] if operands else empty


def _smt_number(value: fmpq) -> str:
    size = f"{abs(value.p)}.0" if value.q == 1 else f"(/ {abs(value.p)}.0 {value.q}.0)"
    return f"(- {size})" if value < 0 else size


def _smt_times(constant: fmpq, factors: list[str]) -> str:
    """Powers are written out, since real arithmetic in SMT-LIB has none."""
    return _apply("*", [_smt_number(constant)] * (constant != 1) + factors, "1.0")


def _smt_sum(terms: list[Term]) -> str:
    return _apply(
        "+", [_smt_times(c, [name for name, k in powers for _ in range(k)]) for c, powers in terms], "0.0"
    )


def _smt_call(name: str, arguments: Sequence[str]) -> str:
    return f"({name} {' '.join(arguments)})" if arguments else name


def _smt_product(side: Product) -> str:
    used = [(f if isinstance(f, str) else _smt_call(f.name, f.arguments), k) for f, k in side.powers]
    above, below = ([text for text, k in used for _ in range(k * sign)] for sign in (1, -1))
    top = _smt_times(side.constant, above)
    return f"(/ {top} {_apply('*', below)})" if below else top


def _smt_define(name: str, arguments: Sequence[str], body: str, sort: str = "Real") -> str:
    parameters = " ".join(f"({argument} Real)" for argument in arguments)
    return wrapped(f"(define-fun {name} ({parameters}) {sort} {body})".split(" "))


def _entries(program: Program) -> list[tuple[str, list[Term]]]:
    """Neither language has matrices, so each entry gets a name."""
    rows = enumerate(program.table.rows if program.table else (), 1)
    return [
        (f"{program.name}r{i}c{j}", program.terms(entry)) for i, row in rows for j, entry in enumerate(row, 1)
    ]


def smtlib(program: Program) -> str:
    check_name(program.name, program.name in _SMT_WORDS.split(), "smtlib")
    lines = [f"; {line}" for line in program.comments()]
    lines.append("(set-logic QF_NRA)")
    lines += [f"(declare-const {name} Real)" for name in program.arguments]
    for name, arguments, content, terms, _ in program.definitions.values():
        lines.append(_smt_define(name, arguments, _smt_times(content, [_smt_sum(terms)])))
    sides = list(map(_smt_product, program.sides))
    if program.is_set:
        lines.append(_smt_define(program.name, program.arguments, _apply("<=", sides), "Bool"))
        lines.append(wrapped(f"(assert {_smt_call(program.name, program.arguments)})".split(" ")))
    elif program.table:
        lines += [
            _smt_define(n, program.arguments, _apply("*", [*sides, _smt_sum(t)]))
            for n, t in _entries(program)
        ]
    else:
        lines.append(_smt_define(program.name, program.arguments, sides[0]))
    return "\n".join(lines)


def _qepcad_sum(terms: list[Term]) -> str:
    def write(term: Term) -> str:
        factors = [name + f"^{k}" * (k > 1) for name, k in term.powers]
        return " ".join([str(term.coefficient)] * (term.coefficient != 1 or not factors) + factors)

    return f"({' '.join(signed(terms, write))})"


def _qepcad_relation(left: Product, sign: str, right: Product, extra: str = "") -> str:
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
        names, relations = [name for name, _ in _entries(program)], []
        for name, terms in _entries(program):
            integers, denominator = common_denominator(term.coefficient for term in terms)
            entry = _qepcad_sum([term._replace(coefficient=fmpq(c)) for term, c in zip(terms, integers)])
            relations.append(
                _qepcad_relation(Product(fmpq(denominator), [(name, 1)]), "=", program.sides[0], " " + entry)
            )
    else:
        relations = [_qepcad_relation(Product(fmpq(1), [(program.name, 1)]), "=", program.sides[0])]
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
