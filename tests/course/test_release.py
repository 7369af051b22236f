"""Handouts hide what they should, and the self-checks work in a student's own Jupyter."""

import re
import subprocess
import sys
from copy import deepcopy
from pathlib import Path

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbgrader import preprocessors
from nbgrader.utils import is_solution

import kmeans_lib.selfcheck
from course import sandbox
from course.__main__ import main
from course.release import SOURCES, make_handout
from kmeans_lib.selfcheck import assignment1, assignment3, watching
from kmeans_lib.selfcheck.hints import Mistake
from tests.course.notebooks import NUMBERS, Graded, assignment, cell, solved, source, untouched


def secrets(number):
    """The longer lines of the solutions, the model's written answers and the hidden tests."""
    for each in source(number).cells:
        regions = re.findall(r"BEGIN [A-Z ]+\n(.*?)### END", each.source, re.DOTALL)
        if each.cell_type == "markdown" and is_solution(each):
            regions = each.source.split(". ")
        for region in regions:
            yield from (line.strip() for line in region.splitlines() if len(line.strip()) > 36)


def test_no_secret_reaches_the_handouts_the_library_or_the_guide(tmp_path):
    main(["assignments", "--out", str(tmp_path)])
    handouts = [nbformat.read(path, as_version=4) for path in sorted(tmp_path.iterdir())]
    public = [each.source for handout in handouts for each in handout.cells]
    files = [
        *Path(kmeans_lib.selfcheck.__file__).parent.glob("*.py"),
        SOURCES.parent / "teaching.md",
    ]
    text = "\n".join(public + [path.read_text(encoding="utf-8") for path in files])
    hidden = [line for number in NUMBERS for line in secrets(number)]
    assert len(handouts) == 5 and len(hidden) > 100
    assert [line for line in hidden if line in text] == []
    assert not any(each.get("outputs") for handout in handouts for each in handout.cells)


@pytest.mark.parametrize("number", NUMBERS)
def test_the_stated_points_are_the_real_points(number):
    assert f"**Points:** {assignment(number).points}," in untouched(number).cells[0].source
    for task in assignment(number).tasks:
        assert f"{task.title} ({task.points} points)" in task.question
        if not task.check:
            rubric = re.findall(r"^\| (\d+) \|", task.question, re.MULTILINE)
            assert sum(map(int, rubric)) == task.points


@pytest.mark.parametrize("number", NUMBERS)
def test_a_handout_is_what_nbgrader_would_make(number):
    notebook = source(number)
    notebook.cells[0].source += "\n=== BEGIN MARK SCHEME\nBe kind.\n=== END MARK SCHEME\nThe end."
    ours = make_handout(notebook)
    steps = (
        "CheckCellMetadata LockCells ClearSolutions ClearHiddenTests ClearMarkScheme ClearOutput"
    )
    for step in [*steps.split(), "ComputeChecksums"]:
        preprocessor = getattr(preprocessors, step)()
        preprocessor.enforce_metadata = False
        notebook, _ = preprocessor.preprocess(notebook, {})
    assert ours == notebook


def packages_loaded_by(code):
    listing = "import sys; print(*{name.partition('.')[0] for name in sys.modules})"
    printed = subprocess.check_output([sys.executable, "-"], input=f"{code}\n{listing}", text=True)
    return set(printed.split())


def test_releasing_loads_nothing_that_only_grading_needs(tmp_path):
    code = f"from course.__main__ import main; main(['assignments', '--out', {str(tmp_path)!r}])"
    assert not packages_loaded_by(code) & {
        "numpy",
        "nbgrader",
        "IPython",
        "psutil",
        "joblib",
        "nh3",
    }


def test_assignment_1_needs_numpy_alone():
    loaded = packages_loaded_by(
        "\n".join(c.source for c in source(1).cells if c.cell_type == "code")
    )
    assert "numpy" in loaded and not loaded & {"scipy", "sklearn", "pandas", "matplotlib", "numba"}


def test_a_misspelt_marker_stops_the_release(tmp_path):
    notebook = source(1)
    test = cell(notebook, "reassign")
    test.source = test.source.replace("BEGIN HIDDEN TESTS", "Begin hidden test")
    nbformat.write(notebook, tmp_path / "1-mine.ipynb")
    with pytest.raises(SystemExit, match="misspelt"):
        main(["assignments", "--sources", str(tmp_path), "--out", str(tmp_path / "out")])
    assert not (tmp_path / "out").exists()


def test_handouts_never_replace_their_sources(tmp_path):
    nbformat.write(source(1), tmp_path / "1-mine.ipynb")
    with pytest.raises(SystemExit, match="overwrite"):
        main(["assignments", "--sources", str(tmp_path), "--out", str(tmp_path)])


