"""The lessons: a stretch of each lecture topic, with a stepping stone where the lecture strides."""

from collections.abc import Iterator
from dataclasses import replace

from derivations.lecture import (
    Define,
    Derivation,
    Eq,
    Gradient,
    Inner,
    Inverse,
    Norm,
    Sqrt,
    Step,
    Trace,
)
from derivations.lecture.topics import (
    augmented_error,
    closed_form,
    degrees_of_freedom,
    hypothesis_sets,
    lagrange,
    legendre,
    noise,
    priors,
    weight_decay,
)
from derivations.lecture.topics.exercises import homework
from derivations.lecture.topics.regression import E_in, I, N, Z, lam, w, x, y
from derivations.lecture.topics.regularisers import general, lasso
from derivations.tutor.lesson import Lesson, lesson_of

Entry = tuple[str, str, Lesson]
"""The lesson's name, its topic, and the lesson."""


def _step(derivation: Derivation, key: str) -> Step:
    """The step with this label, or whose reason begins so."""
    [step] = [s for s in derivation.claims if s.label == key or s.reason.startswith(key)][:1]
    return step


def _stretch(title: str, derivation: Derivation, *steps: str | Step) -> Derivation:
    """Some steps of a derivation, and further ones, under its hypotheses."""
    chosen = [_step(derivation, step) if isinstance(step, str) else step for step in steps]
    labels = {step.label for step in chosen}
    kept = (replace(s, using=tuple(filter(labels.__contains__, s.sources))) for s in chosen)
    return Derivation(title, tuple(kept), derivation.hypotheses)


def _balls() -> Iterator[Entry]:
    wider = Step(
        Norm(w) <= Sqrt(hypothesis_sets.wider), "take roots", "The square root keeps the order."
    )
    route = _stretch("The balls are nested", hypothesis_sets.BALLS, "a larger C", wider)
    task = "Show that a member of $H(C)$ lies in the ball of radius $\\sqrt{C'}$."
    yield "balls", "hypothesis-sets", lesson_of(route, task)


def _gradient() -> Iterator[Entry]:
    product = Step(
        Eq(E_in(w), Inner(Z * w - y, Z * w - y) / N),
        "write the squared length as an inner product",
        "‖a‖² = aᵀa.",
    )
    title = "The gradient of the squared error"
    route = _stretch(title, lagrange.MATRIX_FORM, product, "expand the square", "differentiate")
    yield "gradient", "lagrange", lesson_of(route, "Expand the error, and differentiate it.")


def _closed_form() -> Iterator[Entry]:
    route = replace(closed_form.SOLVE, title="Ridge regression in closed form")
    yield "ridge", "closed-form", lesson_of(route, "Solve the parallel condition for $w$.")
    title = "Why the inverse exists"
    route = _stretch(title, closed_form.INVERTIBLE, "squares", "positive", "so no nonzero")
    task = "Show that $Z^\\top Z + \\lambda I$ sends no nonzero vector to 0."
    yield "invertible", "closed-form", lesson_of(route, task)


def _augmented_error() -> Iterator[Entry]:
    title = "From the constraint to the augmented error"
    route = _stretch(title, augmented_error.FROM_CONSTRAINT, "taylor", "bowl", "so u minimises")
    task = "A point $u$ meets the parallel condition. Show that no $w$ has a lower augmented error."
    yield "augmented-error", "augmented-error", lesson_of(route, task)


def _weight_decay() -> Iterator[Entry]:
    first, second = (_step(weight_decay.DECAY, key) for key in ("differentiate", "collect w"))
    update = Define("w_{new}", first.statement.args[0])
    steps = (replace(s, statement=Eq(update, s.statement.args[1])) for s in (first, second))
    route = _stretch("Why it is called weight decay", weight_decay.DECAY, *steps)
    task = "For any smooth error $E$, show that a gradient step first shrinks the weights."
    yield "weight-decay", "weight-decay", lesson_of(route, task, collects="w")


def _legendre() -> Iterator[Entry]:
    source = legendre.EVERY_DEGREE
    steps = ("integrated", "symmetric", "difference", "orthogonal")
    route = _stretch("Legendre polynomials are orthogonal", source, *steps)
    task = "$L_q$ is the Legendre polynomial of degree $q$. Start from its differential equation."
    yield "legendre", "legendre", lesson_of(route, task, lemmas=(source["equation"],))


