"""Each lesson again on fresh numbers: its own formulas, to be worked out by hand."""

from dataclasses import replace
from fractions import Fraction
from random import Random
from typing import cast

import sympy

from derivations.checking.screening import failing_sides
from derivations.lecture import Define, Derivation, Eq, Inner, Inverse, Norm, Step
from derivations.lecture.conversion import READ
from derivations.lecture.topics import degrees_of_freedom, legendre, noise, priors, weight_decay
from derivations.lecture.topics.exercises import homework
from derivations.lecture.topics.regression import (
    E_aug,
    E_in,
    I,
    N,
    Z,
    d,
    gradient,
    lam,
    q,
    v,
    w,
    w_reg,
    y,
)
from derivations.lecture.topics.regularisers import general, lasso
from derivations.terms import build
from derivations.terms.nodes import Apply, Filled, Identity, Relation, Sign, Symbol, Term
from derivations.terms.shapes import Shape
from derivations.terms.walk import T, Tree, free_names, rebuild
from derivations.tutor.lesson import Definition, Lesson, lesson_of

Numbers = dict[sympy.Basic, object]
Asked = tuple[sympy.Expr, str, str]
"""A quantity to work out, with its reason and its hint."""


def _column(seeded: Random, length: int, most: int = 3) -> sympy.Matrix:
    return sympy.Matrix([seeded.choice((-1, 1)) * seeded.randint(1, most) for _ in range(length)])


def _numbers(seeded: Random) -> Numbers:
    """Small values for every symbol that any exercise uses."""
    half = Fraction(1, 2)
    return {
        N: 3,
        d: 2,
        Z: sympy.Matrix([[1, x] for x in sorted(seeded.sample(range(-2, 3), 3))]),
        y: _column(seeded, 3, 4),
        w: _column(seeded, 2),
        v: _column(seeded, 2),
        lam: seeded.randint(1, 4),
        q: seeded.randint(1, 5),
        weight_decay.eta: Fraction(1, seeded.choice((4, 5, 10))),
        lasso.a: seeded.randint(1, 3),
        lasso.m: seeded.choice((-1, 1)) * seeded.randint(1, 6) * half,
        general.Gamma.rows: 2,
        general.Gamma: sympy.diag(*seeded.sample(range(3), 2)),
        priors.alpha: seeded.choice((2, 4, 6)),
        priors.beta: seeded.choice((1, 2)),
        noise.target: _column(seeded, 2),
        noise.sigma: seeded.randint(1, 3),
        homework.H: sympy.diag(*seeded.sample(range(1, 5), 2)),
        homework.bottom: _column(seeded, 2),
    }


_SYSTEM = Z.T * Z + lam * I
_ERRORS: Asked = (Z * w - y, "the errors", "Multiply each row of Z by w, and subtract its target.")
_MOMENT: Asked = (Z.T * y, "the right side", "Take each column of Z against y.")
_RIDGED: Asked = (_SYSTEM, "the matrix", "Take the inner products of the columns, then add λI.")
_GRADIENT: Asked = (gradient(w), "the gradient", "It is (2/N)Zᵀ(Zw − y).")
_INVERT = "To invert it, swap its diagonal, negate the rest, and divide by the determinant."
_STRENGTH = priors.alpha / priors.beta
_CURVED = homework.H + 2 * lam / N * I

