"""Seeded random terms of every kind that has a rule, and contexts to read them in."""

# ruff: noqa: F403, F405
from fractions import Fraction
from random import Random

from derivations.terms.nodes import TRUE, Independent
from tests.proofs.algebra.blackboard import *

a, b, m, N, d = symbols("a b m N d")
u, v = symbols("u v", "d")
A, B = symbols("A B", "d", "d")
[X] = symbols("X", "N", "d")
x = Family("x")
INDICES = symbols("i j k")

SIGNS = [
    (),
    (),
    (a > 0,),
    (a <= 0, b > 1),
    (a * b > 0,),
    (every(INDICES[0], 0, N, x[INDICES[0]] > 0),),
]
EQUATIONS = [
    (has(A, "SYMMETRIC"),),
    (has(A, "ORTHOGONAL"),),
    (has(A, "DIAGONAL"), has(B, "POSITIVE_DEFINITE")),
    (A * u == v,),
    (a * u == b * v,),
    (a * b == 1,),
    (Sum(INDICES[0], 1, N, x[INDICES[0]]) == 1,),
    (u.T * v == 0,),
]
LAWS = [
    (random(a), random(b), Independent(("a", "b"))),
    (random(a, "NORMAL", b, 2),),
    (random(a, "BERNOULLI", Fraction(1, 3)), random(b)),
    (random(u), random(a)),
    (random(u, "MOMENTS", v, B * B.T),),
    (random(x[INDICES[0]], "MOMENTS", b, 3, iid=True),),
    (random(X, "NORMAL", 1, 2, iid=True),),
]


class Terms:
    def __init__(self, seed):
        self.seeded = Random(seed)
        self.indices = []
        """The enclosing indices, each with the name of the size that bounds it."""

    def choose(self, depth, leaves, branches):
        return self.seeded.choice(
            branches if depth > 0 and self.seeded.random() < 0.85 else leaves
        )()

    def pick(self, *options):
        return self.seeded.choice(options)

    def index(self, size):
        fitting = [index for index, bound in self.indices if bound == size]
        return self.pick(*fitting) if fitting else one

    def over(self, kind, body):
        if len(self.indices) == len(INDICES):
            return body()
        index, (name, size) = INDICES[len(self.indices)], self.pick(("N", N), ("d", d))
        outer = self.index(name)
        low, high = self.pick(
            *[(1, size)] * 4, (1, outer), (outer, size), (outer + 1, size), (1, outer - 1)
        )
        self.indices.append((index, name))
        result = kind(index, low, high, body())
        self.indices.pop()
        return result

    def scalar(self, depth):
        s, c, M = (
            lambda make=make: make(depth - 1) for make in (self.scalar, self.column, self.square)
        )
        leaves = [
            lambda: self.pick(a, b, m, N),
            lambda: self.pick(a, b),
            lambda: one * self.pick(-2, -1, 0, 1, 2, 3, Fraction(1, 2)),
            lambda: self.index(self.pick("N", "d")),
            lambda: x[self.index("N") - self.pick(0, 0, 1)],
            lambda: u[self.index("d")],
            lambda: X[self.index("N"), self.index("d")],
        ]
        branches = [
            *[lambda: s() + s(), lambda: s() - s(), lambda: s() * s()] * 2,
            lambda: s() / s(),
            lambda: s() ** self.pick(2, 2, -1, 3, half, one / 3, -2 * one / 3, m, m - 1, 2 * m, a),
            lambda: self.pick(2, half, -1, a) ** self.pick(m, self.index("N"), m + 1),
            lambda: self.pick(exp, ln, sqrt, size, sign)(s()),
            lambda: self.pick(exp, ln, sqrt, size, sin, cos, tan, tanh, arctan, sigmoid)(s()),
            lambda: most(s(), s()),
            lambda: cases((s(), self.condition(depth - 1)), (s(), TRUE)),
            lambda: self.pick(factorial(m + self.pick(0, 1)), binomial(m, self.index("N"))),
            lambda: c().T * c(),
            lambda: self.pick(norm, norm1)(c()),
            lambda: self.pick(tr, det, norm)(M()),
            lambda: M()[self.index("d"), self.index("d")],
            *[lambda: self.over(Sum, s)] * 3,
            lambda: self.over(Product, s),
            lambda: D(s(), a),
        ]
        return self.choose(depth, leaves, branches)

    def condition(self, depth):
        left = self.pick(self.scalar(depth), self.index("N"))
        right = self.pick(0 * one, a, self.index("N"), m)
        return self.pick(left > right, left >= right, left == right, left != right)

    def column(self, depth):
        s, c, M = (
            lambda make=make: make(depth - 1) for make in (self.scalar, self.column, self.square)
        )
        leaves = [lambda: u, lambda: v, lambda: filled(1, "d"), lambda: row(X, self.index("N"))]
        branches = [
            lambda: c() + c(),
            lambda: s() * c(),
            lambda: M() * c(),
            lambda: self.pick(exp, size, tanh)(c()),
            lambda: hadamard(c(), c()),
            lambda: diag(M()),
            lambda: self.over(Sum, c),
            lambda: D(s(), u),
        ]
        return self.choose(depth, leaves, branches)

    def square(self, depth):
        s, c, M = (
            lambda make=make: make(depth - 1) for make in (self.scalar, self.column, self.square)
        )
        leaves = [lambda: A, lambda: B, lambda: eye("d"), lambda: X.T * X, lambda: u * v.T]
        branches = [
            *[lambda: M() + M(), lambda: M() * M(), lambda: M().inv] * 2,
            lambda: s() * M(),
            lambda: M().T,
            lambda: c() * c().T,
            lambda: diag(c()),
            lambda: hadamard(M(), M()),
            lambda: self.over(Sum, M),
            lambda: self.pick(D(s(), A), D(c(), u), D(M(), a)),
        ]
        return self.choose(depth, leaves, branches)

    def any(self, depth):
        return self.pick(self.scalar, self.scalar, self.column, self.square)(depth)
