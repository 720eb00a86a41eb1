"""LaTeX to PDF, by the user's own TeX, in a folder that is thrown away."""

import os
import re
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

ENGINES = ("pdflatex", "lualatex", "xelatex")
_SECONDS = 300
_INSTALL = (
    "TeX Live (Debian and Ubuntu: texlive-latex-base and texlive-latex-recommended), MacTeX or"
    " MiKTeX"
)


class TexFailed(Exception):
    """The message says what to install or to mend."""


def compiled(source: str, files: Mapping[str, bytes]) -> tuple[bytes, str]:
    """The PDF and TeX's log. `files` are what the source includes, by their relative paths."""
    engine = next(filter(None, map(shutil.which, ENGINES)), None)
    if engine is None:
        raise TexFailed(f"found no pdflatex: install {_INSTALL}")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for path, content in {**files, "handout.tex": source.encode()}.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_bytes(content)
        log = _run(engine, folder)
        return (folder / "handout.pdf").read_bytes(), log


def _run(engine: str, folder: Path) -> str:
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "handout"]
    undated = {"SOURCE_DATE_EPOCH": "0", **os.environ}
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=undated,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_SECONDS,
            check=False,
        )
    except subprocess.TimeoutExpired:
        raise TexFailed(f"TeX was still running after {_SECONDS} seconds") from None
    log = done.stdout.decode(errors="replace")
    if done.returncode:
        error = next(iter(re.findall(r"^! (.*)", log, re.MULTILINE)), "it gave no reason")
        advice = f" Install {_INSTALL}" if "not found" in error else ""
        raise TexFailed(f"TeX stopped: {error}{advice}")
    return log
