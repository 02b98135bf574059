"""The junction tree of a measure: from its own graph, or from the user's after a check."""

import re

from ...algebra.names import Names
from ...errors import ChristoffelError, unknown
from ...graphs.interactions import missing_edges
from ...graphs.junction_tree import JunctionTree, build_tree
from ...graphs.reading import read_groups, read_order
from ...graphs.separations import graph_separations
from ..measure import Measure, groups_of, source_of
from ..source import Source
from .chow_liu import chow_liu
from .separations import findings


def stated_groups(source: Source, graph: object) -> list[Names]:
    if not isinstance(graph, str):
        return read_groups(graph, source.variables)
    if re.sub(r"[\W_]", "", graph.lower()) != "chowliu":
        raise ChristoffelError(f"{unknown('graph', graph, ['chow-liu'])}. Give any other as a list of groups")
    return chow_liu(source)


def measure_tree(
    measure: Measure, graph: object, order: object, *, assume_markov: bool
) -> tuple[JunctionTree[str], bool]:
    """The tree, and whether its graph is only assumed to be a graphical model of the measure."""
    source = source_of(measure)
    groups = groups_of(measure) if graph is None else stated_groups(source, graph)
    tree = build_tree(source.variables, groups, read_order(order, source.variables))
    if not source.knows_graph:
        return tree, len(tree.cliques) > 1
    if graph is None or not (missing := next(iter(missing_edges(source.groups(), groups)), None)):
        return tree, False
    if assume_markov:
        return tree, True
    # The way in which the measure was typed may hide an independence.
    separations = graph_separations(source.variables, groups, missing)
    if not (failure := next((found for found in findings(source, separations) if not found.holds), None)):
        return tree, False
    pairs = missing_edges(source.groups(), groups)
    across = (
        p for p in pairs if not set(p).isdisjoint(failure.first) and not set(p).isdisjoint(failure.second)
    )
    raise ChristoffelError(
        "the graph omits the interaction of {} and {} in the measure. Add that edge, ".format(
            *next(across, missing)
        )
        + "or pass assume_markov=True (--assume-markov) if you mean to use this graph anyway"
    )
