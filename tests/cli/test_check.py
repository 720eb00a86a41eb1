import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import derivations
from derivations.cli import app

RIGHT = "We have $2 + 2 = 4$.\n"
WRONG = "We have $\\frac{1}{3} \\approx 0.34$.\n"
MENDED = WRONG.replace("0.34", "0.33")
COMMAND = [sys.executable, "-m", "derivations"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    monkeypatch.chdir(tmp_path)


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


def check(*arguments, input=None):
    return CliRunner().invoke(app, ["check", *arguments], input=input, catch_exceptions=False)


def checked_paths(*arguments):
    record = json.loads(check("--format", "json", *arguments).stdout)
    return [claim["path"] for file in record["files"] for claim in file["claims"]]


def test_exit_codes_and_the_last_line():
    write({"right.md": RIGHT, "wrong é.md": WRONG})
    assert check("right.md").exit_code == 0
    result = check("right.md", "wrong é.md")
    assert result.exit_code == 1
    assert result.stdout.startswith("wrong é.md:1:22: refuted")
    assert result.stdout.endswith(
        "2 claims in 2 files: 1 proved, 0 tested, 1 refuted, 0 doubtful, 0 given, 0 unchecked\n"
    )


def test_a_bad_file_gets_one_line_and_the_others_are_checked():
    write({"binary.md": "\0", "wrong.md": WRONG})
    Path("empty").mkdir()
    result = check("gone.md", "binary.md", "empty", "wrong.md")
    assert result.exit_code == 2
    assert len(result.stderr.splitlines()) == 3
    assert "1 refuted" in result.stdout


def test_a_bug_gets_one_line(monkeypatch):
    monkeypatch.setattr(derivations, "check_file", lambda *_: 1 / 0)
    result = check("a.md")
    assert result.exit_code == 2
    assert result.stderr.startswith("derivations: a.md: not checked, because of a bug")


def test_standard_input_with_a_context():
    text = "% $1 = 2$\nThen $x^2 = 10$."
    result = check("-", "--stdin-format", "latex", "--context", "Let $x = 3$.", input=text)
    assert result.stdout.startswith("<stdin>:2:11: refuted")


def test_strict_fails_on_what_is_unchecked():
    write({"a.md": r"So $\unknown{ = 1$."})
    assert (check("a.md").exit_code, check("a.md", "--strict").exit_code) == (0, 1)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_folder_is_checked_in_order_without_what_is_excluded(jobs):
    names = ["b.md", "a.tex", "c/d.qmd", "old/e.md", ".hidden/f.md", "_build/g.md", "h.txt"]
    write(dict.fromkeys(names, RIGHT) | {"derivations.toml": "exclude = ['old']"})
    assert checked_paths(".", "b.md", "--jobs", jobs) == ["a.tex", "b.md", "c/d.qmd"]
    assert checked_paths("old/e.md") == ["old/e.md"]
    assert checked_paths("old/e.md", "--force-exclude") == []


def test_an_included_file_is_reported_once():
    write({"a.tex": WRONG, "main.tex": r"\input{a}", "slides.tex": r"\input{a}"})
    assert checked_paths(".") == ["a.tex"]


def test_diff_shows_what_fix_does():
    write({"a.md": "\ufeff" + WRONG.replace("\n", "\r\n")})
    before = Path("a.md").read_bytes()
    shown = check("a.md", "--diff")
    assert (shown.exit_code, Path("a.md").read_bytes()) == (1, before)
    assert f"+\ufeff{MENDED.strip()}\r\n".encode() in shown.stdout_bytes
    assert check("a.md", "--fix").exit_code == 0
    assert Path("a.md").read_bytes() == before.replace(b"0.34", b"0.33")


def test_a_notebook_is_reported_by_cell_and_fixed():
    def notebook(text):
        cells = [{"cell_type": "code"}, {"cell_type": "markdown", "source": ["One.\n", text]}]
        return json.dumps({"cells": cells}, indent=1)

    write({"a.ipynb": notebook(WRONG)})
    assert check("a.ipynb").stdout.startswith("a.ipynb:cell 2:2:22: refuted")
    check("a.ipynb", "--fix")
    assert Path("a.ipynb").read_text() == notebook(MENDED)


@pytest.mark.parametrize(
    ("format", "start"), [("sarif", "{"), ("github", "::error "), ("html", "<!doctype html>")]
)
def test_formats(format, start):
    result = check("-", "--format", format, input=WRONG)
    assert (result.exit_code, result.stdout[: len(start)]) == (1, start)


@pytest.mark.parametrize(
    "call", ["- --fix", "- --watch", "a.md --fix --diff", "a.md --fix --watch"]
)
def test_options_that_clash(call):
    result = check(*call.split())
    assert result.exit_code == 2
    assert "Usage" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_watch_checks_again_after_a_save_and_stops_quietly(stop):
    write({"a.md": RIGHT})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*COMMAND, "check", "a.md", "--watch"], **pipes) as process:
        try:
            assert "0 refuted" in process.stdout.readline()
            write({"draft": WRONG})
            Path("draft").replace("a.md")
            assert "a.md:1:22: refuted" in process.stdout.readline()
            process.send_signal(stop)
            _, errors = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 130
    assert "Traceback" not in errors


def test_a_closed_pipe_is_quiet():
    write({"a.md": RIGHT})
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        run = subprocess.run([*COMMAND, "check", "a.md"], stdout=pipe, stderr=subprocess.PIPE)
    assert run.stderr == b""


def test_version():
    assert CliRunner().invoke(app, ["version"]).stdout.startswith("derivations 0.")


@pytest.mark.parametrize(
    ("line", "slip", "right"),
    [
        (r"\boxed{4(t + 2) = 4t + §}", "7", "8"),
        (r"{\color{blue} 4(t + 2) = 4t + §}", "7", "8"),
        (r"\boxed{6 \cdot 9 = §}", "56", "54"),
        (r"4(t + 2) = \boxed{4t § 8}", "-", "+"),
        (r"4(t + 2) = \textcolor{red}{§t + 8}", "3", "4"),
        (r"6 \cdot 9 = \boxed{§}", "56", "54"),
        (r"6 - 9 = \mathbf{§}", "-4", "-3"),
        (r"\frac12 + \frac13 = \boxed{\frac{§}{6}}", "1", "5"),
    ],
)
def test_a_fix_leaves_a_box_or_a_colour_whole(line, slip, right):
    text = f"Let $t$ be real. Then ${line}$."
    write({"a.md": text.replace("§", slip)})
    check("a.md", "--fix")
    assert Path("a.md").read_text() == text.replace("§", right)
