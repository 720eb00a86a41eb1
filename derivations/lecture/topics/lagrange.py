"""The matrix form of E_in, its gradient, and why −∇E_in is parallel to w at the optimum."""

from fractions import Fraction

import sympy

from derivations.lecture import (
    And,
    Column,
    Define,
    Derivation,
    Derivative,
    Eq,
    Family,
    Gradient,
    Inner,
    Ne,
    Norm,
    Slip,
    Step,
    Sum,
    Topic,
    Unit,
)
from derivations.lecture.topics.regression import (
    THREE,
    C,
    E_in,
    N,
    Z,
    d,
    gradient,
    lam,
    n,
    q,
    s,
    u,
    w,
    worked,
    y,
)

z_n = Define("z", Z.T * Unit(N, n), n)
y_n = Inner(y, Unit(N, n))
point, target = Family("p", d), Family("t")
squared_error = (Inner(w, point[n]) - target[n]) ** 2

MATRIX_FORM = Derivation(
    "From sums to matrices, and the gradient",
    steps=(
        Step(
            Eq(Sum((Inner(w, z_n(n)) - y_n) ** 2, n, 1, N), Inner(Z * w - y, Z * w - y)),
            "the error on point n is entry n of Zw − y",
            "Row n of Z is the transformed input of point n.",
        ),
        Slip(
            Eq(Sum(squared_error, n, 0, N), Sum(squared_error, n, 1, N)),
            "a sum from n = 0 has one term more than there are data points",
            "Count the terms on each side.",
        ),
        Step(
            Eq(Sum(w[q] ** 2, q, 0, d - 1), Inner(w, w)),
            "the sum of squared weights is an inner product",
            "Write out wᵀw entry by entry.",
        ),
        Step(
            Eq(E_in(w), (w.T * Z.T * Z * w - 2 * w.T * Z.T * y + y.T * y) / N),
            "expand the square",
            "The two cross terms are numbers, and each is the other's transpose.",
        ),
        Step(
            Eq(gradient(w), 2 / N * (Z.T * Z * w - Z.T * y)),
            "differentiate term by term",
            "∇(wᵀAw) = 2Aw for a symmetric A, and ∇(wᵀb) = b.",
        ),
        Step(
            E_in((1 - s) * w + s * u) <= (1 - s) * E_in(w) + s * E_in(u),
            "E_in is convex",
            "The gap is s(1 − s)‖Z(u − w)‖²/N.",
            assuming=(s >= 0, s <= 1),
        ),
    ),
)

multiplier = Define(r"\lambda_w", -N * Inner(gradient(w), w) / (2 * C))
t = Define("t", -gradient(w) + Inner(gradient(w), w) / C * w)
slide = Define("r", ((C - s**2 * Inner(t, t)) * w + 2 * s * C * t) / (C + s**2 * Inner(t, t)), s)

TANGENT = Derivation(
    "On the sphere: the tangent component, and the sign of λ",
    hypotheses=(C > 0, Eq(Inner(w, w), C)),
    steps=(
        Step(
            Eq(Gradient(Inner(w, w), w), 2 * w),
            "the normal of the sphere at w is along w",
            "A level set is perpendicular to the gradient.",
        ),
        Step(
            Eq(Inner(t, w), 0),
            "t, which is −∇E_in less its part along w, is tangent to the sphere",
            "Multiply out, and use wᵀw = C.",
            label="tangent",
        ),
        Step(
            Eq(Inner(slide(s), slide(s)), C),
            "the curve r(s) stays on the sphere",
            "t and w are perpendicular, so the cross term goes.",
            using=("tangent",),
        ),
        Step(
            And(Eq(slide(0), w), Eq(Derivative(slide(s), s, 0), 2 * t)),
            "it leaves w in the direction of t",
            "Terms in s² do not matter at s = 0.",
        ),
        Step(
            Eq(Derivative(E_in(slide(s)), s, 0), -2 * Inner(t, t)),
            "the slope of E_in along it",
            "By the chain rule it is 2∇E_inᵀt, and only the tangent part of ∇E_in counts.",
            label="slope",
        ),
        Step(
            Derivative(E_in(slide(s)), s, 0) < 0,
            "so while t is not 0, sliding along the sphere lowers E_in",
            "A nonzero vector has a positive squared length.",
            assuming=(Ne(t, 0),),
            using=("slope",),
        ),
        Step(
            Eq(gradient(w) + 2 * multiplier / N * w, -t),
            "so t is what the parallel condition lacks, with the multiplier λ_w",
            "Put in the definitions of t and λ_w.",
        ),
        Step(
            Inner((1 - s) * w, (1 - s) * w) <= C,
            "a step towards the origin stays in the ball",
            "The squared length is multiplied by (1 − s)².",
            assuming=(s >= 0, s <= 1),
        ),
        Step(
            Eq(Derivative(E_in((1 - s) * w), s, 0), 2 * C / N * multiplier),
            "its slope has the sign of λ_w, so no optimum has a negative λ_w",
            "By the chain rule the slope is −∇E_inᵀw.",
        ),
    ),
)

