"""A saved table holds the cells as they came, and harms no other file."""

import csv
import datetime
import io
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from kmeans_lib.tables import read_table
from kmeans_lib.tables.reading import load
from kmeans_lib.tables.saving import save_table

MESSY = (
    'id;name;spend;change\n0001;"a;b";1.200,50 €;-1,5\n0002; NA ;unknown;2\n0003;Zoë;15,00 €;3\n'
)


def rows_of(path, sep=","):
    if path.suffix == ".xlsx":
        return [list(row) for row in load_workbook(path).active.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=sep))


@pytest.fixture
def save(tmp_path):
    def save(source, name, label=0, **options):
        table = load(source)
        notes = save_table(
            table.given.assign(group=label), tmp_path / name, table.source, **options
        )
        return tmp_path / name, notes

    return save


def test_cells_are_saved_as_they_came(write, save):
    path, notes = save(write(MESSY), "out.csv")
    assert [row[:-1] for row in rows_of(path, ";")] == rows_of(write(MESSY), ";")
    assert notes == []
    assert rows_of(save(write(MESSY), "out.xlsx")[0])[1:3] == [
        ["0001", "a;b", 1200.5, -1.5, 0],
        ["0002", " NA ", "unknown", 2, 0],
    ]


def test_edits_made_after_reading_are_saved(write, save):
    with pytest.warns(UserWarning, match="unknown"):
        frame = read_table(write(MESSY)).iloc[[2, 0]].assign(change=[0.5, -1.5])
    assert rows_of(save(frame, "out.csv")[0], ";")[1] == ["0003", "Zoë", "15,00 €", "0,5", "0"]


@pytest.mark.parametrize("origin", ["workbook", "frame", "text"])
def test_text_cells_stay_text_in_a_workbook(write, save, origin):
    texts = ["1E3", "1.10", "00123", "#DIV/0!"]
    book, out = Workbook(), io.BytesIO()
    for row in [("code", "x"), *zip(texts, range(4), strict=True)]:
        book.active.append(row)
    book.active["A5"].data_type = "s"
    book.save(out)
    source = {
        "workbook": write(out.getvalue(), "in.xlsx"),
        "frame": pd.DataFrame({"code": texts}),
        "text": write("code,x\n" + "".join(f"{text},1\n" for text in texts)),
    }[origin]
    cells = load_workbook(save(source, "out.xlsx")[0]).active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(text, "s") for text in texts]


def test_text_never_becomes_a_formula_and_the_change_is_reported(save):
    texts = ["+44 20 7946 0001", "=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "+442079460001"]
    table = pd.DataFrame({"=name": texts, "x": -1.5, "y": "-5 €", "z": "-"}, index=texts)
    path, notes = save(table, "out.csv")
    header, *rows = rows_of(path)
    assert header[:2] == ["index", "'=name"]
    assert rows == [[f"'{text}", f"'{text}", "-1.5", "-5 €", "-", "0"] for text in texts]
    assert "apostrophe" in notes[0] and "17 cells" in notes[0]
    path, notes = save(table, "out.xlsx")
    cells = load_workbook(path).active["B"]
    assert [(cell.value, cell.data_type) for cell in cells] == [(t, "s") for t in ["=name", *texts]]
    assert notes == []


def test_awkward_values_survive_a_workbook(save):
    table = pd.DataFrame(
        {
            "id": [2**62 + 1, 2**62 + 3, 2**62 + 5],
            "text": ["a\x1bb", "_x0041_", "<r>a & b</r>"],
            "day": pd.to_datetime(["2024-01-31", None, "2024-02-01"]),
            "paid": [True, False, True],
        }
    )
    back = read_table(save(table, "out.xlsx")[0])
    assert back["id"].tolist() == list(map(str, table["id"]))
    assert back[["text", "paid"]].to_dict() == table[["text", "paid"]].to_dict()
    assert pd.Timestamp(back["day"][0]) == datetime.datetime(2024, 1, 31)


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_an_earlier_save_is_replaced_until_someone_edits_it(write, save, name):
    source = write(MESSY)
    save(source, name, label=1)
    path, _ = save(source, name, label=2)
    assert [row[-1] for row in rows_of(path, ";")][1] in (2, "2")
    if name == "out.csv":
        path.write_bytes(path.read_bytes().replace(b";2\n", b";7\n", 1))
    else:
        book = load_workbook(path)
        book.active["E2"] = 7
        book.save(path)
    edited = path.read_bytes()
    with pytest.raises(FileExistsError, match="overwrite=True"):
        save(source, name, label=2)
    assert path.read_bytes() == edited
    save(source, name, overwrite=True)
    assert path.read_bytes() != edited


def test_the_input_is_never_overwritten(write, save):
    with pytest.raises(ValueError, match="input file"):
        save(write(MESSY), "table.csv", overwrite=True)
    with pytest.raises(FileExistsError, match="may be your input"):
        save(pd.read_csv(write(MESSY), sep=";"), "table.csv")


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    rows=st.lists(
        st.tuples(
            st.text("aé東 ,;|\t\"'\n=1_<"), st.integers(-(10**9), 10**9), st.floats(-1e9, 1e9)
        ),
        min_size=1,
        max_size=8,
    ),
    suffix=st.sampled_from([".csv", ".tsv", ".xlsx"]),
)
def test_what_is_saved_reads_back(tmp_path_factory, rows, suffix):
    rows = [[f"x{text}x", whole, round(real, 4)] for text, whole, real in rows]
    path = tmp_path_factory.getbasetemp() / f"property{suffix}"
    save_table(pd.DataFrame(rows, columns=["text", "whole", "real"]), path, overwrite=True)
    assert read_table(path, decimal=".").to_numpy().tolist() == rows


@pytest.mark.filterwarnings("ignore:.*count as missing")
@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_table_saved_by_version_1_opens_whole(suffix):
    frame = read_table(Path(__file__).with_name(f"labelled_by_1.0.{suffix}"))
    assert list(frame) == ["id", "name", "spend", "change", "cluster"]
    assert frame["id"].tolist() == ["0001", "0002", "0003", "0004"]
    assert frame["name"].tolist()[:3] == ["a;b", "NA", "Zoë"]
    assert frame["spend"].fillna(0).tolist() == [1200.5, 0, 15, 16]
    assert frame["cluster"].fillna(-1).tolist() == [1, -1, 0, 0]


def test_a_text_file_s_numbers_keep_their_look_in_a_workbook(write, save):
    source = write("price;version;code;big\n1,10;1.1;1E3;1.200\n2,50;1.10;2E5;3,5\n3;2.5;7E1;0,5\n")
    price, version, code, big = list(load_workbook(save(source, "out.xlsx")[0]).active.columns)[:4]
    shown = [(1.1, "0.00"), (2.5, "0.00"), (3, "General")]
    assert [(cell.value, cell.number_format) for cell in price[1:]] == shown
    assert [cell.value for cell in version[1:]] == ["1.1", "1.10", "2.5"]
    assert [cell.value for cell in code[1:]] == ["1E3", "2E5", "7E1"]
    assert (big[1].value, big[1].number_format) == (1200, "General")
    slip = write("price,n\n2.5,1\n" + "2.50,1\n" * 30)
    assert {row[0] for row in rows_of(save(slip, "slip.xlsx")[0])[1:]} == {2.5}
