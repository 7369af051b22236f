"""The command line: ``python -m course assignments`` and ``python -m course grade``."""

import argparse
import math
import sys
from pathlib import Path

from course import CourseError
from course.release import SOURCES, load, release


def path(text: str) -> Path:
    """A path, which may start with a tilde that no shell has expanded."""
    return Path(text).expanduser()


def positive(text: str) -> float:
    """A number above zero."""
    if not 0 < float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def parser() -> argparse.ArgumentParser:
    """Both commands and their options."""
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--sources", type=path, default=SOURCES, help="folder of source notebooks")
    main = argparse.ArgumentParser(prog="python -m course")
    commands = main.add_subparsers(dest="command", required=True)

    handouts = commands.add_parser("assignments", parents=[shared], help="write the handouts")
    handouts.add_argument("--out", type=path, default=Path("_build/assignments"))

    add = commands.add_parser("grade", parents=[shared], help="grade a class").add_argument
    add("assignment", help="its number")
    add("submissions", type=path, help="a download from Canvas or Moodle, a flat folder, or a zip")
    add("out", type=path, help="the folder for grades.csv and the feedback")
    add("--gradebook", type=path, help="Canvas's gradebook export, or Moodle's grading worksheet")
    add("--column", default="", help="the gradebook's column for these marks")
    add("--flat", action="store_true", help="take file names as they are, not as a platform's")
    add("--seconds", type=positive, default=5.0, help="for a call; a cell gets triple")
    add("--megabytes", type=positive, default=1024, help="memory for each student")
    add("--jobs", type=positive, help="students to grade at once")
    add("--sandbox", choices=["require", "auto", "off"], help="only off grades without one")
    return main


def grade(options: argparse.Namespace) -> None:
    """Grade a class, and list the students who need a look."""
    # Imported here, so that the book can be built without the packages that grading needs.
    from joblib import cpu_count

    from course import batch, sandbox
    from course.process import Limits

    course = load(options.sources)
    wanted = [each for each in course if options.assignment in (each.number, each.name)]
    if len(wanted) != 1:
        names = ", ".join(each.name for each in course)
        raise CourseError(
            f"Give the number of one assignment, not {options.assignment!r}: {names}."
        )
    sandboxed = options.sandbox != "off"
    if sandboxed and (obstacle := sandbox.why_unavailable()):
        raise CourseError(f"Nothing was graded: {obstacle}\n{sandbox.HOW_TO_GET_ONE}")
    print(sandbox.ISOLATED if sandboxed else sandbox.NOT_ISOLATED, flush=True)

    job = batch.Job(
        assignment=wanted[0],
        course=course,
        submissions=options.submissions,
        out=options.out,
        limits=Limits(options.seconds, math.ceil(options.megabytes), sandboxed),
        at_once=math.ceil(options.jobs or min(cpu_count(), 4)),
        export=options.gradebook,
        column=options.column,
        flat=options.flat,
    )
    graded, notes = batch.grade(job)
    for each in graded:
        if each.concerns:
            print(
                f"  {batch.label(each.student.name, each.student.id)!r}: {'; '.join(each.concerns)}"
            )
    for heading, listed in notes.items():
        if listed:
            print(f"{heading}: {', '.join(map(repr, listed))}")
    if waiting := sum(each.waiting for each in graded):
        print(f"Waiting for your marks, and so with no mark to upload yet: {waiting}.")
    print(
        f"Graded {len(graded)}. Start with {job.out / 'class.html'}; the marks are in grades.csv."
    )


def main(arguments: list[str] | None = None) -> None:
    """Run a command, and report the teacher's own mistakes without a traceback."""
    options = parser().parse_args(arguments)
    try:
        if options.command == "grade":
            grade(options)
        else:
            print(*release(options.sources, options.out), sep="\n")
    except ModuleNotFoundError as error:
        sys.exit(f'{error}. In the book\'s folder, run: pip install ".[course]"')
    except (CourseError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
