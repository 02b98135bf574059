"""Graphs as users give them, and graphs as lists of groups of interacting vertices."""

import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from itertools import combinations
from math import comb
from typing import Any, TypeVar

import networkx as nx

from ..algebra.names import Names, lookup, select, sequence
from ..errors import ChristoffelError, shorten
from .completion import check_edges
from .groups import groups_of
from .junction_tree import JunctionTree, build_tree

V = TypeVar("V", bound=Hashable)


def read_groups(graph: Any, variables: Collection[str]) -> list[Names]:
    """A user's graph on these variables, as groups of names."""
    known = dict.fromkeys(variables)
    return [
        tuple(dict.fromkeys(lookup(v, known, "variable in the graph") for v in g)) for g in groups_of(graph)
    ]


def _check_order(order: Sequence[Any], vertices: Sequence[Any]) -> None:
    if len(order) != len(vertices) or set(order) != set(vertices):
        missing = shorten(", ".join(str(vertex) for vertex in vertices if vertex not in order))
        raise ChristoffelError(
            "an elimination order must list every variable once"
            + (f"; it lacks {missing}" if missing else "")
        )


def read_order(order: object, variables: Names) -> Names | None:
    if order is None:
        return None
    names = select(order, dict.fromkeys(variables), "the elimination order")
    _check_order(names, variables)
    return names


def junction_tree(graph: Any, order: Sequence[Any] | None = None) -> JunctionTree[Any]:
    """The junction tree (section 2.2, equation (8)) of a networkx graph or a list of groups.

    A graph's edges, and a mapping from each vertex to its neighbours, are taken too.

    The graph is completed to a chordal one, by eliminating the vertices in `order` if that is given.

    >>> import exactchristoffel as ec
    >>> tree = ec.junction_tree([(1, 2), (2, 3), (3, 4), (4, 1)], order=[2, 1, 3, 4])
    >>> tree.cliques, tree.added_edges
    (((1, 2, 3), (1, 3, 4)), ((1, 3),))
    """
    groups = groups_of(graph)
    vertices = sorted({vertex for group in groups for vertex in group}, key=_natural_key)
    if not vertices:
        raise ChristoffelError("the graph has no vertices")
    if order is not None:
        _check_order(order := sequence(order, "the elimination order"), vertices)
    return build_tree(vertices, groups, order)


def _natural_key(vertex: object) -> tuple[list[Any], str]:
    parts = re.split(r"([0-9]+)", str(vertex))
    return [(len(part), part) if i % 2 else part for i, part in enumerate(parts)], type(vertex).__name__


def graph_of(vertices: Iterable[V], groups: Iterable[Iterable[V]]) -> nx.Graph:
    """The graph in which each group is a clique."""
    graph = nx.Graph()
    graph.add_nodes_from(vertices)
    for group in map(tuple, groups):
        check_edges(comb(len(group), 2))
        graph.add_edges_from(combinations(group, 2))
    return graph


def components(vertices: Iterable[V], groups: Iterable[Iterable[V]]) -> list[tuple[V, ...]]:
    """The connected components, in the order of the vertices."""
    union = nx.utils.UnionFind()
    for group in groups:
        union.union(*group)
    found = defaultdict(list)
    for vertex in vertices:
        found[union[vertex]].append(vertex)
    return [tuple(component) for component in found.values()]


def marginal_groups(groups: Sequence[Names], kept: Names) -> list[Names]:
    """The interactions that remain among `kept` when the other variables are integrated out."""
    keep = set(kept)
    union = nx.utils.UnionFind()
    for i, group in enumerate(groups):
        union.union(i, *(name for name in group if name not in keep))
    merged: dict[Any, dict[str, None]] = defaultdict(dict)
    for i, group in enumerate(groups):
        merged[union[i]].update((name, None) for name in group if name in keep)
    return [tuple(group) for group in merged.values() if group]


def missing_edges(needed: Iterable[Names], given: Iterable[Names]) -> Iterable[tuple[str, str]]:
    """The pairs that interact in `needed` but not in `given`."""
    holders: dict[str, set[int]] = defaultdict(set)
    for i, group in enumerate(given):
        for name in group:
            holders[name].add(i)
    for group in needed:
        if len(group) > 2 and set.intersection(*(holders[name] for name in group)):
            continue  # One given group holds all its pairs, of which there may be very many.
        for a, b in combinations(group, 2):
            if holders[a].isdisjoint(holders[b]):
                yield a, b
