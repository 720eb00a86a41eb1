"""Ridge regression: w_REG = (ZᵀZ + λI)⁻¹Zᵀy exists for every λ > 0, and is the only minimiser."""

from derivations.lecture import (
    ArgMin,
    Derivation,
    Diag,
    Eq,
    Inverse,
    Invertible,
    Ne,
    Norm,
    PositiveDefinite,
    Step,
    Topic,
)
from derivations.lecture.topics.regression import (
    THREE,
    E_aug,
    I,
    N,
    Z,
    gradient,
    lam,
    v,
    w,
    w_reg,
    worked,
    y,
)

A = Z.T * Z + lam * I

INVERTIBLE = Derivation(
    "ZᵀZ + λI is positive definite",
    hypotheses=(lam > 0,),
    steps=(
        Step(
            Eq(v.T * A * v, Norm(Z * v) ** 2 + lam * Norm(v) ** 2),
            "the quadratic form is a sum of two squares",
            "vᵀZᵀZv = (Zv)ᵀ(Zv).",
            label="squares",
        ),
        Step(
            v.T * A * v > 0,
            "the first is never negative, and the second is positive",
            "Use λ > 0 and v ≠ 0.",
            assuming=(Ne(v, 0),),
            using=("squares",),
            label="positive",
        ),
        Step(
            Ne(A * v, 0),
            "so no nonzero vector is sent to 0",
            "If Av were 0, what would vᵀAv be?",
            assuming=(Ne(v, 0),),
            using=("positive",),
        ),
        Step(
            PositiveDefinite(A), "it is symmetric too, so positive definite", "Transpose each term."
        ),
        Step(
            Invertible(A), "and it is invertible, whatever the rank of Z", "Its null space is {0}."
        ),
    ),
)

SOLVE = Derivation(
    "Solving the parallel condition for a given λ",
    hypotheses=(lam > 0, Eq(gradient(w) + 2 * lam / N * w, 0)),
    steps=(
        Step(
            Eq(2 / N * (Z.T * Z * w - Z.T * y) + 2 * lam / N * w, 0),
            "put in the gradient",
            "∇E_in(w) = (2/N)(ZᵀZw − Zᵀy).",
            label="linear",
        ),
        Step(
            Eq(Z.T * Z * w - Z.T * y + lam * w, 0),
            "cancel the common factor",
            "Both terms have the factor 2/N.",
            using=("linear",),
            label="cleared",
        ),
        Step(
            Eq(A * w, Z.T * y),
            "collect the terms in w",
            "λw = λIw.",
            using=("cleared",),
            label="normal equations",
        ),
        Step(
            Eq(w, Inverse(A) * Z.T * y),
            "multiply by the inverse on the left",
            "It exists because λ > 0.",
            using=("normal equations",),
        ),
    ),
)

BOWL = Step(
    Eq(
        E_aug(w),
        E_aug(w_reg) + (Norm(Z * (w - w_reg)) ** 2 + lam * Norm(w - w_reg) ** 2) / N,
    ),
    "expand about w_REG: the linear term is gone",
    "Write w as w_REG + (w − w_REG).",
    label="bowl",
)

UNIQUE = Derivation(
    "w_REG is the only minimiser of E_aug",
    hypotheses=(lam > 0,),
    steps=(
        Step(
            Eq(gradient(w_reg) + 2 * lam / N * w_reg, 0),
            "w_REG does meet the parallel condition",
            "Collect ZᵀZ + λI next to its inverse.",
        ),
        BOWL,
        Step(
            E_aug(w) > E_aug(w_reg),
            "any other w is strictly worse",
            "λ‖w − w_REG‖² is positive.",
            assuming=(Ne(w - w_reg, 0),),
            using=("bowl",),
        ),
        Step(Eq(ArgMin(E_aug(w), w), w_reg), "so w_REG is the argmin", "Nothing else is as low."),
    ),
)


def line_by_hand(name: str, strength: int) -> tuple[Step, ...]:
    fit, weights = THREE.ridge(strength), THREE.w_reg(strength) if strength else THREE.w_lin
    predictions = fit.predict(THREE.data.Z)
    errors = tuple(p - target for p, target in zip(predictions, THREE.data.y, strict=True))
    lines = (
        (weights, fit.weights, "weights", "Divide Zᵀy by the diagonal of ZᵀZ + λI."),
        (THREE.Z * weights, predictions, "predictions", "Each is w₀ + w₁x."),
        (THREE.Z * weights - THREE.y, errors, "errors", "Subtract the targets."),
        (THREE.E_in(weights), fit.e_in, "E_in", "Average the squared errors."),
        (Norm(weights) ** 2, fit.omega, "squared length", "Add the squared weights."),
    )
    return tuple(
        worked(quantity, value, f"{what} of {name}", hint, f"{what} of {name}")
        for quantity, value, what, hint in lines
    )


WORKED = Derivation(
    "Three points: least squares, and ridge at λ = 1",
    steps=(
        *THREE.moments(),
        *line_by_hand("w_LIN", 0),
        Step(
            Eq(THREE.w_reg, THREE.weights_by_lambda),
            "w_REG for every λ",
            "A diagonal matrix is inverted entry by entry.",
            assuming=(lam >= 0,),
            label="path",
        ),
        *line_by_hand("w_REG", 1),
        worked(
            Inverse(Diag(THREE.w_lin)) * THREE.w_reg(1),
            tuple(
                a / b for a, b in zip(THREE.ridge(1).weights, THREE.ridge(0).weights, strict=True)
            ),
            "the weight with the smaller diagonal entry shrinks more",
            "Divide w_REG by w_LIN, entry by entry.",
            "shrinkage",
        ),
    ),
)

TOPIC = Topic("The closed form of ridge regression", (INVERTIBLE, SOLVE, UNIQUE, WORKED))
