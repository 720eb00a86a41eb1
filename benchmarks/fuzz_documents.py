"""Fuzz the document readers, the formula parser and the reading of sentences with atheris.

    python benchmarks/fuzz_documents.py CORPUS_FOLDER -max_total_time=600 -timeout=20

No text may raise or hang. Claims are built but not judged, so that the time goes to the readers.
"""

import re
import sys
from pathlib import Path

import atheris

READERS = ["derivations.documents", "derivations.notation", "derivations.meaning"]
with atheris.instrument_imports(include=READERS):
    from derivations.documents import InputError, read_text
    from derivations.meaning.interpret import readings
    from derivations.meaning.reader import read
    from derivations.meaning.roles import Answer, Question

ROOT = Path(__file__).parents[1]
FORMATS = ("markdown", "latex")
LATEX = r"""\newcommand{\v}[2][1]{#2_{#1}} \def\s{\sum_{i=1}^n} % a comment
\begin{document}\section{A}\begin{itemize}\item Let $\v{x} > 0$.\end{itemize}
\begin{align} \s a &= na \label{e} \\ &\le 2 \end{align} By \eqref{e}, \verb|$| \(a = b\).
\begin{tabular}{cc} $t$ & $t^2$ \\ \hline 2 & 4 \end{tabular}\end{document}"""


def interpret(question: Question) -> Answer:
    if not question.link.fault:
        list(readings(question.scope, question.home, question.goal))
    return Answer()


def one_input(data: bytes) -> None:
    try:
        document = read_text(data[1:].decode(errors="ignore"), "", FORMATS[sum(data[:1]) % 2])
    except InputError:
        return
    read(document, interpret)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    examples = re.findall(r"`([^`\n]*\$[^`\n]*)`", (ROOT / "docs/notation.md").read_text())
    seeds = [*examples, *(ROOT / "examples/handout.md").read_text().split("\n\n")]
    for number, seed in enumerate([*(f"\0{text}" for text in seeds), f"\1{LATEX}"]):
        (folder / f"seed-{number}").write_text(seed)
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
