"""However a graph is given, it is the graph meant or it is refused."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import sympy

import exactchristoffel as ec

PATH = nx.path_graph(4)
nx.set_edge_attributes(PATH, 7, "weight")
MULTI, DIRECTED = nx.MultiGraph([*PATH.edges, (0, 1)]), nx.DiGraph(PATH.edges)
MATRIX = nx.to_numpy_array(PATH, weight=None, dtype=int)


@pytest.mark.parametrize(
    "graph",
    [
        [(0, 1), (1, 2), (2, 3)],
        np.array(PATH.edges),
        PATH.edges,
        PATH.edges(data=True),
        PATH.edges(data="weight"),
        list(PATH.edges(data=True)),
        MULTI.edges,
        MULTI.edges(keys=True, data=True),
        list(MULTI.edges(keys=True, data=True)),
        PATH.adj,
        MULTI.adj,
        nx.to_dict_of_lists(PATH),
        nx.to_dict_of_dicts(PATH),
        pd.DataFrame(MATRIX).to_dict(),
    ],
    ids=lambda value: type(value).__name__,
)
def test_the_graph_meant(graph):
    assert ec.junction_tree(graph).cliques == ((0, 1), (1, 2), (2, 3))


@pytest.mark.parametrize(
    "groups",
    [[(0, 1), (1, 2)], [[0, 1], [1, 2]], np.array([[0, 1], [1, 2]]), [(0, 1, 2), (1, 2, 3), (2, 3, 4)]],
    ids=str,
)
def test_square_lists_of_groups(groups):
    assert ec.junction_tree(groups).cliques == tuple(map(tuple, groups))


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        *((m, "matrix") for m in (MATRIX, MATRIX.tolist(), MATRIX > 0, MATRIX / 2, 7 * MATRIX, np.eye(2))),
        ([[0, 1, 2], [1, 0, 3], [2, 3, 0]], "matrix"),
        ([[1, 1, 0], [0, 1, 1]], "matrix"),
        (((0, 0), (0, 0)), "matrix"),
        (((0, 0.5), (0.5, 0)), "matrix"),
        (sympy.Matrix(MATRIX), "matrix"),
        (nx.to_pandas_adjacency(PATH), "from_pandas_adjacency"),
        *(
            (g, "directed")
            for g in (DIRECTED.edges, DIRECTED.in_edges, DIRECTED.edges(data=True), DIRECTED.adj)
        ),
        (nx.MultiDiGraph(DIRECTED).edges, "directed"),
        (list(MULTI.edges), "keys or weights"),
        ([("a", "b", 2)], "keys or weights"),
        ([(1, 2, 0.5)], "keys or weights"),
        (PATH.degree, "no edges"),
        (PATH.nodes, "no edges"),
        (list(PATH.adjacency()), "cannot be a vertex"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_only_looks_like_groups_is_refused(graph, message):
    with pytest.raises(ec.ChristoffelError, match=message):
        ec.junction_tree(graph)


def test_a_sparse_matrix_is_refused():
    with pytest.raises(ec.ChristoffelError, match="from_scipy_sparse_array"):
        ec.junction_tree(pytest.importorskip("scipy.sparse").csr_array(MATRIX))


def test_the_graph_of_a_function():
    mu, graph = ec.legendre("x y z"), nx.MultiGraph([("x", "y"), ("y", "z")])
    for given in (graph.edges, graph.edges(data=True), graph.adj):
        assert str(ec.rational_christoffel(mu, 1, graph=given).tree.cliques) == "((x, y), (y, z))"
    with pytest.raises(ec.ChristoffelError, match="data frame"):
        ec.rational_christoffel(mu, 1, graph=nx.to_pandas_adjacency(graph))
