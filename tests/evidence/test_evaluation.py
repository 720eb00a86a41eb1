"""The evaluator against SymPy, in FLINT's numbers and in mpmath's."""

from typing import get_args

import sympy as sp
from flint import fmpq
from hypothesis import assume, given
from hypothesis import strategies as st

from derivations.evidence.evaluation.chance import Chance
from derivations.evidence.evaluation.point import Point
from derivations.evidence.evaluation.scope import _RULES, Run, Scope
from derivations.evidence.numbers import matrices, reals
from derivations.terms.nodes import Random, Term
from tests.evidence.generated import CONTEXT, RULES, true_claim
from tests.evidence.oracle import RANDOM_NAMES, NoAnswer, Oracle


def point_of(oracle):
    def draw(slot, height, width):
        cells = [fmpq(int(x.p), int(x.q)) for x in oracle.draw(*slot, height, width)]
        return matrices.shaped(height, width, cells)

    laws = {law.variable.name: law for law in CONTEXT if isinstance(law, Random)}
    return Point(draw, chance=Chance(laws, {**dict.fromkeys(RANDOM_NAMES, 0), "G": 1}))


def test_every_kind_of_term_has_a_rule():
    assert _RULES.keys() == set(get_args(Term))


@given(st.randoms(use_true_random=True), st.sampled_from(list(RULES)), st.sampled_from([None, 70]))
def test_the_evaluator_agrees_with_sympy(seeded, kind, mpmath_digits):
    term = seeded.choice(true_claim(seeded, kind).statement.fields[1:])
    oracle = Oracle(seeded)
    try:
        expected = oracle.value(term, {})
    except NoAnswer:
        assume(False)
    with reals.precision(reals.BITS):
        value = Scope(Run(point_of(oracle), mpmath_digits=mpmath_digits)).value(term)
        found = [reals.fraction(x) for x in matrices.entries(value)]
    assert matrices.size_of(value) == expected.shape
    for ours, theirs in zip(found, expected, strict=True):
        assert abs(sp.Rational(ours) - theirs) <= (1 + abs(theirs)) / 10**25
