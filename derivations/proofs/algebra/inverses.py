"""Inverses, powers and determinants of matrices."""

from __future__ import annotations

from typing import TYPE_CHECKING

from flint import fmpq

from derivations.proofs.algebra import polynomials as poly
from derivations.proofs.algebra.atoms import Atom, Letter, OutOfReach, Word, sort_key
from derivations.proofs.algebra.blocks import Grid, grid, matrix_term, placements
from derivations.proofs.algebra.elementary import power
from derivations.proofs.algebra.givens import FIRST
from derivations.proofs.algebra.indexing import diagonal_matrix
from derivations.proofs.algebra.ratios import HALF, ONE, ZERO, Ratio, total
from derivations.proofs.algebra.traces import is_row, rotations
from derivations.proofs.algebra.words import Words, word_order, word_shape
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Function
from derivations.terms.shapes import Shape

if TYPE_CHECKING:
    from derivations.proofs.algebra.scope import Scope

_LARGEST_POWER = 64


def matrix_power(scope: Scope, base: Words, exponent: Ratio) -> Words:
    shape, count = base.shape, exponent.integer
    if exponent.constant is not None and count is None:
        return _half_power(scope, base, exponent + exponent)
    if count is None:
        return _open_power(scope, base, exponent)
    if abs(count) > _LARGEST_POWER:
        raise OutOfReach
    if count == 0:
        return scope.matrix(n.Identity(shape.rows))
    result = factor = base if count > 0 else inverse(scope, base)
    for _ in range(abs(count) - 1):
        result = scope.rules.times(result, factor)
    return result


def _half_power(scope: Scope, base: Words, halves: Ratio) -> Words:
    """A power of the letter `R` with `Rᵀ = R` and `RR = base`."""
    if halves.integer is None:
        raise OutOfReach
    letter = Letter.of(n.Power(base.term, HALF.term))
    letter.symmetric = True
    root = Words.word(letter)
    with scope.tracking():
        scope.rules.add_identity(scope.rules.times(root, root) - base)
    return matrix_power(scope, scope.rules.reduced(root), halves)


def _open_power(scope: Scope, base: Words, exponent: Ratio) -> Words:
    times = scope.rules.times
    if base.words == [()]:
        return Words.identity(base.shape.rows).scaled(power(scope, base.value, exponent))
    offset = Ratio.number(exponent.numerator.get((), fmpq(0)))
    if (offset.integer or 0) > 0 and scope.signs.nonnegative(exponent - offset, ask=False):
        return times(_open_power(scope, base, exponent - offset), matrix_power(scope, base, offset))
    if (similar := _similar(scope, base)) is not None:
        return times(times(similar[0], _open_power(scope, similar[1], exponent)), similar[2])
    letter = Letter.of(n.Power(base.term, exponent.term))
    letter.symmetric = not base - base.transposed
    form = Words.word(letter)
    with scope.tracking():
        scope.rules.add_identity(times(form, base) - times(base, form))
    return form


def primitive(form: Words) -> tuple[Ratio, Words]:
    """The greatest common factor of the coefficients, and the form without it."""
    factored = {word: form.parts[word].factors for word in form.words}
    common = poly.content({factors: fmpq(1) for _, factors in factored.values()})
    scale = fmpq(0)
    for constant, _ in factored.values():
        scale = scale.gcd(constant)
    scale = scale if factored[form.words[-1]][0] > 0 else -scale
    parts = {
        word: Ratio.monomial(poly.merged(factors, common, -1), constant / scale)
        for word, (constant, factors) in factored.items()
    }
    return Ratio.monomial(common, scale), Words(form.shape, parts)


def _square_factors(scope: Scope, form: Words) -> tuple[Words, Words] | None:
    """The form as a product, if all its words begin, or all end, with one square letter."""
    lead = form.words[0]
    if len(lead) < 2:
        return None
    if lead[0].term.shape.is_square and all(word[:1] == lead[:1] for word in form.parts):
        rest = {word[1:]: value for word, value in form.parts.items()}
        return Words.word(lead[0]), Words(form.shape, rest)
    if lead[-1].term.shape.is_square and all(word[-1:] == lead[-1:] for word in form.parts):
        rest = {word[:-1]: value for word, value in form.parts.items()}
        return Words(form.shape, rest), Words.word(lead[-1])
    return None


