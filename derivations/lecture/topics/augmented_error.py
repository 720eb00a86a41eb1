"""Minimising E_aug is minimising E_in in a ball, and a larger λ is a smaller ball."""

from fractions import Fraction

import sympy

import exact
from derivations.lecture import (
    ArgMin,
    At,
    Derivation,
    Derivative,
    Eq,
    Filled,
    Gradient,
    Inner,
    Inverse,
    Invertible,
    Limit,
    Ne,
    Norm,
    Step,
    Topic,
)
from derivations.lecture.topics.closed_form import BOWL
from derivations.lecture.topics.regression import (
    THREE,
    C,
    E_aug,
    E_in,
    I,
    N,
    Z,
    d,
    gradient,
    in_lambda,
    lam,
    mu,
    radius,
    u,
    w,
    w_lin,
    w_reg,
    worked,
    y,
)

bowl = (Norm(Z * (w - u)) ** 2 + lam * Norm(w - u) ** 2) / N

FROM_CONSTRAINT = Derivation(
    "From the constraint to E_aug",
    hypotheses=(lam >= 0,),
    steps=(
        Step(
            Eq(Gradient(E_aug(w), w), gradient(w) + 2 * lam / N * w),
            "the parallel condition says that the gradient of E_aug is 0",
            "∇(wᵀw) = 2w.",
        ),
        Step(
            Eq(E_aug(w), E_aug(u) + Inner(gradient(u) + 2 * lam / N * u, w - u) + bowl),
            "expand E_aug about any u",
            "A quadratic is its own Taylor polynomial.",
            label="taylor",
        ),
        Step(
            Eq(E_aug(w), E_aug(u) + bowl),
            "at a constrained optimum u the linear term is 0",
            "u meets the parallel condition.",
            assuming=(Eq(gradient(u) + 2 * lam / N * u, 0),),
            using=("taylor",),
            label="bowl",
        ),
        Step(
            E_aug(w) >= E_aug(u),
            "so u minimises E_aug with no constraint",
            "What is left is a sum of squares.",
            assuming=(Eq(gradient(u) + 2 * lam / N * u, 0),),
            using=("bowl",),
        ),
    ),
)

MINIMUM = Step(
    E_aug(w) >= E_aug(w_reg),
    "w_REG minimises E_aug",
    "What is left is a sum of squares.",
    using=("bowl",),
    label="minimum",
)

TO_CONSTRAINT = Derivation(
    "From E_aug to the constraint",
    hypotheses=(lam > 0,),
    steps=(
        BOWL,
        MINIMUM,
        Step(
            E_in(w) >= E_in(w_reg) + lam / N * (radius - Inner(w, w)),
            "move the penalties to the right",
            "Write out E_aug on both sides.",
            using=("minimum",),
            label="moved",
        ),
        Step(
            E_in(w) >= E_in(w_reg),
            "in the ball the last term is not negative",
            "λ > 0 and C − wᵀw ≥ 0.",
            assuming=(Inner(w, w) <= radius,),
            using=("moved",),
        ),
        Step(
            Eq(ArgMin(E_in(w), w, Inner(w, w) <= radius), w_reg),
            "so w_REG is the best member of H(C)",
            "It is in the ball, and the first inequality is strict for any other w.",
        ),
    ),
)

later = w_reg(mu)
exchanged = (At("minimum", {w: later}), At("minimum", {w: w_reg, lam: mu}))

EXCHANGE = Step(
    (mu - lam) * (radius(lam) - radius(mu)) >= 0,
    "each of w_REG(λ) and w_REG(μ) wins at its own strength: add the two inequalities",
    "The errors E_in cancel.",
    using=exchanged,
    label="exchange",
)
SHORTER = Step(
    radius(mu) <= radius(lam),
    "so ‖w_REG‖² falls as λ grows",
    "Divide by μ − λ.",
    assuming=(mu > lam,),
    using=("exchange",),
    label="shorter",
)

