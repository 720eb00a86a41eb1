import pytest

from derivations.evidence.goals import Goal
from derivations.evidence.search import Search
from derivations.proofs.algebra import canonical, differentiate, prove_equality
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.walk import subtrees
from tests.proofs.algebra.blackboard import (
    D,
    E,
    Sum,
    claim,
    det,
    exp,
    has,
    ln,
    matrix,
    no_prover,
    norm,
    random,
    row,
    size,
    sqrt,
    tr,
    unknown,
)
from tests.proofs.algebra.catalogue import A, B, C, N, X, a, b, c, i, j, m, p, u, v, x, y
from tests.proofs.algebra.random_terms import LAWS, SIGNS, Terms


def normal(chalk, *context):
    return canonical(chalk.term, claim(chalk == chalk, *context).context)[0]


def agrees_at_samples(statement, context):
    """Whether the evaluator found it true somewhere, and false nowhere."""
    search = Search(Goal(statement, context))
    search.look()
    assert search.failure is None, latex(statement)
    return bool(search.agreed)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (u.T * A * v, v.T * A.T * u),
        (norm(u + v) ** 2, v.T * v + 2 * (v.T * u) + u.T * u),
        (tr(A * B * C), tr(A.T * C.T * B.T)),
        (exp(a / (1 + a)), exp(1 - 1 / (a + 1))),
        (Sum(i, 1, N, x[i] ** 2), Sum(j, 0, N - 1, x[j + 1] * x[j + 1])),
        (Sum(i, 1, N, y[i] * row(X, i)), X.T * y),
        ((2 * A + 4 * B).inv, (A.T + 2 * B.T).inv.T / 2),
    ],
)
def test_equal_terms_get_one_form(first, second):
    assert normal(first) == normal(second)


def test_a_written_matrix_stays_written():
    assert normal(matrix([1, a], [0, 1]).inv) == matrix([1, -a], [0, 1]).term


def test_the_caller_learns_which_hypotheses_were_used():
    assert canonical(size(a).term, (b > 0, a > 0)) == (a.term, (a > 0,))


@pytest.mark.parametrize(
    "huge", [(a + b + c + p) ** 500, (A + B + C) ** 40, 2 ** (2 ** (a - a + 99))]
)
def test_a_term_past_the_budget_comes_back_unchanged(huge):
    assert normal(huge) is huge.term


def test_random_terms_keep_their_values():
    compared = 0
    for seed in range(250):
        terms = Terms(seed)
        chalk = terms.any(terms.pick(2, 3))
        context = claim(chalk == chalk, has(m, "INTEGER"), *terms.pick(*SIGNS)).context
        form, _ = canonical(chalk.term, context)
        if form != chalk.term:
            compared += agrees_at_samples(n.Relation(n.Sign.EQUAL, chalk.term, form), context)
    assert compared > 150


def test_random_expectations_keep_their_values():
    compared = 0
    for seed in range(80):
        terms = Terms(seed)
        mean = E(terms.any(1) * terms.scalar(0))
        context = claim(mean == mean, has(m, "INTEGER"), *terms.pick(*LAWS)).context
        form, _ = canonical(mean.term, context)
        compared += agrees_at_samples(n.Relation(n.Sign.EQUAL, mean.term, form), context)
    assert compared > 60


def test_random_derivatives_agree_with_dual_numbers():
    compared = 0
    for seed in range(150):
        terms = Terms(seed)
        body, variable = terms.scalar(3), terms.pick(a, u, A)
        slope = differentiate(body.term, variable.term)
        statement = n.Relation(n.Sign.EQUAL, D(body, variable).term, slope)
        if slope != statement.left:
            compared += agrees_at_samples(statement, claim(statement, has(m, "INTEGER")).context)
    assert compared > 100


@pytest.mark.parametrize(
    ("body", "variable", "expected"),
    [
        (norm(X * u - y) ** 2, u, 2 * X.T * (X * u - y)),
        (ln(det(A)), A, A.inv.T),
        (A * u, u, A),
        (sqrt(1 + a**2), a, a / sqrt(1 + a**2)),
    ],
)
def test_a_derivative_comes_in_normal_form(body, variable, expected):
    assert differentiate(body.term, variable.term) == normal(expected)


def test_only_an_unknown_function_keeps_its_derivative():
    slope = differentiate((a * unknown("f")(a**2)).term, a.term)
    bodies = [part.body for part in subtrees(slope) if isinstance(part, n.Derivative)]
    assert [type(body) for body in bodies] == [n.Apply]


def test_an_expectation_waits_for_a_context_that_says_what_is_random():
    slope = differentiate(E(b * a**2).term, b.term)
    statement = n.Relation(n.Sign.EQUAL, slope, (a**2).term)
    assert prove_equality(claim(statement, random(a)), no_prover) is None
