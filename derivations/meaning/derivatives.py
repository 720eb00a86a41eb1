"""Derivatives in every notation: d/dx, ∂f/∂w, ∇ and f′."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

from derivations.meaning import symbols
from derivations.meaning.definitions import binding_of, point_of, spread
from derivations.meaning.names import (
    Name,
    is_bracket,
    mentions,
    name_of,
    spread_in,
    syntax_of,
    unbracketed,
)
from derivations.meaning.scope import Scope
from derivations.meaning.session import Session, Unsupported
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms import build
from derivations.terms.nodes import Derivative, Entry, Member, Symbol, Term, Transpose
from derivations.terms.shapes import ONE
from derivations.terms.walk import free_names, substitute, subtrees, written

_USUAL_VARIABLES = ("w", r"\theta", r"\beta", "x")
_USUAL_CONSTANTS = ("a", "b", "c", "k", "C")
_MAX_ORDER = 6


@dataclass(frozen=True)
class Differential:
    """`variables` is empty for a `\\nabla` that leaves its variable unsaid."""

    variables: tuple[Syntax, ...]
    order: int = 1
    operand: tuple[Syntax, ...] = ()
    has_layout: bool = False
    squared: bool = False
    """It is taken in the variance `\\sigma^2`, and not in σ."""


def _d_power(tree: Syntax) -> int | None:
    """2 for `d^2` or `\\partial^2`."""
    base, below, above = tree.scripts
    is_a_d = base.kind is Kind.LETTER and base.text in ("d", r"\delta")
    if below or not (base.is_mark(r"\partial") or is_a_d):
        return None
    return 1 if above is None else int(above.text) if above.text.isdigit() else 0


def differential(factor: Syntax) -> Differential | None:
    base, below, above = factor.scripts
    if base.is_mark(r"\nabla", r"\partial") and (below or base.text == r"\nabla"):
        if above is not None and above.text != "2":
            raise Unsupported("this power of ∇ is not read")
        return Differential((below,) if below else (), 2 if above else 1)
    if factor.kind is not Kind.FRACTION:
        return None
    (top, *operand), bottom = factor.parts[0].factors, factor.parts[1].factors
    if (order := _d_power(top)) is None or len(bottom) % 2 or not all(map(_d_power, bottom[::2])):
        return None
    if order == 1 and len(bottom) == 2 and spread_in(bottom[1]):
        return Differential((bottom[1].parts[0],), 1, tuple(operand), has_layout=True, squared=True)
    variables: list[Syntax] = []
    for d, variable in zip(bottom[::2], bottom[1::2], strict=True):
        times = _d_power(d) or 1
        if variable.kind is Kind.SUP and not name_of(variable):
            variable, power = variable.parts
            times = int(power.text) if power.text.isdigit() else 1
        variables += [variable] * min(times, _MAX_ORDER + 1)
    if not 0 < order == len(variables) <= _MAX_ORDER:
        raise Unsupported("a derivative of this order is not read")
    return Differential(tuple(variables), 1, tuple(operand), has_layout=True)


def _in_variable(s: Session, name: Name, body: Callable[[], Term], at: Term | None = None) -> Term:
    """The derivative of whatever `body` gives while `name` is a free variable."""
    name = symbols.in_its_typeface(s, name)
    point = symbols.value(s, name) if at is None else at
    if at is None and isinstance(point, Member):
        return _depending(s, name, s.make(lambda inside: build.derivative(inside, point), body()))
    if at is None and isinstance(point, Entry) and not binding_of(s, name):
        wholes = [symbol for symbol in subtrees(point.matrix) if isinstance(symbol, Symbol)]
        if len(wholes) == 1 and wholes[0].name in s.symbols:
            gradient = _in_variable(s, s.symbols[wholes[0].name], body)
            if s.shape(gradient) != s.shape(point.matrix):
                raise Unsupported("the derivative of a vector in one entry is not read")
            return Entry(gradient, point.row, point.column)
    plain = isinstance(point, Symbol) and at is None and name.single.key not in s.locals
    variable = point if isinstance(point, Symbol) and plain else s.variable(name, point.shape)
    with s.binding({name.single.key: variable}):
        inside = body()

    def derive(inside: Term, variable: Term, point: Term) -> Term:
        assert isinstance(variable, Symbol)
        return build.derivative(inside, variable, point)

    if at is None and not plain and (through := _through(s, inside, variable, point)):
        return through
    return _depending(s, name, s.make(derive, inside, variable, point))


def _through(s: Session, inside: Term, variable: Symbol, point: Term) -> Term | None:
    """Where y is a formula in x, `dx/dy` is not 0: it is `1 / (dy/dx)`."""
    shared = (written(inside) - {variable.name}) & written(point) - s.counters
    if not shared or isinstance(point, Symbol):
        return None
    is_direct = variable.name in free_names(inside)
    if len(shared) > 1 or not point.shape.is_scalar or Symbol(min(shared)) not in subtrees(point):
        if is_direct:
            return None
        raise Unsupported(f"it is not said what stays fixed while {variable.name} varies")
    if is_direct and not (
        s.survey.has_total_derivative and s.choose("a total derivative", False, True)
    ):
        return None
    common = Symbol(min(shared))
    rise = build.derivative(substitute(inside, {variable.name: point}), common)
    return s.make(build.divide, rise, build.derivative(point, common))


def _depending(s: Session, name: Name, result: Term) -> Term:
    """`dy/dx` is not 0 merely because we were not told how y depends on x."""
    if isinstance(result, Derivative) and result.variable.name not in free_names(result.body):
        unknown = sorted(free_names(result.body) - {*_USUAL_CONSTANTS} - s.declared - s.counters)
        if unknown := [n for n in unknown if n[0] != "?"]:
            raise Unsupported(f"it is not said how {unknown[0]} depends on {name.stem}")
    return result


def _variable_name(tree: Syntax) -> Name:
    if (name := name_of(tree)) is None:
        raise Unsupported("a derivative in anything but a symbol is not read")
    return name


def of_function(s: Session, function: Name, arguments: Sequence[Term], order: int) -> Term:
    """`f'(a)` or `∇f(a)`: in the function's own parameters, at these arguments."""
    binding = binding_of(s, function)
    parameters = binding.parameters if binding else ()
    if not parameters:
        if len(arguments) != 1:
            raise Unsupported(f"it is not said of what {function.stem} is a function")
        parameters = (Name(r"\chi"),)
    arguments = spread(s, arguments, len(parameters)) or [
        symbols.value(s, point_of(s, parameter)) for parameter in parameters
    ]
    if len(arguments) != len(parameters):
        raise Unsupported(f"{function.stem} was defined with another number of arguments")

    def partial_in(place: int, point: Sequence[Term], order: int) -> Term:
        def body() -> Term:
            moved = [*point[:place], symbols.value(s, parameters[place]), *point[place + 1 :]]
            return gradient(moved, order - 1) if order > 1 else symbols.apply(s, function, moved)

        return _in_variable(s, parameters[place], body, point[place])

    def gradient(point: Sequence[Term], order: int) -> Term:
        parts = [partial_in(place, point, order) for place in range(len(point))]
        if len(parts) == 1:
            return parts[0]
        result = (
            s.make(lambda *blocks: build.matrix([blocks]), *parts)
            if order > 1
            else s.make(build.column, *parts)
        )
        s.tuples.add(result)
        return result

    return gradient(arguments, order)


