"""A student's running notebook, which carries on after a cell or a call has to be killed."""

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from course import CourseError
from course.assignment import Assignment, definitions
from course.process import Limits, Process, Stopped
from kmeans_lib.selfcheck.hints import Mistake
from kmeans_lib.selfcheck.watching import Function, watch

# A reply may be forged, so a cause reaches the grades only if it is one of these.
CAUSES = (
    *("error", "syntax error", "timeout", "memory limit", "missing package"),
    *("not attempted", "missing function", "forbidden call"),
)


class Quoted(Mistake):
    """A hint that may hold any text that the student's code chose to put in it."""


@dataclass(frozen=True)
class Output:
    """What running a cell gave. Each thing shown is a kind (text, html, markdown) and content."""

    shown: tuple[tuple[str, str], ...] = ()
    error: str = ""
    cause: str = ""


class Session:
    """Runs cells and calls. After a kill it starts afresh, and replays the cells that ended."""

    def __init__(self, limits: Limits, assignment: Assignment) -> None:
        self.limits, self.assignment = limits, assignment
        self.deadline = time.monotonic() + limits.total_seconds
        self.history: list[tuple[Any, ...]] = []
        self.killed: set[str] = set()
        self.process: Process | None = None

    def ask(self, request: tuple[Any, ...], seconds: float) -> dict[str, Any]:
        """The worker's reply, with a known ``cause`` or none."""
        if time.monotonic() > self.deadline:
            raise Stopped("The notebook had used up all its time before this.", "timeout")
        try:
            if self.process is None:
                self.process = Process(self.limits, self.assignment.data)
                for earlier in self.history:
                    self.process.ask(earlier, self.limits.cell_seconds)
            reply = self.process.ask(request, seconds)
        except Stopped:
            self.process = None
            raise
        return reply if reply.get("cause") in CAUSES else reply | {"cause": ""}

    def tell(self, *request: Any) -> None:
        """Make a change to the namespace, which a later kill will not undo."""
        with suppress(Stopped):
            self.ask(request, self.limits.cell_seconds)
            self.history.append(request)

    def restart(self) -> None:
        """Begin again with an empty namespace."""
        self.history.clear()
        self.tell("restart")

    def run(self, code: str, showing: bool = False) -> Output:
        """Run a cell. Of one that has had to be killed, only the definitions are ever run."""
        safe = definitions(code) if code in self.killed else code
        try:
            reply = self.ask(("cell", safe, showing), self.limits.cell_seconds)
        except Stopped as stop:
            if code not in self.killed:
                self.killed.add(code)
                self.run(code)
            return Output(error=str(stop), cause=stop.cause)
        self.history.append(("cell", safe, False))
        shown = tuple((str(kind), str(content)) for kind, content in reply.get("shown", ()))
        return Output(shown, str(reply.get("error", "")), reply["cause"])

    def text_of(self, variable: str) -> str:
        """A variable's value as text, or an empty string if it has none."""
        try:
            return str(self.ask(("text_of", variable), self.limits.seconds).get("answer"))
        except Stopped:
            return ""

    def close(self) -> None:
        """End the worker."""
        if self.process is not None:
            self.process.close()


@dataclass
class RemoteFunction:
    """Stands in for a student's function, so that a test can call it from outside the sandbox."""

    session: Session
    name: str
    banned: tuple[str, ...] = ()
    first_arguments: tuple[Any, ...] = ()

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if keywords:
            raise CourseError(f"A test must pass the arguments of {self.name} by position.")
        self.first_arguments = self.first_arguments or arguments
        seconds = self.session.limits.seconds
        # The worker stops an ordinary loop itself, which saves a restart. Give it time to.
        reply = self.session.ask(("call", self.name, self.banned, seconds, arguments), seconds + 2)
        if "error" in reply:
            raise Quoted(str(reply["error"]), reply["cause"])
        return reply.get("answer")


@watch.register
def watch_remote(function: RemoteFunction, *banned: str) -> Function:
    """The worker does the watching. The self-check's bans stay on for the hidden tests."""
    function.banned = banned
    return function
