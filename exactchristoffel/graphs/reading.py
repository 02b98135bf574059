"""Graphs as users give them, and graphs as lists of groups of interacting vertices."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from ..algebra.names import Names
from ..errors import ChristoffelError, shorten
from ..reading.containers import sequence
from ..reading.names import lookup, select
from .containers import read_container
from .junction_tree import JunctionTree, build_tree


def read_groups(graph: Any, variables: Collection[str]) -> list[Names]:
    """A user's graph on these variables, as groups of names."""
    known = dict.fromkeys(variables)
    return [
        tuple(dict.fromkeys(lookup(v, known, "variable in the graph") for v in g))
        for g in read_container(graph)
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
    groups = read_container(graph)
    vertices = sorted({vertex for group in groups for vertex in group}, key=_natural_key)
    if not vertices:
        raise ChristoffelError("the graph has no vertices")
    if order is not None:
        _check_order(order := sequence(order, "the elimination order"), vertices)
    return build_tree(vertices, groups, order)


def _natural_key(vertex: object) -> tuple[list[Any], str]:
    parts = re.split(r"([0-9]+)", str(vertex))
    return [(len(part), part) if i % 2 else part for i, part in enumerate(parts)], type(vertex).__name__
