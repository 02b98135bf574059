"""Tables as people save them give the right means, or a message that names the option to pass."""

import gzip
import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sympy import Rational

import exactchristoffel as ec
from exactchristoffel.files import read_text, write_text
from tests.support.tables import BODY, LABELLED, MEANS, ROWS, lines

FRAME = pd.DataFrame(ROWS, columns=["a", "b"])


def read(text, encoding="utf-8", **options):
    Path("data.csv").write_bytes(text.encode(encoding))
    return ec.empirical("data.csv", **options)


def means(measure):
    return measure.moments([(1, 0), (0, 1)])


def names(measure):
    return " ".join(map(str, measure.variables))


class ForeignFrame:
    """The part of a polars data frame that is read."""

    columns = ("a", "b")

    def __getitem__(self, name):
        return FRAME[name].to_numpy()


@pytest.mark.parametrize(
    "text",
    [
        LABELLED + "Total,15,24",
        LABELLED + "Summe:,15,24",
        LABELLED + "TOTAL,15.1,25",
        LABELLED + "Yhteensä,15,24",
        LABELLED + ",15,24",
        LABELLED + "Mean,2.5,4",
        LABELLED + ",2.5,4",
        LABELLED + ",2.5,24",
        LABELLED + ",15,24\n,2.5,4",
        LABELLED + "Sum,15,24\nAverage,2.5,4\nMin,0.5,1\nMax,4,7",
        "id,a,b\nTotal,15,24\n" + lines("s{i},{a},{b}"),
        "a,b,note\n" + lines("{a},{b},") + "15,24,total",
        "a,b\n" + BODY + "15,24",
        "a,b\n" + BODY + "2.5,4",
        "a,b\n" + BODY + "Total,24",
    ],
)
def test_totals_are_refused_and_can_be_dropped(text):
    with pytest.raises(ec.ChristoffelError, match=r'row \d+ .*totals="drop".*--totals'):
        read(text, columns="a b")
    assert means(read(text, columns="a b", totals="drop")) == MEANS


def test_totals_elsewhere():
    assert read(LABELLED + "Total,15,24", columns="a b", totals="keep").mass == 7
    assert means(read(BODY + "15,24", totals="drop")) == MEANS
    assert (
        means(read(LABELLED + ",15,24\nSource: us,,", columns="a b", totals="drop", missing="drop")) == MEANS
    )
    frame = FRAME.copy()
    frame.loc["Total"] = frame.sum()
    with pytest.raises(ec.ChristoffelError, match="row 7 is labelled 'Total'"):
        ec.empirical(frame)
    assert means(ec.empirical(frame, totals="drop")) == MEANS


@pytest.mark.parametrize(
    "text",
    [
        "1,2\n2,3\n3,5",
        "1\n2\n3\n6",
        "1\n3\n2",
        "1,0\n0,1\n0,0\n1,1",
        "1,2\n3,4\n5,6",
        "10,20\n1,2\n3,1",
        "2019,1.5\n2020,2.5\n2021,1",
        "2019,2020\n2020,2022\n2015,2019",
        "1/2,1/3\n3/4,2/3\n1/2000,1/4",
        "1.2001,1\n1.1987,2\n1.2034,5",
    ],
)
def test_plain_rows_of_numbers_are_all_samples(text):
    assert read(text).mass == len(text.splitlines())


def test_samples_that_only_resemble_totals():
    assert read("who,x\nAnn,1\nBob,4\nMax,2", columns="x").mass == 3
    assert read("grade,x\naverage,1\ngood,4\naverage,2", columns="x").mass == 3
    assert read("x,y\n1,1\n1,2\n2,1\n2,2\n1,1.5\n2,1.5\n1.5,1.5").mass == 7


@pytest.mark.parametrize("header", ["2019,2020", '"2020","2010"', "400,450", "0,1"])
def test_a_header_of_numbers_is_refused_until_it_is_named(header):
    with pytest.raises(ec.ChristoffelError, match=r"header=1.*header=0"):
        read(f"{header}\n{BODY}")
    assert means(read(f"{header}\n{BODY}", header=1)) == MEANS
    assert read(f"{header}\n{BODY}", header=0).mass == 7


