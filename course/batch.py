"""Grade a whole download, several notebooks at a time, and write everything that comes of it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from joblib import Parallel, delayed
from tqdm import tqdm

from course import CourseError, reports, roster, sandbox
from course.assignment import Assignment
from course.download import list_files
from course.export import Export, read_export
from course.gradebook import Gradebook
from course.marking import Result, mark, unmarked
from course.process import Limits
from course.reports import Graded
from course.roster import Student
from course.session import Session
from course.submission import is_other_work

# The last export given is kept, so that no later run leaves a stale file to upload.
KEPT_EXPORT = ".export.csv"


@dataclass(frozen=True)
class Job:
    """What the teacher asked for."""

    assignment: Assignment
    course: Sequence[Assignment]
    submissions: Path
    out: Path
    limits: Limits
    at_once: int = 1
    export: Path | None = None
    column: str = ""
    flat: bool = False


def mark_safely(student: Student, job: Job) -> tuple[str, Result]:
    """The student's key and result. Whatever goes wrong is theirs alone."""
    try:
        with closing(Session(job.limits, job.assignment)) as session:
            return student.key, mark(student, job.assignment, job.course, session)
    except CourseError:
        raise
    except Exception as error:
        status = f"grader error, so mark by hand: {type(error).__name__}"
        return student.key, unmarked(job.assignment, status, points=None)


def mark_all(students: list[Student], job: Job) -> dict[str, Result]:
    """Each student's result. The tests redirect output, so they get processes of their own."""
    parallel = Parallel(
        min(job.at_once, len(students)), return_as="generator_unordered", batch_size=1
    )
    marking = parallel(
        delayed(mark_safely)(roster.introduce(student, students), job) for student in students
    )
    return dict(tqdm(marking, desc="Grading", total=len(students), unit=" notebooks", disable=None))


def label(name: str, platform_id: str) -> str:
    """A name that tells namesakes apart."""
    return f"{name} ({platform_id})" if platform_id else name


def write_upload(export: Export, graded: list[Graded], job: Job) -> dict[str, list[str]]:
    """Write the file that the platform imports. Returns who is not in it, under each reason."""
    export.sheet.write(job.out / KEPT_EXPORT)
    entries = [export.find(each.student) for each in graded]
    claims = Counter(entry.id for entry in entries if entry)
    unknown = []
    for each, entry in zip(graded, entries, strict=True):
        if not entry or claims[entry.id] > 1:
            unknown.append(label(each.student.name, each.student.id))
        elif not each.waiting:
            export.fill(entry, each.score, job.assignment.points, each.row.get("comment", ""))
    export.write(job.out / "upload.csv")
    return {
        "Handed in nothing": [label(e.name, e.id) for e in export.enrolled if e.id not in claims],
        "No mark in upload.csv, as they match no one student in the gradebook": unknown,
    }


def grade(job: Job) -> tuple[list[Graded], dict[str, list[str]]]:
    """Fill the ``out`` folder. Returns what was graded, and lists of names under headings."""
    if job.submissions.resolve() == job.out.resolve():
        raise CourseError("Choose a separate folder for the grades.")
    # Faults in the teacher's files should be reported now, not after the wait.
    exported = job.export or job.out / KEPT_EXPORT
    files = list_files(job.submissions, job.out, exported)
    other_work = partial(is_other_work, wanted=job.assignment, course=job.course)
    students = roster.find_students(files, job.flat, other_work)
    export = None
    if job.export or exported.exists():
        export = read_export(exported, job.column, job.assignment)
        students = export.enrol(students)
        print(f"The marks will go in the gradebook's column {export.column!r}.")
    Gradebook(job.out, job.assignment)
    job.assignment.set_up()
    sandbox.compile_imports()
    job.out.mkdir(parents=True, exist_ok=True)

    results = mark_all(students, job)

    gradebook = Gradebook(job.out, job.assignment)  # Read again, for marks typed in the meantime.
    graded = [Graded(s, results[s.key], gradebook.enter(s, results[s.key])) for s in students]
    gradebook.write({student.key for student in students})
    notes = {
        "Late": [
            f"{label(s.name, s.id)}, {s.late}".removesuffix(", late") for s in students if s.late
        ]
    }
    notes |= write_upload(export, graded, job) if export else {}
    reports.write_feedback(job.out, job.assignment, graded)
    reports.write_class_pages(job.out, job.assignment, graded, notes)
    return graded, notes
