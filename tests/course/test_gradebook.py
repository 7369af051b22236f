"""grades.csv: names stay text, and what a teacher types survives."""

import json
import shutil

import pytest

from course import CourseError
from course.examiner import Mark
from course.gradebook import Gradebook
from course.marking import Result
from tests.course.notebooks import RELEASED, Graded, a_student, assignment, edit, read_grades


def record(out, names=("Ana",), profile=10, file="first", separator=","):
    """Enter a made-up result for assignment 4, and return the grades."""
    marks = {task.name: Mark(task.points if task.check else None) for task in assignment(4).tasks}
    gradebook = Gradebook(out, assignment(4))
    for name in names:
        result = Result(marks | {"profile": Mark(profile)}, fingerprint=file)
        gradebook.enter(a_student(name), result)
    gradebook.write(set(names))
    return read_grades(out, separator)


def test_a_folder_graded_by_version_1_keeps_every_mark_and_comment(tmp_path, shared_worker):
    (tmp_path / "out").mkdir()
    shutil.copy(RELEASED / "grades.csv", tmp_path / "out")
    shutil.copy(RELEASED / "record.json", tmp_path / "out" / ".record.json")
    before = read_grades(RELEASED)
    names = [name.removeprefix("'") for name in before]
    notebooks = dict.fromkeys(names, (RELEASED / "submission-4.json").read_bytes())
    graded = Graded(tmp_path, 4, notebooks, *shared_worker)

    # The file that Canvas named now has its student's id, and the typed score is a penalty.
    late = before.pop("kimalex_LATE_41_902_hw4") | {"student": "kimalex", "status": "ok"}
    before["kimalex"] = late | {"platform_id": "41", "late": "late", "penalty": "10"}
    assert graded.rows.keys() == before.keys()
    for name, row in before.items():
        assert row.items() <= graded.rows[name].items()
    assert "88.5 out of 100" in graded.page("Zoë Ng") and "Well argued, Z" in graded.page("Zoë Ng")


def test_a_folder_graded_by_version_2_keeps_its_marks_and_its_export(tmp_path, shared_worker):
    stored, out = RELEASED / "version-2", tmp_path / "out"
    out.mkdir()
    for name in ("grades.csv", ".record.json", ".export.csv"):
        shutil.copy(stored / name.lstrip("."), out / name)
    notebooks = {"kimalex_LATE_42_903_work": (RELEASED / "submission-4.json").read_bytes()}
    Graded(tmp_path, 4, notebooks, *shared_worker)
    assert read_grades(out) == {
        name: row | {"run": "2"} for name, row in read_grades(stored).items()
    }
    assert '"Kim, Alex",42,0042,akim,A,15.75' in (out / "upload.csv").read_text(encoding="utf-8")


def test_a_column_that_a_teacher_added_to_version_1_stays_theirs(tmp_path):
    shutil.copy(RELEASED / "record.json", tmp_path / ".record.json")
    sheet = (RELEASED / "grades.csv").read_bytes()
    (tmp_path / "grades.csv").write_bytes(sheet.replace(b"tutor", b"penalty"))
    row = record(tmp_path, ["007"])["'007"]
    assert (row["penalty (yours)"], row["penalty"], row["score"]) == ("B", "", "91.5")


def test_a_record_from_a_later_version_is_refused(tmp_path):
    record(tmp_path)
    (tmp_path / ".record.json").write_text(json.dumps({"version": 3}))
    with pytest.raises(CourseError, match="later version"):
        record(tmp_path)


def test_a_mark_by_hand_lasts_until_it_is_cleared(tmp_path):
    record(tmp_path, profile=0)
    edit(tmp_path, "Ana", profile="10")
    for automatic in (0, 10, 0):
        row = record(tmp_path, profile=automatic)["Ana"]
        assert (row["profile"], row["score"]) == ("10", "50")
        assert "set by hand: profile" in row["status"]
    edit(tmp_path, "Ana", profile="")
    assert record(tmp_path, profile=0)["Ana"]["score"] == "40"


