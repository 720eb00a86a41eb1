"""Answers as students type them, each with its outcome. All are model-written and model-labelled.

In `pairs/`, a line is a `question:`, a `key:` or an outcome with an answer. `⏎` is a line break.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Pair(NamedTuple):
    place: str
    question: str
    key: str
    answer: str
    outcome: str


def _pairs_in(path: Path) -> Iterator[Pair]:
    latest = {"question": "", "key": ""}
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        word, _, text = line.partition(":")
        text = text.strip().replace("⏎", "\n")
        if word in latest:
            latest[word] = text
        elif word:
            yield Pair(f"{path.name}:{number}", latest["question"], latest["key"], text, word)


_FILES = sorted(Path(__file__).with_name("pairs").glob("*.txt"))
PAIRS = [pair for path in _FILES for pair in _pairs_in(path)]
