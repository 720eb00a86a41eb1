"""The role of a relation, from its form and its sentence alone, and what it is to be tried against."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from derivations.meaning import binders, numerals
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Cue, Tone
from derivations.meaning.derivatives import is_differential
from derivations.meaning.elaborate import SIGNS
from derivations.meaning.interpret import Goal
from derivations.meaning.links import Link
from derivations.meaning.names import Name, head_of, mentions, name_of, stems
from derivations.meaning.scope import Binding, Fact, Scope, Sought, Standing
from derivations.meaning.session import Setting
from derivations.notation.syntax import Kind, Syntax
from derivations.terms.nodes import Term

DEFINING_SIGNS = (":=", "=:", r"\equiv", r"\leftarrow")
_IMPOSING_SIGNS = (*DEFINING_SIGNS, "!=", "?=", r"\in", r"\sim", r"\iid")
_CHECKED_SIGNS = (*SIGNS, r"\succ", r"\succeq")
_FAINT_CUES = (Cue.AT, Cue.WITH, Cue.SOLVE)
_RECENT_LINES = 4
_OPERATIONS = ("Var", "var", "Cov", "cov", "det", "tr", "Tr", "trace", "E")


class Role(Enum):
    UNREADABLE = auto()
    UNSUPPORTED = auto()
    GIVEN = auto()
    OPTIMUM = auto()
    """The first relation in an unknown whose objective was read."""
    STEP = auto()
    """It is to follow from the line before."""
    NAMING = auto()
    """A name that already has a meaning gets a formula or a value: a claim, or a new meaning."""
    IDENTITY = auto()
    """It is to hold by itself, if it is asserted at all."""
    CELL = auto()
    """A cell of a table, under the quantity that it gives."""
    MENTION = auto()
    """Proved if it holds, and given if not."""


@dataclass(frozen=True)
class Question:
    link: Link
    role: Role
    scope: Scope
    goal: Goal
    home: Setting = Setting()
    """Where a failure counts."""
    others: tuple[Setting, ...] = ()
    """Where it is enough to hold."""
    tones: frozenset[Tone] = frozenset()
    adjacent: bool = False
    """What it rests on was the very last relation."""
    solved_later: bool = False
    """The text goes on to give a value to one of its symbols."""
    doubt: str = ""
    reported: bool = True


@dataclass(frozen=True)
class Answer:
    holds: bool = False
    refuted: bool = False
    setting: Setting = Setting()
    rounded_from: Term | None = None


Examiner = Callable[[Question], Answer]


def is_operation(tree: Syntax) -> bool:
    """Whether a side is something to carry out: a derivative, sum, integral, optimum or moment."""
    return any(
        binders.is_binder(node)
        or is_differential(node)
        or (node.kind in (Kind.WORD, Kind.LETTER) and node.text in _OPERATIONS and node is not tree)
        or (node.kind is Kind.POSTFIX and node.text == "'")
        for node in tree.walk()
    )


def defined_name(link: Link) -> tuple[Name, tuple[Name, ...]] | None:
    """The name, with its parameters, that stands alone on the left of a chain's first `=`."""
    equates = link.sign in ("=", r"\approx", *DEFINING_SIGNS) and not link.options
    return head_of(link.sides[0]) if equates and link.earlier is None else None


def current_binding(scope: Scope, name: Name) -> Binding | None:
    known = next(scope.bindings(name), None)
    apart = name.stem in scope.usage.apart or scope.declaration(name)
    return known or (None if apart else next(scope.bindings(name.twin), None))


def _is_supposed(link: Link) -> bool:
    if link.sign in _IMPOSING_SIGNS:
        return True
    if link.earlier is None or link.mood is Mood.WITHHELD:
        return link.mood.is_given
    names_only = any(name_of(side) for side in link.sides) and link.earlier.sign == link.sign
    works_out = link.sign in ("=", r"\approx") and defined_name(link.first) and not names_only
    return link.mood.is_given and not works_out and link.first.cue not in _FAINT_CUES


def _earlier_lines(scope: Scope, link: Link) -> list[Fact]:
    """The standing lines that share a symbol with the link, newest first."""
    names = [name for side in link.sides for name in mentions(side)]
    names += [n for name in names if (b := current_binding(scope, name)) for n in mentions(b.body)]
    lines = {fact: None for name in names for fact in scope.facts(name) if fact.thread is not None}
    return sorted(lines, key=lambda fact: -fact.order)


