"""Terms and statements as LaTeX that reads back as the same term."""

import re
from enum import IntEnum
from fractions import Fraction
from typing import assert_never

from derivations.terms import nodes as n
from derivations.terms.nodes import Function, Statement, Term
from derivations.terms.shapes import ONE, Shape


class _Tightness(IntEnum):
    SUM = 0
    OPEN_ENDED = 1
    PRODUCT = 2
    POWER = 3
    ATOM = 4


_FENCED = {
    Function.SQRT: (r"\sqrt{", "}"),
    Function.ABS: (r"\lvert ", r" \rvert"),
    Function.FLOOR: (r"\lfloor ", r" \rfloor"),
    Function.CEILING: (r"\lceil ", r" \rceil"),
    Function.NORM_1: (r"\lVert ", r" \rVert_1"),
    Function.NORM_2: (r"\lVert ", r" \rVert"),
    Function.NORM_MAX: (r"\lVert ", r" \rVert_\infty"),
}
_WIDEST_GRID = 5
"""A longer row is written as a list, which can be of any length."""
_OPERATOR_NAMES = {Function.ERF, Function.SIGN, Function.TRACE, Function.RANK, Function.DIAG}


def latex(node: Term | Statement) -> str:
    return _statement(node) if isinstance(node, Statement) else _term(node)[0]


def unbolded(name: str) -> str:
    """The entries of a bold vector are plain."""
    return re.sub(r"^\\(?:mathbf|boldsymbol|vec)\{(.*)\}$", r"\1", name)


def _name(name: str) -> str:
    """One that begins with ? is ours: `?mean of X`, or `?x` for the length of x."""
    if not name.startswith("?"):
        return str(name)
    what, of, whose = name[1:].partition(" of ")
    return rf"\text{{{what} of }}{whose}" if of else rf"\text{{size of }}{what}"


def _at_least(term: Term, needed: _Tightness) -> str:
    text, tightness = _term(term)
    return text if tightness >= needed else f"({text})"


def _listed(terms: tuple[Term, ...]) -> str:
    return ", ".join(map(latex, terms))


def _subscripted(base: str, indices: str) -> str:
    return f"{{{base}}}_{{{indices}}}" if "_" in base else f"{base}_{{{indices}}}"


def _number(value: Fraction, step: Fraction | None) -> tuple[str, _Tightness]:
    if value < 0:
        return "-" + _number(-value, step)[0], _Tightness.SUM
    places = len(str(step.denominator)) - 1 if step else 0
    if places and (value * 10**places).denominator == 1:
        digits = str(int(value * 10**places)).zfill(places + 1)
        return f"{digits[:-places]}.{digits[-places:]}", _Tightness.ATOM
    if value.denominator == 1:
        return str(value), _Tightness.ATOM
    return rf"\frac{{{value.numerator}}}{{{value.denominator}}}", _Tightness.POWER


def _product(factors: tuple[Term, ...]) -> tuple[str, _Tightness]:
    """A sum, an integral or a derivative needs no brackets as the last factor."""
    *leading, last = factors
    trails = isinstance(last, n.Sum | n.Integral | n.Derivative)
    text, *others = (
        *(_at_least(factor, _Tightness.POWER) for factor in leading),
        latex(last) if trails else _at_least(last, _Tightness.POWER),
    )
    for following in others:
        mixed_number = text[-1].isdigit() and following.startswith(r"\frac")
        text += (r" \cdot " if following[0].isdigit() or mixed_number else " ") + following
    return text, _Tightness.OPEN_ENDED if trails else _Tightness.PRODUCT


def _is_negative(term: Term) -> bool:
    return isinstance(term, n.Negate) or (isinstance(term, n.Number) and term.value < 0)


def _filled(value: Term, shape: Shape) -> tuple[str, _Tightness]:
    """Ones carry their size, where it has a name: nothing round them need tell it."""
    if value == n.Number(Fraction(0)):
        return r"\mathbf{0}", _Tightness.ATOM
    size = r" \times ".join(map(str, shape)) if shape.columns != ONE else str(shape.rows)
    ones = r"\mathbf{1}" if "?" in size else rf"\mathbf{{1}}_{{{size}}}"
    if value == n.Number(Fraction(1)):
        return ones, _Tightness.ATOM
    return f"{_at_least(value, _Tightness.POWER)} {ones}", _Tightness.PRODUCT


