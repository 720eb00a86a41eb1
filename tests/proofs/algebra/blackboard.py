"""Terms written with Python's operators, so that a table of identities reads as mathematics."""

from fractions import Fraction

from derivations.proofs.hypotheses import unspoken
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Function, Law, Sign, Trait
from derivations.terms.shapes import Dim, Shape


def term(value):
    return value.term if isinstance(value, Chalk) else build.number(Fraction(value))


def lifted(function):
    return lambda *arguments: Chalk(function(*map(term, arguments)))


def swapped(function):
    return lambda a, b: function(b, a)


def compared(sign):
    return lambda a, b: build.relation(sign, term(a), term(b))


class Chalk:
    def __init__(self, node):
        self.term = node

    __add__, __sub__ = lifted(build.add), lifted(build.subtract)
    __mul__, __truediv__ = lifted(build.multiply), lifted(build.divide)
    __pow__, __neg__ = lifted(build.power), lifted(n.Negate)
    __radd__, __rsub__, __rmul__ = swapped(__add__), swapped(__sub__), swapped(__mul__)
    __rtruediv__, __rpow__ = swapped(__truediv__), swapped(__pow__)
    __eq__, __ne__, __hash__ = compared(Sign.EQUAL), compared(Sign.UNEQUAL), None
    __lt__, __le__ = compared(Sign.LESS), compared(Sign.AT_MOST)
    __gt__, __ge__ = compared(Sign.GREATER), compared(Sign.AT_LEAST)
    T, inv = property(lifted(n.Transpose)), property(lifted(build.inverse))

    def __getitem__(self, at):
        if isinstance(at, tuple):
            return lifted(n.Entry)(self, *at)
        return lifted(build.entry)(self, at)


class Family:
    def __init__(self, name, *shape):
        self.name, self.shape = name, Shape.of(*shape or (1,))

    def __getitem__(self, index):
        return Chalk(n.Member(self.name, (term(index),), self.shape))


def symbols(names, *shape):
    return [Chalk(n.Symbol(name, Shape.of(*shape or (1,)))) for name in names.split()]


def called(function):
    return lifted(lambda *arguments: build.call(function, *arguments))


def unknown(name):
    return lifted(lambda *arguments: n.Apply(name, arguments))


def over(kind):
    return lambda index, low, high, body: lifted(kind)(body, index, low, high)


def every(index, low, high, body):
    return n.Every(body, term(index), term(low), term(high))


def has(matrix, trait):
    return n.Has(term(matrix), Trait[trait])


def random(variable, law="ANY", *parameters, iid=False):
    return n.Random(term(variable), Law[law], tuple(map(term, parameters)), iid)


def matrix(*rows):
    return Chalk(build.matrix([list(map(term, row)) for row in rows]))


def eye(size):
    return Chalk(n.Identity(Dim.of(size)))


def filled(value, *shape):
    return Chalk(n.Filled(term(value), Shape.of(*shape)))


def row(of, index):
    """A row of a matrix, as a column."""
    return of.T * Chalk(n.Unit(of.term.shape.rows, term(index)))


def iverson(condition):
    return Chalk(build.indicator(condition))


def cases(*branches):
    return Chalk(build.cases(*((term(value), condition) for value, condition in branches)))


def sigmoid(x):
    return 1 / (1 + exp(-x))


def var(x):
    return cov(x, x)


def claim(statement, *context):
    return Claim(statement, (*context, *unspoken(Claim(statement, context))))


def functions(names):
    return [called(Function[name]) for name in names.split()]


exp, ln, sqrt, sin, cos, tan = functions("EXP LOG SQRT SIN COS TAN")
tanh, cosh, sinh, arctan = functions("TANH COSH SINH ARCTAN")
size, sign, most, tr, det = functions("ABS SIGN MAX TRACE DET")
norm, norm1, diag, hadamard = functions("NORM_2 NORM_1 DIAG HADAMARD")
factorial, binomial, gamma, legendre = functions("FACTORIAL BINOMIAL GAMMA LEGENDRE")
Sum, Product, Integral = over(n.Sum), over(n.Product), over(n.Integral)
D, E, cov = lifted(build.derivative), lifted(n.Expectation), lifted(build.covariance)
one, pi, half = Chalk(build.number(1)), Chalk(n.Constant(n.Named.PI)), Chalk(term("1/2"))
infinity = Chalk(n.INFINITY)


class Answering:
    """A prover that puts its side questions to `answer`, and has no budget."""

    def __init__(self, answer):
        self.answer = answer

    def __call__(self, claim):
        return self.answer(claim)

    def spend(self, steps):
        pass


no_prover = Answering(lambda _: None)
