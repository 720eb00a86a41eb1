"""The conventions of a course: its symbols, what divides the squared error, and its bias."""

import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import ascii_lowercase, ascii_uppercase

import sympy
from sympy.core.function import AppliedUndef
from sympy.core.symbol import Str

from derivations.documents.model import InputError
from derivations.documents.reading import load
from derivations.lecture.derivation import Derivation
from derivations.lecture.rewriting import renamed, with_factor
from derivations.lecture.symbols import Defined, Over
from derivations.lecture.topics.regression import N, lam
from derivations.notation.vocabulary import LETTERS

_GREEK = sorted({name for name in LETTERS if name.startswith("\\")}, key=len, reverse=True)
_LETTER = "|".join([*map(re.escape, _GREEK), "[A-Za-z]"])
_DECORATION = r"\\(?:hat|tilde|bar|vec|mathbf|boldsymbol|mathcal)"
_SYMBOL = re.compile(
    rf"(?:{_DECORATION}\{{(?P<decorated>{_LETTER})\}}|(?P<plain>{_LETTER}))"
    r"(?:_[A-Za-z0-9]|_\{[A-Za-z0-9]+\})?"
)
"""All that a user's symbol may be, so that no other TeX comes in with it."""
_TOKEN = re.compile(
    r"\\(?:mathrm|mathcal|mathbb|mathbf|operatorname)\{\w+\}"
    r"|(?P<letter>\\[A-Za-z]+|[A-Za-z])(?P<label>_\{[A-Za-z0-9]{2,}\})?"
)
_SPARE = (
    [LETTERS[letter] for letter in "τκνρξζψωΨΞΘυχ"],
    [letter for letter in "KRSUVWBGP" + ascii_uppercase if letter not in "EILOT"],
    [letter for letter in "rkjgcbh" + ascii_lowercase if letter not in "deilo"],
)
"""Letters for a symbol whose own was taken: Greek, capital and small."""


@dataclass(frozen=True)
class Notation:
    """The topics are written with Z, y, w and λ, divide by N, and penalise the bias."""

    symbols: Mapping[str, str] = field(default_factory=dict)
    """For a letter or a whole name of the topics, what is written in its place."""
    divisor: int | None = None
    """What divides the squared error and λ; None stands for N."""
    free_bias: bool = False

    def renaming(self, derivations: Iterable[Derivation]) -> Callable[[str], str]:
        """It renames the symbols in some LaTeX. One whose letter is needed gets a spare one."""
        names = {name for derivation in derivations for name in names_in(derivation)}
        used = {found["letter"] for name in names for found in _TOKEN.finditer(name)}
        wanted = {_letter_of(new) for old, new in self.symbols.items() if old in used}
        wanted |= {new for old, new in self.symbols.items() if old in names}
        table = dict(self.symbols)
        for letter in sorted(wanted & used - table.keys() - {None}):
            kind = 0 if letter.startswith("\\") else 1 if letter.isupper() else 2
            taken = used | set(map(_letter_of, table.values()))
            table[letter] = next(spare for spare in _SPARE[kind] if spare not in taken)

        def token(found: re.Match[str]) -> str:
            if found[0] not in table and found["letter"] not in table:
                return found[0]
            new = table.get(found[0]) or _labelled(table[found["letter"]], found["label"])
            before, after = found.string[: found.start()], found.string[found.end() :]
            if new[-1] != "}" and before.endswith(("_", "^")) and len(new) > 1:
                return f"{{{new}}}"
            if "_" in new and after.startswith("_"):
                return f"{{{new}}}"
            return new + " " * (new[-1].isalpha() and after[:1].isalpha())

        return lambda latex: _TOKEN.sub(token, latex)

    def restate(self, derivation: Derivation, rename: Callable[[str], str]) -> Derivation:
        """The same argument in this notation. It is a new derivation, to be verified anew."""
        if self.divisor is not None and divides_by_n(derivation):
            derivation = with_factor(derivation, N, self.divisor)
        return renamed(derivation, rename) if self.symbols else derivation


