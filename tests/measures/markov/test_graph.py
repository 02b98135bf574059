"""The graph that is read off a measure."""

import pytest

import exactchristoffel as ec
from tests.support.oracles import box


@pytest.mark.parametrize(
    ("support", "density", "edges"),
    [
        (box("x y z"), "1 + x*y + y*z + x*y^2*z", {"xy", "yz"}),
        (box("x y z"), "1 + x + y + x*y", set()),
        (["0 <= x <= y <= z <= 1", "x <= z", "x + y + z <= 3"], 1, {"xy", "yz"}),
        (box("x y z"), "Piecewise(((1 + x)*(1 + y*z), x < y), (1 + y*z, True))", {"xy", "yz"}),
        (
            ["min(x, y, z) >= 0", "(x < 1 and y < 2 and z < 1) or (x < 2 and y < 1 and z < 2)"],
            1,
            {"xy", "yz"},
        ),
        (box("x y z", -1), "Piecewise((1, x < 0 and z < 0), (2, x < 0), (3, z < 0), (6, True))", set()),
        (box("x y z", -1), "Piecewise((1, x < 0 and z < 0), (2, x < 0), (3, z < 0), (5, True))", {"xz"}),
        (box("x y z", -1), "Piecewise((1, x*y*z > 0), (0, True))", {"xy", "xz", "yz"}),
        ([*box("x y z"), "x + y + z <= 2"], 1, {"xy", "xz", "yz"}),
    ],
)
def test_the_graph_is_read_off_the_measure(support, density, edges):
    assert {f"{a}{b}" for a, b in ec.measure("x y z", support, density).graph.edges} == edges


def test_a_marginal_joins_the_neighbours_of_what_it_leaves_out():
    marginal = ec.measure("w x y z", "0 <= w <= x <= y <= z <= 1").marginal("w y z")
    assert {f"{a}{b}" for a, b in marginal.graph.edges} == {"wy", "yz"}
