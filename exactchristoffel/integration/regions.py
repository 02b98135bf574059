"""Parsed text to cells and piecewise polynomials."""

from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from operator import add

from flint import fmpq

from ..algebra.polynomial import ONE, ZERO, Poly, total
from ..algebra.quotient import expand
from ..errors import ChristoffelError
from ..geometry.cells import Cell, Halfspace, cut
from ..geometry.piecewise import Piece, check_pieces, combine, join, merge
from ..reading.expressions import multiplied, whole_exponent
from ..reading.syntax import Node, negated
from ..settings import check_limit
from .signs.polynomials import evident_sign

_MOST_VARIABLES_CUT_CHEAPLY = 8
Split = tuple[list[Cell], list[Cell]]
"""The cells where something holds, and those where it does not."""


def conjuncts(node: Node) -> Iterator[Node]:
    """Conditions that together say the same, each on as few variables as its wording allows."""
    kind, args = node.kind, node.args
    if kind == "and":
        parts = list(args)
    elif kind == "not" and args[0].kind == "or":
        parts = [Node("not", (arg,), node.origin) for arg in args[0].args]
    elif kind == "not" and args[0].kind in (">", ">="):
        parts = [Node(">" if args[0].kind == ">=" else ">=", args[0].args[::-1], node.origin)]
    elif kind in (">", ">=") and args[1].kind in ("max", "abs"):
        smaller = args[1].args if args[1].kind == "max" else (*args[1].args, negated(*args[1].args))
        parts = [Node(kind, (args[0], arg), node.origin) for arg in smaller]
    elif kind in (">", ">=") and args[0].kind == "min":
        parts = [Node(kind, (arg, args[1]), node.origin) for arg in args[0].args]
    else:
        yield node
        return
    for part in parts:
        yield from conjuncts(part)


