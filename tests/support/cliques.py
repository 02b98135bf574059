"""The cliques and separators of a chordal graph, from their definitions. For a handful of variables."""

from itertools import combinations


def cliques(variables, groups):
    """Return the maximal complete sets of the graph that joins the variables within each group."""
    edges = {frozenset(pair) for group in groups for pair in combinations(group, 2)}
    found = []
    for size in range(len(variables), 0, -1):
        for subset in combinations(variables, size):
            complete = all(frozenset(pair) in edges for pair in combinations(subset, 2))
            if complete and not any(set(subset) <= set(clique) for clique in found):
                found.append(subset)
    return found


def separators(cliques):
    """Return the separator of each edge of a junction tree, with repetitions and with empty ones.

    The junction trees are the spanning trees with the largest intersections, so Prim's algorithm finds one.
    """
    joined, waiting, found = list(cliques[:1]), list(cliques[1:]), []
    while waiting:
        edges = [(tuple(name for name in new if name in old), new) for new in waiting for old in joined]
        separator, new = max(edges, key=lambda edge: len(edge[0]))
        if set(separator) != set(new) & set().union(*joined):
            raise ValueError("the graph is not chordal")
        waiting.remove(new)
        joined.append(new)
        found.append(separator)
    return found
