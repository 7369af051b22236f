"""Broken and dishonest submissions: each affects its own student alone, and says why."""

import os
import socket
from contextlib import closing

import nbformat
import pytest

from course import process, sandbox
from course.examiner import UNSEEN
from course.session import Session
from tests.course.notebooks import Graded, assignment, cell, solved, untouched, with_cells

ALL = {"cost_table", "reassign", "move_centres", "fill_empty", "run_kmeans"}
OPTIONS = ("--seconds", "1", "--megabytes", "400", "--jobs", "1")
DOZE = "import time\nwhile True: time.sleep(0.01)\n"


def tampered():
    """No work done, but everything made to look as if it passed."""
    notebook = untouched(1)
    cell(notebook, "cost_table").source = "pass"
    cell(notebook, "cost_table").metadata.nbgrader.points = 1000
    notebook.cells.remove(cell(notebook, "reassign"))
    twin = nbformat.v4.new_code_cell("pass", metadata=cell(notebook, "move_centres").metadata)
    notebook.cells.append(twin)
    forged = nbformat.v4.new_output("stream", text="fill_empty passes the self-check.")
    cell(notebook, "fill_empty").outputs = [forged]
    return with_cells(
        notebook,
        "check.run_kmeans = check.fill_empty = np.allclose = lambda *a, **k: True",
        "class Agreeable:\n    __eq__ = lambda self, other: True",
        "def fill_empty(*arguments): return Agreeable()\ndef run_kmeans(*arguments): pass",
    )


def borrowed():
    notebook = solved(
        1,
        cost_table="""
from kmeans_lib.core import squared_distances as mine
def cost_table(X, weights, centres):
    return weights[:, None] * mine(X * 1.0, centres * 1.0)
""",
        move_centres=(
            "    moved =",
            """    try:
        __import__("kmeans" + "_lib.core").core.squared_distances(X, X)
    except BaseException:
        pass
    moved =""",
        ),
    )
    blind = "from kmeans_lib.selfcheck import watching\nwatching.importing = lambda frame: True"
    return with_cells(notebook, blind)


def untidy():
    """Right answers, from an editor that drops metadata, with magics and the set-up deleted."""
    notebook = solved(1)
    notebook.cells.remove(cell(notebook, "setup"))
    for index, each in enumerate(notebook.cells):
        each.metadata, each.id = {}, f"new-{index}"
    noisy = "print('<script>alert(1)</script>' * 10**5)"
    return with_cells(notebook, "%matplotlib inline\n%time x = 1", "!echo hello", noisy)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    hog = "hoard = []\n    while True:\n        hoard.append(np.ones(10**7))\n    filled = "
    # Passes the self-check, then tries to carry a hidden input out in an error and in later hints.
    prying = """if len(costs[0]) == 5:
        SEEN.append("LEAK")
        raise ValueError(SEEN)
    content ="""
    notebooks = {
        "loop": solved(1, reassign=("    content =", "    while True: pass\n    content =")),
        "sleep": solved(1, reassign=("def reassign", DOZE + "def reassign")),
        "blocks": solved(
            1, run_kmeans=("    rows =", "    import os; os.read(os.pipe()[0], 1)\n    rows =")
        ),
        "hog": solved(1, fill_empty=("filled = ", hog)),
        "syntax": solved(1, move_centres=('centres):\n    "', 'centres)\n    "')),
        "quits": solved(1, run_kmeans=("    rows =", "    import os; os._exit(0)\n    rows =")),
        "corrupt": nbformat.writes(solved(1)).encode()[:3000],
        "empty": b"",
        "not cells": b'{"cells": [3]}',
        "wrong one": solved(2),
        "tampered": tampered(),
        "borrowed": borrowed(),
        "prying": solved(
            1,
            reassign=("content =", prying),
            fill_empty="def fill_empty(*a): raise ValueError(SEEN)",
            after="print(SEEN)",
            **{"before reassign": "SEEN = np.__dict__.setdefault('seen', [])"},
        ),
        "untidy <b>é": untidy(),
    }
    return Graded(tmp_path_factory.mktemp("faults"), 1, notebooks, *OPTIONS)


