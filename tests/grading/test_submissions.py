import json
import zipfile
from datetime import datetime

import pytest
from openpyxl import Workbook

from derivations import InputError
from derivations.grading import load_assignment
from derivations.grading.people import Person, Register, read_roster
from derivations.grading.submissions import read_submissions
from tests.grading.course import table, write, zipped

PAGE = "## 1\n\n$5/6$\n\n## 2\n\n$3a^2$\n"
FOUND = ["$5/6$", "$3a^2$"]


@pytest.fixture
def read(quiz, tmp_path):
    """Each student's last attempt: its texts, with None for what goes to a person."""

    def read(name, content=None, roster=(), **options):
        path = tmp_path / name if content is None else write(tmp_path, name, content)
        register = Register(map(Person, roster))
        found, _ = read_submissions(path, load_assignment(quiz), register, **options)
        return {
            " ".join(person.id for person in each.people): [
                None if response.problem else response.text for response in each.responses.values()
            ]
            for each in sorted(found, key=lambda each: each.order)
        }

    return read


@pytest.mark.parametrize(
    "rows",
    [
        [["id", "1", "2"], ["007", "(1, 2)", "x"]],
        [
            ["Class of 2 March"],
            [],
            ["Q2", "Student ID", "Q1"],
            ["x", " 007 ", "(1, 2)"],
            ["", "", ""],
        ],
        [
            [
                "Timestamp",
                "Email Address",
                "What is your student ID?",
                "Sum",
                "Let a be real. Differentiate its cube.",
            ],
            ["2026/03/02 9:00:00 AM GMT+1", "s007@example.org", "007", "(1, 2)", "x"],
        ],
        [
            [
                "ID",
                "Start time",
                "Completion time",
                "Email",
                "Name",
                "Student number",
                "Question 1",
                "Points - Question 1",
                "Question 2",
            ],
            ["1", "3/2/26 9:00", "3/2/26 9:10", "anonymous", "", "007", "(1, 2)", "0", "x"],
        ],
        [
            [
                "name",
                "id",
                "sis_id",
                "section",
                "submitted",
                "attempt",
                "8801: Add.",
                "2.0",
                "8802: Go on.",
                "1.0",
                "score",
            ],
            [
                "",
                "551",
                "007",
                "A",
                "2026-03-02 09:00:00 UTC",
                "1",
                "<p>(1, 2)</p>",
                "0",
                "x",
                "0",
                "0",
            ],
        ],
        [
            [
                "Surname",
                "ID number",
                "State",
                "Completed",
                "Grade/3.00",
                "Question 1",
                "Response 1",
                "Response 2",
            ],
            ["", "007", "Finished", "2 March 2026 9:00 AM", "0.00", "Add.", "(1, 2)", "x"],
        ],
    ],
    ids=["plain", "titled", "Google", "Microsoft", "Canvas", "Moodle"],
)
@pytest.mark.parametrize("delimiter", ",;\t")
def test_exports_of_forms_and_quizzes(read, rows, delimiter):
    assert read("a.csv", "\ufeff" + table(rows, delimiter)) == {"007": ["(1, 2)", "x"]}


def test_a_column_that_is_not_found_can_be_named(read):
    text = table([["who", "first", "other", "second"], ["007", "a", "", "b"]])
    with pytest.raises(InputError, match="--id-column"):
        read("a.csv", text)
    with pytest.raises(InputError, match='--column "1=HEADER"'):
        read("a.csv", text, id_column="who")
    assert read("a.csv", text, id_column="who", columns={"1": "first", "2": "4"}) == {
        "007": ["a", "b"]
    }


@pytest.mark.parametrize(
    ("header", "last", "earlier"),
    [
        ("attempt", "10", "9"),
        ("Timestamp", "46095.375", "46083.5"),
        ("Timestamp", "3/2/2026 1:00:00 PM", "3/2/2026 11:00:00 AM"),
        ("Timestamp", "01/04/2026 09:00", "31/03/2026 09:00"),
        ("Timestamp", "02/03/2026 09:00", "01/03/2026 09:00"),
        ("Completed", "1 April 2026 9:00 AM", "-"),
    ],
)
def test_the_last_attempt_counts_wherever_it_stands(read, header, last, earlier):
    rows = [["id", header, "1", "2"], ["007", last, "new", ""], ["007", earlier, "old", "old"]]
    assert read("a.csv", table(rows)) == {"007": ["new", ""]}


