"""Four quizzes and five self-checks, with their answers."""

from fractions import Fraction

import exact
from derivations.lecture import (
    Abs,
    ArgMin,
    Define,
    Derivation,
    Eq,
    Filled,
    Inner,
    Invertible,
    Ne,
    Norm,
    Remark,
    Scalar,
    Sqrt,
    Step,
    Unit,
)
from derivations.lecture.topics.augmented_error import EXCHANGE, MINIMUM, SHORTER
from derivations.lecture.topics.closed_form import BOWL
from derivations.lecture.topics.legendre import in_powers, penalty_in_powers
from derivations.lecture.topics.regression import (
    C,
    E_aug,
    E_in,
    Example,
    Z,
    lam,
    mu,
    q,
    radius,
    w,
    w_lin,
    worked,
    x,
)
from exact.examples import LineData

Q = Scalar("Q", integer=True, nonnegative=True)

IN_THE_UNIT_BALL = Derivation(
    "Quiz: which of four vectors of length Q + 1 is outside H(1)?",
    steps=(
        Step(Norm(Filled(0, Q + 1)) ** 2 <= 1, "the zero vector is inside", "Its length is 0."),
        Step(Eq(Norm(Unit(Q + 1, 1)) ** 2, 1), "a single 1 is on the boundary", "One square."),
        Step(
            Eq(Norm(Filled(Sqrt(1 / (Q + 1)), Q + 1)) ** 2, 1),
            "so is the same length, spread evenly",
            "There are Q + 1 equal squares.",
        ),
        Step(
            Eq(Norm(Filled(1, Q + 1)) ** 2, Q + 1),
            "the vector of ones",
            "Count its entries.",
            label="ones",
        ),
        Step(
            Norm(Filled(1, Q + 1)) ** 2 > 1,
            "it is the one outside, unless it has a single entry",
            "Compare Q + 1 with 1.",
            assuming=(Q >= 1,),
            using=("ones",),
        ),
    ),
)

SAME_AS_LINEAR = Derivation(
    "Quiz: when is w_REG equal to w_LIN?",
    hypotheses=(Invertible(Z.T * Z),),
    steps=(
        Step(Eq(ArgMin(E_aug(w, 0), w), w_lin), "at λ = 0", "E_aug is then E_in."),
        Step(
            Eq(ArgMin(E_in(w), w), w_lin), "with no bound on the weights", "Nothing is ruled out."
        ),
        Step(
            Eq(ArgMin(E_in(w), w, Norm(w) ** 2 <= C), w_lin),
            "and with any bound that w_LIN meets",
            "The best of all is feasible.",
            assuming=(Norm(w_lin) ** 2 <= C,),
        ),
    ),
)

EFFECTIVE_DIMENSION = Derivation(
    "Quiz and self-check: what does a larger λ do to the effective VC dimension?",
    hypotheses=(lam > 0, mu > 0),
    steps=(
        BOWL,
        MINIMUM,
        EXCHANGE,
        SHORTER,
        Step(
            Inner(w, w) <= radius(lam),
            "so the set in use at the larger strength lies inside the other",
            "Chain the two bounds.",
            assuming=(mu > lam, Inner(w, w) <= radius(mu)),
            using=("shorter",),
        ),
        Remark(
            "A subset shatters no more points than its set, so d_EFF does not rise. The VC"
            " dimension of the whole set stays as it is, but ignores how the algorithm chooses."
        ),
    ),
)

cost = Define("c", 2**q * x**2, q, x)

DOUBLING = Derivation(
    "Quiz: what does the penalty Σ 2^q w_q² prefer?",
    steps=(
        Step(
            cost(q + 1, x) > cost(q, x),
            "low orders: the same weight costs more at each higher one, odd or even",
            "The factor doubles.",
            assuming=(Ne(x, 0),),
        ),
        *(
            worked(
                cost(order, 1),
                exact.doubling(order)[-1],
                f"the cost of a weight 1 at order {order}",
                "Double that many times.",
                f"cost at {order}",
            )
            for order in (0, 1, 5, 10)
        ),
    ),
)

QUIZZES = (IN_THE_UNIT_BALL, SAME_AS_LINEAR, EFFECTIVE_DIMENSION, DOUBLING)

TWO = Example(LineData(x=(-1, 1), y=(0, 2)))

TWO_POINTS = Derivation(
    "Self-checks: the points (−1, 0) and (1, 2), from λ and from C",
    steps=(
        *TWO.moments(),
        *TWO.sweep_row(0),
        *TWO.sweep_row(2),
        worked(
            TWO.Z * TWO.w_reg(2),
            TWO.ridge(2).predict(TWO.data.Z),
            "the predictions at λ = 2",
            "Each is w₀ + w₁x.",
            "predictions",
        ),
        TWO.radius_by_lambda(),
        TWO.strength_for(Fraction(8, 9)),
        TWO.strength_for(5),
    ),
)

CENTRE = Fraction(3, 10)

ONE_WEIGHT = Derivation(
    "Self-check: one weight, drawn to 3/10",
    steps=(
        worked(
            ArgMin((x - CENTRE) ** 2 + x**2, x),
            exact.ridge([[1]], [CENTRE], 1).weights[0],
            "L2 halves it",
            "Set the derivative to 0.",
            "L2",
        ),
        worked(
            ArgMin((x - CENTRE) ** 2 + Abs(x), x),
            exact.lasso([[1]], [CENTRE], 1).weights[0],
            "L1 removes it",
            "Find the sign of the derivative on each side of 0.",
            "L1",
        ),
    ),
)

CUBIC = Derivation("Self-check: L₃ in the two bases", steps=(in_powers(3), penalty_in_powers(3)))

SELF_CHECKS = (TWO_POINTS, ONE_WEIGHT, CUBIC)
