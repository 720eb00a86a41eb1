"""An objective, read from its formula and the prose that declares its symbols."""

import re
from dataclasses import dataclass, replace
from typing import Any

from derivations.checking.comparison.context import Context, Line
from derivations.documents.model import InputError
from derivations.notation.parser import parse
from derivations.notation.syntax import Unreadable
from derivations.notation.vocabulary import ACCENTS, FACES, LETTERS
from derivations.terms import build
from derivations.terms import nodes as n
from derivations.terms.nodes import Extreme, Statement, Term
from derivations.terms.walk import free_names, fresh_name, rebuild, substitute, subtrees

_NAMED = re.compile(r"\s*([A-Za-z](?:_\w|_\{\w+\})?)\s*\([^()=]*\)\s*:?=(.*)", re.DOTALL)
_BOLD = re.compile(r"(\\mathbf|\\boldsymbol)\s*\{\s*(\\[A-Za-z]+|[A-Za-z])\s*\}")
_LONGEST = 2000


@dataclass(frozen=True)
class Objective:
    term: Term
    variable: n.Symbol
    hypotheses: tuple[Statement, ...]
    given_name: str = ""
    is_constrained: bool = False

    @property
    def name(self) -> str:
        return self.spare_name([*filter(None, [self.given_name]), "J", "F", "G"])

    @property
    def name_of_the_best(self) -> str:
        name = self.variable.name
        return self.spare_name([*[f"{name}^*"] * ("^" not in name), rf"\hat{{{name}}}"])

    @property
    def at_zero(self) -> Statement:
        """A statement with all of its symbols and sizes in it."""
        return build.equal(self.term, build.number(0))

    def spare_name(self, wanted: str | list[str]) -> str:
        taken = _names(self.term, self.hypotheses)
        return next((name for name in wanted if name not in taken), fresh_name(wanted[0], taken))


def read_objective(text: str, over: str, prose: str) -> Objective:
    """It may begin with `J(w) =` or with `\\min_w`. Raises `InputError`."""
    if len(text) > _LONGEST:
        raise InputError(f"the objective has more than {_LONGEST:,} characters, which is the limit")
    formula = text.strip().strip("$")
    name, formula = named.groups() if (named := _NAMED.fullmatch(formula)) else ("", formula)
    context = Context(prose)
    try:
        line, sought = _read(formula, context), _read(over.strip("$"), context).tree
    except Unreadable as fault:
        raise InputError(f"cannot read the objective or its variable: {fault}") from None
    term, hypotheses, is_constrained = line.tree, line.hypotheses, False
    if isinstance(term, n.Optimum) and term.kind in (Extreme.MIN, Extreme.ARGMIN):
        sought, is_constrained = term.variable, bool(term.constraints)
        term = term.body
    if isinstance(term, Statement) or not term.shape.is_scalar:
        found = "a relation" if isinstance(term, Statement) else str(term.shape).replace("?", "")
        raise InputError(f"an objective is one number, and this is {found}")
    for symbol in sorted(_names(term, hypotheses)):
        if not symbol.startswith("?") and not _is_a_plain_name(symbol):
            raise InputError(
                f"the symbol {symbol} cannot be typeset: name it in letters and digits"
            )
    sizes = _named_sizes(term, hypotheses)
    term, hypotheses = substitute(term, sizes), tuple(substitute(h, sizes) for h in hypotheses)
    free = [p for p in subtrees(term) if isinstance(p, n.Symbol) and p.name in free_names(term)]
    variable = next(
        (p for p in free if isinstance(sought, n.Symbol) and p.name == sought.name), None
    )
    if variable is None:
        names = ", ".join(symbol.name for symbol in free) or "none"
        raise InputError(f"the objective has no variable {over}; its symbols are {names}")
    faces = {letter: f"{face}{{{letter}}}" for face, letter in _BOLD.findall(formula)}
    term, variable, *facts = (_in_bold(tree, faces) for tree in (term, variable, *hypotheses))
    own = tuple(fact for fact in facts if variable.name not in free_names(fact))
    return Objective(term, variable, own, name, is_constrained or len(own) < len(facts))


def _read(text: str, context: Context) -> Line:
    """In LaTeX `Xw` is a product whatever the context declares; typed, it might be a name."""
    return context.line(parse(text)) if "\\" in text else context.read(text)


def _in_bold(tree: Any, faces: dict[str, str]) -> Any:
    """The reader drops typefaces; an array gets its own back."""
    tree = rebuild(tree, lambda part: _in_bold(part, faces))
    if isinstance(tree, n.Symbol | n.Member) and not tree.shape.is_scalar:
        letter, below, rest = tree.name.partition("_")
        return replace(tree, name=faces.get(letter, letter) + below + rest)
    return tree


def _is_a_plain_name(name: str) -> bool:
    """So that no other TeX reaches the document inside a subscript."""
    commands = set(re.findall(r"\\[A-Za-z]*", name))
    is_plain = re.fullmatch(r"[A-Za-z0-9\\{}()_^*',+ -]+", name) is not None
    return is_plain and commands <= {*LETTERS, *ACCENTS, *FACES}


def _names(term: Term, hypotheses: tuple[Statement, ...]) -> frozenset[str]:
    """Bound ones too."""
    parts = [part for tree in (term, *hypotheses) for part in subtrees(tree)]
    return frozenset().union(*map(free_names, parts))


def _named_sizes(term: Term, hypotheses: tuple[Statement, ...]) -> dict[str, Term]:
    """A letter for each size that the author left open."""
    taken, sizes = set(_names(term, hypotheses)), {}
    for unnamed in sorted(name for name in taken if name.startswith("?")):
        letter = next((k for k in "NMKpmr" if k not in taken), fresh_name("N", taken))
        taken.add(letter)
        sizes[unnamed] = n.Symbol(letter)
    return dict(sizes)
