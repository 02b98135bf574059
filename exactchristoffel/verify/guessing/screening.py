"""Find the shape of a linear relation among a sequence's values, modulo a prime.

A relation is p_1(n) s_1(n) + ... + p_m(n) s_m(n) = 0. Each s_i is 1 or a fixed combination of u(n), u(n + 1), ...,
and the polynomials p_i are unknown. Each n gives one linear equation for their coefficients. A rational function,
a hypergeometric term and a recurrence are all such relations.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from flint import nmod_mat

from .terms import Residues

Stencil = tuple[int, ...]
"""The weights of u(n), u(n + 1), ... in one combination. The empty stencil stands for the constant 1."""
Shape = tuple[Stencil, ...]


class Plan(NamedTuple):
    """A relation that holds modulo the prime, and is still to be fitted exactly."""

    shape: Shape
    sizes: Sequence[int]
    """The number of coefficients of each polynomial."""
    equations: Sequence[int]
    """The positions of the first equations that determine the relation."""
    solution: Sequence[int]
    """The coefficients modulo the prime."""

    @property
    def fitted(self) -> int:
        """Return the number of values that these equations use."""
        return max(self.equations, default=0) + 1 + order_of(self.shape)


def order_of(shape: Shape) -> int:
    return max(map(len, shape)) - 1


def combinations(shape: Shape, window: Sequence[Any], one: Any) -> list[Any]:
    """Return s_1(n), ..., s_m(n) from a window of values that starts with u(n)."""
    return [
        sum(weight * value for weight, value in zip(stencil, window) if weight) if stencil else one
        for stencil in shape
    ]


def equation(sums: Sequence[Any], sizes: Sequence[int], n: int) -> list[Any]:
    """Return the factor of each unknown coefficient in the equation at n."""
    return [value * n**power for value, size in zip(sums, sizes) for power in range(size)]


class _System:
    """The equations of one shape modulo the prime, for polynomials of any sizes up to `most`."""

    def __init__(self, residues: Residues, shape: Shape, most: int) -> None:
        self.prime = residues.prime
        positions = range(len(residues.values) - order_of(shape))
        sums = [combinations(shape, residues.values[i:], 1) for i in positions]
        self.columns = []
        for column in zip(*sums):
            multiples = [[value % self.prime for value in column]]
            while len(multiples) < most:
                multiples.append([n * x % self.prime for n, x in enumerate(multiples[-1], residues.first)])
            self.columns.append(multiples)

    def transposed(self, sizes: Sequence[int]) -> nmod_mat:
        """Return the matrix with a row for each unknown, and a column for each equation."""
        return nmod_mat([row for rows, size in zip(self.columns, sizes) for row in rows[:size]], self.prime)

    def is_solvable(self, sizes: Sequence[int]) -> bool:
        return any(sizes) and self.transposed(sizes).rank() < sum(sizes)

    def trimmed(self, sizes: Sequence[int]) -> list[int]:
        """Lower the sizes for as long as there is a solution. That solution is then unique up to a factor."""
        least = list(sizes)
        while self.is_solvable(lower := [max(size - 1, 0) for size in least]):
            least = lower
        for i in range(len(least)):
            while least[i] and self.is_solvable([*least[:i], least[i] - 1, *least[i + 1 :]]):
                least[i] -= 1
        return least


def _splits(unknowns: int, parts: int) -> list[list[int]]:
    """Return the ways that are tried to share the unknowns among the polynomials."""
    if parts == 2:
        return [[size, unknowns - size] for size in range(unknowns)]
    return [[unknowns // parts] * parts]


def _plan(residues: Residues, shape: Shape, confirming: int, most_unknowns: int) -> Plan | None:
    """Return a relation of this shape that is determined without the last `confirming` equations, or None."""
    equations = len(residues.values) - order_of(shape)
    unknowns = min(equations - confirming + 1, most_unknowns)
    if unknowns < len(shape):
        return None
    splits = _splits(unknowns, len(shape))
    system = _System(residues, shape, max(map(max, splits)))
    # A relation of low degree also solves a larger system, so only the largest systems need to be tried.
    solvable = next(filter(system.is_solvable, splits), None)
    if solvable is None:
        return None
    sizes = system.trimmed(solvable)
    matrix = system.transposed(sizes)
    echelon, rank = matrix.rref()
    pivots = [next(i for i, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]
    if max(pivots, default=0) >= equations - confirming:
        return None
    solution = matrix.transpose().nullspace()[0].transpose().tolist()[0]
    return Plan(shape, sizes, pivots, [int(entry) for entry in solution])


def plans(residues: Residues, shapes: Iterable[Shape], confirming: int, most_unknowns: int) -> list[Plan]:
    """Return the relations that hold modulo the prime, beginning with those that the fewest values determine."""
    found = (_plan(residues, shape, confirming, most_unknowns) for shape in shapes)
    return sorted(filter(None, found), key=lambda plan: (plan.fitted, order_of(plan.shape)))


def continued(residues: Residues, plan: Plan, length: int) -> Residues:
    """Continue the residues by a relation up to this length, or until it does not determine the next."""
    values, prime, order = list(residues.values), residues.prime, order_of(plan.shape)

    def defect(next_value: int) -> int:
        position = len(values) - order
        sums = combinations(plan.shape, [*values[position:], next_value], 1)
        factors = equation(sums, plan.sizes, residues.first + position)
        return sum(factor * unknown for factor, unknown in zip(factors, plan.solution)) % prime

    while len(values) < length and defect(0) != defect(1):
        values.append(defect(0) * pow(defect(0) - defect(1), -1, prime) % prime)
    return residues._replace(values=values)
