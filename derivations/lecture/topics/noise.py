"""More noise needs more λ: a theorem for an orthonormal design, and exact worked examples."""

from collections.abc import Sequence
from fractions import Fraction

import sympy

import exact
from derivations.lecture import (
    And,
    Column,
    Define,
    Derivation,
    Derivative,
    Diag,
    Eq,
    Expectation,
    Filled,
    Identity,
    Implies,
    Inverse,
    Matrix,
    Norm,
    Random,
    Remark,
    Scalar,
    Step,
    Topic,
    Trace,
    Vector,
)
from derivations.lecture.topics.regression import I, N, Z, bracket, d, in_lambda, lam
from exact.irrationals import Irrational

sigma = Scalar(r"\sigma")
target, noise = Vector("f", d), Vector(r"\varepsilon", N)
is_noise = Random(noise, Filled(0, N), sigma**2 * Identity(N))
fitted = Define("w_{REG}", Inverse(Z.T * Z + lam * I) * Z.T * (Z * target + noise))
risk = Define("R", (lam**2 * Norm(target) ** 2 + d * sigma**2) / (1 + lam) ** 2, lam)
best = Define(r"\lambda^*", d * sigma**2 / Norm(target) ** 2, sigma)

H, D, miss = Matrix("H", d, N), Matrix("D", d, d), Vector("b", d)

BIAS_AND_VARIANCE = Derivation(
    "The expected error of any linear fit",
    hypotheses=(is_noise,),
    steps=(
        Step(
            Eq(
                Expectation((miss + H * noise).T * D * (miss + H * noise)),
                miss.T * D * miss + sigma**2 * Trace(H.T * D * H),
            ),
            "weights that miss by b + Hε cost a squared bias and a variance",
            "The cross terms have mean 0, and E[εᵀAε] = σ² tr A.",
        ),
    ),
)

ORTHONORMAL = Derivation(
    "An orthonormal design: the risk of ridge",
    hypotheses=(lam >= 0, Eq(Z.T * Z, I), is_noise),
    steps=(
        Step(
            Eq(fitted - target, (Z.T * noise - lam * target) / (1 + lam)),
            "on y = Zf + ε, ridge passes on some noise and loses some signal",
            "ZᵀZ + λI is (1 + λ)I.",
        ),
        Step(
            Eq(Expectation(Norm(fitted - target) ** 2), risk(lam)),
            "its expected squared distance from f",
            "E‖Zᵀε‖² = σ² tr ZᵀZ = dσ².",
        ),
    ),
)

louder = Scalar(r"\sigma'")

BEST_LAMBDA = Derivation(
    "An orthonormal design: the best λ is dσ²/‖f‖²",
    hypotheses=(lam >= 0, Norm(target) ** 2 > 0),
    steps=(
        Step(
            Eq(Derivative(risk(lam), lam), 2 * Norm(target) ** 2 * (lam - best) / (1 + lam) ** 3),
            "the risk falls until λ* and rises after it: a U",
            "Use the quotient rule, and factorise.",
        ),
        Step(risk(lam) >= risk(best), "so λ* is the best", "The gap is a multiple of (λ − λ*)²."),
        Step(Eq(best(0), 0), "without noise, no regularisation is best", "Put σ = 0."),
        Step(
            best(louder) > best(sigma),
            "and more noise needs more",
            "λ* is proportional to σ².",
            assuming=(sigma >= 0, louder > sigma),
        ),
    ),
)

INPUTS = tuple(Fraction(k, 2) for k in range(-2, 3))
SMOOTH_TARGET = (0, 1, 1)
DEGREE = len(SMOOTH_TARGET) - 1


def legendre_design(degree: int) -> sympy.ImmutableMatrix:
    return sympy.ImmutableMatrix(exact.legendre.features(INPUTS, degree))


def expected_e_out(coefficients: Sequence[int | Fraction], variance: Fraction) -> sympy.Expr:
    """Bias and variance, with D the mean squares 1/(2q + 1) of the L_q, and what no fit reaches."""
    design = Define("Z", legendre_design(DEGREE))
    hat = Define("H", Inverse(design.T * design + lam * Identity(DEGREE + 1)) * design.T)
    squares = Define("D", Diag(Column(*(Fraction(1, 2 * k + 1) for k in range(DEGREE + 1)))))
    clean = legendre_design(len(coefficients) - 1) * sympy.ImmutableMatrix(coefficients)
    bias = hat * clean - Column(*coefficients[: DEGREE + 1])
    beyond = sum(Fraction(c**2, 2 * k + 1) for k, c in enumerate(coefficients) if k > DEGREE)
    return bias.T * squares * bias + variance * Trace(hat.T * squares * hat) + (beyond + variance)


def error_curve(
    name: str, coefficients: Sequence[int | Fraction], variance: Fraction
) -> tuple[Step, ...]:
    function = exact.expected_e_out(INPUTS, DEGREE, coefficients, variance)
    curve, lowest = in_lambda(function), function.minimiser()
    slope = Derivative(curve, lam)
    if isinstance(lowest, Irrational):
        low, high = bracket(lowest, 2)
        shape = And(Implies(lam <= low, slope < 0), Implies(lam >= high, slope > 0))
        reason = f"{name}: a U, lowest at λ ≈ {lowest.decimal(2)}"
    else:
        shape, reason = Implies(lam > lowest, slope > 0), f"{name}: it only rises from λ = {lowest}"
    return (
        Step(
            Eq(expected_e_out(coefficients, variance), curve),
            f"{name}: the expected E_out",
            "Invert the 3×3 matrix with λ left in it.",
        ),
        Step(shape, reason, "Find the sign of the derivative's numerator.", label=name),
    )


STOCHASTIC = Derivation(
    "Five inputs, L₀…L₂, the target L₁ + L₂: stochastic noise",
    hypotheses=(lam >= 0,),
    steps=tuple(
        step
        for variance in (Fraction(0), Fraction(1, 4), Fraction(1, 2))
        for step in error_curve(f"σ² = {variance}", SMOOTH_TARGET, variance)
    ),
)

DETERMINISTIC = Derivation(
    "The same with no noise, and ¼ of each L_q up to Q_f added to the target",
    hypotheses=(lam >= 0,),
    steps=(
        *(
            step
            for order in (6, 10)
            for step in error_curve(
                f"Q_f = {order}",
                (*SMOOTH_TARGET, *[Fraction(1, 4)] * (order - DEGREE)),
                Fraction(0),
            )
        ),
        Remark("Noise of either kind is unknown in practice, so λ is chosen by validation."),
    ),
)

TOPIC = Topic(
    "More noise needs more λ",
    (BIAS_AND_VARIANCE, ORTHONORMAL, BEST_LAMBDA, STOCHASTIC, DETERMINISTIC),
)
