"""What the topics compute, against the figures that the lecture notes print."""

from fractions import Fraction

import pytest
import sympy

from derivations.lecture.symbols import Le
from tests.lecture.values import entries, labelled, lam, plain

x = sympy.Symbol("x")

SWEEP = {
    "0": ("2 0.5", "4.250", "0.500", "0.500"),
    "1/10": ("1.935 0.476", "3.973", "0.505", "0.637"),
    "1": ("1.5 0.333", "2.361", "0.769", "1.556"),
    "3": ("1 0.2", "1.040", "1.560", "2.600"),
    "10": ("0.462 0.083", "0.220", "2.983", "3.716"),
    "100": ("0.058 0.010", "0.003", "4.431", "4.547"),
}
NORMS = ("2", "2/3", "2/5", "2/7", "2/9", "2/11")
PRINTED = {
    "hypothesis-sets": {
        "subsets": "165",
        "count, two halves": "2",
        "count, one large": "1",
        "count, all small": "11",
        "length, two halves": "0.5",
        "length, one large": "9",
        "length, all small": "0.11",
    },
    "lagrange": {
        "gradient": "-1 -2/9",
        "pull": "1 2/9",
        "w_A": "1.537 0",
        "E_in at w_A": "0.881",
        "descent at w_A": "0.927 0.667",
        "tangent at w_A": "0 0.667",
    },
    "closed-form": {
        "gram": "3 0 0 2",
        "moment": "6 1",
        "weights of w_LIN": "2 1/2",
        "predictions of w_LIN": "1.5 2 2.5",
        "errors of w_LIN": "0.5 -1 0.5",
        "E_in of w_LIN": "1/2",
        "squared length of w_LIN": "17/4",
        "weights of w_REG": "3/2 1/3",
        "predictions of w_REG": "7/6 3/2 11/6",
        "errors of w_REG": "1/6 -3/2 -1/6",
        "E_in of w_REG": "83/108",
        "squared length of w_REG": "85/36",
        "shrinkage": "3/4 2/3",
    },
    "augmented-error": {
        **{
            f"{column} at {strength}": cell
            for strength, row in SWEEP.items()
            for column, cell in zip(("w_REG", "C", "E_in", "E_aug"), row, strict=True)
        },
        "rise at 1/10": "0.005",
        "rise at 10": "2.5",
        "limit": "4.667",
        "constrained": "1.5000 0.3333",
        "λ for C = 5": "2 0.5",
        "λ for C = 100": "2 0.5",
    },
    "legendre": {
        **{f"norm of L_{q}": norm for q, norm in enumerate(NORMS)},
        "powers 0 and 2": "2/3",
        "powers 1 and 3": "2/5",
        "small power": "0.001",
        "penalty of L_4": "33.3",
        "penalty of L_5": "142.",
    },
    "degrees-of-freedom": {
        "df at 0": "2",
        "df at 1": "17/12",
        "df at 3": "0.9",
        "df at 10": "0.40",
    },
    "regularisers": {
        "lasso at 1": "1.833 0.25",
        "lasso at 2": "5/3 0",
        "lasso at 3": "1.5 0",
        "lasso at 10": "0.333 0",
    },
    "exercises": {
        "cost at 0": "1",
        "cost at 1": "2",
        "cost at 5": "32",
        "cost at 10": "1024",
        "gram": "2 0 0 2",
        "moment": "2 2",
        "w_REG at 0": "1 1",
        "C at 0": "2",
        "E_in at 0": "0",
        "w_REG at 2": "1/2 1/2",
        "predictions": "0 1",
        "C at 2": "1/2",
        "E_in at 2": "1/2",
        "E_aug at 2": "1",
        "λ for C = 5": "1 1",
        "L2": "0.15",
        "L1": "0",
        "penalty of L_3": "8.5",
        "hessian": "2 0 0 4/3",
    },
}


def is_printed_as(value, numeral):
    """Exactly, unless the numeral has a decimal point: then to its last digit."""
    _, point, places = numeral.partition(".")
    allowed = sympy.Rational(1, 2 * 10 ** len(places)) if point else 0
    return abs(value - sympy.Rational(Fraction(numeral))) <= allowed


@pytest.mark.parametrize("topic", PRINTED)
def test_numbers(topic):
    for label, printed in PRINTED[topic].items():
        pairs = zip(entries(topic, label), printed.split(), strict=True)
        assert all(is_printed_as(*pair) for pair in pairs), label


@pytest.mark.parametrize(
    ("topic", "label", "printed"),
    [
        ("closed-form", "path", [6 / (3 + lam), 1 / (2 + lam)]),
        ("augmented-error", "radius", [36 / (3 + lam) ** 2 + 1 / (2 + lam) ** 2]),
        ("degrees-of-freedom", "df", [3 / (3 + lam) + 2 / (2 + lam)]),
        ("regularisers", "w_0 falls", [2 - lam / 6]),
        ("regularisers", "w_1 falls", [(2 - lam) / 4]),
        ("exercises", "radius", [8 / (2 + lam) ** 2]),
        ("legendre", "L_1", [x]),
        ("legendre", "L_2", [(3 * x**2 - 1) / 2]),
        ("legendre", "L_3", [(5 * x**3 - 3 * x) / 2]),
        ("legendre", "L_4", [(35 * x**4 - 30 * x**2 + 3) / 8]),
    ],
)
def test_formulas(topic, label, printed):
    for computed, expected in zip(entries(topic, label), printed, strict=True):
        assert sympy.cancel(computed - expected) == 0


@pytest.mark.parametrize(
    ("topic", "label", "printed"),
    [
        ("augmented-error", "λ for C = 3", "about 0.556"),
        ("augmented-error", "λ for C = 2", "about 1.341"),
        ("augmented-error", "λ for C = 1", "about 3.118"),
        ("exercises", "λ for C = 8/9", "a λ of 1"),
        ("regularisers", "w_0 falls", "λ = 12"),
        ("regularisers", "w_1 falls", "λ = 2"),
        ("hypothesis-sets", "membership, two halves", ": in H₂′, in H(1)"),
        ("hypothesis-sets", "membership, one large", ": in H₂′, not in H(1)"),
        ("hypothesis-sets", "membership, all small", ": not in H₂′, in H(1)"),
    ],
)
def test_conclusions(topic, label, printed):
    assert labelled(topic, label).reason.endswith(printed)


def test_the_steepest_slope_at_lambda_10():
    bound = labelled("degrees-of-freedom", "gentle").statement
    assert isinstance(bound, Le)
    assert is_printed_as(sympy.sqrt(plain(bound.args[1].args[0])), "0.47")


@pytest.mark.parametrize(
    "cases", [("σ² = 0", "σ² = 1/4", "σ² = 1/2"), ("σ² = 0", "Q_f = 6", "Q_f = 10")]
)
def test_the_best_lambda_starts_at_0_and_rises_with_the_noise(cases):
    best = [Fraction(labelled("noise", case).reason.split()[-1]) for case in cases]
    assert 0 == best[0] < best[1] < best[2]
