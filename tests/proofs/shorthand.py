"""Python operators that build terms and statements, so that a test reads like the mathematics."""

from fractions import Fraction
from functools import partial

from derivations.proofs.prove import prove
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Extreme, Function, Sign, Trait
from derivations.terms.shapes import Dim, Shape


def term(value):
    return value.term if isinstance(value, Expression) else build.number(value)


def lifted(make):
    return lambda *parts: Expression(make(*map(term, parts)))


def flipped(operation):
    return lambda right, left: operation(left, right)


def relation(sign):
    def relate(left, right):
        other = build.zero(left.term.shape) if right is ORIGIN else term(right)
        return build.relation(sign, left.term, other)

    return relate


ORIGIN = object()
"""The zero of whatever shape it is compared with."""


class Expression:
    def __init__(self, wrapped):
        self.term = wrapped

    __add__ = lifted(build.add)
    __sub__ = lifted(build.subtract)
    __mul__ = lifted(build.multiply)
    __truediv__ = lifted(build.divide)
    __pow__ = lifted(build.power)
    __radd__, __rsub__, __rmul__ = flipped(__add__), flipped(__sub__), flipped(__mul__)
    __rtruediv__, __rpow__ = flipped(__truediv__), flipped(__pow__)
    __neg__ = lifted(n.Negate)
    __abs__ = lifted(partial(build.call, Function.ABS))
    __getitem__ = lifted(build.entry)
    __eq__, __ne__ = relation(Sign.EQUAL), relation(Sign.UNEQUAL)
    __lt__, __le__ = relation(Sign.LESS), relation(Sign.AT_MOST)
    __gt__, __ge__ = relation(Sign.GREATER), relation(Sign.AT_LEAST)
    T = property(lifted(n.Transpose))


def symbols(names, rows=1, columns=1):
    return [Expression(n.Symbol(name, Shape.of(rows, columns))) for name in names.split()]


def family(name, rows=1):
    return lifted(lambda *indices: n.Member(name, indices, Shape.of(rows)))


def unknown(name):
    return lifted(lambda *arguments: n.Apply(name, arguments))


def function(name):
    return lifted(partial(build.call, Function(name)))


def optimum(kind):
    return lambda body, variable, *constraints: Expression(
        n.Optimum(kind, term(body), variable.term, constraints)
    )


def has(trait):
    return lambda value: n.Has(term(value), trait)


def identity(size):
    return Expression(n.Identity(Dim.of(size)))


def matrix(*rows):
    return Expression(build.matrix([[term(cell) for cell in row] for row in rows]))


def cases(*branches):
    return Expression(build.cases(*((term(value), when) for value, when in branches)))


def limit(body, variable, at, side=0):
    return Expression(n.Limit(term(body), variable.term, term(at), side))


def every(body, index, low, high):
    return n.Every(body, index.term, term(low), term(high))


def either(*parts):
    return n.Or(parts)


def random(variable):
    return n.Random(variable.term)


def proof(statement, *context):
    return prove(Claim(statement, context))


constant = lifted(lambda value: value)
half = constant(Fraction(1, 2))
pi, e, infinity = (Expression(n.Constant(name)) for name in n.Named)
exp, ln, sqrt, sin, cos, tanh, arctan = map(
    function, ["exp", "ln", "sqrt", "sin", "cos", "tanh", "arctan"]
)
sign, maximum, minimum, floor = map(function, ["sign", "max", "min", "floor"])
norm, norm1, normmax, trace, det = map(function, ["norm2", "norm1", "normmax", "tr", "det"])
factorial, binomial, hadamard, diag = map(function, ["factorial", "binom", "hadamard", "diag"])
legendre, chebyshev = function("Legendre"), function("Chebyshev")
total, product, integral = lifted(n.Sum), lifted(n.Product), lifted(n.Integral)
expectation, derivative = lifted(n.Expectation), lifted(build.derivative)
least, greatest, argmin, argmax = map(optimum, Extreme)
integer, symmetric, definite, semidefinite, invertible, orthogonal, diagonal, full_rank = map(
    has, Trait
)

a, b, c, p, q, r, s, t, x, y, z, lam, mu = symbols(r"a b c p q r s t x y z \lambda \mu")
i, j, k, m, N, d = symbols("i j k m N d")
u, v, w = symbols("u v w", "d")
(labels,) = symbols("Y", "N")
(Z,) = symbols("Z", "N", "d")
A, B = symbols("A B", "d", "d")
I = identity("d")
xs, ys, ps, qs = map(family, ["x'", "y'", "p'", "q'"])
