"""Turn each source notebook, in nbgrader's format, into its handout and its tasks.

The book's build runs this, so it needs nothing but nbformat.
"""

import re
import shutil
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from textwrap import indent

import nbformat
from nbformat import NotebookNode

from course import CourseError
from course.assignment import (
    DATA_FOLDER,
    Assignment,
    Task,
    checksum,
    definitions,
    grade_id,
    is_locked,
    role,
)

SOURCES = Path(__file__).parent.parent / "book" / "assignments"
STUBS = {"code": "# YOUR CODE HERE\nraise NotImplementedError()", "markdown": "YOUR ANSWER HERE"}
COLUMNS = (
    *("student", "platform_id", "late", "score", "max_score"),
    *("status", "penalty", "comment", "run"),
)
MARKER = re.compile(r"^\W*(begin|end)[ _-]+(solu|hidden|mark ?s).*", re.IGNORECASE | re.MULTILINE)


def region(name: str) -> str:
    """A pattern for the lines from one marker to its partner, and the first one's indent."""
    return rf"(?m:^([ \t]*).*BEGIN {name}(?s:.*?)END {name}.*)"


def blank(cell: NotebookNode) -> str:
    """A cell's text without its solutions, hidden tests or mark schemes."""
    text = cell.source
    if role(cell).get("solution"):
        stub = STUBS.get(cell.cell_type, "")
        text, found = re.subn(region("SOLUTION"), lambda match: indent(stub, match[1]), text)
        text = text if found else stub
    for name in ("HIDDEN TESTS", "MARK SCHEME"):
        text = re.sub(rf"\n?{region(name)}", "", text)
    # A marker that is left over would publish what it was meant to hide.
    if marker := MARKER.search(text):
        raise ValueError(
            f"the marker {marker[0].strip()!r} is misspelt, has no partner, "
            "or is outside an answer cell"
        )
    return text


def make_handout(source: NotebookNode) -> NotebookNode:
    """The notebook that students receive."""
    handout, names = deepcopy(source), set()
    handout.metadata.pop("celltoolbar", None)
    for cell in handout.cells:
        cell.source = blank(cell)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        for name in list(cell.get("attachments", ())):
            if f"attachment:{name}" not in cell.source:
                del cell.attachments[name]
        if is_locked(cell) or role(cell).get("solution"):
            if not grade_id(cell) or grade_id(cell) in names:
                raise ValueError(f"the cell id {grade_id(cell)!r} is empty, or is used twice")
            if role(cell).get("grade") and "points" not in role(cell):
                raise ValueError(f"the cell {grade_id(cell)!r} has no points")
            names.add(grade_id(cell))
            cell.metadata.deletable = False
            if is_locked(cell):
                cell.metadata.editable = False
            role(cell).update(checksum=checksum(cell), cell_type=cell.cell_type)
    return handout


def find_tasks(source: NotebookNode, handout: NotebookNode) -> Iterator[Task]:
    """Each graded cell, with the question and the answer cells that lead up to it."""
    question = model = stubs = ""
    for cell, released in zip(source.cells, handout.cells, strict=True):
        if role(cell).get("grade"):
            name, points = grade_id(cell), cell.metadata.nbgrader.points
            if name in COLUMNS:
                raise ValueError(f"grades.csv has a column {name!r} already: use another cell id")
            if role(cell).get("solution"):
                yield Task(name, points, question)
            elif cell.cell_type == "code":
                functions = tuple(re.findall(r"^def (\w+)", stubs, re.MULTILINE))
                yield Task(name, points, question, released.source, cell.source, model, functions)
            else:
                raise ValueError(f"make {name!r} a manually graded answer, not a task cell")
            model = stubs = ""
        elif role(cell).get("solution"):
            model += definitions(cell.source) + "\n"
            stubs += released.source + "\n"
        elif cell.cell_type == "markdown":
            question = released.source


def load(folder: Path = SOURCES) -> list[Assignment]:
    """Every assignment whose source is in the folder."""
    assignments = []
    for path in sorted(folder.glob("*.ipynb")):
        try:
            source = nbformat.read(path, as_version=4)
            handout = make_handout(source)
            tasks = tuple(find_tasks(source, handout))
            assignments.append(Assignment(path.resolve(), handout, tasks))
        except (ValueError, nbformat.ValidationError) as error:
            raise CourseError(f"Cannot release {path}: {error}") from error
    if not assignments:
        raise CourseError(f"There are no source notebooks in {folder}.")
    return assignments


def release(sources: Path, out: Path) -> list[Path]:
    """Write the handouts and any data that go with them, and return their paths."""
    if out.resolve() in (sources.resolve(), SOURCES.resolve()):
        raise CourseError("Handouts would overwrite their sources. Choose another folder.")
    handouts = {
        out / f"{assignment.name}.ipynb": assignment.handout for assignment in load(sources)
    }
    out.mkdir(parents=True, exist_ok=True)
    for path, handout in handouts.items():
        nbformat.write(handout, path)
    if not (sources / DATA_FOLDER).is_dir():
        return list(handouts)
    return [
        *handouts,
        shutil.copytree(sources / DATA_FOLDER, out / DATA_FOLDER, dirs_exist_ok=True),
    ]