@dataclass(frozen=True)
class RegionReader:
    parameters: Collection[str]
    values: Mapping[str, fmpq]
    """Parameters that have been given values."""
    slack: fmpq | int = 0
    """By this much closed inequalities are widened and strict ones narrowed."""

    def split(self, cell: Cell, node: Node) -> Split:
        if node.kind == "not":
            outside, inside = self.split(cell, node.args[0])
            return inside, outside
        if node.kind in (">", ">="):
            gap = combine(
                self.pieces(cell, node.args[0]), self.pieces(cell, node.args[1]), lambda a, b: a - b
            )
            variables = len({name for _, value in gap for name in value.degrees})
            if len(gap) > 1 and variables > _MOST_VARIABLES_CUT_CHEAPLY:
                check_limit(
                    "pieces", len(gap) * variables, f"the condition {node}, in {variables} variables,"
                )
            slack = self.slack if node.kind == ">=" else -self.slack
            sides = [self.by_sign(part, value + slack, zero_inside=node.kind == ">=") for part, value in gap]
            return join([c for side in sides for c in side[0]]), join([c for side in sides for c in side[1]])
        decides = int(node.kind == "and")  # The side of a split that needs no further test.
        settled, undecided = [], [cell]
        for arg in node.args:
            sides = [self.split(part, arg) for part in undecided]
            settled += [part for side in sides for part in side[decides]]
            undecided = [part for side in sides for part in side[1 - decides]]
            check_pieces(len(settled) + len(undecided))
        settled = settled if undecided else [cell]
        return (undecided, settled) if decides else (settled, undecided)

    def halfspace(self, cell: Cell, node: Node) -> Halfspace | None:
        """A plain linear inequality needs no split, whose outer part may have far more vertices."""
        if node.kind in (">", ">=") and not self.slack:
            left, right = (self.pieces(cell, arg) for arg in node.args)
            if len(left) == len(right) == 1 and self._is_linear(gap := left[0].value - right[0].value):
                return Halfspace.where_positive(gap)
        return None

    def _is_linear(self, poly: Poly) -> bool:
        return poly.degree == 1 and not any(name in self.parameters for name in poly.degrees)

    def by_sign(self, cell: Cell, poly: Poly, *, zero_inside: bool = True) -> Split:
        """Nonlinear polynomials are factored, since x^2 <= y^2 is polyhedral."""
        if not poly:
            return ([cell], []) if zero_inside else ([], [cell])
        constant, factors = poly.factors()
        signed = [(cell, constant > 0)]
        for factor in (factor for factor, power in factors if power % 2):
            linear = self._is_linear(factor)
            parts, signed = signed, []
            for part, positive in parts:
                if not linear and (known := evident_sign(factor, part)):
                    signed.append((part, positive == (known > 0)))
                else:
                    halves = cut(part, Halfspace.where_positive(factor) if linear else factor)
                    signed += [(h, s) for h, s in zip(halves, (positive, not positive)) if h is not None]
        return [part for part, s in signed if s], [part for part, s in signed if not s]

    def pieces(self, cell: Cell, node: Node) -> list[Piece]:
        """The value of an expression on all of a cell."""
        kind, args = node.kind, node.args
        if kind == "number":
            return [Piece(cell, Poly.of(args[0]))]
        if kind == "name":
            return [
                Piece(cell, Poly.of(self.values[args[0]]) if args[0] in self.values else Poly.variable(*args))
            ]
        if kind == "piecewise":
            return self._branches(cell, node)
        if kind == "step":
            return self._steps(cell, node)
        parts = [self.pieces(cell, arg) for arg in args]
        if kind == "add":
            return _fold(cell, parts, total, add)
        if kind == "multiply":
            return _fold(cell, parts, lambda values: multiplied([ONE, *values], node), lambda a, b: a * b)
        if kind == "invert":
            return [Piece(part, _power(value, -ONE, node)) for part, value in parts[0]]
        if kind == "power":
            return combine(parts[0], parts[1], lambda base, exponent: _power(base, exponent, node))
        if kind == "abs":
            parts.append([Piece(part, -value) for part, value in parts[0]])
        result = parts[0]
        for part in parts[1:]:
            firsts, seconds = combine(result, part, lambda a, _: a), combine(result, part, lambda _, b: b)
            result = []
            for (overlap, first), (_, second) in zip(firsts, seconds):
                ahead, behind = self.by_sign(overlap, second - first if kind == "min" else first - second)
                result += [Piece(c, first) for c in ahead] + [Piece(c, second) for c in behind]
            result = merge(result)
        return result

    def _steps(self, cell: Cell, node: Node) -> list[Piece]:
        """The value at zero counts only where the argument vanishes on a whole piece."""
        argument, if_negative, if_zero, if_positive = node.args
        chosen = []
        for part, value in self.pieces(cell, argument):
            above, below = self.by_sign(part, value)
            chosen += [(side, if_positive if value else if_zero) for side in above]
            chosen += [(side, if_negative) for side in below]
        check_pieces(len(chosen))
        return merge([piece for side, value in chosen for piece in self.pieces(side, value)])

    def _branches(self, cell: Cell, node: Node) -> list[Piece]:
        result, unmatched = [], [cell]
        for value, condition in zip(node.args[::2], node.args[1::2]):
            sides = [self.split(part, condition) for part in unmatched]
            result += [piece for inside, _ in sides for part in inside for piece in self.pieces(part, value)]
            unmatched = [part for _, outside in sides for part in outside]
            check_pieces(len(result) + len(unmatched))
        return result + [Piece(part, ZERO) for part in unmatched]


def _fold(
    cell: Cell,
    parts: list[list[Piece]],
    of_many: Callable[[list[Poly]], Poly],
    of_two: Callable[[Poly, Poly], Poly],
) -> list[Piece]:
    result = [Piece(cell, Poly.of(of_many([part[0].value for part in parts if len(part) == 1])))]
    for part in parts:
        if len(part) > 1:
            result = combine(result, part, of_two)
    return result


def _power(base: Poly, exponent: Poly, node: Node) -> Poly:
    power = whole_exponent(base, exponent, node)
    if power >= 0:
        return expand([(base, power)], f"the power {node}") if len(base) > 1 else base**power
    if base.degrees:
        raise ChristoffelError(
            f"the term {node} is not handled: it divides by {', '.join(base.degrees)}, and densities and "
            "conditions must be piecewise polynomial in the variables and the parameters"
        )
    return Poly.of(base.constant**power)
