"""What each figure plots, read back from its lines."""

import math
from fractions import Fraction

import pytest
from matplotlib.figure import Figure as Sheet

from derivations.lecture.topics import NAMES
from derivations.output.figures import of_data, of_topics
from derivations.output.figures.fits import Fits
from exact.design import Design, Sample
from exact.options import Basis

OF_TOPICS = {figure.name: figure for name in NAMES for figure in of_topics.figures_of(name, str)}


def panels(figure):
    axes = Sheet().subplots(1, figure.panels, squeeze=False)[0]
    figure.draw(*axes)
    return axes


def points(line):
    return dict(line.get_xydata().tolist())


def fits(features, target, degree=1, **options):
    columns = {name: tuple(map(Fraction, values)) for name, values in features.items()}
    sample = Sample(columns, "y", tuple(map(Fraction, target)), (True,) * len(target))
    return Fits(sample, Design.of(sample, degree, Basis.MONOMIAL, None), Fraction(1), **options)


def test_the_optima_lie_on_the_disc_and_at_the_corner():
    disc, diamond = panels(OF_TOPICS["constraints"])
    assert {1: 0.2} in map(points, disc.lines)
    assert {1.5: 0} in map(points, diamond.lines)
    arrows = [t for t in disc.texts if t.arrow_patch is not None]
    downhill, normal, away, outward, tangent = (
        complex(*arrow.xy) - complex(*arrow.xyann) for arrow in arrows
    )
    assert (downhill / normal).imag == pytest.approx(0)
    assert (tangent / outward).real == pytest.approx(0)
    assert ((away - tangent) / outward).imag == pytest.approx(0)


def test_the_paths_of_the_three_points():
    ridge, lasso = panels(OF_TOPICS["paths"])
    for ln_lam, weight in points(ridge.lines[0]).items():
        assert weight == pytest.approx(6 / (math.exp(ln_lam) + 3))
    assert points(lasso.lines[1]).items() >= {12: 0, 2: 0, 0: 0.5}.items()


def test_the_training_error_rises_and_the_test_error_dips():
    training, test, _ = (list(points(k).values()) for k in panels(OF_TOPICS["errors"])[0].lines)
    assert training == sorted(training)
    assert test[0] > 3 * min(test) < test[-1]


def test_the_soft_threshold_and_the_legendre_polynomials():
    _, ridge, lasso, _ = map(points, panels(OF_TOPICS["threshold"])[0].lines)
    assert (ridge[2], lasso[2], lasso[0.5], lasso[-1]) == (1, 1.5, 0, -0.5)
    assert points(panels(OF_TOPICS["legendre"])[0].lines[2])[0.5] == -0.125


def test_more_noise_moves_the_lowest_point_right():
    best = [next(iter(points(line))) for line in panels(OF_TOPICS["noise"])[0].lines[1::2]]
    assert 0 == best[0] < best[1] < best[2]


def test_the_unpenalised_curve_passes_through_the_data():
    curve = points(panels(of_data.curves(fits({"x": [0, 1, 2]}, [1, 0, 3], degree=2)))[0].lines[0])
    assert [curve[0], curve[1], curve[2]] == pytest.approx([1, 0, 3])


@pytest.mark.parametrize(
    ("data", "names"),
    [
        (fits({"x": [0, 1, 2]}, [1, 0, 3]), "constraints fits paths errors"),
        (fits({"x": [0, 1, 2]}, [1, 0, 3], free_bias=True), "fits paths errors"),
        (
            fits({"a": [0, 1, 2], "b": [1, 0, 0]}, [1, 0, 3], free_bias=True),
            "constraints paths errors",
        ),
        (fits({"x": [1, 1]}, [0, 0]), "paths errors"),
        (fits({r"_$\bad{$": [0, 1]}, [0, 0]), "fits paths errors"),
    ],
)
def test_the_figures_that_apply_can_be_drawn(data, names):
    figures = of_data.figures_of(data)
    assert [figure.name for figure in figures] == names.split()
    assert all(b"<svg" in figure.render("svg") for figure in figures)


@pytest.mark.parametrize("kind", ["svg", "pdf"])
def test_a_figure_is_the_same_every_time(kind):
    assert OF_TOPICS["threshold"].render(kind) == OF_TOPICS["threshold"].render(kind)
