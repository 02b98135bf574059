"""The Markov property and the factorization."""

from itertools import pairwise, product

import networkx as nx
import numpy as np
import pytest
from sympy import expand
from sympy.abc import x, y, z

import exactchristoffel as ec
from exactchristoffel import verify
from tests.support.oracles import box, chain_density, iterated_integral, numbered
from tests.support.verdicts import CHAIN, PATH, assert_refuted


def is_markov(counts, graph):
    """Every separation of the graph, on a table of counts."""
    for roles in product("ABC", repeat=4):
        first, second = (tuple(i for i, role in enumerate(roles) if role == own) for own in "AB")
        if not any(graph.has_edge(i, j) for i in first for j in second):
            left, right, both = (counts.sum(axes, keepdims=True) for axes in (first, second, first + second))
            if (counts * both != left * right).any():
                return False
    return True


def test_the_markov_property_and_the_factorization():
    for check in (verify.markov_property, verify.factorization):
        (first,), (second,), _, density = check(CHAIN, PATH).certificate["separations"][0]
        f = density.args[0][0]
        left, right = (iterated_integral(f, (variable, -1, 1)) for variable in (first, second))
        assert {first, second} == {x, z}
        assert expand(f - (1 + x * y) * (1 + y * z) / 8) == 0
        assert expand(f * iterated_integral(left, (second, -1, 1)) - left * right) == 0
        verdict = check(CHAIN, ["x z", "y z"])
        xz, yz = iterated_integral(f, (y, -1, 1)), iterated_integral(f, (x, -1, 1))
        assert_refuted(verdict, f * iterated_integral(xz, (x, -1, 1)), xz * yz)


def test_a_path_is_no_model_of_a_cycle_though_its_completion_factorizes():
    ring = ec.measure("p q r s", box("p q r s"), "(1 + p*q)*(1 + q*r)*(1 + r*s)*(1 + s*p)*(1 + p*r)")
    cycle = ["p q", "q r", "r s", "s p"]
    assert verify.factorization(ring, cycle, order="q s p r").holds is True
    assert verify.factorization(ring, cycle, order="p r q s").holds is False
    assert verify.markov_property(ring, cycle).holds is False


def test_the_markov_property_of_a_long_chain():
    names = numbered(60)
    chain, path = ec.measure(names, box(names), chain_density(names)), list(pairwise(names))
    groups = verify.markov_property(chain, path).certificate["groups"]
    assert {tuple(map(str, group)) for group in groups} == set(path)
    assert_refuted(verify.markov_property(chain, path[:30] + path[31:]))
    assert_refuted(verify.factorization(chain, path[:30] + path[31:]))


@pytest.mark.parametrize(
    "measure",
    [
        ec.mixture(
            [ec.measure("x y z", box("x y z", -1), f"1 + x*y/2 + ({sign})*x*z/2") for sign in (1, -1)]
        ),
        ec.measure(
            "x y z",
            box("x y z"),
            "Piecewise((2, x < z), (1, True)) * Piecewise((1, x < z), (2, True)) * (x + y)",
        ),
        ec.measure("x y z w", box("x y z w", -1), "(2 + x*y)*(1 + x*z*w)").marginal("x y z"),
        ec.affine_image(
            ec.affine_image(CHAIN, {"u": "x + z", "v": "y", "w": "x - z"}),
            {"x": "u + w", "y": "v", "z": "u - w"},
        ),
    ],
)
def test_a_right_graph_is_accepted_where_the_typing_hides_it(measure):
    assert measure.graph.has_edge(x, z)
    assert ec.rational_christoffel(measure, 1, graph=PATH).assumed is False
    with pytest.raises(ec.ChristoffelError, match="x and y"):
        ec.rational_christoffel(measure, 1, graph=["x z", "y z"])


@pytest.mark.parametrize(
    "measure",
    [
        ec.ball("x y z"),
        ec.measure("x y z", "x^2 + y^2 + z^2 <= 1"),
        ec.dirichlet("x y z", ["-1/2"] * 4),
        ec.gaussian("x y z", [[2, 1, 1], [1, 2, 1], [1, 1, 2]], mean=[100, 0, 0]),
    ],
)
def test_other_densities_are_refuted_at_points(measure):
    assert_refuted(verify.markov_property(measure, PATH))


def test_the_markov_property_agrees_with_its_definition_on_supports_with_gaps():
    generator, outcomes = np.random.default_rng(0), set()
    for seed in range(40):
        counts = np.zeros(16, dtype=int)
        counts[generator.choice(16, 3)] = 1
        counts, graph = counts.reshape(2, 2, 2, 2), nx.gnm_random_graph(4, 3 + seed % 3, seed)
        measure = ec.histogram("p q r s", [[0, 1, 2]] * 4, counts)
        verdict = verify.markov_property(measure, nx.relabel_nodes(graph, dict(enumerate("pqrs"))))
        assert verdict.holds is is_markov(counts, graph)
        outcomes.add(verdict.holds)
    assert outcomes == {True, False}


def test_samples_leave_the_markov_property_open():
    samples = ec.empirical([[0, 0, 1], [1, 0, 0], [2, 3, 1]], "x y z", graph=PATH)
    assert [verify.markov_property(samples).holds, verify.factorization(samples).holds] == [None, None]
    assert verify.markov_property(samples, ["x y z"]).holds is True
