"""Why a reading that fails may still not be the author's fault."""

from derivations.meaning.hypotheses import written
from derivations.meaning.names import Name
from derivations.meaning.scope import Binding, Standing
from derivations.meaning.session import Session
from derivations.terms import nodes as n
from derivations.terms.nodes import Statement
from derivations.terms.walk import children, free_names, subtrees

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
    families = {part.name for part in subtrees(statement) if isinstance(part, n.Member)} & unknown
    is_a_label = any(isinstance(part, n.Call) for part in subtrees(statement))
    return min(families & {"p", "q", r"\pi", *["y"] * is_a_label}, default="")


def _is_alone(s: Session, name: Name) -> bool:
    """Whether no other form of its letter is in the claim, of which it could be the mean."""
    related = name.letter.lower()
    return not any(other.letter.lower() == related and other != name for other in s.survey.names)


def note(s: Session, statement: Statement, free: frozenset[str]) -> frozenset[str]:
    """Add the doubts that only the whole reading shows, and return the described symbols."""
    described = set()
    shared = frozenset.intersection(*map(written, children(statement) or [statement]))
    for spelt in sorted(free & s.symbols.keys()):
        name = s.symbols[spelt]
        caveat = s.scope.caveat(name)
        members = [b for b in s.scope.latest(Binding, name) if b.name.stem == name.stem]
        if any(not b.general for b in members) and len(_members(statement, name)) > 1:
            s.doubts.append(f"the recurrence for {name.stem} may have been used again")
        elif not name.indices and any(len(b.name.indices) == 2 for b in members):
            s.doubts.append(f"{name.stem} is defined entry by entry")
        elif caveat and caveat.binding:
            s.doubts.append(caveat.reason)
        elif spelt in s.declared:
            continue
        elif (name.accents or "*" in name.mark) and not (spelt in shared and _is_alone(s, name)):
            s.doubts.append(f"it is not said what {spelt} is")

        elif caveat and (caveat.section == s.scope.section or name.is_capital):
            described.add(spelt)
    for part in subtrees(statement):
        if isinstance(part, n.Apply) and part.name not in s.declared and part.name[0] != "?":
            s.doubts.append(f"the function {part.name} is not defined")
    if shares := _shares(s, statement, free):
        s.doubts.append(f"{shares} may be known to add up to 1, or to be ±1")
    if index := _repeated_index(statement):
        s.doubts.append(f"the repeated index {index} may be summed over")
    for binding in s.used:
        if binding.partial:
            s.doubts.append(f"words give {binding.name.stem} other values elsewhere")

        elif binding.approximate:
            s.doubts.append(f"the value of {binding.name.stem} is only approximate")
        elif binding.factors and binding.name.stem in free:
            s.doubts.append(f"{binding.name.stem} is known only through a product")
        elif binding.standing is Standing.WEAK and not binding.data_set:
            s.doubts.append(f"{binding.name.stem} may no longer be what it was")
    return frozenset(described)