def test_what_a_spreadsheet_has_spoilt_goes_to_a_person(read):
    text = "id,1,2\n1,05-Jun,#NAME?\n2,5/6/2026,-\n3,(1,2),x\n,1,2\n"
    assert read("a.csv", text) == {
        "1": [None, None],
        "2": [None, ""],
        "3": [None, None],
        "": ["1", "2"],
    }


def test_an_id_with_letters_is_not_taken_for_a_moodle_participant(read):
    text = "id,name,1,2,late\nuser123,,x,0.50,no\n"
    assert read("a.csv", text) == {"user123": ["x", "0.50"]}


def test_a_workbook(read, tmp_path):
    book = Workbook()
    for row in (["id", "Q1", "Q2"], [7, 0.83, "=3*a^2"], ["008", datetime(2026, 5, 6), 3]):
        book.active.append(row)
    book.active["A2"].number_format, book.active["B2"].number_format = "000", "0.000"
    book.save(tmp_path / "a.xlsx")
    assert read("a.xlsx") == {"007": ["0.830", "3*a^2"], "008": [None, "3"]}
    with pytest.raises(InputError, match="cannot be read as a workbook"):
        read("b.xlsx", "id,1,2")


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": text} for kind, text in cells]})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("007.md", PAGE),
        ("007.md", "\ufeff" + PAGE.replace("\n", "\r\n")),
        ("007.txt", "Q1: $5/6$\nQ2) $3a^2$"),
        ("007.md", "**Question 1** $5/6$\n\n**Problem 2:** $3a^2$"),
        ("007.md", "1. $5/6$\n2. $3a^2$"),
        ("007.md", "# Slope\n$3a^2$\n# Sum\n$5/6$\n<!--\n## 1\n$9$ -->"),
        (
            "007.md",
            "## Question 1: Sum\n\n> Add $1$.\n\n**Answer:** $5/6$\n"
            "## Question 2\n**Answer:**\n$3a^2$",
        ),
        (
            "007.tex",
            "\\begin{document}\n\\section*{Problem 1}\n$5/6$ % or $1$\n"
            "\\section{Slope}\n$3a^2$\n\\end{document}",
        ),
        ("007.tex", "\\begin{enumerate}\n\\item $5/6$\n\\item $3a^2$\n\\end{enumerate}"),
        (
            "007.ipynb",
            notebook(("markdown", "# Q1"), ("code", "1/0"), ("markdown", "$5/6$\n# Q2\n$3a^2$")),
        ),
        ("007/work.zip", zipped({"q1.md": "$5/6$", "q2.tex": "$3a^2$", "figure.png": b"\x89"})),
        ("hw1_007.md", PAGE),
        ("007.tex", r"\section{Q1} $5/6$ \section{Q2 (1 point)} $3a^2$"),
        ("007.md", "Question 1\n===\n$5/6$\n\nQ2 = $3a^2$"),
    ],
)
def test_documents_in_a_folder_or_a_zip(read, tmp_path, name, content):
    write(tmp_path / "in", name, content)
    assert read("in", roster=["007"]) == {"007": FOUND}
    packed = zipped({f"class/{name}": content, "__MACOSX/._x": ""})
    assert read("in.zip", packed, roster=["007"]) == {"007": FOUND}


def test_a_canvas_download(read):
    typed = '<p>Q1: <img data-equation-content="5/6"></p><p>Q2: 3a<sup>2</sup></p>'
    files = {
        "first_551_9001_hw.md": "## 1\nold\n## 2\nold",
        "first_551_9002_hw-1.md": PAGE,
        "second_LATE_552_text.html": typed,
        "third_553_9003_scan.pdf": b"%PDF",
    }
    assert read("a.zip", zipped(files)) == {
        "551": FOUND,
        "552": ["$5/6$", "3a^{2}"],
        "553": [None, None],
    }


