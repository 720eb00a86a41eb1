"""Any regulariser is a constraint. Three kinds: for symmetry, with weights, and the L_q family."""

import sympy

from derivations.lecture import (
    Abs,
    At,
    Define,
    Derivation,
    Derivative,
    Diag,
    Eq,
    Family,
    Gradient,
    Inner,
    Inverse,
    Invertible,
    Le,
    Limit,
    Matrix,
    Ne,
    Norm,
    Norm1,
    Remark,
    Scalar,
    Sign,
    Step,
    Sum,
    Summed,
    Vector,
)
from derivations.lecture.topics.regression import E_in, N, Z, d, lam, q, s, u, v, w, x, y

Omega = sympy.Function(r"\Omega")

ANY_PENALTY = Derivation(
    "Any regulariser acts as a constraint",
    hypotheses=(lam >= 0,),
    steps=(
        Step(
            E_in(u) <= E_in(w),
            "if u wins with the penalty, it wins without it against any w penalised no more",
            "Move the penalties to one side.",
            assuming=(
                E_in(u) + lam / N * Omega(u) <= E_in(w) + lam / N * Omega(w),
                Le(Omega(w), Omega(u)),
            ),
        ),
        Remark(
            "Choose Ω from what is known of the target, from what is plausible, or for ease of"
            " optimising. With λ = 0 among the candidates, a poor choice can be switched off."
        ),
    ),
)

K = Scalar("K", integer=True, nonnegative=True)
a = Family("a")
pair = Define("p", a[2 * q] * x ** (2 * q) + a[2 * q + 1] * x ** (2 * q + 1), x, q)
h = Define("h", Sum(pair(x, q), q, 0, K), x)
h_10 = Define("h_{10}", Sum(a[q] * x**q, q, 0, 10), x)

SYMMETRY = Derivation(
    "The odd powers are what keeps a polynomial from being even",
    steps=(
        Step(
            Eq(pair(x, q) - pair(-x, q), 2 * a[2 * q + 1] * x ** (2 * q + 1)),
            "of two neighbouring powers, only the odd one changes sign with x",
            "(−x)² = x².",
            label="pair",
        ),
        Step(
            Eq(h(x) - h(-x), 2 * Sum(a[2 * q + 1] * x ** (2 * q + 1), q, 0, K)),
            "so h is even if its odd weights are 0",
            "Add up the pairs.",
            using=(Summed("pair", (q, 0, K)),),
        ),
        Step(
            Eq(Sum(a[2 * q + 1] ** 2, q, 0, 4), 0),
            "and an even member of H₁₀ pays no symmetry penalty",
            "Five points give five independent equations in the five odd weights.",
            assuming=tuple(Eq(h_10(point), h_10(-point)) for point in range(1, 6)),
        ),
    ),
)

p = Vector("p", d)
Gamma = Matrix(r"\Gamma", Scalar("M", integer=True, positive=True), d)
J = Define("J", Norm(Z * w - y) ** 2 + lam * Norm(Gamma * w) ** 2, w)
system = Z.T * Z + lam * Gamma.T * Gamma
stationary = Eq(system * u - Z.T * y, 0)
bowl = Norm(Z * (w - u)) ** 2 + lam * Norm(Gamma * (w - u)) ** 2

WEIGHTED = Derivation(
    "A penalty of its own on each weight",
    hypotheses=(lam >= 0,),
    steps=(
        Step(
            Eq(Sum(p[q] ** 2 * w[q] ** 2, q, 0, d - 1), Norm(Diag(p) * w) ** 2),
            "a weighted sum of squares is ‖Γw‖² for a diagonal Γ",
            "Entry q of diag(p)w is p_q w_q.",
        ),
        Step(
            Eq(Gradient(J(w), w), 2 * (system * w - Z.T * y)),
            "for any Γ, ΓᵀΓ takes the place of the identity",
            "∇‖Γw‖² = 2ΓᵀΓw.",
        ),
        Step(
            Eq(J(w), J(u) + 2 * Inner(system * u - Z.T * y, w - u) + bowl),
            "expand about any u",
            "A quadratic is its own Taylor polynomial.",
            label="taylor",
        ),
        Step(
            Eq(J(w), J(u) + bowl),
            "at a zero of the gradient the linear term goes",
            "It has the gradient as a factor.",
            assuming=(stationary,),
            using=("taylor",),
            label="bowl",
        ),
        Step(
            J(w) >= J(u),
            "so that is a minimiser",
            "What is left is a sum of squares.",
            assuming=(stationary,),
            using=("bowl",),
        ),
        Step(
            Eq(u, Inverse(system) * Z.T * y),
            "and where the matrix is invertible there is only one",
            "Multiply by the inverse on the left.",
            assuming=(stationary, Invertible(system)),
        ),
    ),
)

r, b = Scalar("r", positive=True), Scalar("b")
L_r = Define("L", Sum(Abs(w[q]) ** r, q, 0, d - 1), r)

POWERS = Derivation(
    "The family Σ|w_q|ʳ",
    steps=(
        Step(Eq(L_r(2), Norm(w) ** 2), "the power 2 is weight decay", "|a|² = a²."),
        Step(Eq(L_r(1), Norm1(w)), "the power 1 is the lasso", "Read the definition of ‖w‖₁."),
        Step(
            Eq(Derivative(Abs(x) ** r, x), r * x ** (r - 1)),
            "the pull on a positive weight",
            "There |x| = x.",
            assuming=(x > 0,),
        ),
        Step(
            Eq(Limit(Derivative(x**2, x), x, 0), 0),
            "under L2 the pull fades as the weight nears 0",
            "It is 2x.",
        ),
        Step(
            Eq(Derivative(Abs(x), x), Sign(x)),
            "under L1 it is ±1 at any size, and jumps at 0",
            "Take x > 0 and x < 0 apart.",
            assuming=(Ne(x, 0),),
        ),
        Step(
            Abs((1 - s) * x + s * b) <= (1 - s) * Abs(x) + s * Abs(b),
            "the absolute value is convex all the same",
            "Use the triangle inequality.",
            assuming=(s >= 0, s <= 1),
            label="convex",
        ),
        Step(
            Sum(Abs((1 - s) * u[q] + s * v[q]), q, 0, d - 1)
            <= Sum((1 - s) * Abs(u[q]) + s * Abs(v[q]), q, 0, d - 1),
            "and so is the L1 penalty",
            "Add it up over the weights.",
            assuming=(s >= 0, s <= 1),
            using=(Summed(At("convex", {x: u[q], b: v[q]}), (q, 0, d - 1)),),
        ),
        Step(
            Norm((1 - s) * u + s * v) ** 2 <= (1 - s) * Norm(u) ** 2 + s * Norm(v) ** 2,
            "as the L2 penalty is",
            "The gap is s(1 − s)‖u − v‖².",
            assuming=(s >= 0, s <= 1),
        ),
    ),
)