def _similar(scope: Scope, form: Words) -> tuple[Words, Words, Words] | None:
    """`P`, `M` and `P⁻¹`, if the form is their product."""
    lead = form.words[0] if form else ()
    if len(lead) < 3 or not lead[0].term.shape.is_square or not lead[-1].term.shape.is_square:
        return None
    ends = lead[0], lead[-1]
    if any(word and (len(word) < 3 or (word[0], word[-1]) != ends) for word in form.parts):
        return None
    if scope.rules.joined(ends, form.shape) - Words.identity(form.shape.rows):
        return None
    inside = Words(form.shape, {word[1:-1]: value for word, value in form.parts.items()})
    return Words.word(ends[0]), inside, Words.word(ends[1])


def _rank_one_update(scope: Scope, form: Words) -> tuple[Words, Words, Words] | None:
    """`B`, `u` and `vᵀ`, if the form is `B + uvᵀ` and `B` is known to be invertible."""
    cuts = {
        word: (word[:at], word[at:])
        for word in form.words
        for at, letter in enumerate(word)
        if is_row(letter)
    }
    if not cuts or len(cuts) == len(form.parts):
        return None
    top, side = next(iter(cuts.values()))
    column = {left: form.parts[word] for word, (left, right) in cuts.items() if right == side}
    row = {right: form.parts[word] for word, (left, right) in cuts.items() if left == top}
    _, u = primitive(Words(Shape(form.shape.rows), column))
    if not scope.signs.nonzero(u.parts[top], ask=False):
        return None
    v = Words(Shape(form.shape.rows).transposed, row).scaled(u.parts[top] ** -1)
    base = form - scope.rules.times(u, v)
    if base.parts.keys().isdisjoint(cuts) and scope.rules.is_invertible(base):
        return base, u, v
    return None


def _adjugate(scope: Scope, cells: Grid) -> tuple[Ratio, Grid]:
    """The determinant and the adjugate by Faddeev-LeVerrier, which divides by integers only."""
    places = range(len(cells))
    product, coefficient = [[ZERO] * len(cells)] * len(cells), ONE
    for k in places:
        last = [[product[i][j] + (coefficient if i == j else ZERO) for j in places] for i in places]
        scope.attempt.budget.spend(sum(len(cell.numerator) for row in last for cell in row))
        product = [
            [total(a * last[m][j] for m, a in enumerate(row) if a) for j in places] for row in cells
        ]
        coefficient = total(product[i][i] for i in places) / Ratio.number(-k - 1)
    sign = ONE if len(cells) % 2 else -ONE
    return -sign * coefficient, [[sign * cell for cell in row] for row in last]


def inverse(scope: Scope, form: Words) -> Words:
    """Of a matrix that has one."""
    if not form:
        raise OutOfReach
    if form.letters and (cells := grid(form)) is not None:
        volume, adjugate = _adjugate(scope, cells)
        return scope.matrix(matrix_term(adjugate)).scaled(volume**-1)
    scale, rest = primitive(form)
    return _primitive_inverse(scope, rest).scaled(scale**-1)


def _primitive_inverse(scope: Scope, form: Words) -> Words:
    times, lead = scope.rules.times, form.words[0]
    if not lead:
        return form
    if len(form.parts) == len(lead) == 1 and lead[0].inverts is not None:
        return scope.rules.reduced(Words(form.shape, lead[0].inverts))
    if all(letter.diagonal for letter in form.letters):
        entries = diagonal_matrix(
            form.shape.rows, lambda k: n.Divide(FIRST, n.Entry(form.term, k, k))
        )
        return scope.matrix(entries)
    if (factors := _square_factors(scope, form)) is not None:
        return times(inverse(scope, factors[1]), inverse(scope, factors[0]))
    if (similar := _similar(scope, form)) is not None:
        return times(times(similar[0], inverse(scope, similar[1])), similar[2])
    if (update := _rank_one_update(scope, form)) is not None:
        base, u, v = inverse(scope, update[0]), *update[1:]
        column, row = times(base, u), times(v, base)
        return base - times(column, row).scaled((ONE + times(v, column).value) ** -1)
    mirrored = form.transposed
    upright = min(form, mirrored, key=lambda each: sort_key(each.term))
    letter = Letter.of(build.inverse(upright.term))
    letter.inverts, letter.symmetric = upright.parts, not form - mirrored
    return scope.rules.joined((letter if upright is form else letter.transposed,), form.shape)


