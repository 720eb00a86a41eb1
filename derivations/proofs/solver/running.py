"""Running z3, which is imported only when it is first asked."""

import threading
import time
from fractions import Fraction
from typing import Any

from derivations.limits.budget import LimitExceeded

_ATTEMPTS = (("qfnra-nlsat", 200_000), ("smt", 30_000))
"""z3's tactics, each with its limit in z3's own count of steps."""

_EASY = ("qfnra-nlsat", 5_000)
_FEW_LABELS = 3
_BACKSTOP_MILLISECONDS = 2_000
_STUCK_SECONDS = 0.4
"""Its steps take far less, unless its numbers are huge. The next question would be no better."""

_kept = threading.local()


def unsatisfiable_core(text: str, labels: list[str]) -> list[str] | None:
    """Labels that cannot all be true together with the script, if z3 finds any.

    Making a context costs more than most questions. But what a context was asked before may sway
    its search, so one that is kept only settles easy questions, and its own core is not used.
    """
    import z3

    if not hasattr(_kept, "context"):
        _kept.context = z3.Context()

    def easy(some: list[str]) -> Any:
        return _checked(_kept.context, *_EASY, text, some)[0]

    if (answer := easy(labels)) == z3.sat:
        return None
    if answer == z3.unsat and len(labels) <= _FEW_LABELS:
        for label in labels:
            fewer = [other for other in labels if other != label]
            labels = fewer if easy(fewer) == z3.unsat else labels
        return labels
    for tactic, steps in _ATTEMPTS:
        answer, solver = _checked(z3.Context(), tactic, steps, text, labels)
        if answer == z3.unsat:
            core = {label.decl().name() for label in solver.unsat_core()}
            return [label for label in labels if label in core]
        if answer == z3.sat:
            break
    return None


def model(text: str, unknowns: list[str]) -> dict[str, Fraction]:
    """Values that meet the script, if z3 finds any. An irrational one is given to 30 digits."""
    import z3

    for tactic, steps in _ATTEMPTS:
        answer, solver = _checked(context := z3.Context(), tactic, steps, text, [])
        if answer == z3.sat:
            values = (solver.model().eval(z3.Real(x, context), True) for x in unknowns)
            rationals = (x if z3.is_rational_value(x) else x.approx(30) for x in values)
            return {name: x.as_fraction() for name, x in zip(unknowns, rationals, strict=True)}
    return {}


def _checked(
    context: Any, tactic: str, steps: int, text: str, labels: list[str]
) -> tuple[Any, Any]:
    import z3

    solver = z3.Tactic(tactic, context).solver()
    solver.set(rlimit=steps, timeout=_BACKSTOP_MILLISECONDS, unsat_core=True)
    solver.from_string(text)
    start = time.thread_time()
    answer = solver.check(*(z3.Bool(label, context) for label in labels))
    if answer == z3.unknown and time.thread_time() - start > _STUCK_SECONDS:
        raise LimitExceeded("past the limit of time for a question to z3")
    return answer, solver
