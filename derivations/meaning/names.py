"""Which symbol a piece of syntax names: `\\hat\\beta_1`, `w_{\\text{REG}}`, `x^{(i)}`."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from derivations.lazy import lazy
from derivations.notation.syntax import Face, Kind, Syntax, joined
from derivations.notation.vocabulary import FUNCTIONS
from derivations.terms.interning import Node

_INDEX_LETTERS = frozenset([*"abcdijklmnpqrstDKLMNQT", r"\ell", r"\tau", r"\iota"])
_INDEX_RUN = re.compile("[ijklmn]{2,3}|[abijklpq]{2}|[ijkmnt][cdt]")
_WORDS_LIKE_INDICES = frozenset(("in", "lin", "min", "ml", "lm", "nn"))


class Name(Node):
    letter: str
    face: Face = Face.PLAIN
    accents: tuple[str, ...] = ()
    label: str = ""
    mark: str = ""
    """A star, a prime or a word above."""
    indices: tuple[Syntax, ...] = ()

    @lazy
    def stem(self) -> str:
        """The name as LaTeX, without its indices, and bold only where that makes no difference."""
        text = (
            self.letter if self.face in (Face.PLAIN, Face.BOLD) else f"{self.face}{{{self.letter}}}"
        )
        if self.letter.isalpha() and len(self.letter) > 1:
            text = rf"\mathrm{{{text}}}"
        for accent in self.accents:
            text = f"{accent}{{{text}}}"
        return text + (f"_{{{self.label}}}" if self.label else "") + self.mark

    @lazy
    def key(self) -> str:
        """Tells one symbol or family from another."""
        return rf"\boldsymbol{{{self.stem}}}" if self.face is Face.BOLD else self.stem

    @lazy
    def whole(self) -> "Name":
        """The vector, matrix or family that an indexed name is part of."""
        return replace(self, indices=()) if self.indices else self

    @lazy
    def single(self) -> "Name":
        """The indexed name as one symbol of its own: λ₁ is seldom an entry of any λ."""
        label = ",".join(filter(None, (self.label, *map(spelling, self.indices))))
        return replace(self, label=label, indices=()) if self.indices else self

    @property
    def family(self) -> "Name":
        """`P_i`, for `P_2` or a bare `P`."""
        return replace(self, indices=(Syntax(Kind.LETTER, "i"),))

    @lazy
    def twin(self) -> "Name":
        """The same letter, bold if this is not."""
        faces = {Face.PLAIN: Face.BOLD, Face.BOLD: Face.PLAIN}
        return replace(self, face=faces.get(self.face, self.face))

    @lazy
    def is_capital(self) -> bool:
        return self.letter.lstrip("\\")[0].isupper()

    @property
    def is_numbered(self) -> bool:
        return bool(self.indices) and all(index.kind is Kind.NUMERAL for index in self.indices)

    @property
    def is_simple(self) -> bool:
        return self.stem == self.letter

    def in_case(self, capital: bool) -> "Name":
        letter = self.letter.title() if capital else self.letter.lower()
        return replace(self, letter=letter)


def spelling(tree: Syntax) -> str:
    """Enough of a script to tell it from another."""
    inside = [spelling(part) for part in tree.parts]
    if tree.kind is Kind.LIST:
        return ",".join(inside)
    if tree.kind is Kind.FENCE:
        return f"({inside[0]})"
    if tree.kind in (Kind.SUB, Kind.SUP):
        return f"{inside[0]}{'_' if tree.kind is Kind.SUB else '^'}{{{inside[1]}}}"
    spaced = tree.text + " " * (tree.text.startswith("\\") and bool(inside))
    return spaced + "".join(inside)


def _is_index(tree: Syntax, bound: frozenset[str]) -> bool:
    if tree.kind is Kind.LETTER:
        return tree.text in bound or (tree.text in _INDEX_LETTERS and tree.face is Face.PLAIN)
    if tree.kind is Kind.NUMERAL:
        return tree.text.isdigit()
    if tree.kind is Kind.FACTORS:
        return tree.parts[0].kind is Kind.NUMERAL and _is_index(tree.parts[-1], bound)
    return tree.kind in (Kind.SUM, Kind.SIGNED) and all(_is_index(p, bound) for p in tree.parts)


def _script(tree: Syntax, bound: frozenset[str]) -> tuple[str, tuple[Syntax, ...]]:
    """A subscript as its label and its indices: `{\\text{lasso},j}` has one of each."""
    labels: list[str] = []
    indices: list[Syntax] = []
    for item in tree.items:
        text = spelling(item)
        letters = all(part.kind is Kind.LETTER for part in item.factors)
        if _is_index(item, bound):
            indices.append(item)
        elif letters and (
            all(part.text in bound for part in item.factors)
            or (_INDEX_RUN.fullmatch(text) and text not in _WORDS_LIKE_INDICES)
        ):
            indices += item.factors
        else:
            labels.append(text)
    return ",".join(labels), tuple(indices)


@lru_cache(maxsize=1 << 14)
def name_of(tree: Syntax, bound: frozenset[str] = frozenset()) -> Name | None:
    """`bound` holds the letters that an enclosing sum makes indices."""
    if tree.kind is Kind.LETTER:
        return Name(tree.text, Face.PLAIN if tree.face is Face.UPRIGHT else tree.face)
    if tree.kind is Kind.WORD:
        return None if tree.text in FUNCTIONS else Name(tree.text)
    if tree.kind not in (Kind.SUB, Kind.SUP, Kind.POSTFIX, Kind.ACCENT):
        return None
    if (base := name_of(tree.parts[0], bound)) is None:
        return None
    if tree.kind is Kind.ACCENT:
        return replace(base, accents=(*base.accents, tree.text))
    if tree.kind is Kind.POSTFIX:
        return replace(base, mark=base.mark + "'") if tree.text == "'" else None
    script = tree.parts[1]
    if tree.kind is Kind.SUB:
        label, indices = _script(script, bound)
        label = ",".join(filter(None, (base.label, label)))
        return replace(base, label=label, indices=base.indices + indices)
    if script.is_mark("*"):
        return replace(base, mark=base.mark + "^*")
    if base.letter == "e" and base.face is Face.PLAIN:
        return None
    if script.kind is Kind.WORD:
        return replace(base, mark=rf"{base.mark}^{{\mathrm{{{script.text}}}}}")
    if script.kind is Kind.FENCE and script.text in ("()", "[]"):
        label, indices = _script(script.parts[0], bound)
        if not label:
            return replace(base, indices=indices + base.indices)
    return None


def is_transpose_mark(script: Syntax) -> bool:
    return script.is_mark(r"\top") or (script.kind is Kind.LETTER and script.text == "T")


@lru_cache(maxsize=1 << 14)
def mentions(tree: Syntax) -> tuple[Name, ...]:
    """Every name in the tree, indices too, in order and once each."""
    if name := name_of(tree):
        found = [name, *(inner for index in name.indices for inner in mentions(index))]
        if name.mark.endswith("'"):
            found += mentions(tree.parts[0])
    elif (
        tree.kind is Kind.SUP
        and is_transpose_mark(tree.parts[1])
        and tree.core.kind is not Kind.MARK
    ):
        found = list(mentions(tree.parts[0]))
    else:
        found = [name for part in tree.parts for name in mentions(part)]
        for head, bracket in pairwise(tree.parts) if tree.kind is Kind.FACTORS else ():
            if (name := name_of(head)) and is_bracket(bracket):
                found.append(density(name, bracket.parts[0]))
    return tuple(dict.fromkeys(found))


def density(function: Name, arguments: Syntax) -> Name:
    """`p(y|x)`, `p(x|y)` and `p(x, y)` are three functions that share a letter."""
    if function.letter not in ("p", "P") or arguments.kind is not Kind.LIST:
        return function
    letters = ["".join(name.letter for name in mentions(item)[:1]) for item in arguments.parts]
    separators = arguments.text.replace(",", ";")
    pattern = "".join(map(" ".join, zip(letters, f"{separators} ", strict=True))).strip()
    return replace(function, label=f"{function.label}{pattern}")


def stems(*trees: Syntax) -> frozenset[str]:
    return frozenset(name.stem for tree in trees for name in mentions(tree))


def is_bracket(tree: Syntax) -> bool:
    return tree.kind is Kind.FENCE and tree.text in ("()", "[]", "{}")


def unbracketed(tree: Syntax) -> Syntax:
    alone = is_bracket(tree) and tree.parts[0].kind not in (Kind.LIST, Kind.GRID)
    return unbracketed(tree.parts[0]) if alone else tree


def spread_in(tree: Syntax) -> Name | None:
    """The σ of `\\sigma^2`, or the s of `s_x^2`. A variance is named by its positive root."""
    name = name_of(tree.parts[0]) if tree.kind is Kind.SUP and tree.parts[1].text == "2" else None
    is_a_spread = name and (name.letter == r"\sigma" or (name.letter in "sS" and name.single.label))
    return name if is_a_spread else None


def head_of(tree: Syntax) -> tuple[Name, tuple[Name, ...]] | None:
    """The name and parameters of what can stand on the left of a definition: `w` or `f(x, y)`."""
    if name := name_of(tree):
        return name, ()
    if len(tree.factors) != 2 or tree.parts[1].kind is not Kind.FENCE or tree.parts[1].text != "()":
        return None
    name = name_of(tree.parts[0])
    items = tree.parts[1].parts[0].items
    parameters = tuple(filter(None, (name_of(item) or spread_in(item) for item in items)))
    whole = len(set(parameters)) == len(items)
    if name is None or not whole or name in parameters:
        return None
    return density(name, tree.parts[1].parts[0]), parameters


def logarithm_of(tree: Syntax) -> tuple[Name, tuple[Name, ...]] | None:
    """The name and parameters of the function in `\\ln p(y | m)`."""
    word, *rest = tree.factors
    is_a_logarithm = word.kind is Kind.WORD and word.text in ("ln", "log") and len(rest) == 2
    return head_of(joined(Kind.FACTORS, rest)) if is_a_logarithm else None


def listed_names(tree: Syntax) -> tuple[Name, ...]:
    """The names of `a, b` or the family of `x_1, \\dots, x_N`; none if anything else is there."""
    items = [item for item in tree.items if not item.is_mark(r"\dots")]
    names = tuple(filter(None, map(name_of, items)))
    if len(names) < len(items):
        return ()
    if len(items) < len(tree.items) and all(name.indices for name in names):
        return tuple(dict.fromkeys(name.family for name in names))
    return names


def with_symbols(tree: Syntax, values: Mapping[str, Syntax]) -> Syntax:
    """The formula with each letter replaced by its value, in brackets if need be."""
    if tree.kind is Kind.LETTER and (value := values.get(tree.text)):
        return value if name_of(value) else joined(Kind.FENCE, [value], "{}")
    return replace(tree, parts=tuple(with_symbols(part, values) for part in tree.parts))


def syntax_of(name: Name) -> Syntax:
    """Syntax that names `name` again."""
    tree = Syntax(Kind.LETTER, name.letter, face=name.face)
    for accent in name.accents:
        tree = joined(Kind.ACCENT, [tree], accent)
    scripts = [Syntax(Kind.WORD, name.label)] * bool(name.label) + list(name.indices)
    if scripts:
        tree = joined(Kind.SUB, [tree, joined(Kind.LIST, scripts, "," * (len(scripts) - 1))])
    for prime, star, word in re.findall(r"(')|(\^\*)|\\mathrm\{(.*?)\}", name.mark):
        above = Syntax(Kind.MARK, "*") if star else Syntax(Kind.WORD, word)
        tree = joined(Kind.POSTFIX, [tree], "'") if prime else joined(Kind.SUP, [tree, above])
    return tree
