"""Named misconceptions, each as a way of turning a right formula into the ones it leads to.

Nothing is judged here. A caller that holds a wrong answer asks the engine whether it equals one of
the `versions` of the right one.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from derivations.terms.build import number
from derivations.terms.nodes import (
    Add,
    Call,
    Cases,
    Divide,
    Entry,
    Function,
    Identity,
    Integral,
    Matrix,
    Member,
    Multiply,
    Number,
    Sum,
    Symbol,
    Term,
    Transpose,
)
from derivations.terms.walk import Tree, bound_symbols, rebuild, subtrees

_N, _LAMBDA = Symbol("N"), Symbol(r"\lambda")
_ZERO, _ONE, _TWO = number(0), number(1), number(2)


@dataclass(frozen=True)
class Misconception:
    name: str
    title: str
    feedback: str
    """Says what to look at again, and not what the answer is."""
    _spoil: Callable[[Tree], Iterator[Tree]]

    def versions(self, right: Tree) -> tuple[Tree, ...]:
        """What a term or statement becomes under this misconception. Shapes may no longer fit."""
        return tuple(wrong for wrong in dict.fromkeys(self._spoil(right)) if wrong != right)


def _replaced(tree: Tree, changes: dict[Tree, Tree]) -> Tree:
    return changes.get(tree) or rebuild(tree, lambda part: _replaced(part, changes))


def _applied(rule: Callable[[Tree], Tree | None], tree: Tree) -> list[Tree]:
    """The rule at all the places where it fits, and then at each alone."""
    changes = {part: new for part in subtrees(tree) if (new := rule(part)) is not None}
    choices = [changes, *({old: new} for old, new in changes.items())] if changes else []
    return [_replaced(tree, choice) for choice in choices]


def _strengths(tree: Tree) -> list[Symbol]:
    """λ, λ₁, λ₂…, unless one is the variable of a derivative or the like."""
    bound = {symbol for part in subtrees(tree) for symbol in bound_symbols(part)}
    symbols = (part for part in subtrees(tree) if isinstance(part, Symbol) and part not in bound)
    return [symbol for symbol in symbols if symbol.name.startswith(_LAMBDA.name)]


def _without(factor: Term, product: Term) -> Term | None:
    factors: list[Term] = list(product.factors) if isinstance(product, Multiply) else [product]
    if factor not in factors:
        return None
    factors.remove(factor)
    return Multiply(tuple(factors)) if len(factors) > 1 else (*factors, _ONE)[0]


def _undivided(factor: Term, part: Tree) -> Term | None:
    if isinstance(part, Divide) and (rest := _without(factor, part.denominator)) is not None:
        return part.numerator if rest == _ONE else Divide(part.numerator, rest)
    return None


def _confuse_strength(right: Tree) -> Iterator[Tree]:
    def drop_n(part: Tree) -> Tree | None:
        return _undivided(_N, part) if _strengths(part) else None

    yield from _applied(drop_n, right)
    for strength in _strengths(right):
        yield _replaced(right, {strength: Multiply((_N, strength))})
        yield _replaced(right, {strength: Divide(strength, _N)})


def _lose_two(right: Tree) -> Iterator[Tree]:
    def drop_two(part: Tree) -> Tree | None:
        match part:
            case Multiply():
                return _without(_TWO, part)
            case Divide(numerator, denominator) if numerator == _TWO:
                return Divide(_ONE, denominator)
        return _undivided(_TWO, part)

    if written := _applied(drop_two, right):
        yield from written
        return
    # Two factors 2 have cancelled here, and losing either leaves the other on λ.
    for strength in _strengths(right):
        yield _replaced(right, {strength: Divide(strength, _TWO)})
        yield _replaced(right, {strength: Multiply((_TWO, strength))})


def _with_gram(part: Tree, instead: Callable[[Term], tuple[Term, ...]]) -> Tree | None:
    """A product that holds ZᵀZ, with `instead(Z)` in its place."""
    if isinstance(part, Multiply):
        for at, (left, matrix) in enumerate(pairwise(part.factors)):
            if left == Transpose(matrix) and not (matrix.shape.is_vector or matrix.shape.is_scalar):
                factors = (*part.factors[:at], *instead(matrix), *part.factors[at + 2 :])
                return Multiply(factors) if len(factors) > 1 else factors[0]
    return None


def _transpose_gram(right: Tree) -> Iterator[Tree]:
    yield from _applied(lambda part: _with_gram(part, lambda Z: (Z, Transpose(Z))), right)


def _penalise_bias(right: Tree) -> Iterator[Tree]:
    def include_bias(part: Tree) -> Tree | None:
        match part:
            case Sum(body, index, low) if low == _ONE and _has_weight(body, index):
                return replace(part, low=_ZERO)
            case Matrix(((first, *row), second, *rows)) if len(second) > 1:
                if (strengths := _strengths(second[1])) and not _strengths(first):
                    return Matrix(((Add((first, strengths[0])), *row), second, *rows))
                if first == _ZERO and second[1] == _ONE:
                    return Matrix(((_ONE, *row), second, *rows))
            case Call(Function.DIAG, (vector,)) if isinstance(vector, Matrix):
                if vector.rows[0][0] == _ZERO:
                    return Identity(part.shape.rows)
            case Divide(numerator, denominator) if denominator == _N and not _strengths(right):
                return Divide(numerator, Add((_N, _LAMBDA)))
        return None

    yield from _applied(include_bias, right)


def _has_weight(body: Term, index: Symbol) -> bool:
    return any(
        (isinstance(part, Member) and part.name == "w" and index in part.indices)
        or (isinstance(part, Entry) and index in subtrees(part.row))
        for part in subtrees(body)
    )


def _double_threshold(right: Tree) -> Iterator[Tree]:
    kinks = (Function.MAX, Function.MIN, Function.ABS, Function.SIGN)
    if any(
        isinstance(part, Cases) or (isinstance(part, Call) and part.function in kinks)
        for part in subtrees(right)
    ):
        for strength in _strengths(right):
            yield _replaced(right, {strength: Multiply((_TWO, strength))})


def _normalise(right: Tree) -> Iterator[Tree]:
    def unit_length(part: Tree) -> Tree | None:
        match part:
            case Integral(body) if any(
                isinstance(p, Call) and p.function is Function.LEGENDRE for p in subtrees(body)
            ):
                return _ONE
            case Divide(above, below) if {_is_odd(above), _is_odd(below)} == {True, False}:
                return _ONE if _TWO in (above, below) else None
        return _with_gram(part, lambda Z: (Identity(Z.shape.columns),))

    yield from _applied(unit_length, right)


def _is_odd(term: Term) -> bool:
    """Whether it is written 2q + 1, as in ∫L_q² = 2/(2q + 1)."""
    match term:
        case Add((Multiply((Number(two), Symbol())), Number(one))):
            return two == 2 and one == 1
    return False


MISCONCEPTIONS = {
    misconception.name: misconception
    for misconception in (
        Misconception(
            "lambda-over-N",
            "λ for λ/N",
            "λ and λ/N are mixed up. See which terms of the objective are divided by N.",
            _confuse_strength,
        ),
        Misconception(
            "lost-factor-2",
            "a lost factor 2",
            "A factor 2 is lost. Differentiating a square brings one down, in every term.",
            _lose_two,
        ),
        Misconception(
            "gram-transposed",
            "ZZᵀ for ZᵀZ",
            "The matrix and its transpose are in the wrong order. Write down each one's shape.",
            _transpose_gram,
        ),
        Misconception(
            "bias-penalised",
            "the bias penalised",
            "The bias is in your penalty. Here the penalty leaves it out.",
            _penalise_bias,
        ),
        Misconception(
            "threshold-doubled",
            "the threshold doubled",
            "The threshold is doubled. The slope of a square has a factor 2; that of |w| has none.",
            _double_threshold,
        ),
        Misconception(
            "orthonormal",
            "orthonormal for orthogonal",
            "Orthogonal does not mean of length 1. Work out the length of each basis element.",
            _normalise,
        ),
    )
}
