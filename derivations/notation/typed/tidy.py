"""Take off what surrounds a typed formula, and spell pasted signs as they would be typed."""

import re
import unicodedata
from itertools import groupby
from operator import itemgetter

from derivations.notation import vocabulary as known
from derivations.notation.syntax import Unreadable
from derivations.notation.typed.phrases import without_phrases
from derivations.notation.typed.words import CALLS, KEYWORDS

MAX_LENGTH = 4000

_ALIKE = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑‒", "-"),
        **dict.fromkeys("′’‘´", "'"),
        **dict.fromkeys("∗⋆", "*"),
        **dict.fromkeys("⁄∕÷", "/"),
        **dict.fromkeys("\u200b\u200c\u200d\u2060\u2061\u2062\u2063\ufeff\u00ad\r", ""),
        **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ", "ABEZHIKMNOPTYX", strict=True)),
        "ˆ": "^",
        "∣": "|",
        "。": ".",
        "、": ",",
        "•": "·",
        "∆": "Δ",
        "∧": " and ",
        "∨": " or ",
        "≦": "≤",
        "≧": "≥",
        "≅": "≈",
        "ᐟ": "⁄",
        "或": " or ",
        "且": " and ",
    }
)
_ACCENTS = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0303": r"\tilde", "\u20d7": r"\vec"}
_TEXT = re.compile(
    r"(?<![_^])(?<![_^]\{)\\(?:text(?:rm|it|bf|tt|normal)?|mbox|mathrm|operatorname)\s*\{([^{}]*)\}"
)
_DELIMITERS = re.compile(
    r"(?<!\\)\$|```[a-z]*\n|`|(?<!\\)\\[\[\]]"
    r"|\\(?:begin|end)\{(?:equation|align|gather)(?:ed|\*)?\}"
)
_SIZES = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)\s*(?=[()\[\]])|\\displaystyle|\\limits")
_SPACES = re.compile(r"[^\S\n]+")
_BOLD = re.compile(r"^\*\*(.*)\*\*(?=\.?$)")
_STOP = re.compile(r"(?:(?<![.\\])(?<!\\right)\.|(?<!\\)[;,])$")
NUMBER = re.compile(r"-?[\d.]+(?:e[-+]?\d+|/\d+)?")


def tidy(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise Unreadable(f"it is longer than {MAX_LENGTH:,} characters", MAX_LENGTH)
    text = text if text.isascii() else _without_unicode_styles(text)
    if r"\)" in text:
        text = re.sub(r"(?<!\\)\\[()]", " ", text)
    text = text.replace(r"\operatorname*", r"\operatorname")
    text = _SIZES.sub("", _TEXT.sub(_unwrapped, _DELIMITERS.sub(" ", text)))
    text = _BOLD.sub(itemgetter(1), _SPACES.sub(" ", text).strip())
    text = without_phrases(_STOP.sub("", text).strip())
    return _with_brackets(text) if "\n" in text else text


def _with_brackets(text: str) -> str:
    """Lines of numbers, as a program prints them, are a list or a matrix."""
    name, sign, numbers = text.rpartition("=")
    lines = [line.split() for line in numbers.strip().split("\n") if line.strip()]
    if len(lines) < 2 or not all(NUMBER.fullmatch(cell) for line in lines for cell in line):
        return text
    rows = [", ".join(line) for line in lines]
    is_list = all(len(line) == 1 for line in lines)
    return name + sign + (", ".join(rows) if is_list else f"[{'; '.join(rows)}]")


def _unwrapped(found: re.Match[str]) -> str:
    """`\\text{ or }` holds words to be read, and `\\text{RSS}` a name."""
    inside = re.sub(r"\\[,;: ]|~", " ", found[1]).strip()
    is_name = re.fullmatch(r"[A-Za-z][\w\\-]*|\\[A-Za-z]+", inside)
    if is_name and inside not in CALLS and inside not in KEYWORDS:
        return f"{found[0].partition('{')[0]}{{{inside}}}"
    return f" {inside} "


def _level(char: str) -> str:
    """Whether a character is set above or below the line."""
    style = unicodedata.decomposition(char).partition(" ")[0]
    return "^" if char == "ᐟ" else {"<super>": "^", "<sub>": "_"}.get(style, "")


def _without_unicode_styles(text: str) -> str:
    parts = []
    for level, run in groupby(unicodedata.normalize("NFC", text), _level):
        plain = "".join(map(_plain, run)).translate(_ALIKE).replace("⁄", "/")
        scripts = re.split("(-?T)", plain) if level else ()
        parts += [f"{level}{{{script}}}" for script in scripts if script] if level else [plain]
    text = unicodedata.normalize("NFD", "".join(parts))
    text = re.sub(rf"(\w)([{''.join(_ACCENTS)}])", lambda m: f"{_ACCENTS[m[2]]}{{{m[1]}}}", text)
    return unicodedata.normalize("NFC", text)


def _plain(char: str) -> str:
    if char.isascii() or char in known.LETTERS or char in "´ᐟ":
        return char
    plain, name = unicodedata.normalize("NFKC", char), unicodedata.name(char, "")
    if "VULGAR FRACTION" in name:
        return r"\frac{" + plain.replace("⁄", "}{") + "}"
    return rf"\mathbb{{{plain}}}" if "DOUBLE-STRUCK" in name else plain
