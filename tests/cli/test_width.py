import pytest

import exactchristoffel as ec
from exactchristoffel.cli import run
from exactchristoffel.formats.model import read_example


def test_the_width_is_that_of_export(capsys):
    function = ec.christoffel(read_example("hourglass").measure, 3)
    line = "polynomial --example hourglass -n 3 --format latex-document --width 6cm"
    assert run(line.split()) == 0
    narrow = ec.export(function, "latex-document", width="6cm")
    assert capsys.readouterr().out == narrow + "\n"
    assert narrow != ec.export(function, "latex-document")


@pytest.mark.parametrize("command", ["gamma -n 1", "moments -n 1 --matrix", "tree", "verify -n 1"])
def test_each_command_that_writes_latex_reads_the_width(command, capsys):
    assert run(f"{command} --example product --format latex --width wide".split()) == 2
    assert "the width must be a length" in capsys.readouterr().err
