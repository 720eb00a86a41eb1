"""How a question is named in a heading, a column or a file name: `3`, `Q3`, `Problem 2(b)`."""

import re
from typing import NamedTuple

_LABEL = re.compile(
    r"(?:(?P<word>q|question|problem|exercise|ex|task|answer|response"
    r"|aufgabe|frage|antwort|réponse|pregunta|respuesta)[.~_ #-]{0,3})?"
    r"\(?(?P<number>\d{1,3}(?:\.\d{1,2})?)(?: ?\((?P<bracketed>[a-z])\)|(?P<letter>[a-z]))?"
    r"(?![^\W_]|\.\d)(?P<stop>[*}\]]{0,3}(?:[.:)]+(?!\d)|[ \t]*[:=–—]|[ \t]*$))?",
    re.IGNORECASE,
)


class Label(NamedTuple):
    id: str
    worded: bool
    """It has a word such as "Question" before its number."""
    stopped: bool
    """Punctuation or the end of the text follows it."""
    rest: str


def leading_label(text: str) -> Label | None:
    found = _LABEL.match(text)
    if found is None:
        return None
    part = (found["bracketed"] or found["letter"] or "").lower()
    number = re.sub(r"^0+(?=\d)", "", found["number"])
    rest = text[found.end() :].strip()
    return Label(number + part, bool(found["word"]), found["stop"] is not None, rest)


def named_in(text: str) -> set[str]:
    """The questions that are named by a word and a number, anywhere in the text."""
    starts = (found.start() for found in re.finditer(r"\b[QPET][A-Za-z]{0,7}\.? ?\d", text))
    labels = (leading_label(text[start : start + 30]) for start in starts)
    return {label.id for label in labels if label and label.worded}


def squeezed(text: str) -> str:
    """Letters and digits alone, in lower case, for comparing titles and headers."""
    return "".join(filter(str.isalnum, text.casefold()))
