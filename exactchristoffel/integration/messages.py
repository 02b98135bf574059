"""Moments of a product of piecewise polynomials, by passing messages along a junction tree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial
from operator import add
from typing import NamedTuple

from flint import fmpq

from ..algebra.exponents import Integrator
from ..algebra.names import Names
from ..algebra.polynomial import ONE, Exponent, Poly, Scalar, monomial, total
from ..geometry.cells import SPACE, Cell
from ..geometry.piecewise import Piece, Pieces, integrate_out, multiply
from ..geometry.unbounded import Unbounded, unbounded_error
from ..graphs.junction_tree import build_tree
from ..settings import progress
from .polytopes import polytope_parts
from .products import product_moments, weighted_moments

Powers = tuple[tuple[str, int], ...]
"""A monomial that multiplies the integrand."""


class Potential(NamedTuple):
    """One factor of a density: a piecewise polynomial in the variables of its scope."""

    scope: Names
    pieces: Pieces
    sign: int = 0
    """The sign that the factor is known to have on the support, or 0 if none is known."""


class Block(NamedTuple):
    """Variables with a measure of their own, which is not polyhedral. Factors may only weight it by polynomials."""

    names: Names
    integrate: Integrator
    pieces: Pieces
    """The support, with values that have the sign of the density."""
    bounds: Cell
    groups: Sequence[Names]
    conditions: tuple[Poly, ...] = ()

    def integrate_out(self, value: Poly) -> Poly:
        """Return the integral of a polynomial over the block's variables."""
        terms = value.collect(self.names)
        moments = self.integrate([(0,) * len(self.names), *terms])[1:]
        return Poly.of(total(term * moment for term, moment in zip(terms.values(), moments)))


