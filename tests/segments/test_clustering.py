"""The number of segments, their standing, and how they are explained."""

import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_lib import cluster_table
from kmeans_lib.segments import report
from tests.segments.made_up import TRUTH, blobs


def test_the_example_has_its_four_planted_kinds(gym):
    assert gym.sizes.tolist() == pytest.approx([110, 80, 65, 45], abs=3)
    assert gym.evidence == "natural" and gym.stability.min() > 0.9
    assert gym.names[3].startswith("High age") and "next best" in repr(gym)
    assert set(gym.preparation.index) == set(gym.labelled) - {"cluster"}


def test_round_noise_is_constructive_and_the_same_on_every_call():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 4)))
    first, second = (cluster_table(noise, k_max=8) for _ in range(2))
    assert first.evidence == "constructive" and first.choice.k == 1
    assert 2 <= first.k <= 8 and first.sizes.min() >= 6
    assert first.labelled.equals(second.labelled)


def test_one_long_cloud_is_reproducible():
    rng = np.random.default_rng(0)
    cloud = pd.DataFrame(rng.normal(size=(600, 1)) + rng.normal(0, 0.5, (600, 4)))
    assert cluster_table(cloud, k_max=4).evidence == "reproducible"


def test_unrelated_yes_and_no_answers_are_not_natural():
    answers = pd.DataFrame(np.random.default_rng(0).choice(["yes", "no"], (300, 3)))
    assert cluster_table(answers, k_max=9).evidence != "natural"


def test_strong_evidence_allows_many_segments_and_a_small_one():
    rng = np.random.default_rng(0)
    truth = np.repeat(range(11), [60] * 10 + [11])
    table = pd.DataFrame(rng.uniform(0, 20, (11, 5))[truth] + rng.normal(0, 0.3, (611, 5)))
    result = cluster_table(table, k_max=13)
    assert (result.evidence, result.sizes.tolist()) == ("natural", [60] * 10 + [11])


def test_a_given_k_is_judged_too():
    right, wrong = (cluster_table(blobs(3), k=k, k_max=6) for k in (3, 6))
    assert right.evidence == "natural" != wrong.evidence and right.choice is None
    assert right.labels.tolist() == TRUTH * 3


def test_the_description_is_in_the_original_units(gym):
    groups = gym.labelled.groupby("cluster")
    np.testing.assert_allclose(gym.medians.loc["age"][:4], groups["age"].median())
    assert gym.medians.loc["age", "whole table"] == gym.labelled["age"].median()
    mix = pd.crosstab(gym.labelled["branch"], gym.labelled["cluster"], normalize="columns")
    np.testing.assert_allclose(gym.mixes.loc["branch"].sort_index().iloc[:, :4], mix)
    assert gym.separation.index[-1] == "branch" and gym.separation.iloc[0] > 0.7
    assert gym.typical["cluster"].tolist() == np.repeat(range(4), 3).tolist()


def test_the_rules_work_as_printed(gym):
    rows, placed = gym.labelled.dropna(), 0
    for line in gym.rules:
        tests, segment = re.match(r"If (.*), then segment (\d)", line).groups()
        query = re.sub(r"(^|(?<=and ))(.+?) is ", r"`\2` ", tests)
        query = re.sub(r"(`[^`]+`)( over \S+) but", r"\1\2 and \1", query)
        query = query.replace("at most", "<=").replace("over", ">")
        placed += (rows.query(query)["cluster"] == int(segment)).sum()
    assert placed / len(rows) == pytest.approx(gym.rules.accuracy, abs=0.06)
    assert gym.rules.accuracy > 0.9


def test_renaming_makes_a_copy_and_checks_the_names(gym):
    renamed = gym.rename({0: "Drifters"})
    gym.names[0] = "Drifters"  # changes a copy, and so nothing
    assert "Drifters" in repr(renamed.rules) and "Drifters" not in repr(gym)
    assert (renamed.labelled["cluster name"] == "Drifters").sum() == gym.sizes[0]
    for names, message in (({4: "x"}, "no segment 4"), ({0: "x", 1: "x"}, "of its own")):
        with pytest.raises(ValueError, match=message):
            gym.rename(names)


