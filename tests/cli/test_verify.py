import json

import pytest
from click.testing import CliRunner

from derivations.cli import app
from derivations.documents.model import InputError
from derivations.lecture import Derivation, Eq, Scalar, Step, Topic
from derivations.lecture.topics import NAMES, weight_decay


def run(*arguments):
    return CliRunner().invoke(app, ["verify", *arguments])


@pytest.fixture
def spoiled(monkeypatch):
    x = Scalar("x")
    steps = (Step(x**2 >= 0, "a square", ""), Step(Eq((x + 1) ** 2, x**2 + 1), "expand", ""))
    monkeypatch.setattr(weight_decay, "TOPIC", Topic("", (Derivation("Squares", steps),)))


def test_a_line_a_topic_and_a_last_line_that_counts_everything():
    result = run()
    *topics, total = result.stdout.splitlines()
    assert result.exit_code == 0
    assert [line.split()[:2] for line in topics] == [[name, "ok"] for name in NAMES]
    assert total.endswith("2 caught, 0 missed, 0 tested, 0 unchecked, 0 refuted")


def test_a_topic_is_shown_step_by_step():
    shown = run("closed-form").stdout
    assert "proved      cancel the common factor:   ZᵀZ w − Zᵀy + λ w = 0" in shown
    assert "given       λ > 0" in shown
    assert shown.rsplit("\n", 2)[0].split("\n", 1)[1] in run("--verbose").stdout


def test_json_has_every_step():
    report = json.loads(run("legendre", "--format", "json").stdout)
    (topic,) = report["topics"]
    steps = [step for derivation in topic["derivations"] for step in derivation["steps"]]
    assert sum(step["status"] == "proved" for step in steps) == report["counts"]["proved"]
    assert any(step["method"].startswith("induction on q") for step in steps)
    (slip,) = [step for step in steps if step["status"] == "caught"]
    assert slip["verdict"] == "refuted"
    assert slip["counterexample"]["values"] == [["q", "0"]]


@pytest.mark.usefixtures("spoiled")
def test_a_failing_step_is_shown_with_its_counterexample():
    result = run()
    assert result.exit_code == 1
    assert "FAILED" in result.stdout
    assert "  2  refuted     expand" in result.stdout
    assert "at x = 1: left 4, right 2" in result.stdout
    assert "a square" not in result.stdout
    assert run("weight-decay", "--format", "json").exit_code == 1


def test_an_unknown_topic_lists_the_known_ones():
    result = run("legendre", "svm")
    assert isinstance(result.exception, InputError)
    assert result.stdout == ""
    assert "'svm'" in str(result.exception)
    assert all(name in str(result.exception) for name in NAMES)