def implied_variables(scope: Scope, name: Name) -> tuple[Name, tuple[Name, ...]] | None:
    """`y''` for a y that is a formula in x, and `f_{xy}` for an f(x, y): what varies in what."""
    if scope.binding(name) or scope.declaration(name) or name.indices:
        return None
    if name.mark and not name.mark.strip("'"):
        binding = scope.binding(base := replace(name, mark=""))
        names = [x for x in mentions(binding.body) if x.key in ("x", "t")] if binding else []
        is_a_curve = binding and not binding.parameters and base.key == "y" and len(names) == 1
        return (base, (names[0],) * len(name.mark)) if is_a_curve else None
    binding = scope.binding(base := replace(name, label="")) if name.label else None
    variables = tuple(map(Name, name.label))
    is_partial = binding and len(binding.parameters) > 1 and {*variables} <= {*binding.parameters}
    return (base, variables) if is_partial and len(variables) <= _MAX_ORDER else None


def implied(s: Session, name: Name) -> Term | None:
    if (found := implied_variables(s.scope, name)) is None or not s.setting.definitions:
        return None
    s.doubt(f"{name.stem} is taken for a derivative")
    operator = Differential(tuple(map(syntax_of, found[1])))
    return differentiate(s, operator, (syntax_of(found[0]),))


