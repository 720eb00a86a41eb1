"""Why a person should look at a worked solution. A flag takes no points away by itself."""

from collections.abc import Sequence

from derivations.checking.comparison import Comparison, Outcome
from derivations.checking.report import CheckedClaim, Verdict
from derivations.grading.marking.formulas import last_sides, spelling
from derivations.grading.marking.task import Task
from derivations.terms.walk import Tree, subtrees

_LEAST_SIZE = 5
"""A formula of fewer parts may be in a student's line by chance."""


def flag(
    task: Task, steps: Sequence[CheckedClaim], found: Comparison, stated: str, has_begun: bool
) -> str:
    """`found` compares its last line with the key, and `stated` follows its "Answer:".

    `has_begun` says that it is known to be about this question: it copies the question's equation,
    or ends where a listed mistake leads.
    """
    for step in steps:
        if step.verdict is Verdict.GIVEN and step.code != "definition":
            return f"Line {step.line} is assumed, and does not follow from the question."
        if step.verdict in (Verdict.UNCHECKED, Verdict.DOUBTFUL):
            return f"Line {step.line} could not be checked: {step.message}."
    if steps[-1].verdict is Verdict.GIVEN:
        return "It jumps to the answer: its last line is not derived."
    if found.outcome in (Outcome.UNREADABLE, Outcome.UNDECIDED):
        return f"Its last line could not be compared with the key: {found.message}."
    judged = [step for step in steps if step.verdict is not Verdict.GIVEN]
    slips = [at for at, step in enumerate(judged) if step.verdict is Verdict.REFUTED]
    starts = (at for at, step in enumerate(judged) if _is_start(task, step, at, found))
    start = 0 if has_begun else next(starts, None)
    if start is None or (slips and slips[0] < start):
        return "It does not seem to start from the question."
    prepared = {step.latex for step in judged[:start] if _quotes_question(task, _left(task, step))}
    shown = _steps_to_answer(task, judged[start:], found)
    if not shown or shown + len(prepared) < task.question.steps:
        return "It jumps to the answer."
    if not found.outcome.is_right and not slips:
        return "No line is wrong, but the last is not the answer that was asked for."
    if slips[:1] == [start] and not has_begun:
        return "Its very first step is wrong, so it may not start from the question."
    if stated and found.outcome.is_right and not task.key.compare(stated).outcome.is_right:
        return "The answer that it states is not the one that it derives."
    return ""


def _left(task: Task, step: CheckedClaim) -> Comparison:
    return task.key.compare(last_sides(step.latex)[0])


def _size(tree: Tree | None) -> int:
    return sum(1 for _ in subtrees(tree)) if tree else 0


def _quotes_question(task: Task, side: Comparison) -> bool:
    parts = subtrees(side.term) if side.term else ()
    return any(
        (part is side.term or _size(part) >= _LEAST_SIZE) and spelling(part) in task.formulas
        for part in parts
    )


def _is_start(task: Task, step: CheckedClaim, at: int, found: Comparison) -> bool:
    """It is a condition for the optimum, is what is asked for, or follows from the question."""
    if step.code == "optimum":
        return True
    left = _left(task, step)
    if left.outcome.is_right and left.term:
        # A question in words has no formula to quote. Its start is not the answer dressed up.
        is_dressed_up = spelling(found.term) in map(spelling, subtrees(left.term))
        is_unworked = not is_dressed_up and _size(left.term) >= 2 * _size(found.term)
        if not left.closed_form or is_unworked or _quotes_question(task, left):
            return True
    is_solving = task.key.term is None and step.verdict.holds and bool(step.facts)
    return at == 0 and (is_solving or any("=" in fact for fact in step.facts))


def _steps_to_answer(task: Task, steps: Sequence[CheckedClaim], found: Comparison) -> int:
    """Different lines up to the first that gives the answer. What comes after that is padding."""
    seen: set[tuple[str, str]] = set()
    for step in steps:
        sides = last_sides(step.latex)
        left, right = task.spelt(sides[0]), task.spelt(sides[-1])
        is_leap = step.code == "optimum" and not seen and task.question.steps > 1
        if is_leap and task.key.compare(sides[-1]).outcome.is_right and sides[-1] != "0":
            return 0
        if left != right:
            seen.add((left, right))
        if right == spelling(found.term):
            break
    return len(seen)
