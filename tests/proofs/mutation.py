"""Small random changes to a claim: most make it false, and all leave it well shaped."""

from fractions import Fraction

from derivations.terms import nodes as n
from derivations.terms.claim import Claim
from derivations.terms.nodes import Extreme, Function, Sign, Trait
from derivations.terms.walk import bound_symbols, children, rebuild, subtrees

SWAPPABLE = (
    [Function(name) for name in ("exp", "ln", "sqrt", "sin", "cos", "tanh", "abs", "sign")],
    [Function.MAX, Function.MIN],
    [Function.NORM_1, Function.NORM_MAX],
    [Function.LEGENDRE, Function.CHEBYSHEV],
    [Extreme.MIN, Extreme.MAX],
    [Extreme.ARGMIN, Extreme.ARGMAX],
    [Trait.POSITIVE_DEFINITE, Trait.POSITIVE_SEMIDEFINITE, Trait.SYMMETRIC, Trait.INVERTIBLE],
    list(Sign),
)


def variants(node):
    """What may stand in the place of this node."""
    match node:
        case n.Number(value):
            return [n.Number(value + step) for step in (1, -1, Fraction(1, 2))]
        case n.Add(terms):
            return [*terms, n.Add((*terms[:-1], n.Negate(terms[-1])))]
        case n.Relation(left=left) if not left.shape.is_scalar:
            return []
        case n.Has(term) if not term.shape.is_square:
            return []
    found = [
        type(node)(*(other if field is kind else field for field in node.fields))
        for kind in node.fields
        for group in SWAPPABLE
        if any(kind is member for member in group)
        for other in group
        if other is not kind
    ]
    if isinstance(node, n.Multiply | n.Divide | n.Power | n.Call | n.Member | n.Entry):
        found += [n.Negate(node), n.Multiply((n.Number(Fraction(2)), node))]
    return found


def changed(node, chance):
    fixed = (node.variable,) if isinstance(node, n.Derivative) else bound_symbols(node)
    parts = [part for part in children(node) if part not in fixed]
    options = variants(node)
    if options and (not parts or chance.random() < 2 / len(list(subtrees(node)))):
        return chance.choice(options)
    if not parts or isinstance(node, n.Random):
        return node
    target = chance.choice(parts)
    return rebuild(node, lambda part: changed(part, chance) if part is target else part)


def mutant(claim, chance):
    context = list(claim.context)
    if not context or chance.random() < 0.6:
        return Claim(changed(claim.statement, chance), claim.context)
    at = chance.randrange(len(context))
    context[at : at + 1] = [changed(context[at], chance)] if chance.random() < 0.6 else []
    return Claim(claim.statement, tuple(context))
