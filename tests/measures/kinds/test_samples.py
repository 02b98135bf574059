"""Empirical measures."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sympy import Matrix, Rational

import exactchristoffel as ec

ROWS = [["0.1", "2"], ["-1.25", "3.5"], ["1200.5", "0"]]
MOMENTS = [sum(Rational(a) ** i * Rational(b) ** j for a, b in ROWS) / 3 for i, j in ((1, 0), (1, 1), (0, 2))]


def moments(measure):
    return measure.moments([(1, 0), (1, 1), (0, 2)])


def from_text(text, encoding="utf-8", **options):
    Path("data.csv").write_bytes(text.encode(encoding))
    return ec.empirical("data.csv", **options)


@pytest.mark.parametrize(
    "data",
    [ROWS, np.array(ROWS, dtype=float), np.array(ROWS, dtype=np.float32), pd.DataFrame(ROWS).astype(float)],
)
def test_decimals_are_read_exactly(data):
    assert moments(ec.empirical(data)) == MOMENTS


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0.1,2\n-1.25,3.5\n1200.5,0",
        "\ufeffx;y\r\n0,1;2\r\n-1,25;3,5\r\n1200,5;0\r\n",
        "Run 3, March;\n;\nx;y\n0,1;2\n\n-1,25;3,5\n;\n1.200,5;0\n;\n",
        'Title\nx, y,\n"0.1", 2,\n−1.25, 3.5,\n"1,200.5", 0,\n',
        'x,y\n"0,1",2\n"-1,25","3,5"\n"1200,5",0',
        "Survey, spring\nx,y\n0.1,2\n-1.25,3.5\n1200.5,0",
        "sep=;\nx;y\n0.1;2\n-1.25;3.5\n1200.5;0",
        "x\ty\r1E-1\t2\r-1.25\t3.5\r1200.5\t0",
        "# x y\n0.1 2\n-1.25 3.5\n1200.5 0",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_files_as_spreadsheets_save_them(text, encoding):
    measure = from_text(text.removeprefix("\ufeff") if encoding == "utf-16" else text, encoding)
    assert str(measure.variables) == "(x, y)"
    assert moments(measure) == MOMENTS


def test_no_header_columns_and_weights():
    assert moments(from_text("0,1;2\n-1,25;3,5\n1200,5;0")) == MOMENTS
    named = from_text("id,Mean radius,w\na,1,3\nb,5,1", columns=["mean radius"], weights="w")
    assert (named.variables[0].name, named.mass, named.moment(1)) == ("Mean radius", 4, 2)
    assert from_text('x,y,note\n1,2,"a;b"\n3,4,c;d', columns="x y").moment((1, 0)) == 2
    assert from_text("name,2019\na,1\nb,3", header=1, columns=["2019"]).moment(1) == 2
    assert ec.empirical(Matrix([[1, 2], [3, 5]])).moment((1, 0)) == 2
    assert from_text("x\n1,5\n2,5", separator=";").moment(1) == 2
    assert from_text("x;y\n1.000;1\n3.000;1", decimal=",").moment((1, 0)) == 2000


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Title\n\nx,y\n1,2\n3,\n4,5", r"row 5, column 2 \(y\): the cell is empty"),
        ("x,y\nn/a,2\n3,4\n5,6", r"row 2, column 1 \(x\): 'n/a'"),
        ("x,y\nNA,NA\n3,4\n5,6", r"row 2, column 1"),
        ("x,y\n1,2\n3\n5,6", r"row 3, column 2"),
        ("1,oops\n3,4\n5,6", "row 1 is neither"),
        ("x;y\n1,5;2\n3.5;4", r"row 3, column 1.*decimal mark ','"),
        ("x;y\n1.000;1\n3.000;1", "row 2: 1.000 may be a decimal or thousands"),
        ("x\n1,5\n2,5", "row 2 has 2 cells.*separator"),
        ('x,y\n0,1\n1,"2\n3,4\n5,6', "row 3 is not CSV"),
        ("1,5 200,5\n3,5 400,5", "separator"),
        ("Net income\n1 234\n2 500", "separator"),
        ("0,1\n0.5,2\n3,4", "header=1"),
        ("x,x\n1,2", "repeated"),
        (",x\n0.5,2\n1,3", "column 1 has no name"),
        ("x,,y\n0,2,1\n1,3,5", "column 2 has no name"),
        ("x,y\n1,inf\n1,2", "row 2, column 2"),
        ("x,y\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_bad_files(text, message):
    with pytest.raises(ec.ChristoffelError, match=message):
        from_text(text)


def test_bad_arrays():
    with pytest.raises(ec.ChristoffelError, match=r"row 2, column 1 \(u\).*nan"):
        ec.empirical(pd.DataFrame({"u": [1, None]}))
    with pytest.raises(ec.ChristoffelError, match=r"row 2.*negative"):
        ec.empirical([1, 2], weights=[1, -1])


def test_too_few_distinct_points():
    with pytest.raises(ec.ChristoffelError, match=r"too few distinct points.*highest n that works is 2"):
        ec.christoffel(ec.empirical([1, 2, 2, 3, 1]), 7)


def test_as_many_points_as_monomials_interpolate():
    function = ec.christoffel(ec.empirical([0, 1, 5], weights=[1, 2, 5]), 2)
    assert [function(point) for point in (0, 1, 5)] == [8, 4, Rational(8, 5)]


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