def test_an_old_cluster_column_is_kept_and_not_used():
    result = cluster_table(blobs().assign(cluster=[7, 8] * 30), k=3, k_max=2)
    assert result.features == ["x", "y"]
    assert result.labelled["cluster before"].tolist() == [7, 8] * 30


@pytest.mark.parametrize(
    ("table", "k", "message"),
    [
        (pd.DataFrame(), 2, "empty"),
        (pd.DataFrame({"town": ["Rye", "Ely"]}), 2, "No column holds"),
        (pd.DataFrame({"x": [1.5, 2.5, None]}), 3, "only 2 different rows"),
        (pd.DataFrame({"x": [1e200, -1e200, 3.5]}), 2, "too large"),
        (blobs(), 0, "k must be"),
    ],
)
def test_errors_name_the_cause(table, k, message):
    with pytest.raises(ValueError, match=message):
        cluster_table(table, k=k)


@pytest.mark.parametrize("d", [1, 2, 20])
def test_names_stay_text_in_plots(d):
    names = [rf"$\nosuch{i}$" for i in range(d)]
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, d)), columns=names)
    result = cluster_table(table, k=2, k_max=2)
    figure = result.plot()
    figure.canvas.draw()  # as a formula, \nosuch would raise
    assert sum(len(dots.get_offsets()) for dots in figure.axes[0].collections) == 30
    plt.close("all")


CELLS = [
    st.floats(-1e6, 1e6, width=32),
    st.integers(0, 3),
    st.sampled_from(["a", "b", "B "]),
    st.booleans(),
]


@st.composite
def odd_tables(draw):
    n, kinds = draw(st.integers(1, 25)), draw(st.lists(st.sampled_from(CELLS), max_size=4))
    cells = [st.lists(st.one_of(*[c] * 3, st.none()), min_size=n, max_size=n) for c in kinds]
    return pd.DataFrame({number: draw(column) for number, column in enumerate(cells)})


@settings(max_examples=40, deadline=None, derandomize=True)
@given(odd_tables(), st.sampled_from([None, 1, 3]))
def test_any_small_table_gets_a_report_or_a_reason(table, k):
    try:
        result = cluster_table(table, k=k, k_max=3)
    except ValueError as error:
        assert re.match("The table is empty|No column holds|The driving|The column", str(error))
        return
    assert len(set(result.names.values())) == result.k >= (k or 2)
    assert not re.search(r"\bnan\b", report.page(result, rows=True))
    with pytest.warns() if result.labelled["cluster"].hasnans else np.errstate():
        assert result.predict(table).equals(result.labelled["cluster"])


def test_a_name_holds_for_most_of_its_segment():
    table = pd.DataFrame({"age": np.r_[20:30:50j, 60:70:50j]})
    table["status"] = ["single", "single", "wed", "wed", "wed"] * 10 + ["wed"] * 50
    names = cluster_table(table, k=2, k_max=2, columns=list(table)).names
    assert sorted(names.values()) == ["High age, status: wed", "Low age"]


def test_a_middle_segment_is_not_called_high():
    table = pd.DataFrame({"beds": np.r_[10:11:50j, 20:21:30j, 30:31:20j]})
    names = cluster_table(table, k=3, k_max=3).names
    assert list(names.values()) == ["Low beds", "Fairly high beds", "High beds"]


def test_a_few_rows_do_not_speak_for_a_segment_of_gaps():
    hours = np.r_[35:45:60j, [5, 6], [np.nan] * 38]
    table = pd.DataFrame({"age": np.r_[30:40:60j, 70:80:40j], "hours": hours})
    result = cluster_table(table, k=2, k_max=2, columns="age")
    assert result.description.traits(1, driving=False) == []


def test_a_report_is_not_passed_off_as_a_pdf(gym, tmp_path):
    with pytest.raises(ValueError, match="html"):
        gym.report(tmp_path / "report.pdf")
    assert not any(tmp_path.iterdir())
