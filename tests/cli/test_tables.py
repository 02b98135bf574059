"""The command reads tables as people save them."""

from pathlib import Path

import pytest

from exactchristoffel.cli import run
from tests.support.tables import BODY, LABELLED


@pytest.mark.parametrize("name", ["iris.data", "run.DAT", "table.tab", "samples"])
def test_the_command_knows_a_table(name, capsys):
    Path(name).write_text(BODY + "NA,1")
    assert run(["moments", name, "-n", "1", "--missing", "drop"]) == 0
    assert capsys.readouterr().out == "mass = 6\nE[1] = 1\nE[x1] = 5/2\nE[x2] = 4\n"


def test_score_leaves_the_score_of_a_dropped_row_empty(capsys):
    Path("clean.csv").write_text(LABELLED)
    assert run(["score", "clean.csv", "-n", "1", "--columns", "a,b"]) == 0
    header, *scored = capsys.readouterr().out.splitlines()
    Path("data.csv").write_text(LABELLED.replace("s1", "s0,NA,1\ns1") + "Total,15,25")
    keys = 'columns = "a b"\nmissing = "drop"\ntotals = "drop"'
    Path("model").write_text(f'type = "empirical"\ndata = "data.csv"\n{keys}')
    assert run(["score", "model", "-n", "1"]) == 0
    assert capsys.readouterr().out.splitlines() == [header, "s0,NA,1,", *scored, "Total,15,25,"]