def determinant(scope: Scope, form: Words) -> Ratio:
    if not form or form.shape.is_scalar:
        return form.value
    if form.letters and (cells := grid(form)) is not None:
        return _adjugate(scope, cells)[0]
    scale, form = primitive(form)
    return power(scope, scale, scope.size(form.shape.rows)) * _primitive_determinant(scope, form)


def _det(scope: Scope, form: Words) -> Ratio:
    return scope.scalar(n.Call(Function.DET, (form.term,)))


def _primitive_determinant(scope: Scope, form: Words) -> Ratio:
    times = scope.rules.times
    if not form.letters:
        return ONE
    if all(letter.diagonal for letter in form.letters):
        k = scope.fresh()
        return scope.scalar(
            n.Product(n.Entry(form.term, k, k), k, FIRST, build.size(form.shape.rows))
        )
    if (factors := _square_factors(scope, form)) is not None:
        return _det(scope, factors[0]) * _det(scope, factors[1])
    if (update := _rank_one_update(scope, form)) is not None:
        base, u, v = update
        return _det(scope, base) * (ONE + times(v, times(inverse(scope, base), u)).value)
    match form.term:
        case n.Power(matrix, exponent) if exponent != build.number(-1):
            return power(scope, _det(scope, scope.matrix(matrix)), scope.scalar(exponent))
    for rule in (_schur, _without_inverse, _sylvester):
        if (value := rule(scope, form)) is not None:
            return value
    upright = min(form.term, form.transposed.term, key=sort_key)
    return Ratio.atom(Atom.of(n.Call(Function.DET, (upright,))))


def _schur(scope: Scope, form: Words) -> Ratio | None:
    """`det [A B; C D] = det A · det(D - CA⁻¹B)`, and the product alone if `B` or `C` is zero."""
    places, times = placements(scope, form), scope.rules.times
    if places is None or len(places) != 2:
        return None
    (a, b), (c, d) = ([times(times(i.transposed, form), j) for j in places] for i in places)
    if not (b and c):
        return _det(scope, a) * _det(scope, d)
    for pivot, right, below, other in ((a, b, c, d), (d, c, b, a)):
        if scope.rules.is_invertible(pivot):
            solved = times(scope.matrix(build.inverse(pivot.term)), right)
            return _det(scope, pivot) * _det(scope, other - times(below, solved))
    return None


def _without_inverse(scope: Scope, form: Words) -> Ratio | None:
    """`det M = det(AM) / det A`, where `A⁻¹` begins a word of `M`."""
    for side in (form, form.transposed):
        for word in side.words:
            if word and word[0].inverts is not None:
                matrix = Words(form.shape, word[0].inverts)
                cleared = scope.rules.times(matrix, side)
                if _count(cleared, word[0]) < _count(side, word[0]):
                    return _det(scope, cleared) / _det(scope, matrix)
    return None


def _count(form: Words, letter: Letter) -> int:
    return sum(word.count(letter) for word in form.parts)


def _sylvester(scope: Scope, form: Words) -> Ratio | None:
    """`det(cIₙ + UV) = cⁿ⁻ᵏ det(cIₖ + VU)`."""
    if len(form.words) != 2 or not form.value:
        return None

    def simplicity(word: Word) -> tuple[int, bool, tuple[int, Word]]:
        return len(word), not (word and word[0].inverts), word_order(word)

    word = form.words[0]
    turned = (
        scope.rules.joined(each, word_shape(each, form.shape.rows)) for each in rotations(word)
    )
    best = min(turned, key=lambda each: max(map(simplicity, each.parts), default=simplicity(())))
    if any(simplicity(each) >= simplicity(word) for each in best.parts):
        return None
    excess = scope.size(form.shape.rows) - scope.size(best.shape.rows)
    if excess and not scope.signs.may_divide_by(form.value):
        return None
    smaller = Words.identity(best.shape.rows).scaled(form.value) + best.scaled(form.parts[word])
    return power(scope, form.value, excess) * _det(scope, smaller)
