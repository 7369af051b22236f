"""Execute notebooks and store their text outputs: ``python -m tools.refresh [NOTEBOOK ...]``."""

import sys
from copy import deepcopy
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from tools.notebooks import (
    INSTALL_TAG,
    execute,
    install_cell,
    library_source,
    notebooks,
    repository_url,
    tags,
)
from tools.outputs import store

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3", "file_extension": ".py"},
}


def fill(notebook: NotebookNode) -> None:
    """Write the cells that no author edits: the install check and the library's functions."""
    cells = [cell for cell in notebook.cells if INSTALL_TAG not in tags(cell)]
    for cell in cells:
        cell.source = library_source(cell) or cell.source
    first_code = [cell.cell_type for cell in cells].index("code")
    cells.insert(first_code, install_cell(repository_url()))
    notebook.cells = cells


def refresh(path: Path) -> None:
    """Fill the notebook, run it, and save it without pictures or HTML."""
    notebook = nbformat.read(path, as_version=4)
    fill(notebook)
    execute(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    store(deepcopy(notebook), str(path))
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        if "answer" in tags(cell):
            cell.metadata["collapsed"] = True  # JupyterLab keeps the output back until it is run.
        for output in cell.get("outputs", []):
            if "data" in output:
                output.data = {"text/plain": output.data["text/plain"]}
                output.metadata = {}
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or notebooks()):
        print(path, flush=True)
        refresh(path)
