"""Notation that has no term, such as `P(X \\le x)`, carried along as an unknown function.

The parts that do have terms become its arguments. A claim that holds whatever that function is,
holds; one that fails may well be right, so every such atom leaves a doubt.
"""

from derivations.meaning import members
from derivations.meaning.names import Name, is_bracket, name_of, spelling
from derivations.meaning.session import Misfit, Session, Unsupported
from derivations.notation.syntax import Kind, Syntax
from derivations.terms import build
from derivations.terms.nodes import Apply, Term
from derivations.terms.shapes import SCALAR, Shape

_SET_SIGNS = (r"\cup", r"\cap", r"\setminus")


def is_no_term(arguments: Syntax) -> bool:
    """An event, a set or words."""
    return any(
        item.kind is Kind.PROSE
        or item.kind is Kind.RELATION
        or item.is_mark(r"\dots")
        or any(part.text in _SET_SIGNS for part in item.summands)
        or any(part.kind is Kind.PROSE for part in item.factors)
        for item in arguments.items
    )


def named(s: Session, name: str, arguments: tuple[Term, ...], shape: Shape = SCALAR) -> Term:
    s.doubt(f"{name} is carried along, but not understood", is_a_gap=True)
    return Apply(name, arguments, shape)


def atom(s: Session, application: Syntax, like: bool = False) -> Term:
    """`like` gives it the shape of its first argument."""
    head, bracket = application.factors
    arguments: list[Term] = []

    def pattern(tree: Syntax) -> str:
        if tree.kind not in (Kind.LIST, Kind.RELATION, Kind.MARK, Kind.PROSE):
            try:
                arguments.append(s.term(tree))
            except (Unsupported, Misfit):
                pass
            else:
                return r"\cdot "
        if tree.kind is Kind.LIST:
            return "".join(
                pattern(p) + sep for p, sep in zip(tree.parts, f"{tree.text} ", strict=True)
            )
        inside = " ".join(map(pattern, tree.parts))
        return inside if tree.kind is Kind.RELATION else f"{tree.text} {inside}".strip()

    # An index on the function, as in f^{(k)}, is one more argument.
    name = f"{spelling(head)}[{pattern(bracket.parts[0]).strip()}]"
    arguments += [
        local for key, local in s.locals.items() if any(n.text == key for n in head.walk())
    ]
    if not arguments:
        arguments.append(build.number(0))
    arrays = [argument.shape for argument in arguments[:1] if not argument.shape.is_scalar]
    if arrays and not like and head.core.text.lower() not in ("p", "pr"):
        raise Unsupported(f"the shape of {spelling(head)} of a matrix or vector is not known")
    return named(s, name, tuple(arguments), arrays[0] if arrays and like else SCALAR)


def _is_inverse(tree: Syntax, function: Name) -> bool:
    """Whether the tree is `f^{-1}`."""
    if tree.kind is not Kind.SUP or name_of(tree.parts[0]) != function:
        return False
    return spelling(tree.parts[1]) == "-1"


def undone(s: Session, function: Name, argument: Syntax) -> Term | None:
    """The x of `f(f^{-1}(x))`."""
    head, *rest = argument.factors
    inverse = len(rest) == 1 and is_bracket(rest[0]) and _is_inverse(head, function)
    return s.term(rest[0]) if inverse else None


def inverse(s: Session, head: Syntax, argument: Syntax) -> Term:
    """`f^{-1}(x)`, which undoes f and is otherwise unknown."""
    function = s.name(head.parts[0])
    if function is None or not _is_inverse(head, function):
        raise Unsupported("this power of a function is not read")
    inner, *rest = argument.factors
    if name_of(inner) == function and len(rest) == 1 and is_bracket(rest[0]):
        return s.term(rest[0])
    value = s.term(argument)
    indices = tuple(members.index_term(s, index) for index in function.indices)
    return named(s, f"{function.stem}^{{-1}}", (value, *indices), value.shape)
