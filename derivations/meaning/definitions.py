"""Which definition of a name is in force, and its value at given arguments."""

from collections.abc import Sequence

from derivations.meaning import numerals
from derivations.meaning.entries import Binding, Standing
from derivations.meaning.names import Name, mentions
from derivations.meaning.scope import Scope
from derivations.meaning.session import Session, Setting, Survey, Unsupported
from derivations.notation.syntax import Kind, Syntax
from derivations.terms import build
from derivations.terms.nodes import (
    Function,
    Power,
    Symbol,
    Term,
)
from derivations.terms.shapes import Dim

_MAX_DEFINITION_DEPTH = 24


def binding_in(scope: Scope, setting: Setting, survey: Survey, name: Name) -> Binding | None:
    """The definition or value of a name that this attempt uses."""
    if setting.unbound and name.single == setting.unbound.single:
        return None
    for binding in scope.bindings(name):
        if (binding.wrong and not setting.wrong) or binding.is_a_centre:
            continue
        if binding.is_a_fit and not binding.noise and name.letter in survey.residuals:
            return None
        is_varied = not {*survey.variables}.isdisjoint(mentions(binding.body))
        noise = None if survey.has_moments or (setting.weak and not is_varied) else binding.noise
        # In a derivative in the parameters of a model, its y is data.
        seen = survey.goal if is_varied else survey.core
        if noise and not any(other.letter == noise.letter for other in seen):
            return None
        if binding.is_value and binding.standing is Standing.WEAK:
            # An old value says nothing about a formula in that name, but may explain a number.
            if survey.gives_a_number and (setting.weak or binding.data_set):
                return binding
        elif binding.standing is Standing.WEAK and not setting.weak:
            return None
        elif setting.definitions or binding.is_value:
            return binding
    return None


def binding_of(s: Session, name: Name) -> Binding | None:
    binding = binding_in(s.scope, s.setting, s.survey, name)
    # In E(w*), the definition of w* may itself use E.
    depth = 2 if binding and binding.parameters else 1
    return None if binding and s.expanding.count(binding) >= depth else binding


def is_known(s: Session, name: Name) -> bool:
    return bool(name.single.key in s.locals or s.scope.declaration(name) or binding_of(s, name))


def _holds_at(s: Session, binding: Binding, form: Syntax, arguments: Sequence[Term]) -> bool:
    """`D(P, Q) = \\sum p \\ln(p/q)` says nothing of `D(Q, P)`."""
    own = [parameter.single.stem for parameter in binding.parameters]
    given = [argument.name if isinstance(argument, Symbol) else "" for argument in arguments]
    if not arguments or given == own or len(mentions(form)) < 2:
        return True
    names = (name for parameter in binding.parameters for name in (parameter, parameter.twin))
    return any(s.scope.leads_to(form, name, any_member=True) for name in names)


def spread(s: Session, arguments: Sequence[Term], count: int) -> Sequence[Term]:
    """A function of several numbers may be taken at one vector, or at 0."""
    if len(arguments) != 1 or count < 2:
        return arguments
    [point] = arguments
    if not point.shape.is_vector:
        return [point] * count if point == build.number(0) else arguments
    s.unify(point.shape.rows, Dim.of(count))
    return [s.make(build.entry, point, build.number(at)) for at in range(1, count + 1)]


def point_of(s: Session, parameter: Name) -> Name:
    """After "at w* = (1, 2)", a bare ∇E may be ∇E(w*)."""
    sentence, point = s.scope.point
    is_recent = point is not None and sentence >= s.scope.sentence - 1 and not point.indices
    if not (
        point and is_recent and (point.letter, point.face) == (parameter.letter, parameter.face)
    ):
        return parameter
    return parameter if binding_of(s, parameter) else s.choose("the point", parameter, point)


def _root(s: Session, variance: Term) -> Term:
    is_a_square = isinstance(variance, Power) and variance.exponent == build.number(2)
    return (
        variance.base
        if is_a_square and isinstance(variance, Power)
        else s.call(Function.SQRT, variance)
    )


