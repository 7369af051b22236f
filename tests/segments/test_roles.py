"""Which columns drive, which describe and which are left out."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from kmeans_lib import cluster_table
from kmeans_lib.segments.roles import repeated_people
from tests.segments.made_up import N, blobs, drivers, roles_of

RNG = np.random.default_rng(0)
FIVE_DIGITS = 10_000 + RNG.choice(90_000, N, replace=False)


@pytest.mark.parametrize(
    ("name", "values", "role", "reason"),
    [
        ("n", np.arange(N), "left out", "row numbers"),
        ("n", np.delete(np.arange(N + 2), [5, 9]), "left out", "identifiers"),
        ("n", RNG.permutation(N), "left out", "identifiers"),
        ("Customer", FIVE_DIGITS, "left out", "identifiers"),
        ("Kundennummer", FIVE_DIGITS, "left out", "identifiers"),
        ("asiakas", FIVE_DIGITS, "left out", "identifiers"),
        ("soci", 100 + np.random.default_rng(1).choice(200, N, False), "left out", "identifiers"),
        ("caso", 100 + 3 * blobs().x.rank().astype(int), "left out", "identifiers"),
        ("uid", np.arange(N)[::-1] ** 2, "left out", "identifiers"),
        ("zip_code", RNG.integers(10000, 99999, N), "left out", "identifiers"),
        ("Phone", RNG.integers(10**6, 10**7, N), "left out", "identifiers"),
        ("card", RNG.integers(10**17, 10**18, N), "left out", "identifiers"),
        ("ref", [f"{i:04}" for i in range(N)], "left out", "identifiers"),
        ("day", 20240100 + RNG.integers(1, 28, N), "left out", "dates"),
        ("day", pd.date_range("2024", periods=N), "left out", "dates"),
        ("day", ["31/01/2024", "01/02/2024"] * 30, "left out", "dates"),
        ("fee", [0.1 + 0.2, 0.3] * 30, "left out", "constant"),
        ("void", [None] * N, "left out", "empty"),
        ("store_id", RNG.integers(1, 9, N), "describes", "identifiers"),
        ("born", RNG.integers(1950, 2000, N), "describes", "years"),
        ("town", ["Rye", "Ely"] * 30, "describes", "categories"),
        ("flag", [True, False] * 30, "describes", "categories"),
        ("kind", pd.Categorical([1, 2] * 30), "describes", "categories"),
        ("Churn", [0, 1] * 30, "describes", "outcome"),
        ("Channel", [1, 2] * 30, "describes", "category numbers"),
        ("ward", RNG.integers(1, 7, N), "describes", "only 6"),
        ("fraud", [1] + [0] * 59, "describes", "nearly every row"),
        ("rare", [1.5, 2.5] + [np.nan] * 58, "describes", "mostly empty"),
    ],
)
def test_what_is_not_a_measurement_does_not_drive(name, values, role, reason):
    found = roles_of(blobs().assign(**{name: values}))[name]
    assert found.role == role and reason in found.why


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("rent", RNG.integers(1900, 2051, N)),
        ("fee_per_year", np.resize([1950, 1999, *range(2010, 2030)], N)),
        ("lines_of_code", RNG.choice(5000, N, replace=False)),
        ("income", FIVE_DIGITS),
        ("Einkommen", (30_000 + 2000 * blobs().x).round()),
        ("mileage", stats.norm(50_000, 9000).ppf((RNG.permutation(N) + 0.5) / N).round()),
        ("takings", (3e8 + 2e7 * blobs().x).round()),
        ("mobile subscribers", (3e6 + 1e6 * blobs().x.abs()).round()),
        ("sales to date", FIVE_DIGITS),
        ("phone calls", RNG.choice(1400, N, replace=False)),
        ("number of visits", np.sort(RNG.choice(1400, N, replace=False))),
        ("years", RNG.integers(0, 40, N)),
        ("class share", RNG.integers(0, 100, N)),
    ],
)
def test_whole_numbers_that_measure_something_drive(name, values):
    assert drivers(blobs().assign(**{name: values})) == ["x", "y", name]


def test_many_long_numbers_are_identifiers_even_if_they_follow_a_column():
    table = blobs(2)
    assert drivers(table.assign(soci=(3e8 + 2e7 * table.x).round())) == ["x", "y"]


def test_many_years_have_a_median_and_a_few_have_a_mix():
    roles = roles_of(blobs().assign(born=1950 + np.arange(N) % 20, year=[2023, 2024] * 30))
    assert not roles["born"].category and roles["year"].category


def test_columns_and_ignore_overrule_the_rules():
    table = blobs().assign(id=[f"{i:03}" for i in range(N)], fee=1, town=["Rye", "Ely"] * 30)
    assert drivers(table, ignore="X") == ["y"]
    assert drivers(table, columns=["x", "town"], ignore=["x"]) == ["town"]
    result = cluster_table(table, k=2, columns=["ID", "fee"])
    assert sorted(result.profiles["id"]) == [14.5, 44.5]
    assert set(result.skipped) == {"x", "y", "town"} and "x" in result.medians.index
    with pytest.raises(ValueError, match="no column 'z'"):
        cluster_table(table, ignore=["z"])


def test_a_survey_is_segmented_by_its_ratings():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=300)
    answers = (rng.choice([2, 4], (3, 9))[truth] + rng.normal(0, 0.7, (300, 9))).round().clip(1, 5)
    table = pd.DataFrame(answers).add_prefix("q").assign(sex=rng.integers(1, 3, 300))
    result = cluster_table(table, k_max=5)
    assert result.features == list(table)[:9] and result.k == 3
    assert pd.crosstab(truth, result.labels).max(axis=1).sum() > 285


def test_a_table_of_categories_is_segmented_by_them_but_not_by_its_outcome():
    rng = np.random.default_rng(0)
    truth = rng.integers(2, size=300)
    answers = np.where(rng.random((300, 6)) < 0.9, truth[:, None], 1 - truth[:, None])
    table = pd.DataFrame(np.array(["no", "yes"])[answers]).add_prefix("q").assign(Churn=truth)
    result = cluster_table(table, k_max=4)
    assert (result.k, result.evidence, len(result.features)) == (2, "natural", 6)
    assert pd.crosstab(truth, result.labels).max(axis=1).sum() > 285
    assert result.predict(table.map(lambda cell: f"{cell} ".upper())).tolist() == [*result.labels]


def test_a_category_with_no_common_value_is_not_called_up():
    cards = pd.DataFrame({"value": list("A23456789TJQK") * 4, "suit": np.repeat(list("CDHS"), 13)})
    assert cluster_table(cards, k=2, k_max=2).features == ["suit"]


def test_an_order_log_is_pointed_out():
    log = blobs().assign(CustomerID=np.arange(N) // 4 + 500)
    assert "chapter 14" in cluster_table(log, k=2, k_max=2).notes[0]
    assert repeated_people(log, roles_of(log, ignore="CustomerID"))
    for name in ("Guest ID", "customer_unique_id"):
        renamed = log.rename(columns={"CustomerID": name})
        assert repeated_people(renamed, roles_of(renamed))
    people = blobs().assign(CustomerID=range(N), customer=["new", "old"] * 30)
    assert not repeated_people(people, roles_of(people))
    yearly = blobs(4).assign(country=[f"land {i // 3}" for i in range(4 * N)])
    assert "'country' repeats" in repeated_people(yearly, roles_of(yearly))[0]


def test_segments_that_only_repeat_a_column_are_pointed_out():
    table = pd.DataFrame({"x": np.random.default_rng(0).random(80), "flag": [0, 1] * 40})
    result = cluster_table(table, k=2, k_max=2, columns=["x", "flag"])
    assert "merely repeat 'flag'" in result.notes[0]


def test_ages_that_never_repeat_in_a_short_table_are_a_measurement():
    ages = np.random.default_rng(0).choice(np.arange(22, 61), 24, replace=False)
    table = pd.DataFrame({"age": ages, "pay": 900.5 * ages + 500 * (ages % 5)})
    assert cluster_table(table, k=2).features == ["age", "pay"]
