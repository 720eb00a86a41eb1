"""Cutting, joining and rewriting text so that each character remembers where it came from."""

import re
from array import array
from collections.abc import Callable, Iterable

from derivations.documents.model import Located, Source

_INVISIBLE = re.compile("\r\n?|[\ufeff\u200b-\u200f\u2060\u00ad\u00a0\u2000-\u200a\u202f\u3000]")
_SPACES = frozenset("\u00a0\u202f\u3000") | {chr(code) for code in range(0x2000, 0x200B)}


def normalised(source: Source) -> Located:
    """The source with LF line ends, plain spaces, and no zero-width characters."""

    def plain(found: re.Match[str]) -> str:
        return "\n" if found[0][0] == "\r" else " " * (found[0] in _SPACES)

    size = len(source.text)
    return rewrite(Located(source.text, source, range(size), range(1, size + 1)), _INVISIBLE, plain)


def cut(text: Located, start: int, end: int | None = None) -> Located:
    return Located(text.text[start:end], text.source, text.starts[start:end], text.ends[start:end])


def strip(text: Located, *, left: bool = True, right: bool = True) -> Located:
    start = len(text.text) - len(text.text.lstrip()) if left else 0
    return cut(text, start, len(text.text.rstrip()) if right else None)


def split(text: Located, separator: re.Pattern[str]) -> list[Located]:
    parts, done = [], 0
    for found in separator.finditer(text.text):
        parts.append(cut(text, done, found.start()))
        done = found.end()
    return [*parts, cut(text, done)]


def standing_for(new: str, source: Source, start: int, end: int) -> Located:
    """Text whose every character comes from the whole of `source.text[start:end]`."""
    return Located(new, source, [start] * len(new), [end] * len(new))


def respelt(text: Located, start: int, end: int, new: str) -> Located:
    """`new` in the place of `text[start:end]`."""
    span = text.span(start, end)
    return standing_for(new, span.source, span.start, span.end)


def join(source: Source, parts: Iterable[Located]) -> Located:
    texts: list[str] = []
    starts, ends = array("i"), array("i")  # A list would take 40 bytes for each place.
    for part in parts:
        texts.append(part.text)
        starts.extend(part.starts)
        ends.extend(part.ends)
    return Located("".join(texts), source, starts, ends)


def rewrite(
    text: Located, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]
) -> Located:
    """`pattern.sub`, for patterns that match at least one character."""
    parts: list[Located] = []
    done = 0
    for found in pattern.finditer(text.text):
        new = replacement if isinstance(replacement, str) else replacement(found)
        if new != found[0]:
            parts += cut(text, done, found.start()), respelt(text, *found.span(), new)
            done = found.end()
    return join(text.source, [*parts, cut(text, done)]) if parts else text
