"""The members of a family that is given by a recurrence, such as `v_t = \\beta v_{t-1} + g_t`."""

import re
from dataclasses import replace

from derivations.meaning import numerals
from derivations.meaning.entries import Binding, Standing
from derivations.meaning.names import Name, mentions, name_of, spelling, syntax_of
from derivations.meaning.session import Session, Unsupported
from derivations.notation.syntax import Kind, Syntax
from derivations.terms import build
from derivations.terms.nodes import INFINITY, And, Every, Statement, Term
from derivations.terms.shapes import ONE, SCALAR, Dim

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
    if s.steps_back > 2 * _MOST_STEPS:
        raise Unsupported(f"the recurrence for {name.stem} does not lead back to a first value")
    s.steps_back += 1
    try:
        with s.binding(step):
            return s.term(rule.body)
    finally:
        s.steps_back -= 1


def closed_form(s: Session, left: Syntax, right: Syntax) -> Statement | None:
    """`w_t = c^t w_0` says that this formula starts right, and obeys the recurrence."""
    name = name_of(left)
    rule = s.scope.recurrence(name) if name else None
    if not (name and rule and _is_usable(s, rule) and name.indices[0].kind is Kind.LETTER):
        return None
    letter, members = name.indices[0].text, [x for x in mentions(right) if x.key == name.key]
    earlier = {
        x: _offset(x.indices[0]) for x in mentions(rule.body) if x.key == name.key and x.indices
    }
    stated = _offset(rule.name.indices[0])
    if stated is None or not all(x.is_numbered for x in members) or letter not in right.texts:
        return None
    shifts = {
        x: at[1] for x, at in earlier.items() if at and at[0] == stated[0] and at[1] < stated[1]
    }
    known = {*_starts(s, name, Dim()), *(int(x.indices[0].text) for x in members)}
    if not known or not shifts or len(shifts) < len(earlier):
        return None
    first, depth = min(known), stated[1] - min(shifts.values())
    if not known >= {*range(first, first + depth)}:
        return None

    def formula(index: Term) -> Term:
        with s.binding({letter: index}):
            return s.term(right)

    step = s.variable(Name(stated[0]), SCALAR)
    s.survey.indices.add(Name(letter))
    at = {
        shift: build.size(Dim.of(step.name).plus(ONE, shift))
        for shift in (*shifts.values(), stated[1])
    }
    with s.binding({stated[0]: step} | {x.single.key: formula(at[k]) for x, k in shifts.items()}):
        by_the_rule = s.term(rule.body)
    obeys = s.make(build.equal, *s.alike(formula(at[stated[1]]), by_the_rule))
    starts = []
    for index in range(first, first + depth):
        given = s.term(syntax_of(replace(name, indices=(Syntax(Kind.NUMERAL, str(index)),))))
        starts.append(s.make(build.equal, *s.alike(formula(build.number(index)), given)))
    s.used[rule] = None
    s.doubt(f"it may define {name.stem} anew")
    return And((*starts, Every(obeys, step, build.number(first - min(shifts.values())), INFINITY)))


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
