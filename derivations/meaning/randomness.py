"""Which symbols under an expectation are random, where the author has not said."""

from derivations.meaning.session import Session, Unsupported
from derivations.terms.nodes import (
    Derivative,
    Expectation,
    Independent,
    Law,
    Member,
    Random,
    Statement,
    Symbol,
)
from derivations.terms.walk import Tree, children, free_names, subtrees

_USUAL_CONSTANTS = frozenset(
    [*"abckmnABCN", r"\alpha", r"\beta", r"\lambda", r"\mu", r"\sigma", r"\theta"]
)


def _outside(node: Tree) -> set[str]:
    if isinstance(node, Expectation):
        return set()
    own = {node.name} if isinstance(node, Symbol | Member) else set()
    return own.union(*map(_outside, children(node)))


def without_moving_laws(claimed: list[Statement], hypotheses: list[Statement]) -> list[Statement]:
    """Outside an expectation an observed x stays put, though its law has the μ of `∂/∂μ`.

    And a μ that is solved for takes any value, though it has a normal prior.
    """
    parts = [part for statement in claimed for part in subtrees(statement)]
    if any(isinstance(part, Expectation) for part in parts):
        return hypotheses
    varied = {part.variable.name for part in parts if isinstance(part, Derivative)}
    varied |= {
        name for part in parts if isinstance(part, Derivative) for name in free_names(part.at)
    }
    moving = [
        h
        for h in hypotheses
        if isinstance(h, Random) and any(varied & free_names(x) for x in h.parameters)
    ]
    solved = {name for premise in claimed[1:] for name in free_names(premise)}
    moving += [
        h
        for h in hypotheses
        if isinstance(h, Random) and h.law is Law.NORMAL and h.variable.name in solved
    ]
    return [
        h for h in hypotheses if h not in moving and not (moving and isinstance(h, Independent))
    ]


def unsaid_randomness(s: Session, statements: list[Statement]) -> list[Statement]:
    """A symbol is random if it stands alone under an `E`, or only ever stands under one."""
    parts = [part for statement in statements for part in subtrees(statement)]
    averaged = [part.operand for part in parts if isinstance(part, Expectation)]
    if not averaged:
        return []
    random = {part.variable.name for part in parts if isinstance(part, Random)}
    outside = set().union(*map(_outside, statements))
    guessed: dict[str, Statement] = {}
    for operand in averaged:
        for part in subtrees(operand):
            if not isinstance(part, Symbol | Member) or part.name not in free_names(operand):
                continue
            settled = part.name in random or part.name in s.counters or part.name[0] == "?"
            constant = part.name in s.declared | _USUAL_CONSTANTS | outside
            constant = constant and not (part.name in ("X", "Y", "Z") and part.shape.is_scalar)
            constant = constant and not part.name.startswith(r"\hat")
            if not settled and (part is operand or not constant) and part.name not in s.declared:
                indices = (
                    tuple(map(Symbol, "ijk"[: len(part.indices)]))
                    if isinstance(part, Member)
                    else ()
                )
                guessed[part.name] = Random(
                    Member(part.name, indices, part.shape) if indices else part
                )
    # Beside a noise whose law is given, the x of a regression is mostly fixed.
    inputs = [name for name in guessed if name.removesuffix("{}") == "x"]
    is_alone = any(isinstance(x, Symbol | Member) and x.name in inputs for x in averaged)
    if (
        inputs
        and (random or len(guessed) > len(inputs))
        and not is_alone
        and s.choose("a fixed design", False, True)
    ):
        guessed = {name: law for name, law in guessed.items() if name not in inputs}
    if not any(free_names(operand) & (random | guessed.keys()) for operand in averaged):
        raise Unsupported("it is not said what is random")
    if guessed:
        s.doubt(f"nothing is known of the law of {next(iter(guessed))}", is_a_gap=True)
    return list(guessed.values())