def _unknown(scope: Scope, link: Link) -> Sought | None:
    found = (scope.sought(name) for side in link.sides for name in mentions(side))
    return next((sought for sought in found if sought), None)


def _settings(home: Setting, lines: list[Fact], name: Name | None) -> tuple[Setting, ...]:
    firm = tuple(fact for fact in lines if fact.standing is Standing.FIRM)[:_RECENT_LINES]
    premise_sets = [(), *([line] for line in lines[:3]), firm[:2], firm]
    plain = [Setting(tuple(premises)[::-1]) for premises in premise_sets]
    if name:
        plain += [replace(setting, unbound=name) for setting in plain if setting.premises]
    weak = [replace(setting, weak=True) for setting in (home, *plain[:2], plain[-1])]
    rescues = [replace(home, wrong=True), replace(home, definitions=False)]
    return tuple(dict.fromkeys((*plain, *weak, *rescues)))


def question(scope: Scope, link: Link, tones: frozenset[Tone], last: int) -> Question:
    """`last` is the order of the entry that the relation before this one left in the scope."""
    goal = Goal(link.tree, exact=Tone.EXACT in tones and link.sign == "=")
    asked = Question(link, Role.GIVEN, scope, goal, tones=tones)
    head = defined_name(link)
    name = head[0] if head else None
    binding = current_binding(scope, name) if name else None
    if link.fault:
        return replace(asked, role=Role.UNREADABLE)
    if _is_supposed(link):
        faint = link.cue in _FAINT_CUES and link.sign in ("=", r"\approx") and not link.options
        if faint and binding and not binding.is_value and link.cue is Cue.AT:
            return replace(asked, role=Role.NAMING)
        role = Role.MENTION if mentions(link.tree) else Role.IDENTITY
        return (
            replace(asked, role=role)
            if faint and not head and link.mood is not Mood.WITHHELD
            else asked
        )
    if link.sign not in _CHECKED_SIGNS:
        return replace(asked, role=Role.UNSUPPORTED)
    if link.premises:
        home = Setting(tuple(Fact(p.tree, assumed=False) for p in link.premises), unbound=name)
        lines = _earlier_lines(scope, link)[:_RECENT_LINES]
        wider = replace(home, premises=(*reversed(lines), *home.premises))
        others = replace(home, weak=True), wider, replace(home, unbound=None)
        return replace(asked, role=Role.STEP, home=home, others=others, adjacent=True)
    return _unsupposed(asked, name, binding, last)


def _unsupposed(asked: Question, name: Name | None, binding: Binding | None, last: int) -> Question:
    scope, link = asked.scope, asked.link
    lines = _earlier_lines(scope, link)
    cited = [entry for label in link.references for entry in scope.labelled.get(label, ())]
    if any(label not in scope.labelled for label in link.references):
        asked = replace(asked, doubt="it cites an equation that was not read")
    sought = _unknown(scope, link)
    declared = scope.declaration(name) if name else None
    cued = link.mood is not Mood.PLAIN or bool(cited)
    role, home, adjacent = Role.IDENTITY, Setting(), False
    if link.earlier is not None or (declared and declared.special):
        pass
    elif sought and not sought.met and not (lines and lines[0].order > sought.order):
        is_condition = name == sought.name or any(map(numerals.is_zero, link.sides))
        if link.sign != "=" or not (is_condition or cued or Tone.STATIONARY in asked.tones):
            pass
        elif sought.objective is None or scope.paragraph > sought.paragraph + 3:
            role = Role.MENTION
        else:
            role, home = Role.OPTIMUM, Setting(optimum=sought)
    elif name and binding and not (binding.is_value and lines and lines[0].order > binding.order):
        role, adjacent = Role.NAMING, binding.order >= last
        home = Setting(wrong=binding.wrong and adjacent)
    elif name and not any(name.stem in stems(*_trees(line)) for line in lines):
        role = Role.MENTION if name in mentions(link.sides[1]) else Role.GIVEN
    elif lines and (cued or (link.opens_line and lines[0].order >= last)):
        premises = tuple(entry for entry in cited if isinstance(entry, Fact)) or (lines[0],)
        role, home, adjacent = Role.STEP, Setting(premises, unbound=name), lines[0].order >= last
    elif name:
        role = Role.MENTION
    others = () if home.wrong else _settings(home, lines, name)
    return replace(asked, role=role, home=home, others=others, adjacent=adjacent)


def _trees(line: Fact) -> tuple[Syntax, ...]:
    return (line.content,) if isinstance(line.content, Syntax) else ()
