"""Printing a term and parsing it back gives the same term."""

from hypothesis import given, settings
from hypothesis import strategies as st

from derivations.documents import read_text
from derivations.meaning.interpret import Goal, readings
from derivations.meaning.reader import read
from derivations.meaning.roles import Answer
from derivations.meaning.session import Setting
from derivations.notation.parser import parse
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.latex import latex
from derivations.terms.shapes import Shape

DECLARED = (
    r"Let $a, b, \lambda \in \mathbb{R}$, $u, v \in \mathbb{R}^m$ and "
    r"$A, B \in \mathbb{R}^{m \times m}$."
)
SCOPE = read(read_text(DECLARED, "", "markdown"), lambda question: Answer())
FUNCTIONS = [n.Function(name) for name in ("exp", "ln", "sqrt", "sin", "abs", "floor")]


def symbols(names, shape):
    return st.sampled_from([n.Symbol(name, shape) for name in names])


def flat(kind, *parts):
    """Print does not tell (ab)c from abc, so sums and products are generated flat."""
    return kind(
        tuple(p for part in parts for p in (part.fields[0] if type(part) is kind else [part]))
    )


def unsigned(terms):
    return terms.filter(lambda term: not isinstance(term, n.Negate))


def combined(terms, scales):
    return st.one_of(
        st.builds(flat, st.just(n.Add), terms, terms),
        st.builds(flat, st.just(n.Add), terms, unsigned(terms).map(n.Negate)),
        st.builds(flat, st.just(n.Multiply), unsigned(scales), unsigned(terms)),
    )


LEAVES = symbols(["a", "b", r"\lambda"], Shape.of(1)) | st.integers(2, 99).map(build.number)
MATRICES = st.recursive(
    symbols("AB", Shape.of("m", "m")),
    lambda inner: st.one_of(
        combined(inner, inner | LEAVES), inner.map(n.Transpose), inner.map(build.inverse)
    ),
    max_leaves=4,
)
VECTORS = st.recursive(
    symbols("uv", Shape.of("m")), lambda inner: combined(inner, MATRICES | LEAVES), max_leaves=3
)
SCALARS = st.recursive(
    st.one_of(
        LEAVES,
        st.builds(build.call, st.sampled_from([n.Function.TRACE, n.Function.DET]), MATRICES),
        st.builds(build.call, st.sampled_from([n.Function.NORM_1, n.Function.NORM_2]), VECTORS),
    ),
    lambda inner: st.one_of(
        combined(inner, inner),
        st.builds(build.divide, inner, inner),
        st.builds(build.power, inner, inner),
        st.builds(build.call, st.sampled_from(FUNCTIONS), inner),
    ),
    max_leaves=6,
)


@settings(max_examples=300)
@given(SCALARS | VECTORS | MATRICES)
def test_a_printed_term_is_read_back_unchanged(term):
    goal = Goal(parse(f"{latex(term)} = 0"), exact=True)
    assert next(readings(SCOPE, Setting(), goal)).claim.statement.left == term