def test_a_moodle_download(read):
    files = {
        "First_31_assignsubmission_file_/hw.md": PAGE,
        "Second_32_assignsubmission_file_hw.md": PAGE,
        "Third_33_assignsubmission_onlinetext/onlinetext.html": (
            "<ol><li>$5/6$</li><li>$3a^2$</li></ol>"
        ),
    }
    assert read("a.zip", zipped(files)) == dict.fromkeys(("31", "32", "33"), FOUND)


def test_a_gradescope_export(read):
    metadata = (
        "submission_1:\n  :submitters:\n  - :sid: 007\n  - :sid: '008'\n"
        "submission_2:\n  :submitters:\n  - :sid:\n    :email: s9@example.org\n"
    )
    files = {"export/submission_metadata.yml": metadata, "export/submission_1/hw.md": PAGE}
    assert read("a.zip", zipped(files)) == {"007 008": FOUND, "s9@example.org": [None, None]}


def test_nothing_unread_counts_as_a_blank(read):
    files = {
        "1/hw.md": "## 1\n$5/6$",
        "2/hw.md": "## 1\n$5/6$",
        "2/page.jpg": b"\xff",
        "3/hw.md": "## 1\n$5/6$\n## 2\n![](page.jpg)",
        "4/hw.md": "## 1\n$5/6$\n## 9\n$3a^2$",
        "5/hw.md": PAGE,
        "7/hw.md": "As for Question 2 I get $3a^2$.\n## 1\n$5/6$",
        "5/draft.md": "## 2\n$a$",
        "6/hw.ipynb": notebook(("markdown", "# Q1\n$5/6$\n# Q2"), ("code", "3*a**2")),
    }
    assert read("a.zip", zipped(files)) == {"1": ["$5/6$", ""]} | {
        id: ["$5/6$", None] for id in "234567"
    }


def test_no_other_file_is_read(read, tmp_path):
    secret = write(tmp_path, "secret.tex", "Q1: $5/6$")
    write(tmp_path, "in/1.tex", f"Q1: \\input{{{secret}}}\nQ2: $a$")
    (tmp_path / "in" / "2.tex").symlink_to(secret)
    (tmp_path / "in" / "3").symlink_to(tmp_path)
    assert read("in") == {"1": [None, "$a$"], "2": [None, None], "3": [None, None]}


def test_a_zip_can_neither_escape_nor_swell(read, tmp_path):
    files = {
        "../../1.md": PAGE,
        "2.md": b" " * 21_000_000,
        "3.zip": zipped({"again.zip": zipped({"hw.md": PAGE})}),
        "4.zip": zipped({"hw.md": PAGE}, zipfile.ZIP_BZIP2),
        "5.zip": zipped({f"{n}.md": "" for n in range(300)}),
        "6.zip": b"PK, but no zip",
        "7.md": b"\xff\xfe",
    }
    assert read("a.zip", zipped(files)) == {"1": FOUND} | {id: [None, None] for id in "234567"}
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.zip", "quiz.md"]


@pytest.mark.parametrize(
    "text",
    [
        "007\n008\n",
        "Student ID\n007\n\n008",
        "name;id\nFirst;007\nSecond;008",
        "Student,ID,SIS User ID,Section\n  Points Possible,,,\nFirst,551,007,A\nSecond,552,008,A",
    ],
)
def test_rosters(tmp_path, text):
    assert [person.id for person in read_roster(write(tmp_path, "r.csv", text))] == ["007", "008"]


def test_a_platforms_number_is_not_another_students_id():
    register = Register()
    register.enrol(
        [Person("1", "", ("1", "canvas:2", "n/a")), Person("2", "", ("2", "canvas:3", "n/a"))]
    )
    assert register.find(Person("2", "", ("canvas:2",))).id == "1"
    assert register.find(Person("2")).id == "2"
    assert register.find(Person("1", "", ("canvas:1",))) is None
    assert register.find(Person("n/a")) is None
