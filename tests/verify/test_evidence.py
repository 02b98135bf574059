"""Limits get a table of evidence, and no verdict."""

import pytest

import exactchristoffel as ec
from exactchristoffel import verify
from tests.support.verdicts import CHAIN


def test_limits_are_tables_of_evidence():
    inside, outside = (verify.dichotomy(CHAIN, (value, 0, 0), [4, 8]) for value in (0, 2))
    assert outside.columns["log Γ_n / n"][1] > 2 > 1 > inside.columns["log Γ_n / n"][1]
    table = verify.density_limit(CHAIN, ("1/2", "1/2", 0), "1/2", [2, 12])
    assert table.columns["estimate"][1] == pytest.approx(5 / 32, rel=0.4)
    assert "0.15625" in table.reading
    table = verify.equilibrium_limit(ec.jacobi("x", 1, 1), "1/2", [200], "total")
    assert table.columns["f Λ / size"] == [pytest.approx(1 / (3.14159 * 0.75**0.5), rel=0.02)]
    assert str(table).startswith("Proposition 2.8: evidence, not proof")
    assert not hasattr(table, "holds")
