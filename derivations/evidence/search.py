"""The search for a point where a goal fails: a quick look, and then a thorough one."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from fractions import Fraction
from functools import lru_cache
from itertools import groupby, takewhile
from random import Random
from typing import NamedTuple

from derivations.evidence import plans
from derivations.evidence.evaluation.point import Point, Slot
from derivations.evidence.evaluation.truth import Truth
from derivations.evidence.goals import Goal
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import NoValue, Undefined
from derivations.evidence.probes import Prober
from derivations.evidence.samples import Sample, more_finely, read_at, sample_at
from derivations.evidence.sampling import styles
from derivations.evidence.sampling.mend import Daring, Mender, Unmet
from derivations.evidence.sampling.moves import Knob, knobs
from derivations.evidence.sampling.setting import linked
from derivations.evidence.sampling.styles import Style
from derivations.evidence.sampling.usage import Use
from derivations.limits.budget import SAMPLE_STEPS, STEPS, Budget, Limit, LimitExceeded
from derivations.terms import nodes as n
from derivations.terms.nodes import Law, Sign, Statement
from derivations.terms.walk import free_names

ENOUGH = 3
"""Generic samples, at sizes of at least 2, that it takes to call a claim tested."""

_QUICK_STEPS = 2_000
_THOROUGH_STEPS = 30_000
_PROBING_STEPS = 16_000
_QUICK_WASTE = 8_000
_THOROUGH_WASTE = 20_000
_STEPS_TO_DRAW = 40
_KNOBS_AT_A_POINT = 4
_MOST_AT_ONCE = 12
_FURTHER_SAMPLE = Limit(40_000, "steps at a point, once there are enough")


class Obstacle(NamedTuple):
    """Why a point gave no evidence."""

    code: str
    reason: str = ""
    hypothesis: Statement | None = None


class Search:
    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.failure: Sample | None = None
        self.suspect: Sample | None = None
        """A point where it fails by a numerical method only, and at extreme values."""
        self.agreed: list[Sample] = []
        self.points: list[Point] = []
        """Those of the trials that met the context, whether or not the goal had a value there."""
        self.generic = 0
        """How many of the agreeing samples are in no special position."""
        self.tied = False
        """Whether a strict relation was seen, at ordinary values, with sides that seem equal."""
        self.escapes = False
        """Whether it fails once a sum is long enough, though no sample was."""
        self.obstacles = Counter[Obstacle]()
        self.spent = 0
        self._wasted = 0
        """The steps at points that gave no evidence."""
        self._patience = _QUICK_WASTE
        self._trials = 0
        self._small = 0
        """How many of the small cases were tried ahead of a thorough look."""
        self._is_thorough = False

    @property
    def is_over(self) -> bool:
        tried = self.agreed or self.tied or any(x.code != "unsampled" for x in self.obstacles)
        decided = self.goal.is_determined and tried
        return self.failure is not None or bool(decided)

    def copy(self) -> "Search":
        """One that can go on from here, and leave this one as it is."""
        other = copy(self)
        other.agreed, other.points = list(self.agreed), list(self.points)
        other.obstacles = self.obstacles.copy()
        return other

    def look(self, until_one_agrees: bool = False) -> None:
        def trials(plan: Sequence[plans.Trial]) -> Iterable[plans.Trial]:
            return takewhile(lambda _: not (until_one_agrees and self.agreed), plan)

        self._run(trials(plans.GENERIC), _QUICK_STEPS, enough=1)
        has_integers = any(use is not Use.SIZE for use in self.goal.setting.uses.values())
        if not self.goal.is_plain or has_integers or not self.generic:
            self._run(trials(plans.SPECIAL), self.spent + _QUICK_STEPS // 3, enough=1)

    def look_for_any(self) -> None:
        """Until one sample agrees or fails. A proof needs no more."""
        for trials in (
            plans.EACH_STYLE_SMALL[-4:],
            plans.EACH_STYLE,
            plans.EACH_STYLE_SMALL,
            plans.MEDLEY,
        ):
            self._patience = self._wasted + _THOROUGH_WASTE // 3
            for trial in takewhile(lambda _: not self.agreed, trials):
                self._run([trial], self.spent, enough=0)

    def look_at_small_cases(self, steps: int) -> None:
        """The start of a thorough look, until about so many steps are spent in all."""
        for trial in () if self._is_thorough else plans.EACH_STYLE_SMALL[self._small :]:
            before = self._trials
            self._run([trial], steps, enough=0)
            if self._trials == before:
                return
            self._small += 1

    def look_thoroughly(self) -> None:
        if self._is_thorough:
            return
        self._is_thorough = True
        self._patience = self._wasted + _THOROUGH_WASTE * (3 if self.agreed else 1)
        if self.goal.has_one_unknown and self.agreed:
            # Further draws would only find the same roots again, and a probe visits each of them.
            self._run(
                takewhile(lambda _: self.generic < ENOUGH, plans.MEDLEY), _THOROUGH_STEPS, ENOUGH
            )
            self._probe(self.agreed[:2])
            return
        # The cheapest trials go first, so that even a costly goal meets every style of value.
        self._run(plans.EACH_STYLE_SMALL[self._small :], self.spent + _THOROUGH_STEPS * 2, enough=0)
        self._run(plans.EACH_STYLE, self.spent + _THOROUGH_STEPS // 2, ENOUGH)
        if not self.goal.is_plain or self.generic < ENOUGH:
            self._probe(self.agreed[3::-1])
            self._run(plans.MEDLEY, self.spent + _THOROUGH_STEPS, ENOUGH)
            self._probe(self.agreed[:3:-7])

    def look_further(self) -> None:
        """Far out, at each small count and at long arrays: before a claim is called tested."""
        if self.generic < ENOUGH:
            return
        setting = self.goal.setting
        traits = (hint.says for hints in setting.hints.values() for hint in hints)
        has_counts = Use.COUNT in setting.uses.values() or n.Trait.INTEGER in traits
        has_arrays = any(use >= Use.LENGTH for use in setting.uses.values())
        is_exact = not self.agreed[0].scope.run.estimated
        for trials, is_apt in (
            (plans.FAR_OUT, is_exact and not self.goal.is_plain),
            (plans.EACH_COUNT, has_counts),
            (plans.LARGE_ARRAYS, has_arrays),
        ):
            self._patience = self._wasted + _QUICK_WASTE
            self._run(trials if is_apt else (), self.spent + _THOROUGH_STEPS // 3, enough=0)
        first = self.agreed[0]
        with self._attempt() as budget:
            self.escapes = Prober(self.goal.statement, first, Random(0), budget).escapes(setting)
        if is_exact and not self.is_over and first.reading.truth is Truth.SEEMS_TRUE:
            with self._attempt() as budget:
                self._record(more_finely(self.goal, first, budget), (styles.SIMPLE,))

    def look_at(self, values: Mapping[str, Fraction]) -> None:
        """At the values of some scalars, which anyone may suggest."""
        if values and self.agreed:
            chosen = {Slot(name): reals.rational(value) for name, value in values.items()}
            self._visit(self.agreed[0].point.changed(chosen), next(iter(chosen)), Random(0))

    def _run(self, trials: Iterable[plans.Trial], steps: int, enough: int) -> None:
        """Costly goals get fewer samples, though never so few that nothing is known."""
        for trial in trials:
            allowed = steps if self.generic >= enough else steps + STEPS.most // 2
            is_hopeless = self._wasted > self._patience and self._trials > 1
            if self.is_over or self.spent > allowed or is_hopeless:
                return
            number, self._trials = self._trials, self._trials + 1
            with self._attempt() as budget:
                point, met = trial.point(self.goal.setting, self.goal.statement, number, budget)
                self.points.append(point)
                self._record(read_at(self.goal, point, met, budget), trial.palette)

    @contextmanager
    def _attempt(self) -> Iterator[Budget]:
        budget, known = Budget(self._point_limit), len(self.agreed)
        try:
            with reals.precision(reals.BITS):
                yield budget
        except Unmet as unmet:
            self.obstacles[Obstacle("unsampled", hypothesis=unmet.hypothesis)] += 1
        except NoValue as failure:
            code = "undefined" if isinstance(failure, Undefined) else "undecided"
            self.obstacles[Obstacle(code, str(failure))] += 1
        except LimitExceeded as excess:
            self.obstacles[Obstacle("too-large", str(excess))] += 1
        self.spent += budget.spent + _STEPS_TO_DRAW
        self._wasted += (budget.spent + _STEPS_TO_DRAW) * (len(self.agreed) == known)

    @property
    def _point_limit(self) -> Limit:
        if self.goal.is_determined:
            return STEPS
        return _FURTHER_SAMPLE if self.generic >= ENOUGH else SAMPLE_STEPS

    def _record(self, sample: Sample, palette: Sequence[Style]) -> None:
        if sample.fails and sample.is_doubtful and not self.goal.is_determined:
            self.suspect = self.suspect or sample
        elif sample.fails:
            self.failure = sample
        elif sample.reading.truth is Truth.SEEMS_FALSE:
            self.tied |= self.goal.is_determined or not sample.is_extreme
        else:
            self.agreed.append(sample)
            self.generic += all(style.generic for style in palette) and self._is_roomy(sample)

    def _is_roomy(self, sample: Sample) -> bool:
        """Whether no array has length 1 that could be longer: there, all matrices commute."""
        setting = self.goal.setting
        for slot, value in sample.scope.run.read.items():
            if setting.uses.get(slot.name) is Use.SIZE and value < 2:
                domain = setting.domain(slot, sample.point)
                if not domain.choices and (domain.high is None or domain.high > 2):
                    return False
        return True

    def _probe(self, bases: Sequence[Sample]) -> None:
        """From each of these agreeing samples, goes to where the goal is likeliest to fail."""
        allowed = self.spent + _PROBING_STEPS
        for number, base in enumerate(bases):
            seeded = Random(number)
            for chosen in self._handles(base, seeded):
                if self.is_over or self.spent > allowed:
                    return
                points: list[Point] = []
                with self._attempt() as budget:
                    prober = Prober(self.goal.statement, base, seeded, budget)
                    points += prober.level(chosen) if chosen[1:] else prober.along(chosen[0])
                for point in points:
                    if not self.is_over and self.spent <= allowed + _PROBING_STEPS:
                        self._visit(point, chosen[0].slot, seeded)

    def _handles(self, base: Sample, seeded: Random) -> list[list[Knob]]:
        """A few single numbers; and for an inequality each array, and all numbers at once."""
        with reals.precision(reals.BITS):
            options = knobs(self.goal.setting, base.with_context())
        singles = [[knob] for knob in seeded.sample(options, min(len(options), _KNOBS_AT_A_POINT))]
        statement = self.goal.statement
        if not isinstance(statement, n.Relation) or statement.sign in (Sign.EQUAL, Sign.UNEQUAL):
            return singles
        groups = [list(group) for _, group in groupby(options, key=lambda knob: knob.slot.name)]
        groups += [options] if len(groups) > 1 else []
        return [group for group in groups if 1 < len(group) <= _MOST_AT_ONCE] + singles

    def _visit(self, point: Point, held: Slot, seeded: Random) -> None:
        with self._attempt() as budget:
            mender = Mender(self.goal.setting, styles.MIXED, seeded, budget, Daring.LINEAR, held)
            self._record(sample_at(self.goal, point, mender), (styles.SIMPLE,))

    def shortfall(self) -> Obstacle | None:
        """Why the samples that agreed are not enough to call the goal tested."""
        if self.tied:
            return Obstacle("undecided", "its sides cannot be told apart at some values")
        if self.escapes:
            return Obstacle("undecided", "it fails once a sum is long enough, but at no sample")
        if not self.agreed:
            order = ("too-large", "undecided", "undefined", "unsampled")
            return min(self.obstacles, key=lambda x: (order.index(x.code), -self.obstacles[x]))
        if self.generic < ENOUGH and not self.goal.is_determined:
            return Obstacle("few-samples", "it could be evaluated only in a few special cases")
        if _has_unsampled_dependence(self.goal):
            return Obstacle("few-samples", "its random variables may depend on each other")
        return None


def _has_unsampled_dependence(goal: Goal) -> bool:
    """Dependence is sampled only between variables of one law that has no shape."""
    setting = goal.setting
    laws = [law for name, law in setting.laws.items() if name in free_names(goal.statement)]
    shaped = (Law.BERNOULLI, Law.BINOMIAL, Law.POISSON, Law.GAMMA, Law.BETA)
    for k, law in enumerate(laws):
        has_parts = isinstance(law.variable, n.Member) or not law.variable.shape.is_scalar
        if law.law in shaped and has_parts and not law.independent_parts:
            return True
        for other in laws[:k]:
            pair = {law.variable.name, other.variable.name}
            is_apart = any(pair <= {*names} for names in setting.independent)
            if not is_apart and (law.law is not other.law or law.law in shaped):
                return True
    return False


def unmeetable(hypotheses: Sequence[Statement]) -> Obstacle | None:
    """What stands in the way of a point that meets these hypotheses, if anything does."""
    while hypotheses:
        part = linked(free_names(hypotheses[0]), hypotheses) or (hypotheses[0],)
        if (obstacle := _unmeetable(part)) is not None:
            return obstacle
        hypotheses = [other for other in hypotheses if other not in part]
    return None


@lru_cache(maxsize=1024)
def _unmeetable(part: tuple[Statement, ...]) -> Obstacle | None:
    search = Search(Goal(n.TRUE, part))
    search.look(until_one_agrees=True)
    search.look_for_any()
    return None if search.agreed else search.shortfall()
