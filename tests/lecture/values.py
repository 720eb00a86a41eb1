"""The value that a worked step arrives at, as plain SymPy."""

import sympy

from derivations.lecture import Column, Scalar
from derivations.lecture.symbols import Minus, Over, Plus, Raised, Times
from derivations.lecture.topics import load

PLAIN = {
    Plus: sympy.Add,
    Times: sympy.Mul,
    Raised: sympy.Pow,
    Minus: lambda a: -a,
    Over: lambda a, b: a / b,
    Column: lambda *entries: sympy.Matrix(entries),
}
lam = sympy.Symbol(r"\lambda")


def plain(node):
    if isinstance(node, Scalar):
        return sympy.Symbol(node.name)
    return PLAIN[type(node)](*map(plain, node.args)) if type(node) in PLAIN else node


def labelled(topic, label):
    (step,) = [s for d in load(topic).derivations for s in d.claims if s.label == label]
    return step


def entries(topic, label):
    value = plain(labelled(topic, label).statement.args[1])
    return list(value) if value.is_Matrix else [value]
