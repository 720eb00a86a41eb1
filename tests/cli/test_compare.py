"""`derivations compare`, and the examples of its page in the docs."""

import doctest
import json
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations import InputError
from derivations.cli import app

PAGE = Path(__file__).parents[2] / "docs" / "compare.md"


def run(*arguments):
    return CliRunner().invoke(app, ["compare", *arguments])


@pytest.mark.parametrize(
    ("key", "answer", "outcome", "status"),
    [
        ("-1/3", "-2/6", "equal", 0),
        ("-1/3", "-0.33", "rounded", 0),
        ("-x", "-h", "different", 1),
        ("1/3", "1/", "unreadable", 2),
        ("AB", "BA", "undecided", 2),
    ],
)
def test_the_status_follows_the_outcome(key, answer, outcome, status):
    result = run(key, answer)
    assert (result.output.split(":")[0], result.exit_code) == (outcome, status)


def test_json_names_the_two_sides():
    record = json.loads(run("(1, 2)", "(1, 3)", "--format", "json").output)
    assert record["wrong_entries"] == [[2, 1]]
    assert record["counterexample"] == {"values": {}, "key": "(1, 2)", "answer": "(1, 3)"}


def test_a_bad_key_is_an_input_error():
    assert isinstance(run("(", "1").exception, InputError)


def test_an_answer_cannot_move_the_cursor():
    assert "\x1b" not in run("1", "\x1b[2J]").output


def test_the_commands_in_the_docs():
    shown = re.findall(
        r"^\$ derivations compare (.*)\n((?:[^$`].*\n)+)", PAGE.read_text("utf-8"), re.M
    )
    assert shown
    for command, output in shown:
        assert run(*shlex.split(command)).output == output.rstrip("\n") + "\n"


def test_the_python_in_the_docs():
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGE.read_text("utf-8"), re.S))
    test = doctest.DocTestParser().get_doctest(examples, {}, PAGE.name, None, 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert attempted and not failed