EXERCISES: dict[str, tuple[Asked, ...]] = {
    "balls": ((Define("C", Norm(w) ** 2), "the least C whose ball holds w", "Add the squares."),),
    "gradient": (_ERRORS, _GRADIENT),
    "ridge": (_RIDGED, _MOMENT, (w_reg, "solve", _INVERT)),
    "invertible": (
        (Z * v, "the image of v", "Multiply each row of Z by v."),
        (v.T * _SYSTEM * v, "the quadratic form", "It is ‖Zv‖² + λ‖v‖²."),
    ),
    "augmented-error": (
        _ERRORS,
        (E_in(w), "the error", "Average the squared errors."),
        (E_aug(w), "add the penalty", "It is (λ/N)wᵀw."),
    ),
    "weight-decay": (
        _GRADIENT,
        (weight_decay.decay, "the decay factor", "Put in η, λ and N."),
        (
            Define("w_{new}", weight_decay.decay * w - weight_decay.eta * gradient(w)),
            "take the step",
            "Shrink w, and then go down the gradient.",
        ),
    ),
    "legendre": ((legendre.norm, "the squared norm", "It is 2/(2q + 1)."),),
    "degrees-of-freedom": (
        _RIDGED,
        (degrees_of_freedom.R, "invert it", _INVERT),
        (degrees_of_freedom.df, "take the trace", "It is d − λ tr R."),
    ),
    "soft-threshold": (
        (lam / (2 * lasso.a), "the threshold", "Put in λ and $a$."),
        (lasso.soft, "move m that far towards 0", "Stop at 0 if you get there."),
    ),
    "tikhonov": (
        (general.system, "the matrix", "ΓᵀΓ takes the place of $I$."),
        _MOMENT,
        (Define("u", Inverse(general.system) * Z.T * y), "solve", _INVERT),
    ),
    "priors": (
        (Z.T * Z + _STRENGTH * I, "the matrix", "The prior sets λ = α/β."),
        _MOMENT,
        (Define("w_{MAP}", Inverse(Z.T * Z + _STRENGTH * I) * Z.T * y), "solve", _INVERT),
    ),
    "risk": (
        (Inner(noise.target, noise.target), "the size of the signal", "Add the squares."),
        (noise.risk, "the risk", "Put the numbers into its formula."),
    ),
    "best-lambda": (
        (noise.best, "the best strength", "Divide dσ² by ‖f‖²."),
        (noise.risk(noise.best), "the risk there", "Put λ* into its formula."),
    ),
    "taylor": (
        (_CURVED, "the matrix", "Add 2λ/N to the diagonal."),
        (
            Define("u", Inverse(_CURVED) * homework.H * homework.bottom),
            "solve",
            "A diagonal matrix is inverted entry by entry.",
        ),
    ),
}


def practice(name: str, title: str, seed: int) -> Lesson:
    """The exercise of the lesson with this name. The same seed gives the same numbers."""
    # A 0 holds the place of each value until the numbers are drawn.
    steps = tuple(Step(Eq(asked, 0), reason, hint) for asked, reason, hint in EXERCISES[name])
    blank = lesson_of(Derivation(title, steps), "Work it out by hand, in exact fractions.")
    used = frozenset().union(*(free_names(blank.unfolded(s.statement)) for s in blank.route))
    drawn = {READ.variable(symbol).name: value for symbol, value in _numbers(Random(seed)).items()}
    values = {name: READ.term(value) for name, value in drawn.items() if name in used}
    lesson = _sized(replace(blank, values=values))
    route = []
    for step in lesson.route:
        asked = step.statement.left
        route.append(replace(step, statement=Relation(Sign.EQUAL, asked, _value(lesson, asked))))
    return replace(lesson, route=tuple(route))


def _sized(lesson: Lesson) -> Lesson:
    """With numbers for the sizes in every shape. Where N or d is written out, it stays."""
    sizes = {name: dim for name, value in lesson.values.items() if (dim := build.as_dim(value))}

    def sized(tree: T) -> T:
        inside = cast(Tree, rebuild(tree, sized))
        if isinstance(inside, Symbol | Apply | Filled):
            inside = replace(inside, shape=Shape(*(dim.replace(sizes) for dim in inside.shape)))
        elif isinstance(inside, Identity):
            inside = Identity(inside.size.replace(sizes))
        return cast(T, inside)

    definitions = {
        name: Definition(name, tuple(map(sized, it.parameters)), sized(it.written), sized(it.body))
        for name, it in lesson.definitions.items()
    }
    route = tuple(replace(step, statement=sized(step.statement)) for step in lesson.route)
    symbols = tuple(map(sized, lesson.symbols))
    return replace(lesson, symbols=symbols, definitions=definitions, route=route)


def _value(lesson: Lesson, quantity: Term) -> Term:
    """The engine evaluates both sides of a claim that fails, and a ≠ a always does."""
    claim = lesson.claim(Relation(Sign.UNEQUAL, quantity, quantity))
    sides = failing_sides(claim)
    assert sides is not None and isinstance(claim.statement, Relation)
    cells, width = list(map(build.number, sides[0])), claim.statement.left.shape.columns.constant
    rows = [cells[at : at + width] for at in range(0, len(cells), width)]
    return build.matrix(rows) if len(cells) > 1 else cells[0]
