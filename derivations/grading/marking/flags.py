"""Why a person should look at a worked solution. A flag takes no points away by itself."""

from collections.abc import Sequence

from derivations.checking.comparison import Comparison, Outcome
from derivations.checking.report import CheckedClaim, Verdict
from derivations.grading.marking.formulas import last_sides, spelling
from derivations.grading.marking.task import Task


def flag(
    task: Task, steps: Sequence[CheckedClaim], found: Comparison, stated: str, is_known: bool
) -> str:
    """`found` compares its last line with the key, and `stated` follows its "Answer:".

    `is_known` says that it ends where a listed mistake leads.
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
    start = next((at for at, step in enumerate(judged) if _is_start(task, step, at)), None)
    if start is None or (slips and slips[0] < start):
        return "It does not seem to start from the question."
    if _steps_to_answer(task, judged[start:], found) < task.question.steps:
        return f"It jumps to the answer in fewer than {task.question.steps} steps."
    if not found.outcome.is_right and not slips:
        return "No line is wrong, but the last is not the answer that was asked for."
    if slips[:1] == [start] and not is_known:
        return "Its very first step is wrong, so it may not start from the question."
    if stated and found.outcome.is_right and not task.key.compare(stated).outcome.is_right:
        return "The answer that it states is not the one that it derives."
    return ""


def _is_start(task: Task, step: CheckedClaim, at: int) -> bool:
    """It is a condition for the optimum, is what is asked for, or uses the question's data."""
    if step.code == "optimum":
        return True
    left = task.key.compare(last_sides(step.latex)[0])
    if left.outcome.is_right and (not left.closed_form or spelling(left.term) in task.restatements):
        return True
    return at == 0 and any("=" in fact for fact in step.facts)


def _steps_to_answer(task: Task, steps: Sequence[CheckedClaim], found: Comparison) -> int:
    """Different lines up to the first that gives the answer. What comes after that is padding."""
    seen: set[tuple[str, ...]] = set()
    for step in steps:
        sides = last_sides(step.latex)
        left, right = task.key.compare(sides[0]), task.key.compare(sides[-1])
        spelt = [
            spelling(each.term) if each.term else text
            for each, text in ((left, sides[0]), (right, sides[-1]))
        ]
        if spelt[0] != spelt[1]:
            seen.add(tuple(spelt))
        is_solved = step.code == "optimum" and right.outcome.is_right and not left.outcome.is_right
        if is_solved or spelt[1] == spelling(found.term):
            break
    return len(seen)
