"""Values from a separate, plain implementation. Long ones are given modulo a prime."""

import json
from pathlib import Path

import pytest
import sympy

import exactchristoffel as ec

CASES = json.loads((Path(__file__).parents[1] / "data" / "reference_values.json").read_text(encoding="utf-8"))
PRIME = 2**61 - 1


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_reference_value(case):
    measure = ec.measure(case["variables"], case["support"], case["density"])
    graph = {"graph": case["graph"]} if "graph" in case else {}
    function = getattr(ec, case["function"])(measure, case["n"], basis=case["basis"], **graph)
    if "eps" in case:
        function = function.regularized(case["eps"])
    by_solving = function(case["point"])
    if "value" in case:
        assert by_solving == sympy.Rational(case["value"])
    else:
        assert by_solving.p * pow(by_solving.q, -1, PRIME) % PRIME == case["value_mod_2^61-1"]
    if len(case["variables"]) < 10:
        point = dict(zip(function.variables, map(sympy.Rational, case["point"])))
        assert function.as_expr().xreplace(point) == by_solving
