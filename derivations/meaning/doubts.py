"""Why a reading that fails may still not be the author's fault, and when there is none to trust."""

from derivations.meaning.derivatives import variables_in
from derivations.meaning.entries import Binding, Standing
from derivations.meaning.names import Name, mentions
from derivations.meaning.session import Doubt, Session, Unsupported
from derivations.notation.syntax import Kind, Syntax
from derivations.terms import nodes as n
from derivations.terms.nodes import Statement
from derivations.terms.walk import children, free_names, subtrees, written

_INDEX_LETTERS = "ijkl"


def _repeated_index(statement: Statement) -> str:
    """The i of `x_i y_i` in Einstein's notation, which the other side does not have."""
    sides = [free_names(side) for side in children(statement)]
    lone = set(_INDEX_LETTERS) & frozenset().union(*sides) - frozenset.intersection(
        *sides or [frozenset()]
    )
    for part in subtrees(statement) if lone else ():
        for index in sorted(lone) if isinstance(part, n.Multiply) else ():
            indexed = (f for f in children(part) if isinstance(f, n.Entry | n.Member))
            if sum(index in free_names(factor) for factor in indexed) > 1:
                return index
    return ""


def _members(statement: Statement, family: Name) -> set[n.Member]:
    members = (part for part in subtrees(statement) if isinstance(part, n.Member))
    return {member for member in members if member.name == family.stem}


def _shares(s: Session, statement: Statement, free: frozenset[str]) -> str:
    """Undeclared probabilities and labels, of which authors take much for granted."""
    unknown = free - s.declared
    if {"p", "q"} <= unknown and any(isinstance(part, n.Sum) for part in subtrees(statement)):
        return "p and q"
    parts = (
        part.matrix if isinstance(part, n.Entry) else part
        for part in subtrees(statement)
        if isinstance(part, n.Entry | n.Member)
    )
    families = {part.name for part in parts if isinstance(part, n.Member | n.Symbol)} & unknown
    is_a_label = any(isinstance(part, n.Call) for part in subtrees(statement))
    return min(families & {"p", "q", r"\pi", *["y"] * is_a_label}, default="")


def _is_alone(s: Session, name: Name) -> bool:
    """Whether no other form of its letter is in the claim, of which it could be the mean."""
    related = name.letter.lower()
    return not any(other.letter.lower() == related and other != name for other in s.survey.names)


def refuse_other_kinds(s: Session, statement: Statement) -> None:
    """Symbols are real. A rational identity holds for complex numbers too, but little else."""
    for spelt in sorted(free_names(statement) & s.symbols.keys()):
        name = s.symbols[spelt]
        declared = s.scope.declaration(name)
        sums = (part for part in subtrees(statement) if isinstance(part, n.Add))
        if declared and declared.is_a_set and any(n.Symbol(spelt) in part.terms for part in sums):
            raise Unsupported("it is about sets")
        is_imaginary = name.key == "i" and not declared and "i" not in s.counters
        if is_imaginary or (declared and declared.complex):
            s.doubt(f"{name.stem} may be complex")
            orders = isinstance(statement, n.Relation) and statement.sign is not n.Sign.EQUAL
            calls = any(isinstance(part, n.Call) for part in subtrees(statement))
            if orders or calls or s.setting.premises:
                raise Unsupported(f"{name.stem} may be complex, and only real values are checked")


def refuse_tied_variables(s: Session) -> None:
    """Under `p + q = 1` a total derivative in p cannot hold q fixed."""
    for variable in s.survey.variables if s.survey.has_total_derivative else ():
        for fact in s.scope.facts(variable):
            tree = fact.content
            is_firm = fact.assumed and fact.standing is Standing.FIRM
            if not (is_firm and isinstance(tree, Syntax) and _is_algebraic_equation(tree)):
                continue
            fixed = (name for name in s.survey.goal if name not in s.survey.dependents)
            if tied := [x for x in fixed if x != variable and x in fact.names and not x.indices]:
                raise Unsupported(f"an equation ties {tied[0].stem} to {variable.stem}")


def _is_algebraic_equation(tree: Syntax) -> bool:
    is_an_equation = tree.kind is Kind.RELATION and tree.parts[1].text == "="
    return is_an_equation and len(mentions(tree)) == 2 and not variables_in(tree)


def note(s: Session, statement: Statement, premised: frozenset[str]) -> frozenset[str]:
    """Add the doubts that only the whole reading shows, and return the described symbols."""
    described, free = set(), written(statement) | premised
    shared = frozenset.intersection(*map(written, children(statement) or [statement]))
    shared |= written(statement) & premised
    for spelt in sorted(free & s.symbols.keys()):
        name = s.symbols[spelt]
        caveat = s.scope.caveat(name)
        members = [b for b in s.scope.latest(Binding, name) if b.name.stem == name.stem]
        if any(not b.general for b in members) and len(_members(statement, name)) > 1:
            s.doubt(f"the recurrence for {name.stem} may have been used again")
        elif not name.indices and any(len(b.name.indices) == 2 for b in members):
            s.doubt(f"{name.stem} is defined entry by entry")
        elif caveat and caveat.binding:
            s.doubts.append(Doubt(caveat.reason, not caveat.words, caveat.words))
        elif spelt in s.declared:
            continue
        elif (name.accents or "*" in name.mark) and not (spelt in shared and _is_alone(s, name)):
            s.doubt(f"it is not said what {spelt} is")

        elif caveat and (caveat.section == s.scope.section or name.is_capital):
            described.add(spelt)
    for part in subtrees(statement):
        if isinstance(part, n.Apply) and part.name not in s.declared and part.name[0] != "?":
            s.doubt(f"the function {part.name} is not defined")
    if shares := _shares(s, statement, free):
        s.doubt(f"{shares} may be known to add up to 1, or to be ±1")
    indices = sorted(s.counters & {*_INDEX_LETTERS}) if s.scope.usage.sums_repeated else []
    if index := _repeated_index(statement) or next(iter(indices), ""):
        s.doubt(f"the repeated index {index} may be summed over")
    for binding in s.used:
        if binding.partial:
            s.doubt(f"words give {binding.name.stem} other values elsewhere")

        elif binding.approximate:
            s.doubt(f"the value of {binding.name.stem} is only approximate", is_a_gap=True)
        elif binding.factors and binding.name.stem in free:
            s.doubt(f"{binding.name.stem} is known only through a product", is_a_gap=True)
        elif binding.standing is Standing.WEAK and not binding.data_set:
            s.doubt(f"{binding.name.stem} may no longer be what it was")
    return frozenset(described)
