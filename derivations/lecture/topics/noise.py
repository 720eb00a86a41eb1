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
from derivations.lecture.topics.regression import I, N, Z, bracket, d, lam, polynomial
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

Coefficients = Sequence[int | Fraction]

INPUTS = tuple(map(Fraction, (-1, 0, 0, 0, 0, 1)))
"""Simpson's rule as a design: on it L₀, L₁ and L₂ are orthogonal, so each is fitted by itself."""
VARIANCES = (Fraction(0), Fraction(1, 4), Fraction(1, 2))
SMOOTH_TARGET = (0, 1, 1)
DEGREE = len(SMOOTH_TARGET) - 1


def legendre_design(degree: int) -> sympy.ImmutableMatrix:
    return sympy.ImmutableMatrix(exact.legendre.features(INPUTS, degree))


def at_the_inputs(coefficients: Coefficients) -> sympy.ImmutableMatrix:
    return legendre_design(len(coefficients) - 1) * sympy.ImmutableMatrix(coefficients)


def out_of_reach(coefficients: Coefficients) -> Fraction:
    """The mean square of the orders that the model lacks."""
    return sum(
        (Fraction(c**2, 2 * k + 1) for k, c in enumerate(coefficients) if k > DEGREE), Fraction()
    )


design = Define("Z", legendre_design(DEGREE))
hat = Define("H", Inverse(design.T * design + lam * Identity(DEGREE + 1)) * design.T)
squares = Define("D", Diag(Column(*(Fraction(1, 2 * k + 1) for k in range(DEGREE + 1)))))
low_orders = Define("a", Column(*SMOOTH_TARGET))
values, level = Vector("f", len(INPUTS)), Scalar("s")


def squared_bias(clean: sympy.Expr) -> sympy.Expr:
    return (hat * clean - low_orders).T * squares * (hat * clean - low_orders)


with_noise = Define(
    "E_{out}",
    squared_bias(design * low_orders) + level * Trace(hat.T * squares * hat) + level,
    lam,
    level,
)
with_high_orders = Define("E_{out}", squared_bias(values) + level, lam, values, level)


def weight_by_weight(coefficients: Coefficients, variance: Fraction) -> sympy.Expr:
    """With g on the diagonal of ZᵀZ, a weight a costs ((aλ − e)² + σ²g)/((2q + 1)(λ + g)²).

    Here e is what the higher orders add to its entry of Zᵀy.
    """
    columns = legendre_design(DEGREE)
    leaked = columns.T * (at_the_inputs(coefficients) - at_the_inputs(SMOOTH_TARGET))
    terms = []
    for k, (a, e, g) in enumerate(
        zip(SMOOTH_TARGET, leaked, (columns.T * columns).diagonal(), strict=True)
    ):
        miss = polynomial((-e, a), lam) ** 2 if a else e**2
        above = [part for part in (miss, variance * g) if part != 0]
        below = (lam + g) ** 2 if k == 0 else (2 * k + 1) * (lam + g) ** 2
        terms += [sum(above[1:], above[0]) / below] if above else []
    floor = variance + out_of_reach(coefficients)
    return sum([*terms[1:], *[floor] * bool(floor)], terms[0])


def error_curve(
    name: str, error: sympy.Expr, coefficients: Coefficients, variance: Fraction
) -> tuple[Step, ...]:
    lowest = exact.expected_e_out(INPUTS, DEGREE, coefficients, variance).minimiser()
    slope = Derivative(error, lam)
    if isinstance(lowest, Irrational):
        low, high = bracket(lowest, 2)
        shape = And(Implies(lam <= low, slope < 0), Implies(lam >= high, slope > 0))
        reason = f"it is a U, lowest near {lowest.decimal(2)}"
    else:
        shape, reason = Implies(lam > lowest, slope > 0), f"it only rises from {lowest}"
    return (
        Step(
            Eq(error, weight_by_weight(coefficients, variance)),
            f"the expected E_out at {name}, one weight at a time",
            "ZᵀZ is diagonal.",
        ),
        Step(shape, reason, "Find the sign of the derivative's numerator.", label=name),
    )


def rough_target(order: int) -> tuple[Step, ...]:
    coefficients: Coefficients = (*SMOOTH_TARGET, *[Fraction(1, 4)] * (order - DEGREE))
    clean = Define(f"f_{{{order}}}", at_the_inputs(coefficients))
    error = with_high_orders(lam, clean, out_of_reach(coefficients))
    return error_curve(f"Q_f = {order}", error, coefficients, Fraction(0))


STOCHASTIC = Derivation(
    "Six inputs, the model L₀…L₂ and the target L₁ + L₂, with noise of variance s",
    hypotheses=(lam >= 0,),
    steps=tuple(
        step
        for variance in VARIANCES
        for step in error_curve(
            f"σ² = {variance}", with_noise(lam, variance), SMOOTH_TARGET, variance
        )
    ),
)

DETERMINISTIC = Derivation(
    "The same with no noise, and ¼ of each L_q up to Q_f added to the target",
    hypotheses=(lam >= 0,),
    steps=(
        *rough_target(6),
        *rough_target(10),
        Remark(
            "Here f holds the target's values at the inputs, and s is the mean square of the orders"
            " that no fit reaches. Noise of either kind is unknown in practice, so λ is chosen by"
            " validation."
        ),
    ),
)

TOPIC = Topic(
    "More noise needs more λ",
    (BIAS_AND_VARIANCE, ORTHONORMAL, BEST_LAMBDA, STOCHASTIC, DETERMINISTIC),
)
