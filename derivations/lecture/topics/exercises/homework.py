"""Six problems in which a regulariser turns up in another guise."""

from fractions import Fraction

from derivations.lecture import (
    Abs,
    And,
    ArgMin,
    At,
    Column,
    Define,
    Derivation,
    Derivative,
    Eq,
    Exp,
    Expectation,
    Family,
    Filled,
    Gradient,
    Identity,
    Inner,
    Inverse,
    Log,
    Matrix,
    Norm,
    Norm1,
    PositiveSemidefinite,
    Random,
    Scalar,
    Sqrt,
    Step,
    Sum,
    Summed,
    Unit,
    Vector,
)
from derivations.lecture.topics.regression import (
    THREE,
    C,
    I,
    N,
    Z,
    d,
    lam,
    n,
    w,
    worked,
    x,
    y,
)
from derivations.lecture.topics.regularisers.lasso import THRESHOLD, a, f, m, soft

data = (n, 1, N)
sigma, noise = Scalar(r"\sigma"), Family(r"\varepsilon", d)
point = Define("z", Z.T * Unit(N, n), n)
jittered = point(n) + noise[n]

INPUT_NOISE = Derivation(
    "Homework: a noisy copy of each input acts as ridge",
    hypotheses=(Random(noise[n], Filled(0, d), sigma**2 * I),),
    steps=(
        Step(
            Eq(Expectation(jittered * jittered.T), point(n) * point(n).T + sigma**2 * I),
            "one noisy copy",
            "The cross terms have mean 0.",
            assuming=(n >= 1, n <= N),
            label="copy",
        ),
        Step(
            Eq(Sum(point(n) * point(n).T, *data), Z.T * Z),
            "the outer products of the inputs add up to ZᵀZ",
            "Compare entry by entry.",
            label="outer products",
        ),
        Step(
            Eq(
                Expectation(Z.T * Z + Sum(jittered * jittered.T, *data)),
                2 * Z.T * Z + N * sigma**2 * I,
            ),
            "with the copies, the matrix to invert is on average twice that of ridge at Nσ²/2",
            "Add up over the points.",
            using=(Summed("copy", data), "outer products"),
        ),
    ),
)

K, outcome = Scalar("K"), Family("y")
smoothed = Sum((x - outcome[n]) ** 2, *data) / N + 2 * K / N * (x - Fraction(1, 2)) ** 2

SMOOTHING = Derivation(
    "Homework: additive smoothing is the regulariser (x − ½)²",
    hypotheses=(K >= 0,),
    steps=(
        Step(
            Eq(Derivative(smoothed, x), 2 / N * ((N + 2 * K) * x - Sum(outcome[n], *data) - K)),
            "differentiate the regularised error of an estimate x",
            "The sum contributes N copies of x.",
        ),
        Step(
            Eq(ArgMin(smoothed, x), (Sum(outcome[n], *data) + K) / (N + 2 * K)),
            "its minimiser counts K more of each outcome",
            "Set the derivative to 0.",
        ),
    ),
)

Gamma = Matrix(r"\Gamma", d, d)
stacked = Define(r"\tilde{Z}", Column(Z, Sqrt(lam) * Gamma))
padded = Define(r"\tilde{y}", Column(y, Filled(0, d)))

VIRTUAL_EXAMPLES = Derivation(
    "Homework: virtual examples √λ·Γ with target 0 are a weighted L2 penalty",
    hypotheses=(lam >= 0,),
    steps=(
        Step(
            Eq(Norm(stacked * w - padded) ** 2, Norm(Z * w - y) ** 2 + lam * Norm(Gamma * w) ** 2),
            "the two problems have one objective, and so the same solutions",
            "Split the errors into the real and the virtual.",
        ),
        Step(
            And(
                Eq(stacked.T * stacked, Z.T * Z + lam * Gamma.T * Gamma),
                Eq(stacked.T * padded, Z.T * y),
            ),
            "and the same normal equations",
            "Multiply block by block.",
        ),
    ),
)

