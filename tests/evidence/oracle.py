"""An independent evaluator: explicit SymPy matrices, and SymPy's scalar calculus."""

from functools import reduce
from itertools import product
from operator import add, eq, ge, gt, le, lt

import sympy as sp

from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Sign
from derivations.terms.walk import free_names

RANDOM_NAMES = ("X", "Y")
"""Each has one value at each of three equally likely outcomes."""

_DIGITS = 600
_ELEMENTARY = {
    Function.EXP: sp.exp,
    Function.LOG: sp.log,
    Function.SIN: sp.sin,
    Function.COS: sp.cos,
    Function.SQRT: sp.sqrt,
}
_NORMAL_NODES = [(-2, 1), (-1, 2), (0, 6), (1, 2), (2, 1)]
"""With these weights, in twelfths, they have a standard normal's moments up to the fifth."""
_ORDERS = {Sign.EQUAL: eq, Sign.LESS: lt, Sign.AT_MOST: le, Sign.GREATER: gt, Sign.AT_LEAST: ge}


class NoAnswer(Exception):
    pass


def _scalar(x):
    return sp.Matrix([[x]])


def _times(a, b):
    return a[0] * b if a.shape == (1, 1) else a * b[0] if b.shape == (1, 1) else a * b


def _numeric(x):
    return x if x.is_Rational or x.free_symbols else x.evalf(_DIGITS)


def _least(cost, t):
    """Where a function is least that is a convex quadratic on each side of 0."""
    candidates = {sp.S.Zero}
    for side in (1, -1):
        piece = cost.replace(sp.Abs, lambda x, side=side: side * t if x == t else abs(x))
        if not piece.is_polynomial(t) or sp.degree(piece, t) != 2 or piece.diff(t, 2) <= 0:
            raise NoAnswer
        candidates.add(-piece.diff(t).subs(t, 0) / piece.diff(t, 2))
    return min(candidates, key=lambda x: cost.subs(t, x))


class Oracle:
    """A point, drawn as it is needed, at which λ > 0 S is symmetric, Q orthogonal,
    P positive definite, and G normal with mean p and variance λ."""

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
            special = {
                "S": lambda: value + value.T,
                "P": lambda: value.T * value + sp.eye(width),
                "Q": lambda: 2 * (sp.eye(width) + value - value.T).inv() - sp.eye(width),
                r"\lambda": lambda: value.applyfunc(lambda x: x**2),
            }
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
            case n.Symbol("G"):
                return of(n.Symbol("p")) + of(n.Symbol(r"\lambda")).applyfunc(sp.sqrt) * bound["z"]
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
                if count.free_symbols:
                    return _scalar(of(base)[0] ** count)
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
            case n.Call(Function.HADAMARD, (a, b)):
                return of(a).multiply_elementwise(of(b))
            case n.Call(Function.DIAG, (vector,)):
                return sp.diag(*of(vector))
            case n.Call(function, (a,)) if function in _ELEMENTARY:
                return of(a).applyfunc(lambda x: self._elementary(function, x))
            case n.Cases(branches):
                return next(of(value) for value, when in branches if self._holds(when, bound))
            case n.Limit(_, variable, end):
                t = sp.Dummy(real=True)
                body = at(variable, _scalar(t))[0]
                if body.has(sp.Float) or not body.is_rational_function(t):
                    raise NoAnswer
                near = body.subs(t, 1 / t if end == n.INFINITY else of(end)[0] + t)
                return _scalar(sp.cancel(near).subs(t, 0))
            case n.Sum(_, variable, low, n.Constant()):
                k = sp.Dummy(integer=True)
                body = at(variable, _scalar(k))[0]
                ratio = sp.powsimp(body.subs(k, k + 1) / body)
                if not (ratio.is_Rational and abs(ratio) < 1):
                    raise NoAnswer
                return _scalar(body.subs(k, of(low)[0]) / (1 - ratio))
            case n.Constant():
                raise NoAnswer
            case n.Call(function, arguments):
                return _scalar(self._call(function, *map(of, arguments)))
            case n.Sum(_, variable, low, high) | n.Product(_, variable, low, high):
                indices = range(int(of(low)[0]), int(of(high)[0]) + 1)
                if not indices:
                    raise NoAnswer
                parts = (at(variable, _scalar(sp.Integer(k))) for k in indices)
                return reduce(add if isinstance(term, n.Sum) else _times, parts)
            case n.Expectation(operand) if "G" in free_names(operand):
                return reduce(add, (of(operand, z=z) * mass for z, mass in _NORMAL_NODES)) / 12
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
                body = at(variable, unknowns)
                there = dict(zip(unknowns, of(where), strict=True))
                is_scalar = body.shape == (1, 1)
                slopes = unknowns.applyfunc(body[0].diff) if is_scalar else body.jacobian(unknowns)
                return slopes.applyfunc(lambda slope: _numeric(slope.xreplace(there)))
            case n.Optimum(n.Extreme.ARGMIN, _, variable) if variable.shape.is_scalar:
                t = sp.Dummy(real=True)
                return _scalar(_least(at(variable, _scalar(t))[0], t))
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

    def _holds(self, condition, bound):
        if condition == n.TRUE:
            return True
        left, right = (self.value(side, bound)[0] for side in (condition.left, condition.right))
        if not (left.is_comparable and right.is_comparable):
            raise NoAnswer
        return _ORDERS[condition.sign](left, right)

    @staticmethod
    def _elementary(function, x):
        has_domain = function in (Function.LOG, Function.SQRT)
        if x.is_number and (not x.is_real or (x < 1e-20 if has_domain else abs(x) > 200)):
            raise NoAnswer
        return _numeric(_ELEMENTARY[function](x))

    @staticmethod
    def _call(function, a, b=None):
        return {
            Function.SIGN: lambda: sp.sign(a[0]),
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
