"""The blackboard's operators as unevaluated SymPy nodes: norms, sums, gradients, argmin, logic."""

from typing import ClassVar

from sympy.core.symbol import Str

from derivations.lecture.conversion import Reader, shown
from derivations.lecture.symbols import Node, Proposition
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Extreme, Function, Statement, Term, Trait
from derivations.terms.shapes import ShapeClash


class Inner(Node):
    """`Inner(a, b)` is aᵀb."""

    def meaning(self, read: Reader) -> Term:
        return build.inner(*read.terms(self.args))


class Inverse(Node):
    def meaning(self, read: Reader) -> Term:
        return build.inverse(*read.terms(self.args))


class Identity(Node):
    """`Identity(d)`."""

    def meaning(self, read: Reader) -> Term:
        return n.Identity(read.dim(*self.args))


class Filled(Node):
    """`Filled(c, rows)` is the column, and `Filled(c, rows, columns)` the matrix, of all c."""

    def meaning(self, read: Reader) -> Term:
        return n.Filled(_scalar(read, self.args[0]), read.shape(self.args[1:]))


class Unit(Node):
    """`Unit(d, k)` is column k of the identity, from 1. `Z.T * Unit(N, n)` is data point n."""

    def meaning(self, read: Reader) -> Term:
        size, index = self.args
        return n.Unit(read.dim(size), _scalar(read, index))


class Column(Node):
    """`Column(a, b)` stacks numbers, or blocks of one width."""

    def meaning(self, read: Reader) -> Term:
        return build.column(*read.terms(self.args))


class Member(Node):
    """One member of a family, made by `Family`."""

    def meaning(self, read: Reader) -> Term:
        name, length, index = self.args
        return n.Member(name.name, (_scalar(read, index),), read.shape((length,)))


class Family:
    """`z = Family("z", d)` has a column `z[n]` for every integer n; without a length, a number."""

    def __init__(self, name: str, length: object = 1) -> None:
        self.name, self.length = name, length

    def __getitem__(self, index: object) -> Member:
        return Member(Str(self.name), self.length, index)


class Call(Node):
    """A named function. From `Exp` to `Max` they act entry by entry."""

    function: ClassVar[Function]

    def meaning(self, read: Reader) -> Term:
        return build.call(self.function, *read.terms(self.args))


class Exp(Call):
    function = Function.EXP


class Log(Call):
    function = Function.LOG


class Sqrt(Call):
    function = Function.SQRT


class Abs(Call):
    function = Function.ABS


class Sign(Call):
    function = Function.SIGN


class Max(Call):
    function = Function.MAX


class Binomial(Call):
    function = Function.BINOMIAL


class Legendre(Call):
    """`Legendre(q, x)`."""

    function = Function.LEGENDRE


class Trace(Call):
    function = Function.TRACE


class Diag(Call):
    function = Function.DIAG


class Norm(Call):
    """The Euclidean norm; for a matrix, Frobenius'."""

    function = Function.NORM_2


class Norm1(Call):
    function = Function.NORM_1


class Sum(Node):
    """`Sum(body, n, 1, N)`."""

    def meaning(self, read: Reader) -> Term:
        return n.Sum(read.term(self.args[0]), *read_range(read, *self.args[1:]))


class Product(Node):
    """`Product(body, n, 1, N)`."""

    def meaning(self, read: Reader) -> Term:
        return n.Product(_scalar(read, self.args[0]), *read_range(read, *self.args[1:]))


class Integral(Node):
    """`Integral(body, x, -1, 1)`."""

    def meaning(self, read: Reader) -> Term:
        return n.Integral(_scalar(read, self.args[0]), *read_range(read, *self.args[1:]))


class Limit(Node):
    """`Limit(body, x, sympy.oo)`."""

    def meaning(self, read: Reader) -> Term:
        body, variable, at = self.args
        return n.Limit(_scalar(read, body), read.variable(variable), _scalar(read, at))


class Derivative(Node):
    """`Derivative(f, x)`, or `Derivative(f, x, a)` for its value at x = a."""

    def meaning(self, read: Reader) -> Term:
        body, variable, *at = self.args
        return build.derivative(read.term(body), read.variable(variable), *read.terms(tuple(at)))


class Gradient(Derivative):
    """`Gradient(f, w)` has the shape of w. The gradient of a gradient is the Hessian."""


class ArgMin(Node):
    """`ArgMin(f, w, *constraints)`: the minimiser, which must exist and be unique."""

    def meaning(self, read: Reader) -> Term:
        body, variable, *constraints = self.args
        limits = tuple(map(read.statement, constraints))
        return n.Optimum(Extreme.ARGMIN, _scalar(read, body), read.variable(variable), limits)


class Indicator(Node):
    """1 where the statement holds, and 0 elsewhere."""

    def meaning(self, read: Reader) -> Term:
        return build.indicator(read.statement(*self.args))


class Expectation(Node):
    def meaning(self, read: Reader) -> Term:
        return n.Expectation(*read.terms(self.args))


class And(Proposition):
    def meaning(self, read: Reader) -> Statement:
        return n.And(tuple(map(read.statement, self.args)))


class Implies(Proposition):
    def meaning(self, read: Reader) -> Statement:
        return n.Implies(*map(read.statement, self.args))


class Every(Proposition):
    """`Every(statement, q, 0, Q)`: it holds for each integer q of the range."""

    def meaning(self, read: Reader) -> Statement:
        return n.Every(read.statement(self.args[0]), *read_range(read, *self.args[1:]))


class Property(Proposition):
    trait: ClassVar[Trait]

    def meaning(self, read: Reader) -> Statement:
        matrix = read.term(*self.args)
        if not matrix.shape.is_square:
            raise ShapeClash(f"a {matrix.shape} matrix cannot be {self.trait}")
        return n.Has(matrix, self.trait)


class Symmetric(Property):
    trait = Trait.SYMMETRIC


class PositiveDefinite(Property):
    trait = Trait.POSITIVE_DEFINITE


class PositiveSemidefinite(Property):
    trait = Trait.POSITIVE_SEMIDEFINITE


class Invertible(Property):
    trait = Trait.INVERTIBLE


class Random(Proposition):
    """`Random(x, mean, variance)`, a hypothesis: for a column, the variance is a matrix."""

    def meaning(self, read: Reader) -> Statement:
        subject, mean, variance = self.args
        term = read.term(subject)
        variable = term if isinstance(term, n.Member) else read.variable(subject)
        return n.Random(variable, n.Law.MOMENTS, (read.term(mean), read.term(variance)))


def read_range(
    read: Reader, variable: object, low: object, high: object
) -> tuple[n.Symbol, Term, Term]:
    _scalar(read, variable)
    return read.variable(variable), _scalar(read, low), _scalar(read, high)


def _scalar(read: Reader, value: object) -> Term:
    term = read.term(value)
    if not term.shape.is_scalar:
        raise ShapeClash(f"{shown(value)} is {term.shape}, and must be a scalar")
    return term
