import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.choices import is_choice, range_of
from derivations.terms.shapes import SCALAR, ShapeClash
from derivations.terms.sizes import generalised
from derivations.terms.walk import free_names, substitute
from tests.evidence.blackboard import claim, family, most, symbols, total

i, x, N = symbols("i x N")
[v], [Z] = symbols("v", "d"), symbols("Z", "N", "d")


def test_equal_nodes_are_one_object_however_they_are_made():
    symbol = n.Symbol("x")
    assert symbol is n.Symbol("x", SCALAR) is n.Symbol(name="x") is replace(n.Symbol("y"), name="x")
    assert pickle.loads(pickle.dumps((x + 1).term)) is (x + 1).term


def test_nodes_stay_unique_across_threads_and_sweeps():
    kept = (x + 1).term

    def made(_):
        return [n.Negate(n.Symbol(f"s{k}")) for k in range(30_000)][-1]

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(made, range(2))
    assert first is second
    assert kept is (x + 1).term


def test_a_node_cannot_be_changed():
    with pytest.raises(AttributeError):
        n.Symbol("x").name = "y"


def test_shapes_that_do_not_fit_are_named():
    with pytest.raises(ShapeClash, match="d×1 by N×d"):
        build.multiply(v.term, Z.term)


def test_substitution_reaches_sizes_and_captures_nothing():
    assert str(substitute(Z.term, {"N": build.number(3)}).shape) == "3×d"
    moved = substitute(total(i, 1, N, i * x).term, {"x": i.term})
    assert free_names(moved) == {"i", "N"}


def test_an_optimum_over_an_index_has_a_range_only_if_nothing_else_constrains_it():
    z = family("z")
    assert not is_choice(most(x, -(x**2)).term)
    assert range_of(most(i, v[i]).term) == (build.number(1), n.Symbol("d"))
    assert range_of(most(i, z(i), i >= 0, i <= N).term) == (build.number(0), N.term)
    assert range_of(most(i, z(i)).term) is None
    assert range_of(most(i, z(i), i >= 0, i <= N, z(i) > 0).term) is None


def test_a_claim_is_an_instance_of_its_generalisation():
    [w] = symbols("w", 784)
    particular = claim(total(i, 1, 784, w[i] ** 2) == w.T * w)
    general, sizes = generalised(particular)
    assert general != particular
    assert substitute(general.statement, sizes) == particular.statement
    assert generalised(claim(v.T * v >= 0)) is None
