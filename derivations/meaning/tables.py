"""What the cells of a table say: data, values of a parameter, and claims about quantities."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from derivations.documents.model import Cell, Formula, Table
from derivations.meaning import numerals
from derivations.meaning.cues import spoken
from derivations.meaning.entries import Binding, Extent
from derivations.meaning.links import Link, Place
from derivations.meaning.names import Name, mentions, name_of, syntax_of
from derivations.meaning.scope import Scope
from derivations.notation.layout import Chain, lay_out
from derivations.notation.syntax import Face, Kind, Syntax, joined

_PLAIN_NUMBER = re.compile(r"\s*(?:[-−+]?[\d.]*\d%?(?:/\d+)?|\([-−\d., /]+\))\s*")
_FORMULA_HEADER = re.compile(spoken("formula|expression|value|definition", "公式|表达式"))


def _place(cell: Cell, is_header: bool = False) -> Place | None:
    """The term that a cell holds. A header may explain it afterwards, in brackets."""
    pieces = [piece for piece in cell if piece.text.strip()]
    if not pieces or (len(pieces) > 1 and not (is_header and pieces[1].text.lstrip()[:1] in "(（")):
        return None
    if not isinstance(pieces[0], Formula) and not _PLAIN_NUMBER.fullmatch(pieces[0].text):
        return None
    items = lay_out(pieces[0].text)
    if len(items) != 1 or not isinstance(items[0], Chain) or (is_header and items[0].signs):
        return None
    place = Place(pieces[0], items[0].sides[0])
    return place if place.tree is not None and not place.is_empty else None


def _name(place: Place | None) -> Name | None:
    return name_of(place.tree) if place and place.tree else None


@dataclass(frozen=True)
class Row:
    cells: tuple[Cell, ...]
    values: tuple[Binding, ...]
    """They stand for this row only."""
    claims: tuple[Link, ...]


def _value(name: Name, tree: Syntax, text: str = "") -> Binding:
    life = Extent.SENTENCE
    return Binding(name, tree, is_value=True, text=text, firm_for=life, lasts_for=life)


def _claim(left: Place, right: Place) -> Link:
    return Link(left, "=", right, right.text.span(right.side.start, right.side.end))


def _has_formula(scope: Scope, name: Name) -> bool:
    binding, declared = scope.binding(name), scope.declaration(name)
    return bool((binding and not binding.is_value) or (declared and declared.special))


def rows(scope: Scope, table: Table) -> list[Row]:
    headers = [_place(cell, is_header=True) for cell in table.header]
    # Two columns under one name, such as "p (old)" and "p (new)", cannot both be its formula.
    counts = Counter(header.tree for header in headers if header)
    headers = [header if header and counts[header.tree] == 1 else None for header in headers]
    is_data = bool(data(table))
    return [_row(scope, table, headers, cells, is_data) for cells in table.rows]


def _row(
    scope: Scope, table: Table, headers: list[Place | None], cells: tuple[Cell, ...], is_data: bool
) -> Row:
    places = [_place(cell) for cell in cells]
    values, claims = [], []
    for column, (header, place) in enumerate(zip(headers, places, strict=True)):
        name = _name(header)
        if place is None or place.tree is None:
            continue
        if header is None:
            title = "".join(piece.text for piece in table.header[column]).lower()
            subject = _name(places[0])
            if (
                column
                and places[0]
                and subject
                and _has_formula(scope, subject)
                and _FORMULA_HEADER.search(title)
            ):
                claims.append(_claim(places[0], place))
            continue
        if name and is_data:
            name = name.whole
            header = replace(header, side=replace(header.side, tree=syntax_of(name)))
        if name and (column == 0 or not _has_formula(scope, name)):
            if name not in mentions(place.tree):
                values.append(_value(name, place.tree, f"{header.latex} = {place.latex}"))
        elif column and header.tree and mentions(header.tree):
            claims.append(_claim(header, place))
    return Row(cells, (*values, *_arguments(scope, headers, values)), tuple(claims))


def _arguments(scope: Scope, headers: list[Place | None], values: list[Binding]) -> list[Binding]:
    """Beside a column of w_REG, a column of a bare E_in means E_in(w_REG)."""
    names = [name for name in map(_name, headers) if name]
    bindings = filter(None, (scope.binding(name) for name in names))
    parameters = dict.fromkeys(
        parameter for binding in bindings for parameter in binding.parameters
    )
    arguments = []
    for parameter in parameters:
        points = [n for n in names if (n.letter, n.face) == (parameter.letter, parameter.face)]
        if len(points) == 1 and points[0] != parameter:
            arguments.append(_value(parameter, syntax_of(points[0])))
    return arguments


def data(table: Table) -> list[Binding]:
    """Under headers `n`, `x_n`, `y_n`: the members, the vector or matrix of each, and the count."""
    names = [_name(_place(cell, is_header=True)) for cell in table.header]
    indexed = [name for name in names if name and len(name.indices) == 1 and not name.is_numbered]
    if not indexed or not table.rows or len({name.indices for name in indexed}) > 1:
        return []
    index = indexed[0].indices[0].text
    numbers = [Syntax(Kind.NUMERAL, str(n)) for n in range(1, len(table.rows) + 1)]
    values: dict[Name, Syntax] = {}
    for column, name in enumerate(names):
        trees = [place.tree for row in table.rows if (place := _place(row[column])) and place.tree]
        if name == Name(index) and trees != numbers:
            return []
        if name is None or name not in indexed or len(trees) < len(numbers):
            continue
        if not all(numerals.is_printed(tree) or not mentions(tree) for tree in trees):
            return []
        values |= {
            replace(name, indices=(n,)): tree for n, tree in zip(numbers, trees, strict=True)
        }
        lines = [joined(Kind.LIST, numerals.printed_entries(tree), "&") for tree in trees]
        grid = joined(
            Kind.GRID, [replace(line, kind=Kind.LIST, parts=line.items) for line in lines], "matrix"
        )
        whole = replace(name.whole, face=Face.BOLD)
        values[
            replace(whole.in_case(capital=True), face=Face.PLAIN)
            if len(lines[0].items) > 1
            else whole
        ] = grid
    if Name(index) in names and index.islower():
        values[Name(index.upper())] = numbers[-1]
    bindings: list[Binding] = []
    bindings += [
        Binding(name, tree, is_value=True, data_set=bindings) for name, tree in values.items()
    ]
    return bindings