downhill = Define("v", -N / (2 * lam) * gradient(w))
towards = Define(r"\delta", downhill - w)
moved = w + s * towards
slack = C - Inner(w, w)

ONLY_PARALLEL = Derivation(
    "In the ball: a w on a slope is beaten unless it meets the parallel condition",
    hypotheses=(lam > 0, Eq(Inner(downhill, downhill), C), Inner(w, w) <= C, s > 0, s <= 1),
    steps=(
        Step(
            Eq(gradient(w) + 2 * lam / N * w, -2 * lam / N * towards),
            "here λ scales −∇E_in to a point v of the sphere, and δ is what parallelism lacks",
            "Put in the definitions of δ and v.",
        ),
        Step(
            Eq(C - Inner(moved, moved), (1 - s) * slack + s * (1 - s) * Norm(towards) ** 2),
            "the room left after a step from w towards v",
            "w + sδ = (1 − s)w + sv, and vᵀv = C.",
            label="room",
        ),
        Step(
            Inner(moved, moved) <= C,
            "so the step stays in the ball",
            "No term of the room is negative.",
            using=("room",),
        ),
        Step(
            Eq(
                E_in(w) - E_in(moved),
                s / N * (lam * slack + lam * Norm(towards) ** 2 - s * Norm(Z * towards) ** 2),
            ),
            "what the step gains",
            "Expand E_in about w, and write ∇E_in as −2λv/N.",
            label="gain",
        ),
        Step(
            E_in(moved) < E_in(w),
            "unless δ is 0, every short enough step gains: an optimum is v, on the sphere",
            "Look at the sign of each term of the gain.",
            assuming=(s * Norm(Z * towards) ** 2 < lam * Norm(towards) ** 2,),
            using=("gain",),
        ),
    ),
)

_fit = THREE.ridge(1)
_at = THREE.w_reg(1)
_corner = sympy.ImmutableMatrix([sympy.sqrt(sympy.Rational(_fit.omega)), 0])
_residual = THREE.rows * _corner - THREE.targets
_descent = (-2 * THREE.rows.T * _residual / THREE.N).expand()
_pull = tuple(Fraction(2, THREE.N) * weight for weight in _fit.weights)
w_A = Define("w_A", Column(Norm(_at), 0))

WORKED = Derivation(
    "Three points, λ = 1: parallel at w_REG, and not elsewhere on its circle",
    steps=(
        worked(
            THREE.gradient(_at),
            tuple(-part for part in _pull),
            "the gradient at w_REG",
            "Use (2/N)(ZᵀZw − Zᵀy).",
            "gradient",
        ),
        worked(
            Fraction(2, THREE.N) * _at, _pull, "2λw_REG/N is its opposite", "Scale w_REG.", "pull"
        ),
        worked(
            w_A, _corner, "another point of the same circle", "Put the whole length on w₀.", "w_A"
        ),
        worked(
            THREE.E_in(w_A),
            (_residual.dot(_residual) / THREE.N).expand(),
            "its error",
            "The line is horizontal.",
            "E_in at w_A",
        ),
        Step(THREE.E_in(w_A) > THREE.E_in(_at), "that is the higher", "Compare the decimals."),
        worked(
            -THREE.gradient(w_A),
            _descent,
            "the way down from there",
            "Use (2/N)(Zᵀy − ZᵀZw).",
            "descent at w_A",
        ),
        worked(
            -THREE.gradient(w_A) + Inner(THREE.gradient(w_A), w_A) / Inner(w_A, w_A) * w_A,
            (0, _descent[1]),
            "it has a tangent component",
            "The normal at w_A is the first axis.",
            "tangent at w_A",
        ),
    ),
)

TOPIC = Topic(
    "The gradient and the parallel condition", (MATRIX_FORM, TANGENT, ONLY_PARALLEL, WORKED)
)