def test_a_student_sees_a_pass_or_just_the_hint_in_jupyter(tmp_path):
    notebook = solved(1, fill_empty=("labels.copy()", "labels"))
    NotebookClient(
        notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}
    ).execute()
    assert "passes" in cell(notebook, "cost_table").outputs[0].text
    (line,) = cell(notebook, "fill_empty").outputs[0].traceback
    assert line.startswith("Not yet. It modified its input")


def test_the_self_check_stops_an_endless_loop(monkeypatch):
    monkeypatch.setattr(watching, "SECONDS", 0.2)

    def run_kmeans(X, weights, start, max_iter):
        while True:
            np.mean(X)

    with pytest.raises(Mistake, match="stopping rule"):
        assignment1.run_kmeans(run_kmeans)


def test_the_self_check_explains_an_error_even_where_the_library_is_forbidden():
    with pytest.raises(Mistake, match="raised ZeroDivisionError"):
        assignment1.cost_table(lambda X, weights, centres: 1 / 0)


def test_a_teachers_own_task_is_graded_as_the_guide_says(tmp_path, shared_worker):
    guide = (SOURCES.parent / "teaching.md").read_text(encoding="utf-8")
    notebook = source(1)
    del notebook.cells[6:]
    answer, test = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)
    cell(notebook, "cost_table-answer").source, cell(notebook, "cost_table").source = answer, test
    nbformat.write(notebook, tmp_path / "6-mine.ipynb")
    counting = deepcopy(notebook)
    cell(counting, "cost_table-answer").source = answer.replace("argmax", "max")
    graded = Graded(
        tmp_path, 6, {"a": notebook, "b": counting}, "--sources", str(tmp_path), *shared_worker
    )
    assert [row["score"] for row in graded.rows.values()] == ["15", "0"]
    assert "Return the label, not its count." in graded.page("b")


def own_assignment(folder, test, setup=None):
    """Write assignment 6, which has one task, and return its source."""
    notebook = source(1)
    del notebook.cells[6:]
    cell(
        notebook, "cost_table-answer"
    ).source = "def double(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    cell(notebook, "cost_table").source = test
    cell(notebook, "setup").source = setup
    notebook.cells = [each for each in notebook.cells if each.source is not None]
    nbformat.write(notebook, folder / "6-mine.ipynb")
    return notebook


def test_a_teachers_own_table_reaches_the_handouts_the_students_code_and_the_tests(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "mine.txt").write_text("21")
    notebook = own_assignment(
        tmp_path, "assert double(n) == 42", "n = int(open('data/mine.txt').read())"
    )
    main(["assignments", "--sources", str(tmp_path), "--out", str(tmp_path / "handouts")])
    assert (tmp_path / "handouts" / "data" / "mine.txt").read_text() == "21"
    options = ("--sandbox", "off") if sandbox.why_unavailable() else ()
    graded = Graded(tmp_path, 6, {"a": notebook}, "--sources", str(tmp_path), *options)
    assert (graded.rows["a"]["score"], graded.rows["a"]["status"]) == ("15", "ok")
    assert 'class="error"' not in graded.page("a")


@pytest.mark.parametrize(
    ("test", "setup", "message"),
    [
        ("assert double(n) == 42", None, "'cost_table' cannot run: name 'n'"),
        ("assert double(x=1) == 2", None, "by position"),
        ("assert double(1) == 2", "%matplotlib inline", "'setup' of .*6-mine.ipynb must run"),
    ],
)
def test_a_fault_in_a_teachers_own_test_is_not_blamed_on_the_class(
    tmp_path, shared_worker, test, setup, message
):
    notebook = own_assignment(tmp_path, test, setup)
    with pytest.raises(SystemExit, match=message):
        Graded(tmp_path, 6, {"a": notebook}, "--sources", str(tmp_path), *shared_worker)
    assert not (tmp_path / "out" / "grades.csv").exists()


def test_a_task_may_not_take_the_name_of_another_column(tmp_path):
    notebook = source(4)
    cell(notebook, "why_k").metadata.nbgrader.grade_id = "comment"
    nbformat.write(notebook, tmp_path / "6-mine.ipynb")
    with pytest.raises(SystemExit, match="column 'comment' already"):
        main(["assignments", "--sources", str(tmp_path), "--out", str(tmp_path / "out")])


def test_a_notebook_without_the_library_says_how_to_install_it(monkeypatch):
    for name in [name for name in sys.modules if name.startswith("kmeans_lib")]:
        monkeypatch.setitem(sys.modules, name, None)
    with pytest.raises(ModuleNotFoundError, match="pip install"):
        exec(cell(untouched(1), "setup").source, {})


def test_personal_data_differ_between_students_but_not_between_spellings():
    assert np.array_equal(assignment3.personal_data("Zoë Ng"), assignment3.personal_data("zoe_ng"))
    tables = [assignment3.personal_data(f"s{number}") for number in range(30)]
    assert len({X.tobytes() for X in tables}) == 30
    assert len({len(X) for X in tables}) > 15
