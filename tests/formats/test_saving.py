import hashlib
import json
import pickle
from pathlib import Path

import pytest
import sympy

import exactchristoffel as ec
from tests.support.oracles import box

X = sympy.Symbol("x", real=True)
CHAIN = ec.measure([X, "y", "z"], box("x y z", -1), "(1 + a*x*y)*(1 + y*z)", "a")
GAMMA = ec.rational_christoffel(CHAIN, 2)
OBJECTS = {
    "parametric": GAMMA,
    "regularized set": GAMMA.subs({"a": 1}).regularized().sublevel("c"),
    "estimate": GAMMA.density_estimate("1/10").sublevel("5/2"),
    "samples": ec.rational_christoffel(ec.empirical([(0, 1), (1, 3), (2, 0)]), 1, graph=[]),
    "unnormalized": ec.christoffel(CHAIN, {"x": 1, "y": 2, "z": 0}, normalized=False),
    "custom basis": ec.christoffel(ec.ball("x y", "b"), basis=["1", "x", "y", "x^2"]),
    "inverse": ec.moment_matrix(CHAIN, 1).inverse(),
    "40,000 digits": ec.christoffel(ec.legendre("x", (0, "1e20000")), 1).sublevel("1e40000"),
}


def round_trip(value):
    ec.save(value, "saved.json")
    return ec.load("saved.json")


def resigned(change):
    def edit(text):
        whole = json.loads(text)
        change(whole["content"])
        canonical = json.dumps(whole["content"], sort_keys=True, separators=(",", ":"))
        return json.dumps({**whole, "sha256": hashlib.sha256(canonical.encode()).hexdigest()})

    return edit


@pytest.mark.parametrize("name", OBJECTS)
@pytest.mark.parametrize(
    "copy", [round_trip, lambda value: pickle.loads(pickle.dumps(value))], ids=["json", "pickle"]
)
def test_a_copy_is_the_same(name, copy):
    again = copy(copy(OBJECTS[name]))
    assert type(again) is type(OBJECTS[name])
    assert again.as_expr() == OBJECTS[name].as_expr()
    assert ec.export(again, "maxima") == ec.export(OBJECTS[name], "maxima")


def test_a_loaded_function_needs_no_measure():
    loaded = round_trip(GAMMA)
    assert loaded.variables[0] == X
    assert loaded.regularized() == GAMMA.regularized()
    assert loaded.subs({"a": "1/2"})((1, 2, 3)) == GAMMA.subs({"a": "1/2"})((1, 2, 3))
    with pytest.raises(ec.ChristoffelError, match="only the moments of its own"):
        loaded.measure.moment((1, 0, 1))


@pytest.mark.parametrize(
    "measure",
    [
        CHAIN,
        ec.measure("x y", "x^2 + y^2 <= 1", "1 + a*x", "a").marginal("y"),
        ec.mixture([ec.legendre("x"), ec.chebyshev("x")], ["1 - a", "a"], "a"),
        ec.measure("x", "a - 1/100 <= x <= 1", parameters="a"),
    ],
)
def test_a_loaded_function_still_refuses_what_is_no_measure(measure):
    function = ec.christoffel(measure, 1)
    assert round_trip(function).subs({"a": 1}) == function.subs({"a": 1})
    with pytest.raises(ec.ChristoffelError, match="not a measure"):
        round_trip(function).subs({"a": "11/10"})


def test_version_1_files_open():
    loaded = ec.load(Path(__file__).parents[1] / "data" / "version_1.json")
    assert loaded.level == 100
    assert loaded.function.subs({"a": 1, "epsilon": 0})(("3/4", "1/4", "3/4")) == sympy.Rational(
        1333727026641, 61471719424
    )
    assert loaded.function == GAMMA.regularized()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[: len(text) // 2], "truncated"),
        (lambda text: "[" * 100_000, "not JSON"),
        (lambda text: "[]", "not written by"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "version 3.*upgrade"),
        (lambda text: text.replace('"1/3"', '"1/4"'), "checksum"),
        (
            resigned(lambda content: content["coefficients"][0].update(denominator="7")),
            "not those of the moments",
        ),
        (resigned(lambda content: content["moments"][0]["values"].pop("1,1")), "not those of the basis"),
        (
            resigned(lambda content: content["tree"].update(cliques=[["x", "y"]], parents=[])),
            "tree does not match",
        ),
        (resigned(lambda content: content["parameters"][0].update(name="b")), "inconsistent.*'a'"),
        (resigned(lambda content: content.pop("tree")), "inconsistent.*tree"),
    ],
)
def test_damaged_files(edit, message):
    ec.save(GAMMA, "saved.json")
    Path("saved.json").write_text(edit(Path("saved.json").read_text()))
    with pytest.raises(ec.ChristoffelError, match=message):
        ec.load("saved.json")


def test_a_file_with_another_cliques_coefficients_is_mended_from_its_moments():
    loaded = ec.load(Path(__file__).parents[1] / "data" / "version_1_wrong_coefficients.json")
    assert loaded((1, 1, 1)) == loaded.as_expr().subs(dict.fromkeys(loaded.variables, 1)) == 806
