"""Calls such as `np.linalg.solve(A, b)` and `sum(w[q] for q in range(Q))`, as LaTeX."""

import re
from collections.abc import Callable

from derivations.notation.syntax import Unreadable
from derivations.notation.typed.names import Names
from derivations.notation.typed.pieces import Piece, Pieces, Sort, has, is_list, split
from derivations.notation.typed.words import CALLS

Spell = Callable[[Pieces], str]
_NORM_ORDERS = {"fro": "F", "inf": r"\infty", "np.inf": r"\infty", "Inf": r"\infty"}


def call(word: str, group: Piece, spell: Spell, names: Names) -> str:
    arguments = split(group.inside, ",")
    if not all(arguments) or not is_list(group):
        raise Unreadable(f"an argument of {word} is missing", group.start)
    if word in ("sum", "prod"):
        return _series(word, group, spell)
    if word == "piecewise":
        return _piecewise(arguments, spell, group)
    if word in ("len", "size"):
        axis = spell(arguments[1]) if arguments[1:] else "1"
        return size(spell(arguments[0]), int(axis) - 1 if axis in ("1", "2") else 2, names, group)
    if word in ("max", "min", "zeros", "ones") and len(group.inside) == 1:
        only = group.inside[0]
        arguments = split(only.inside, ",") if is_list(only) else arguments
    if word == "norm" and len(arguments) == 2:
        order = "".join(piece.text for piece in split(arguments[1], "=")[-1]).strip("'\"")
        return filled(CALLS[word][1], [spell(arguments[0]), _NORM_ORDERS.get(order, order)])
    spelt = [spell(argument) for argument in arguments]
    sizes = {size for sizes in names.arrays.values() for size in sizes}
    if word == "diag" and len(spelt) == 1 and (spelt[0] in sizes or spelt[0].isdigit()):
        word = "eye"  # As in R.
    for form in CALLS[word]:
        if "##" in form or max(re.findall(r"#(\d)", form)) == str(len(spelt)):
            return filled(form, spelt)
    raise Unreadable(f"{word} does not take {len(spelt)} arguments", group.start)


def filled(form: str, arguments: list[str]) -> str:
    def argument(found: re.Match[str]) -> str:
        return ", ".join(arguments) if found[1] == "#" else arguments[int(found[1]) - 1]

    return re.sub(r"#([#\d])", argument, form)


def size(array: str, axis: int, names: Names, place: Piece) -> str:
    sizes = names.arrays.get(array, ())
    if axis >= len(sizes):
        raise Unreadable(f"the question does not give that size of {array}", place.start)
    return sizes[axis] if sizes[axis].isalnum() else f"({sizes[axis]})"


def cases(branches: list[tuple[str, str | None]]) -> str:
    otherwise = r"\text{otherwise}"
    rows = (f"{value} & {otherwise if when is None else when}" for value, when in branches)
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def first_that_holds(branches: list[tuple[str, str | None]]) -> str:
    """Cases that may overlap, as in a program: each is nested in the one before it."""
    (value, when), *others = branches
    if when is None:
        return value
    return cases([(value, when), *([(first_that_holds(others), None)] if others else [])])


def _piecewise(arguments: list[list[Piece]], spell: Spell, group: Piece) -> str:
    branches: list[tuple[str, str | None]] = []
    for argument in arguments:
        pair = split(argument[0].inside, ",")
        if len(argument) > 1 or len(pair) != 2:
            raise Unreadable("Piecewise takes pairs of a value and a condition", group.start)
        branches.append((spell(pair[0]), None if has(pair[1], "True") else spell(pair[1])))
    return first_that_holds(branches)


def _series(word: str, group: Piece, spell: Spell) -> str:
    inside: Pieces = group.inside
    if len(inside) == 1 and has(inside[0].inside, "for"):
        inside = inside[0].inside
    body, *loops = split(inside, "for")
    ranges = [_python_range(loop, spell, group) for loop in loops]
    if not loops:
        body, *others = split(inside, ",")
        if not others:
            return _total(word, body, spell, group)
        if has(body, "=") and len(others) == 1:
            body, others = others[0], [body]
        limits = others[0][0].inside if len(others) == len(others[0]) == 1 else ()
        ends = split(limits, ",") if limits else others
        ends = [part for end in ends for part in split(end, "=", "..", "...", ":", "to")]
        if len(ends) != 3:
            raise Unreadable(f"the {word} needs an index and its two ends", group.start)
        ranges = [[spell(end) for end in ends]]
    signs = "".join(rf"\{word}_{{{index}={low}}}^{{{high}}}" for index, low, high in ranges)
    return f"({signs} ({spell(body)}))"


def _total(word: str, body: list[Piece], spell: Spell, group: Piece) -> str:
    """Of the entries of a vector, whose powers are then meant entry by entry."""
    if word != "sum":
        raise Unreadable("the product does not say over what", group.start)
    if has(body, "_") or any(piece.text == "[" for piece in body[1:]):
        return rf"(\sum ({spell(body)}))"
    is_square = len(body) == 3 and body[1].text in ("**", "^", ".^") and body[2].text == "2"
    if is_square:
        return rf"\lVert {spell(body[:1])} \rVert_F^2"
    entrywise = [piece._replace(text=".*") if piece.text == "*" else piece for piece in body]
    return rf"(\mathbf{{1}}^\top ({spell(entrywise)}))"


def _python_range(loop: list[Piece], spell: Spell, group: Piece) -> list[str]:
    """The index, and its first and last value."""
    words = [piece.text for piece in loop]
    if words[1:] != ["in", "range", "("] or loop[0].sort is not Sort.WORD:
        raise Unreadable("only a loop of the form “for k in range(a, b)” is read", group.start)
    *starts, stop = split(loop[3].inside, ",")
    if len(starts) > 1:
        raise Unreadable("a range with a step is not read", group.start)
    ends_in_one = [piece.text for piece in stop[-2:]] == ["+", "1"]
    last = spell(stop[:-2]) if ends_in_one else f"{spell(stop)} - 1"
    return [spell(loop[:1]), spell(starts[0]) if starts else "0", last]
