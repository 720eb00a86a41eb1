"""How much of a model ridge really uses: df(λ) = tr Z(ZᵀZ + λI)⁻¹Zᵀ, which falls with λ."""

from itertools import pairwise

import exact
from derivations.lecture import (
    Abs,
    And,
    Define,
    Derivation,
    Derivative,
    Eq,
    Inner,
    Inverse,
    Invertible,
    Norm,
    Remark,
    Sqrt,
    Step,
    Topic,
    Trace,
    Unit,
)
from derivations.lecture.topics.regression import (
    ANY_DATA,
    THREE,
    C,
    I,
    Z,
    d,
    in_lambda,
    lam,
    q,
    w,
    worked,
)

df = ANY_DATA.df
R = Define("R", Inverse(Z.T * Z + lam * I))

FALLING = Derivation(
    "The effective degrees of freedom",
    steps=(
        Step(
            Eq(df(0), d),
            "least squares uses one for each weight",
            "The trace is cyclic.",
            assuming=(Invertible(Z.T * Z),),
        ),
        Step(
            Eq(df, d - lam * Trace(R)),
            "ridge gives some of them up",
            "Rotate the trace, and write ZᵀZ as R⁻¹ − λI.",
            assuming=(lam > 0,),
            label="deficit",
        ),
        Step(
            And(df >= 0, df < d),
            "so it lies between 0 and d",
            "R is positive definite, and ZRZᵀ semidefinite.",
            assuming=(lam > 0,),
            using=("deficit",),
        ),
        Step(
            Eq(Derivative(df, lam), -(Norm(R * Z.T) ** 2)),
            "its slope is minus a sum of squares",
            "The derivative of R is −R².",
            assuming=(lam > 0,),
            label="slope",
        ),
        Step(
            Derivative(df, lam) <= 0,
            "so it falls as λ grows",
            "A squared norm is never negative.",
            assuming=(lam > 0,),
            using=("slope",),
        ),
        Step(
            Eq(Inner(w, w), w[q] ** 2 + Norm(w - w[q] * Unit(d, q + 1)) ** 2),
            "split one weight off the squared length",
            "The rest is w with that weight set to 0.",
            assuming=(q < d,),
            label="split",
        ),
        Step(
            Abs(w[q]) <= Sqrt(C),
            "so in H(C) no single weight passes √C",
            "Drop the rest, and take roots.",
            assuming=(Inner(w, w) <= C, q < d),
            using=("split",),
        ),
        Remark(
            "The VC bound charges for the whole hypothesis set, of dimension d. Minimising E_aug"
            " ends in some H(C), which suggests that the bound for that smaller set is what counts."
        ),
        Remark(
            "The effective VC dimension d_EFF names that smaller price. It has no formula, and df"
            " is another quantity that behaves alike."
        ),
        Remark(
            "E_aug may track E_out better than E_in does, if the penalty of one hypothesis mirrors"
            " the complexity of its set. It is not an upper bound on E_out."
        ),
    ),
)

STRENGTHS = (0, 1, 3, 10)

WORKED = Derivation(
    "Three points: the model in use shrinks",
    steps=(
        Step(
            Eq(THREE.df, in_lambda(THREE.path.degrees_of_freedom)),
            "each diagonal entry g of ZᵀZ contributes g/(g + λ)",
            "Rotate the trace.",
            assuming=(lam >= 0,),
            label="df",
        ),
        *(
            worked(
                THREE.df(value),
                exact.degrees_of_freedom(THREE.data.Z, value),
                f"df at λ = {value}",
                "Put λ into the formula.",
                f"df at {value}",
            )
            for value in STRENGTHS
        ),
        Step(
            And(*(THREE.radius(more) < THREE.radius(less) for less, more in pairwise(STRENGTHS))),
            "the balls that hold w_REG lie one inside the other",
            "Compare the squared lengths.",
        ),
        Step(
            Abs(THREE.w[1]) <= Sqrt(THREE.ridge(STRENGTHS[-1]).omega),
            "and the last holds only gentle slopes",
            "Take the root of its C.",
            assuming=(THREE.w[0] ** 2 + THREE.w[1] ** 2 <= THREE.ridge(STRENGTHS[-1]).omega,),
            label="gentle",
        ),
    ),
)

TOPIC = Topic("Effective degrees of freedom", (FALLING, WORKED))
