"""Finding where a formula ends, without letting an unclosed one swallow what follows."""

import re
from functools import cache

from derivations.documents.vocabulary import MATH_ENVIRONMENT

OPENER = rf"\$\$|\$|\\\(|\\\[|\\begin\{{{MATH_ENVIRONMENT}\}}"

_CLOSERS = {r"\(": r"\)", r"\[": r"\]", r"\\(": r"\\)", r"\\[": r"\\]", "$`": "`$"}
_INLINE = ("$", "$`", r"\(", r"\\(", r"\begin{math}")

_BLANK_LINE = r"\n[ \t>]*\n"
# A display may hold empty lines, but no prose, heading or code.
_PROSE = (
    rf"{_BLANK_LINE}[ \t>]*(?:#+ |```|\*\*|[A-Za-z]{{2,}},? [a-z]{{2,}}\b|[A-Z][a-z]{{2,}}[ ,:\n]"
    r"|[^\x00-\u2e7f]|\\(?:(?:sub)*section|item)\b)"
    r"|\n[A-Z][a-z]+,?(?: [a-z]{2,}){2}"
)
_NESTED_TEXT = r"\\(?:text[a-z]*|mbox|hbox|tag|intertext)\s*\{(?:[^{}]|\{[^{}]*\})*+\}"
_INLINE_CODE = r"`(?:r|\{\w+\}) [^`\n]*`"
"""R's `d$x` closes no formula."""


def is_display(opener: str) -> bool:
    return opener not in _INLINE


@cache
def _ends(opener: str) -> re.Pattern[str]:
    closer = _CLOSERS.get(opener) or opener.replace(r"\begin", r"\end")
    barrier = _PROSE if is_display(opener) else _BLANK_LINE
    return re.compile(
        rf"(?=[$`\\\n])(?:(?P<closer>{re.escape(closer)})|(?P<again>{re.escape(opener)})"
        rf"|(?P<barrier>{barrier})|{_NESTED_TEXT}|{_INLINE_CODE}|\\[^\n])"
    )


def find_closer(text: str, opener: re.Match[str]) -> re.Match[str] | None:
    """The delimiter that closes `opener`, or None if the formula is never closed."""
    depth = 1
    for found in _ends(opener[0]).finditer(text, opener.end()):
        match found.lastgroup:
            case "closer" if depth == 1:
                return found
            case "closer":
                depth -= 1
            case "again" if depth < 4 and opener[0].startswith(r"\begin"):
                depth += 1
            case "again" | "barrier":
                return None
    return None


def content_range(opener: re.Match[str], closer: re.Match[str]) -> tuple[int, int]:
    """An environment keeps its `\\begin` and `\\end`, unless they are no more than delimiters."""
    kept = opener[0].startswith(r"\begin") and opener[0] not in (
        r"\begin{math}",
        r"\begin{displaymath}",
    )
    return (opener.start(), closer.end()) if kept else (opener.end(), closer.start())
