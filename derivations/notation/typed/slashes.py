"""How far a `/` reaches when factors stand side by side after it, as in `1/2 x`."""

from dataclasses import replace

from derivations.notation.syntax import Kind, Syntax, Unreadable, joined
from derivations.notation.typed.names import Names
from derivations.notation.typed.units import SPACE
from derivations.notation.typed.words import CALLS
from derivations.notation.vocabulary import FUNCTIONS, OPERATORS

_TIMES = Syntax(Kind.MARK, r"\cdot")


class Slashes:
    """Usually a slash takes one factor. With `wide` it takes all that stand side by side."""

    def __init__(self, latex: str, names: Names, wide: bool) -> None:
        self.latex, self.names, self.wide = latex, names, wide

    def settled(self, tree: Syntax) -> Syntax:
        if not tree.parts:
            return tree
        parts = [self.settled(part) for part in tree.parts]
        at = 0
        while tree.kind is Kind.FACTORS and at < len(parts):
            at += 1
            if parts[at - 1].is_mark("/"):
                end = next((k for k in range(at, len(parts)) if _is_infix(parts[k])), len(parts))
                parts[at:end] = self._divisor(parts[at:end])
        return replace(tree, parts=tuple(parts))

    def _divisor(self, run: list[Syntax]) -> list[Syntax]:
        length = self._first_length(run)
        if length >= len(run):
            return run
        if self._is_array(run[0]):
            return [_bracketed(run)]
        following = run[length]
        is_apart = SPACE in self.latex[run[length - 1].end : following.start]
        is_clear = following.core.kind is Kind.MARK or any(map(self._is_array, run[length:]))
        if not (is_apart or is_clear):
            raise Unreadable(
                "it is not clear how far the / reaches: write a/(bc) or (a/b)c", run[0].start
            )
        return [_bracketed(run)] if self.wide else [*run[:length], _TIMES, *run[length:]]

    def _first_length(self, run: list[Syntax]) -> int:
        """A function and its argument are one factor."""
        if len(run) < 2:
            return len(run)
        head = run[0].core
        if head.kind is Kind.MARK:
            return len(run)
        if head.kind is Kind.WORD and (head.text in FUNCTIONS or head.text in CALLS):
            return 1 + self._first_length(run[1:])
        return 2 if head.text in ("f", "g", "h") and run[1].core.text == "()" else 1

    def _is_array(self, tree: Syntax) -> bool:
        if tree.kind is Kind.FENCE and tree.text in ("‖‖", "||"):
            return False
        if tree.kind is Kind.LETTER:
            return tree.text == "I" or tree.text in self.names.arrays
        if tree.kind is Kind.SUB and tree.core.text != "I":
            return False
        is_listed = tree.kind is Kind.FENCE and tree.parts[0].kind is Kind.LIST
        is_grid = tree.kind is Kind.GRID and tree.text == "matrix"
        return is_listed or is_grid or tree.is_mark(r"\top") or any(map(self._is_array, tree.parts))


def _is_infix(tree: Syntax) -> bool:
    return tree.kind is Kind.MARK and tree.text in OPERATORS


def _bracketed(run: list[Syntax]) -> Syntax:
    return joined(Kind.FENCE, [joined(Kind.FACTORS, run)], "()")
