"""A model and a result that version 2.0.0 saved, from made-up rows."""

import pickle
from pathlib import Path

import pytest

from kmeans_lib import cluster_table, load_model, read_table

RELEASED = Path(__file__).with_name("released")


def test_a_released_model_opens_whole_and_predicts_the_same():
    model, rows = load_model(RELEASED / "model.json"), RELEASED / "new_rows.csv"
    assert model.names[0] == "Zoë’s regulars"
    assert model.to_json() == (RELEASED / "model.json").read_text(encoding="utf-8")
    with pytest.warns(UserWarning, match="No segment for 1 row"):
        assert model.predict(rows).equals(read_table(rows)["expected"].astype("Int64"))


def test_a_pickled_result_opens_whole(tmp_path):
    pytest.importorskip("pandas", "3", reason="pandas cannot read a later pandas' pickles.")
    old = pickle.loads((RELEASED / "result.pickle").read_bytes())
    rows = old.labelled.drop(columns="cluster")
    new = pickle.loads(pickle.dumps(cluster_table(rows)))
    assert vars(old).keys() == vars(new).keys()
    assert old.sizes.tolist() == [20, 20, 13, 7] and old.features == new.features == [
        "age",
        "spend",
    ]
    assert old.predict(rows).tolist() == old.labels.tolist()
    assert str(old.choice).startswith("k = 4") and "segment 3" in str(old.rules)
    old.rename({0: "Regulars"}).report(tmp_path / "report.html")
    assert "Regulars" in (tmp_path / "report.html").read_text(encoding="utf-8")
