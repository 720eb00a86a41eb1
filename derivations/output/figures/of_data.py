"""The figures of a data set: its constraints, paths, errors and fitted curves."""

from fractions import Fraction
from functools import partial
from math import log

from derivations.output.figures.constraints import constraints
from derivations.output.figures.figure import GREY, Axes, Figure, as_text, legend_beside
from derivations.output.figures.fits import Fits
from exact import legendre
from exact.rounding import significant

_MOST_NAMED = 9
_MOST_POINTS = 2000
_CURVE_POINTS = 160


def figures_of(fits: Fits) -> list[Figure]:
    """Those that apply."""
    found = (constraints(fits), curves(fits), paths(fits), errors(fits))
    return [figure for figure in found if figure]


def paths(fits: Fits) -> Figure | None:
    if len(fits.design.terms) <= fits.free_bias:
        return None
    caption = (
        "The weights as λ grows. Ridge changes them smoothly. The lasso moves them along"
        " straight lines, and at each dotted knot one reaches or leaves 0."
    )
    return Figure("paths", caption, partial(_paths, fits), panels=2, size=(6.4, 2.9))


def errors(fits: Fits) -> Figure:
    tested = " and on the test rows" if fits.design.test else ""
    caption = f"The mean squared error of ridge on the training rows{tested}, against ln λ."
    return Figure("errors", caption, partial(_errors, fits), size=(4.6, 2.8))


def curves(fits: Fits) -> Figure | None:
    """It needs one feature, so that a fit is a curve."""
    if len(fits.sample.features) != 1 or len(set(*fits.sample.features.values())) < 2:
        return None
    caption = "The fitted curve at several strengths: a larger λ gives a flatter one."
    return Figure("fits", caption, partial(_curves, fits))


def _paths(fits: Fits, left: Axes, right: Axes) -> None:
    knots = fits.lasso()
    ends = [float(knot.lam or 0) for knot in knots]
    shown = range(fits.free_bias, len(fits.design.terms))
    lines = []
    for j in shown:
        ridge = [float(solution.weights[j]) for solution in fits.sweep]
        lines += left.plot(list(map(log, fits.strengths)), ridge)
        lasso = [float(knot.weights[j]) for knot in knots]
        right.plot([1.1 * ends[0] or 1, *ends], [lasso[0], *lasso])
    for end in ends[:-1]:
        right.axvline(end, color=GREY, linewidth=0.6, linestyle=":", zorder=0)
    right.sharey(left)
    scale = "standardised " if fits.design.scaling else ""
    left.set(title="ridge", xlabel=fits.math(r"\ln \lambda"), ylabel=f"{scale}weight")
    right.set(title="lasso", xlabel=fits.math(r"\lambda"))
    for axes in (left, right):
        axes.axhline(0, color="black", linewidth=0.4, zorder=0)
    if len(shown) <= _MOST_NAMED:
        legend_beside(left, lines, [as_text(fits.design.terms[j].name) for j in shown])


def _errors(fits: Fits, axes: Axes) -> None:
    across = list(map(log, fits.strengths))
    axes.plot(across, [float(solution.e_in) for solution in fits.sweep], label="training")
    if fits.design.test:
        test = [float(solution.test_error or 0) for solution in fits.sweep]
        (line,) = axes.plot(across, test, label="test")
        least = test.index(min(test))
        axes.plot(across[least], test[least], "o", color=line.get_color(), markersize=4)
        axes.set_ylim(top=min(axes.get_ylim()[1], 2 * test[-1]) or None)
    axes.set(xlabel=fits.math(r"\ln \lambda"), ylabel="mean squared error")
    axes.set_ylim(bottom=0)
    axes.legend()


def _curves(fits: Fits, axes: Axes) -> None:
    design, sample = fits.design, fits.sample
    ((name, inputs),) = sample.features.items()
    low, high = min(inputs), max(inputs)
    grid = [low + (high - low) * Fraction(k, _CURVE_POINTS) for k in range(_CURVE_POINTS + 1)]
    rows = legendre.features(grid, len(design.terms) - 1, design.basis)
    rows = design.scaling.centre(rows) if design.scaling else rows
    lam = fits.lam or Fraction(1)
    spread = 100 if len(design.terms) > 3 else 10
    lams = (Fraction(0), lam, lam * spread)
    lines, labels = [], []
    for strength, solution in zip(lams, fits.ridge(*lams), strict=True):
        weights = [float(w) / float(s) for w, s in zip(solution.weights, fits.scales, strict=True)]
        heights = [sum(w * float(z) for w, z in zip(weights, row, strict=True)) for row in rows]
        lines += axes.plot(list(map(float, grid)), heights)
        labels.append(fits.math(r"\lambda") + f" = {significant(strength, 3)}")
    points = list(zip(inputs, sample.target, sample.training, strict=True))
    points = points[:: len(points) // _MOST_POINTS + 1]
    for is_training, label, face in ((True, "training", "black"), (False, "test", "none")):
        if chosen := [(float(x), float(y)) for x, y, flag in points if flag == is_training]:
            size = 4 if len(chosen) < 30 else 2.5
            style = {"color": "black" if is_training else GREY, "mfc": face, "markersize": size}
            lines += axes.plot(*zip(*chosen, strict=True), "o", **style)
            labels.append(label)
    bottom, top = float(min(sample.target)), float(max(sample.target))
    margin, (lowest, highest) = (top - bottom) / 2 or 1, axes.get_ylim()
    axes.set_ylim(max(lowest, min(bottom - margin, 0)), min(highest, max(top + margin, 0)))
    axes.set(xlabel=as_text(name), ylabel=as_text(sample.target_name))
    legend_beside(axes, lines, labels)
