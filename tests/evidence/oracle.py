"""An independent evaluator: explicit SymPy matrices, and SymPy's scalar calculus."""

from functools import reduce
from itertools import product
from operator import add, ge, gt, le, lt

import sympy as sp

from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Sign

RANDOM_NAMES = ("X", "Y")
"""Each has one value at each of three equally likely outcomes."""

_DIGITS = 50
_ELEMENTARY = {
    Function.EXP: sp.exp,
    Function.LOG: sp.log,
    Function.SIN: sp.sin,
    Function.COS: sp.cos,
}
_ORDERS = {Sign.LESS: lt, Sign.AT_MOST: le, Sign.GREATER: gt, Sign.AT_LEAST: ge}


class NoAnswer(Exception):
    pass


def _scalar(x):
    return sp.Matrix([[x]])


def _times(a, b):
    return a[0] * b if a.shape == (1, 1) else a * b[0] if b.shape == (1, 1) else a * b


def _numeric(x):
    return x if x.is_Rational or x.free_symbols else x.evalf(_DIGITS)


class Oracle:
    """A point, drawn as it is needed, at which λ > 0 and S is symmetric."""

    def __init__(self, seeded):
        self.seeded = seeded
        self.values = {
            (name, ()): _scalar(sp.Integer(size))
            for name, size in zip("Nd", seeded.choice([(3, 2), (2, 3)]), strict=True)
        }

    def draw(self, name, indices, height, width):
        if (name, indices) not in self.values:
            cells = [
                sp.Rational(
                    self.seeded.choice([-5, -3, -2, -1, 1, 2, 3, 4, 7]),
                    self.seeded.choice([1, 2, 3]),
                )
                for _ in range(height * width)
            ]
            value = sp.Matrix(height, width, cells)
            special = {"S": lambda: value + value.T, r"\lambda": lambda: value.applyfunc(abs)}
            self.values[name, indices] = special.get(name, lambda: value)()
        return self.values[name, indices]

    def _extent(self, shape):
        return [dim.at({name: int(self.values[name, ()][0]) for name in "Nd"}) for dim in shape]

    def value(self, term, bound):
        def of(part, **more):
            return self.value(part, bound | more)

        def at(variable, x):
            return self.value(term.body, bound | {variable.name: x})

        match term:
            case n.Number(value):
                return _scalar(sp.Rational(value))
            case n.Symbol(name) if name in bound:
                return bound[name]
            case n.Symbol(name, shape):
                outcome = (bound["outcome"],) if name in RANDOM_NAMES else ()
                return self.draw(name, outcome, *self._extent(shape))
            case n.Member(name, indices, shape):
                return self.draw(name, tuple(int(of(i)[0]) for i in indices), *self._extent(shape))
            case n.Identity():
                return sp.eye(self._extent(term.shape)[0])
            case n.Add(terms):
                return reduce(add, map(of, terms))
            case n.Negate(operand):
                return -of(operand)
            case n.Multiply(factors):
                return reduce(_times, map(of, factors))
            case n.Divide(top, bottom):
                return of(top) * self._inverse(of(bottom))[0]
            case n.Power(base, exponent):
                count = of(exponent)[0]
                if not count.is_Integer:
                    raise NoAnswer
                return (of(base) if count >= 0 else self._inverse(of(base))) ** abs(count)
            case n.Transpose(operand):
                return of(operand).T
            case n.Entry(matrix, row, column):
                grid, place = of(matrix), (of(row)[0] - 1, of(column)[0] - 1)
                if place not in product(range(grid.rows), range(grid.cols)):
                    raise NoAnswer
                return _scalar(grid[place])
            case n.Call(function, arguments):
                return _scalar(self._call(function, *map(of, arguments)))
            case n.Sum(_, variable, low, high):
                indices = range(int(of(low)[0]), int(of(high)[0]) + 1)
                if not indices:
                    raise NoAnswer
                return reduce(add, (at(variable, _scalar(sp.Integer(k))) for k in indices))
            case n.Expectation(operand):
                return reduce(add, (of(operand, outcome=k) for k in range(3))) / 3
            case n.Integral(_, variable, low, high):
                t = sp.Dummy()
                integrand = at(variable, _scalar(t))[0]
                if not integrand.is_polynomial(t):
                    raise NoAnswer
                antiderivative = sp.Poly(integrand, t).integrate().as_expr()
                return _scalar(
                    antiderivative.subs(t, of(high)[0]) - antiderivative.subs(t, of(low)[0])
                )
            case n.Derivative(_, variable, where):
                unknowns = self._unknowns(variable)
                body = at(variable, unknowns)[0]
                there = dict(zip(unknowns, of(where), strict=True))
                return unknowns.applyfunc(lambda t: _numeric(body.diff(t).xreplace(there)))
            case n.Optimum(n.Extreme.ARGMIN, _, variable):
                unknowns = self._unknowns(variable)
                slopes = at(variable, unknowns).jacobian(unknowns).T
                hessian = slopes.jacobian(unknowns)
                if hessian.free_symbols or not hessian.is_positive_definite:
                    raise NoAnswer
                return -hessian.solve(slopes.xreplace(dict.fromkeys(unknowns, 0)))
        raise AssertionError(f"the oracle does not know {type(term).__name__}")

    def _unknowns(self, variable):
        return sp.Matrix(*self._extent(variable.shape), lambda i, j: sp.Dummy(real=True))

    @staticmethod
    def _inverse(a):
        if (determinant := a.det("berkowitz")).is_number and abs(determinant) < 1e-20:
            raise NoAnswer
        return a.adjugate() / determinant if a.rows > 1 else _scalar(1 / a[0])

    @staticmethod
    def _call(function, a, b=None):
        if function is Function.LOG and a[0].is_number and a[0] < 1e-20:
            raise NoAnswer
        if function in _ELEMENTARY:
            if a[0].is_number and function is not Function.LOG and abs(a[0]) > 200:
                raise NoAnswer
            return _numeric(_ELEMENTARY[function](a[0]))
        return {
            Function.ABS: lambda: abs(a[0]),
            Function.MAX: lambda: sp.Max(a[0], b[0]),
            Function.TRACE: a.trace,
            Function.DET: lambda: a.det("berkowitz"),
            Function.NORM_2: lambda: sp.sqrt(sum(x**2 for x in a)),
        }[function]()

    def fails(self, relation):
        """Whether the relation is clearly false here. Raises `NoAnswer` if it has no value."""
        left, right = (
            self.value(side, {}).applyfunc(_numeric) for side in (relation.left, relation.right)
        )
        if not all(x.is_real for x in (*left, *right)):
            raise NoAnswer
        differ = any(abs(a - b) > (1 + abs(a)) / 10**15 for a, b in zip(left, right, strict=True))
        if relation.sign is Sign.EQUAL:
            return differ
        return differ and not _ORDERS[relation.sign](left[0], right[0])
