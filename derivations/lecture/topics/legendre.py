"""Legendre polynomials of every degree are orthogonal on [−1, 1], and ∫ L_q² = 2/(2q + 1).

Two textbook properties are cited, the differential equation and the recurrence. No step takes
an integral of a symbolic degree from a table.
"""

from fractions import Fraction

import sympy

from derivations.lecture import (
    Abs,
    And,
    At,
    ByParts,
    Cited,
    Column,
    Define,
    Derivation,
    Derivative,
    Eq,
    Induction,
    Integral,
    Integrated,
    Legendre,
    Ne,
    Norm,
    Scalar,
    Slip,
    Sqrt,
    Step,
    Topic,
)
from derivations.lecture.topics.regression import polynomial, q, worked, x
from exact import legendre

p = Scalar("p", integer=True, nonnegative=True)
INTERVAL = (x, -1, 1)
LISTED, WORKED_NORMS = 5, 10


def L(degree: object) -> sympy.Expr:
    return Legendre(degree, x)


def integral(body: object) -> sympy.Expr:
    return Integral(body, *INTERVAL)


def flux(degree: object) -> sympy.Expr:
    return (1 - x**2) * Derivative(L(degree), x)


def orthogonal(first: object, second: object) -> At:
    return At("orthogonal", {p: first, q: second})


norm = Define("h", integral(L(q) ** 2), q)
coupling = Define("c", integral(x * L(q) * L(q + 1)), q)

EVERY_DEGREE = Derivation(
    "Orthogonality and norms, for every degree",
    steps=(
        Cited(
            Eq(Derivative(flux(q), x), -q * (q + 1) * L(q)),
            "Legendre's differential equation",
            "Try it on L₂.",
            label="equation",
        ),
        Step(
            Eq(q * (q + 1) * integral(L(p) * L(q)), -integral(L(p) * Derivative(flux(q), x))),
            "multiply by L_p and integrate",
            "The constant comes out of the integral.",
            using=(Integrated("equation", INTERVAL, times=L(p)),),
            label="integrated",
        ),
        Step(
            Eq(q * (q + 1) * integral(L(p) * L(q)), integral(flux(q) * Derivative(L(p), x))),
            "integrate by parts",
            "1 − x² is 0 at both ends.",
            using=("integrated", ByParts(L(p), flux(q), INTERVAL)),
            label="symmetric",
        ),
        Step(
            Eq((q - p) * (q + p + 1) * integral(L(p) * L(q)), 0),
            "the right side is symmetric in p and q: swap them and subtract",
            "q(q + 1) − p(p + 1) factorises.",
            using=("symmetric", At("symmetric", {p: q, q: p})),
            label="difference",
        ),
        Step(
            Eq(integral(L(p) * L(q)), 0),
            "so different degrees are orthogonal",
            "Neither of the other factors is 0.",
            assuming=(Ne(p, q),),
            using=("difference",),
            label="orthogonal",
        ),
        Cited(
            Eq((q + 2) * L(q + 2), (2 * q + 3) * x * L(q + 1) - (q + 1) * L(q)),
            "Bonnet's recurrence",
            "Try it at q = 0.",
            label="recurrence",
        ),
        Step(
            Eq((q + 2) * norm(q + 2), (2 * q + 3) * coupling(q + 1)),
            "multiply it by L_{q+2} and integrate",
            "The term with L_q drops out.",
            using=(Integrated("recurrence", INTERVAL, times=L(q + 2)), orthogonal(q, q + 2)),
            label="upper",
        ),
        Step(
            Eq((q + 1) * norm(q), (2 * q + 3) * coupling(q)),
            "multiply it by L_q and integrate",
            "Now the left side drops out.",
            using=(Integrated("recurrence", INTERVAL, times=L(q)), orthogonal(q, q + 2)),
            label="lower",
        ),
        Step(
            Eq((2 * q + 5) * norm(q + 2), (2 * q + 3) * norm(q + 1)),
            "eliminate c(q + 1)",
            "Take the last step at q + 1.",
            using=("upper", At("lower", {q: q + 1})),
            label="ratio",
        ),
        Induction(
            And(Eq((2 * q + 1) * norm(q), 2), Eq((2 * q + 3) * norm(q + 1), 2)),
            "so (2q + 1)h(q) never changes, and it starts at 2",
            "Work out h(0) and h(1), then carry two neighbours along.",
            on=q,
            using=("ratio",),
            label="constant",
        ),
        Step(
            Eq(integral(L(q) ** 2), 2 / (2 * q + 1)),
            "the squared norm",
            "Divide by 2q + 1.",
            using=("constant",),
            label="norm",
        ),
        Slip(
            Eq(integral(L(q) ** 2), 1),
            "the basis is orthogonal, and not orthonormal",
            "Try q = 0.",
        ),
        Step(
            Eq(integral((Sqrt((2 * q + 1) / 2) * L(q)) ** 2), 1),
            "it becomes orthonormal once each L_q is rescaled",
            "Divide by the norm.",
            using=("norm",),
        ),
    ),
)


