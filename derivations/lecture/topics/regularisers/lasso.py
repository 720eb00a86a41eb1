"""L2 scales each weight; L1 moves it a fixed way towards 0 and stops there: the soft threshold."""

import exact
from derivations.lecture import (
    Abs,
    ArgMin,
    At,
    Column,
    Define,
    Derivation,
    Diag,
    Eq,
    Every,
    Gradient,
    Inner,
    Max,
    Ne,
    Norm,
    Norm1,
    Remark,
    Scalar,
    Sign,
    Step,
    Sum,
    Summed,
    Unit,
    Vector,
)
from derivations.lecture.topics.regression import (
    THREE,
    C,
    Z,
    d,
    lam,
    q,
    w,
    worked,
    x,
    y,
)

a, b, m = map(Scalar, "abm")
soft = Define("S", Sign(m) * Max(Abs(m) - lam / (2 * a), 0), m, a, lam)
f = Define("f", a * (x - m) ** 2 + lam * Abs(x), x, m, a, lam)

THRESHOLD = Step(
    f(x) >= f(soft) + a * (x - soft) ** 2,
    "in every case the minimum is at the soft threshold S, and only there",
    "Take m above λ/2a, below −λ/2a, and between.",
    label="threshold",
    assuming=(a > 0, lam >= 0),
)

SOFT_THRESHOLD = Derivation(
    "One weight: the completed square and the soft threshold",
    hypotheses=(lam >= 0, a > 0),
    steps=(
        Step(
            Eq(a * x**2 - 2 * b * x, a * (x - b / a) ** 2 - b**2 / a),
            "complete the square: its centre is m = b/a",
            "Add and subtract b²/a.",
        ),
        Step(
            Eq(f(x), a * (x - (m - lam / (2 * a))) ** 2 + lam * m - lam**2 / (4 * a)),
            "right of 0, the L1 penalty moves the centre left by λ/2a",
            "There |x| = x: complete the square again.",
            assuming=(x >= 0,),
        ),
        Step(
            Eq(f(x), a * (x - (m + lam / (2 * a))) ** 2 - lam * m - lam**2 / (4 * a)),
            "left of 0, it moves it right",
            "There |x| = −x.",
            assuming=(x <= 0,),
        ),
        Step(
            f(x) >= f(0) + a * x**2,
            "if neither centre is on its own side, the minimum is at 0",
            "λ|x| outweighs 2amx.",
            assuming=(2 * a * Abs(m) <= lam,),
        ),
        THRESHOLD,
        Step(Eq(ArgMin(f(x), x), soft), "so S is the argmin", "Any other x adds a(x − S)²."),
        Step(
            Eq(soft, 0),
            "L1 sets a small weight to exactly 0",
            "The maximum is then 0.",
            assuming=(2 * a * Abs(m) <= lam,),
        ),
        Step(
            Eq(ArgMin(a * (x - m) ** 2 + lam * x**2, x), a / (a + lam) * m),
            "L2 multiplies the weight by a ratio",
            "Set the derivative to 0.",
        ),
        Step(
            Ne(a / (a + lam) * m, 0),
            "and so never reaches 0",
            "The ratio is positive.",
            assuming=(Ne(m, 0),),
        ),
    ),
)

g, c = Vector("g", d), Vector("c", d)
weights = (q, 0, d - 1)
at_weight = {x: w[q], m: c[q], a: g[q]}

SEPARABLE = Derivation(
    "Orthogonal features: the lasso thresholds each weight by itself",
    hypotheses=(lam >= 0,),
    steps=(
        Step(
            Eq(Norm(Z * w - y) ** 2, Norm(Z * c - y) ** 2 + (w - c).T * Z.T * Z * (w - c)),
            "complete the square about a least-squares solution c",
            "Write w as c + (w − c).",
            assuming=(Eq(Z.T * Z * c, Z.T * y),),
        ),
        Step(
            Eq((w - c).T * Diag(g) * (w - c) + lam * Norm1(w), Sum(f(w[q], c[q], g[q]), *weights)),
            "where ZᵀZ is diag(g), what depends on w has no cross terms",
            "Write both terms as sums over the weights.",
        ),
        THRESHOLD,
        Step(
            f(x) >= f(soft),
            "drop the square",
            "It is not negative.",
            assuming=(a > 0,),
            using=("threshold",),
            label="least",
        ),
        Step(
            Sum(f(w[q], c[q], g[q]), *weights) >= Sum(f(soft(c[q], g[q]), c[q], g[q]), *weights),
            "so the thresholded weights minimise the whole sum",
            "Each term is least by itself.",
            assuming=(Every(g[q] > 0, *weights),),
            using=(Summed(At("least", at_weight), weights),),
        ),
    ),
)

