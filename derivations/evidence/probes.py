"""From a point where a goal holds, the points at which it is most likely to fail."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

from flint import arb

from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.problems import gradient
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.evaluation.truth import compare
from derivations.evidence.numbers import matrices
from derivations.evidence.numbers.duals import linearise
from derivations.evidence.numbers.failures import NoValue, Undecided
from derivations.evidence.numbers.germs import in_order
from derivations.evidence.numbers.reals import Real, exact_bits, fraction, is_infinite, rational
from derivations.evidence.numbers.roots import crossings
from derivations.evidence.samples import Sample
from derivations.evidence.sampling import lines
from derivations.evidence.sampling.moves import Knob, turned
from derivations.evidence.sampling.setting import Setting
from derivations.evidence.sampling.usage import Use
from derivations.lazy import lazy
from derivations.limits.budget import Budget
from derivations.terms.nodes import Relation, Sign, Statement, Term

_NEWTON_STEPS = 3
_SHORT_BITS = 14
_STRICT = (Sign.LESS, Sign.GREATER, Sign.UNEQUAL)


@dataclass(frozen=True)
class Prober:
    statement: Statement
    base: Sample
    seeded: Random
    budget: Budget

    @lazy
    def _start(self) -> Scope:
        return Scope(Run(self.base.point, self.budget))

    def _scope(self, chosen: Sequence[Knob], values: Sequence[Real]) -> Scope:
        names = frozenset(knob.slot.name for knob in chosen)
        return self._start.nearby(turned(self.base.point, chosen, values), names)

    def _gaps(self, scope: Scope) -> list[Real]:
        return [gap for _, gap in scope.gaps(self.statement)]

    def along(self, knob: Knob) -> list[Point]:
        """One number goes to each threshold of the goal and its context, and to either side."""
        bounds = [condition for condition in self.base.conditions if not condition.is_equation]

        def all_gaps(x: Real) -> list[Real]:
            scope = self._scope([knob], [x])
            return self._gaps(scope) + [gap for bound in bounds for gap in bound.gaps(scope)]

        def entries(side: Term, x: Real) -> Sequence[Real]:
            return matrices.entries(self._scope([knob], [x]).value(side))

        statement, estimated = self.statement, self.base.scope.run.estimated
        is_identity = isinstance(statement, Relation) and statement.sign is Sign.EQUAL
        scanned = not is_identity and not estimated and bool(self._gaps(self.base.scope))
        marks: list[Real] = []
        with suppress(Undecided):
            marks += lines.landmarks(all_gaps, numerically=scanned)
        if isinstance(statement, Relation) and not marks:
            # A side that is found numerically hides the thresholds of the other.
            for side in (statement.left, statement.right) if estimated else ():
                with suppress(Undecided):
                    marks += lines.landmarks(partial(entries, side), numerically=False)
        found = lines.stations(in_order(marks), self.seeded) if marks else []
        if scanned:
            found += self._tightest(knob)
        return [turned(self.base.point, [knob], [x]) for x in found]

    def _tightest(self, knob: Knob) -> Sequence[Real]:
        def gap(x: Real) -> Real:
            return self._gaps(self._scope([knob], [x]))[0]

        if (exact := lines.turning_points(gap)) is not None:
            return exact
        found: list[Real] = [*lines.tightest(gap)]
        if isinstance(self.statement, Relation) and self.statement.sign in _STRICT:
            # Where the gap only touches zero, as that of eˣ and xᵉ does at e.
            found += crossings(lambda x: gradient(lambda y: gap(y[0]), [x])[0], None, None)
        return found

    def escapes(self, setting: Setting) -> bool:
        """Whether a sum that may be of any length diverges, past a side that stays finite."""
        statement, base = self.statement, self.base
        for name in (name for name, use in setting.uses.items() if use is Use.COUNT):
            if (
                isinstance(statement, Relation)
                and setting.domain(Slot(name), base.point).high is None
            ):
                scope = Scope(Run(base.point.changed({Slot(name): arb.pos_inf()}), self.budget))
                with suppress(NoValue):
                    left, right = scope.value(statement.left), scope.value(statement.right)
                    diverges = scope.run.estimated and is_infinite(left) != is_infinite(right)
                    if diverges and not compare(statement.sign, left, right).accepted:
                        return True
        return False

    def level(self, chosen: Sequence[Knob]) -> list[Point]:
        """Several numbers go to where the gap of an inequality is stationary, by Newton's method.

        So `‖Av‖² > 0` meets a null vector.
        """

        def slopes(x: list[Real]) -> list[Real]:
            self.budget.spend(len(x) ** 3 // 4)
            return gradient(lambda y: self._gaps(self._scope(chosen, y))[0], x)

        x, found = [knob.value for knob in chosen], []
        for _ in range(_NEWTON_STEPS):
            # Exact second derivatives at long fractions have thousands of digits.
            is_short = all(exact_bits(value) <= _SHORT_BITS for value in x)
            values, hessian = linearise(slopes, x if is_short else list(map(arb, x)))
            step, _ = matrices.solve(hessian, values, range(len(x)))
            moved = [fraction(a - b).limit_denominator(10**6) for a, b in zip(x, step, strict=True)]
            if x == (x := list(map(rational, moved))):
                break
            found.append(turned(self.base.point, chosen, x))
        return found
