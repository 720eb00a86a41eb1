"""Typed terms, and statements about them. They keep the written order and simplify nothing.

Make them with `build`, which checks shapes. Names are LaTeX: `\\lambda`, `w_{REG}`.
"""

from __future__ import annotations

from enum import StrEnum
from fractions import Fraction
from typing import ClassVar, TypeAlias

from derivations.lazy import lazy
from derivations.terms.interning import Node as Node
from derivations.terms.shapes import ONE, SCALAR, Dim, Shape


class Scalar(Node):
    shape: ClassVar[Shape] = SCALAR


class Number(Scalar):
    """An exact rational. A numeral that may be a rounding has `step`, its last digit's unit."""

    value: Fraction
    step: Fraction | None = None


class Named(StrEnum):
    PI = r"\pi"
    E = "e"
    INFINITY = r"\infty"


class Constant(Scalar):
    name: Named


class Symbol(Node):
    """A real matrix of this shape. It is an integer if it sizes an array, bounds a sum, indexes
    something, or has `Trait.INTEGER`."""

    name: str
    shape: Shape = SCALAR


class Member(Node):
    """A member `x_n` of a family that has one value of this shape for every integer index."""

    name: str
    indices: tuple[Term, ...]
    shape: Shape = SCALAR


class Apply(Node):
    """`f(x)` for a smooth function of which nothing else is known."""

    name: str
    arguments: tuple[Term, ...]
    shape: Shape = SCALAR


class Add(Node):
    terms: tuple[Term, ...]

    @lazy
    def shape(self) -> Shape:
        return self.terms[0].shape


class Negate(Node):
    operand: Term

    @lazy
    def shape(self) -> Shape:
        return self.operand.shape


class Multiply(Node):
    """Factors of scalar shape scale the product; the others form a chain of matrix products."""

    factors: tuple[Term, ...]

    @lazy
    def shape(self) -> Shape:
        chain = [factor.shape for factor in self.factors if not factor.shape.is_scalar]
        return Shape(chain[0].rows, chain[-1].columns) if chain else SCALAR


class Divide(Node):
    """The denominator is a scalar."""

    numerator: Term
    denominator: Term

    @lazy
    def shape(self) -> Shape:
        return self.numerator.shape


class Power(Node):
    """A scalar power, or a square matrix to an integer power: the inverse is the power -1.

    A matrix that is positive semidefinite also takes halves: powers of its root that is so too.

    `0^0` is 1. A negative base takes an integer exponent, or a rational with an odd denominator.
    """

    base: Term
    exponent: Term

    @lazy
    def shape(self) -> Shape:
        return self.base.shape


class Transpose(Node):
    operand: Term

    @lazy
    def shape(self) -> Shape:
        return self.operand.shape.transposed


class Identity(Node):
    size: Dim

    @lazy
    def shape(self) -> Shape:
        return Shape(self.size, self.size)


class Filled(Node):
    """The matrix with this scalar in every entry: the zero vector, the vector of ones."""

    value: Term
    shape: Shape


class Unit(Node):
    """The column with a 1 at `index`, from 1. Row n of X is `Unit(N, n)ᵀ X`."""

    size: Dim
    index: Term

    @lazy
    def shape(self) -> Shape:
        return Shape(self.size)


class Matrix(Node):
    """A matrix written out, row by row. An entry that is no scalar is a block."""

    rows: tuple[tuple[Term, ...], ...]

    @lazy
    def shape(self) -> Shape:
        height = width = Dim()
        for row in self.rows:
            height = height.plus(row[0].shape.rows)
        for entry in self.rows[0]:
            width = width.plus(entry.shape.columns)
        return Shape(height, width)


class Entry(Scalar):
    """Indices count from 1. An entry outside the matrix is undefined."""

    matrix: Term
    row: Term
    column: Term


