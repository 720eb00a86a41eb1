"""The search for a point where a goal fails: a quick look, and then a thorough one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import lru_cache
from random import Random
from typing import NamedTuple

from derivations.evidence.evaluation.point import Point
from derivations.evidence.evaluation.scope import Run, Scope
from derivations.evidence.evaluation.truth import Truth
from derivations.evidence.goals import Goal
from derivations.evidence.numbers import reals
from derivations.evidence.numbers.failures import NoValue, Undefined
from derivations.evidence.numbers.reals import Real
from derivations.evidence.samples import Sample, first_draw, sample_at
from derivations.evidence.sampling import lines, styles
from derivations.evidence.sampling.mend import Mender, Unmet
from derivations.evidence.sampling.moves import Knob, knobs, turned
from derivations.evidence.sampling.setting import linked
from derivations.evidence.sampling.styles import Style
from derivations.evidence.sampling.usage import Use
from derivations.limits.budget import STEPS, Budget, LimitExceeded
from derivations.terms import nodes as n
from derivations.terms.nodes import Law, Sign, Statement
from derivations.terms.walk import free_names

ENOUGH = 3
"""Generic samples, at sizes of at least 2, that it takes to call a claim tested."""

_QUICK_STEPS = 12_000
_THOROUGH_STEPS = 120_000
_THOROUGH_TRIALS = 48
_LINES = 16


class Sizing(Enum):
    APART = auto()
    """All different, from 2 up; and next time in the opposite order."""
    LEAST = auto()
    ALIKE = auto()
    ANY = auto()


class Trial(NamedTuple):
    palette: tuple[Style, ...]
    sizing: Sizing


_QUICK = (
    Trial((styles.MIXED,), Sizing.APART),
    Trial((styles.MIXED,), Sizing.APART),
    Trial((styles.POSITIVE,), Sizing.ALIKE),
    Trial((styles.NEGATIVE,), Sizing.LEAST),
    Trial((styles.FRACTIONS,), Sizing.APART),
    Trial((styles.SPARSE,), Sizing.APART),
    Trial((styles.ZEROS,), Sizing.LEAST),
    Trial((styles.LARGE,), Sizing.ANY),
)
_THOROUGH = (
    *(
        Trial((style,), sizing)
        for sizing in (Sizing.APART, Sizing.LEAST)
        for style in styles.STYLES
    ),
    *(Trial(styles.STYLES, Sizing.ANY), Trial((styles.MIXED,), Sizing.ANY)) * _THOROUGH_TRIALS,
)


class Obstacle(NamedTuple):
    """Why a point gave no evidence."""

    code: str
    reason: str = ""
    hypothesis: Statement | None = None


class Search:
    def __init__(self, goal: Goal) -> None:
        self.goal = goal
        self.failure: Sample | None = None
        self.agreed: list[Sample] = []
        self.generic = 0
        """How many of the agreeing samples are in no special position."""
        self.tied = False
        """Whether a strict relation was seen, at ordinary values, with sides that seem equal."""
        self.obstacles = Counter[Obstacle]()
        self._spent = 0
        self._trials = 0

    @property
    def is_over(self) -> bool:
        tried = self.agreed or self.tied or any(x.code != "unsampled" for x in self.obstacles)
        decided = self.goal.is_determined and tried
        return self.failure is not None or bool(decided)

    def look(self) -> None:
        self._run(_QUICK, _QUICK_STEPS, enough=1)

    def look_thoroughly(self) -> None:
        self._follow_lines(self.agreed[:3])
        self._run(_THOROUGH, self._spent + _THOROUGH_STEPS, ENOUGH)
        self._follow_lines(self.agreed[:2:-7])

    def _run(self, trials: Sequence[Trial], steps: int, enough: int) -> None:
        """Costly goals get fewer samples, though never so few that nothing is known."""
        for trial in trials:
            allowed = steps if self.generic >= enough else steps + STEPS.most // 2
            if self.is_over or self._spent > allowed:
                return
            seeded = Random(self._trials)
            wishes = self._wishes(trial, seeded)
            self._trials += 1
            with self._attempt() as budget:
                point = first_draw(self.goal, wishes, trial.palette, seeded, budget)
                mender = Mender(self.goal.setting, trial.palette[0], seeded, budget)
                self._record(sample_at(self.goal, point, mender), trial.palette)

    def _wishes(self, trial: Trial, seeded: Random) -> dict[str, int]:
        uses = self.goal.setting.uses
        extents = [name for name, use in uses.items() if use >= Use.LENGTH]
        apart = [2 + (k + self._trials // 2 * (len(extents) == 1)) % 4 for k in range(len(extents))]
        if len(extents) > 2:
            Random(self._trials // 2).shuffle(apart)
        sizes = {
            Sizing.APART: apart[:: -1 if self._trials % 2 else 1],
            Sizing.LEAST: [1] * len(extents),
            Sizing.ALIKE: [3] * len(extents),
            Sizing.ANY: seeded.choices((1, 2, 2, 3, 3, 4, 5), k=len(extents)),
        }[trial.sizing]
        wishes = dict(zip(extents, sizes, strict=True))
        for name, use in uses.items():
            if use is Use.INDEX:
                wishes[name] = seeded.randint(1, min(sizes, default=4))
                wishes[name] += trial.sizing is Sizing.ANY and seeded.choice((0, 0, 1, 2))
            elif use is Use.COUNT:
                wishes[name] = seeded.choice(seeded.choice(trial.palette).counts)
        return wishes

    @contextmanager
    def _attempt(self) -> Iterator[Budget]:
        budget = Budget()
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
        self._spent += budget.spent + 20

    def _record(self, sample: Sample, palette: Sequence[Style]) -> None:
        if sample.fails:
            self.failure = sample
        elif sample.reading.truth is Truth.SEEMS_FALSE:
            self.tied |= self.goal.is_determined or not {styles.LARGE, styles.SMALL} & {*palette}
        else:
            self.agreed.append(sample)
            self.generic += all(style.generic for style in palette) and self._is_roomy(sample)

    def _is_roomy(self, sample: Sample) -> bool:
        """Whether no array has length 1 that could be longer: there, all matrices commute."""
        setting = self.goal.setting
        for slot, value in sample.scope.run.read.items():
            if setting.uses.get(slot.name) is Use.SIZE and value < 2:
                domain = setting.domain(slot, sample.scope)
                if not domain.choices and (domain.high is None or domain.high > 2):
                    return False
        return True

    def _follow_lines(self, bases: Sequence[Sample]) -> None:
        """Moves one number at a time to each threshold of the goal, and to either side of it."""
        allowed = self._spent + _THOROUGH_STEPS // 2
        for number, base in enumerate(bases):
            seeded = Random(number)
            with self._attempt():
                options = knobs(self.goal.setting, base.with_context(), integers=True)
            for knob in seeded.sample(options, min(len(options), _LINES // 4)):
                if self.is_over or self._spent > allowed:
                    return
                stations: list[Real] = []
                with self._attempt() as budget:
                    stations += self._stations(base, knob, seeded, budget)
                for station in stations[: 4 * _LINES]:
                    if not self.is_over and self._spent <= allowed:
                        self._visit(turned(base.point, [knob], [station]), knob, seeded)

    def _visit(self, point: Point, knob: Knob, seeded: Random) -> None:
        with self._attempt() as budget:
            mender = Mender(self.goal.setting, styles.MIXED, seeded, budget, False, knob.slot)
            self._record(sample_at(self.goal, point, mender), (styles.SIMPLE,))

    def _stations(self, base: Sample, knob: Knob, seeded: Random, budget: Budget) -> list[Real]:
        statement = self.goal.statement
        bounds = [condition for condition in base.conditions if not condition.is_equation]

        def scope(x: Real) -> Scope:
            return Scope(Run(turned(base.point, [knob], [x]), budget))

        def gaps(x: Real) -> list[Real]:
            here = scope(x)
            return [gap for bound in bounds for gap in bound.gaps(here)] + own_gaps(here)

        def own_gaps(here: Scope) -> list[Real]:
            return [gap for _, gap in here.gaps(statement)]

        is_identity = isinstance(statement, n.Relation) and statement.sign is Sign.EQUAL
        numerically = not is_identity and not base.scope.run.estimated
        marks = lines.landmarks(gaps, numerically=numerically)
        found = lines.stations(marks, seeded) if marks else []
        if numerically and own_gaps(scope(knob.value)):
            found += lines.tightest(lambda x: own_gaps(scope(x))[0])
        return found

    def shortfall(self) -> Obstacle | None:
        """Why the samples that agreed are not enough to call the goal tested."""
        if self.tied:
            return Obstacle("undecided", "its sides cannot be told apart at some values")
        if not self.agreed:
            order = ("too-large", "undecided", "undefined", "unsampled")
            return min(self.obstacles, key=lambda x: (order.index(x.code), -self.obstacles[x]))
        if self.generic < ENOUGH and not self.goal.is_determined:
            return Obstacle("few-samples", "it could be evaluated only in a few special cases")
        if _has_unsampled_dependence(self.goal):
            return Obstacle("few-samples", "its random variables may depend on each other")
        return None


def _has_unsampled_dependence(goal: Goal) -> bool:
    """Dependence is sampled only between variables of one law, and not for those that count."""
    setting = goal.setting
    laws = [law for name, law in setting.laws.items() if name in free_names(goal.statement)]
    counting = (Law.BERNOULLI, Law.BINOMIAL, Law.POISSON)
    for k, law in enumerate(laws):
        has_parts = isinstance(law.variable, n.Member) or not law.variable.shape.is_scalar
        if law.law in counting and has_parts and not law.independent_parts:
            return True
        for other in laws[:k]:
            pair = {law.variable.name, other.variable.name}
            if law.law is not other.law or law.law in counting:
                if not any(pair <= {*names} for names in setting.independent):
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
    search.look()
    if not search.agreed:
        search.look_thoroughly()
    return None if search.agreed else search.shortfall()
