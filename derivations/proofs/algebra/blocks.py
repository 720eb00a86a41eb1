"""Matrices that are written out, by entries or by blocks.

Such a matrix is `Σ Jᵢ Aᵢⱼ Jⱼᵀ`, where the letter `Jᵢ` places block i in a column of blocks. For a
single entry that letter is a unit vector.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from derivations.lazy import lazy
from derivations.proofs.algebra.atoms import Letter
from derivations.proofs.algebra.ratios import ONE, ZERO, Ratio
from derivations.proofs.algebra.words import Words
from derivations.terms import build, shapes
from derivations.terms import nodes as n
from derivations.terms.nodes import Term
from derivations.terms.shapes import Dim, Shape

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

LARGEST_SPELLED = 12
Grid = list[list[Ratio]]


class Placement(Letter):
    sizes: tuple[Dim, ...]
    position: int

    @lazy
    def place(self) -> tuple[object, object] | None:
        return self.sizes, self.position


def is_small(size: Dim) -> bool:
    return size.fixed is not None and size.fixed <= LARGEST_SPELLED


@lru_cache(maxsize=1024)
def _unit(size: Dim, position: int) -> Words:
    if size == shapes.ONE:
        return Words.scalar(ONE)
    return Words.word(Letter.of(n.Unit(size, build.number(position + 1))))


def units(size: Dim) -> list[Words]:
    return [_unit(size, position) for position in range(size.constant)]


def meeting(left: Letter, right: Letter) -> bool | None:
    """For `JᵢᵀJⱼ` in one partition, whether it is the identity and not zero."""
    if (mine := right.place) and (other := left.transposed.place) and mine[0] == other[0]:
        return mine[1] == other[1]
    return None


def _placement(scope: Scope, partition: tuple[Dim, ...], position: int) -> Words:
    own, whole = partition[position], Dim()
    for size in partition:
        whole = whole.plus(size)
    if len(partition) == 1:
        return Words.identity(own)
    if all(size.fixed for size in partition) and (
        set(partition) == {shapes.ONE} or (scope.attempt.spelled_out and is_small(whole))
    ):
        offset = sum(size.constant for size in partition[:position])
        parts = (
            scope.rules.times(_unit(whole, offset + at), unit.transposed)
            for at, unit in enumerate(units(own))
        )
        return Words.total(Shape(whole, own), parts)
    column = [build.zero(Shape(size, own)) for size in partition]
    column[position] = build.number(1) if own == shapes.ONE else n.Identity(own)
    letter = Placement.of(n.Matrix(tuple((block,) for block in column)))
    letter.sizes, letter.position = partition, position
    return Words.word(letter)


def written_out(scope: Scope, matrix: n.Matrix) -> Words:
    heights = tuple(row[0].shape.rows for row in matrix.rows)
    widths = tuple(block.shape.columns for block in matrix.rows[0])
    times = scope.rules.times
    right = [_placement(scope, widths, at).transposed for at in range(len(widths))]
    parts = (
        times(times(_placement(scope, heights, at), scope.matrix(block)), place)
        for at, row in enumerate(matrix.rows)
        for block, place in zip(row, right, strict=True)
    )
    return Words.total(matrix.shape, parts)


def spelled(scope: Scope, form: Words) -> Words:
    """Between identities that are written as `Σ eᵢeᵢᵀ`, where the attempt spells sizes out."""
    if not scope.attempt.spelled_out:
        return form
    times = scope.rules.times
    for _ in form.shape:
        if form.shape.rows != shapes.ONE and is_small(form.shape.rows):
            rows = (times(e, times(e.transposed, form)) for e in units(form.shape.rows))
            form = Words.total(form.shape, rows)
        form = form.transposed
    return form


def grid(form: Words) -> Grid | None:
    """The entries, if the form has no letters but the unit vectors of a small size."""
    rows, columns = form.shape
    if not (is_small(rows) and is_small(columns)):
        return None
    places = {
        e.words[0] + f.transposed.words[0]: (i, j)
        for i, e in enumerate(units(rows))
        for j, f in enumerate(units(columns))
    }
    if any(word and word not in places for word in form.parts):
        return None
    cells = [[ZERO] * columns.constant for _ in range(rows.constant)]
    for word, (i, j) in places.items():
        cells[i][j] = form.parts.get(word, ZERO) + (form.value if word and i == j else ZERO)
    return cells


def matrix_term(cells: Grid) -> Term:
    return n.Matrix(tuple(tuple(cell.term for cell in row) for row in cells))


def placements(scope: Scope, form: Words) -> Sequence[Words] | None:
    """Those of the partition that the form's rows are cut by, if there is one."""
    for word in form.words:
        if word and isinstance(word[0], Placement):
            partition = word[0].sizes
            return [_placement(scope, partition, at) for at in range(len(partition))]
    return None


def pieces(scope: Scope, term: Term) -> list[Term]:
    """Terms that all vanish exactly if this one does: its entries or blocks, or itself."""
    form = scope.matrix(term)
    if form.shape.is_scalar:
        return [term]
    if (cells := grid(form)) is not None:
        return [cell.term for row in cells for cell in row if cell]
    parts = [form]
    for side in (form, form.transposed):
        if places := placements(scope, side):
            parts = [scope.rules.times(j.transposed, part) for j in places for part in parts]
        parts = [part.transposed for part in parts]
    return [term] if len(parts) == 1 else [part.term for part in parts]
