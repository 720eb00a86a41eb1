"""The steps for an objective that no lecture has: its gradient, and its minimiser.

`objective` reads it, `monomials` multiplies it out, and `gradients`, `quadratic` and `one_variable`
propose the steps. `account` keeps a step only once the engine has proved it.
"""

from derivations.lecture import Derivation
from derivations.tutor.derive.account import Account, Stop, Stuck
from derivations.tutor.derive.gradients import differentiate
from derivations.tutor.derive.objective import read_objective
from derivations.tutor.derive.one_variable import minimize_by_cases
from derivations.tutor.derive.quadratic import minimize_quadratic

__all__ = ["gradient", "minimize", "why_it_stops"]


def gradient(objective: str, over: str = "w", context: str = "") -> Derivation:
    """The gradient of a LaTeX formula, term by term. `context` declares its symbols."""
    account = Account(read_objective(objective, over, context))
    with account.as_far_as_possible():
        differentiate(account)
    return account.derivation(f"The gradient of {account.name}")


def minimize(objective: str, over: str = "w", context: str = "") -> Derivation:
    """The minimiser of a convex quadratic in a vector, or of one in a number with absolute values.

    For any other objective it gives the steps that are possible, and then says why it stops.
    """
    account = Account(read_objective(objective, over, context))
    with account.as_far_as_possible():
        if account.objective.is_constrained:
            differentiate(account)
            raise Stuck("a minimum under a constraint need not be a zero of the gradient")
        is_scalar = account.variable.shape.is_scalar
        (minimize_by_cases if is_scalar else minimize_quadratic)(account)
    return account.derivation(f"Minimising {account.name}")


def why_it_stops(derivation: Derivation) -> str | None:
    """None if it reached its goal."""
    last = derivation.steps[-1]
    return last.text if isinstance(last, Stop) else None
