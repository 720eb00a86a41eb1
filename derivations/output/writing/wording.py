"""A reason or a title as prose: "ZᵀZ + λI" and `$\\lambda$` become formulas, and all else text."""

import re
import unicodedata
from collections.abc import Callable, Collection
from itertools import groupby, pairwise

from derivations.notation import vocabulary
from derivations.notation.layout import Chain, lay_out
from derivations.notation.syntax import Unreadable
from derivations.output.printable import printable
from derivations.output.writing.blocks import Math, Prose
from derivations.output.writing.formulas import upright

_LECTURE_LABELS = frozenset(("in", "out", "aug", "REG", "LIN", "EFF", "p", "q", "f"))
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿʳᵐ", "₀₁₂₃₄₅₆₇₈₉ₙₖᵢⱼ"
_COMMANDS = {
    **{char: name for char, name in vocabulary.LETTERS.items() if len(char) == 1},
    "ε": r"\varepsilon",
    "Σ": r"\sum",
    "∇": r"\nabla",
    "‖": r"\|",
    "∞": r"\infty",
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "≈": r"\approx",
    "⊂": r"\subset",
    "∈": r"\in",
    "×": r"\times",
    "·": r"\cdot",
    "±": r"\pm",
    "−": "-",
    "′": "'",
    "…": r"\dots",
    "½": r"\tfrac{1}{2}",
    "¼": r"\tfrac{1}{4}",
    "ᵀ": r"^\top",
    "*": "^*",
}
_OPERATORS = frozenset("+−=<>≤≥≠≈⊂∈×/Σ")
_FUNCTIONS = re.compile(r"(?<![A-Za-z\\])(?:tr|diag|ln|df)(?![A-Za-z])")
_SUBSCRIPT = re.compile(r"_(\{[a-z0-9+]+\}|[A-Za-z]+|[0-9]+)")
_SUBSCRIPTED = re.compile(rf"([A-Za-z]*){_SUBSCRIPT.pattern}")
_PLAIN = re.compile(r"[A-Za-z0-9()\[\]|/+^=<>,.']*")
_WORD = re.compile(r"(\s+|[,;:.?!]+(?=\s|$))")
_DOLLARS = re.compile(r"(?<![\w$])(\$(?=\S)[^$]+(?<=\S)\$)(?![\w$])")
_OTHER_COMMANDS = (
    r"\frac \tfrac \sqrt \top \hat \bar \tilde \mathbf \mathrm \mathbb \mathcal \boldsymbol"
    r" \lVert \rVert \lvert \rvert \partial \int \prod \leq \geq \neq \odot \, \operatorname"
    r" \ln \log \exp \min \max \det \sin \cos \tan \sinh \cosh \tanh \arctan"
)
_NUMBERS_IN_A_MATRIX = re.compile(
    r"\\begin\{bmatrix\}(?:[-\d &]|\\\\ |\\frac\{\d+\}\{\d+\})+\\end\{bmatrix\}"
)
_SCRIPT = r"(?:\{[^{}]*\}|\\top|[\w*])"
_SECOND_SCRIPT = re.compile(
    rf"(\^{_SCRIPT}(?:_{_SCRIPT})?(?=[\^'])|'_{_SCRIPT}(?=[\^'])|_{_SCRIPT}(?:\^{_SCRIPT}|'+)?(?=_))"
)
_SAFE_COMMANDS = frozenset((*vocabulary.LETTERS, *_COMMANDS.values(), *_OTHER_COMMANDS.split()))
_SHORT_WORDS = "a A I an as at be by do if in is it no of on or so to up we"
_ENGLISH = frozenset(_SHORT_WORDS.split())


