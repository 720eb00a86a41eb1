"""Text for a terminal: users' own made safe to show, and counts."""

import re

_BREAK = re.compile("\r\n|[\t\n\r\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """One line, with nothing that moves the cursor, reorders text or cannot be encoded."""
    return _CONTROL.sub("\ufffd", _BREAK.sub(" ", text))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
