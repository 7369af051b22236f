"""Files as people save them must give the clean file's table, or an error that says why not."""

import csv
import datetime
import io
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from pandas.testing import assert_frame_equal

from kmeans_lib.tables import files, read_table

HEADER = ["id", "name", "spend", "visits"]
ROWS = [
    ["0001", "Zoë Müller", 1234.5, 12],
    ["0002", "Smith, J", 87.25, 3],
    ["0003", "NA", -15000.75, 2500],
    ["0004", 'Bo "B" O\'Neil', 3.5, 7],
    ["0005", "Céline", 420.0, 9],
    ["0006", "Dan", 99999.99, 1],
]


def text_of(rows=ROWS, sep=",", number=str, header=HEADER, **dialect):
    out = io.StringIO()
    spelt = [[number(c) if isinstance(c, float) else c for c in row] for row in rows]
    csv.writer(out, delimiter=sep, lineterminator="\n", **dialect).writerows([header, *spelt])
    return out.getvalue()


def european(value):
    return f"{value:,.2f}".translate(str.maketrans(",.", ".,"))


def workbook(**sheets):
    book, out = Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()


SPELLINGS = {
    "clean": text_of,
    "tabs": lambda rows: text_of(rows, "\t"),
    "bars": lambda rows: text_of(rows, "|"),
    "all quoted": lambda rows: text_of(rows, quoting=csv.QUOTE_ALL),
    "spaces": lambda rows: text_of(rows, quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "decimal commas": lambda rows: text_of(rows, ";", lambda x: str(x).replace(".", ",")),
    "quoted decimal commas": lambda rows: text_of(rows, ",", european),
    "euros": lambda rows: text_of(rows, ";", lambda x: f"{european(x)} €").encode("cp1252"),
    "spaced thousands": lambda rows: text_of(rows, ";", lambda x: european(x).replace(".", "\xa0")),
    "swiss": lambda rows: text_of(rows, ";", lambda x: f"CHF {x:,}".replace(",", "'")),
    "accounts": lambda rows: text_of(rows, number=lambda x: f"(${-x:,})" if x < 0 else f"${x:,}"),
    "late minus": lambda rows: text_of(rows, number=lambda x: f"{abs(x)}{'-' * (x < 0)}"),
    "per cent": lambda rows: text_of(rows, number=lambda x: f"{x}%".replace("-", "−")),
    "byte-order mark": lambda rows: text_of(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: text_of(rows, "\t").encode("utf-16"),
    "bare utf-16": lambda rows: text_of(rows).encode("utf-16-le"),
    "windows": lambda rows: text_of(rows).replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda rows: text_of(rows).replace("\n", "\r"),
    "title": lambda rows: "Sales, by person\n\n" + text_of(rows),
    "details": lambda rows: "Exported:,2024-01-05\nRows,6\n" + text_of(rows),
    "separator line": lambda rows: "sep=;\n" + text_of(rows, ";"),
    "groups": lambda rows: "who,who,what,what\n" + text_of(rows),
    "units": lambda rows: text_of([["", "", "EUR", "(count)"], *rows]),
    "footnotes": lambda rows: text_of(rows) + "\nCompiled by hand\nSource: Fisher, 1936\n* rough\n",
    "empty rows": lambda rows: text_of([rows[0], [], ["", " ", "", ""], *rows[1:], [""] * 4]),
    "empty columns": lambda rows: text_of([["", *r, ""] for r in rows], header=["", *HEADER, ""]),
    "totals": lambda rows: text_of([*rows, ["Total", "", sum(row[2] for row in rows), ""]]),
    "bare totals": lambda rows: text_of([*rows, ["", "", *np.sum([r[2:] for r in rows], axis=0)]]),
    "workbook": lambda rows: workbook(notes=[["Read me"]], data=[["Title"], [], HEADER, *rows]),
}


@pytest.mark.parametrize("copies", [1, 400], ids=["small", "large"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_clean_table(read, spelling, copies):
    rows = ROWS * copies
    assert_frame_equal(read(SPELLINGS[spelling](rows)), pd.DataFrame(rows, columns=HEADER))


@settings(max_examples=60)
@given(
    rows=st.lists(
        st.tuples(
            st.text(st.characters(codec="utf-8", exclude_categories=["Cc"]) | st.just("\n")),
            st.floats(-1e12, 1e12),
            st.integers(-(10**9), 10**9),
        ),
        min_size=1,
        max_size=12,
    ),
    sep=st.sampled_from(",;\t"),
)
def test_reads_back_what_the_csv_module_wrote(tmp_path_factory, rows, sep):
    rows = [[f"<{text}>", real, whole] for text, real, whole in rows]
    path = tmp_path_factory.getbasetemp() / "property.csv"
    path.write_bytes(text_of(rows, sep, header=["text", "real", "whole"]).encode())
    assert read_table(path, decimal=".").to_numpy().tolist() == rows


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("a;b\n1.234;0,5\n950;2,5\n", [1234, 950]),
        ("a;b\n1.234;0.5\n950;2.5\n", [1.234, 950]),
        ("a;b\n1,234;0,5\n950;2,5\n", [1.234, 950]),
        ('a,b\n"1,234",1\n950,2\n', [1234, 950]),
        ("a,b\n1.234,1\n950,2\n", [1.234, 950]),
        ("a;b\n1.234;1\n1.234.567;2\n", [1234, 1234567]),
        ('a,b\n"1,23,456",1\n"2,000",2\n', [123456, 2000]),
        ("a\tb\n$1,234\t1\n$950\t2\n", [1234, 950]),
        ("a\n1.5\n2.5\n", [1.5, 2.5]),
    ],
)
def test_the_rest_of_the_file_settles_a_doubtful_mark(read, content, expected):
    assert read(content)["a"].tolist() == expected


def test_one_decimal_among_thousands_of_whole_numbers_is_seen(read):
    frame = read("a;b\n" + "1;2\n" * 501 + "2,5;2\n" + "1;2\n" * 5000)
    assert frame["a"].sum() == 5503.5


@pytest.mark.parametrize(
    ("content", "argument", "options", "first_row"),
    [
        ("a;b\n1.234;1\n950;2\n", "decimal=", {"decimal": ","}, [1234, 1]),
        ("a\tb\n1,234\t1\n2,500\t2\n", "decimal=", {"decimal": ","}, [1.234, 1]),
        ("height\n1,5\n2,25\n", "sep=", {"sep": ";"}, [1.5]),
        ("400.5,410.5,420.5\n" + "1,2,3\n2,3,1\n" * 4, "header=0", {"header": 0}, [1, 2, 3]),
        (workbook(a=[HEADER, *ROWS], b=[HEADER, *ROWS[1:]]), "sheet=", {"sheet": "b"}, ROWS[1]),
        ("x,y\nЃ,1\n".encode("cp1251"), "encoding=", {"encoding": "cp1251"}, ["Ѓ", 1]),
    ],
    ids=["points", "commas", "one column", "header", "sheets", "cyrillic"],
)
def test_an_ambiguity_names_the_argument_that_settles_it(
    read, content, argument, options, first_row
):
    with pytest.raises(ValueError, match=argument):
        read(content)
    assert read(content, **options).iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("content", "names", "rows"),
    [
        ("5.1,3.5,a\n4.9,3.0,b\n\n", ["column 1", "column 2", "column 3"], 2),
        ("Title\n\n5.1,3.5\n4.9,3.0\n", ["column 1", "column 2"], 2),
        ("NA,NA,a\n5.1,3.5,a\n4.9,3.0,b\n", ["column 1", "column 2", "column 3"], 3),
        ("1,5;2,5\n3,5;4,5\n", ["column 1", "column 2"], 2),
        ("1,2\n3,4\n5,6\n", ["column 1", "column 2"], 3),
        ("land,2019,2020\nA,5,7\nB,6,8\n", ["land", "2019", "2020"], 2),
        ("0,1,2\n.5,.7,.1\n.6,.8,.2\n", ["0", "1", "2"], 2),
        ("x,x,,x (2)\n1,2,3,4\n5,6,7,8\n", ["x", "x (3)", "column 3", "x (2)"], 2),
        (",x\n0,1.5\n1,2.5\n", ["column 1", "x"], 2),
        ("x,y\nr1,1,2\nr2,3,4\n", ["column 1", "x", "y"], 2),
        ("name,x,y\nAnn,,\nBo,1,2\nCy,3,4\nDi Ray,,\n", ["name", "x", "y"], 4),
        ("name,x,y\nAnn,1,2\nBo,3,4\n\nCy,5,6\n", ["name", "x", "y"], 3),
        ("firm,x,y\nShell,10,2\nBP,30,4\nTotal,25,9\n", ["firm", "x", "y"], 3),
        ("name,town\nAnn,Rye\nBo,Ely\n", ["name", "town"], 2),
        ("id,1,2,3\n7,4,4,1\n8,2,5,3\n", ["id", "1", "2", "3"], 2),
        ("x,y\n1,2\n3,4\nSource: Fisher, 1936\n", ["x", "y"], 2),
        ("film,x,y\nA: one,1,2\nB: two,3,4\nC: three,,\n", ["film", "x", "y"], 3),
        ("# a, long, wordy, comment\nx,y\n1,2\n3,4\n", ["x", "y"], 2),
        ("name,x,y\n,-,-\nAnn,1,2\n", ["name", "x", "y"], 1),
        ("DP0501,DP0502,DP0503\nmen,women,homes\n1,5,2\n", ["men", "women", "homes"], 1),
        ('Q1,Q2\nWhere?,Why?\n"{""a"":1}","{""a"":2}"\nEly,work\n', ["Q1", "Q2"], 1),
        ("firm,x,y\nA,1,2\nB,3,5\nNotes and Queries: Ely,,\n", ["firm", "x", "y"], 3),
        (",name,town\n0,Ann,Rye\n1,Bo,Ely\n", ["column 1", "name", "town"], 2),
        (",Ann,Rye\n31,Bo,Ely\n45,Cy,Rye\n", ["column 1", "column 2", "column 3"], 3),
        ("7,3,,\n1,5,2,8\n4,2,6,1\n", ["column 1", "column 2", "column 3", "column 4"], 3),
        ("2024,,\n1,5,2\n4,2,6\n", ["column 1", "column 2", "column 3"], 2),
        ("Rows,2\n\nx,y\n1,2\n3,4\n", ["x", "y"], 2),
    ],
)
def test_finds_the_header_and_keeps_every_data_row(read, content, names, rows):
    frame = read(content)
    assert (list(frame), len(frame)) == (names, rows)


@pytest.mark.parametrize(
    "codes",
    [
        ["02134", "90210"],
        ["9007199254740993", "9007199254740995"],
        ["+442079460001", "+442079460002"],
        ["555-010-1234", "555-010-9999"],
        ["31.01.2024", "01.02.2024"],
        ["NA", "ZA"],
        ["0x1F", "0x2A"],
    ],
)
def test_codes_stay_as_written(read, codes):
    assert read(f"code,x\n{codes[0]},1\n{codes[1]},2\n")["code"].tolist() == codes


def test_a_stray_word_is_named_and_costs_only_its_cell(read):
    with pytest.warns(UserWarning, match="'x' has 1 cell.*'about 3'"):
        frame = read("x,y\n1.5,1\nabout 3,2\n2.5,3\nn/a,4\n#DIV/0!,5\n")
    np.testing.assert_equal(frame["x"].to_numpy(), [1.5, np.nan, 2.5, np.nan, np.nan])


@pytest.mark.parametrize("padding", [1, 9000])
def test_uneven_rows_and_quotes(read, padding):
    def around(line):
        return "x,y,z\n" + "1,2,a\n" * padding + line + "1,2,a\n" * padding

    assert read(around('3,4,"b\nc,d,e"\n')).loc[padding, "z"] == "b\nc,d,e"
    assert read(around('3,4,"b\n5,6,c"\n'), quotes=True).loc[padding, "z"] == "b\n5,6,c"
    with pytest.warns(UserWarning, match=f"too few cells, first row {padding + 2}"):
        assert len(read(around("3,4\n"))) == 2 * padding + 1
    with pytest.raises(ValueError, match=f"Row {padding + 2} has 4 cells"):
        read(around("3,4,5,b\n"))
    with pytest.raises(ValueError, match=f"Row {padding + 2} has a quotation mark"):
        read(around('3,4,"b\n'))


def test_a_workbook_keeps_its_own_types(read):
    day = datetime.datetime(2024, 1, 31)
    rows = [["x", "day", "code"], [1.234, day, "007"], ["2,5", day, 12], [3, day, "A"]]
    with warnings.catch_warnings(action="error"):
        frame = read(workbook(data=rows), "table.xlsx")
    assert frame["x"].tolist() == [1.234, 2.5, 3]
    assert frame["code"].tolist() == ["007", "12", "A"]
    assert pd.Timestamp(frame.loc[0, "day"]) == day


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("", "t.csv", "empty"),
        ("x,y\n", "t.csv", "no data rows"),
        ("", "t.xlsx", "not a readable xlsx"),
        (b"\xd0\xcf\x11\xe0", "t.xls", "not a readable xlsx, xls"),
    ],
)
def test_a_file_with_no_table_says_so(read, content, name, message):
    with pytest.raises(ValueError, match=message):
        read(content, name)


def test_stored_numbers_do_not_vouch_for_the_text_beside_them(read):
    frame = read(workbook(data=[["x", "y"], [1.5, "0,5"], ["2.500", "1,5"]]))
    assert frame["x"].tolist() == [1.5, 2500]


def test_size_limits(read, monkeypatch):
    for corners in ("A1", "XFD1000000"), ("XFC999999", "XFD1000000"):
        book, out = Workbook(), io.BytesIO()
        book.active[corners[0]] = book.active[corners[1]] = 1
        book.save(out)
        with pytest.raises(ValueError, match="the limit is 30,000,000"):
            read(out.getvalue())
    monkeypatch.setattr(files, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="the limit is 10"):
        read(text_of())


def test_the_frame_behaves_like_any_other(read, tmp_path):
    frame = read(text_of())
    frame.to_parquet(tmp_path / "t.parquet")
    assert_frame_equal(pickle.loads(pickle.dumps(frame)), frame)
    assert len(pd.concat([frame, frame])) == 12
