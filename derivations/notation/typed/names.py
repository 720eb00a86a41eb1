"""The symbols in use, which tell how a typed word is to be taken apart."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from derivations.notation.syntax import Face, Kind, Syntax


@dataclass(frozen=True)
class Names:
    letters: frozenset[str] = frozenset()
    """As LaTeX, without typeface or scripts: `Z`, `\\lambda`, and words such as `RSS`."""
    subscripts: frozenset[tuple[str, str]] = frozenset()
    """Each letter with what stands below it: `("w", "REG")`, `("w", "0")`."""
    starred: frozenset[str] = frozenset()
    arrays: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The letters of vectors and matrices, each with its sizes as LaTeX if they are known."""
    is_open: bool = False
    """The text may bring in names of its own, as a key does."""

    @staticmethod
    def of(trees: Iterable[Syntax], arrays: Mapping[str, tuple[str, ...]] | None = None) -> "Names":
        letters, subscripts, starred = set(), set(), set()
        pending = list(trees)
        while pending:
            node = pending.pop()
            pending += node.parts
            if node.kind in (Kind.LETTER, Kind.WORD) and node.face is not Face.DOUBLE:
                letters.add(node.text)
            elif node.kind is Kind.SUB:
                script = node.parts[1]
                subscripts.add((node.core.text, "".join(part.text for part in script.factors)))
            elif node.kind is Kind.SUP and node.parts[1].is_mark("*"):
                starred.add(node.core.text)
        return Names(frozenset(letters), frozenset(subscripts), frozenset(starred), arrays or {})

    def __or__(self, other: "Names") -> "Names":
        return Names(
            self.letters | other.letters,
            self.subscripts | other.subscripts,
            self.starred | other.starred,
            {**other.arrays, **self.arrays},
        )

    def subscript(self, letter: str, typed: str) -> str | None:
        """The subscript in use that this one means: `reg` for `REG`."""
        if (letter, typed) in self.subscripts:
            return typed
        alike = [s for base, s in self.subscripts if base == letter and s.lower() == typed.lower()]
        return min(alike) if alike and len(typed) > 1 else None

    def is_indexed(self, letter: str) -> bool:
        return letter in self.arrays or any(base == letter for base, _ in self.subscripts)

    def is_vector(self, letter: str) -> bool:
        return len(self.arrays.get(letter, ())) == 1

    def arrays_in(self, latex: str) -> list[str]:
        """The vectors and matrices that stand in it outside any norm, in order."""
        outside = re.sub(r"\\lVert.*?\\rVert", "", latex)
        signs = re.findall(r"\\begin\{b|\\?[A-Za-z]+(?![A-Za-z_])|I", outside)
        return [sign for sign in signs if sign in self.arrays or sign in ("I", r"\begin{b")]
