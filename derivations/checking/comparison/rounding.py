"""Decimals inside a formula, as in `4.38x^4`: which exact numbers they may be roundings of."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, reduce
from itertools import islice, product
from typing import TypeVar, cast

from derivations.checking.comparison.numbers import approximation
from derivations.checking.comparison.result import Comparison, Outcome
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Statement, Term
from derivations.terms.walk import Tree, free_names, rebuild, substitute, subtrees
from exact.rounding import rounds_to

T = TypeVar("T", Term, Statement)
_MOST_VERSIONS = 24
_MOST_MONOMIALS = 64
_DENOMINATORS = (3, 7, 12, 30, 100)
_ONE = build.number(1)

Monomial = frozenset[tuple[Term, int]]
Polynomial = dict[Monomial, Term]


def decimals_in(tree: Tree) -> list[n.Number]:
    return [part for part in subtrees(tree) if isinstance(part, n.Number) and part.step]


def with_numbers(tree: T, numbers: Mapping[n.Number, Term]) -> T:
    def changed(part: Tree) -> Tree:
        return numbers.get(part, part) if isinstance(part, n.Number) else rebuild(part, changed)

    return cast(T, changed(tree)) if numbers else tree


def exactly(tree: T) -> T:
    """With every decimal taken as the rational that it spells."""
    return with_numbers(tree, {number: n.Number(number.value) for number in decimals_in(tree)})


def without_empty_roundings(tree: T) -> T:
    """`0.0e9` shows no digit, and would be a rounding of nearly anything."""
    empty = [x for x in decimals_in(tree) if x.value == 0 and (x.step or 0) >= 1]
    return with_numbers(tree, dict.fromkeys(empty, build.number(0)))


def exact_versions(answer: T, key: T) -> Iterator[tuple[T, list[n.Number]]]:
    """The answer with some decimals replaced by numbers of the key that round to them.

    Each comes with the decimals that were replaced.
    """
    decimals = decimals_in(answer)
    options = [_sources(decimal, key) for decimal in decimals]
    for chosen in islice(product(*options), _MOST_VERSIONS):
        numbers = dict(zip(decimals, chosen, strict=True))
        if changed := [old for old, new in numbers.items() if new != n.Number(old.value)]:
            yield with_numbers(answer, numbers), changed


def shows_a_rounded_root(answer: Statement, key: Statement) -> bool:
    """Whether a relation of the key, in its one variable, turns within a decimal's last digit."""

    def gap(relation: n.Relation, x: Fraction) -> Fraction:
        values = dict.fromkeys(free_names(key), build.number(x))
        difference = n.Add((relation.left, n.Negate(relation.right)))
        return approximation(substitute(difference, values)) or Fraction(0)

    def turns(relation: n.Relation, x: Fraction, step: Fraction) -> bool:
        below, at, above = (gap(relation, x + k * step / 2) for k in (-1, 0, 1))
        return at != 0 and below * above < 0

    relations = [part for part in subtrees(key) if isinstance(part, n.Relation)]
    return len(free_names(key)) == 1 and any(
        turns(relation, x, number.step)
        for relation in relations
        for number in decimals_in(answer)
        for x in (number.value, -number.value)
        if number.step
    )


def as_rounded(result: Comparison, numerals: Iterable[n.Number]) -> Comparison:
    steps = [(abs(number.value), number.step) for number in numerals if number.step]
    return replace(
        result,
        outcome=Outcome.ROUNDED,
        code="rounded",
        message="correctly rounded",
        digits=min((len(str(int(size / step)).lstrip("0")) for size, step in steps), default=None),
        decimals=min((_places(step) for _, step in steps), default=None),
    )


def _places(step: Fraction) -> int:
    return len(str(step.denominator)) - len(str(step.numerator))


def _sources(number: n.Number, key: Tree) -> list[Term]:
    """What a decimal may stand for; lastly, itself."""
    size, step = abs(number.value), number.step or Fraction(0)
    close = [
        term if (value > 0) == (number.value >= 0) else n.Negate(term)
        for value, term in _numbers_of(key).items()
        if abs(value) != size and rounds_to(abs(value), size, step)
    ]
    simplest = (size.limit_denominator(most) for most in _DENOMINATORS)
    simple = next((x for x in simplest if x != size and rounds_to(x, size, step)), None)
    if simple is not None and size >= 10 * step:
        close.append(build.number(simple if number.value >= 0 else -simple))
    return [*close[:3], n.Number(number.value)]


@lru_cache(maxsize=256)
def _numbers_of(key: Tree) -> dict[Fraction, Term]:
    """The numbers that the key shows, or would show if it were multiplied out."""
    parts = [part for part in subtrees(key) if not isinstance(part, Statement)]
    terms = [number for part in parts for number in _expanded(part).values()]
    return {value: term for term in reversed(terms) if (value := approximation(term))}


@lru_cache(maxsize=1024)
def _expanded(term: Term) -> Polynomial:
    """All factors are taken to commute: this only proposes numbers."""
    if not free_names(term) and term.shape.is_scalar:
        return {frozenset(): term}
    match term:
        case n.Negate(operand):
            return {monomial: n.Negate(c) for monomial, c in _expanded(operand).items()}
        case n.Add(terms):
            return _collected(item for part in terms for item in _expanded(part).items())
        case n.Multiply(factors):
            return reduce(_product, map(_expanded, factors))
        case n.Divide(numerator, denominator):
            (monomial, number), *others = _expanded(denominator).items()
            below = frozenset({(term, -1)}) if others else frozenset((x, -k) for x, k in monomial)
            inverse: Polynomial = {below: _ONE if others else n.Divide(_ONE, number)}
            return _product(_expanded(numerator), inverse)
        case n.Power(base, n.Number(count)) if count in range(1, 13):
            return reduce(_product, [_expanded(base)] * int(count))
        case n.Matrix(rows):
            cells = enumerate(cell for row in rows for cell in row)
            placed = (_product(_expanded(c), {frozenset({(term, k + 1)}): _ONE}) for k, c in cells)
            return _collected(item for cell in placed for item in cell.items())
    return {frozenset({(term, 1)}): _ONE}


def _product(first: Polynomial, second: Polynomial) -> Polynomial:
    def times(a: Monomial, b: Monomial) -> Monomial:
        powers = Counter(dict(a))
        powers.update(dict(b))
        return frozenset(powers.items())

    pairs = product(first.items(), second.items())
    return _collected((times(a, b), n.Multiply((c, d))) for (a, c), (b, d) in pairs)


def _collected(items: Iterable[tuple[Monomial, Term]]) -> Polynomial:
    sums: dict[Monomial, list[Term]] = defaultdict(list)
    for monomial, number in items:
        sums[monomial].append(number)
    return {m: build.add(*numbers) for m, numbers in islice(sums.items(), _MOST_MONOMIALS)}