plane, edge = THREE.w, Vector("p", 2)
top = Scalar(r"\gamma")

CORNERS = Derivation(
    "Why the optimum sits at a corner of the diamond",
    steps=(
        Step(
            Eq(Gradient(Norm1(edge), edge), Column(1, 1)),
            "a whole edge has a single normal, the vector of signs",
            "Where both weights are positive, ‖p‖₁ is their sum.",
            assuming=(edge[0] > 0, edge[1] > 0),
        ),
        Step(
            b * x <= top * Abs(x),
            "let γ bound every entry of the downhill direction g",
            "bx ≤ |b||x|.",
            assuming=(Abs(b) <= top,),
            label="entry",
        ),
        Step(
            Inner(g, w) <= top * Norm1(w),
            "add that up over the weights",
            "gᵀw is the sum of the g_q w_q.",
            assuming=(Every(Abs(g[q]) <= top, *weights),),
            using=(Summed(At("entry", {b: g[q], x: w[q]}), weights),),
            label="sum",
        ),
        Step(
            Inner(g, w - C * Unit(d, 1)) <= 0,
            "so for every g whose first entry is largest, no way from the corner leads downhill",
            "At the corner, gᵀw is γC.",
            assuming=(Every(Abs(g[q]) <= top, *weights), Eq(top, g[0]), top >= 0, Norm1(w) <= C),
            using=("sum",),
        ),
        Remark(
            "A corner is optimal for a whole cone of gradients, and a point of an edge or of a"
            " circle for one direction only. Hence L1 solutions tend to be sparse."
        ),
    ),
)

_lin = THREE.ridge(0)
_diagonal = THREE.gram.diagonal()
_path = exact.lasso_path(THREE.data.Z, THREE.data.y)
_vanishes = [min(knot.lam for knot in _path.knots if not knot.weights[j]) for j in (0, 1)]


def one_weight(j: int) -> tuple[Step, ...]:
    start, end = _lin.weights[j], _vanishes[j]
    best = ArgMin(f(x, start, _diagonal[j]), x)
    return (
        Step(
            Eq(best, start - lam / (end / start)),
            f"w_{j} falls along a line until λ = {end}",
            "Set the derivative on the positive side to 0.",
            assuming=(lam >= 0, lam <= end),
            label=f"w_{j} falls",
        ),
        Step(
            Eq(best, 0),
            "and stays at 0 from there",
            "The value falls towards 0 from both sides.",
            assuming=(lam >= end,),
            label=f"w_{j} rests",
        ),
    )


WORKED = Derivation(
    "Three points under L1",
    steps=(
        worked(
            THREE.E_in(plane),
            (
                _diagonal[0] * plane[0] ** 2
                + _diagonal[1] * plane[1] ** 2
                - 2 * THREE.moment[0] * plane[0]
                - 2 * THREE.moment[1] * plane[1]
                + THREE.targets.dot(THREE.targets)
            )
            / THREE.N,
            "expand E_in",
            "Square the three errors and collect.",
            "expanded",
        ),
        worked(
            THREE.E_in(plane),
            _lin.e_in
            + (
                _diagonal[0] * (plane[0] - _lin.weights[0]) ** 2
                + _diagonal[1] * (plane[1] - _lin.weights[1]) ** 2
            )
            / THREE.N,
            "complete both squares",
            "The centre is w_LIN.",
            "completed",
        ),
        *one_weight(1),
        *one_weight(0),
        *(
            worked(
                ArgMin(THREE.E_lasso(plane, value), plane),
                THREE.lasso(value).weights,
                f"the lasso at λ = {value}",
                "Threshold each weight.",
                f"lasso at {value}",
            )
            for value in (1, 2, 3, 10)
        ),
    ),
)
