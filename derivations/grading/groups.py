"""Answers of the same value: for one ruling to cover, or to warn that a key may be wrong."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derivations.documents.model import InputError
from derivations.grading.assignment import Question
from derivations.grading.keys import Keys
from derivations.grading.mark import Mark, Status, printed
from derivations.grading.marker import ruling_on
from derivations.grading.review import Case, Rulings
from derivations.grading.scripts import Answer, Script

LARGE_GROUP = 3
"""So many students, if they are also a quarter of those who answered."""

_MOST_IN_A_ROW = 2000
"""A spreadsheet's cell holds no more fingerprints than this."""

Member = tuple[Script, Answer]


@dataclass(frozen=True)
class Alert:
    question: str
    message: str
    answer: str = ""
    """LaTeX."""


def open_cases(
    question: Question, scripts: Sequence[Script], rulings: Rulings, keys: Keys
) -> list[Case]:
    """A row for each group that awaits a ruling, the largest first."""
    groups: dict[object, list[Member]] = {}
    for script in scripts:
        answer = script.answers[question.id]
        mark, response = answer.mark, answer.response
        if mark.points is not None or answer.variant is None or ruling_on(answer, script, rulings):
            continue
        earlier = (script.answers[each.id] for each in question.follows)
        setting = answer.variant, *(each.mark.read_as or each.response for each in earlier)
        text = " ".join(response.text.strip("$. ").split()), response.preamble
        owner = script.author if response.problem else ""
        groups.setdefault((setting, mark.canonical or text, owner), []).append((script, answer))
    return [
        _case(group[at : at + _MOST_IN_A_ROW], keys)
        for group in sorted(groups.values(), key=len, reverse=True)
        for at in range(0, len(group), _MOST_IN_A_ROW)
    ]


def _case(group: Sequence[Member], keys: Keys) -> Case:
    script, answer = group[0]
    question, response = answer.question, answer.response
    return Case(
        question.id,
        f"{script.source}: {response.text}".rstrip(": ") if response.problem else response.text,
        answer.mark.message,
        _key(answer, keys),
        printed(question.points),
        printed(answer.mark.suggested),
        students=tuple(script.student.id for script, _ in group),
        covers=tuple(sorted({script.fingerprint(answer) for script, answer in group})),
    )


def _key(answer: Answer, keys: Keys) -> str:
    return "" if answer.variant is None else keys[answer.question.id][answer.variant].key


def revisit_rulings(scripts: Sequence[Script], rulings: Rulings, keys: Keys) -> Iterator[str]:
    """Bring each ruled row up to date, and yield a note where its key has changed since."""
    members: dict[int, list[Member]] = {}
    for script in scripts:
        for answer in script.answers.values():
            if ruling := ruling_on(answer, script, rulings):
                members.setdefault(id(ruling), []).append((script, answer))
    for case in rulings.cases:
        group = members.get(id(case), [])
        students = tuple(script.student.id for script, _ in group)
        if not case.covers and (missing := set(case.students) - set(students)):
            raise InputError(f"{case.place}: {min(missing)} handed nothing in; are zeros lost?")
        if not group:
            case.settled = case.settled or case.is_ruled
            continue
        answer = group[0][1]
        case.students, case.settled = students, answer.mark.points is not None
        if not case.settled:
            case.reason = answer.mark.message
        if case.covers and case.points is not None and case.key not in ("", _key(answer, keys)):
            yield f"{case.place}: these points were given when the key was {case.key}"


def alerts(question: Question, scripts: Sequence[Script]) -> Iterator[Alert]:
    answers = (script.answers[question.id] for script in scripts)
    answered = [a for a in answers if a.mark.status not in (Status.BLANK, Status.REVIEW)]
    wrong = [answer for answer in answered if answer.mark.against_key]
    groups: dict[object, list[Mark]] = {}
    for answer in wrong:
        # Students with different data cannot agree on a value, but they can on a mistake.
        shared = answer.mark.mistake or (answer.variant, answer.mark.against_key)
        groups.setdefault(shared, []).append(answer.mark)
    large = [g for g in groups.values() if len(g) >= LARGE_GROUP and 4 * len(g) >= len(answered)]
    of_all = f"of {len(answered)} students"
    for first, *others in large:
        named = f" ({first.mistake})" if first.mistake else ""
        shown = first.read_as if all(m.against_key == first.against_key for m in others) else ""
        yield Alert(question.id, f"{len(others) + 1} {of_all} agree against the key{named}", shown)
    if not large and len(wrong) >= 2 * LARGE_GROUP and 10 * len(wrong) >= 9 * len(answered):
        yield Alert(question.id, f"{len(wrong)} {of_all} differ from the key")