def _guessed_variable(s: Session, operand: Syntax) -> Syntax:
    names = [name for name in mentions(operand) if not name.indices]
    usual = [name for letter in _USUAL_VARIABLES for name in names if name.letter == letter]
    names = usual or [name for name in names if not symbols.value(s, name).shape.is_scalar]
    if not names:
        raise Unsupported("∇ does not say in which variable")
    chosen = s.choose(f"variable of the ∇ at {operand.start}", *names)
    return next(node for node in operand.walk() if name_of(node) == chosen)


def _is_value_of(tree: Syntax, function: Name) -> bool:
    return (
        len(tree.factors) == 2 and name_of(tree.parts[0]) == function and tree.parts[1].text == "()"
    )


def _argument_for(s: Session, variable: Syntax, operand: tuple[Syntax, ...]) -> Syntax | None:
    """What stands in the place of this parameter of a defined function, if it is another name."""
    function = name_of(operand[0]) if len(operand) == 2 and is_bracket(operand[1]) else None
    binding, name = function and binding_of(s, function), name_of(variable)
    if (
        not binding
        or name is None
        or name not in binding.parameters
        or name in mentions(operand[1])
    ):
        return None
    given = operand[1].parts[0].items
    if len(given) != len(binding.parameters) or len(given) < 2:
        return None
    argument = given[binding.parameters.index(name)]
    argument = argument.parts[0] if spread_in(argument) else argument
    return argument if name_of(argument) or not mentions(argument) else None


def _place_of(s: Session, variable: Syntax, operand: tuple[Syntax, ...]) -> Term | None:
    argument = _argument_for(s, variable, operand)
    return s.term(argument) if argument else None


def _at_a_point(s: Session, variable: Syntax, operand: tuple[Syntax, ...]) -> Term | None:
    """`\\partial L(\\hat a, b) / \\partial a` is the slope in a, taken at â."""
    if (argument := _argument_for(s, variable, operand)) is None:
        return None

    def restored(tree: Syntax) -> Syntax:
        return (
            variable if tree is argument else replace(tree, parts=tuple(map(restored, tree.parts)))
        )

    body = joined(Kind.FACTORS, [operand[0], restored(operand[1])])
    return _in_variable(s, _variable_name(variable), lambda: s.term(body), s.term(argument))


