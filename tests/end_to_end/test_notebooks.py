"""Each notebook is stored with its outputs, and running it gives the same text again."""

from pathlib import Path

import pytest

from tests.support.programs import ALL_TESTS

NOTEBOOKS = sorted((Path(__file__).parents[2] / "notebooks").glob("*.ipynb"))


def texts(notebook):
    """Cells that print other packages' results, which vary with their versions, have the tag `varies`."""
    return [
        "".join(
            out.get("text", "") + out.get("data", {}).get("text/plain", "")
            for out in cell.outputs
            if out.get("name") != "stderr"
        )
        for cell in notebook.cells
        if cell.cell_type == "code" and "varies" not in cell.metadata.get("tags", ())
    ]


@pytest.mark.skipif(not ALL_TESTS, reason="needs the extra `notebooks`; .ci/run runs it")
@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_the_stored_outputs_are_current(path, monkeypatch):
    import nbclient
    import nbformat

    monkeypatch.delenv("MPLBACKEND")
    notebook = nbformat.read(path, as_version=4)
    stored = texts(notebook)
    assert any(stored)
    assert texts(nbclient.execute(notebook, timeout=600)) == stored