def _degrees_of_freedom() -> Iterator[Entry]:
    df, R = degrees_of_freedom.df, degrees_of_freedom.R
    rotated = Step(Eq(df, Trace(R * Z.T * Z)), "rotate the trace", "tr(AB) = tr(BA).")
    cancelled = Step(
        Eq(df, Trace(I - lam * R)), "cancel against R", "ZᵀZ is (ZᵀZ + λI) − λI, or R⁻¹ − λI."
    )
    deficit = replace(
        degrees_of_freedom.FALLING["deficit"],
        reason="the trace is linear",
        hint="$I$ has d ones on its diagonal.",
    )
    title = "What ridge gives up"
    route = _stretch(title, degrees_of_freedom.FALLING, rotated, cancelled, deficit)
    task = "Show how far the effective degrees of freedom fall short of $d$."
    yield "degrees-of-freedom", "degrees-of-freedom", lesson_of(route, task)


def _regularisers() -> Iterator[Entry]:
    a, m, f = lasso.a, lasso.m, lasso.f
    unfolded = Step(Eq(f(x), a * (x - m) ** 2 + lam * x), "drop the bars", "Here |x| = x.")
    collected = Step(
        Eq(f(x), a * x**2 - (2 * a * m - lam) * x + a * m**2),
        "multiply out, and collect the powers of x",
        "(x − m)² = x² − 2mx + m².",
    )
    square = replace(
        _step(lasso.SOFT_THRESHOLD, "right of 0"),
        reason="complete the square",
        hint="ax² − 2bx = a(x − b/a)² − b²/a.",
    )
    route = _stretch("The soft threshold", lasso.SOFT_THRESHOLD, unfolded, collected, square)
    task = "To the right of 0, complete the square to see how far the L1 penalty moves the centre."
    yield "soft-threshold", "regularisers", lesson_of(route, task, collects="x")

    J, Gamma = general.J, general.Gamma
    by_terms = Step(
        Eq(Gradient(J(w), w), 2 * Z.T * (Z * w - y) + 2 * lam * Gamma.T * Gamma * w),
        "differentiate each squared length",
        "∇‖Aw − b‖² = 2Aᵀ(Aw − b).",
    )
    gathered = replace(
        _step(general.WEIGHTED, "for any Γ"), reason="collect w", hint="Two terms end in w."
    )
    route = _stretch("A penalty of its own on each weight", general.WEIGHTED, by_terms, gathered)
    task = "Find the gradient, and see $\\Gamma^\\top \\Gamma$ take the place of $I$."
    yield "tikhonov", "regularisers", lesson_of(route, task, collects="w")


def _priors() -> Iterator[Entry]:
    route = _stretch(priors.GAUSSIAN.title, priors.GAUSSIAN, "likelihood", "prior", "add them")
    task = (
        "Add the logarithms of the likelihood $\\ell$ and the prior $p$, and find ridge inside."
        " The unit vector $\\mathbf{e}_n$ picks out data point $n$."
    )
    yield "priors", "priors", lesson_of(route, task)


def _noise() -> Iterator[Entry]:
    route = replace(noise.ORTHONORMAL, title="The risk of ridge")
    task = "The data are $y = Zf + \\varepsilon$. Find how far the fit lies from $f$, on average."
    yield "risk", "noise", lesson_of(route, task)
    title = "More noise needs more λ"
    route = _stretch(title, noise.BEST_LAMBDA, "the risk falls", "so λ* is the best")
    yield "best-lambda", "noise", lesson_of(route, "Show that the risk is least at $\\lambda^*$.")


def _exercises() -> Iterator[Entry]:
    H, bottom = homework.H, homework.bottom
    E, system = Define("E", homework.taylor, w), H + 2 * lam / N * I
    steps = (
        Step(
            Eq(H * (w - bottom) + 2 * lam / N * w, 0),
            "put in the gradient",
            "∇(aᵀHa) = 2Ha, because H is symmetric.",
            assuming=(Eq(Gradient(E(w), w), 0),),
        ),
        Step(Eq(system * w, H * bottom), "collect the terms in w", "w = Iw."),
        Step(
            Eq(w, Inverse(system) * H * bottom),
            "multiply by the inverse on the left",
            "It exists because H is semidefinite and λ > 0.",
        ),
    )
    route = _stretch("Weight decay near a minimum", homework.TAYLOR, *steps)
    task = "Near its minimiser $w^*$ an error is a quadratic. Add the penalty, and solve for $w$."
    yield "taylor", "exercises", lesson_of(route, task)


_ENTRIES = [
    *_balls(),
    *_gradient(),
    *_closed_form(),
    *_augmented_error(),
    *_weight_decay(),
    *_legendre(),
    *_degrees_of_freedom(),
    *_regularisers(),
    *_priors(),
    *_noise(),
    *_exercises(),
]
LESSONS = {name: lesson for name, _, lesson in _ENTRIES}
TOPIC_OF = {name: topic for name, topic, _ in _ENTRIES}
