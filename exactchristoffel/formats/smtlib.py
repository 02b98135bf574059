"""SMT-LIB and QEPCAD, which state formulas where the other systems define functions."""

from collections.abc import Sequence

from flint import fmpq

from ..printing.text import Term
from .program import PowerProduct, Program, matrix_entries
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


def _smt_product(side: PowerProduct) -> str:
    used = [(f if isinstance(f, str) else _smt_call(f.name, f.arguments), k) for f, k in side.powers]
    above, below = ([text for text, k in used for _ in range(k * sign)] for sign in (1, -1))
    top = _smt_times(side.constant, above)
    return f"(/ {top} {_apply('*', below)})" if below else top


def _smt_define(name: str, arguments: Sequence[str], body: str, sort: str = "Real") -> str:
    parameters = " ".join(f"({argument} Real)" for argument in arguments)
    return wrapped(f"(define-fun {name} ({parameters}) {sort} {body})".split(" "))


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
            for n, t in matrix_entries(program)
        ]
    else:
        lines.append(_smt_define(program.name, program.arguments, sides[0]))
    return "\n".join(lines)
