"""Recognising a heading that has lost its marks, as in text copied from a web page."""

import re
from collections.abc import Sequence

from derivations.documents.model import Formula, Words
from derivations.documents.sentences import Event

MAX_LENGTH = 100

_FORMULA = "□"
_RELATION = re.compile(r"[=<>≤≥≠≈∈]|\\(?:[lg]eq?|[lg]t|neq?|approx|in|sim|equiv)(?![a-zA-Z])")
_LEADS_ON = re.compile(
    r"(?:[.,;:!。，；：！…][)\"”）]?|\b(?:is|are|be|that|then|thus|hence|so|and|or|by|as|to|of|with"
    r"|where|have|get|gives|obtain)|[为是得有即则])\Z",
    re.IGNORECASE,
)
_LONG_WORD = re.compile(r"[^\W\d_]{4,}")


def looks_like_heading(events: Sequence[Event], *, alone: bool) -> bool:
    """Whether a line is short, unpunctuated and states no relation.

    Between empty lines that is enough. Amid other lines it must also be in Title Case.
    """
    line = [event for event in events if isinstance(event, Words | Formula)]
    prose = "".join(piece.text if isinstance(piece, Words) else _FORMULA for piece in line).strip()
    if len(prose) > MAX_LENGTH or not any(character.isalpha() for character in prose):
        return False
    if prose[0].islower() or prose[0] == "(" or prose == "code" or _LEADS_ON.search(prose):
        return False
    if any(isinstance(p, Formula) and (p.display or _RELATION.search(p.text)) for p in line):
        return False
    if alone and not prose.endswith(("?", "？")):
        return True
    long_words = _LONG_WORD.findall(prose)
    return len(long_words) >= 2 and all(word[0].isupper() for word in long_words)
