"""The members of a family that is given by a recurrence, such as `v_t = \\beta v_{t-1} + g_t`."""

import re

from derivations.meaning import numerals
from derivations.meaning.entries import Binding, Standing
from derivations.meaning.names import Name, spelling
from derivations.meaning.session import Session
from derivations.notation.syntax import Kind, Syntax
from derivations.terms import build
from derivations.terms.nodes import Term
from derivations.terms.shapes import ONE, Dim

_SHIFT = re.compile(r"[-+]?\d{1,3}")
_MOST_STEPS = 12


def unrolled(s: Session, name: Name, index: Term) -> Term | None:
    """One step back, on the way to a first value or to the earliest member in the claim."""
    rule, place = s.scope.recurrence(name), build.as_dim(index)
    if rule is None or place is None or not _is_usable(s, rule):
        return None
    if (stated := _offset(rule.name.indices[0])) is None:
        return None
    letter, shift = stated
    if not any(0 < place.constant - start <= _MOST_STEPS for start in _starts(s, name, place)):
        return None
    step = {letter: build.size(place.plus(ONE, -shift))}
    if not all(numerals.meets(bound, step) for bound in rule.domain):
        return None
    s.used[rule] = None
    with s.binding(step):
        return s.term(rule.body)


def _is_usable(s: Session, rule: Binding) -> bool:
    """Not under a derivative, where the earlier members may or may not be held fixed."""
    is_plain = (
        len(rule.name.indices) == 1 and not rule.parameters and not (rule.wrong or rule.partial)
    )
    stands = rule.standing is Standing.FIRM and s.setting.definitions
    return is_plain and stands and not s.survey.variables


def _starts(s: Session, name: Name, place: Dim) -> list[int]:
    if place.fixed is not None:
        given = (b.name for b in s.scope.latest(Binding, name) if b.standing is Standing.FIRM)
        return [int(x.indices[0].text) for x in given if x.key == name.key and x.is_numbered]
    members = (other for other in s.survey.goal if other.key == name.key and other.indices)
    offsets = filter(None, (_offset(member.indices[0]) for member in members))
    return sorted(shift for letter, shift in offsets if place.names == ((letter, 1),))[:1]


def _offset(index: Syntax) -> tuple[str, int] | None:
    """`t - 2` as t and -2."""
    letter, *rest = index.summands
    shift = "".join(map(spelling, rest)) or "0"
    is_shifted = letter.kind is Kind.LETTER and _SHIFT.fullmatch(shift)
    return (letter.text, int(shift)) if is_shifted else None
