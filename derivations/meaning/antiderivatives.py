"""Equations with an integral that has no limits."""

from derivations.meaning.session import Session, Unsupported
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Term
from derivations.terms.walk import children, free_names, subtrees


def differentiated(s: Session, sides: list[Term]) -> list[Term]:
    """An equation between antiderivatives says that their derivatives agree."""
    variables = {variable for _, variable in s.antiderivatives.values()}
    variable = variables.pop()
    if variables or any(variable.name not in free_names(side) for side in sides):
        raise Unsupported("an integral without limits is not read here")

    def derived(term: Term) -> Term:
        if term in s.antiderivatives:
            return s.antiderivatives[term][0]
        if isinstance(term, n.Add) and isinstance(constant := term.terms[-1], n.Symbol):
            term = term if constant == variable else build.add(*term.terms[:-1])
        if not any(part in s.antiderivatives for part in subtrees(term)):
            return build.derivative(term, variable)
        if isinstance(term, n.Add):
            return n.Add(tuple(map(derived, term.terms)))
        if isinstance(term, n.Negate):
            return n.Negate(derived(term.operand))
        varying = [part for part in children(term) if variable.name in free_names(part)]
        if not isinstance(term, n.Multiply) or len(varying) > 1:
            raise Unsupported("an integral without limits is not read here")
        return n.Multiply(tuple(derived(f) if f in varying else f for f in term.factors))

    result = [derived(side) for side in sides]
    if any(part in s.antiderivatives for side in result for part in subtrees(side)):
        raise Unsupported("a repeated integral without limits is not read")
    s.antiderivatives.clear()
    return result
