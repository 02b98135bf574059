"""Polynomials in place of parameters give what substituting into the symbolic moments gives."""

import pytest
import sympy
from sympy.abc import a, b, t, x, y

import exactchristoffel as ec

TILTED = ec.measure("x y", "0 <= x <= 1 and 0 <= y <= 1", "1 + a*x + b*x*y", "a b")
PARTS = [ec.legendre("x"), ec.chebyshev("x"), ec.empirical([[0], [2]], "x")]
MEASURES = {
    "typed": TILTED,
    "free ends": ec.measure("x y", "-1 <= x <= a and 0 <= y <= b", parameters="a b"),
    "jacobi": ec.jacobi("x", "a", "b"),
    "interval": ec.jacobi("x", "a", 1, (-1, "b")),
    "dirichlet": ec.dirichlet("x y", ["a", "b", 1]),
    "product": ec.product(ec.ball("x y", "a"), ec.jacobi("z", "b"), ec.gaussian("w")),
    "mixture": ec.mixture(PARTS, ["a", "b", 1], "a b"),
    "reweighted": ec.reweighted(ec.jacobi("x", "a"), "1 + b*x^2", "b"),
    "affine": ec.affine_image(TILTED, {"u": "x + y", "v": "x - y"}),
    "marginal": TILTED.marginal("y"),
    "moments": ec.from_moments("x", lambda e: (1 + a * b ** e[0]) / (e[0] + 1), "a b"),
}
STEPS = [
    [{b: a}],
    [{b: a + 1}],
    [{a: b, b: a}],
    [{a: t**2, b: 2 * t}],
    [{a: b, b: a}, {a: 2}, {b: t}, {t: 3}],
]


@pytest.mark.parametrize("steps", STEPS, ids=str)
@pytest.mark.parametrize("kind", MEASURES)
def test_substituting_before_or_after_agrees(kind, steps):
    measure = MEASURES[kind]
    exponents = [(k,) * len(measure.variables) for k in (1, 2)]
    expected, mass = sympy.Matrix(measure.moments(exponents)), measure.mass
    for values in steps:
        measure = measure.subs(values)
        expected, mass = expected.subs(values, simultaneous=True), mass.subs(values, simultaneous=True)
    assert (sympy.Matrix(measure.moments(exponents)) - expected).applyfunc(sympy.cancel).is_zero_matrix
    assert expected.free_symbols <= set(measure.parameters)
    point = {a: 1, b: 2, t: 3}
    assert measure.mass.subs(point) == mass.subs(point)


def test_functions_sets_and_loaded_files_take_polynomials(tmp_path):
    function = ec.christoffel(TILTED, 1)
    ec.save(function, tmp_path / "f.json")
    for given in (function, ec.load(tmp_path / "f.json")):
        result = given.subs({"b": "a + 1"}).subs({a: 2 * t})
        assert result.parameters == (t,)
        assert result.equals(function.as_expr().subs(b, a + 1).subs(a, 2 * t))
        ec.save(result, tmp_path / "g.json")
        with pytest.raises(ec.ChristoffelError, match="not a measure"):
            ec.load(tmp_path / "g.json").subs({t: "-3/5"})
    assert function.sublevel(5).subs({b: a}).function == function.subs({b: a})


def test_conditions_are_carried_along():
    assert [c.lhs for c in MEASURES["jacobi"].subs({b: a}).conditions] == [a + 1]
    assert [c.lhs for c in MEASURES["jacobi"].subs({b: -2 * a}).conditions] == [a + 1, 1 - 2 * a]
    reweighted = ec.reweighted(ec.legendre("x"), "1 + a*x^2", "a")
    assert [c.lhs for c in reweighted.subs({a: t}).conditions] == [
        c.lhs.subs(a, t) for c in reweighted.conditions
    ]


@pytest.mark.parametrize(
    ("measure", "values", "message"),
    [
        (MEASURES["jacobi"], {b: -a - 3}, "not a measure"),
        (MEASURES["jacobi"], {b: -(a**2) - 1}, "not a measure"),
        (MEASURES["mixture"], {b: "-a - 1/2"}, "cannot all hold"),
        (ec.jacobi("x", interval=("a", "b")), {b: a}, "not a measure"),
        (ec.measure("x", "a <= x <= b", parameters="a b"), {b: a}, "not a measure"),
        (TILTED, {a: -2 - b**2}, "not a measure"),
        (TILTED, {b: "c"}, "must be a sympy Symbol"),
        (TILTED, {b: "x"}, "is a variable"),
        (MEASURES["marginal"], {b: x}, "is a variable"),
        (TILTED, {b: sympy.Symbol("epsilon")}, "side of the box"),
        (TILTED, {b: "1/a"}, "must be a polynomial"),
        (TILTED, {b: sympy.Dummy("a")}, "Dummy"),
    ],
)
def test_bad_values_are_refused(measure, values, message):
    with pytest.raises(ec.ChristoffelError, match=message):
        measure.subs(values)


def test_a_parameter_may_share_its_name_with_a_hidden_variable():
    hidden = ec.measure("x y", "0 <= x <= y <= 1").marginal("x")
    assert ec.product(hidden, ec.jacobi("z", "y")).subs({y: 2}).moment({"x": 1}) == hidden.moment(1)