def _block(term: Term) -> str:
    """In a matrix, a block of zeros too has to state its size."""
    if isinstance(term, n.Filled) and term.value == n.Number(Fraction(0)):
        return _filled(n.Number(Fraction(1)), term.shape)[0].replace("{1}", "{0}", 1)
    return latex(term)


def _cases(branches: tuple[tuple[Term, Statement], ...]) -> str:
    match branches:
        case ((n.Number(1), n.Relation() as condition), (n.Number(0), n.TRUE)):
            return rf"\mathbf{{1}}[{latex(condition)}]"
    rows = (
        f"{latex(value)} & "
        + (r"\text{otherwise}" if when == n.TRUE else rf"\text{{if }} {latex(when)}")
        for value, when in branches
    )
    return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"


def _call(function: Function, arguments: tuple[Term, ...]) -> tuple[str, _Tightness]:
    first = arguments[0]
    if function is Function.NORM_2 and ONE not in first.shape:
        return rf"\lVert {latex(first)} \rVert_F", _Tightness.ATOM
    if function is Function.DIAG and isinstance(first, n.Matrix):
        is_column = first.shape == Shape.of(len(first.rows))
        arguments = tuple(row[0] for row in first.rows) if is_column else arguments
    if function in _FENCED:
        return latex(first).join(_FENCED[function]), _Tightness.ATOM
    match function:
        case Function.HADAMARD:
            parts = (_at_least(argument, _Tightness.POWER) for argument in arguments)
            return r" \odot ".join(parts), _Tightness.OPEN_ENDED
        case Function.DIGAMMA | Function.TRIGAMMA:
            prime = "'" * (function is Function.TRIGAMMA)
            return rf"\psi{prime}({latex(first)})", _Tightness.ATOM
        case Function.FACTORIAL:
            return _at_least(first, _Tightness.ATOM) + "!", _Tightness.POWER
        case Function.BINOMIAL:
            return rf"\binom{{{latex(first)}}}{{{latex(arguments[1])}}}", _Tightness.ATOM
        case Function.LEGENDRE | Function.CHEBYSHEV:
            letter = "L" if function is Function.LEGENDRE else "T"
            return f"{letter}_{{{latex(first)}}}({latex(arguments[1])})", _Tightness.ATOM
    name = rf"\operatorname{{{function}}}" if function in _OPERATOR_NAMES else f"\\{function}"
    return f"{name}({_listed(arguments)})", _Tightness.POWER


def _derivative(term: n.Derivative) -> tuple[str, _Tightness]:
    variable, body = latex(term.variable), _at_least(term.body, _Tightness.ATOM)
    if term.body.shape.is_scalar and not term.variable.shape.is_scalar:
        text = rf"\nabla_{{{variable}}} {body}"
    else:
        text = rf"\frac{{\partial}}{{\partial {variable}}} {body}"
    if term.at == term.variable:
        return text, _Tightness.OPEN_ENDED
    return rf"\left. {text} \right|_{{{variable} = {latex(term.at)}}}", _Tightness.POWER


