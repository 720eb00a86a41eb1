"""Regularisers as priors: a Gaussian one gives ridge with λ = α/β, and a Laplace one the lasso."""

import sympy

import exact
from derivations.lecture import (
    Abs,
    ArgMin,
    Column,
    Define,
    Derivation,
    Eq,
    Exp,
    Filled,
    Inner,
    Log,
    Norm,
    Norm1,
    Product,
    Remark,
    Scalar,
    Sqrt,
    Step,
    Topic,
    Unit,
    Vector,
)
from derivations.lecture.topics.regression import (
    THREE,
    N,
    Z,
    d,
    in_lambda,
    lam,
    n,
    q,
    w,
    w_reg,
    x,
    y,
)

alpha, beta, b = Scalar(r"\alpha"), Scalar(r"\beta"), Scalar("b")
m, tau = Scalar("m"), Scalar(r"\tau")
data, weights = (n, 1, N), (q, 0, d - 1)

normal = Define(
    r"\mathcal{N}", Sqrt(tau / (2 * sympy.pi)) * Exp(-tau / 2 * (x - m) ** 2), x, m, tau
)
likelihood = Define(
    r"\ell", Product(normal(Inner(y, Unit(N, n)), Inner(w, Z.T * Unit(N, n)), beta), *data), w
)
gaussian = Define("p", Product(normal(w[q], 0, alpha), *weights), w)
laplace = Define("p", Product(Exp(-Abs(w[q]) / b) / (2 * b), *weights), w)
squared_error = Norm(Z * w - y) ** 2


def log_peak(precision: Scalar) -> sympy.Expr:
    return Log(precision / (2 * sympy.pi)) / 2


LIKELIHOOD = Step(
    Eq(Log(likelihood(w)), N * log_peak(beta) - beta / 2 * squared_error),
    "independent Gaussian noise of precision β: the log likelihood is a squared error",
    "The logarithm turns the product into a sum.",
    label="likelihood",
)

GAUSSIAN = Derivation(
    "A Gaussian prior gives ridge",
    hypotheses=(alpha > 0, beta > 0),
    steps=(
        Step(
            Eq(Log(normal(x, m, beta)), log_peak(beta) - beta / 2 * (x - m) ** 2),
            "the logarithm of one Gaussian density",
            "It undoes the exponential.",
        ),
        LIKELIHOOD,
        Step(
            Eq(Log(gaussian(w)), d * log_peak(alpha) - alpha / 2 * Inner(w, w)),
            "the log prior, of precision α on each weight",
            "The same again, with mean 0.",
            label="prior",
        ),
        Step(
            Eq(
                Log(likelihood(w)) + Log(gaussian(w)),
                N * log_peak(beta)
                + d * log_peak(alpha)
                - beta / 2 * (squared_error + alpha / beta * Inner(w, w)),
            ),
            "add them, and take out β/2: up to a constant, this is the log posterior",
            "Bayes' rule divides by a number that is free of w.",
            using=("likelihood", "prior"),
        ),
        Step(
            Eq(ArgMin(beta / 2 * squared_error + alpha / 2 * Inner(w, w), w), w_reg(alpha / beta)),
            "so the most probable w is ridge at λ = α/β",
            "A positive factor and a constant do not move the optimum.",
        ),
    ),
)

LAPLACE = Derivation(
    "A Laplace prior gives the lasso",
    hypotheses=(b > 0, beta > 0),
    steps=(
        LIKELIHOOD,
        Step(
            Eq(Log(laplace(w)), -d * Log(2 * b) - Norm1(w) / b),
            "the log prior, of scale b on each weight",
            "The logarithm turns the product into a sum.",
            label="prior",
        ),
        Step(
            Eq(
                Log(likelihood(w)) + Log(laplace(w)),
                N * log_peak(beta)
                - d * Log(2 * b)
                - beta / 2 * (squared_error + 2 / (beta * b) * Norm1(w)),
            ),
            "so the most probable w is the lasso at λ = 2/(βb)",
            "Take out β/2.",
            using=("likelihood", "prior"),
        ),
    ),
)

bias, shift, ones = Scalar("w_0"), Scalar("c"), Filled(1, N)
J = Define("J", Norm(bias * ones + Z * w - y) ** 2 + lam * Inner(w, w), bias, y)
mean_residual = Inner(ones, y - Z * w) / N
_free = exact.ridge_path(THREE.data.Z, THREE.data.y, free_bias=True)
line = Vector("v", 2)

FREE_BIAS = Derivation(
    "Why the bias is left out of the penalty",
    hypotheses=(lam > 0,),
    steps=(
        Step(
            Eq(J(bias + shift, y + shift * ones), J(bias, y)),
            "a free bias absorbs a shift of all the targets, and the other weights stay",
            "The shift cancels in every error.",
        ),
        Step(
            Eq(ArgMin(J(bias), bias), mean_residual),
            "it makes the errors average 0",
            "Set the derivative in w₀ to 0.",
        ),
        Step(
            Eq(ArgMin(J(bias) + lam * bias**2, bias), N / (N + lam) * mean_residual),
            "a penalised bias falls short of that, and drags every prediction towards 0",
            "The derivative gains 2λw₀.",
        ),
        Step(
            Eq(
                ArgMin(Norm(THREE.rows * line - THREE.targets) ** 2 + lam * line[1] ** 2, line),
                Column(*map(in_lambda, _free.weights)),
            ),
            "three points with a free bias: as λ grows, the line flattens at the mean of y",
            "Only the slope is penalised.",
            label="free bias",
        ),
    ),
)

_centred = Eq(Z.T * ones, 0), Eq(Inner(ones, y), 0)

CENTRING = Derivation(
    "Centred data leave the bias free",
    steps=(
        Step(
            Eq(Norm(b * ones + Z * w - y) ** 2, N * b**2 + squared_error),
            "subtract its mean from each column and from the targets: the bias b then stands apart",
            "The cross terms hold the sums of the columns.",
            assuming=_centred,
        ),
        Remark(
            "So its best value is 0 whatever the penalty on w, and on the original data the fit"
            " passes through the means. In the derivations below the data are centred, and w holds"
            " the other weights."
        ),
    ),
)
"""It opens a document whose notation does not penalise the bias."""

TOPIC = Topic("Priors, and the bias", (GAUSSIAN, LAPLACE, FREE_BIAS))
