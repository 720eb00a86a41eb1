"""LaTeX as a line of plain text, for a terminal: `\\frac{\\lambda}{N} w^\\top w` is (λ/N) wᵀw."""

import re
import unicodedata

from derivations.notation import vocabulary

_TOKEN = re.compile(r"\\(?:begin|end)\{\w+\}|\\(?:left|right)\b\.?|\\[A-Za-z]+|\\.|.", re.DOTALL)
_TABLES = (vocabulary.LETTERS, vocabulary.RELATIONS, vocabulary.MARKS, vocabulary.OPERATORS)
_SIGNS = {
    **{
        name: char
        for table in _TABLES
        for char, name in reversed(table.items())
        if len(char) == 1 and not char.isascii() and name.startswith("\\")
    },
    r"\lVert": "‖",
    r"\rVert": "‖",
    r"\|": "‖",
    r"\lvert": "|",
    r"\rvert": "|",
    "-": "−",
    r"\lfloor": "⌊",
    r"\rfloor": "⌋",
    r"\lceil": "⌈",
    r"\rceil": "⌉",
    r"\sum": "Σ",
    r"\varepsilon": "ε",
    r"\implies": "⟹",
    r"\\": ";",
    "&": "",
    r"\,": "",
    r"\quad": "",
    r"\left": "",
    r"\right": "",
    r"\left.": "",
    r"\right.": "",
    r"\begin{bmatrix}": "[",
    r"\end{bmatrix}": "]",
    r"\begin{cases}": "{",
    r"\end{cases}": "}",
}
_ACCENTS = {r"\hat": "\u0302", r"\tilde": "\u0303", r"\bar": "\u0304"}
_SCRIPTS = {
    "^": dict(zip("0123456789−⊤*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ*", strict=True)),
    "_": dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True)),
}


def readable(latex: str) -> str:
    """A command that it does not know is shown by its name."""
    tokens, text = _TOKEN.findall(latex)[::-1], ""
    while tokens:
        text += _next(tokens, text)
    text = re.sub(
        r"(?<=[(\[ᵀ]) +(?=[^-+−=<>≤≥≠a-z ]|[a-z]\b)| +(?=[)\];,])", "", " ".join(text.split())
    )
    return unicodedata.normalize("NFC", text)


def readable_prose(text: str) -> str:
    """Words with formulas between dollar signs."""
    return re.sub(r"\$([^$]+)\$", lambda found: readable(found[1]), text)


def _next(tokens: list[str], before: str) -> str:
    """The text of the next token with its arguments. The tokens are a stack."""
    token = tokens.pop()
    if token == "{":
        text = ""
        while tokens and tokens[-1] != "}":
            text += _next(tokens, text)
        del tokens[-1:]
        return text
    if token in _SCRIPTS:
        script, small = _argument(tokens), _SCRIPTS[token]
        fits = all(char in small for char in script)
        return "".join(map(small.__getitem__, script)) if fits else token + _grouped(script)
    if token == r"\frac":
        fraction = f"{_grouped(_argument(tokens))}/{_grouped(_argument(tokens))}"
        rest = "".join(reversed(tokens[-3:])).lstrip()
        is_factor = re.match(r"[\w(^]|\\(?![gln]e\b|r[vV]ert|\\|text|end)", rest)
        return f"({fraction})" if is_factor or re.search(r"[\w)] ?$", before) else fraction
    if token == r"\binom":
        return f"C({_argument(tokens)}, {_argument(tokens)})"
    if token == r"\sqrt":
        return f"√{_grouped(_argument(tokens))}"
    if token in _ACCENTS:
        return _argument(tokens) + _ACCENTS[token]
    if token in vocabulary.TEXTS or token in vocabulary.FACES:
        return _next(tokens, "") if tokens else ""
    while token in (r"\lVert", r"\lvert") and tokens[-1:] == [" "]:
        tokens.pop()
    if token == " " and tokens[-1:] in ([r"\rVert"], [r"\rvert"]):
        return ""
    return _SIGNS.get(token, token.removeprefix("\\"))


def _argument(tokens: list[str]) -> str:
    while tokens[-1:] == [" "]:
        tokens.pop()
    return _next(tokens, "").strip() if tokens else ""


def _grouped(text: str) -> str:
    return text if re.fullmatch(r"[\w.∂√*']+|∂ \w+|‖[^‖]+‖\w*", text) else f"({text})"
