"""What every format of a fit says alike: its quantities, its digits and its caveats."""

from collections.abc import Callable
from fractions import Fraction
from itertools import compress, pairwise
from typing import NamedTuple

from derivations.documents.datasets import Dataset
from exact.irrationals import Real, settle
from exact.options import Basis
from exact.rounding import significant
from exact.standardising import ROOT_DIGITS
from exact.study import Solution, Study


class Quantity(NamedTuple):
    key: str
    label: str
    of: Callable[[Solution], Real | None]


_QUANTITIES = (
    Quantity("lambda", "λ", lambda solution: solution.lam),
    Quantity("omega", "Ω(w)", lambda solution: solution.omega),
    Quantity("e_in", "E_in", lambda solution: solution.e_in),
    Quantity("e_aug", "E_aug", lambda solution: solution.e_aug),
    Quantity("degrees_of_freedom", "effective df", lambda solution: solution.degrees_of_freedom),
    Quantity("test_error", "test error", lambda solution: solution.test_error),
)


def quantities(solution: Solution) -> dict[Quantity, Real]:
    """Those that apply, which are the same for every solution of a study."""
    return {each: value for each in _QUANTITIES if (value := each.of(solution)) is not None}


def digits_of(value: Real, digits: int) -> str:
    return settle(value, lambda end: significant(end, digits))


def event(study: Study, solution: Solution) -> str:
    """What happens at a knot of the lasso path."""
    if solution.change is None:
        return ""
    moves = (("in", solution.change.entered), ("out", solution.change.left))
    terms = study.design.terms
    return "; ".join(
        f"{word}: {', '.join(terms[j].name for j in moved)}" for word, moved in moves if moved
    )


def notes(dataset: Dataset, study: Study) -> list[str]:
    found = list(dataset.notes)
    if study.design.basis is Basis.LEGENDRE:
        found += [
            f"{name} leaves [−1, 1], where the Legendre polynomials are orthogonal."
            for name, values in dataset.sample.features.items()
            if max(map(abs, values)) > 1
        ]
    for name, values in dataset.sample.features.items():
        if all(a == b for a, b in pairwise(compress(values, dataset.sample.training))):
            found.append(f"{name} is constant on the training rows, so it is a second intercept.")
    if not all(solution.unique for solution in study.solutions):
        found.append(
            "Where a fit is not unique, other weights do exactly as well on the training rows."
        )
    if study.request.budgets and any(s.lam == Fraction(0) for s in study.solutions):
        found.append("λ = 0 means that least squares already meets the constraint.")
    if study.design.scaling:
        found.append(_standardising(study))
    return found


def _standardising(study: Study) -> str:
    if not study.rounded_scale:
        return "Weights are those of the standardised columns. Every digit is correctly rounded."
    rounded = f"The L1 penalty needs the standard deviations, rounded here to {ROOT_DIGITS} digits"
    if study.certified_places is None:
        return f"{rounded}. The columns are dependent, so the effect on the weights has no bound."
    return f"{rounded}. At each λ, that moves no weight by more than 1e-{study.certified_places}."