LAMBDA_AGAINST_C = Derivation(
    "A larger λ is a smaller C and a larger E_in",
    hypotheses=(lam > 0, mu > 0),
    steps=(
        BOWL,
        MINIMUM,
        EXCHANGE,
        SHORTER,
        Step(
            E_in(later) >= E_in(w_reg),
            "and E_in rises",
            "w_REG(μ) has the smaller penalty, and still loses at λ.",
            assuming=(mu > lam,),
            using=(exchanged[0], "shorter"),
        ),
        Step(
            Eq(Derivative(radius, lam), -2 * w_reg.T * Inverse(Z.T * Z + lam * I) * w_reg),
            "the rate at which C falls",
            "The derivative of A⁻¹ is −A⁻¹A′A⁻¹.",
            label="rate",
        ),
        Step(
            Derivative(radius, lam) < 0,
            "it falls strictly, so each C has at most one λ > 0",
            "The inverse of a positive definite matrix is positive definite.",
            assuming=(Ne(w_reg, 0),),
            using=("rate",),
        ),
        Step(
            lam * radius(lam) <= Inner(y, y),
            "and it tends to 0",
            "Compare E_aug at w_REG and at 0.",
            using=(At("minimum", {w: Filled(0, d)}),),
        ),
    ),
)

UNCONSTRAINED = Derivation(
    "When w_REG is w_LIN",
    hypotheses=(Invertible(Z.T * Z),),
    steps=(
        Step(Eq(w_reg(0), w_lin), "at λ = 0", "The term λI is gone."),
        Step(
            Eq(E_in(w), E_in(w_lin) + Norm(Z * (w - w_lin)) ** 2 / N),
            "w_LIN is the bottom of the valley",
            "Write w as w_LIN + (w − w_LIN).",
        ),
        Step(
            Eq(ArgMin(E_in(w), w, Inner(w, w) <= C), w_lin),
            "so it is also the best in any ball that holds it",
            "It is feasible, and nothing anywhere is lower.",
            assuming=(Inner(w_lin, w_lin) <= C,),
        ),
        Step(
            Eq(w_lin - w_reg, lam * Inverse(Z.T * Z + lam * I) * w_lin),
            "for λ > 0 the two differ, unless w_LIN = 0",
            "Multiply both sides by ZᵀZ + λI.",
            assuming=(lam > 0,),
        ),
    ),
)


SWEEP = Derivation(
    "Three points: sweeping λ",
    steps=(
        *(step for value in (0, Fraction(1, 10), 1, 3, 10, 100) for step in THREE.sweep_row(value)),
        *(
            worked(
                THREE.E_in(THREE.w_reg(value)) - THREE.E_in(THREE.w_lin),
                THREE.ridge(value).e_in - THREE.ridge(0).e_in,
                f"what λ = {value} adds to E_in",
                "Subtract two rows of the sweep.",
                f"rise at {value}",
            )
            for value in (Fraction(1, 10), 10)
        ),
        Step(
            Eq(THREE.E_in(THREE.w_reg), in_lambda(THREE.path.e_in)),
            "E_in for every λ",
            "Put the closed form into E_in.",
            assuming=(lam >= 0,),
        ),
        worked(
            Limit(in_lambda(THREE.path.e_in), lam, sympy.oo),
            exact.e_in(THREE.data.Z, THREE.data.y, (0, 0)),
            "it tends to the error of the line y = 0",
            "Compare the leading terms.",
            "limit",
        ),
        worked(
            ArgMin(THREE.E_in(THREE.w), THREE.w, Inner(THREE.w, THREE.w) <= THREE.radius(1)),
            THREE.ridge(1).weights,
            "the best point of the disc of λ = 1 is w_REG",
            "Check the parallel condition there.",
            "constrained",
        ),
    ),
)

FROM_C = Derivation(
    "Three points: the λ for a given C",
    steps=(
        THREE.radius_by_lambda(),
        *map(THREE.strength_for, (3, 2, 1, 5, 100)),
    ),
)

TOPIC = Topic(
    "The augmented error and the constrained problem",
    (FROM_CONSTRAINT, TO_CONSTRAINT, LAMBDA_AGAINST_C, UNCONSTRAINED, SWEEP, FROM_C),
)
