"""A derivation of your own, for `derivations verify` and `derivations write`."""

from derivations.lecture import ArgMin, Define, Derivation, Eq, Norm, Scalar, Step, Vector

d = Scalar("d")
a, b, w = Vector("a", d), Vector("b", d), Vector("w", d)
cost = Define("J", Norm(w - a) ** 2 + Norm(w - b) ** 2, w)
middle = Define("m", (a + b) / 2)

midpoint = Derivation(
    "The midpoint is nearest to both",
    steps=(
        Step(
            Eq(cost(w), cost(middle) + 2 * Norm(w - middle) ** 2),
            "complete the square",
            "Write w as m + (w − m).",
            label="square",
        ),
        Step(cost(w) >= cost(middle), "drop the square", "It is not negative.", using=("square",)),
        Step(Eq(ArgMin(cost(w), w), middle), "the square is 0 at m alone", "When is a length 0?"),
    ),
)
