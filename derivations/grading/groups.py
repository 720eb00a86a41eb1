"""Answers of the same value: for one ruling to cover, or to warn that a key may be wrong."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from derivations.documents.model import InputError
from derivations.grading.assignment import Question, Variant
from derivations.grading.keys import Keys
from derivations.grading.mark import Status, printed
from derivations.grading.marker import ruling_on
from derivations.grading.marking.jobs import equivalents
from derivations.grading.pool import Failure, Pool
from derivations.grading.review import Case, Rulings
from derivations.grading.scripts import Answer, Script

LARGE_GROUP = 3
"""So many students, if they are also a quarter of those who answered."""

_MOST_COMPARED = 200
_MOST_IN_A_ROW = 2000
"""A spreadsheet's cell holds no more fingerprints than this."""

Member = tuple[Script, Answer]


@dataclass(frozen=True)
class Alert:
    question: str
    message: str
    answer: str = ""
    """LaTeX."""


def _merged(
    question: Question, groups: Sequence[Sequence[list[Member]]], pool: Pool, *, or_rounded: bool
) -> Iterator[list[Member]]:
    """Within each list of groups, which share a variant, those of equal value become one."""
    ranked = [sorted(each, key=len, reverse=True) for each in groups]
    jobs = [
        (
            question,
            each[0][0][1].variant,
            [g[0][1].mark.read_as for g in each[:_MOST_COMPARED]],
            or_rounded,
        )
        for each in ranked
        if len(each) > 1
    ]
    found = pool.map(equivalents, jobs)
    for each in ranked:
        leaders = next(found) if len(each) > 1 else []
        merged: dict[int, list[Member]] = {}
        for at, group in enumerate(each):
            is_compared = not isinstance(leaders, Failure) and at < len(leaders)
            leader = leaders[at] if is_compared and not isinstance(leaders, Failure) else at
            merged.setdefault(leader, []).extend(group)
        yield from merged.values()


def open_cases(
    question: Question, scripts: Sequence[Script], rulings: Rulings, keys: Keys, pool: Pool
) -> list[Case]:
    """A row for each group that awaits a ruling, the largest first."""
    by_text: dict[object, list[Member]] = {}
    by_value: dict[object, dict[str, list[Member]]] = {}
    for script in scripts:
        answer = script.answers[question.id]
        mark, response = answer.mark, answer.response
        if mark.points is not None or answer.variant is None or ruling_on(answer, script, rulings):
            continue
        earlier = (script.answers[each.id] for each in question.follows)
        setting = answer.variant, *(each.mark.read_as or each.response for each in earlier)
        if mark.canonical and not question.steps:
            by_value.setdefault(setting, {}).setdefault(mark.canonical, []).append((script, answer))
        else:
            text = " ".join(response.text.strip("$. ").split()), response.preamble
            owner = script.author if response.problem else ""
            by_text.setdefault((setting, text, owner), []).append((script, answer))
    valued = [list(groups.values()) for groups in by_value.values()]
    groups = [*by_text.values(), *_merged(question, valued, pool, or_rounded=False)]
    return [
        _case(group[at : at + _MOST_IN_A_ROW], keys)
        for group in sorted(groups, key=len, reverse=True)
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
        if case.covers and case.points is not None and _differs(case.key, _key(answer, keys)):
            yield f"{case.place}: these points were given when the key was {case.key}"


def _differs(recorded: str, key: str) -> bool:
    """A spreadsheet that saved the file may have respelt a plain number, but not LaTeX."""
    return recorded.strip() != key.strip() and bool(recorded)


def alerts(question: Question, scripts: Sequence[Script], pool: Pool) -> Iterator[Alert]:
    answers = [(script, script.answers[question.id]) for script in scripts]
    answered = [a for _, a in answers if a.mark.status not in (Status.BLANK, Status.REVIEW)]

    def is_large(count: int) -> bool:
        return count >= LARGE_GROUP and 4 * count >= len(answered)

    wrong: dict[Variant | None, dict[str, list[Member]]] = {}
    for script, answer in answers:
        if value := answer.mark.against_key:
            wrong.setdefault(answer.variant, {}).setdefault(value, []).append((script, answer))
    crowded = [list(g.values()) for g in wrong.values() if is_large(sum(map(len, g.values())))]
    found = [g for g in _merged(question, crowded, pool, or_rounded=True) if is_large(len(g))]
    of_all = f"of {len(answered)} students"
    for group in found:
        mark = group[0][1].mark
        named = f" ({mark.mistake})" if mark.mistake else ""
        yield Alert(
            question.id, f"{len(group)} {of_all} agree against the key{named}", mark.read_as
        )
    if found:
        return
    # Students with different data cannot agree on a value, but they can on a mistake.
    mistakes = Counter(answer.mark.mistake for answer in answered if answer.mark.mistake)
    for title, count in mistakes.most_common():
        if is_large(count):
            yield Alert(question.id, f"{count} {of_all} agree against the key ({title})")
    against = sum(bool(answer.mark.against_key) for answer in answered)
    if against >= 2 * LARGE_GROUP and 10 * against >= 9 * len(answered):
        yield Alert(question.id, f"{against} {of_all} differ from the key")