class Function(StrEnum):
    """Up to `MIN` these act entry by entry, and a scalar argument serves every entry."""

    EXP = "exp"
    LOG = "ln"
    SQRT = "sqrt"
    SIN = "sin"
    COS = "cos"
    TAN = "tan"
    ARCSIN = "arcsin"
    ARCCOS = "arccos"
    ARCTAN = "arctan"
    SINH = "sinh"
    COSH = "cosh"
    TANH = "tanh"
    ERF = "erf"
    GAMMA = "Gamma"
    DIGAMMA = "digamma"
    """The derivative of ln Γ."""
    TRIGAMMA = "trigamma"
    ABS = "abs"
    SIGN = "sign"
    FLOOR = "floor"
    CEILING = "ceiling"
    HADAMARD = "hadamard"
    MAX = "max"
    MIN = "min"
    FACTORIAL = "factorial"
    BINOMIAL = "binom"
    """Of (n, k); 0 for an integer k outside 0…n when n is a natural number."""
    GCD = "gcd"
    """Of two or more integers; never negative."""
    LEGENDRE = "Legendre"
    """Of (degree, x), with the value 1 at x = 1."""
    CHEBYSHEV = "Chebyshev"
    """Of (degree, x); the first kind."""
    TRACE = "tr"
    DET = "det"
    RANK = "rank"
    NORM_1 = "norm1"
    """The sum of the absolute entries of a vector."""
    NORM_2 = "norm2"
    """The root of the sum of the squared entries: for a matrix, Frobenius' norm."""
    NORM_MAX = "normmax"
    """The largest absolute entry of a vector."""
    DIAG = "diag"
    """The diagonal matrix of a vector, or the diagonal of a square matrix as a column."""


ENTRYWISE = frozenset(list(Function)[: list(Function).index(Function.MIN) + 1])


class Call(Node):
    function: Function
    arguments: tuple[Term, ...]

    @lazy
    def shape(self) -> Shape:
        shapes = [argument.shape for argument in self.arguments]
        if self.function in ENTRYWISE:
            return next((shape for shape in shapes if not shape.is_scalar), SCALAR)
        if self.function is Function.DIAG:
            rows, columns = shapes[0]
            length = columns if rows == ONE else rows
            return Shape(length, length) if shapes[0].is_vector else Shape(length)
        return SCALAR


class Sum(Node):
    """Over the integers `low ≤ variable ≤ high`; `high` may be infinity. An empty sum is 0.

    A symbolic range is not empty: `Σ_{n=1}^N` says that N ≥ 1, unless an enclosing index decides.
    """

    body: Term
    variable: Symbol
    low: Term
    high: Term

    @lazy
    def shape(self) -> Shape:
        return self.body.shape


class Product(Scalar):
    """Of scalars, over a range as for `Sum`."""

    body: Term
    variable: Symbol
    low: Term
    high: Term


class Integral(Scalar):
    body: Term
    variable: Symbol
    low: Term
    high: Term


class Derivative(Node):
    """The derivative of `body` in `variable`, taken at the point `at` (often `variable` itself).

    A scalar's gradient has the variable's shape. A column in a column gives the Jacobian, one row
    for each entry of `body`. A `Member` as the variable is not bound, and `at` is then that member.
    """

    body: Term
    variable: Symbol | Member
    at: Term

    @lazy
    def shape(self) -> Shape:
        if self.body.shape.is_scalar:
            return self.variable.shape
        if self.variable.shape.is_scalar:
            return self.body.shape
        return Shape(self.body.shape.rows, self.variable.shape.rows)


class Limit(Node):
    """`side` is 1 from above, -1 from below, and 0 from both. A matrix goes entry by entry."""

    body: Term
    variable: Symbol
    at: Term
    side: int = 0

    @lazy
    def shape(self) -> Shape:
        return self.body.shape


class Extreme(StrEnum):
    MIN = "min"
    MAX = "max"
    ARGMIN = "argmin"
    ARGMAX = "argmax"


