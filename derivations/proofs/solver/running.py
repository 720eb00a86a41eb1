"""Asking z3, in the worker process. If that has to be killed, `LimitExceeded` ends the proof."""

from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from derivations.limits.worker import run_bounded

_ATTEMPTS = (("qfnra-nlsat", 200_000), ("smt", 30_000))
"""z3's tactics, each with its limit in z3's own count of steps."""

_EASY = ("qfnra-nlsat", 5_000)
_FEW_LABELS = 3
_STUCK_SECONDS = 1.5
"""Its steps take far less, unless its numbers grow huge. Then it heeds no limit of its own."""


@lru_cache(maxsize=512)
def unsatisfiable_core(text: str, labels: tuple[str, ...]) -> list[str] | None:
    """Labels that cannot all be true together with the script, if z3 finds any."""
    return run_bounded(_core, text, list(labels), seconds=_STUCK_SECONDS)


def model(text: str, unknowns: list[str]) -> dict[str, Fraction]:
    """Values that meet the script, if z3 finds any. An irrational one is given to 30 digits."""
    return run_bounded(_model, text, unknowns, seconds=_STUCK_SECONDS)


@cache
def _kept_context() -> Any:
    import z3

    return z3.Context()


def _core(text: str, labels: list[str]) -> list[str] | None:
    """Making a context costs more than most questions. But what a context was asked before may sway
    its search, so one that is kept only settles easy questions, and its own core is not used.
    """
    import z3

    def easy(some: list[str]) -> Any:
        return _checked(_kept_context(), *_EASY, text, some)[0]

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


def _model(text: str, unknowns: list[str]) -> dict[str, Fraction]:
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
    solver.set(rlimit=steps, unsat_core=True)
    solver.from_string(text)
    return solver.check(*(z3.Bool(label, context) for label in labels)), solver