class Wording:
    """`names` are the symbols in use: only their subscripts make an `_` mathematics."""

    def __init__(self, names: Collection[str] = (), rename: Callable[[str], str] = str) -> None:
        self.rename = rename
        self.letters = {*"HLw", *(name[0] for name in names)}
        self.labels = _LECTURE_LABELS | {
            name.partition("_")[2].strip("{}") for name in names if "_" in name
        }

    def __call__(self, text: str) -> Prose:
        pieces: list[str | Math] = []
        for at, part in enumerate(_DOLLARS.split(printable(text))):
            pieces += (
                [self.math(part[1:-1])] if at % 2 and _is_safe(part[1:-1]) else self._read(part)
            )
        return tuple(piece for piece in pieces if piece)

    def sentence(self, text: str, end: str = ".") -> Prose:
        """With a capital, and with `end` unless it has a stop of its own."""
        first, *rest = self(text.strip()) or ("",)
        first = first[:1].upper() + first[1:] if isinstance(first, str) else first
        return (first, *rest, "" if text.rstrip().endswith((".", "?", "!", ":")) else end)

    def name(self, latex: str) -> str:
        """A formula of the topics, in the chosen notation."""
        return upright(self.rename(latex))

    def math(self, latex: str) -> Math:
        return Math(self.name(latex))

    def _read(self, text: str) -> list[str | Math]:
        parts = [part for part in _WORD.split(text) if part]
        words = [at for at, part in enumerate(parts) if not part.isspace()]
        padded = ["", *(parts[at] for at in words), ""]
        is_math = [False] * len(parts)
        for at, before, word, after in zip(words, padded, padded[1:], padded[2:], strict=False):
            is_math[at] = self._is_math(word, before, after)
        for at in range(1, len(parts) - 1):
            is_math[at] |= parts[at].isspace() and is_math[at - 1] and is_math[at + 1]
        pieces: list[str | Math] = []
        for mathematical, run in groupby(zip(parts, is_math, strict=True), lambda pair: pair[1]):
            joined = "".join(part for part, _ in run)
            latex = _latex(joined) if mathematical else ""
            pieces.append(self.math(latex) if latex and _is_safe(latex) else joined)
        return pieces

    def _is_math(self, word: str, before: str, after: str) -> bool:
        if word in _OPERATORS:
            return self._may_be_math(after) and (self._may_be_math(before) or word == "Σ")
        if not self._may_be_math(word):
            return False
        if before in _OPERATORS or after in _OPERATORS or _FUNCTIONS.fullmatch(word):
            return True
        has_letter = any(map(str.isalpha, word))
        is_compound = has_letter and any(mark in word for mark in "_()/*")
        is_letter = len(word) == 1 and has_letter and word not in (*_ENGLISH, "U")
        return (not word.isascii() and has_letter) or is_compound or is_letter

    def _is_a_symbol(self, found: re.Match[str]) -> bool:
        base, label = found.groups()
        is_an_index = label.isdigit() or label.startswith("{")
        return len(base) < 2 and (label in self.labels or (is_an_index and base in self.letters))

    def _may_be_math(self, word: str) -> bool:
        if not all(map(self._is_a_symbol, _SUBSCRIPTED.finditer(word))):
            return False
        bare = _FUNCTIONS.sub("f", _SUBSCRIPT.sub(" ", word))
        plain = "".join(c for c in bare if c not in (*_COMMANDS, *_RAISED, *_LOWERED, "√", " "))
        is_english = word.strip("()").lower() in _ENGLISH - {"a"} or re.search("[A-Za-z]{3}", bare)
        return bool(word.strip(",;:.?!") and _PLAIN.fullmatch(plain) and not is_english)


def _latex(run: str) -> str:
    def script(mark: str) -> Callable[[re.Match[str]], str]:
        return lambda found: f"{mark}{{{unicodedata.normalize('NFKC', found[0])}}}"

    text = _SUBSCRIPT.sub(lambda k: k[0] if len(k[1]) == 1 else f"_{{{k[1].strip('{}')}}}", run)
    text = _FUNCTIONS.sub(lambda found: rf"\mathrm{{{found[0]}}}", text)
    text = re.sub(f"[{_RAISED}]+", script("^"), re.sub(f"[{_LOWERED}]+", script("_"), text))
    text = re.sub(r"√(\w)", r"\\sqrt{\1}", text)
    text = re.sub(r"(\\mathrm\{(?:tr|ln)\}) ", r"\1\\, ", text)
    spelt = [_COMMANDS.get(char, char) for char in text]
    gaps = (
        a[0] in "\\^" and a[1:][-1:].isalpha() and b.isalpha() for a, b in pairwise([*spelt, ""])
    )
    text = "".join(piece + " " * gap for piece, gap in zip(spelt, gaps, strict=True))
    return _SECOND_SCRIPT.sub(r"\1{}", text)


def _is_safe(latex: str) -> bool:
    """Whether it is a formula that our own parser reads, and holds only known commands."""
    bare = _NUMBERS_IN_A_MATRIX.sub("M", latex)
    if not _SAFE_COMMANDS.issuperset(re.findall(r"\\(?:[A-Za-z]+|.|$)", bare)):
        return False
    if (
        not bare.isascii()
        or re.search(r"[%#&$~\"`]|<[/!A-Za-z]\w", bare)
        or _SECOND_SCRIPT.search(bare)
    ):
        return False
    chains = [item for item in lay_out(latex) if isinstance(item, Chain)]
    return not any(isinstance(side.tree, Unreadable) for chain in chains for side in chain.sides)
