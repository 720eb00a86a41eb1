"""The examples in docs/exact.md give the output that is printed there."""

import doctest
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations.cli import app

PAGE = Path(__file__).parents[2] / "docs" / "exact.md"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)


def test_library_examples():
    failed, attempted = doctest.testfile(str(PAGE), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed


@pytest.mark.parametrize("session", blocks("console"), ids=lambda session: session.split("\n")[0])
def test_command_examples(session, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("plants.csv").write_text(*blocks("csv"))
    command, _, output = session.partition("\n")
    assert CliRunner().invoke(app, shlex.split(command)[2:]).output == output
