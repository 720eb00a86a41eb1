"""The words that people type for functions and letters, as data."""

import re

from derivations.notation import vocabulary as known
from derivations.notation.typed.names import Names


def _each(table: dict[str, str]) -> dict[str, tuple[str, ...]]:
    return {
        word: tuple(forms.split(";")) for words, forms in table.items() for word in words.split()
    }


_AS_IN_LATEX = "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp ln det"
_AS_OPERATORS = "erf rank relu sigmoid softmax logit"
CALLS = _each(
    {
        **{word: rf"\{word}(#1)" for word in _AS_IN_LATEX.split()},
        **{f"a{word}": rf"\arc{word}(#1)" for word in ("sin", "cos", "tan")},
        **{w: rf"\operatorname{{{w}}}(#1)" for w in _AS_OPERATORS.split()},
        "log": r"\log(#1);\log_{#2}(#1)",
        "log2": r"\log_{2}(#1)",
        "log10": r"\log_{10}(#1)",
        "log1p": r"\ln(1 + #1)",
        "expm1": r"(\exp(#1) - 1)",
        "logaddexp": r"\ln(\exp(#1) + \exp(#2))",
        "sqrt": r"\sqrt{#1}",
        "cbrt": r"\sqrt[3]{#1}",
        "square": r"((#1) \odot (#1))",
        "pow power": "((#1)^{#2})",
        "abs fabs absolute": r"\operatorname{abs}(#1)",
        "sign sgn signum": r"\operatorname{sign}(#1)",
        "floor": r"\lfloor #1 \rfloor",
        "ceil ceiling": r"\lceil #1 \rceil",
        "factorial": "((#1)!)",
        "binom binomial comb nchoosek choose": r"\binom{#1}{#2}",
        "frac fraction rational": r"\frac{#1}{#2}",
        "max maximum pmax": r"\max(##)",
        "min minimum pmin": r"\min(##)",
        "clip clamp": r"\min(\max(#1, #2), #3)",
        "where ifelse": r"\begin{cases} #2 & #1 \\ #3 & \text{otherwise} \end{cases}",
        "norm": r"\lVert #1 \rVert;\lVert #1 \rVert_{#2}",
        "inv inverse": "((#1)^{-1})",
        "solve": r"((#1)^{-1});((#1)^{-1} \cdot (#2))",
        "pinv": r"(((#1)^\top (#1))^{-1} (#1)^\top)",
        "transpose t": r"((#1)^\top)",
        "dot matmul inner": r"((#1) \cdot (#2))",
        "crossprod": r"((#1)^\top (#1));((#1)^\top (#2))",
        "c": "(##)",
        "outer": r"((#1) (#2)^\top)",
        "multiply": r"((#1) \odot (#2))",
        "tr trace": r"\operatorname{tr}(#1)",
        "diag": r"\operatorname{diag}(##)",
        "eye identity": "I_{#1}",
        "zeros": r"\mathbf{0}_{#1};\mathbf{0}_{#1 \times #2}",
        "ones": r"\mathbf{1}_{#1};\mathbf{1}_{#1 \times #2}",
        "array asarray matrix vector tensor": "(#1)",
        "complex": "(#1 + (#2) i)",
        "hat": r"\hat{#1}",
        "sum mean prod len size piecewise": "",
    }
)
"""The LaTeX for each number of arguments; `##` is all of them. An empty one takes more work."""

WITHOUT_BRACKETS = {
    **{word: rf"\{word}" for word in [*_AS_IN_LATEX.split(), "log", "max", "min", "sum", "prod"]},
    **{word: rf"\operatorname{{{word}}}" for word in ("sign", "sgn", "tr", "trace", "abs")},
    **{word: rf"\operatorname{{{word}}}" for word in ("argmin", "argmax", "Var", "Cov", "diag")},
    **dict.fromkeys(("grad", "nabla"), r"\nabla"),
    **dict.fromkeys(("inf", "Inf", "infty", "infinity", "Infinity", "oo"), r"\infty"),
    "lim": r"\lim",
    "int": r"\int",
    "sqrt": r"\sqrt",
}
REALS = r"\mathbb{R}"
CONDITIONS = ("if", "when", "for", "where", "provided")
OTHERWISE = ("otherwise", "else")
SPOKEN_SIGNS = {
    "and": r"\text{ and }",
    "or": r"\text{ or }",
    "in": r"\in",
    "union": r"\cup",
    "times": r"\cdot",
}
KEYWORDS = frozenset((*CONDITIONS, *OTHERWISE, *SPOKEN_SIGNS))
ORNAMENTS = {"star": "#^*", "hat": r"\hat{#}", "bar": r"\bar{#}", "tilde": r"\tilde{#}"}

GREEK = {
    **{spelling[1:]: sign for spelling, sign in known.LETTERS.items() if spelling[0] == "\\"},
    **dict.fromkeys(("lam", "lamb", "lambd", "lamda", "lmbda", "lmda", "lambdaa"), r"\lambda"),
    "eps": r"\epsilon",
    "PI": r"\pi",
}
_LONGEST_FIRST = re.compile(
    "|".join([*sorted({*GREEK, *CALLS, *WITHOUT_BRACKETS}, key=lambda w: (-len(w), w)), "."])
)


def letter_of(word: str, names: Names) -> str | None:
    """The one symbol that a whole word spells, as LaTeX."""
    if len(word) == 1:
        return word
    if word in GREEK:
        as_letters = len(word) == 2 and set(word) <= names.letters
        return None if as_letters and GREEK[word] not in names.letters else GREEK[word]
    if word in names.letters and word.lower() not in CALLS:
        return rf"\mathrm{{{word}}}"
    return None


def is_known_product(word: str, names: Names) -> bool:
    parts = taken_apart(word, names) or [word]
    are_known = all(GREEK.get(part, part) in names.letters for part in parts)
    return are_known or (names.is_open and len(parts) > 1)


def taken_apart(word: str, names: Names) -> list[str] | None:
    """`Nlambda` and `xsinx` as their parts; None for a word that is no product of known ones."""
    parts: list[str] = []
    for part in _LONGEST_FIRST.findall(word):
        is_letters = len(part) == 2 and part != "ln" and GREEK.get(part) not in names.letters
        parts += list(part) if is_letters and part != "pi" else [part]
    letters = [part for part in parts if len(part) == 1]
    strange = [letter for letter in letters if letter not in names.letters and letter not in "eiI"]
    if names.is_open:
        is_product = len(letters) < 4 or not strange or len(set(word) & set("aeiou")) < 2
    else:
        is_product = len(strange) <= (len(word) < 4 or len(letters) < 2) + (word[:-1] == "d")
    return parts if is_product and len(parts) > 1 else None
