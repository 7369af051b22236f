"""Mark the coding tasks. The tests run here, outside the process that holds the student's code.

A notebook is run from the top up to three times:

1. As "Restart and run all" runs it, with each self-check where it stands.
2. With the hidden tests. A task that fails in its place is also tried straight after the cell
   that defines it, and at the end of the notebook.
3. If a task still fails, with every earlier function either kept as it was when it passed, or
   replaced by the model's.

Only the first run may show anything that the student's code says, since by the second that code
has seen hidden inputs.
"""

import io
import re
from collections.abc import Iterator
from contextlib import redirect_stdout
from typing import NamedTuple

from course import CourseError
from course.assignment import PERSONAL_DATA, Assignment, Task
from course.roster import Student
from course.session import Output, Quoted, RemoteFunction, Session
from course.submission import Cell
from kmeans_lib.selfcheck.hints import Mistake

UNSEEN = "It passes the self-check, but not on other data. Read the task's rules again."
FOLLOWED = "Correct, once the earlier tasks are put right. An earlier mistake costs you only once."
DISORDERED = (
    "Correct, though it fails where its self-check stands when the notebook is run from the top. "
    "A cell is out of order, or a name is reused. It earns its points."
)
ALSO = " It also fails once the earlier tasks are put right."
BLANK = ("not attempted", "missing function")
SLOW_TO_FAIL = ("timeout", "memory limit", "disk limit", "process limit", "crash")


class Mark(NamedTuple):
    """A task's points (None until a person gives them), and what to tell student and teacher."""

    points: float | None
    hint: str = ""
    cause: str = ""


