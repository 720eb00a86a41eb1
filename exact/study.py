"""One penalty fitted to a design at several strengths, with all that is reported of each fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import assert_never

from exact.design import Design
from exact.functions import RationalFunction
from exact.irrationals import Algebraic, Real
from exact.l1 import Change, elastic_net, lasso_path
from exact.l2 import degrees_of_freedom, ridge
from exact.l2_path import RidgePath, ridge_path
from exact.options import Penalty
from exact.penalties import doubling, odd_powers
from exact.problem import Fit
from exact.subsets import best_subset, refuse_too_many

PATH_POINTS = tuple(map(Fraction, ("1000", "100", "10", "1", "1/10", "1/100", "0")))
"""Where a ridge path, which has no knots, is tabulated."""


@dataclass(frozen=True)
class Request:
    """Fit at each of `lams`, or under each constraint Ω(w) ≤ C in `budgets`, or else the path."""

    penalty: Penalty
    lams: tuple[Fraction, ...] = ()
    budgets: tuple[Fraction, ...] = ()
    l1_ratio: Fraction = Fraction(1)
    free_bias: bool = False


@dataclass(frozen=True)
class Solution:
    """As a `Fit`, but standardised if the design is, and with None for what does not apply."""

    lam: Real | None
    weights: tuple[Real, ...]
    omega: Real | None
    e_in: Real
    e_aug: Real | None
    test_error: Real | None
    unique: bool
    degrees_of_freedom: Real | None = None
    change: Change | None = None


@dataclass(frozen=True)
class Study:
    design: Design
    request: Request
    solutions: tuple[Solution, ...]
    functions: tuple[RationalFunction, ...] = ()
    """The weights of a ridge path; if the design is standardised, those of the centred columns."""
    rounded_scale: bool = False
    """Whether standard deviations had to be rounded, so that `certified_places` applies."""
    certified_places: int | None = None


def study(design: Design, request: Request) -> Study:
    orders = [term.order for term in design.terms]
    match request.penalty:
        case Penalty.NONE:
            penalty = _scaled(design, [1] * len(orders))  # It chooses among equal fits.
            fit = ridge(*design.training, 0, penalty=penalty, free_bias=request.free_bias)
            plain = replace(_solution(design, fit), lam=None, omega=None, e_aug=None)
            return Study(design, request, (plain,))
        case Penalty.RIDGE:
            return _quadratic(design, request, [1] * len(orders))
        case Penalty.ODD:
            return _quadratic(design, request, [odd_powers(q)[q] for q in orders])
        case Penalty.DOUBLING:
            return _quadratic(design, request, [doubling(q)[q] for q in orders])
        case Penalty.LASSO | Penalty.ELASTIC_NET:
            return _sparse(design, request)
        case Penalty.SUBSET:
            return _subsets(design, request)
        case _:
            assert_never(request.penalty)


def _scaled(design: Design, factors: Sequence[int]) -> list[Fraction]:
    variances = design.scaling.variances if design.scaling else [Fraction(1)] * len(factors)
    return [factor * variance for factor, variance in zip(factors, variances, strict=True)]


def _solution(design: Design, fit: Fit) -> Solution:
    return Solution(
        lam=fit.lam,
        weights=design.scaling.standardised(fit.weights) if design.scaling else fit.weights,
        omega=fit.omega,
        e_in=fit.e_in,
        e_aug=fit.e_aug,
        test_error=fit.error(*design.test) if design.test else None,
        unique=fit.unique,
    )


def _quadratic(design: Design, request: Request, factors: Sequence[int]) -> Study:
    Z, y = design.training
    penalty, free_bias = _scaled(design, factors), request.free_bias
    path = ridge_path(Z, y, penalty=penalty, free_bias=free_bias)

    def at(lam: Fraction | Algebraic) -> Solution:
        if isinstance(lam, Algebraic):
            unique = ridge(Z, y, 1, penalty=penalty, free_bias=free_bias).unique  # As at any λ > 0.
            return _at_irrational(design, path, lam, unique)
        fit = ridge(Z, y, lam, penalty=penalty, free_bias=free_bias)
        freedom = degrees_of_freedom(Z, lam, penalty=penalty, free_bias=free_bias)
        return replace(_solution(design, fit), degrees_of_freedom=freedom)

    if lams := [*request.lams, *map(path.lam_for, request.budgets)]:
        return Study(design, request, tuple(map(at, lams)))
    return Study(design, request, tuple(map(at, PATH_POINTS)), functions=path.weights)


def _at_irrational(design: Design, path: RidgePath, lam: Algebraic, unique: bool) -> Solution:
    return Solution(
        lam=lam,
        weights=(
            design.scaling.standardised_at(path.weights, lam)
            if design.scaling
            else tuple(weight(lam) for weight in path.weights)
        ),
        omega=path.omega(lam),
        e_in=path.e_in(lam),
        e_aug=path.e_aug(lam),
        test_error=path.error(*design.test)(lam) if design.test else None,
        unique=unique,
        degrees_of_freedom=path.degrees_of_freedom(lam),
    )


def _sparse(design: Design, request: Request) -> Study:
    Z, y = design.training
    scaling, free_bias, ratio = design.scaling, request.free_bias, request.l1_ratio
    l1, l2 = (scaling.deviations, scaling.variances) if scaling else (None, None)
    changes: dict[Fraction, Change] = {}
    if request.lams:  # With all of its share in L1, the elastic net is the lasso.
        fits = [
            elastic_net(Z, y, lam, ratio, l1_penalty=l1, l2_penalty=l2, free_bias=free_bias)
            for lam in request.lams
        ]
    else:
        path = lasso_path(Z, y, penalty=l1, free_bias=free_bias)
        fits = [path.constrained(budget) for budget in request.budgets]
        if not fits:
            fits, changes = list(path.knots), {change.lam: change for change in path.changes}
    solutions = tuple(replace(_solution(design, fit), change=changes.get(fit.lam)) for fit in fits)
    if scaling is None:
        return Study(design, request, solutions)
    places = scaling.certified_places(Z, y, fits, l1_ratio=ratio, free_bias=free_bias)
    return Study(design, request, solutions, rounded_scale=True, certified_places=places)


def _subsets(design: Design, request: Request) -> Study:
    candidates = len(design.terms) - request.free_bias
    sizes = [int(budget) for budget in request.budgets] or list(range(candidates + 1))
    refuse_too_many(candidates, sizes)
    fits = (best_subset(*design.training, size, free_bias=request.free_bias) for size in sizes)
    solutions = (replace(_solution(design, fit), lam=None, e_aug=None) for fit in fits)
    return Study(design, request, tuple(solutions))