H, bottom, height = Matrix("H", d, d), Vector("w^*", d), Scalar("E^*")
taylor = height + (w - bottom).T * H * (w - bottom) / 2 + lam / N * Inner(w, w)

TAYLOR = Derivation(
    "Homework: weight decay on the second-order Taylor form of E_in about its minimiser w*",
    hypotheses=(lam > 0, PositiveSemidefinite(H)),
    steps=(
        Step(
            Eq(Gradient(taylor, w), (H + 2 * lam / N * I) * w - H * bottom),
            "differentiate, and collect w",
            "H is symmetric.",
        ),
        Step(
            Eq(ArgMin(taylor, w), Inverse(H + 2 * lam / N * I) * H * bottom),
            "the regularised solution",
            "Set the gradient to 0.",
        ),
    ),
)

hessian = Define("H", Gradient(THREE.gradient(THREE.w), THREE.w))

TAYLOR_WORKED = Derivation(
    "Homework: the Taylor form on the three points, where it is exact",
    hypotheses=(lam >= 0,),
    steps=(
        worked(hessian, 2 * THREE.gram / THREE.N, "the Hessian", "It is 2ZᵀZ/N.", "hessian"),
        worked(
            Inverse(hessian + 2 * lam / THREE.N * Identity(2)) * hessian * THREE.w_lin,
            THREE.weights_by_lambda,
            "the formula gives the ridge solution back",
            "Every matrix here is diagonal.",
        ),
    ),
)

z, label = Family("z", d), Family("t")
loss = Define(r"\ell", Sum(Log(1 + Exp(-label[n] * Inner(w, z[n]))), *data), w)

LIBLINEAR = Derivation(
    "Homework: the parameter C of LIBLINEAR multiplies the loss",
    hypotheses=(lam > 0,),
    steps=(
        Step(
            Eq(Norm1(w) + C * loss(w), N / lam * (loss(w) / N + lam / N * Norm1(w))),
            "under L1, this C makes its objective a multiple of E_aug",
            "Multiply out the right side.",
            assuming=(Eq(C, 1 / lam),),
        ),
        Step(
            Eq(
                Inner(w, w) / 2 + C * loss(w), N / (2 * lam) * (loss(w) / N + lam / N * Inner(w, w))
            ),
            "under L2, whose penalty it halves, half of that C does",
            "Multiply out the right side.",
            assuming=(Eq(C, 1 / (2 * lam)),),
        ),
    ),
)

feature, rest = Vector("z", N), Vector("r", N)
lam_1, lam_2 = Scalar(r"\lambda_1"), Scalar(r"\lambda_2")
curvature = Define("A", Inner(feature, feature) + lam_2)
centre = Define("M", Inner(feature, rest) / curvature)
along = Define("J", Norm(x * feature - rest) ** 2 + lam_1 * Abs(x) + lam_2 * x**2, x)
update = soft(centre, curvature, lam_1)

ELASTIC_NET = Derivation(
    "Homework: the elastic net in one weight x, with feature z and r what the others leave of y",
    hypotheses=(lam_1 >= 0, lam_2 > 0),
    steps=(
        Step(
            Eq(
                along(x), f(x, centre, curvature, lam_1) + Inner(rest, rest) - curvature * centre**2
            ),
            "complete the square",
            "The coefficient of x² is zᵀz + λ₂.",
            label="square",
        ),
        THRESHOLD,
        Step(
            along(x) >= along(update) + curvature * (x - update) ** 2,
            "so the update is a soft threshold",
            "The constant does not move the minimum.",
            using=(
                "square",
                At("square", {x: update}),
                At("threshold", {m: centre, a: curvature, lam: lam_1}),
            ),
        ),
    ),
)

HOMEWORK = (
    INPUT_NOISE,
    SMOOTHING,
    VIRTUAL_EXAMPLES,
    TAYLOR,
    TAYLOR_WORKED,
    LIBLINEAR,
    ELASTIC_NET,
)