_EFFECTIVE_DIMENSION = {"d_{EFF}": "d_{EFF}"}
"""Its d is not the number of weights, and stays."""
NOTATIONS = {
    "z": Notation(),
    "phi": Notation(
        {"Z": r"\Phi", "z": r"\phi", "y": "t", "d": "M", **_EFFECTIVE_DIMENSION}
        | {"E_{in}": "E_D", "E_{aug}": "E_{total}", "w_{REG}": "w_{ridge}", "w_{LIN}": "w_{LS}"},
        divisor=2,
        free_bias=True,
    ),
    "x": Notation(
        {"Z": "X", "z": "x", "w": r"\beta", "d": "p", **_EFFECTIVE_DIMENSION}
        | {"E_{in}": r"\mathrm{RSS}", "E_{aug}": r"\mathrm{PRSS}"}
        | {"w_{REG}": r"\beta_{ridge}", "w_{LIN}": r"\beta_{OLS}"},
        divisor=1,
        free_bias=True,
    ),
}


def names_in(derivation: Derivation) -> set[str]:
    named = (Str, sympy.Symbol, AppliedUndef)
    return {part.name for part in derivation.parts if isinstance(part, named)}


def divides_by_n(derivation: Derivation) -> bool:
    """Whether N scales its objective, as in E_in and λ/N, and does not merely count points."""
    return any(
        part == Over(lam, N) or (isinstance(part, Defined) and part.args[1].args[1:] == (N,))
        for part in derivation.parts
    )


def notation_named(name: str) -> Notation:
    """One of `NOTATIONS`, or else the one in the TOML file of that name."""
    if name.lower() in NOTATIONS:
        return NOTATIONS[name.lower()]
    if not Path(name).is_file():
        raise InputError(f"the notation {name!r} is no file, and none of {', '.join(NOTATIONS)}")
    try:
        return _from_settings(tomllib.loads(load(Path(name)).text))
    except (tomllib.TOMLDecodeError, ValueError) as error:
        raise InputError(f"{name}: {error}") from None


def _from_settings(settings: dict[str, object]) -> Notation:
    if unknown := sorted(settings.keys() - {"base", "symbols", "divisor", "free_bias"}):
        raise ValueError(f"{unknown[0]!r} is none of base, symbols, divisor and free_bias")
    if (base := NOTATIONS.get(str(settings.get("base", "z")).lower())) is None:
        raise ValueError(f"base is one of {', '.join(NOTATIONS)}")
    divisor = str(settings.get("divisor", base.divisor or "N"))
    if divisor not in ("N", "1", "2"):
        raise ValueError('divisor is "N", 1 or 2')
    free_bias, symbols = settings.get("free_bias", base.free_bias), settings.get("symbols", {})
    if not isinstance(free_bias, bool) or not isinstance(symbols, dict):
        raise ValueError("free_bias is true or false, and [symbols] is a table")
    own = {_symbol(old): _symbol(new) for old, new in symbols.items()}
    return replace(
        base,
        symbols=_distinct({**base.symbols, **own}),
        divisor=None if divisor == "N" else int(divisor),
        free_bias=free_bias,
    )


def _symbol(written: object) -> str:
    """A name may also be typed as `lambda`, `λ` or `E_in`."""
    letter, _, label = str(written).strip().partition("_")
    letter = LETTERS.get(f"\\{letter}") or LETTERS.get(letter) or letter
    label = label.strip("{}")
    name = letter + (f"_{{{label}}}" if len(label) > 1 else f"_{label}" if label else "")
    if not _SYMBOL.fullmatch(name):
        raise ValueError(
            f"{written!r} is no symbol such as 'A', 'theta', 'E_train' or '\\mathbf{{w}}'"
            " (in TOML, a backslash needs single quotes)"
        )
    return name


def _distinct(symbols: dict[str, str]) -> dict[str, str]:
    first: dict[str, str] = {}
    for old, new in symbols.items():
        if new == "I":
            raise ValueError(f"I is the identity matrix, and cannot stand for {old}")
        if first.setdefault(new, old) != old:
            raise ValueError(f"{first[new]} and {old} would both be written {new}")
    return symbols


def _letter_of(name: str) -> str:
    found = _SYMBOL.fullmatch(name)
    return found["decorated"] or found["plain"] if found else name


def _labelled(name: str, label: str | None) -> str:
    return f"{{{name}}}{label}" if label and "_" in name else name + (label or "")
