"""Every example of docs/notation.md and of the README."""

import re
import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

import derivations
from derivations.cli import app

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")
ROW = re.compile(r"`([^`]*\$[^`]*)` \| (\w+) \|$", re.MULTILINE)
EXAMPLES = ROW.findall((ROOT / "docs" / "notation.md").read_text(encoding="utf-8"))


def test_the_page_has_its_examples():
    assert len(EXAMPLES) > 45


@pytest.mark.parametrize(("text", "verdict"), EXAMPLES)
def test_an_example_gets_its_verdict(text, verdict):
    assert derivations.check(text).claims[-1].verdict == verdict


def test_the_handout_holds_in_full():
    counts = derivations.check_file(ROOT / "examples" / "handout.md").counts
    assert {str(verdict) for verdict, count in counts.items() if count} == {"proved", "given"}


def test_each_slip_of_the_handout_gets_one_report_and_a_fix():
    right, wrong = (ROOT / "examples" / f"handout{end}.md" for end in ("", "-with-slips"))
    pairs = zip(right.read_text().splitlines(), wrong.read_text().splitlines(), strict=True)
    changed = [number for number, (a, b) in enumerate(pairs, 1) if a != b]
    title, gradient, step, carried_on, cell, threshold = changed
    refuted = [
        claim for claim in derivations.check_file(wrong).claims if claim.verdict == "refuted"
    ]
    assert [claim.line for claim in refuted] == [gradient, step, cell, threshold]
    assert all(claim.fix for claim in refuted)
    assert title < step < carried_on


def test_the_readme_shows_a_real_message(monkeypatch):
    monkeypatch.chdir(ROOT)
    shown = re.search(r"```text\n(.*?)```", README, re.DOTALL)[1]
    assert shown in CliRunner().invoke(app, ["check", "examples/handout-with-slips.md"]).stdout


def test_the_python_of_the_readme_runs(tmp_path):
    script = tmp_path / "readme.py"
    script.write_text(re.search(r"```python\n(.*?)```", README, re.DOTALL)[1], encoding="utf-8")
    assert runpy.run_path(str(script))["report"].claims[0].counterexample
