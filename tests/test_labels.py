"""Entries with labels are matched to the variables by name, in every container."""

from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
import sympy

import exactchristoffel as ec

x, y = sympy.symbols("x y")
YX, AB = namedtuple("YX", "y x"), namedtuple("AB", "a b")
MU = ec.legendre("x y", [(0, 1), (-1, 1)])
F = ec.christoffel(MU, 1)  # 1 + 3 (2x - 1)^2 + 3 y^2
FRAME = pd.DataFrame({"y": [1, 2], "x": [2, 0]})
VALUES = [31, 16]


def objects(items):
    array = np.empty(len(items), dtype=object)
    for i, item in enumerate(items):
        array[i] = item
    return array


ROWS = {
    "dict": {"y": 1, "x": 2},
    "Series": FRAME.iloc[0],
    "Series with Symbols": pd.Series({y: 1, x: 2}),
    "Series with the default index": pd.Series([2, 1]),
    "named tuple": YX(1, 2),
    "named tuple with other fields": AB(2, 1),
    "itertuples": next(FRAME.itertuples()),
    "record": FRAME.to_records(index=False)[0],
    "column Matrix": sympy.Matrix([2, 1]),
    "row Matrix": sympy.Matrix([[2, 1]]),
    "Point": sympy.Point(2, 1),
}
TABLES = {
    "frame": FRAME,
    "frame with Symbols": FRAME.rename(columns=sympy.Symbol),
    "list of Series": [row for _, row in FRAME.iterrows()],
    "object array of Series": objects([row for _, row in FRAME.iterrows()]),
    "Series of dicts": pd.Series(FRAME.to_dict("records")),
    "tuple of dicts": tuple(FRAME.to_dict("records")),
    "named tuples": list(FRAME.itertuples(index=False)),
    "records": FRAME.to_records(),
    "list of records": list(FRAME.to_records(index=False)),
    "dict of columns": FRAME.to_dict("list"),
    "dict of Series": {"z": FRAME.x, **FRAME.to_dict("series")},
    "named tuple of columns": YX([1, 2], [2, 0]),
    "mixed rows": [(2, 1), pd.Series({"y": 2, "x": 0})],
    "Matrix": sympy.Matrix([[2, 1], [0, 2]]),
    "list of Matrices": [sympy.Matrix([2, 1]), sympy.Matrix([0, 2])],
}


@pytest.mark.parametrize("row", ROWS.values(), ids=ROWS)
def test_one_point(row):
    assert F(row) == 31
    assert F.evaluate(row).tolist() == F.grid(row).tolist() == 31
    assert F.log([row]).tolist() == [pytest.approx(np.log(31))]
    assert row in F.sublevel(31)
    assert row not in F.sublevel(30)
    assert not F.sublevel(30).contains(row)
    assert MU.moment(row) == 0 != MU.moment((1, 2))
    assert ec.christoffel(MU, row) == ec.christoffel(MU, (2, 1))
    assert ec.gaussian("x y", mean=row).moment((1, 0)) == 2


def test_an_array_that_is_one_record():
    record = np.array((1, 2), dtype=[("y", int), ("x", int)])
    assert (F(record), F.evaluate(record).tolist()) == (31, 31)


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_many_points(table):
    assert F.evaluate(table).tolist() == VALUES
    assert F.sublevel(20).contains(table).tolist() == [False, True]


@pytest.mark.parametrize(
    ("points", "message"),
    [
        (pd.Series({"y": 1, "z": 2}), "unknown variable 'z'"),
        (namedtuple("P", "y z")(1, 2), "unknown variable 'z'"),
        (namedtuple("P", "Y X")(1, 2), "nearest is 'y'"),
        (pd.Series([1, 2], index=[1, 0]), "out of order"),
        ({"x": [1, 2], "y": [1]}, "different lengths"),
        ({"x": FRAME.x, "y": FRAME.y[::-1]}, "different indexes"),
        ({"x": [1, 2]}, "no value for y"),
        ([(1, 2), (3,)], "cell|shape|number"),
    ],
)
def test_unclear_points_are_refused(points, message):
    with pytest.raises(ec.ChristoffelError, match=message):
        F.evaluate(points)


def test_in_one_variable_a_series_is_a_point_or_a_column():
    function = ec.christoffel(ec.legendre("x"), 1)
    assert function.evaluate(pd.Series({"x": 2})).tolist() == 13
    assert function.evaluate({"x": [2, 1]}).tolist() == [13, 4]
    for index in (["a", "b"], [7, 3]):
        assert function.evaluate(pd.Series([2, 1], index=index)).tolist() == [13, 4]


def test_float32_has_the_same_decimals_in_every_container():
    frame = pd.DataFrame({"y": [0.1], "x": [0.3]}, dtype=np.float32)
    assert F(frame.iloc[0]) == F(("0.3", "0.1"))
    for points in ([frame.iloc[0]], frame.to_dict("series"), list(frame[["x", "y"]].to_numpy())):
        assert F.evaluate(points).tolist() == [1.51]


