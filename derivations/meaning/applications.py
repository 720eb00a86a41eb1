"""Whether a name before a bracket is a function, and if so its value there."""

from dataclasses import replace
from itertools import pairwise

from derivations.meaning import densities, derivatives, opaque, symbols
from derivations.meaning.definitions import binding_of
from derivations.meaning.distributions import density_of
from derivations.meaning.names import (
    Name,
    density,
    is_bracket,
    name_of,
)
from derivations.meaning.session import Session, Unsupported
from derivations.meaning.usage import shows_arrays
from derivations.notation.syntax import Face, Kind, Syntax, joined
from derivations.terms.nodes import Term

_FUNCTION_LETTERS = frozenset(
    [*"fghpqFGJLPRE", r"\ell", r"\phi", r"\Phi", r"\psi", r"\sigma", r"\Omega", r"\Gamma", r"\rho"]
)


def is_defined(s: Session, tree: Syntax) -> bool:
    binding = (name := s.name(tree)) and binding_of(s, symbols.in_its_typeface(s, name))
    return bool(binding and binding.parameters)


def is_function(s: Session, head: Syntax, bracket: Syntax) -> bool:
    if (
        (name := s.name(head)) is None
        or not is_bracket(bracket)
        or bracket.parts[0].kind is Kind.GRID
    ):
        return False
    if _is_function(s, name, bracket):
        return True
    inside = bracket.parts[0]
    is_an_argument = bracket.text == "()" and (inside.kind is Kind.NUMERAL or name_of(inside))
    if is_an_argument and joined(Kind.FACTORS, [head, bracket]) in s.survey.sides:
        raise Unsupported(f"{name.stem} may be a function here, and is not one elsewhere")
    return False


def _is_function(s: Session, name: Name, bracket: Syntax) -> bool:
    name = symbols.in_its_typeface(s, name)
    declared, binding = s.scope.declaration(name), binding_of(s, name)
    if name.single.key in s.locals:
        return False
    if name.letter in ("p", "P") and bracket.parts[0].kind is Kind.LIST:
        return True
    if binding:
        # In σ(1 - σ) both stand for σ(z).
        summands = (t.parts[0] if t.kind is Kind.SIGNED else t for t in bracket.parts[0].summands)
        return bool(binding.parameters) and name not in map(name_of, summands)
    if declared and (declared.function or declared.special or declared.array or declared.free):
        return declared.function or declared.special is not None
    inside = bracket.parts[0]
    if opaque.is_no_term(inside) and name.letter in ("P", "p"):
        return True
    if bracket.text != "()":
        is_applied = name.face is Face.SCRIPT or any(
            name_of(head) == name and is_bracket(after) and name_of(after.parts[0])
            for side in s.survey.sides
            for node in side.walk()
            for head, after in pairwise(node.factors)
        )
        return is_applied and name not in s.survey.operands
    if inside.kind is Kind.LIST and set(inside.text) & {"|", ";"}:
        return True
    if name.letter in ("f", "g") and name_of(inside):
        return True
    if name in s.survey.operands or name.letter == "I" or name.key in (r"\pi", "e", "i"):
        return inside.kind is Kind.LIST and name.letter in _FUNCTION_LETTERS
    if inside.kind is Kind.LIST or name_of(inside) or inside.kind is Kind.NUMERAL:
        return True
    worded = len(name.letter.lstrip("\\")) > 1 and name.letter.isalpha()
    if name.letter in _FUNCTION_LETTERS or name.face is Face.SCRIPT or worded:
        return True
    if not (declared and declared.free) and not name.indices and name not in s.survey.indices:
        s.doubt(f"{name.stem} may be a function")
    return False


def _is_a_variance(s: Session, head: Syntax, following: Syntax) -> bool:
    """The σ² of `\\sigma^2 (X^T X)^{-1}`."""
    bracket, _, power = following.scripts
    is_squared = (head.parts[0].text, head.parts[1].text) == (r"\sigma", "2")
    is_a_factor = power is not None or shows_arrays(bracket)
    return is_squared and is_a_factor and not is_defined(s, head.parts[0])


def application(s: Session, head: Syntax, following: Syntax) -> Term | None:
    bracket, below, power = following.scripts
    order, own_power = 0, None
    if below is not None or not is_bracket(bracket):
        return None
    plain = head
    while plain.kind is Kind.POSTFIX and plain.text == "'":
        plain, order = plain.parts[0], order + 1
    if plain.kind is Kind.SUP and is_function(s, plain.parts[0], bracket):
        script = plain.parts[1]
        if is_bracket(script) and script.parts[0].text.isdigit() and is_defined(s, plain.parts[0]):
            plain, order = plain.parts[0], int(script.parts[0].text)
        elif _is_a_variance(s, plain, following):
            return None
        elif script.text.isdigit():
            plain, own_power = plain.parts
        elif script.kind is Kind.SIGNED:
            return opaque.inverse(s, plain, bracket.parts[0])
        elif is_bracket(script) and not is_defined(s, plain):
            return opaque.atom(s, joined(Kind.FACTORS, [head, following]))
    if not is_function(s, plain, bracket) or (name := s.name(plain)) is None:
        return None
    inside = bracket.parts[0]
    if not (order or own_power) and (joint := densities.by_the_joint_law(s, plain, inside)):
        return s.term(joint) if power is None else s.raised(s.term(joint), power)
    if opaque.is_no_term(inside):
        term = opaque.atom(s, joined(Kind.FACTORS, [head, bracket]))
        return term if power is None else s.raised(term, power)
    if (undone := opaque.undone(s, name, inside)) and not (order or own_power or power):
        return undone
    if not is_defined(s, plain) and (formulas := density_of(plain, inside)):
        if formulas[1:]:
            s.doubt("a gamma law may have a rate or a scale")
        formula = s.choose("a rate or a scale", *formulas[: 1 + s.scope.usage.gamma_scale])
        return s.term(formula) if power is None else s.raised(s.term(formula), power)
    if inside.kind is Kind.LIST:
        name = density(name, inside)
        if "|" in inside.text and name.letter not in "pP" and not binding_of(s, name):
            name = replace(name, label=f"{name.label}|{inside.text.index('|')}")
    elif name.key in ("p", "P") and not name.indices and (variable := name_of(inside)):
        binding = binding_of(s, name)
        if not binding or [p.stem for p in binding.parameters] != [variable.stem]:
            name = replace(name, label=f"({variable.letter})")
    arguments = [s.term(item) for item in inside.items]
    term = (
        derivatives.of_function(s, name, arguments, order)
        if order
        else symbols.apply(s, name, arguments)
    )
    for exponent in filter(None, (own_power, power)):
        term = s.raised(term, exponent)
    return term
