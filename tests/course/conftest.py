"""One worker for all the tests that are about marks, since starting Python is most of the cost."""

from dataclasses import replace

import pytest

from course import batch
from course.assignment import grade_id
from course.marking import mark
from course.process import Limits
from course.session import Session
from tests.course.notebooks import a_student, as_bytes, assignment, course, source

LIMITS = Limits(seconds=5, megabytes=1024, sandboxed=False)


@pytest.fixture(scope="session")
def lend_session():
    """Gives a new session, with an empty namespace, in the same real worker."""
    last = Session(LIMITS, assignment(1))

    def lend(limits, assignment):
        nonlocal last
        process, last = last.process, Session(replace(limits, sandboxed=False), assignment)
        last.process = process
        last.restart()
        return last

    yield lend
    Session.close(last)


@pytest.fixture(scope="session")
def marked(lend_session, tmp_path_factory):
    """Marks a notebook. The given cells that only show evidence are left out, unless asked for."""
    path = tmp_path_factory.mktemp("marked") / "notebook.ipynb"

    def marked(number, notebook, student="Ana", evidence=False):
        path.write_bytes(as_bytes(notebook))
        session = lend_session(LIMITS, assignment(number))
        if not evidence:
            slow = ("description", "evidence", "topics", "comparison")
            session.killed = {
                each.source for each in source(number).cells if grade_id(each) in slow
            }
        return mark(a_student(student, path), assignment(number), course(), session)

    return marked


@pytest.fixture
def shared_worker(lend_session, monkeypatch):
    """Makes the command use that worker too. Returns the options that it then needs."""

    def session(limits, assignment):
        lent = lend_session(limits, assignment)
        lent.close = lambda: None
        return lent

    monkeypatch.setattr(batch, "Session", session)
    return "--jobs", "1", "--sandbox", "off"
