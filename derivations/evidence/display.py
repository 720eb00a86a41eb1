"""Values and points as plain text."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

from flint import arb, fmpq

from derivations.evidence.evaluation import chance, functions
from derivations.evidence.evaluation.point import Slot
from derivations.evidence.evaluation.truth import Truth
from derivations.evidence.goals import Goal
from derivations.evidence.numbers import matrices, reals
from derivations.evidence.numbers.matrices import Grid, Value
from derivations.evidence.numbers.reals import Real
from derivations.evidence.samples import Sample
from derivations.terms import nodes as n
from derivations.terms.build import covariance
from derivations.terms.walk import subtrees
from exact.rounding import decimal

_LONGEST = 40
_DIGITS = 6
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "overline": "\u0304"}
_SIGNS = {"ell": "ℓ", "star": "*", "ast": "*", "prime": "'"}


def _command(found: re.Match[str]) -> str:
    word = found[1].removeprefix("var")
    case = "CAPITAL" if word[:1].isupper() else "SMALL"
    with suppress(KeyError):
        return unicodedata.lookup(f"GREEK {case} LETTER {word.upper().replace('LAMBDA', 'LAMDA')}")
    is_typeface = word.startswith(("math", "text", "bold")) or word == "bm"
    return "" if is_typeface else _SIGNS.get(word, found[1])


def name_text(name: str) -> str:
    """`\\hat{\\beta}_{0}` is β̂_0."""
    for accent, mark in _ACCENTS.items():
        name = re.sub(rf"\\(?:wide)?{accent} ?\{{([^{{}}]*)\}}", rf"{{\1}}{mark}", name)
    idle = "[{}?]" if name.startswith("?") else "[{} ]"
    return re.sub(idle, "", re.sub(r"\\([A-Za-z]+)", _command, name))


def number_text(x: Real, digits: int = _DIGITS) -> str:
    """Exactly if that is short, and otherwise to this many digits."""
    if reals.is_infinite(x):
        return "∞" if x > 0 else "-∞"
    if isinstance(x, fmpq) and x.height_bits() < 4 * max(_LONGEST, digits):
        places = next((k for k in range(_LONGEST) if 10**k % x.q == 0), None)
        if places is not None and x.q > 16:
            return decimal(reals.fraction(x), places)
        if x.q == 1 or x.height_bits() < 24:
            return str(x)
    if isinstance(x, arb) and x.contains(0):
        return "0"
    mantissa, _, exponent = arb(x).mid().str(digits, radius=False, more=True).partition("e")
    exact = isinstance(x, arb) and x.contains(reals.rational(Fraction(mantissa))) and not exponent
    if exact and "." in mantissa:
        return mantissa.rstrip("0").rstrip(".")
    return f"{mantissa}…" + (f"×10^{int(exponent)}" if exponent else "")


def value_text(value: Value | None, digits: int = _DIGITS) -> str:
    if value is None:
        return "undefined"
    if not isinstance(value, Grid):
        return number_text(value, digits)
    rows = [[number_text(x, digits) for x in row] for row in matrices.rows_of(value)]
    if value.width == 1:
        return f"({', '.join(row[0] for row in rows)})"
    return f"[{'; '.join(' '.join(row) for row in rows)}]"


def sides_text(left: Value | None, right: Value | None) -> tuple[str, str]:
    """With enough digits to show that they differ, if they do."""
    for digits in (_DIGITS, 12, 24, 60):
        texts = value_text(left, digits), value_text(right, digits)
        if len({text.replace("…", "").rstrip("0") for text in texts}) == 2:
            return texts
    if left is not None and not isinstance(left, Grid) and (left < right or left > right):
        gap = number_text(abs(left - right))
        return value_text(left), f"{gap} {'more' if left < right else 'less'}"
    return value_text(left), value_text(right)


def _polynomial_text(coefficients: Sequence[Real], variables: Sequence[str]) -> str:
    terms = []
    for value, monomial in zip(coefficients, functions.monomials(len(variables)), strict=True):
        if not reals.is_zero(value):
            powers = [variables[i] + f"^{k}" * (k > 1) for i, k in Counter(monomial).items()]
            terms.append("·".join([number_text(value)] * (value != 1 or not powers) + powers))
    return " + ".join(terms).replace("+ -", "- ") or "0"


def _are_coefficients(slot: Slot, value: Value) -> bool:
    """A text may use one name both for a function and for a number."""
    width = matrices.size_of(value)[1]
    return len(slot.indices) == 1 and width > 1 and width == len(functions.monomials(*slot.indices))


def _function(slot: Slot, coefficients: Value) -> tuple[str, str]:
    [count] = slot.indices
    variables = ["t"] if count == 1 else [f"t{k + 1}" for k in range(count)]
    outputs = [_polynomial_text(row, variables) for row in matrices.rows_of(coefficients)]
    formula = outputs[0] if len(outputs) == 1 else f"({', '.join(outputs)})"
    return f"{name_text(slot.name)}({', '.join(variables)})", formula


def _slot_text(slot: Slot) -> str:
    return name_text(slot.name) + "_" * bool(slot.indices) + ",".join(map(str, slot.indices))


def _table(slot: Slot, values: Mapping[Slot, Value], weights: Sequence[fmpq]) -> tuple[str, str]:
    member = Slot(slot.name, slot.indices[:-1])
    outcomes = (values[Slot(slot.name, (*member.indices, k))] for k in range(chance.OUTCOMES))
    return _slot_text(member), _options_text(list(outcomes), weights)


def _options_text(values: Sequence[Value], weights: Sequence[fmpq]) -> str:
    return f"{' or '.join(map(value_text, values))} (chances {', '.join(map(str, weights))})"


def point_text(goal: Goal, sample: Sample) -> Iterator[tuple[str, str]]:
    """Sizes first, but not those that were never written; then the values in order of use."""
    values, setting = sample.with_context().run.read, goal.setting
    everything = n.And((goal.statement, *goal.context))
    unknown_functions = {part.name for part in subtrees(everything) if isinstance(part, n.Apply)}
    first_use = {name: k for k, name in enumerate(dict.fromkeys(slot.name for slot in values))}
    for slot in sorted(values, key=lambda s: (s.name not in setting.uses, first_use[s.name], s)):
        if slot.name.endswith(chance.COUPLING):
            continue
        if slot.name in unknown_functions and _are_coefficients(slot, values[slot]):
            yield _function(slot, values[slot])
        elif slot.name in setting.laws:
            if slot.indices[-1] == 0:
                yield _table(slot, values, sample.point.chance.weights)
        elif not (slot.name.startswith("?") and slot.name in setting.uses):
            yield _slot_text(slot), value_text(values[slot])
    yield from _distributions(goal, sample)


def _distributions(goal: Goal, sample: Sample) -> Iterator[tuple[str, str]]:
    """What the stated means and variances left open: the values, or else the covariances."""
    here, scope = sample.point.chance, sample.with_context()
    laws = [law for law in here.laws.values() if law.law in (n.Law.MOMENTS, n.Law.NORMAL)]
    scalars = [x for law in laws if isinstance(x := law.variable, n.Symbol) and x.shape.is_scalar]
    for x in scalars:
        others = [name for name in here.laws if here.groups[name] == here.groups[x.name]]
        if others == [x.name] and here.laws[x.name].law is n.Law.MOMENTS:
            masses = here.standard_masses
            values = [scope.at_outcome(chance.always(at)).value(x) for at, _ in masses]
            yield name_text(x.name), _options_text(values, [mass for _, mass in masses])
    for x, y in combinations(scalars, 2):
        if here.groups[x.name] == here.groups[y.name]:
            label = f"Cov({name_text(x.name)}, {name_text(y.name)})"
            yield label, value_text(scope.value(covariance(x, y)))


def count_distinct(samples: Sequence[Sample]) -> int:
    return len({(str(sample.scope.run.read), sample.point.chance.variant) for sample in samples})


def sizes_text(goal: Goal, samples: Sequence[Sample]) -> str:
    """Such as `N = 1…5, d = 1…4`."""
    spans = []
    for name in goal.setting.uses:
        values = (reals.integer(sample.scope.run.read.get(Slot(name))) for sample in samples)
        seen = [value for value in values if value is not None]
        if seen:
            span = f"{min(seen)}…{max(seen)}" if min(seen) < max(seen) else str(seen[0])
            spans.append(f"sizes {span}" if name.startswith("?") else f"{name_text(name)} = {span}")
    return ", ".join(dict.fromkeys(spans))


def digits_agreed(samples: Sequence[Sample]) -> int | None:
    """The fewest digits to which the sides of a tie agreed; `None` if all was decided exactly."""
    digits = []
    for sample in samples:
        left, right = sample.reading.sides
        if sample.reading.truth is Truth.SEEMS_TRUE and left is not None and right is not None:
            for a, b in zip(matrices.entries(left), matrices.entries(right), strict=True):
                if isinstance(gap := a - b, arb) and gap.contains(0) and not gap.is_zero():
                    mantissa, exponent = (gap.rad() / (abs(arb(a)) + 1)).mid().man_exp()
                    digits.append(-(int(exponent) + mantissa.bit_length()) * 3 // 10)
    return min(digits, default=None)


def is_irrational(value: Value | None) -> bool:
    return value is not None and any(isinstance(x, arb) for x in matrices.entries(value))
