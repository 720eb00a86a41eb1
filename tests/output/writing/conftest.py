import re
import shutil
from dataclasses import replace
from functools import cache

import pytest

import derivations
from derivations.output.writing.options import Format
from derivations.output.writing.pdf import compiled

_NOT_A_STEP = ("Define", "Once we have", "in general that", "textbooks prove, that")
_DISPLAY = re.compile(
    r"^(?:\$\$|\\\[|\\begin\{align\*\})\n.*?\n(?:\$\$|\\\]|\\end\{align\*\})$", re.M | re.S
)


@pytest.fixture(scope="session")
def lecture():
    """A topic in a notation, verified once and then set in any format."""
    verified = cache(lambda topic, notation: derivations.write(topic, notation=notation))
    return lambda topic, notation, to: replace(verified(topic, notation), format=Format(to))


@pytest.fixture(scope="session")
def unproved():
    """What `check` does not prove of a written document: any step, or anything left in doubt."""

    def find(written):
        text, steps = written.text, set()
        for display in _DISPLAY.finditer(text):
            if not text[: display.start()].rstrip().endswith(_NOT_A_STEP):
                first = text.count("\n", 0, display.start()) + 1
                steps |= set(range(first, first + display[0].count("\n")))
        assert steps
        assert "derivations:" not in text
        lines, claims = text.split("\n"), derivations.check(text, format=written.format).claims
        unread = {at for at in steps if "&=" in lines[at - 1]} - {claim.line for claim in claims}
        return [lines[at - 1] for at in unread] + [
            f"{claim.verdict}: {claim.latex}"
            for claim in claims
            if claim.verdict != "proved"
            if claim.verdict != "given"
            or (claim.line in steps and r"\text{(" not in lines[claim.line - 1][: claim.column])
        ]

    return find


@pytest.fixture(scope="session")
def overfull(tmp_path_factory):
    """Compile a document, with its figures, and return TeX's complaints about its boxes."""
    if not shutil.which("pdflatex"):
        pytest.skip("needs TeX: texlive-latex-base and texlive-latex-recommended")

    def run(written, wrapper="%s"):
        folder = tmp_path_factory.mktemp("tex")
        source, *figures = written.save(folder / "handout.tex")
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in figures}
        pdf, log = compiled(wrapper % source.read_text(encoding="utf-8"), files)
        assert pdf.startswith(b"%PDF")
        return re.findall(r"Overfull.*", log)

    return run
