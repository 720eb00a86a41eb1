"""Why the name: a gradient step on E_aug first shrinks the weights, whatever E_in is."""

from fractions import Fraction

import sympy

from derivations.lecture import (
    And,
    Derivation,
    Eq,
    Exp,
    Family,
    Gradient,
    Inner,
    Log,
    Scalar,
    Step,
    Sum,
    Topic,
)
from derivations.lecture.topics.regression import THREE, E_aug, N, d, lam, n, w, w_reg, worked

eta = Scalar(r"\eta")
E = sympy.Function("E")(w)
decay = 1 - 2 * eta * lam / N
z, label = Family("z", d), Family("t")
margin = label[n] * Inner(w, z[n])

DECAY = Derivation(
    "A gradient step on the augmented error",
    hypotheses=(eta > 0, lam > 0),
    steps=(
        Step(
            Eq(
                w - eta * Gradient(E + lam / N * Inner(w, w), w),
                w - eta * (Gradient(E, w) + 2 * lam / N * w),
            ),
            "differentiate the penalty; E is any smooth error",
            "∇(wᵀw) = 2w.",
        ),
        Step(
            Eq(w - eta * (Gradient(E, w) + 2 * lam / N * w), decay * w - eta * Gradient(E, w)),
            "collect w: first a decay, then the usual step",
            "Two terms are multiples of w.",
        ),
        Step(
            And(decay > 0, decay < 1),
            "for a small step the factor lies between 0 and 1",
            "Multiply through by N.",
            assuming=(2 * eta * lam < N,),
        ),
        Step(
            Eq(w_reg - eta * Gradient(E_aug(w), w, w_reg), w_reg),
            "with the squared error, the steps come to rest at w_REG",
            "What is the gradient of E_aug there?",
        ),
        Step(
            Eq(
                Gradient(Sum(Log(1 + Exp(-margin)), n, 1, N) / N + lam / N * Inner(w, w), w),
                -Sum(label[n] / (1 + Exp(margin)) * z[n], n, 1, N) / N + 2 * lam / N * w,
            ),
            "the logistic error has no closed form, and takes the same decay",
            "The derivative of ln(1 + e⁻ᵐ) is −1/(1 + eᵐ).",
        ),
    ),
)

_rate, _start = Fraction(1, 10), THREE.ridge(0).weights

WORKED = Derivation(
    "Three points: one step from w_LIN, at λ = 1 and η = 1/10",
    steps=(
        worked(
            THREE.w_lin - _rate * Gradient(THREE.E_aug(THREE.w, 1), THREE.w, THREE.w_lin),
            tuple((1 - 2 * _rate / THREE.N) * weight for weight in _start),
            "∇E_in is 0 there, so the step is decay alone",
            "Multiply w_LIN by 1 − 2ηλ/N.",
        ),
    ),
)

TOPIC = Topic("Weight decay as a gradient step", (DECAY, WORKED))
