"""Terms written with Python's operators, so that a test reads like the claim that it makes."""

from dataclasses import dataclass
from fractions import Fraction

from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Sign
from derivations.terms.shapes import Dim, Shape


def term(x):
    return x.term if isinstance(x, Written) else build.number(Fraction(x))


def _binary(make, flipped=False):
    def method(self, other):
        return Written(make(*(term(x) for x in (self, other)[:: -1 if flipped else 1])))

    return method


def _relation(sign):
    def method(self, other):
        is_zero = isinstance(other, int) and other == 0
        return build.relation(
            sign, self.term, build.zero(self.term.shape) if is_zero else term(other)
        )

    return method


@dataclass(eq=False)
class Written:
    term: n.Term

    __add__, __radd__ = _binary(build.add), _binary(build.add, True)
    __sub__, __rsub__ = _binary(build.subtract), _binary(build.subtract, True)
    __mul__, __rmul__ = _binary(build.multiply), _binary(build.multiply, True)
    __truediv__, __rtruediv__ = _binary(build.divide), _binary(build.divide, True)
    __pow__, __rpow__ = _binary(build.power), _binary(build.power, True)
    __eq__, __ne__ = _relation(Sign.EQUAL), _relation(Sign.UNEQUAL)
    __lt__, __le__ = _relation(Sign.LESS), _relation(Sign.AT_MOST)
    __gt__, __ge__ = _relation(Sign.GREATER), _relation(Sign.AT_LEAST)

    def __neg__(self):
        return Written(n.Negate(self.term))

    def __abs__(self):
        return Written(build.call(Function.ABS, self.term))

    def __getitem__(self, at):
        if isinstance(at, tuple):
            return Written(n.Entry(self.term, *map(term, at)))
        return Written(build.entry(self.term, term(at)))

    @property
    def T(self):
        return Written(n.Transpose(self.term))


def symbols(names, rows=1, columns=1):
    return [Written(n.Symbol(name, Shape.of(rows, columns))) for name in names.split()]


def family(name, rows=1):
    return lambda *indices: Written(n.Member(name, tuple(map(term, indices)), Shape.of(rows)))


def unknown(name):
    return lambda *arguments: Written(n.Apply(name, tuple(map(term, arguments))))


def function(name):
    return lambda *arguments: Written(build.call(Function(name), *map(term, arguments)))


exp, ln, sqrt, sin, cos, tanh, sign = map(
    function, ["exp", "ln", "sqrt", "sin", "cos", "tanh", "sign"]
)
tr, det, norm, norm1, rank, diag = map(function, ["tr", "det", "norm2", "norm1", "rank", "diag"])
larger, floor, factorial, binom = map(function, ["max", "floor", "factorial", "binom"])
legendre, chebyshev = map(function, ["Legendre", "Chebyshev"])
pi, oo = Written(n.Constant(n.Named.PI)), Written(n.INFINITY)


def num(value):
    return Written(term(value))


def about(printed):
    """A numeral that may be a rounding."""
    return Written(n.Number(Fraction(printed), Fraction(1, 10 ** len(printed.partition(".")[2]))))


def eye(size):
    return Written(n.Identity(Dim.of(size)))


def ones(size):
    return Written(n.Filled(build.number(1), Shape.of(size)))


def matrix(*rows):
    return Written(build.matrix([[term(x) for x in row] for row in rows]))


def column(*entries):
    return matrix(*([x] for x in entries))


def _binder(node):
    return lambda variable, low, high, body: Written(
        node(term(body), variable.term, term(low), term(high))
    )


total, product, integral = map(_binder, (n.Sum, n.Product, n.Integral))


def every(variable, low, high, body):
    return n.Every(body, variable.term, term(low), term(high))


def D(body, variable, at=None):
    return Written(build.derivative(body.term, variable.term, None if at is None else term(at)))


def limit(variable, at, body, side=0):
    return Written(n.Limit(body.term, variable.term, term(at), side))


def _optimum(kind):
    return lambda variable, body, *constraints: Written(
        n.Optimum(kind, body.term, variable.term, constraints)
    )


least, most, argmin, argmax = map(_optimum, n.Extreme)


def cases(*branches):
    return Written(build.cases(*((term(value), when) for value, when in branches)))


def E(x):
    return Written(n.Expectation(x.term))


def cov(x, y):
    return Written(build.covariance(x.term, y.term))


def var(x):
    return cov(x, x)


def random(x, law=n.Law.ANY, *parameters, iid=False):
    return n.Random(x.term, law, tuple(map(term, parameters)), iid)


def has(x, trait):
    return n.Has(x.term, n.Trait[trait.upper()])


def either(*parts):
    return n.Or(parts)


def claim(statement, *context, declared=""):
    return Claim(statement, context, frozenset(declared.split()))
