"""A model that version 2.0.0 saved, and the segments that it gave to made-up rows."""

from pathlib import Path

import pytest

from kmeans_lib import load_model, read_table

RELEASED = Path(__file__).with_name("released")


def test_a_released_model_opens_whole_and_predicts_the_same():
    model, rows = load_model(RELEASED / "model.json"), RELEASED / "new_rows.csv"
    assert model.names[0] == "Zoë’s regulars"
    assert model.to_json() == (RELEASED / "model.json").read_text(encoding="utf-8")
    with pytest.warns(UserWarning, match="No segment for 1 row"):
        assert model.predict(rows).equals(read_table(rows)["expected"].astype("Int64"))
