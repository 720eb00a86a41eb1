"""Units of LaTeX, and their joining into products: `*`, `@` and MATLAB's `\\`."""

from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING

from derivations.notation.syntax import Unreadable

if TYPE_CHECKING:
    from derivations.notation.typed.speller import Speller

MAX_LATEX = 20_000
SPACE = "~"
"""Marks a typed space in the LaTeX, since `1/2 x` is clearer than `1/2x`."""

_PRODUCTS = (r"\cdot", r"\times", r"\odot", "/", "·", "×")


@dataclass
class Unit:
    latex: str
    is_operand: bool = True
    is_spaced: bool = False
    letter: str = ""
    """The symbol that it is, while it has no script."""
    is_call: bool = False

    def check_length(self) -> None:
        """Some spellings write their operand twice, so nesting them doubles the text."""
        if len(self.latex) > MAX_LATEX:
            raise Unreadable("it is too long when written out", 0)


def operator(latex: str) -> Unit:
    return Unit(latex, is_operand=False)


def multiplied(units: list[Unit], speller: "Speller") -> str:
    done: list[Unit] = []
    rest = deque(units)
    while rest:
        unit = rest.popleft()
        is_infix = bool(done and rest and rest[0].is_operand)
        if unit.latex == "\\":
            done.append(Unit(_left_inverse(_take_product(done), speller)))
        elif unit.latex == "@" and is_infix:
            done.append(Unit(matrix_product(_take_product(done), rest.popleft().latex, speller)))
        elif unit.latex == "*" and is_infix and speller.is_numpy:
            left = _take_product(done)
            is_entrywise = all(map(speller.names.arrays_in, (left, rest[0].latex)))
            done += [Unit(left), operator(r"\odot" if is_entrywise else r"\cdot")]
        else:
            done.append(operator(r"\cdot") if unit.latex in ("@", "*") and done else unit)
        done[-1].check_length()
    return _joined(done)


def _left_inverse(matrix: str, speller: "Speller") -> str:
    """For a tall matrix, MATLAB solves by least squares."""
    tall = rf"(({matrix})^\top ({matrix}))^{{-1}} ({matrix})^\top \cdot"
    return speller.fork(rf"({matrix})^{{-1}} \cdot", tall, by_shape=True)


def matrix_product(left: str, right: str, speller: "Speller") -> str:
    """NumPy's vectors are rows when they stand on the left."""
    usual, names = rf"{left} \cdot {right}", speller.names
    if not any(map(names.is_vector, names.arrays_in(left)[-1:])):
        return usual
    return speller.fork(usual, rf"(({left})^\top \cdot {right})^\top", by_shape=True)


def _take_product(done: list[Unit]) -> str:
    taken: list[Unit] = []
    while done and (done[-1].is_operand or done[-1].latex in _PRODUCTS):
        taken.insert(0, done.pop())
    return _joined(taken)


def _joined(units: list[Unit]) -> str:
    parts = [
        f"{SPACE}{unit.latex}" if unit.is_spaced and before.is_operand else unit.latex
        for before, unit in zip([operator(""), *units], units, strict=False)
    ]
    return " ".join(filter(None, parts))
