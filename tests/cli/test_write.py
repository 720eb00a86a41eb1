import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from derivations import InputError
from derivations.cli import app

ROOT = Path(__file__).parents[2]
MIDPOINT = ROOT / "examples" / "midpoint.py"
PAGE = (ROOT / "docs" / "writing.md").read_text(encoding="utf-8")


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.DOTALL | re.MULTILINE)


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("session", blocks("console"), ids=lambda session: session[14:50])
def test_the_commands_in_the_docs(session):
    Path("ours.toml").write_text(*blocks("toml"), encoding="utf-8")
    Path("plants.csv").write_text(*blocks("csv"))
    command, _, output = session.replace("\\\n", "", session.count("\\\n    ")).partition("\n")
    arguments = [ROOT / a if a.startswith("examples/") else a for a in shlex.split(command)[2:]]
    assert run(*arguments).output == output


def test_the_python_in_the_docs():
    exec(*blocks("python"), {})
    assert Path("ridge.html").is_file()


def test_the_suffix_chooses_the_format():
    assert run("write", MIDPOINT, "-o", "out/notes.html").exit_code == 0
    assert Path("out/notes.html").read_text(encoding="utf-8").startswith("<!doctype html>")


def test_a_worksheet_on_standard_output_ends_with_its_key():
    sheet, key = run("write", MIDPOINT, "--blanks").stdout.split(r"\section{Key}")
    assert r"\underline" in sheet
    assert r"\underline" not in key


def test_a_false_step_is_shown_and_nothing_is_written():
    Path("own.py").write_text(MIDPOINT.read_text("utf-8").replace("+ 2 *", "+ 3 *"), "utf-8")
    result = run("write", "own.py", "-o", "own.tex")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "refuted     complete the square" in result.stderr
    assert not Path("own.tex").exists()
    assert run("verify", "own.py").exit_code == 1
    assert run("verify", MIDPOINT).exit_code == 0


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1", "gives no name to a Derivation"),
        ("x = (", r"own.py:1: '\(' was never closed"),
        ("from derivations.lecture import *\n\nVector('a', 2) + Vector('b', 3)", "own.py:3: Shape"),
        ("raise SystemExit(0)", "own.py:1: SystemExit"),
    ],
)
def test_a_fault_in_an_own_file_names_its_line(source, message):
    Path("own.py").write_text(source)
    error = run("verify", "own.py").exception
    assert isinstance(error, InputError)
    assert re.search(message, str(error))


def test_an_input_is_never_overwritten():
    Path("data.csv").write_text("x,y\n1,2\n2,3\n")
    assert isinstance(run("write", "--data", "data.csv", "-o", "data.csv").exception, InputError)
    assert Path("data.csv").read_text() == "x,y\n1,2\n2,3\n"


def test_fit_plots_beside_its_usual_output():
    result = run("fit", "--lambda", "3", "--plot", "--plot-format", "pdf", "--format", "csv")
    assert result.stdout == run("fit", "--lambda", "3", "--format", "csv").stdout
    drawn = sorted(Path("example-figures").iterdir())
    assert [path.stem for path in drawn] == ["constraints", "errors", "fits", "paths"]
    assert all(path.read_bytes().startswith(b"%PDF") for path in drawn)
