"""Grade a class with the real command: ``python -m benchmarks.grading [--students 100] [N ...]``.

Every third student has a first task that fails, so that the later ones are marked again on top of
the model's. A class of more than 22 also has one notebook that loops without end, and one that
takes all the memory that it can. The loop costs up to a minute of one core, whatever the class.
"""

import argparse
import subprocess
import sys
import time
import zipfile
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from benchmarks.timing import header, row
from course.assignment import Assignment, grade_id, role
from course.release import SOURCES, load
from course.sheets import Sheet

STUDENTS = 20
ENDLESS = "while True: pass"
GREEDY = "hoard = [np.ones(10**7) for _ in range(1000)]"
WRONG = "return 0"


def hand_in(assignment: Assignment, students: int, path: Path) -> None:
    """Write a zip as Canvas would."""
    source = nbformat.read(SOURCES / f"{assignment.name}.ipynb", as_version=4)
    with zipfile.ZipFile(path, "w") as archive:
        for student in range(students):
            fault = {20: ENDLESS, 22: GREEDY}.get(student, WRONG if student % 3 == 0 else "")
            notebook = deepcopy(assignment.handout)
            for cell, model in zip(notebook.cells, source.cells, strict=True):
                if role(cell).get("solution"):
                    cell.source = model.source.replace("model answer", f"s{student}")
                if grade_id(cell) == f"{assignment.tasks[0].name}-answer":
                    cell.source = cell.source.replace("### BEGIN SOLUTION", fault)
            name = f"s{student}_{1000 + student}_{5000 + student}_work.ipynb"
            archive.writestr(name, nbformat.writes(notebook))


def main(numbers: tuple[str, ...] = (), students: int = STUDENTS) -> None:
    """Print the time for each assignment."""
    header("Assignment", "Submissions", "Seconds", "Every automatic point")
    for assignment in [each for each in load() if each.number in numbers or not numbers]:
        with TemporaryDirectory() as folder:
            download, out = Path(folder, "submissions.zip"), Path(folder, "out")
            hand_in(assignment, students, download)
            command = [sys.executable, "-m", "course", "grade", assignment.number, download, out]
            start = time.perf_counter()
            subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL)
            seconds = time.perf_counter() - start
            scores = [float(each["score"]) for each in Sheet.read(out / "grades.csv").rows]
            most = sum(task.points for task in assignment.tasks if task.check)
            row(assignment.number, len(scores), round(seconds), scores.count(most))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("numbers", nargs="*", help="the default is every assignment")
    parser.add_argument("--students", type=int, default=STUDENTS)
    options = parser.parse_args()
    main(tuple(options.numbers), options.students)
