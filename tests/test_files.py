"""Files are replaced whole or not at all."""

import os
from pathlib import Path

import pytest

from exactchristoffel.files import replacing, write_text


def test_a_draft_lies_beside_its_target_and_is_cleared_away():
    Path("plain.txt").write_text("")
    write_text("out.txt", "earlier")
    assert Path("out.txt").stat().st_mode == Path("plain.txt").stat().st_mode
    with pytest.raises(KeyError), replacing("out.txt") as draft:
        draft.write_text("half")
        raise KeyError
    assert draft.parent == Path.cwd().resolve()
    assert sorted(os.listdir()) == ["out.txt", "plain.txt"]
    assert Path("out.txt").read_text() == "earlier"
