"""A question's data: exact numbers, vectors and matrices, and `<<name>>` in its text."""

import re
from collections.abc import Mapping
from fractions import Fraction

from exact.rationals import DataError, rational

Vector = tuple[Fraction, ...]
Rows = tuple[Vector, ...]
Value = Fraction | Vector | Rows
Data = Mapping[str, Value | str]
"""A string is LaTeX: an earlier answer that is not all numbers."""

PLACEHOLDER = re.compile(r"<<\s*(?P<name>[A-Za-z][\w.]*)(?:\[(?P<index>\d+(?:, ?\d+)?)\])?\s*>>")
_STANDS_ALONE_AFTER = re.compile(r"(?:^|[=(\[{,;:$&<>]|\\\\|\\[lg]eq?)\s*\Z")


def read_value(text: str) -> Value:
    """`3`, `1, 3, 2` or `1, 0; 1, 1`. A final comma makes a vector of one entry."""
    rows = tuple(
        tuple(map(rational, row.strip().removesuffix(",").split(",")))
        for row in text.strip("()[] ").removesuffix(";").split(";")
    )
    if len(set(map(len, rows))) > 1:
        raise DataError("the rows differ in length")
    return rows if ";" in text else rows[0] if "," in text else rows[0][0]


def as_text(value: Value) -> str:
    """What `read_value` reads back."""
    if isinstance(value, Fraction):
        return str(value)
    mark = "," if isinstance(value[0], Fraction) else ";"
    return f"{mark} ".join(map(as_text, value)) + mark * (len(value) == 1)


def entries(value: Value) -> Vector:
    if isinstance(value, Fraction):
        return (value,)
    return tuple(entry for part in value for entry in entries(part))


def flattened(value: Fraction | Rows) -> Value:
    """A row and a column are both a vector."""
    is_vector = isinstance(value, tuple) and 1 in (len(value), len(value[0]))
    return entries(value) if is_vector else value


def as_latex(value: Value) -> str:
    if isinstance(value, Fraction):
        size = abs(value)
        digits = rf"\frac{{{size.numerator}}}{{{size.denominator}}}"
        return str(value) if value.denominator == 1 else "-" * (value < 0) + digits
    if isinstance(value[0], Fraction):
        return rf"\left({', '.join(map(as_latex, value))}\right)^\top"
    rows = r" \\ ".join(" & ".join(map(as_latex, entries(row))) for row in value)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"


def names_in(text: str) -> list[str]:
    return [found["name"] for found in PLACEHOLDER.finditer(text)]


def filled(text: str, data: Data) -> str:
    """The text with its data in it, in brackets wherever `2<<a>>^2` would otherwise be misread."""

    def spelt(found: re.Match[str]) -> str:
        value = _picked(found, data)
        before, after = text[max(0, found.start() - 8) : found.start()], text[found.end() :]
        if isinstance(value, str):
            return rf"\left({value}\right)"
        is_natural = isinstance(value, Fraction) and value >= 0 and value.denominator == 1
        if is_natural:
            bare = not re.search(r"(?:[\w}^!]|>>)\Z|(?:\d|>>) +\Z", before)
        else:
            bare = bool(_STANDS_ALONE_AFTER.search(before.replace(">>", ")")))
            bare = bare and not after.lstrip().startswith(("^", "!", "'"))
        if bare and not re.match(r"\s*(?:\d|\\[dt]?frac)|\.\d", after):
            return as_latex(value)
        bracketed = rf"\left({as_latex(value)}\right)"
        if before.endswith(("^", "_")):
            return f"{{{as_latex(value)}}}"
        return rf"\cdot {bracketed}" if re.search(r"[A-Za-z]\Z", before) else bracketed

    return PLACEHOLDER.sub(spelt, text)


def _picked(found: re.Match[str], data: Data) -> Value | str:
    value = data[found["name"]]
    for index in map(int, re.findall(r"\d+", found["index"] or "")):
        if not isinstance(value, tuple) or not 1 <= index <= len(value):
            raise DataError(f"{found[0]} is no entry of {found['name']}; entries count from 1")
        value = value[index - 1]
    return value