@pytest.mark.parametrize(
    "text",
    [
        "a, b\ncm,kg\n" + BODY,
        "a,b\n[furlong],(1/s)\n" + BODY,
        "a,b\n-,-\n" + BODY,
        "a,b\n°C,%\n" + BODY,
        "Title\n\na,b\nkg/m3,-\n" + BODY,
        ",a,b\n" + lines("{i},{a},{b}"),
        ",,a,b\n" + lines("g,{i},{a},{b}"),
        "Unnamed: 0,a,b\n" + lines("{i},{a},{b}"),
        '"","a","b"\n' + lines('"{i}",{a},{b}'),
        '"";"a";"b"\n' + lines('"{i}";{a};{b}').replace(".", ","),
        '"a" "b"\n' + lines('"{i}" {a} {b}'),
        '"a","b"\n' + lines('"car {i}",{a},{b}'),
        "a\tb\n" + lines("{i}\t{a}\t{b}"),
        "a b\n" + lines("r{i} {a} {b}"),
        FRAME.sample(frac=1, random_state=1).to_csv(),
        FRAME.to_string(),
    ],
)
def test_units_and_row_labels_are_left_out(text):
    measure = read(text)
    assert (names(measure), means(measure)) == ("a b", MEANS)


@pytest.mark.parametrize("top", ["Survey\n", "Survey,\n,\n", "Exported: 2020-04-25\n# Source: a survey\n"])
def test_a_title_without_a_header(top):
    with pytest.raises(ec.ChristoffelError, match="header=0"):
        read(top + BODY)
    assert means(read(top + BODY, header=0)) == MEANS


def test_a_line_that_names_the_separator():
    assert means(read("sep=,\r\n" + BODY)) == MEANS
    assert read("sep=;\nx\n1,5\n2,5").moment(1) == 2


def test_a_data_frame_without_names_saved_by_pandas():
    measure = read(pd.DataFrame(ROWS).to_csv())
    assert (names(measure), means(measure)) == ("x1 x2", MEANS)


@pytest.mark.parametrize("top", ["a,b\nfurlong,stone\n", "a, b\nm,s\n", "a, b\ncm,stone\n"])
def test_units_that_may_be_names(top):
    with pytest.raises(ec.ChristoffelError, match=r"header=1 if the second holds units"):
        read(top + BODY)
    measure = read(top + BODY, header=1)
    assert (names(measure), means(measure)) == ("a b", MEANS)


@pytest.mark.parametrize("cell", ["(5)", "$2", "inf", "#DIV/0!", "5 cm", "NA"])
@pytest.mark.parametrize("header", [None, 1])
def test_a_bad_first_value_is_no_unit(cell, header):
    with pytest.raises(ec.ChristoffelError, match="row 2"):
        read(f"x\n{cell}\n1\n2", header=header)


@pytest.mark.parametrize(
    "date",
    [
        "{i}/2024",
        "0{i}/2024",
        "2024/{i}",
        "0{i}/24",
        "{i}/24",
        "0{i}.2024",
        "201{i}/20",
        "2024-0{i}-01",
        "{i}.3.2024",
    ],
)
def test_dates_are_not_numbers(date):
    text = "when,a,b\n" + lines(date + ",{a},{b}")
    with pytest.raises(ec.ChristoffelError, match=r"row 2, column 1 \(when\).* date.*columns="):
        read(text)
    assert means(read(text, columns="a b")) == MEANS


def test_a_sign_marks_a_fraction():
    assert read("x\n+1/2000\n3/2000").moment(1) == Rational(1, 1000)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("header", ["größe,b", "é,µm", "€,£", "année,niño"])
def test_encodings(header, encoding):
    assert names(read(f"{header}\n1,2", encoding)) == header.replace(",", " ")
    assert means(read(f"{header}\n{BODY}", encoding)) == MEANS


@pytest.mark.parametrize(
    "text", ["", "α", "−1 ≤ x² ≤ 1", "€,£\n1,2", "身長,体重", "1,2\n" * 5000 + "é"], ids=len
)
def test_utf8_is_never_taken_for_another_encoding(text):
    write_text("text", text)
    assert read_text("text") == text


def test_binary_formats_are_named():
    with zipfile.ZipFile("data.xlsx", "w") as book:
        book.writestr("xl/workbook.xml", "<workbook/>")
    np.save("data.npy", ROWS)
    Path("data.csv.gz").write_bytes(gzip.compress(BODY.encode()))
    Path("data.parquet").write_bytes(b"PAR1\x15\x04\x15\x00PAR1")
    Path("data.bin").write_bytes(np.array(ROWS).tobytes())
    expected = {
        "xlsx": "Excel.*CSV",
        "npy": "numpy.load",
        "csv.gz": "gzip",
        "parquet": "Parquet",
        "bin": "binary",
    }
    for suffix, message in expected.items():
        with pytest.raises(ec.ChristoffelError, match=message):
            ec.empirical(f"data.{suffix}")


