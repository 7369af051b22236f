"""Every row of data stays, in its own columns, and nothing else does."""

import pytest

from kmeans_lib.tables.reading import load

PEOPLE = "Bo,31,200\nCy,45,90\nDi,52,310\n"


@pytest.mark.parametrize(
    "row",
    [
        "Ada,n/a,n/a",
        "Ada,-,-",
        "Ada,n/k,n/k",
        "Ada,(none),(none)",
        "Ada,unknown,refused",
        "The North Shore Rowing and Sailing Club,",
        "The North Shore Rowing and Sailing Club,,",
        "Notes and Queries,,",
        "Rambo: First Blood,,",
        "Ed",
        "* Star Ltd,5,6",
        "Note: call back,5,6",
        "Total Fitness,43,200",
        "Mean Machine,43,200",
        "Total,40,250",
    ],
)
@pytest.mark.parametrize("first", [True, False], ids=["first", "last"])
def test_when_in_doubt_a_row_stays(write, row, first):
    body = f"{row}\n{PEOPLE}" if first else f"{PEOPLE}{row}\n"
    frame = load(write("name,age,spend\n" + body)).frame
    assert frame["name"].tolist() == [line.split(",")[0] for line in body.splitlines()]
    assert frame["age"].dtype.kind in "if"


def test_a_record_with_a_gap_stays_after_an_empty_row(read):
    assert len(read(f"name,age,spend\n{PEOPLE}\nEd,28,\n")) == 4


@pytest.mark.parametrize(
    ("above", "below", "said"),
    [
        ("", "\nCompiled by Jo\n", "below"),
        ("", "Source: our survey,,\n", "below"),
        ("", "(3 rows affected)\n", "below"),
        ("----,---,-----\n", "", "above"),
        ("", "\x1a", "below"),
        (",years,EUR\n", "", "above"),
        ("text,(years),(EUR)\n", "", "above"),
        ('Name,Age now,Spend\n"{""Id"":""1""}","{""Id"":""2""}","{""Id"":""3""}"\n', "", "above"),
        ("Your name,How old are you?,What do you spend?\n", "", "above"),
        ("", "Total,,600\n", "totals"),
        ("", "Total,128,600\nAverage,42.7,200\n", "totals"),
        ("All (total),128,600\n", "", "totals"),
    ],
)
def test_what_is_certainly_not_data_is_left_out_and_reported(write, above, below, said):
    table = load(write(f"name,age,spend\n{above}{PEOPLE}{below}"))
    assert table.frame.to_dict("list") == {
        "name": ["Bo", "Cy", "Di"],
        "age": [31, 45, 52],
        "spend": [200, 90, 310],
    }
    assert said in table.notes[0]


def test_a_source_with_a_year_is_no_record(read):
    assert len(read("name,x\nBo,1\nCy,2\n\nSource: Fisher, 1936\n")) == 2


def test_a_title_is_no_header_when_one_column_is_sparse(read):
    assert list(read("Report\nx;y\n1;\n2;\n3;4\n")) == ["x", "y"]


def test_joined_files_lose_their_repeated_header(read):
    assert read(f"name,age,spend\n{PEOPLE}" * 2)["age"].tolist() == [31, 45, 52] * 2


@pytest.mark.parametrize(
    "label", ["Subtotal,", "{} total,", "{},Total", "Zwischensumme,", ",", "{},All"]
)
def test_subtotals_that_add_up_are_left_out(write, label):
    lines = ["region,shop,sales,staff"]
    for region, scale in (("North", 1), ("South", 10), ("West", 100)):
        lines += [f"{region},a,{3 * scale},2", f"{region},b,{4 * scale},5"]
        lines += [f"{label.format(region)},{7 * scale},7"]
    table = load(write("\n".join([*lines, "Grand total,,777,21"])))
    assert table.frame["sales"].tolist() == [3, 4, 30, 40, 300, 400]
    assert table.notes == ["Left out 4 rows of totals, from row 4."]


@pytest.mark.parametrize(
    "rows",
    ['Leeds,31,200\n",45,90\n",52,310\nYork,28,40\n', 'Leeds,31,200\n"Ely,45,90\nRye 12",52,310\n'],
)
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_stray_quotes_never_merge_rows(read, rows, ending):
    content = f"town,age,spend\n{rows}".replace("\n", ending)
    with pytest.raises(ValueError, match="Row 3 has a quotation mark"):
        read(content)
    assert read(content, quotes=False)["age"].tolist()[:3] == [31, 45, 52]


def test_an_address_on_two_lines_is_one_cell(read):
    frame = read('name,address,age\nBo,"1 High St\nLeeds, Yorks",31\nCy,"2, Low St\n3, Ely",45\n')
    assert frame["age"].tolist() == [31, 45]


def test_several_cells_of_a_row_may_have_several_lines(read):
    frame = read('about,address,age\n"tall\nfair","1 High St\nLeeds, Yorks",31\nshort,Ely,45\n')
    assert frame["age"].tolist() == [31, 45]


@pytest.mark.parametrize(
    ("content", "first_row"),
    [
        ("tags|more,age,spend\na|b,31,200\nc|d,45,90\n", ["a|b", 31, 200]),
        ("x,y\n1;2;3,5\n4;5;6,7\n", ["1;2;3", 5]),
        ("Sales, 2024\n\nname;x\nLee, A;1,5\nNg, B;2,5\n", ["Lee, A", 1.5]),
        ("sep=~\nx~y\n1~2\n3~4\n", [1, 2]),
        ("  x   y\n  1  2.5 \n 30  4.5\n", [1, 2.5]),
        ("1\t\t2\t3\n4\t5\t6\n7\t8\t\t9\n", [1, 2, 3]),
        ("x\ty\tz\n1\t\t2\t3\n4\t5\t6\n", [1, 2, 3]),
    ],
)
def test_splits_at_the_right_separator(read, content, first_row):
    assert read(content, "table.txt").iloc[0].tolist() == first_row


@pytest.mark.parametrize(
    ("content", "row"),
    [
        ("1\t\t3\n4\t5\t6\n7\t\t8\t9\n1\t2\t3\n", 3),  # one doubled tab is a gap, so which?
        ("1,2\n3,4\n5,6,7\n8,9\n", 3),
        ("x,y\n1,2\n3,4\n\nlow,high\n5,6\n", 5),  # a second table
        ("x y z\n1 2 3\n4   6\n7 8 9\n", 3),
    ],
)
def test_cells_that_may_have_slipped_are_refused(read, content, row):
    with pytest.raises(ValueError, match=f"Row {row} "):
        read(content, "table.txt")


def test_subtotals_need_no_particular_name(read):
    frame = read("shop,n,v\na,1,10\nb,2,25\nNord,3,35\nc,4,11\nd,7,13\nSud,11,24\nPays,14,59\n")
    assert frame["shop"].tolist() == list("abcd")
