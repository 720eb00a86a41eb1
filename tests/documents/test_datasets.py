from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from derivations.documents.datasets import Choices, read_dataset
from derivations.documents.datasets_numerals import Cell, Mark, read_numbers
from derivations.documents.model import InputError


@pytest.fixture
def read(tmp_path):
    def read(text, **choices):
        path = tmp_path / "t.csv"
        path.write_bytes(text.encode())
        return read_dataset(path, Choices(**choices))

    return read


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n0.5,1200\n-1.25,3\n",
        "\ufeffx,y\r\n0.5,1200\r\n-1.25,3",
        "x,y\r0.5,1200\r-1.25,3\r",
        "x;y\n0,5;1200\n-1,25;3\n",
        "x;y\n0,5;1.200\n−1,25;3\n",
        "sep=;\nx;y\n0,5;1\u00a0200\n-1,25;3\n",
        'x,y\n"0,5",1200\n"-1,25",3\n',
        'x, y\n.5, "1,200"\n-1.25, +3\n',
        "x\ty\n  0.5\t1.2E+03\n-1.25\t3.\n",
        "  x     y\n  0.5  1200 \n -1.25    3\n",
        "x,y\n1/2,1200\n-1 1/4,300%\n",
        "Trial 4, spring;;\n;;\nx;y;\n0,5;1200;\n;;\n\n-1,25;3;\n\n",
        "Trial 4\n2024\n# dose, effect\nx,y\n0.5,1200\n-1.25,3\n",
        ",x,y\n0,0.5,1200\n1,-1.25,3\n",
        ",x,y\n1.0,0.5,1200\n2.0,-1.25,3\n",
        "Unnamed: 0,x,y\n0,0.5,1200\n1,-1.25,3\n",
        '"x" "y"\n"1" 0.5 1200\n"2" -1.25 3\n',
        'place,x,y\n"Bath, UK",0.5,1200\n"Le\nMans",-1.25,3\n',
        ",x,y\n,0.5,1200\n,-1.25,3\n",
    ],
)
def test_every_way_of_saving_a_table_gives_the_same_sample(read, text):
    sample = read(text).sample
    assert sample.features == {"x": (F(1, 2), F(-5, 4))}
    assert (sample.target_name, sample.target) == ("y", (1200, 3))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x,y\n1,2\n\n3,\n", r"t.csv:4: column 2 \(y\): the cell is empty"),
        ("x,y\n1,2\nNA,4\n", r":3: column 1 \(x\): 'NA' is not a number"),
        ("x,y\nNA,NA\n1,2\n", r":2: column 1 \(x\): 'NA'"),
        ("x,y\n1,\n3,4\n5,6\n", r":2: column 2 \(y\): the cell is empty"),
        ("1,\n3,4\n5,6\n", ":1: column 2: the cell is empty"),
        ("1,2,\n3,4,5\n5,6,7\n", ":1: column 3: the cell is empty"),
        ("1,NA\n3,4\n5,6\n", ":1: column 2: 'NA'"),
        ("x,y\n1,2\n1/0,4\n", "'1/0' is not a number"),
        ("x,y\n1,2\n1e9999,4\n", "'1e9999' is not a number"),
        ("x,y\n1,2\n" + "9" * 5000 + ",4\n", "longer than 200"),
        ("x;y\n1,234;2\n3;4\n", r":2: column 1 \(x\): '1,234' may have decimals or thousands"),
        ("x;y\n1.234;2\n3;4\n", "'1.234' may have decimals or thousands"),
        ("x;y\n1,5;2\n2.5;4\n", ":3: .* decimal mark is a comma"),
        ("x,y\n1,5,2\n2,5,4\n", ":2: 3 cells in a table of 2 columns"),
        ('x,y\n1,"2\n3,4\n', ":2: .* quotation mark"),
        ("x,c,y\n1,red,2\n3,red,4\n", ":2: column 2 .* --ignore 2"),
        ("name,x,y\na,1,2\nb,3,4\nTotal,4,6\n", ":4: .* row of totals"),
        ("year,2020\n1,2\n", ":1: column 1: 'year' .* --header-line"),
        ("x;y;\n1,5;2;3\n2,5;4;5\n", ":2: 3 cells in a table of 2 columns"),
        ("0,1,2\n5,6,7\n", "names or data"),
        ("x,x,y\n1,2,3\n", "'x' names two columns"),
        ("x,y,train\n1,2,T\n3,4,\n", r":3: column 3 \(train\)"),
        ("x,y,train\n1,2,F\n", "no row is marked for training"),
        ("y\n1\n2\n", "a target and a feature"),
        ("x,y\n", "no rows of numbers"),
        ("\n \n", "empty"),
    ],
)
def test_a_fault_is_named_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_options_settle_what_is_ambiguous(read):
    assert read("x;y\n1;1,234\n", decimal=Mark.COMMA).sample.target == (F("1.234"),)
    assert read("x;y\n1;1,234\n", decimal=Mark.POINT).sample.target == (1234,)
    assert read("0,1,2\n5,6,7\n", header_line=1).sample.target == (7,)
    assert read("0,1,2\n5,6,7\n", header_line=0).sample.target == (2, 7)


def test_columns_are_chosen_by_name_or_position(read):
    text = "a,B,c,remark\n1,2,3,?\n"
    assert list(read(text, target="b", ignored=["4"]).sample.features) == ["a", "c"]
    assert list(read(text, target="1", features=["c"]).sample.features) == ["c"]
    with pytest.raises(InputError, match="no column is called 'z'; there are 'a', 'B'"):
        read(text, target="z")


@pytest.mark.parametrize(
    ("name", "marks", "split"),
    [("train", "T F", None), ("part", "Train test", None), ("is_test", "0 1", "is_test")],
)
def test_the_split(read, name, marks, split):
    first, second = marks.split()
    sample = read(f"x,y,{name}\n1,2,{first}\n3,4,{second}\n", split=split).sample
    assert (sample.target_name, sample.training) == ("y", (True, False))


def test_whatever_is_decided_unasked_is_noted(read):
    notes = " ".join(read("Trial\n\nid,n,x,y,train\n7,1,5,2,T\n9,2,3,4,F\n").notes)
    for fact in ("line 1", "Left out id", "by train", "target is y", "n counts the rows"):
        assert fact in notes


@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([".,", ",.", ", ", ".'"]))
def test_grouped_numerals_read_back(value, marks):
    text = f"{value:,f}".translate(str.maketrans(".,", marks))
    assert read_numbers([Cell(text, "t", 1, "x")], None, ";") == {text: F(value)}