class Elimination:
    """The integral of a product of factors over a box, whose sides may be infinite.

    Each clique gets its belief, the density of its marginal, from its own factors and one message from
    each neighbour. All cliques share the two messages that cross each edge.
    """

    def __init__(
        self,
        variables: Names,
        factors: Sequence[Potential],
        box: Mapping[str, Cell],
        blocks: Sequence[Block] = (),
    ) -> None:
        self.variables, self.factors, self.box, self.blocks = variables, factors, box, blocks
        self.block_of = {name: block for block in blocks for name in block.names}
        group_of = {
            name: self.block_of[name].names if name in self.block_of else (name,) for name in variables
        }
        tree = build_tree(
            list(dict.fromkeys(group_of.values())), (map(group_of.__getitem__, f.scope) for f in factors)
        )
        self.cliques = [tuple(name for group in clique for name in group) for clique in tree.cliques]
        self.edges = tree.edges
        self.neighbours: list[list[int]] = [[] for _ in self.cliques]
        for parent, child in self.edges:
            self.neighbours[parent].append(child)
            self.neighbours[child].append(parent)
        self.holders = defaultdict(list)
        for node, clique in enumerate(self.cliques):
            for name in clique:
                self.holders[name].append(node)
        assigned: list[list[Pieces]] = [[[Piece(self.box_of(clique), ONE)]] for clique in self.cliques]
        for scope, pieces, _ in factors:
            assigned[self.home(scope)].append(pieces)
        self._local = [multiply(clique_factors) for clique_factors in assigned]
        self._messages: dict[tuple[int, int, Powers], Pieces] = {}
        self._beliefs: dict[int, Pieces] = {}
        self._tables: dict[int, dict[Exponent, Scalar]] = defaultdict(dict)
        self._sent_inwards = self._sent_outwards = False

    def including(self, factor: Potential) -> Elimination:
        """Return the elimination with one more factor, whose variables then lie in one clique."""
        return Elimination(self.variables, [*self.factors, factor], self.box, self.blocks)

    def blocks_in(self, names: Sequence[str]) -> list[Block]:
        """Return the blocks whose first variable is among the names."""
        block_of = self.block_of
        return [block_of[name] for name in names if name in block_of and block_of[name].names[0] == name]

    def box_of(self, names: Names) -> Cell:
        return SPACE.union(*(self.box.get(name, SPACE) for name in names))

    def home(self, names: Sequence[str]) -> int:
        """Return a clique that holds all the names, if there is one."""
        return max((self.holders[name][0] for name in names), default=0)

    def _gather(self, node: int, without: int | None, carried: Mapping[int, Powers]) -> list[Piece]:
        """Multiply a clique's own factors by the messages of all its neighbours except `without`.

        `carried` names the monomial under the integral in a neighbour's message, where there is one.
        """
        senders = [other for other in self.neighbours[node] if other != without]
        messages = [self._messages[sender, node, carried.get(sender, ())] for sender in senders]
        return multiply([self._local[node], *messages])

    def _send(self, sender: int, receiver: int, powers: Powers, carried: Mapping[int, Powers]) -> None:
        """Store the integral, over the sender's side of the edge, of the density times the monomial `powers`."""
        if (sender, receiver, powers) not in self._messages:
            leaving = [name for name in self.cliques[sender] if name not in self.cliques[receiver]]
            pieces = self._gather(sender, receiver, carried)
            leaving_powers = {name: power for name, power in powers if name in leaving}
            if leaving_powers:
                pieces = [Piece(cell, value * monomial(leaving_powers)) for cell, value in pieces]
            self._messages[sender, receiver, powers] = self.integrate_out(pieces, leaving)

    def integrate_out(self, pieces: Pieces, names: Sequence[str]) -> Pieces:
        """Integrate over some variables, those of a block against the block's own measure."""
        for block in self.blocks_in(names):
            pieces = [Piece(cell, block.integrate_out(value)) for cell, value in pieces]
        return integrate_out(pieces, *(name for name in names if name not in self.block_of))

    def marginal(self, names: Names) -> Pieces:
        """Integrate over the other variables. A block that holds one of the names is left out, not integrated."""
        elimination = self
        if not set(names) <= set(self.cliques[self.home(names)]):
            elimination = self.including(Potential(names, [Piece(SPACE, ONE)]))
        node = elimination.home(names)
        kept = set(names).union(*(self.block_of[name].names for name in names if name in self.block_of))
        leaving = [name for name in elimination.cliques[node] if name not in kept]
        return elimination.integrate_out(elimination.belief(node), leaving)

    def _pass_messages(self, node: int) -> None:
        """Send what this clique needs: the first only the messages towards it, and any other all of them."""
        if not self._sent_inwards:
            for parent, child in progress(self.edges[::-1], "messages"):
                self._send(child, parent, (), {})
            self._sent_inwards = True
        if node != 0 and not self._sent_outwards:
            for parent, child in progress(self.edges, "messages"):
                self._send(parent, child, (), {})
            self._sent_outwards = True

    def belief(self, node: int) -> Pieces:
        """Return the density of a clique's marginal. Its cells cover the shadow of the support."""
        if node not in self._beliefs:
            self._pass_messages(node)
            self._beliefs[node] = self._gather(node, None, {})
        return self._beliefs[node]

    @property
    def has_volume(self) -> bool:
        return bool(self.belief(0))

    @cached_property
    def conditions(self) -> tuple[Poly, ...]:
        """These polynomials in the parameters are positive where the factors have a support that is not empty."""
        return ()

    def covered(self, node: int) -> list[Piece]:
        """Return the indicator of the cells of a belief."""
        return [Piece(cell, ONE) for cell, _ in self.belief(node)]

    def shadow(self, node: int) -> list[Cell]:
        """Return the projection of the support on a clique."""
        blocks = self.blocks_in(self.cliques[node])
        bounds = SPACE.union(*(block.bounds for block in blocks))
        indicators = [[Piece(cell, ONE) for cell, _ in block.pieces] for block in blocks]
        return [cell for cell, _ in multiply([[Piece(bounds, ONE)], self.covered(node), *indicators])]

    @cached_property
    def terms(self) -> list[Potential]:
        """The product of these factors has the sign of the density."""
        return [*self.factors, *(Potential(block.names, block.pieces) for block in self.blocks)]

    def outwards(self, root: int) -> Iterator[tuple[int, int]]:
        """Yield each edge as (nearer, farther), those nearest to the root first."""
        queue = [(root, other) for other in self.neighbours[root]]
        for near, far in queue:
            yield near, far
            queue += [(far, other) for other in self.neighbours[far] if other != near]

    def _integrate(self, pieces: Pieces, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        """Return the integral of a piecewise polynomial times each monomial, over all of a clique."""
        sums = [fmpq(0)] * len(exponents)
        blocks = [(block.names, block.integrate) for block in self.blocks_in(names)]
        straight = [name for name in names if name not in self.block_of]
        for cell, value in progress(pieces, "integrating") if len(pieces) > 1 else pieces:
            if isinstance(value, Unbounded):
                raise unbounded_error(value.name)
            plain = partial(product_moments, polytope_parts(cell, straight) + blocks, names)
            sums = list(map(add, sums, weighted_moments(value, names, exponents, plain)))
        return [value.scalar() if isinstance(value, Poly) else value for value in sums]

    def integrals(self, names: Names, exponents: Sequence[Exponent]) -> list[Scalar]:
        """Return the integral of the density times each monomial.

        A monomial splits into a part within one clique and a distant part. Those with the same distant part share
        their messages.
        """
        root = self.home(names)
        clique = self.cliques[root]
        axes = [names.index(name) if name in names else None for name in clique]
        local = [tuple([0 if axis is None else exponent[axis] for axis in axes]) for exponent in exponents]
        distant = [(i, name) for i, name in enumerate(names) if name not in clique]
        batches: dict[Powers, list[int]] = defaultdict(list)
        for place, exponent in enumerate(exponents):
            batches[tuple((name, exponent[i]) for i, name in distant if exponent[i])].append(place)
        result: list[Scalar] = [None] * len(exponents)
        for powers, places in progress(batches.items(), "moments") if distant else batches.items():
            table = {} if powers else self._tables[root]
            missing = list(dict.fromkeys(local[place] for place in places if local[place] not in table))
            if missing:
                pieces = self._carry(root, powers) if powers else self.belief(root)
                table.update(zip(missing, self._integrate(pieces, clique, missing)))
            for place in places:
                result[place] = table[local[place]]
        return result

    def _carry(self, root: int, powers: Powers) -> Pieces:
        """Return the root's belief with a monomial in distant variables under the integral."""
        self._pass_messages(root)
        wanted = dict(powers)
        carried: dict[int, dict[int, Powers]] = defaultdict(dict)
        for near, far in reversed(list(self.outwards(root))):
            leaving = [
                name for name in self.cliques[far] if name in wanted and name not in self.cliques[near]
            ]
            from_beyond = [pair for load in carried[far].values() for pair in load]
            load = tuple(sorted([(name, wanted[name]) for name in leaving] + from_beyond))
            if load:
                self._send(far, near, load, carried[far])
                carried[near][far] = load
        return self._gather(root, None, carried[root])

    @cached_property
    def mass(self) -> Scalar:
        return self.integrals((), [()])[0]