def differentiate(s: Session, operator: Differential, operand: tuple[Syntax, ...]) -> Term:
    if operator.squared:
        slope = differentiate(s, replace(operator, squared=False), operand)
        spread = _place_of(s, operator.variables[0], operand) or s.term(operator.variables[0])
        return s.make(build.divide, slope, build.multiply(build.number(2), spread))
    if len(operator.variables) == 1 and (partial := _at_a_point(s, operator.variables[0], operand)):
        return partial
    function = name_of(operand[0])
    applied = len(operand) == 2 and is_bracket(operand[1])
    given = operand[1].parts[0].items if applied else ()
    binding = binding_of(s, function) if function else None
    variables = operator.variables * operator.order
    if function and (applied or len(operand) == 1):
        # In dg/dh (h(x)) the h only says which argument of g is meant.
        named = (n for tree in given for n in mentions(tree) if not _is_value_of(tree, n))
        said = {(n.single if n.is_numbered else n).stem for n in named}
        elsewhere = (
            applied
            and len(given) == 1
            and any(_variable_name(v).stem not in said for v in variables)
        )
        own = not (binding and binding.parameters) or all(
            _variable_name(v).stem == binding.parameters[0].stem for v in variables
        )
        indexed = any(_variable_name(v).indices for v in variables)
        if (not variables and (applied or (binding and binding.parameters))) or (
            elsewhere and own and not indexed
        ):
            order = len(variables) or operator.order
            return of_function(s, function, [s.term(tree) for tree in given], order)
    tree = joined(Kind.FACTORS, operand)
    variables = variables or (_guessed_variable(s, unbracketed(tree)),) * operator.order

    def derive(remaining: tuple[Syntax, ...]) -> Term:
        if not remaining:
            return s.term(tree)
        return _in_variable(s, _variable_name(remaining[0]), lambda: derive(remaining[1:]))

    result = derive(variables)
    jacobian = (
        isinstance(result, Derivative) and ONE not in result.shape and result.body.shape.is_vector
    )
    # Both layouts are in use, but a derivative in a matrix nearly always has that shape.
    has_layout = operator.has_layout or (jacobian and len(variables) == 1)
    if has_layout and (jacobian or result.shape.is_vector):
        if (
            s.scope.usage.layout
            and isinstance(result, Derivative)
            and result.variable.shape.is_vector
        ):
            is_turned = jacobian != (s.scope.usage.layout == "numerator")
            return Transpose(result) if is_turned else result
        return s.choose("layout of derivatives", result, Transpose(result))
    return result


def over_a_sum(summands: list[Syntax]) -> Syntax | None:
    """`\\frac{d}{dx} f + g` with its brackets put back, if every term has x and no derivative."""
    head, *own = summands[0].factors
    operator = differential(head) if may_differentiate(head) and own else None
    if operator is None or operator.operand or len(operator.variables) != 1 or not summands[1:]:
        return None
    variable = name_of(operator.variables[0])
    if is_bracket(own[-1]) and len(own) == 1:
        return None
    if any(variable not in mentions(later) or variables_in(later) for later in summands[1:]):
        return None
    body = joined(Kind.SUM, [joined(Kind.FACTORS, own), *summands[1:]])
    return joined(Kind.FACTORS, [head, joined(Kind.FENCE, [body], "()")])


def quotients(factor: Syntax, following: tuple[Syntax, ...]) -> list[tuple[Name, Name]]:
    """The lone symbol that this factor differentiates, paired with each of its variables."""

    try:
        operator = differential(factor)
    except Unsupported:
        return []
    operand = operator.operand or following if operator else ()
    function = name_of(operand[0]) if len(operand) == 1 else None
    if not operator or not function or function.key in _USUAL_CONSTANTS:
        return []
    return [(function, name) for name in map(name_of, operator.variables) if name]


def may_differentiate(tree: Syntax) -> bool:
    return not tree.texts.isdisjoint(("d", r"\delta", r"\partial", r"\nabla"))


@lru_cache(maxsize=1 << 13)
def variables_in(tree: Syntax) -> tuple[Name, ...]:
    names: dict[Name, None] = {}
    for node in tree.walk() if may_differentiate(tree) else ():
        with suppress(Unsupported):
            if node.kind in (Kind.FRACTION, Kind.SUB) and (operator := differential(node)):
                names |= dict.fromkeys(filter(None, map(name_of, operator.variables)))
    return tuple(names)


def is_differential(factor: Syntax) -> bool:
    try:
        return differential(factor) is not None
    except Unsupported:
        return True