def _term(term: Term) -> tuple[str, _Tightness]:
    match term:
        case n.Number(value, step):
            return _number(value, step)
        case n.Constant(name) | n.Symbol(name):
            return _name(name), _Tightness.POWER if "^" in name else _Tightness.ATOM
        case n.Member(name, indices):
            return _subscripted(_name(name), _listed(indices)), _Tightness.ATOM
        case n.Apply(name, arguments):
            return f"{name}({_listed(arguments)})", _Tightness.ATOM
        case n.Add((first, *rest)):
            text = latex(first) if _is_negative(first) else _summand(first)
            for part in rest:
                text += f" - {latex(part)[1:]}" if _is_negative(part) else f" + {_summand(part)}"
            return text, _Tightness.SUM
        case n.Add():
            return "0", _Tightness.ATOM
        case n.Negate(operand):
            return f"-{_summand(operand)}", _Tightness.SUM
        case n.Multiply(factors):
            return _product(factors)
        case n.Divide(numerator, denominator):
            return rf"\frac{{{latex(numerator)}}}{{{latex(denominator)}}}", _Tightness.POWER
        case n.Power(base, exponent):
            return f"{_at_least(base, _Tightness.ATOM)}^{{{latex(exponent)}}}", _Tightness.POWER
        case n.Transpose(operand):
            return _at_least(operand, _Tightness.ATOM) + r"^\top", _Tightness.POWER
        case n.Identity():
            return "I", _Tightness.ATOM
        case n.Filled(value, shape):
            return _filled(value, shape)
        case n.Unit(_, index):
            return _subscripted(r"\mathbf{e}", latex(index)), _Tightness.ATOM
        case n.Matrix((row,)) if len(row) > _WIDEST_GRID and all(e.shape.is_scalar for e in row):
            return f"({_listed(row)})", _Tightness.ATOM
        case n.Matrix(rows):
            body = r" \\ ".join(" & ".join(map(_block, row)) for row in rows)
            return rf"\begin{{bmatrix}} {body} \end{{bmatrix}}", _Tightness.ATOM
        case n.Entry(matrix, row, column):
            sides = zip((row, column), matrix.shape, strict=True)
            shown = tuple(index for index, side in sides if side != ONE) or (row,)
            is_bare = isinstance(matrix, n.Symbol) and not {"_", "^"} & set(matrix.name)
            whole = unbolded(latex(matrix)) if is_bare else f"({latex(matrix)})"
            return f"{whole}_{{{_listed(shown)}}}", _Tightness.ATOM
        case n.Call(function, arguments):
            return _call(function, arguments)
        case n.Sum(body, variable, low, high) | n.Product(body, variable, low, high):
            sign = r"\sum" if isinstance(term, n.Sum) else r"\prod"
            limits = f"_{{{variable.name}={latex(low)}}}^{{{latex(high)}}}"
            return f"{sign}{limits} {_summand(body)}", _Tightness.OPEN_ENDED
        case n.Integral(body, variable, low, high):
            limits = f"_{{{latex(low)}}}^{{{latex(high)}}}"
            return rf"\int{limits} {_summand(body)} \, d{variable.name}", _Tightness.OPEN_ENDED
        case n.Derivative():
            return _derivative(term)
        case n.Limit(body, variable, at, side):
            target = _at_least(at, _Tightness.ATOM) + ("^-", "^+")[side > 0] if side else latex(at)
            return rf"\lim_{{{variable.name} \to {target}}} {_summand(body)}", _Tightness.OPEN_ENDED
        case n.Optimum(kind, body, variable, constraints):
            operator = "\\" + kind.replace("arg", "arg\\")
            over = " : ".join(filter(None, (variable.name, ", ".join(map(latex, constraints)))))
            return f"{operator}_{{{over}}} {_summand(body)}", _Tightness.SUM
        case n.Cases(branches):
            return _cases(branches), _Tightness.ATOM
        case n.Expectation(operand):
            return rf"\mathbb{{E}}[{latex(operand)}]", _Tightness.ATOM
    assert_never(term)


def _summand(term: Term) -> str:
    return _at_least(term, _Tightness.OPEN_ENDED)


def _part(statement: Statement) -> str:
    compound = isinstance(statement, n.And | n.Or | n.Implies)
    return f"({latex(statement)})" if compound else latex(statement)


def _statement(statement: Statement) -> str:
    match statement:
        case n.Relation(sign, left, right):
            return f"{latex(left)} {sign} {latex(right)}"
        case n.Has(term, trait):
            return rf"{latex(term)} \text{{ is {trait}}}"
        case n.And(parts):
            return r" \text{ and } ".join(map(_part, parts)) or r"\text{true}"
        case n.Or(parts):
            return r" \text{ or } ".join(map(_part, parts)) or r"\text{false}"
        case n.Implies(premise, conclusion):
            return rf"{_part(premise)} \implies {_part(conclusion)}"
        case n.Every(body, variable, low, high):
            ends = rf"{latex(low)} \le {variable.name} \le {latex(high)}"
            every = rf"\text{{ for every }} {variable.name}"
            unbounded = isinstance(low, n.Negate) and high == n.INFINITY
            return f"{_part(body)} " + (every if unbounded else rf"\text{{ for }} {ends}")
        case n.Random(variable, law, parameters, independent_parts):
            kind = "random" if law in (n.Law.ANY, n.Law.MOMENTS) else law.partition(":")[0]
            names = law.rpartition(": ")[2].split(", ")
            words = [rf"{latex(variable)} \text{{ is {kind}}}"]
            words += [
                rf"\text{{{name} }} {latex(value)}"
                for name, value in zip(names, parameters, strict=False)
            ]
            return ", ".join(words + [r"\text{in independent parts}"] * independent_parts)
        case n.Independent(names):
            return ", ".join(names) + r" \text{ are independent}"
    assert_never(statement)
