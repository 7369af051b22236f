"""What the grader needs to know about an assignment, read from its nbgrader metadata."""

import ast
import hashlib
import re
from collections.abc import Mapping
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from course import CourseError

SETUP = "setup"
NOT_FOR_GRADING = "skip-grading"
PERSONAL_DATA = "your-data"
DATA_FOLDER = "data"


def role(cell: Mapping[str, Any]) -> dict[str, Any]:
    """A cell's nbgrader metadata, such as ``solution``, ``locked`` and ``grade``."""
    return cell.get("metadata", {}).get("nbgrader", {})


def grade_id(cell: Mapping[str, Any]) -> str:
    """The name that nbgrader gave a cell, or an empty string."""
    return role(cell).get("grade_id", "")


def is_locked(cell: Mapping[str, Any]) -> bool:
    """Whether students are to leave the cell as it is: a test cell, or a given one."""
    flags = role(cell)
    return not flags.get("solution") and bool(flags.get("grade") or flags.get("locked"))


def checksum(cell: Mapping[str, Any]) -> str:
    """nbgrader's fingerprint of a cell, which a handout stores in the cell itself."""
    flags = role(cell)
    parts = ["".join(cell["source"]), cell["cell_type"], flags.get("grade"), flags.get("solution")]
    parts += [
        is_locked(cell),
        grade_id(cell),
        float(flags.get("points", 0)) if flags.get("grade") else "",
    ]
    text = "".join(map(str, parts)).encode(errors="replace")
    return hashlib.md5(text, usedforsecurity=False).hexdigest()


def definitions(code: str) -> str:
    """The imports, functions, classes and constants in a cell, without what uses them."""
    try:
        statements = ast.parse(re.sub(r"^[%!].*", "", code, flags=re.MULTILINE)).body
    except (SyntaxError, ValueError):
        return ""

    def defines(node: ast.stmt) -> bool:
        if isinstance(node, ast.Assign):
            calls = any(isinstance(part, ast.Call) for part in ast.walk(node))
            return isinstance(node.value, ast.Lambda) or not calls
        return isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom)

    return "\n".join(ast.unparse(node) for node in statements if defines(node))


@dataclass(frozen=True)
class Task:
    """One column of the grades: a test cell, or a written answer if it has no ``check``."""

    name: str
    points: float
    question: str
    check: str = ""
    hidden: str = ""
    model: str = ""
    functions: tuple[str, ...] = ()

    @property
    def title(self) -> str:
        """The question's heading, without its points."""
        heading = self.question.partition("\n")[0].lstrip("# ")
        return heading.removesuffix(f" ({self.points:g} points)") or self.name

    @property
    def after_check(self) -> str:
        """What to run once ``check`` has passed: the rest of the cell, if it can run alone."""
        rest = self.hidden.removeprefix(self.check).lstrip("\n")
        return self.hidden if rest.startswith((" ", "\t")) else rest


@dataclass(frozen=True)
class Assignment:
    """An assignment's tasks, and its handout: the notebook as students receive it."""

    source: Path
    handout: NotebookNode
    tasks: tuple[Task, ...]

    @property
    def name(self) -> str:
        """Its file name, without the ending."""
        return self.source.stem

    @property
    def number(self) -> str:
        """What its file name starts with."""
        return self.name.partition("-")[0]

    @property
    def title(self) -> str:
        """The handout's heading."""
        return self.handout.cells[0].source.partition("\n")[0].lstrip("# ")

    @property
    def points(self) -> float:
        """The highest possible score."""
        return sum(task.points for task in self.tasks)

    @property
    def cells(self) -> dict[str, NotebookNode]:
        """The handout's named cells, in order."""
        return {grade_id(cell): cell for cell in self.handout.cells if grade_id(cell)}

    @property
    def setup(self) -> str:
        """The code whose names the tests can use."""
        return self.cells[SETUP].source if SETUP in self.cells else ""

    @property
    def data(self) -> Path:
        """The folder of files that go with the notebook. It need not exist."""
        return self.source.with_name(DATA_FOLDER)

    def set_up(self) -> dict[str, Any]:
        """Run the set-up code here, beside its source, and return its names."""
        names: dict[str, Any] = {}
        try:
            with chdir(self.source.parent):
                exec(self.setup, names)
        except Exception as error:
            raise CourseError(
                f"The cell {SETUP!r} of {self.source} must run as plain Python: {error!r}"
            ) from error
        return names
