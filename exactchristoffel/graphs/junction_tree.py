"""Junction trees: the cliques of a chordal completion, in an order with the running intersection property."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from ..errors import ChristoffelError, shorten
from ..printing.explanation import for_terminal
from .completion import adjacency, complete, eliminate, maximum_cardinality_order

V = TypeVar("V", bound=Hashable)


@dataclass(frozen=True)
class JunctionTree(Generic[V]):
    """Cliques C_1, ..., C_l, each but the first joined to an earlier one, as in equation (8).

    `parents[k]` and `separators[k]` belong to `cliques[k + 1]`. A separator is listed once for each
    edge of the tree, also when it is repeated or empty.

    >>> import exactchristoffel as ec
    >>> tree = ec.junction_tree([("c", "u"), ("c", "v"), ("c", "w")])
    >>> tree.cliques, tree.separators
    ((('c', 'u'), ('c', 'v'), ('c', 'w')), (('c',), ('c',)))
    """

    cliques: tuple[tuple[V, ...], ...]
    parents: tuple[int, ...]
    added_edges: tuple[tuple[V, V], ...] = ()

    def __post_init__(self) -> None:
        if len(self.parents) != len(self.cliques) - 1:
            raise ChristoffelError("a junction tree needs a parent for each clique but the first")
        seen = set(self.cliques[0])
        for k, (clique, parent) in enumerate(zip(self.cliques[1:], self.parents), 1):
            if not 0 <= parent < k or not seen.intersection(clique) <= set(self.cliques[parent]):
                raise ChristoffelError(f"the clique {clique} breaks the running intersection property (8)")
            seen.update(clique)

    @cached_property
    def separators(self) -> tuple[tuple[V, ...], ...]:
        pairs = zip(self.cliques[1:], (set(self.cliques[parent]) for parent in self.parents))
        return tuple(tuple(vertex for vertex in clique if vertex in parent) for clique, parent in pairs)

    @property
    def edges(self) -> tuple[tuple[int, int], ...]:
        """Pairs of indices into `cliques`, in the order of `separators`."""
        return tuple((parent, k) for k, parent in enumerate(self.parents, 1))

    def __repr__(self) -> str:
        return for_terminal(
            f"<junction tree with the cliques {shorten(', '.join(map(braces, self.cliques)), 200)}>"
        )


def braces(vertices: Iterable[object]) -> str:
    return "{" + ", ".join(map(str, vertices)) + "}"


def build_tree(
    vertices: Sequence[V], groups: Iterable[Iterable[V]], order: Sequence[V] | None = None
) -> JunctionTree[V]:
    """The junction tree of the graph in which each group is a clique."""
    index = {vertex: i for i, vertex in enumerate(vertices)}
    numbered = [{index[vertex] for vertex in group} for group in groups]
    if any(len(group) == len(vertices) for group in numbered):
        return JunctionTree((tuple(vertices),), ())  # A complete graph needs no list of its edges.
    graph = adjacency(len(vertices), numbered)
    chordal = complete(graph) if order is None else eliminate(graph, [index[vertex] for vertex in order])
    cliques: list[set[int]] = []
    parents: list[int] = []
    home: dict[int, int] = {}
    last_with: dict[frozenset[int], int] = {}
    for vertex in maximum_cardinality_order(chordal):
        separator = frozenset(other for other in chordal[vertex] if other in home)
        if not cliques or len(separator) < len(cliques[-1]) or separator != cliques[-1]:
            if cliques:
                # Cliques with one separator form a path, so that no clique gathers many messages.
                parents.append(last_with.get(separator, max(map(home.__getitem__, separator), default=0)))
                last_with[separator] = len(cliques)
            cliques.append(set(separator))
        cliques[-1].add(vertex)
        home[vertex] = len(cliques) - 1
    added = [(i, j) for i, others in enumerate(chordal) for j in sorted(others - graph[i]) if i < j]
    return JunctionTree(
        tuple(tuple(vertices[i] for i in sorted(clique)) for clique in cliques),
        tuple(parents),
        tuple((vertices[i], vertices[j]) for i, j in added),
    )
