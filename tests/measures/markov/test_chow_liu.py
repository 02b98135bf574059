"""The tree that is fitted to samples."""

import pytest

import exactchristoffel as ec
from tests.support.tables import walk


def test_chow_liu_finds_the_chain_and_records_the_assumption():
    measure = ec.empirical(walk(500, 5)[:, [2, 0, 4, 1, 3]], "c a e b d", graph="chow-liu")
    gamma = ec.rational_christoffel(measure, 1)
    assert {"".join(sorted(map(str, clique))) for clique in gamma.tree.cliques} == {"ab", "bc", "cd", "de"}
    assert gamma.assumed
    assert gamma == ec.rational_christoffel(measure, 1, graph=["a b", "b c", "c d", "d e"])
    assert not ec.rational_christoffel(ec.empirical(walk(50, 2)), 1).assumed
    with pytest.raises(ec.LimitError, match="chow-liu"):
        ec.rational_christoffel(ec.empirical(walk(50, 30)), 1)
