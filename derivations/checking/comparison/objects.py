"""Keys and answers that are Python or SymPy objects, as the text that the one grammar reads."""

import sys
from fractions import Fraction
from typing import Any

from derivations.notation.syntax import Unreadable

_SIGNS = {  # The strongest first.
    "positive": "> 0",
    "negative": "< 0",
    "nonnegative": r"\ge 0",
    "nonpositive": r"\le 0",
    "nonzero": r"\ne 0",
}
_MOST_BITS = 13_000


def _is_sympy(value: object) -> bool:
    """Whoever holds a SymPy object has imported SymPy, so we never need to."""
    sympy = sys.modules.get("sympy")
    return sympy is not None and isinstance(value, sympy.Basic | sympy.MatrixBase)


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if _is_sympy(value):
        return _printed(value)
    if hasattr(value, "tolist"):
        return as_text(value.tolist())
    if isinstance(value, list | tuple | set | frozenset):
        items = [as_text(item) for item in value]
        if isinstance(value, set | frozenset):
            return rf"\{{{', '.join(sorted(items))}\}}"
        return f"[{', '.join(items)}]" if _is_nested(value) else f"({', '.join(items)})"
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        if max(abs(value.numerator), value.denominator).bit_length() > _MOST_BITS:
            raise Unreadable("the number has too many digits", 0)
        return str(value)
    if isinstance(value, float | complex):
        return str(value).replace("j", "i")
    raise Unreadable(f"a {type(value).__name__} is neither text nor a formula", 0)


def _is_nested(items: list[Any] | tuple[Any, ...]) -> bool:
    return any(isinstance(item, list | tuple) for item in items)


def _printed(value: Any) -> str:
    sympy = sys.modules["sympy"]
    if isinstance(value, sympy.logic.boolalg.BooleanAtom):
        raise Unreadable(f"SymPy has already decided this relation to be {value}", 0)
    if isinstance(value, sympy.Interval):
        # A plain pair of brackets would be a vector.
        return rf"{sympy.latex(value)} \cup \emptyset"
    if isinstance(value, sympy.Piecewise):
        pairs = (
            f"({_printed(v)}, {'True' if c is sympy.true else _printed(c)})" for v, c in value.args
        )
        return f"Piecewise({', '.join(pairs)})"
    if isinstance(value, sympy.MatrixBase) and value.cols == 1 and value.rows > 1:
        return f"({', '.join(map(_printed, value))})^\\top"
    return str(sympy.latex(value, ln_notation=True, mul_symbol="dot", inv_trig_style="full"))


def declarations(key: Any) -> str:
    """What the symbols of a SymPy key say of themselves, as sentences."""
    if not _is_sympy(key):
        return ""
    sympy = sys.modules["sympy"]
    said = []
    for symbol in sorted(key.free_symbols, key=str):
        name = sympy.latex(symbol)
        if isinstance(symbol, sympy.MatrixSymbol):
            sizes = [sympy.latex(size) for size in symbol.shape[: 1 + (symbol.cols != 1)]]
            said.append(rf"{name} \in \mathbb{{R}}^{{" + r" \times ".join(sizes) + "}")
        elif symbol.is_real:
            said.append(rf"{name} \in \mathbb{{{'Z' if symbol.is_integer else 'R'}}}")
            bounds = [bound for word, bound in _SIGNS.items() if getattr(symbol, f"is_{word}")]
            said += [f"{name} {bound}" for bound in bounds[:1]]
    return "".join(f"Let ${fact}$. " for fact in said)
