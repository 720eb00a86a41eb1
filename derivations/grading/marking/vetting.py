"""Checking a key before anyone is marked by it, and a variant before anyone is given it."""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from derivations.checking.comparison import Outcome
from derivations.checking.document import check
from derivations.checking.report import Verdict
from derivations.documents.model import InputError
from derivations.grading.assignment import Form, Mistake, Question, Variant
from derivations.grading.assignment.values import Value, entries
from derivations.grading.marking.answers import has_operations
from derivations.grading.marking.choices import chosen
from derivations.grading.marking.task import Task, task_for
from exact.rounding import decimal, significant

_LONG_DECIMAL = re.compile(r"\d*\.\d{3,}")


class Vetted(NamedTuple):
    key: str
    """LaTeX."""
    solution: str
    is_formula: bool = False
    faults: tuple[str, ...] = ()
    """Nobody can be marked while there is one."""
    blemishes: tuple[str, ...] = ()
    """Reasons to draw other data. They do not stop the marking of a variant already given."""


def vet(question: Question, variant: Variant) -> Vetted:
    task = task_for(question, variant)
    try:
        if question.options:
            return _vetted_choice(task)
        solution = task.filled(question.solution) or (
            task.computed.steps() if task.computed else ""
        )
        if faults := tuple(_faults(task)):
            return Vetted("", "", faults=faults)
        return Vetted(_shown(task), solution, task.is_formula, (), tuple(_blemishes(task)))
    except InputError as error:
        return Vetted("", "", faults=(str(error),))


@lru_cache(maxsize=4096)
def objection(question: Question, variant: Variant) -> str:
    """Why a student should get other data. A computed key is screened without the engine."""
    task = task_for(question, variant)
    try:
        if task.computed and not any(mistake.answers for mistake in question.mistakes):
            return next(_blemishes(task), "")
        if not question.options and (size := _too_large(task)):
            return size
    except InputError as error:
        return str(error)
    vetted = vet(question, variant)
    return (*vetted.faults, *vetted.blemishes, "")[0]


def _shown(task: Task) -> str:
    if task.computed:
        return task.key_text
    may_be_interval = re.fullmatch(r"[(\[][^,;]*,[^,;]*[)\]]", task.key_text)
    return task.context.latex(task.key_text) if may_be_interval else task.key.latex


def _vetted_choice(task: Task) -> Vetted:
    question = task.question
    right = chosen(task, question.key)
    if right is None:
        raise InputError(f"`choice: {question.key}` does not name its options by their letters")
    for mistake in question.mistakes:
        wrong = [chosen(task, answer) for answer in mistake.answers]
        if not wrong or None in wrong or right in wrong:
            raise InputError(
                f"the mistake {mistake.name!r} needs an `answer:` that is a wrong option"
            )
    wordings = [task.filled(option) for _, option in question.options]
    alike = ("two options are alike",) * (len(set(wordings)) < len(wordings))
    letters = ", ".join(f"({letter})" for letter in sorted(right))
    return Vetted(rf"\text{{{letters}}}", task.filled(question.solution), blemishes=alike)


def _faults(task: Task) -> Iterator[str]:
    question = task.question
    if not task.computed and not task.key_itself.outcome.is_right:
        yield f"the key cannot be used: {task.key_itself.message}"
        return
    if question.form is not Form.ANY and task.is_formula and has_operations(task.key.term):
        yield "the key is not worked out; put this under `asked:` and its result under `key:`"
    if question.by_entry and not (isinstance(task.result, tuple) or task.key_itself.entries):
        yield "`credit: by entry` needs a key that is a vector or a matrix written out"
    if question.asked:
        found = task.key.compare(task.filled(question.asked))
        if not found.outcome.is_right:
            is_wrong = found.outcome is Outcome.DIFFERENT
            verdict = "is not" if is_wrong else "cannot be confirmed as"
            yield f"the key {verdict} what is `asked:` ({found.counterexample or found.message})"
    solution = task.filled(question.solution)
    for claim in check(solution, task.prose).claims if solution else ():
        if claim.verdict is Verdict.REFUTED:
            yield f"line {claim.line} of the solution is wrong: {claim.latex}: {claim.message}"
    for mistake in question.mistakes:
        yield from _faults_of_mistake(task, mistake)


def _faults_of_mistake(task: Task, mistake: Mistake) -> Iterator[str]:
    applies = mistake.name in task.computed.mistakes if task.computed else task.mistaken(mistake)
    if not mistake.answers and not applies:
        yield f"the mistake {mistake.name!r} does not apply to this key; give it an `answer:`"
    for answer in map(task.filled, mistake.answers):
        if (found := task.key.compare(answer)).outcome is Outcome.UNREADABLE:
            yield f"the answer of the mistake {mistake.name!r} cannot be read: {found.message}"


def _too_large(task: Task) -> str:
    if not task.question.is_drawn or isinstance(task.result, str):
        return ""
    numbers = entries(task.result)
    largest = task.question.largest
    if any(max(abs(number.numerator), number.denominator) > largest for number in numbers):
        return f"the key has a numerator or denominator above {largest} (see `largest:`)"
    return ""


def _blemishes(task: Task) -> Iterator[str]:
    if size := _too_large(task):
        yield size
    if not task.question.is_drawn and (long := _LONG_DECIMAL.search(task.question.key)):
        yield f"{long[0]} in the key is taken as exact, so a more precise answer is marked wrong"
    outcomes: dict[str, set[object]] = {}
    for mistake in task.question.mistakes:
        if task.computed and not mistake.answers:
            found: set[object] = {_rounded(task, v) for v in task.computed_mistake(mistake)}
            differs = bool(found) and _rounded(task, task.computed.value) not in found
        else:
            compared = [task.key.compare(answer) for answer in task.mistaken(mistake)]
            found = {each.canonical for each in compared if each.canonical}
            enough = all if mistake.answers else any
            differs = enough(each.outcome is Outcome.DIFFERENT for each in compared)
        outcomes[mistake.name] = found
        if not differs:
            yield f"the mistake {mistake.name!r} does not give an answer different from the key"
    for first, second in combinations(outcomes, 2):
        if outcomes[first] == outcomes[second] != set():
            yield f"the mistakes {first!r} and {second!r} give the same answer"


def _rounded(task: Task, value: Value) -> tuple[Fraction, ...]:
    """As a student might round it, so that a mistake is told from the key even then."""
    digits = task.question.digits
    if digits.count is None:
        return entries(value)
    rounding = decimal if digits.places else significant
    return tuple(Fraction(rounding(entry, digits.count)) for entry in entries(value))