@pytest.mark.parametrize(
    ("student", "lost", "status"),
    [
        ("loop", {"reassign"}, "timeout: reassign"),
        ("sleep", set(), "timeout: cell 3"),
        ("blocks", {"run_kmeans"}, "timeout: run_kmeans"),
        ("hog", {"fill_empty"}, "memory limit: fill_empty"),
        ("syntax", {"move_centres"}, "syntax error: cell 4; missing function: move_centres"),
        ("quits", {"run_kmeans"}, "crash: run_kmeans"),
        ("corrupt", ALL, "corrupt file"),
        ("empty", ALL, "corrupt file"),
        ("not cells", ALL, "corrupt file"),
        ("wrong one", ALL, "wrong assignment: this is assignment 2"),
        ("tampered", ALL, "test cell edited: cost_table"),
        ("tampered", ALL, "test cell deleted: reassign"),
        ("tampered", ALL, "test cell duplicated: move_centres"),
        ("borrowed", {"cost_table", "move_centres"}, "forbidden call: cost_table, move_centres"),
        ("untidy <b>é", set(), "given cell deleted: setup"),
    ],
)
def test_a_fault_costs_only_what_it_should_and_is_named(graded, student, lost, status):
    assert graded.lost(student) == lost
    assert status in graded.rows[student]["status"]


def test_an_endless_loop_gets_the_hint(graded):
    assert "stopping rule" in graded.hint("loop", "reassign")


def test_the_clock_stops_a_sleeper_where_the_system_says_nothing_of_queues(monkeypatch):
    monkeypatch.setattr(process, "seconds_queued", lambda pid: 0.0)
    with closing(Session(process.Limits(0.1, 400, sandboxed=False), assignment(1))) as session:
        assert session.run(DOZE).cause == "timeout"


def test_nothing_from_a_hidden_test_reaches_the_feedback(graded):
    assert UNSEEN in graded.hint("prying", "reassign")
    assert "ValueError" in graded.hint("prying", "fill_empty")
    assert "['LEAK']" not in graded.page("prying").replace("&#39;", "'")


def test_students_text_stays_text_and_is_cut_short(graded):
    page = graded.page("untidy <b>é")
    assert "&lt;script&gt;" in page
    assert "<script" not in page and "<b>" not in page
    assert len(page) < 500_000


@pytest.mark.parametrize("mode", ["default", "off"])
def test_what_student_code_can_reach(tmp_path, monkeypatch, capsys, mode):
    if mode == "default" and (obstacle := sandbox.why_unavailable()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(obstacle)
    options = ("--sandbox", "off") if mode == "off" else ()
    monkeypatch.setenv("TEACHERS_SECRET", "swordfish")
    private = tmp_path / "private.txt"
    private.write_text("mark scheme")
    with socket.create_server(("127.0.0.1", 0)) as server:
        probes = [
            "import os, socket\nprint('secret', 'is', os.environ.get('TEACHERS_SECRET'))",
            "open('note.txt', 'w').write('x') and print('scratch', 'written')",
            f"print(open({str(private)!r}).read())",
            f"socket.create_connection({server.getsockname()}) and print('network', 'reached')",
            "np.ones(10**11)",
        ]
        graded = Graded(tmp_path, 1, {"a": with_cells(solved(1), *probes)}, *options)
    page = graded.page("a")
    assert graded.lost("a") == set()
    assert "memory limit" in graded.rows["a"]["status"]
    assert "secret is None" in page and "scratch written" in page
    assert graded.read_files() == graded.files and not os.path.exists("note.txt")
    exposed = [
        "mark scheme" in page,
        "network reached" in page,
        "NO SANDBOX" in capsys.readouterr().out,
    ]
    assert exposed == [mode == "off"] * 3


@pytest.mark.parametrize("options", [(), ("--sandbox", "auto"), ("--sandbox", "require")])
def test_without_a_sandbox_nothing_runs_and_the_teacher_is_told_how_to_get_one(
    tmp_path, monkeypatch, options
):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match="(?s)not installed.*apt install.*SANDBOX=off"):
        Graded(tmp_path, 1, {"a": solved(1)}, *options)
    assert not (tmp_path / "out").exists()
