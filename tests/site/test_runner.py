"""Which earlier statements a live cell is given, and what it shows."""

import pytest

from kmeans_lib.selfcheck import check
from tools.inpage.running import MAX_CHARACTERS, Runner

RANDOM = "import numpy as np\nrng = np.random.default_rng(0)"


def shown(*sources, runner=None):
    pieces = []
    (runner or Runner()).run(list(sources), lambda kind, content: pieces.append(content))
    return "".join(pieces)


@pytest.mark.parametrize(
    "sources",
    [
        ["a = 1", "a = a + 1", "a += 5", "a"],
        ["a = [1]", "a.append(2)\na[0] = 7", "a"],
        ["a = 1\nif False:\n    a = 2", "a"],
        ["def f():\n    return late", "late = 1", "late = 2", "f()"],
        ["def f():\n    return g()", "def g():\n    return late", "late = 1\nb = f()", "b"],
        ["k = 3", "a = [k for k in range(2)], {k: 0 for k in range(k)}", "a, k"],
        ["f = lambda: late", "late = 1", "f()"],
        ["n = 2", "class A:\n    size = n", "[A.size * i for i in range(n)]"],
        [RANDOM, "unused = rng.random(3)", "rng.random()"],
        [RANDOM, "a = np.arange(9)\nrng.shuffle(a)", "a"],
        [RANDOM, "def draw():\n    return rng.random()", "unused = draw()", "draw()"],
    ],
)
def test_a_cell_gives_what_it_would_if_every_earlier_cell_had_run(sources):
    names = {}
    exec("\n".join(sources[:-1]), names)
    assert shown(*sources) == f"{eval(sources[-1], names)!r}\n"


def test_what_is_not_needed_is_not_run():
    earlier = "import absent, math\nx = 4\nprint(x)\nraise SystemExit\nabsent.plot(x)"
    assert shown(earlier, "math.sqrt(x)") == "2.0\n"


def test_a_comprehensions_variable_is_its_own():
    assert shown("j = 1\nfor j in [2]:\n    raise SystemExit", "[j for j in [3]]") == "[3]\n"


def test_running_again_gives_the_same_output():
    runner, sources = Runner(), [f"{RANDOM}\na = []", "a.append(rng.random())\na"]
    assert shown(*sources, runner=runner) == shown(*sources, runner=runner)
    assert "NameError" in shown(sources[0], "rng, b", runner=runner)


@pytest.mark.parametrize(
    ("sources", "expected"),
    [
        (["a = 1\nb = (2 +"], "Line 2: b = (2 +\nSyntaxError: '(' was never closed"),
        (
            ["def f():\n    return 1 / 0", "f()"],
            "Line 1: f()\nLine 2 of an earlier cell: return 1 / 0\n",
        ),
        (["import absent\ntable = absent.read()", "table"], "the notebook to use absent."),
        (["a = (", "1 + 1"], "2\nA cell above was left out.\nLine 1 of an earlier cell: a = ("),
        (["a = 1", "a = 1 / 0", "a"], "Line 1 of an earlier cell: a = 1 / 0\n"),
        (["a = [1]", "a[5] = 2", "a"], "Line 1 of an earlier cell: a[5] = 2\n"),
        (["input('k? ')"], "Write the value in the code"),
        (["%time 1"], "SyntaxError"),
    ],
)
def test_an_error_names_its_cause(sources, expected):
    assert expected in shown(*sources)


def test_a_flood_of_output_is_cut_short():
    text = shown("for i in range(100_000):\n    print(i)")
    assert len(text) < MAX_CHARACTERS + 100 and "Cut short" in text


@pytest.mark.parametrize(
    ("exercise", "answers", "expected"),
    [
        ("2.2", (2, ...), "Give every answer"),
        ("2.2", (2.004, "8"), "is right"),
        ("2.2", ((2, 0), 8), "Give one number"),
        ("2.2", ("two", 8), "Not yet."),
        ("2.2", (float("nan"), 8), "Not yet."),
        ("2.2", (None, 8), "Not yet."),
        ("2.4", (16,), "not the kind of answer"),
        ("2.4", (lambda points: 16,), "not the kind of answer"),
    ],
)
def test_an_odd_answer_gets_a_verdict_and_no_error(exercise, answers, expected, capsys):
    check(exercise, *answers)
    assert expected in capsys.readouterr().out


def test_an_error_in_an_answer_points_at_the_readers_line():
    answer = "def endings(points):\n    return points[99]\ncheck('2.4', endings)"
    assert shown("from kmeans_lib.selfcheck import check", answer).startswith("Line 2: return")
