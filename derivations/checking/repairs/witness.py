"""What an edit must do at least: hold where the claim failed, and at all the same sizes."""

from collections.abc import Callable

from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.evaluation.truth import Truth
from derivations.evidence.goals import Goal, goals
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import NoValue, Undefined
from derivations.evidence.search import Search
from derivations.limits.budget import SAMPLE_STEPS, Budget, LimitExceeded
from derivations.terms.claim import Claim
from derivations.terms.nodes import Member, Relation, Statement, Symbol
from derivations.terms.shapes import ONE, Dim, Shape
from derivations.terms.walk import free_names, subtrees


class Witness:
    """A point where a claim fails, with the values of its parts there."""

    def __init__(self, claim: Claim, spend: Callable[[int], None]) -> None:
        self._spend = spend
        self._shapes = _shapes(claim.statement)
        self._names = frozenset().union(*map(free_names, (claim.statement, *claim.context)))
        self._scope: Scope | None = None
        if isinstance(claim.statement, Relation):
            search = Search(goals(claim)[0])
            search.look()
            self._scope = Scope(Run(search.failure.point)) if search.failure else None

    def rules_out(self, edited: Statement) -> bool:
        """An edit that has no value at the point could hold only by avoiding it."""
        if self._ties_sizes(edited):
            return True
        if self._scope is None or any(x[0] == "?" for x in free_names(edited) - self._names):
            return False
        self._scope.run.budget = budget = Budget(SAMPLE_STEPS)
        try:
            with reals.precision(reals.BITS):
                return Goal(edited, ()).read(self._scope).truth is Truth.FALSE
        except (NoValue, LimitExceeded) as obstacle:
            return isinstance(obstacle, Undefined)
        finally:
            self._spend(budget.spent)

    def _ties_sizes(self, edited: Statement) -> bool:
        """Whether sizes that were free to differ must now be equal, or 1."""
        before: dict[Dim, Dim] = {ONE: ONE}
        return any(
            before.setdefault(new, old) != old
            for name, shape in _shapes(edited).items()
            for new, old in zip(shape, self._shapes.get(name, ()), strict=False)
        )


def _shapes(statement: Statement) -> dict[str, Shape]:
    return {x.name: x.shape for x in subtrees(statement) if isinstance(x, Symbol | Member)}