@pytest.mark.parametrize("gap", ["NA,9", "9,", "NaN,#N/A", "?,9", "9"])
@pytest.mark.parametrize("pattern", ["a,b\n{gap}\n{body}", "a,b\n{body}{gap}", "{body}{gap}"])
def test_missing_values_in_files(pattern, gap):
    text = pattern.format(gap=gap, body=BODY)
    with pytest.raises(ec.ChristoffelError, match=r'row \d, column \d.*missing="drop" \(--missing drop\)'):
        read(text)
    assert means(read(text, missing="drop")) == MEANS


@pytest.mark.parametrize(
    "data",
    [
        [(None, 9), *ROWS],
        np.array([(np.nan, 9), *ROWS]),
        np.ma.masked_equal([(-1, 9), *ROWS], -1),
        pd.DataFrame([(None, 9), *ROWS]).convert_dtypes(),
        [{"b": 9}, *FRAME.to_dict("records")],
    ],
)
def test_missing_values_take_their_weights_along(data):
    with pytest.raises(ec.ChristoffelError, match='missing="drop"'):
        ec.empirical(data)
    measure = ec.empirical(data, "a b", weights=[100, 2, 2, 2, 2, 2, 2], missing="drop")
    assert (measure.mass, means(measure)) == (12, MEANS)


def test_what_missing_drop_does_not_drop():
    assert read("x,y\n1,NA\n3,4", columns="x", missing="drop").mass == 2
    assert read("x;w\n1,5;NA\n3,5;4", weights="w", missing="drop").moment(1) == Rational(7, 2)
    assert read("x;y\n1,5;1\n3,5;4", weights=["0.5", None], missing="drop").mass == Rational(1, 2)
    assert means(read("NA,9\n" + BODY, missing="drop")) == MEANS
    big = pd.DataFrame({"x": pd.array([2**60 + 1, None], dtype="Int64")})
    assert ec.empirical(big, missing="drop").moment(1) == 2**60 + 1
    for text, options, message in [
        ("x\n1\noops\n2", {"missing": "drop"}, "oops"),
        ("x,y\nNA,1\n2,NA", {"missing": "drop"}, "no row is left"),
        ("x\n1", {"missing": "dorp"}, "nearest is 'drop'"),
    ]:
        with pytest.raises(ec.ChristoffelError, match=message):
            read(text, **options)


@pytest.mark.parametrize(
    "data",
    [
        FRAME.to_dict("list"),
        {"a": FRAME.a, "b": FRAME.b[::-1]},
        FRAME.to_records(index=False),
        ForeignFrame(),
        pd.read_csv(io.StringIO(FRAME.to_csv())),
        [{"a": a, "b": b} if b < 5 else {"b": b, "a": a} for a, b in ROWS],
        [row if i % 2 == 0 else row[::-1] for i, row in FRAME.iterrows()],
    ],
)
def test_named_data_are_read_by_name(data):
    measure = ec.empirical(data)
    assert (names(measure), means(measure)) == ("a b", MEANS)
    assert measure.moment((1, 1)) == sum(Rational(a) * b for a, b in ROWS) / 6


def test_variables_choose_the_keys_of_dictionaries():
    assert means(ec.empirical([{"b": b, "a": a} for a, b in ROWS], "a b")) == MEANS


def test_float32_has_one_reading():
    column = pd.Series([0.1, 0.3], dtype="float32", name="x")
    rows = [row for _, row in column.to_frame().iterrows()]
    for data in (column, column.to_frame(), column.to_numpy(), {"x": column}, column.astype("Float32"), rows):
        assert ec.empirical(data).moment(1) == Rational(1, 5)
    assert ec.empirical([1, 2], weights=column).mass == Rational(2, 5)


def test_booleans_are_zero_and_one():
    flags = [True, False, True, True]
    for data in (flags, np.array(flags), pd.DataFrame({"x": flags})):
        assert ec.empirical(data).moment(1) == Rational(3, 4)
    assert means(read("x,y\nTRUE,1\nFALSE,3")) == [Rational(1, 2), 2]


@pytest.mark.parametrize(
    "times", [pd.to_timedelta([1, 2], "s"), pd.to_datetime(["2024-01-01", "2024-01-02"])]
)
def test_times_have_no_unit(times):
    for data in (pd.Series(times), pd.DataFrame({"t": times}), times.to_numpy(), list(times)):
        with pytest.raises(ec.ChristoffelError, match="date or a duration"):
            ec.empirical(data)


def test_weights_follow_the_index():
    frame = pd.DataFrame({"x": [1, 5]}, index=["p", "q"])
    assert ec.empirical(frame, weights=pd.Series({"q": 3, "p": 1})).moment(1) == 4
    assert ec.empirical(frame, weights=pd.Series([1, 3])).moment(1) == 4
    with pytest.raises(ec.ChristoffelError, match="index of the weights"):
        ec.empirical(frame, weights=pd.Series({"q": 3, "r": 1}))
