"""Contours of E_in about the disc and the diamond, and the arrows of the parallel condition."""

from functools import partial
from typing import Any

from derivations.output.figures.figure import BLUE, GREEN, GREY, ORANGE, RED, Axes, Figure
from derivations.output.figures.fits import Fits
from exact.options import Penalty
from exact.rationals import fraction
from exact.rounding import significant
from exact.study import Solution

Array = Any
_SLANT = 0.35
"""The cosine between the gradient and the normal that shows the three arrows well apart."""


def constraints(fits: Fits) -> Figure | None:
    """It needs two penalised weights that least squares determines, and does not leave at 0."""
    is_plane = len(fits.design.terms) - fits.free_bias == 2 and fits.penalty is Penalty.RIDGE
    if not is_plane or not fits.lam or not fits.problem.gram.det():
        return None
    if not any(fits.ridge(fits.lam)[0].weights[-2:]):
        return None
    caption = (
        f"Contours of E_in, with the disc of ridge and the diamond of the lasso at λ = "
        f"{significant(fits.lam, 6)}. At the best point of the circle, −∇E_in is along the"
        " normal. Elsewhere it has a tangent part, which leads downhill."
    )
    return Figure("constraints", caption, partial(_draw, fits), panels=2, size=(6.2, 3.6))


class _Bowl:
    """E_in in the plane of the two penalised weights, with a free bias at its best."""

    def __init__(self, fits: Fits) -> None:
        import numpy

        rows = [[float(fraction(entry)) for entry in row] for row in fits.problem.gram.tolist()]
        scales = numpy.array(list(map(float, fits.scales)))
        gram = numpy.array(rows) / numpy.outer(scales, scales)
        if fits.free_bias:
            gram = gram[1:, 1:] - numpy.outer(gram[1:, 0], gram[0, 1:]) / gram[0, 0]
        self.gram, self.bottom = gram, _point(fits.ridge(0 * fits.lam)[0])

    def height(self, points: Array) -> Array:
        offset = points - self.bottom
        return ((offset @ self.gram) * offset).sum(axis=-1)

    def downhill(self, point: Array) -> Array:
        return self.gram @ (self.bottom - point)


def _point(solution: Solution) -> Array:
    import numpy

    return numpy.array([float(weight) for weight in solution.weights[-2:]])


def _draw(fits: Fits, left: Axes, right: Axes) -> None:
    import numpy

    bowl, ridge, lasso = _Bowl(fits), *(_point(f(fits.lam)[0]) for f in (fits.ridge, fits.lasso))
    radius, corner = numpy.hypot(*ridge), abs(lasso).sum()
    reach = max(radius, corner)
    low = numpy.minimum(-reach, bowl.bottom - 0.3 * reach) - 0.1 * reach
    high = numpy.maximum(reach, bowl.bottom + 0.3 * reach) + 0.1 * reach
    middle, half = (low + high) / 2, (high - low).max() / 2
    across, up = (numpy.linspace(centre - half, centre + half, 160) for centre in middle)
    heights = bowl.height(numpy.stack(numpy.meshgrid(across, up), axis=-1))
    angles = numpy.linspace(0, 2 * numpy.pi, 200)
    shapes = (
        (left, ridge, radius * numpy.cos(angles), radius * numpy.sin(angles), "ridge"),
        (right, lasso, [corner, 0, -corner, 0], [0, corner, 0, -corner], "lasso"),
    )
    first = len(fits.design.terms) - 2
    for axes, best, xs, ys, title in shapes:
        touching, gap = numpy.sqrt(bowl.height(best)), numpy.sqrt(heights.max()) / 12
        levels = numpy.arange(touching % gap or gap, 12 * gap, gap) ** 2
        axes.contour(across, up, heights, levels, colors=GREY, linewidths=0.6)
        axes.fill(xs, ys, facecolor=f"{BLUE}26", edgecolor=BLUE, linewidth=1.5)
        axes.axhline(0, color="black", linewidth=0.4)
        axes.axvline(0, color="black", linewidth=0.4)
        axes.plot(*best, "o", color="black", markersize=5, zorder=5)
        axes.plot(*bowl.bottom, "+", color="black", markersize=8)
        _label(axes, fits.math(r"w_{LIN}"), bowl.bottom, (0, 1))
        axes.set(aspect="equal", title=title, xlabel=fits.math(f"w_{first}"))
    left.set_ylabel(fits.math(f"w_{first + 1}"))
    _label(left, fits.math("w_{REG}"), ridge, -ridge)
    _arrows(fits, left, bowl, ridge, length=0.4 * half)


def _arrows(fits: Fits, axes: Axes, bowl: _Bowl, best: Array, length: float) -> None:
    import numpy

    def arrow(start: Array, step: Array, colour: str, width: float = 1.4) -> None:
        style = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 0, "shrinkB": 0}
        axes.annotate("", start + step, start, arrowprops=style, annotation_clip=False)

    def unit(vector: Array) -> Array:
        return vector / numpy.hypot(*vector)

    def slant(point: Array) -> float:
        return float(abs(unit(bowl.downhill(point)) @ unit(point) - _SLANT))

    start, side = numpy.arctan2(best[1], best[0]), -1 if best[0] * best[1] >= 0 else 1
    angles = start + side * numpy.linspace(0.5, 2, 30)
    circle = numpy.hypot(*best) * numpy.stack([numpy.cos(angles), numpy.sin(angles)], axis=-1)
    other = min(circle, key=slant)
    downhill, normal = length * unit(bowl.downhill(other)), unit(other)
    for point, share in ((best, 0.95), (other, 1.0)):
        arrow(point, share * length * unit(bowl.downhill(point)), RED)
        arrow(point, 0.55 * share * length * unit(point), GREEN)
    arrow(other, downhill - (downhill @ normal) * normal, ORANGE)
    axes.plot(*other, "o", color="black", markersize=3, zorder=5)
    names = {RED: fits.math(r"-\nabla E_{in}"), GREEN: "normal", ORANGE: "tangent part"}
    lines = [axes.plot([], [], color=colour)[0] for colour in names]
    axes.figure.legend(lines, list(names.values()), loc="outside lower center", ncols=3)


def _label(axes: Axes, text: str, at: Array, towards: Array) -> None:
    """Beside a point, on the side that `towards` points to."""
    size = max(map(abs, towards)) or 1
    across, up = (round(part / size) for part in towards)
    axes.annotate(
        text,
        at,
        (4 * across, 4 * up),
        textcoords="offset points",
        bbox={"facecolor": "white", "alpha": 0.7, "edgecolor": "none", "pad": 0.5},
        horizontalalignment=("center", "left", "right")[across],
        verticalalignment=("center", "bottom", "top")[up],
        annotation_clip=False,
    )
