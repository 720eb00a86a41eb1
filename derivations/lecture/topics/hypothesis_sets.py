"""Stepping back from H₁₀ as a constraint on the weights: H₂, the sparse H₂′, and the ball H(C)."""

import math
from fractions import Fraction

from derivations.lecture import (
    And,
    Binomial,
    Column,
    Define,
    Derivation,
    Eq,
    Filled,
    Indicator,
    Le,
    Ne,
    Norm,
    Remark,
    Scalar,
    Sqrt,
    Step,
    Sum,
    Topic,
    Vector,
)
from derivations.lecture.topics.regression import C, q, w, worked, x

ORDER, LOW_ORDER = 10, 2
SIZE, KEPT = ORDER + 1, LOW_ORDER + 1

a = Vector("w", SIZE)
polynomial = Define("h", Sum(a[q] * x**q, q, 0, ORDER), a)
nonzero = Define(r"\mathrm{nz}", Sum(Indicator(Ne(a[q], 0)), q, 0, ORDER), a)
in_low_order = tuple(Eq(a[power], 0) for power in range(KEPT, SIZE))
wider = Scalar("C'")


def padded(*leading: int | Fraction) -> tuple[int | Fraction, ...]:
    return (*leading, *[0] * (SIZE - len(leading)))


SPARSE = padded(Fraction(1, 2), 0, 0, 0, 0, 2, 0, 0, 0, -1)
sparse = Define("v", Column(*SPARSE))
CANDIDATES = {
    "two halves": padded(Fraction(1, 2), Fraction(1, 2)),
    "one large": padded(3),
    "all small": (Fraction(1, 10),) * SIZE,
}

NESTED_ORDERS = Derivation(
    "H₂ ⊂ H₂′ ⊂ H₁₀",
    steps=(
        Step(
            Eq(polynomial(a), a[0] + a[1] * x + a[2] * x**2),
            "H₂ is H₁₀ with the eight highest weights held at 0",
            "Which terms of the sum survive?",
            assuming=in_low_order,
        ),
        Step(
            Eq(
                nonzero(a), Indicator(Ne(a[0], 0)) + Indicator(Ne(a[1], 0)) + Indicator(Ne(a[2], 0))
            ),
            "count the nonzero weights of a member of H₂",
            "Eight of the brackets are 0.",
            assuming=in_low_order,
            label="count",
        ),
        Step(
            nonzero(a) <= KEPT,
            "there are at most three, so it is in H₂′",
            "No bracket is more than 1.",
            assuming=in_low_order,
            using=("count",),
        ),
        Step(
            And(nonzero(sparse) <= KEPT, Ne(sparse[5], 0)),
            "½ + 2x⁵ − x⁹ is in H₂′ and not in H₂",
            "Count its terms, then look at their degrees.",
        ),
        Step(
            nonzero(Filled(1, SIZE)) > KEPT,
            "the weights (1, …, 1) are in H₁₀ and not in H₂′",
            "Count the nonzero weights.",
        ),
        worked(
            Binomial(SIZE, KEPT),
            math.comb(SIZE, KEPT),
            "the number of ways to choose which weights may be nonzero",
            "Choose three places out of eleven.",
            "subsets",
        ),
        Remark("In general, finding the best sparse fit is NP-hard. That is not proved here."),
    ),
)

BALLS = Derivation(
    "The balls H(C) are nested",
    steps=(
        Step(
            Norm(w) ** 2 <= wider,
            "a larger C keeps every member, so H(C) lies in H(C′)",
            "Chain the two inequalities.",
            assuming=(Norm(w) ** 2 <= C, Le(C, wider)),
        ),
        Step(
            Norm(w) ** 2 > 0,
            "H(0) holds the zero vector alone",
            "Any other has a nonzero entry.",
            assuming=(Ne(w, 0),),
        ),
        Step(
            Norm(w) <= Sqrt(C),
            "H(C) is the ball of radius √C",
            "The square root keeps the order.",
            assuming=(Norm(w) ** 2 <= C,),
        ),
    ),
)


def membership(name: str, letter: str) -> tuple[Step, ...]:
    weights = CANDIDATES[name]
    vector = Define(letter, Column(*weights))
    used, length = sum(map(bool, weights)), sum(weight**2 for weight in weights)
    is_sparse, short = used <= KEPT, length <= 1
    count, norm = nonzero(vector), Norm(vector) ** 2
    return (
        worked(count, used, f"{name}: nonzero weights", "Count them.", f"count, {name}"),
        worked(norm, length, f"{name}: squared length", "Add the squares.", f"length, {name}"),
        Step(
            And(count <= KEPT if is_sparse else count > KEPT, norm <= 1 if short else norm > 1),
            f"{name}: {'in' if is_sparse else 'not in'} H₂′, {'in' if short else 'not in'} H(1)",
            "Compare the count with 3, and the squared length with 1.",
            label=f"membership, {name}",
        ),
    )


OVERLAP = Derivation(
    "H(1) and H₂′ overlap, and neither holds the other",
    steps=tuple(step for pair in zip(CANDIDATES, "abc", strict=True) for step in membership(*pair)),
)

TOPIC = Topic("Hypothesis sets as constraints", (NESTED_ORDERS, BALLS, OVERLAP))
