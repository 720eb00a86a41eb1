"""The figures of the lectures, and the topic that each belongs to."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import partial

import exact
from derivations.documents.datasets import EXAMPLE
from derivations.lecture.topics import noise
from derivations.output.figures import of_data
from derivations.output.figures.constraints import constraints
from derivations.output.figures.figure import GREY, Axes, Figure, legend_beside
from derivations.output.figures.fits import Fits
from exact.design import Design, Sample
from exact.options import Basis

Rename = Callable[[str], str]

_TRAINING_NOISE = (2, -4, 3, 1, -3, 4, -2, -3, 3, -1, 2)
_TEST_NOISE = (-3, 1, 4, -2, 0, 3, -4, 2, -1)
"""In tenths, and made up: the lectures' plots come without their data."""


def figures_of(topic: str, rename: Rename) -> list[Figure]:
    three, wiggly = _three_points(rename), _noisy_cubic(rename)
    makers: dict[str, tuple[Callable[[], Figure | None], ...]] = {
        "lagrange": (partial(constraints, three),),
        "closed-form": (partial(_on_the_cubic, of_data.curves, wiggly),),
        "augmented-error": (partial(_on_the_cubic, of_data.errors, wiggly),),
        "legendre": (_legendre,),
        "regularisers": (partial(_threshold, three), partial(of_data.paths, three)),
        "noise": (partial(_noise, three),),
    }
    return [figure for make in makers.get(topic, ()) if (figure := make())]


def _three_points(rename: Rename) -> Fits:
    design = Design.of(EXAMPLE.sample, 1, Basis.MONOMIAL, None)
    return Fits(EXAMPLE.sample, design, Fraction(3), rename=rename)


def _noisy_cubic(rename: Rename) -> Fits:
    inputs = [Fraction(k, 5) for k in range(-5, 6)] + [Fraction(k, 18) for k in range(-17, 19, 2)]
    errors = (*_TRAINING_NOISE, *_TEST_NOISE, *_TEST_NOISE)
    targets = (3 * x**3 - 2 * x + Fraction(e, 10) for x, e in zip(inputs, errors, strict=True))
    training = tuple(k < len(_TRAINING_NOISE) for k in range(len(inputs)))
    sample = Sample({"x": tuple(inputs)}, "y", tuple(targets), training)
    design = Design.of(sample, 10, Basis.MONOMIAL, None)
    return Fits(sample, design, Fraction(1, 100), rename=rename, decades=range(-8, 2))


def _on_the_cubic(make: Callable[[Fits], Figure | None], fits: Fits) -> Figure | None:
    about = " The model is a polynomial of order 10, fitted to eleven noisy points of a cubic."
    return (figure := make(fits)) and replace(figure, caption=figure.caption + about)


def _between(low: int, high: int, steps: int = 120) -> list[Fraction]:
    return [low + Fraction(k * (high - low), steps) for k in range(steps + 1)]


def _legendre() -> Figure:
    def draw(axes: Axes) -> None:
        grid = _between(-1, 1)
        values = exact.legendre.features(grid, 5)
        lines = axes.plot(list(map(float, grid)), [list(map(float, row)) for row in values])
        axes.axhline(0, color="black", linewidth=0.4, zorder=0)
        axes.set(xlabel="$x$", xticks=[-1, 0, 1], yticks=[-1, 0, 1])
        legend_beside(axes, lines, [f"$L_{q}$" for q in range(len(lines))])

    return Figure("legendre", "The Legendre polynomials L₀ to L₅.", draw, size=(5.0, 2.8))


def _threshold(fits: Fits) -> Figure:
    def draw(axes: Axes) -> None:
        grid = _between(-2, 2, steps=8)
        across = list(map(float, grid))
        axes.plot(across, across, color=GREY, linewidth=0.8, linestyle="--", label="no penalty")
        for solve, label in ((exact.ridge, "ridge: scaled"), (exact.lasso, "lasso: thresholded")):
            weights = [float(solve([[1]], [m], 1).weights[0]) for m in grid]
            axes.plot(across, weights, label=label)
        axes.axhline(0, color="black", linewidth=0.4, zorder=0)
        axes.set(xlabel=f"least-squares weight {fits.math('m')}", ylabel="regularised weight")
        axes.legend()

    caption = "The soft threshold beside the shrinkage of ridge, at unit curvature and strength."
    return Figure("threshold", caption, draw, size=(4.2, 3.0))


def _noise(fits: Fits) -> Figure:
    def draw(axes: Axes) -> None:
        grid, lines, labels = _between(0, 3), [], []
        for variance in noise.VARIANCES:
            curve = exact.expected_e_out(noise.INPUTS, noise.DEGREE, noise.SMOOTH_TARGET, variance)
            lines += axes.plot(list(map(float, grid)), [float(curve(lam)) for lam in grid])
            labels.append(fits.math(r"\sigma^2") + f" = {variance}")
            if (best := curve.minimiser()) is not None:
                point = float(best), float(curve(best))
                axes.plot(*point, "o", color=lines[-1].get_color(), markersize=4, clip_on=False)
        axes.set(xlabel=fits.math(r"\lambda"), ylabel=f"expected {fits.math('E_{out}')}")
        axes.set_ylim(bottom=0)
        legend_beside(axes, lines, labels)

    caption = "The expected error against λ at three noise levels, each with its lowest point."
    return Figure("noise", caption, draw, size=(5.2, 2.8))
