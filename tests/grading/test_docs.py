"""The examples in docs/grading.md, run on the shipped assignment with real workers."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations.cli import app
from derivations.grading import assign, grade
from derivations.grading.assignment.computed import COMPUTATIONS
from derivations.grading.assignment.settings import QUESTION_SETTINGS
from tests.grading.course import EXAMPLE, copy_of_example, rows_of, snapshot, table, write

PAGE = Path(__file__).parents[2] / "docs" / "grading.md"
TEXT = PAGE.read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def example(tmp_path, monkeypatch):
    monkeypatch.chdir(copy_of_example(tmp_path).parent)


def test_the_commands_and_their_marks(request):
    (session,) = re.findall(r"```console\n(.*?)```", TEXT, re.DOTALL)
    for command, output in re.findall(r"\$ derivations (.*)\n([^$]*)", session):
        assert CliRunner().invoke(app, shlex.split(command)).output == output
    marks = rows_of(Path("regularisation-graded/marks.csv"))
    assert {row["id"]: " ".join(row[f"Q{n}"] for n in range(1, 9)).strip() for row in marks} == {
        "00101": "2 1 2 2 1 2 1 4",
        "00102": "1 1 2 1 0.25 1 0 3",
        "00103": "2 1 0.5 0 review 2 1 review",
        "00104": "2 0 0 2 1 0 1 0",
        "00105": "1 1 2 2 1 2 1 2",
        "00106": "2 1 2 0 1 2 1 4",
        "00107": "2 review 2 2 1 2 1 review",
        "00108": "",
    }
    request.getfixturevalue("in_process")
    grade("regularisation.md", ["answers.csv", "files"], "again")
    assert snapshot(Path("again")) == snapshot(Path("regularisation-graded"))


@pytest.mark.usefixtures("in_process")
def test_the_shipped_variants_are_those_that_are_drawn():
    stored = Path("regularisation.variants.json")
    stored.unlink()
    assign("regularisation.md", "roster.csv", "out")
    assert stored.read_text() == (EXAMPLE / stored.name).read_text()


@pytest.mark.usefixtures("in_process")
def test_the_library():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed


@pytest.mark.usefixtures("in_process")
def test_the_small_assignment(tmp_path):
    path = write(tmp_path, "week.md", *re.findall(r"````markdown\n(.*?)````", TEXT, re.DOTALL))
    k = assign(path, ["1"], "out").variants.drawn["1"]["k"]
    rows = [("id", "1", "2"), ("1", f"2a/{2 + k}", f"4a/{2 + k}")]
    (script,) = grade(path, write(tmp_path, "s.csv", table(rows))).handed_in
    assert [answer.mark.points for answer in script.answers.values()] == [1, 1]


def test_every_setting_and_computation_is_listed():
    calls = [f"`{name}({', '.join(topic.parameters)})`" for name, topic in COMPUTATIONS.items()]
    assert not [
        each for each in (*calls, *(f"`{s}:`" for s in QUESTION_SETTINGS)) if each not in TEXT
    ]
