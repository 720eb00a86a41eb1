"""SymPy symbols and arithmetic that keep what was written, in the order it was written.

Plain SymPy turns `A.I * A * w` into `w` and `x / x` into 1 before anything can check them.
Here an operator only builds a node, and a clash of shapes is raised at the line that wrote it.
"""

from typing import ClassVar, NoReturn, Self

import sympy
from sympy.core.symbol import Str

from derivations.lecture.conversion import (
    READ,
    DerivationError,
    Meaningful,
    Reader,
    expression,
    product,
    shown,
)
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Statement, Term
from derivations.terms.shapes import ShapeClash
from derivations.terms.walk import substitute


class Written:
    """Python's operators, unevaluated. `==` is left alone: write `Eq(a, b)`."""

    _op_priority = 100.0  # Ours win when the other operand is plain SymPy.

    def __add__(self, other: object) -> "Node":
        return Plus(*_parts(self, Plus), other)

    def __radd__(self, other: object) -> "Node":
        return Plus(other, self)

    def __sub__(self, other: object) -> "Node":
        return self + Minus(other)

    def __rsub__(self, other: object) -> "Node":
        return Plus(other, Minus(self))

    def __neg__(self) -> "Node":
        return Minus(self)

    def __mul__(self, other: object) -> "Node":
        return Times(*_parts(self, Times), other)

    def __rmul__(self, other: object) -> "Node":
        return Times(other, self)

    def __truediv__(self, other: object) -> "Node":
        return Over(self, other)

    def __rtruediv__(self, other: object) -> "Node":
        return Over(other, self)

    def __pow__(self, other: object) -> "Node":
        return Raised(self, other)

    def __rpow__(self, other: object) -> "Node":
        return Raised(other, self)

    def __lt__(self, other: object) -> "Proposition":
        return Lt(self, other)

    def __le__(self, other: object) -> "Proposition":
        return Le(self, other)

    def __gt__(self, other: object) -> "Proposition":
        return Gt(self, other)

    def __ge__(self, other: object) -> "Proposition":
        return Ge(self, other)

    def __getitem__(self, index: object) -> "Node":
        return Entry(self, index)

    __iter__ = None  # Or Python would iterate through `__getitem__`, without end.

    def extract_multiplicatively(self, _factor: object) -> None:
        """`sympy.sin` and others look for a factor i or π this way, and would divide by it."""

    @property
    def T(self) -> "Node":
        return Transpose(self)


def _parts(value: object, kind: type["Node"]) -> tuple[object, ...]:
    return value.args if isinstance(value, kind) else (value,)


class Scalar(Written, sympy.Symbol):  # type: ignore[misc]
    """A real number, named in LaTeX. Assumptions such as `positive=True` are hypotheses."""


class Matrix(Written, sympy.MatrixSymbol):  # type: ignore[misc]
    """A real matrix: `Matrix("Z", N, d)`. A size is an integer, a `Scalar` or a sum of those."""

    def __new__(cls, name: str | Str, rows: object, columns: object) -> Self:
        label = Str(name) if isinstance(name, str) else name
        matrix: Self = sympy.Basic.__new__(cls, label, expression(rows), expression(columns))
        READ.term(matrix)
        return matrix


def Vector(name: str, length: object) -> Matrix:
    """A column."""
    return Matrix(name, length, 1)


class Unevaluated(Meaningful):
    def __new__(cls, *arguments: object) -> Self:
        node: Self = sympy.Basic.__new__(cls, *map(expression, arguments))
        READ.tree(node)
        return node

    def _latex(self, _printer: object) -> str:
        """The hook of `sympy.latex`, and so of Jupyter."""
        return shown(self)

    _sympystr = _latex  # SymPy's own printer would take `Inverse` or `Sum` for its own classes.


class Node(Unevaluated, Written, sympy.Expr):  # type: ignore[misc]
    """A value."""

    is_commutative = False  # So that plain SymPy round a node never reorders it.


class Proposition(Unevaluated, sympy.Basic):  # type: ignore[misc]
    """A statement. It is judged by `verify`, and has no truth value before that."""

    def __bool__(self) -> NoReturn:
        raise DerivationError(
            f"{shown(self)} has no truth value in Python: write And(a < b, b < c) for a < b < c"
        )


class Plus(Node):
    def meaning(self, read: Reader) -> Term:
        return build.add(*read.terms(self.args))


class Minus(Node):
    def meaning(self, read: Reader) -> Term:
        return n.Negate(*read.terms(self.args))


class Times(Node):
    def meaning(self, read: Reader) -> Term:
        return product(*read.terms(self.args))


class Over(Node):
    def meaning(self, read: Reader) -> Term:
        return build.divide(*read.terms(self.args))


class Raised(Node):
    def meaning(self, read: Reader) -> Term:
        return build.power(*read.terms(self.args))


class Transpose(Node):
    def meaning(self, read: Reader) -> Term:
        return n.Transpose(*read.terms(self.args))


class Entry(Node):
    """`w[q]`, counted from 0 as weights are."""

    def meaning(self, read: Reader) -> Term:
        vector, index = read.terms(self.args)
        if read.as_written:
            return build.entry(vector, index)
        if isinstance(index, n.Number):
            return build.entry(vector, build.number(index.value + 1))
        return build.entry(vector, build.add(index, build.number(1)))


class Comparison(Proposition):
    sign: ClassVar[Sign]

    def meaning(self, read: Reader) -> Statement:
        return read.relation(self.sign, self.args)


class Eq(Comparison):
    sign = Sign.EQUAL


class Ne(Comparison):
    sign = Sign.UNEQUAL


class Lt(Comparison):
    sign = Sign.LESS


class Le(Comparison):
    sign = Sign.AT_MOST


class Gt(Comparison):
    sign = Sign.GREATER


class Ge(Comparison):
    sign = Sign.AT_LEAST


class Defined(Node):
    """A name for a formula, made by `Define`. Calling it gives values to its first parameters."""

    def meaning(self, read: Reader) -> Term:
        name, body, parameters, arguments = self.args
        values = read.terms(arguments)
        if read.as_written:
            shape = READ.term(body).shape
            values += read.terms(parameters[len(values) :]) if read.every_argument else []
            return (
                n.Apply(name.name, tuple(values), shape) if values else n.Symbol(name.name, shape)
            )
        variables = [read.variable(parameter) for parameter in parameters]
        if len(values) > len(variables):
            raise DerivationError(f"{name} takes {len(variables)} arguments, not {len(values)}")
        given = list(zip(variables, values, strict=False))
        for variable, value in given:
            if variable.shape != value.shape:
                raise ShapeClash(f"{name} takes {variable.shape}, and is given {value.shape}")
        return substitute(read.term(body), {variable.name: value for variable, value in given})

    def __call__(self, *arguments: object) -> "Defined":
        return Defined(*self.args[:3], sympy.Tuple(*map(expression, arguments), sympify=False))

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    @property
    def equation(self) -> Eq:
        """The definition itself: `E(w) = formula`."""
        _, body, parameters, _ = self.args
        return Eq(self(*parameters), body)


def Define(name: str, body: object, *parameters: Scalar | Matrix) -> Defined:
    """`E = Define("E", Norm(Z * w - y) ** 2, w)`; then `E(v)` is that formula at `v`."""
    return Defined(Str(name), body, sympy.Tuple(*parameters), sympy.Tuple())
