"""Build submissions from the real handouts, and grade them."""

import csv
import html
import re
from copy import deepcopy
from functools import cache
from pathlib import Path, PurePosixPath

import nbformat

from course.__main__ import main
from course.assignment import grade_id, role
from course.download import File
from course.marking import describe
from course.release import SOURCES, load
from course.roster import Student, Upload

NUMBERS = [1, 2, 3, 4, 5]
RELEASED = Path(__file__).with_name("released")  # as versions 1.0 and 2.0 wrote them


@cache
def course():
    return load()


def assignment(number):
    return course()[number - 1]


@cache
def stored_source(number):
    return nbformat.read(SOURCES / f"{assignment(number).name}.ipynb", as_version=4)


def source(number):
    return deepcopy(stored_source(number))


def cell(notebook, name):
    return next(each for each in notebook.cells if grade_id(each) == name)


def untouched(number):
    return deepcopy(assignment(number).handout)


def solved(number, student="Ana", handout=None, **answers):
    """The handout with the model's answers. An answer given here is code, or an (old, new) edit."""
    notebook = handout or untouched(number)
    for blank in notebook.cells:
        if role(blank).get("solution"):
            model = cell(stored_source(number), grade_id(blank))
            blank.source = model.source.replace("model answer", student.replace('"', '\\"'))
    for task, answer in answers.items():
        if task == "after":
            with_cells(notebook, answer)
        elif task.startswith("before "):
            insert(notebook, f"{task.removeprefix('before ')}-answer", answer)
        else:
            target = cell(notebook, f"{task}-answer")
            if isinstance(answer, tuple):
                assert answer[0] in target.source, answer
                answer = target.source.replace(*answer)
            target.source = answer
    return notebook


def insert(notebook, before, code):
    notebook.cells.insert(
        notebook.cells.index(cell(notebook, before)), nbformat.v4.new_code_cell(code)
    )
    return notebook


def with_cells(notebook, *code):
    notebook.cells += [nbformat.v4.new_code_cell(each) for each in code]
    return notebook


def as_bytes(notebook):
    return notebook if isinstance(notebook, bytes) else nbformat.v4.writes(notebook).encode()


def a_student(name="Ana", path=Path("nowhere"), **details):
    size = path.stat().st_size if path.exists() else 0
    file = File(PurePosixPath(f"{name}.ipynb"), size, 0, path)
    return Student(name, (Upload(file, "flat", name),), **details)


def lost(result):
    """The tasks that earned nothing."""
    return {task for task, mark in result.marks.items() if mark.points == 0}


def status(result):
    return describe(result.problems)


def read_csv(path, separator=","):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=separator))


def read_grades(out, separator=None):
    separator = separator or (";" if b'";"' in (out / "grades.csv").read_bytes() else ",")
    return {row["student"]: row for row in read_csv(out / "grades.csv", separator)}


def edit(out, student, separator=",", **cells):
    """Change a row as a spreadsheet would."""
    rows = read_grades(out)
    rows[student] |= cells
    with open(out / "grades.csv", "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[student]), delimiter=separator)
        writer.writeheader()
        writer.writerows(rows.values())


class Graded:
    """Hand in notebooks (or raw bytes) by student, and grade them with the real command."""

    def __init__(self, folder, number, notebooks, *options):
        self.number, self.options = number, options
        self.submissions, self.out = folder / "handed in", folder / "out"
        self.submissions.mkdir()
        for name, notebook in notebooks.items():
            (self.submissions / f"{name}.ipynb").write_bytes(as_bytes(notebook))
        self.files = self.read_files()
        self.grade()

    def read_files(self):
        return {path.name: path.read_bytes() for path in self.submissions.iterdir()}

    def grade(self):
        main(["grade", str(self.number), str(self.submissions), str(self.out), *self.options])
        self.rows = read_grades(self.out)

    def page(self, name):
        return (self.out / "feedback" / f"{name}.html").read_text(encoding="utf-8")

    def hint(self, name, task):
        title = next(each.title for each in assignment(self.number).tasks if each.name == task)
        rows = re.findall(r"<tr>.*?</tr>", self.page(name), re.DOTALL)
        return next(row for row in map(html.unescape, rows) if title in row)

    def lost(self, name):
        """The coding tasks that earned nothing. Every other must have earned all its points."""
        tasks = [task for task in assignment(self.number).tasks if task.check]
        row = self.rows[name]
        assert all(float(row[task.name]) in (0, task.points) for task in tasks)
        assert float(row["score"]) == sum(float(row[task.name]) for task in tasks)
        return {task.name for task in tasks if row[task.name] == "0"}
