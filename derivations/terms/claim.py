"""The one question that the engine answers: does this statement hold in this context?"""

from dataclasses import dataclass

from derivations.terms.nodes import Statement


@dataclass(frozen=True)
class Claim:
    """`statement` holds for all sizes and values that meet `context`, wherever it is defined.

    Definitions are already substituted, so every free symbol ranges over all that is allowed.
    """

    statement: Statement
    context: tuple[Statement, ...] = ()
    declared: frozenset[str] = frozenset()
    """Names whose whole domain the author stated. A logarithm or a root that is undefined on one
    side only, at values of such names, refutes the claim and is no mere side condition."""
