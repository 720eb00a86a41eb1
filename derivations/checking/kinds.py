"""The code that names what kind of claim a statement is."""

from collections.abc import Callable
from functools import lru_cache

from derivations.terms import nodes as n
from derivations.terms.nodes import Sign, Statement
from derivations.terms.walk import Tree, free_names, subtrees

_KINDS: tuple[tuple[str, Callable[[Tree], bool]], ...] = (
    ("optimum", lambda part: isinstance(part, n.Optimum)),
    ("expectation", lambda part: isinstance(part, n.Expectation)),
    ("gradient", lambda part: isinstance(part, n.Derivative) and not part.variable.shape.is_scalar),
    ("derivative", lambda part: isinstance(part, n.Derivative)),
    ("integral", lambda part: isinstance(part, n.Integral)),
    ("limit", lambda part: isinstance(part, n.Limit)),
    ("implication", lambda part: isinstance(part, n.Implies)),
    ("inequality", lambda part: isinstance(part, n.Relation) and part.sign is not Sign.EQUAL),
    ("sum", lambda part: isinstance(part, n.Sum | n.Product)),
    ("matrix", lambda part: not isinstance(part, Statement) and not part.shape.is_scalar),
)


@lru_cache(maxsize=64)
def kind_of(statement: Statement) -> str:
    """The first kind in the table that some part shows. The conditions of cases do not count."""
    parts = list(subtrees(statement))
    conditions = {when for part in parts if isinstance(part, n.Cases) for _, when in part.branches}
    parts = [part for part in parts if part not in conditions]
    fallback = "algebra" if free_names(statement) else "arithmetic"
    return next((code for code, shows in _KINDS if any(map(shows, parts))), fallback)