def monomial(power: int) -> tuple[int, ...]:
    return (*[0] * power, 1)


def in_powers(degree: int) -> Step:
    written = polynomial(legendre.polynomial(degree), x)
    return worked(
        L(degree), written, f"L_{degree} in powers of x", "Use the recurrence.", f"L_{degree}"
    )


def in_legendre_basis(power: int) -> Step:
    weights = legendre.from_monomials(monomial(power))
    first, *rest = (weight * L(degree) for degree, weight in enumerate(weights) if weight)
    return worked(
        x**power,
        sum(rest, first),
        f"the power {power} in Legendre polynomials: both bases span the same functions",
        "Each L_q has degree q, so work down from the highest.",
    )


def penalty_in_powers(degree: int) -> Step:
    coefficients = legendre.polynomial(degree)
    return worked(
        Norm(Column(*coefficients)) ** 2,
        sum(c**2 for c in coefficients),
        f"L_{degree} has the penalty 1 in its own basis, and this in powers of x",
        "Add the squares of its coefficients.",
        f"penalty of L_{degree}",
    )


LOW_DEGREES = Derivation(
    "The first polynomials, in exact rationals",
    steps=(
        *map(in_powers, range(1, LISTED + 1)),
        *(
            worked(
                integral(x**j * x**k),
                legendre.inner(monomial(j), monomial(k)),
                f"the powers {j} and {k} are not orthogonal",
                "An even power has a positive integral.",
                f"powers {j} and {k}",
            )
            for j, k in ((0, 2), (1, 3))
        ),
        Step(
            Eq(L(2), legendre.gram_schmidt(2)[2][-1] * (x**2 - integral(x**2) / integral(1))),
            "Gram-Schmidt: L_2 is x² less its projection on 1, rescaled",
            "x² is already orthogonal to x.",
        ),
        Step(
            And(*(Eq(integral(L(j) * L(k)), 0) for k in range(LISTED + 1) for j in range(k))),
            f"every pair of L_0 to L_{LISTED} is orthogonal",
            "Multiply out and integrate.",
        ),
        *(
            worked(
                norm(k),
                legendre.inner(legendre.polynomial(k), legendre.polynomial(k)),
                f"the squared norm of L_{k}",
                "Square and integrate.",
                f"norm of L_{k}",
            )
            for k in range(WORKED_NORMS + 1)
        ),
    ),
)

TWO_BASES = Derivation(
    "One curve, two penalties",
    steps=(
        Step(
            Abs(x ** (q + 1)) <= Abs(x**q),
            "on [−1, 1] no power is larger than the one before it",
            "One more factor of at most 1.",
            assuming=(Abs(x) <= 1,),
        ),
        worked(
            Define("f", x**10, x)(Fraction(1, 2)),
            Fraction(1, 2) ** 10,
            "x¹⁰ at x = ½",
            "Halve ten times.",
            "small power",
        ),
        in_legendre_basis(LISTED),
        *map(penalty_in_powers, (4, 5)),
    ),
)

TOPIC = Topic("Legendre polynomials", (EVERY_DEGREE, LOW_DEGREES, TWO_BASES))
