"""The notebooks run from top to bottom, and are committed with outputs fit to be read."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parent.parent / "notebooks").glob("*.ipynb"))
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def pictures(notebook):
    return sum("image/png" in output.get("data", ()) for output in outputs(notebook))


def test_there_are_notebooks():
    assert len(NOTEBOOKS) >= 5


@each_notebook
def test_it_is_committed_executed(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    for output in outputs(notebook):
        text = output.get("text") or output.get("data", {}).get("text/plain", "")
        assert output.output_type != "error"
        assert not re.search(r"site-packages|/(home|tmp|Users|work)/", text)


@each_notebook
def test_it_runs(path, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")  # the kernel has its own, which shows figures
    notebook = nbformat.read(path, 4)
    committed = pictures(notebook)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    assert pictures(notebook) == committed
    assert [o.text for o in outputs(notebook) if "Warning" in o.get("text", "")] == []