def test_automatic_marks_follow_a_new_file_and_marks_by_hand_are_flagged(tmp_path):
    record(tmp_path, profile=0)
    edit(tmp_path, "Ana", why_k="7")
    for _ in range(2):
        row = record(tmp_path, file="second")["Ana"]
        assert (row["profile"], row["why_k"], row["score"]) == ("10", "7", "57")
        assert "file changed since marked by hand: why_k" in row["status"]


@pytest.mark.parametrize(
    ("typed", "scores"),
    [
        ({"score": "45"}, ["45", "55"]),
        ({"penalty": "5"}, ["45", "55"]),
        ({"penalty": "10%"}, ["45", "54"]),
        ({"penalty": "55"}, ["0", "5"]),
    ],
)
def test_the_total_follows_the_marks_after_a_penalty(tmp_path, typed, scores):
    record(tmp_path)
    edit(tmp_path, "Ana", **typed)
    assert record(tmp_path)["Ana"]["score"] == scores[0]
    edit(tmp_path, "Ana", why_k="10")
    assert [record(tmp_path)["Ana"]["score"] for _ in range(2)] == [scores[1]] * 2
    edit(tmp_path, "Ana", penalty="")
    assert record(tmp_path)["Ana"]["score"] == "60"


def test_a_sheet_saved_from_before_the_last_run_loses_nothing_and_freezes_nothing(tmp_path):
    record(tmp_path, profile=0)
    edit(tmp_path, "Ana", score="35")
    left_open = (tmp_path / "grades.csv").read_bytes()
    record(tmp_path, profile=0)
    edit(tmp_path, "Ana", why_k="7", comment="Good", tutor="B")
    record(tmp_path, ["Ana", "Ben"])
    edit(tmp_path, "Ben", why_k="1")
    record(tmp_path, ["Ana", "Ben"])

    (tmp_path / "grades.csv").write_bytes(left_open)
    edit(tmp_path, "Ana", the_limits="4")
    ana, ben = record(tmp_path, ["Ana", "Ben"]).values()
    kept = {"profile": "10", "why_k": "7", "comment": "Good", "tutor": "B", "penalty": "5"}
    assert (kept | {"the_limits": "4", "score": "56"}).items() <= ana.items()
    assert "set by hand" not in ana["status"] and ben["score"] == "51"


@pytest.mark.parametrize(("typed", "score"), [("7,5", "57,5"), ("7.5", "57.5")])
def test_a_sheet_with_semicolons_stays_as_the_teacher_keeps_it(tmp_path, typed, score):
    record(tmp_path)
    edit(tmp_path, "Ana", separator=";", why_k=typed, comment="Clear, candid; short")
    for _ in range(2):
        row = record(tmp_path, separator=";")["Ana"]
        assert (row["why_k"], row["score"], row["comment"]) == (
            typed,
            score,
            "Clear, candid; short",
        )


def test_marks_survive_a_lost_record_and_a_missing_file(tmp_path):
    record(tmp_path, ["Ana", "Ben"])
    edit(tmp_path, "Ana", why_k="7.5", penalty="2")
    (tmp_path / ".record.json").unlink()
    assert record(tmp_path, ["Ana", "Ben"])["Ana"]["score"] == "55.5"
    row = record(tmp_path, ["Ben"])["Ana"]
    assert (row["why_k"], row["score"]) == ("7.5", "55.5") and "no file" in row["status"]


@pytest.mark.parametrize("typed", ["good", "16", "-1", "nan"])
def test_an_impossible_mark_is_refused_and_the_file_left_alone(tmp_path, typed):
    record(tmp_path)
    edit(tmp_path, "Ana", why_k=typed)
    with pytest.raises(CourseError, match="why_k for 'Ana'.*0 to 15"):
        record(tmp_path)
    assert read_grades(tmp_path)["Ana"]["why_k"] == typed


def test_another_assignments_grades_are_not_overwritten(tmp_path):
    record(tmp_path)
    with pytest.raises(CourseError, match="not for this assignment"):
        Gradebook(tmp_path, assignment(1))


def test_names_stay_text_and_keep_their_rows(tmp_path):
    plain = ["NA", 'O\'Neill, "Jo"', "李雷", "123"]
    risky = ["=1+1", "+x", "-x", "@x", "\tx", "007", "1e5", "'t Hart"]
    for _ in range(2):
        assert list(record(tmp_path, plain + risky)) == plain + [f"'{name}" for name in risky]
