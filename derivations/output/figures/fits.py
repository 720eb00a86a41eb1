"""The exact fits behind the figures of one data set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import log10
from typing import Self

from derivations.output.fit_wording import digits_of
from exact.design import Design, Sample
from exact.options import Penalty
from exact.problem import Problem
from exact.rationals import fraction
from exact.study import Request, Solution, Study, study

_STEPS_IN_A_DECADE = (10, 16, 25, 40, 63)
_MANY_WEIGHTS = 40
_QUADRATIC = (Penalty.RIDGE, Penalty.ODD, Penalty.DOUBLING)


@dataclass(frozen=True)
class Fits:
    sample: Sample
    design: Design
    lam: Fraction
    """The strength to show, where a figure shows one."""
    free_bias: bool = False
    penalty: Penalty = Penalty.RIDGE
    """One of the quadratic penalties."""
    rename: Callable[[str], str] = str
    decades: range | None = None
    """The powers of ten that λ runs through; else some that suit the size of the data."""

    @classmethod
    def of(cls, sample: Sample, fitted: Study) -> Self:
        """With the penalty of a study if it is quadratic, and its first λ if it was given one."""
        request = fitted.request
        is_given = request.lams or request.budgets
        lams = [s.lam for s in fitted.solutions if is_given and s.lam]
        lam = Fraction(digits_of(lams[0], 6)) if lams else Fraction(1)
        penalty = request.penalty if request.penalty in _QUADRATIC else Penalty.RIDGE
        return cls(sample, fitted.design, lam, request.free_bias, penalty)

    def math(self, latex: str) -> str:
        return f"${self.rename(latex)}$"

    def ridge(self, *lams: Fraction) -> Sequence[Solution]:
        return study(self.design, Request(self.penalty, lams, free_bias=self.free_bias)).solutions

    def lasso(self, *lams: Fraction) -> Sequence[Solution]:
        """Without a strength, at every knot."""
        return study(self.design, Request(Penalty.LASSO, lams, free_bias=self.free_bias)).solutions

    @cached_property
    def problem(self) -> Problem:
        return Problem.of(*self.design.training)

    @cached_property
    def scales(self) -> tuple[Fraction, ...]:
        """What each column is divided by, to be standardised."""
        scaling = self.design.scaling
        return scaling.deviations if scaling else (Fraction(1),) * self.problem.width

    @cached_property
    def strengths(self) -> list[Fraction]:
        """Evenly spaced in ln λ, from where the penalty does nothing to where it leaves nothing."""
        gram = self.problem.gram
        squares = [fraction(gram[j, j]) / s**2 for j, s in enumerate(self.scales) if gram[j, j]]
        low, high = (round(_log10(end)) for end in (min(squares), max(squares)))
        is_polynomial = any(term.order > 2 for term in self.design.terms)
        decades = self.decades or range(low - (8 if is_polynomial else 4), high + 2)
        steps = _STEPS_IN_A_DECADE[: 1 if len(squares) > _MANY_WEIGHTS or len(decades) > 30 else 5]
        return [Fraction(step, 10) * Fraction(10) ** power for power in decades for step in steps]

    @cached_property
    def sweep(self) -> Sequence[Solution]:
        return self.ridge(*self.strengths)


def _log10(value: Fraction) -> float:
    return log10(value.numerator) - log10(value.denominator)
