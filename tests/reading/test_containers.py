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
