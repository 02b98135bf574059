"""Inputs on which a shortcut, a name or an overlooked argument could give a wrong result."""

import pickle
from pathlib import Path

import pytest
import sympy

import exactchristoffel as ec
from tests.oracles import exponents

x, y, a = sympy.symbols("x y a")


def test_bases_with_the_same_sums_of_exponents_do_not_share_coefficients():
    basis = [(i, j, 0) for i, j in exponents(2, 4)] + [(0, j, i) for i, j in exponents(2, 4)]
    basis.remove((0, 2, 2))
    gamma = ec.rational_christoffel(ec.legendre("x y z"), basis=basis, graph=["x y", "y z"])
    # An orthonormal Legendre polynomial of degree k has the square 2k + 1 at 1.
    whole = sum((2 * i + 1) * (2 * j + 1) for i, j in exponents(2, 4))
    assert gamma((1, 1, 1)) == whole * (whole - 25) // 25 == 806
    gamma.coefficients()
    assert gamma((1, 1, 1)) == gamma.as_expr().subs(dict.fromkeys(gamma.variables, 1)) == 806


def test_a_file_with_another_cliques_coefficients_is_mended_from_its_moments():
    loaded = ec.load(Path(__file__).parent / "data" / "version_1_wrong_coefficients.json")
    assert loaded((1, 1, 1)) == loaded.as_expr().subs(dict.fromkeys(loaded.variables, 1)) == 806


@pytest.mark.parametrize(
    ("column", "n", "message"),
    [
        ([7] * 12, 1, "column c is constant"),
        ([i * i for i in range(12)], 1, "column c repeats the column b"),
        ([i * i * 2 - 1 for i in range(12)], 1, "column c repeats the column b"),
        ([i % 3 % 2 for i in range(12)], 2, "column c takes only 2 values"),
    ],
)
def test_a_column_that_makes_the_matrix_singular_is_named(column, n, message):
    samples = ec.empirical([(i**3 % 13, i * i, c) for i, c in enumerate(column)], "a b c")
    with pytest.raises(ec.SingularMatrixError, match=message):
        ec.christoffel(samples, n)


@pytest.mark.parametrize(
    ("fail", "kind"),
    [
        (lambda: ec.rational_christoffel(ec.empirical([range(4), range(1, 5)]), 1), ec.SingularMatrixError),
        (lambda: ec.christoffel(ec.from_moments("x", [1, 0, -1]), 1), ec.SingularMatrixError),
        (lambda: ec.rational_christoffel(ec.legendre("x"), 10**6), ec.LimitError),
        (lambda: ec.empirical([1, 2]).density(), ec.ChristoffelError),
        (lambda: ec.measure("x y", "x^4 + y^4 + x*y <= 1"), ec.ChristoffelError),
    ],
)
def test_errors_keep_their_type_and_message(fail, kind):
    with pytest.raises(kind) as caught:
        fail()
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (type(copy), str(copy), vars(copy)) == (type(caught.value), str(caught.value), vars(caught.value))


@pytest.mark.parametrize("build", [ec.christoffel, ec.rational_christoffel, ec.moment_matrix])
def test_a_degree_for_each_variable_is_no_total_degree(build):
    assert "(2, 1), coordinate-wise" in repr(build(ec.legendre("x y"), (2, 1)))
    with pytest.raises(ec.ChristoffelError, match="does not go with"):
        build(ec.legendre("x y"), (2, 1), "total")


def test_no_argument_is_ignored_or_taken_as_true():
    with pytest.raises(ec.ChristoffelError, match="normalized must be True or False"):
        ec.christoffel(ec.legendre("x"), 1, normalized="false")
    assert ec.verify.guess([1, 2, 3, 4, 5, 6, 7, 0], terms=7).formula == sympy.Symbol("n") + 1


def test_a_sum_of_squares_with_parameters_shows_its_squares():
    assert ec.moment_matrix(ec.jacobi("x", "a", "a"), 1).sum_of_squares() == 1 + (2 * a + 3) * x**2
    matrix = ec.moment_matrix(ec.jacobi("x", "a", "b"), 2)
    for term in matrix.sum_of_squares().args:
        square = term.as_independent(x, as_Add=False)[1]
        assert square == 1 or square.as_base_exp()[1] == 2
    assert ec.christoffel(matrix.measure, 2).equals(matrix.sum_of_squares())


@pytest.mark.parametrize(
    ("measure", "constants", "message"),
    [
        (ec.chebyshev("x"), {"least_density": 100}, "times the volume exceeds 1"),
        (ec.chebyshev("x"), {"least_density": 100, "volume": 1}, "times the volume exceeds 1"),
        (ec.chebyshev("x"), {"least_density": "0.4"}, "smaller at the point"),
        (ec.legendre("x"), {"volume": "1e-9"}, "volume must be at least 2"),
        (
            ec.from_moments("x", [1, 0, 1, 0, 3]),
            {"least_density": 9, "distance": 1, "volume": 2},
            "exceeds 1",
        ),
    ],
)
def test_an_impossible_constant_is_refused(measure, constants, message):
    with pytest.raises(ec.ChristoffelError, match=message):
        ec.verify.inside_bound(measure, 2, 0, **constants)


@pytest.mark.parametrize(
    "use",
    [
        lambda dummy: ec.moment_matrix(ec.legendre("x"), 1).kernel([dummy]),
        lambda dummy: ec.christoffel(ec.legendre("x y"), 1)((x, dummy)),
        lambda dummy: ec.christoffel(ec.legendre("x"), 1).equals(1 + 3 * dummy**2),
        lambda dummy: ec.verify.equal(x, dummy),
        lambda dummy: ec.verify.at_most(x, dummy),
        lambda dummy: ec.verify.definitions(ec.legendre("x"), 1, claim=1 + 3 * dummy**2),
        lambda dummy: ec.measure([x], "0 <= x <= 1", 1 + dummy),
        lambda dummy: ec.export(x - dummy),
        lambda dummy: ec.export(sympy.Matrix([x, dummy])),
        lambda dummy: ec.product(ec.jacobi("u", x), ec.jacobi("v", dummy)),
    ],
)
def test_a_dummy_is_not_taken_for_the_symbol_of_its_name(use):
    with pytest.raises(ec.ChristoffelError, match="Dummy"):
        use(x.as_dummy())


def test_a_dummy_with_a_name_of_its_own_is_a_symbol():
    t = sympy.Dummy("t")
    assert ec.moment_matrix(ec.legendre("x"), 1).kernel([t]) == 1 + 3 * x * t