def test_a_plot_takes_a_frame_of_points():
    pytest.importorskip("matplotlib")
    labels = [line.get_label() for line in ec.plot.growth(MU, FRAME, [1, 2]).lines]
    assert [label[:6] for label in labels] == ["(2, 1)", "(0, 2)"]


CORNERS = pd.DataFrame({"y": [0, 2, 0], "x": [0, 0, 4]})
TRIANGLE = sympy.Polygon((0, 0), (0, 2), (4, 0))


@pytest.mark.parametrize("make", [ec.polygon, ec.convex_hull])
@pytest.mark.parametrize(
    "vertices",
    [
        CORNERS,
        CORNERS.rename(columns=sympy.Symbol),
        CORNERS.to_dict("list"),
        CORNERS.to_records(index=False),
        list(CORNERS.itertuples(index=False)),
        [row for _, row in CORNERS.iterrows()],
        TRIANGLE,
        TRIANGLE.vertices,
        sympy.Matrix([[0, 0], [0, 2], [4, 0]]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_vertices(make, vertices):
    shape = make("x y", vertices)
    assert (shape.mass, 3 * shape.moment((1, 0))) == (4, 4)


def test_sympy_geometry():
    square = sympy.Polygon((-1, -1), (5, -1), (5, 5), (-1, 5))
    assert ec.polygon("x y", square, [TRIANGLE]).mass == ec.polygon("x y", square, TRIANGLE).mass == 32
    assert ec.polygon("x y", sympy.RegularPolygon((0, 0), 1, 4)).mass == 2
    assert ec.convex_hull("x y", [TRIANGLE, sympy.Segment((4, 0), (4, 2))]).mass == 8
    for shape in (sympy.Circle((0, 0), 1), sympy.RegularPolygon((0, 0), 1, 3), sympy.Segment((0, 0), (1, 1))):
        with pytest.raises(ec.ChristoffelError):
            ec.polygon("x y", shape)


def test_a_list_of_floats_is_read_as_its_array():
    points = np.random.default_rng(0).random((6, 2))
    assert ec.convex_hull("x y", points.tolist()).mass == ec.convex_hull("x y", points).mass
    counts = points[:, 0]
    assert ec.histogram("x", range(7), counts.tolist()).mass == ec.histogram("x", range(7), counts).mass


COVARIANCE = pd.DataFrame([[2, 1], [1, 3]], index=["x", "y"], columns=["x", "y"])


@pytest.mark.parametrize(
    "covariance",
    [
        COVARIANCE.loc[["y", "x"], ["y", "x"]],
        COVARIANCE.loc[["y", "x"], ["x", "y"]],
        COVARIANCE.loc[["x", "y"], ["y", "x"]].rename(columns=sympy.Symbol),
        pd.DataFrame([[3, 1], [1, 2]], columns=["y", "x"]),
        pd.DataFrame([[3, 1], [1, 2]], index=["y", "x"]),
        pd.DataFrame([[2, 1], [1, 3]]),
        sympy.Matrix([[2, 1], [1, 3]]),
        sympy.ImmutableMatrix([[2, 1], [1, 3]]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_covariances(covariance):
    assert ec.gaussian("x y", covariance).moments([(2, 0), (1, 1), (0, 2)]) == [2, 1, 3]


@pytest.mark.parametrize("container", [dict, pd.Series, pd.DataFrame, lambda pairs: YX(**pairs)])
def test_edges_and_intervals(container):
    sides = container({"y": (2, 4), "x": (0, 1)})
    weights = [make("x y", interval=sides) for make in (ec.legendre, ec.chebyshev, ec.jacobi)]
    for mu in (*weights, ec.histogram("x y", sides, [[1]])):
        assert mu.moments([(1, 0), (0, 1)]) == [sympy.S.Half, 3]
    assert F.grid(sides).tolist() == F.grid([(0, 1), (2, 4)]).tolist()


def test_an_interval_for_each_variable():
    a = sympy.Symbol("a", positive=True)
    assert ec.legendre("x y", [(0, a), sympy.Interval(2, 4)]).mass == 2 * a
    assert ec.jacobi("x y", 1, 0, np.array([(0, 1), (2, 4)])).mass == 1
    assert ec.legendre("x", [(0, 3)]).mass == ec.histogram("x", {"x": [0, 1]}, [3]).mass == 3
    for wrong in (
        pd.Series({"y": 0, "x": 2}),
        [(0, 1)] * 3,
        [(0, 1), 2],
        [(0, 1), (0, 1, 2)],
        [(0, 1), (1, 0)],
    ):
        with pytest.raises(ec.ChristoffelError, match="interval"):
            ec.legendre("x y", wrong)


@pytest.mark.parametrize("container", [dict, pd.Series, lambda pairs: namedtuple("E", pairs)(**pairs)])
def test_the_exponents_of_a_dirichlet_weight(container):
    mu = ec.dirichlet("x y", container({"rest": 2, "y": 1, "x": 0}))
    assert [6 * moment for moment in mu.moments([(1, 0), (0, 1)])] == [1, 2]
