"""A relation as aligned rows that fit the page, with brackets as tall as what they hold."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.output.writing.blocks import Display, Row
from derivations.output.writing.measuring import is_tall, width

Link = tuple[str, str]
"""A relation sign, and what stands to its right."""

_TOKEN = re.compile(r"\\(?:left|right)(?![a-z]).|\\[a-zA-Z]+|\\.| [-+] |.", re.DOTALL)
_OPENING, _CLOSING = ("(", "[", r"\lVert", r"\lvert"), (")", "]", r"\rVert", r"\rvert")
_INDENT = 2.0


def one_line(left: str, links: Sequence[Link]) -> Row:
    return Row(sized(left), " ".join(f"{sign} {sized(side)}" for sign, side in links))


def rows(left: str, links: Sequence[Link], room: float) -> list[Row]:
    """A long left side takes rows of its own, and each relation sign then starts a row."""
    whole = one_line(left, links)
    if width(whole.left) + width(whole.right) <= room:
        return [whole]
    found: list[Row] = []
    if width(left) > room / 4:
        found = [Row("", line, continues=at > 0) for at, line in enumerate(_broken(left, room))]
        left, room, indent = "", room - _INDENT / 2, r"\quad "
    else:
        room, indent = room - width(sized(left)), ""
    for at, (sign, side) in enumerate(links):
        first, *rest = _broken(side, room - _INDENT)
        joined = f"{found[-1].right} {sign} {first}" if at else ""
        if joined and width(joined) <= room:
            found[-1] = Row(found[-1].left, joined, continues=found[-1].continues)
            continue
        found.append(Row(sized(left), f"{indent}{sign} {first}", continues=bool(found)))
        found += [Row("", indent + line, continues=True) for line in rest]
        left = ""
    return found


def side_by_side(found: list[Row], room: float) -> list[Row]:
    """Short relations share rows, three at most."""
    widest = max(width(row.left) + width(row.right) for row in found)
    count = min(3, int(room / (widest + 2 * _INDENT)))
    if count < 2 or any(row.continues for row in found):
        return found
    groups = (found[at : at + count] for at in range(0, len(found), count))
    return [
        Row(first.left, r", \qquad ".join([first.right, *(f"{r.left} {r.right}" for r in rest)]))
        for first, *rest in groups
    ]


def punctuated(found: list[Row], end: str) -> Display:
    """In a sentence, a comma follows each relation but the last."""
    marks = ["" if row.continues else "," for row in found[1:]] + [end]
    pairs = zip(found, marks, strict=True)
    return Display(tuple(replace(row, right=row.right + mark) for row, mark in pairs))


def sized(line: str) -> str:
    """A bracket whose partner stands on another row gets a fixed size."""
    tokens = _TOKEN.findall(line)
    waiting: list[int] = []
    for at, token in enumerate(tokens):
        if token in _OPENING:
            waiting.append(at)
        elif token in _CLOSING and not waiting:
            tokens[at] = rf"\Bigr{token}"
        elif token in _CLOSING and is_tall("".join(tokens[(start := waiting.pop()) : at])):
            tokens[start], tokens[at] = rf"\left{tokens[start]}", rf"\right{token}"
    for at in waiting:
        tokens[at] = rf"\Bigl{tokens[at]}"
    return "".join(tokens)


def _broken(side: str, room: float) -> list[str]:
    lines = [""]
    for piece in _pieces(side, room - _INDENT, depth=0):
        indent = _INDENT * (len(lines) > 1)
        if lines[-1] and width(sized(lines[-1] + piece)) + indent > room:
            lines.append("")
        lines[-1] += piece
    return [sized(lines[0]), *(r"\qquad " + sized(line.strip()) for line in lines[1:])]


def _pieces(text: str, room: float, depth: int) -> Iterator[str]:
    """Cut before each + and −, going inside brackets only for a piece that is still too wide."""
    cuts = [(at, level) for at, level in _signs(text) if at]
    if not cuts or (depth and width(sized(text)) <= room):
        yield text
        return
    outermost = min(level for _, level in cuts)
    starts = [0, *(at for at, level in cuts if level == outermost)]
    for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
        yield from _pieces(text[start:end], room, depth + 1)


def _signs(text: str) -> Iterator[tuple[int, int]]:
    """Where a row may end, and inside how many brackets: never in a group or a matrix."""
    groups = brackets = 0
    for found in _TOKEN.finditer(text):
        token = found[0]
        groups += token in ("{", r"\begin") or token.startswith(r"\left")
        groups -= token in ("}", r"\end") or token.startswith(r"\right")
        brackets += (token in _OPENING) - (token in _CLOSING)
        if not groups and token in (" + ", " - "):
            yield found.start(), brackets