def expand(s: Session, binding: Binding, name: Name, arguments: Sequence[Term] = ()) -> Term:
    """The body of a definition. Without arguments its parameters stand for themselves."""
    if len(s.expanding) >= _MAX_DEFINITION_DEPTH:
        raise Unsupported(f"definitions are nested more than {_MAX_DEFINITION_DEPTH} deep")
    arguments = spread(s, arguments, len(binding.parameters))
    if arguments and len(arguments) != len(binding.parameters):
        raise Unsupported(f"{name.stem} was defined with another number of arguments")
    pairs = zip(binding.parameters, arguments, strict=False)
    arguments = [_root(s, a) if p in binding.squared else a for p, a in pairs]
    values = {p.single.key: a for p, a in zip(binding.parameters, arguments, strict=False)}
    if not all(numerals.meets(bound, values) for bound in binding.domain):
        raise Unsupported(f"{name.stem} is taken outside the range for which it was given")
    if binding.name.single != name.single:
        for pattern, index in zip(binding.name.indices, name.indices, strict=True):
            if pattern.kind is not Kind.LETTER:
                raise Unsupported(f"{name.stem} is defined by a recurrence")
            values[pattern.text] = s.term(index)
    if not binding.general and set(s.survey.variables) & set(mentions(binding.body)) - {name}:
        earlier = {other for other in mentions(binding.body) if other.key == name.key}
        if earlier.isdisjoint(s.survey.variables) and not any(o.is_numbered for o in earlier):
            raise Unsupported(f"the earlier members of {name.stem} vary too")
    s.used[binding] = None
    body = binding.body
    if binding.printed is not None:
        body = s.choose("a value or its printed rounding", body, binding.printed)
    else:
        forms = filter(None, (binding.restated, body))
        usable = [form for form in forms if _holds_at(s, binding, form, arguments)]
        if not usable:
            raise Unsupported(f"it is not said how {name.stem} depends on its arguments")
        body = s.choose(f"form of {name.stem}", *usable) if usable[1:] else usable[0]
    s.expanding.append(binding)
    try:
        with s.binding(values):
            return s.term(body)
    finally:
        s.expanding.pop()


def defined_value(s: Session, name: Name, arguments: Sequence[Term] = ()) -> Term | None:
    """None also for a name whose definition has no term: it then stands for itself."""
    if not s.setting.definitions and name in s.survey.dependents:
        return None
    if not s.setting.definitions and (hidden := s.scope.binding(name)) and not hidden.is_value:
        # Left as a symbol it would pass for a constant under d/dx, ∫ or E.
        bound = [s.symbols.get(key, Name(key)) for key in s.locals if key[0] != "?"]
        varies = not arguments and any(
            s.scope.leads_to(hidden.body, other.whole, any_member=True)
            for other in (*bound, *s.survey.variables)
        )
        is_a_family = name.indices and not s.survey.variables
        if not hidden.noise and (varies or s.survey.has_moments) and not is_a_family:
            raise Unsupported(f"{name.stem} cannot stand for itself here")
    try:
        if (binding := binding_of(s, name)) is None:
            return None
        return expand(s, _for_these(s, binding, arguments), name, arguments)
    except Unsupported as reason:
        s.doubt(f"the definition of {name.stem} could not be used: {reason}", is_a_gap=True)
        return None


def _for_these(s: Session, newest: Binding, arguments: Sequence[Term]) -> Binding:
    """`\\mathrm{Bias}(\\hat f)` and `\\mathrm{Bias}(\\hat\\theta)` may each have a definition."""
    if all(parameter.is_simple for parameter in newest.parameters):
        return newest
    given = [argument.name for argument in arguments if isinstance(argument, Symbol)]
    right = (b for b in s.scope.bindings(newest.name) if not b.wrong and b not in s.expanding)
    return next((b for b in right if [p.single.stem for p in b.parameters] == given), newest)