class Optimum(Node):
    """Over the values of `variable` that meet the constraints.

    It is undefined where the optimum is not attained, and an argmin also where it is not unique.
    """

    kind: Extreme
    body: Term
    variable: Symbol
    constraints: tuple[Statement, ...] = ()

    @property
    def shape(self) -> Shape:
        return SCALAR if self.kind in (Extreme.MIN, Extreme.MAX) else self.variable.shape


class Cases(Node):
    """The value of the first branch whose condition holds; undefined if none does.

    "Otherwise" is the condition `TRUE`, and an Iverson bracket is the cases 1 and 0.
    """

    branches: tuple[tuple[Term, Statement], ...]

    @lazy
    def shape(self) -> Shape:
        return self.branches[0][0].shape


class Expectation(Node):
    """Over every variable that the context calls `Random`. All moments are taken to be finite."""

    operand: Term

    @lazy
    def shape(self) -> Shape:
        return self.operand.shape


Term: TypeAlias = (
    Number
    | Constant
    | Symbol
    | Member
    | Apply
    | Add
    | Negate
    | Multiply
    | Divide
    | Power
    | Transpose
    | Identity
    | Filled
    | Unit
    | Matrix
    | Entry
    | Call
    | Sum
    | Product
    | Integral
    | Derivative
    | Limit
    | Optimum
    | Cases
    | Expectation
)


class Sign(StrEnum):
    EQUAL = "="
    UNEQUAL = r"\ne"
    LESS = "<"
    AT_MOST = r"\le"
    GREATER = ">"
    AT_LEAST = r"\ge"


class Relation(Node):
    """Both sides have one shape. Only scalars are ordered; matrices differ if any entry does."""

    sign: Sign
    left: Term
    right: Term


class Trait(StrEnum):
    """The two definite traits include symmetry."""

    INTEGER = "an integer"
    SYMMETRIC = "symmetric"
    POSITIVE_DEFINITE = "positive definite"
    POSITIVE_SEMIDEFINITE = "positive semidefinite"
    INVERTIBLE = "invertible"
    ORTHOGONAL = "orthogonal"
    DIAGONAL = "diagonal"
    FULL_COLUMN_RANK = "of full column rank"


class Has(Node):
    term: Term
    trait: Trait


class And(Node):
    parts: tuple[Statement, ...]


class Or(Node):
    parts: tuple[Statement, ...]


class Implies(Node):
    premise: Statement
    conclusion: Statement


class Every(Node):
    """`body` holds for every integer from `low` to `high`; either may be infinite."""

    body: Statement
    variable: Symbol
    low: Term
    high: Term


class Law(StrEnum):
    """Each law with its parameters. For a random column, the variance is its covariance matrix."""

    ANY = "any"
    MOMENTS = "mean, variance"
    NORMAL = "normal: mean, variance"
    BERNOULLI = "Bernoulli: p"
    BINOMIAL = "binomial: n, p"
    POISSON = "Poisson: rate"
    UNIFORM = "uniform: low, high"
    EXPONENTIAL = "exponential: rate"
    LAPLACE = "Laplace: mean, scale"
    GAMMA = "gamma: shape, rate"
    BETA = "beta: a, b"


class Random(Node):
    """A hypothesis only. A `Member` stands for its whole family: its index symbols are bound here,
    and the parameters may use them.

    With `independent_parts` the members of the family are independent; for a `Symbol`, its entries
    are, and the (scalar) parameters are those of each entry.
    """

    variable: Symbol | Member
    law: Law = Law.ANY
    parameters: tuple[Term, ...] = ()
    independent_parts: bool = False


class Independent(Node):
    """A hypothesis only: the random symbols or families of these names are mutually independent.

    Without it, two random variables may depend on each other in any way.
    """

    names: tuple[str, ...]


Statement: TypeAlias = Relation | Has | And | Or | Implies | Every | Random | Independent

TRUE = And(())
INFINITY = Constant(Named.INFINITY)