class Examiner:
    """Runs a notebook's cells, and its tests against stand-ins for the student's functions."""

    def __init__(self, assignment: Assignment, session: Session, cells: list[Cell]) -> None:
        self.session, self.cells = session, cells
        self.setup = assignment.setup
        self.tasks = [task for task in assignment.tasks if task.check]
        names = assignment.set_up()
        for task in self.tasks:
            names |= {name: RemoteFunction(session, name) for name in task.functions}
        self.names = {task: dict(names) for task in self.tasks}
        tests = {cell.name: index for index, cell in enumerate(cells) if cell.kind == "test"}
        self.place = {task: tests[task.name] for task in self.tasks}
        self.faults: dict[Task, Mistake | None] = {}
        self.passes: dict[Task, Mark] = {}
        # An assignment with personal data makes it again once the student's id is settled.
        making = [index for index, cell in enumerate(cells) if cell.name == PERSONAL_DATA]
        self.data_place = max(making, default=None)
        self.make_data = assignment.cells[PERSONAL_DATA].source if making else ""
        self.refused_id: str | None = None

    def fault(self, task: Task, test: str) -> Mistake | None:
        """What goes wrong in a test, if anything."""
        try:
            with redirect_stdout(io.StringIO()):
                exec(test, self.names[task])
        except Mistake as mistake:
            return mistake
        except CourseError:
            raise
        except NameError as error:  # A student's own errors arrive as mistakes.
            raise CourseError(
                f"The test {task.name!r} cannot run: {error}. A test can use only the names from "
                "the cell whose id is setup, and the functions that the answer cells define."
            ) from None
        except AssertionError as error:
            return Quoted(str(error) or "It fails the check.")
        except Exception as error:
            return Mistake(f"The check could not use this result ({type(error).__name__}).")
        return None

    def hidden_fault(self, task: Task) -> Mistake | None:
        """Whether the hidden tests fail, without a word of what they hold."""
        fault = self.fault(task, task.after_check)
        return Mistake(UNSEEN, fault.cause or "fails only hidden tests") if fault else None

    def any_fault(self, task: Task) -> Mistake | None:
        """What goes wrong in the self-check, or else in the hidden tests."""
        return self.fault(task, task.check) or self.hidden_fault(task)

    def use_id(self, student_id: str) -> None:
        """Give the tests the id to mark by."""
        for names in self.names.values():
            names["student_id"] = student_id

    def settle_id(self, student: Student) -> None:
        """Carry on with the notebook's id if it is the student's own, or else with their name."""
        student_id = self.session.text_of("student_id")
        if not student.owns(student_id):
            self.refused_id, student_id = student_id, student.name
        self.use_id(student_id)
        self.make_data = f"student_id = {student_id!r}\n{self.make_data}"
        self.session.run(self.make_data)

    def own_run(self, student: Student) -> list[tuple[Cell, Output]]:
        """The first run. Returns what each cell showed."""
        tasks, outputs = {place: task for task, place in self.place.items()}, []
        self.use_id(student.name)
        for place, cell in enumerate(self.cells):
            if task := tasks.get(place):
                self.faults[task] = self.fault(task, task.check)
            else:
                runs = cell.kind == "code"
                outputs.append((cell, self.session.run(cell.source, True) if runs else Output()))
            if place == self.data_place:
                self.settle_id(student)
        return outputs

    def rerun(self) -> Iterator[int]:
        """Run the notebook from the top, and pause after each cell with its position."""
        self.session.restart()
        for place, cell in enumerate(self.cells):
            if cell.kind == "code":
                self.session.run(cell.source)
            if place == self.data_place:
                self.session.run(self.make_data)
            yield place

    def chances(self, task: Task) -> set[int]:
        """The positions at which the second run may try a task."""
        own, fault = self.place[task], self.faults[task]
        pattern = rf"^(def +)?({'|'.join(task.functions)}) *[(=]"
        defining = [
            place
            for place, cell in enumerate(self.cells)
            if cell.kind == "code" and re.search(pattern, cell.source, re.MULTILINE)
        ]
        if fault and fault.cause in SLOW_TO_FAIL and len(defining) < 2:
            return set()
        # The end is worth a try if the student added a cell, or something was not yet defined.
        added = any(cell.kind == "code" and not cell.name for cell in self.cells[own:])
        changed = added or len(defining) > 1 or isinstance(fault, Quoted)
        end = {len(self.cells) - 1} if changed else set()
        return (end | set(defining[:1])) - {own - 1, own} if fault else end | {own}

    def hidden_run(self) -> None:
        """The second run."""
        chances = {task: self.chances(task) for task in self.tasks}
        for place in self.rerun():
            for task in [task for task, places in chances.items() if place in places]:
                chances[task].remove(place)
                before = self.faults[task]
                in_place = place == self.place[task]
                fault = self.hidden_fault(task) if in_place else self.any_fault(task)
                if not fault:
                    right = Mark(task.points, "Correct.")
                    moved = Mark(task.points, DISORDERED, "right only out of order")
                    self.passes[task], self.place[task] = right if in_place else moved, place
                    del chances[task]
                elif in_place:
                    self.faults[task] = fault
                elif before and before.cause in BLANK and fault.cause not in BLANK:
                    # Their real attempt is not in the answer cell.
                    broken = Mistake("The version outside the answer cell fails.", fault.cause)
                    self.faults[task] = broken if isinstance(fault, Quoted) else fault
                    self.place[task] = max(place, self.place[task])
            if not any(chances.values()):
                break

    def mended_run(self) -> None:
        """The third run."""
        last = max((i for i, task in enumerate(self.tasks) if task not in self.passes), default=0)
        places, reached = self.rerun(), -1
        models, mended = self.setup, False
        for task in self.tasks[: last + 1] if last else ():
            while reached < self.place[task]:
                reached = next(places)
            models += f"\n{task.model}"
            if task not in self.passes and task is not self.tasks[0]:
                self.retry(task, mended)
            fault = None if task in self.passes else self.faults[task]
            for name in task.functions if task is not self.tasks[last] else ():
                if fault:
                    examples = self.names[task][name].first_arguments
                    runs = fault.cause not in (*SLOW_TO_FAIL, "forbidden call")
                    self.session.tell("mend", name, models, examples, runs)
                    mended = True
                else:
                    self.session.tell("pin", name)

    def retry(self, task: Task, mended: bool) -> None:
        """Try a failed task on top of sound earlier ones, some of them ``mended`` by the model."""
        before = self.faults[task]
        if not before or (before.cause in SLOW_TO_FAIL and not mended):
            return
        self.session.run(self.make_data)
        fault = self.any_fault(task)
        if not fault:
            moved = Mark(task.points, DISORDERED, "right only out of order")
            self.passes[task] = Mark(task.points, FOLLOWED) if mended else moved
        elif mended and not isinstance(fault, Quoted):
            self.faults[task] = fault
        elif mended and str(fault) != str(before):
            self.faults[task] = Quoted(f"{before}{ALSO}", before.cause)

    def marks(self) -> dict[str, Mark]:
        """Every coding task's mark, once ``own_run`` has been made."""
        self.hidden_run()
        self.mended_run()
        failures = {
            task: Mark(0, str(fault), fault.cause) for task, fault in self.faults.items() if fault
        }
        return {task.name: (failures | self.passes)[task] for task in self.tasks}
