"""The role of a relation, from its form and its sentence alone, and what it is tried against."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from fractions import Fraction

from derivations.meaning import cues, densities, hedges, numerals
from derivations.meaning.clauses import Mood
from derivations.meaning.cues import Cue, Tone
from derivations.meaning.derivatives import implied_variables, is_differential
from derivations.meaning.dots import is_dots
from derivations.meaning.entries import Binding, Fact, Sought, Standing, trees_of
from derivations.meaning.expansions import Scale
from derivations.meaning.interpret import Goal
from derivations.meaning.links import ORDER_SIGNS, Link
from derivations.meaning.names import (
    Name,
    head_of,
    logarithm_of,
    mentions,
    name_of,
    spread_in,
    stems,
)
from derivations.meaning.reach import is_binder
from derivations.meaning.scope import Scope
from derivations.meaning.session import Setting
from derivations.meaning.statements import DEFINITE_SIGNS, SIGNS
from derivations.meaning.surroundings import NOTHING, Surroundings
from derivations.notation.syntax import Kind, Syntax
from derivations.terms.nodes import Relation, Term

DEFINING_SIGNS = (":=", "=:", r"\equiv", r"\leftarrow")
_IMPOSING_SIGNS = (*DEFINING_SIGNS, "!=", "?=", r"\in", r"\sim", r"\iid")
_CHECKED_SIGNS = (*SIGNS, *DEFINITE_SIGNS, r"\propto")
_FAINT_CUES = (Cue.AT, Cue.WITH, Cue.SOLVE)
PLAIN = Setting()
_RECENT_LINES = 4
_RECENT_PARAGRAPHS = 12
_OPERATIONS = ("Var", "var", "Cov", "cov", "det", "tr", "Tr", "trace", "E")
_NEAR_CONSTANTS = {r"\pi": Fraction(314, 100), "e": Fraction(272, 100)}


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
    home: Setting = PLAIN
    """Where a failure counts."""
    others: tuple[Setting, ...] = ()
    """Where it is enough to hold."""
    tones: frozenset[Tone] = frozenset()
    adjacent: bool = False
    """What it rests on was the very last relation."""
    solved_later: bool = False
    """The text goes on to give a value to one of its symbols."""
    solved_next: bool = False
    """It does so in the next lines, with hardly a word."""
    surroundings: Surroundings = NOTHING
    doubt: str = ""
    reported: bool = True
    unassumed: bool = False
    """It supposes what its author has no right to, so it counts only if it holds."""


@dataclass(frozen=True)
class Answer:
    holds: bool = False
    refuted: bool = False
    setting: Setting = PLAIN
    rounded_from: Term | None = None
    equation: Relation | None = None
    """As it was read, if it holds or is refuted without a line before it."""
    is_illegible: bool = False
    """It has no reading, so no later line can go on from it."""


Examiner = Callable[[Question], Answer]


def is_operation(tree: Syntax) -> bool:
    """Whether a side is something to carry out: a derivative, sum, integral, optimum or moment."""
    return any(
        is_binder(node)
        or is_differential(node)
        or (node.kind in (Kind.WORD, Kind.LETTER) and node.text in _OPERATIONS and node is not tree)
        or (node.kind is Kind.POSTFIX and node.text == "'")
        for node in tree.walk()
    )


def is_total(tree: Syntax) -> bool:
    """Whether a side is one integral, which is worked out and seldom solved."""
    return tree.factors[0].core.is_mark(r"\int")


def defined_name(link: Link) -> tuple[Name, tuple[Name, ...]] | None:
    """The name, with its parameters, that stands alone on the left of a chain's first `=`."""
    equates = link.sign in ("=", r"\approx", *DEFINING_SIGNS) and not link.options
    return head_of(link.sides[0]) if equates and link.earlier is None and link.may_define else None


def may_define(scope: Scope, link: Link) -> bool:
    """Not so in `f(x^*) = 2`, in `f'(x) = …` for a known f, and in `π ≈ 3.14`."""
    if (head := defined_name(link)) is None:
        return True
    name, parameters = head
    unused = [parameter for parameter in parameters if parameter not in mentions(link.sides[1])]
    is_a_point = len(unused) == len(parameters) and any(not p.single.is_simple for p in unused)
    if is_a_point and (not mentions(link.sides[1]) or any(map(scope.binding, unused))):
        return False
    whole = scope.binding(name.whole) if name.is_numbered and name.is_capital else None
    if whole and whole.is_value and not link.mood.is_given:
        return not any(
            node.kind is Kind.GRID for node in whole.body.walk()
        ) or not numerals.printed(link.sides[1], False)
    if not link.mood.is_given and not parameters and implied_variables(scope, name):
        return False
    if name.mark.endswith("'"):
        if link.sign == r"\approx" and replace(name, mark="") in mentions(link.sides[1]):
            return False
        base = replace(name, mark=name.mark.rstrip("'"))
        binding, declared = scope.binding(base), scope.declaration(base)
        return not ((binding and binding.parameters) or (declared and declared.special))
    number = numerals.printed(link.sides[1], approximate=False)
    if number and name.single.key in _NEAR_CONSTANTS and not scope.declaration(name):
        return link.mood.is_given or abs(number.value - _NEAR_CONSTANTS[name.key]) > Fraction(1, 10)
    return True


def _is_supposed(link: Link) -> bool:
    if link.sign in _IMPOSING_SIGNS:
        return True
    if link.earlier is None or link.mood is Mood.WITHHELD:
        return link.mood.is_given
    if link.closes_a_range:
        return link.mood.is_given
    names_only = any(name_of(side) for side in link.sides) and link.earlier.sign == link.sign
    works_out = link.sign in ("=", r"\approx") and defined_name(link.first) and not names_only
    return link.mood.is_given and not works_out and link.first.cue not in _FAINT_CUES


def _names_a_bound(scope: Scope, link: Link) -> bool:
    """The last link of `t < T = 5`."""
    is_after_a_bound = link.earlier and link.earlier.sign in ORDER_SIGNS and link.sign == "="
    name = name_of(link.sides[0]) if is_after_a_bound else None
    return name is not None and not scope.binding(name) and not mentions(link.sides[1])


def _earlier_lines(scope: Scope, link: Link) -> list[Fact]:
    """The standing lines that share a symbol with the link, newest first."""
    names = [name for side in link.sides for name in mentions(side)]
    names += [n for name in names if (b := scope.binding(name)) for n in mentions(b.body)]
    lines = {fact: None for name in names for fact in scope.facts(name) if fact.thread is not None}
    recent = (line for line in lines if line.paragraph >= scope.paragraph - _RECENT_PARAGRAPHS)
    return sorted(recent, key=lambda fact: -fact.order)


def _unknown(scope: Scope, link: Link, lines: list[Fact]) -> Sought | None:
    """An unknown of which this is the first relation."""
    for sought in (scope.sought(name) for side in link.sides for name in mentions(side)):
        known = scope.binding(sought.name) if sought and not sought.objective else None
        if sought and not sought.met and not (known and not known.is_value):
            since = sought.order if sought.objective else 0
            if not any(line.order > since and _has(line, sought.name) for line in lines):
                return sought
    return None


def _works_out_in(link: Link, sought: Sought) -> bool:
    """Whether one operation is carried out, and leaves a formula in the unknown."""
    left, right = link.sides
    is_one_operation = is_operation(left) and len(left.summands) == 1
    return is_one_operation and sought.name in mentions(right) and not is_operation(right)


def states_the_slope(link: Link, sought: Sought) -> bool:
    """`J'(w) = 2w - 3`, for the objective J. At the optimum, any multiple of it would hold."""
    if sought.objective is None or not _works_out_in(link, sought):
        return False
    left, head = link.sides[0], head_of(sought.objective)
    has_the_name = head is not None and head[0].letter in {x.letter for x in mentions(left)}
    return has_the_name or sought.objective in left.walk()


def _has(line: Fact, name: Name) -> bool:
    return name.stem in stems(*trees_of(line.content))


def _settings(home: Setting, lines: list[Fact], name: Name | None) -> tuple[Setting, ...]:
    firm = tuple(fact for fact in lines if fact.standing is Standing.FIRM)[:_RECENT_LINES]
    premise_sets = [(), *((line,) for line in lines[:3]), firm[:2], firm]
    plain = [Setting(premises[::-1]) for premises in premise_sets]
    if name:
        plain += [replace(setting, unbound=name) for setting in plain if setting.premises]
    weak = [replace(setting, weak=True) for setting in (home, *plain[:2], plain[-1])]
    rescues = [replace(home, wrong=True), replace(home, definitions=False)]
    rescues.append(Setting(definitions=False, bare=True))
    return tuple(dict.fromkeys((*plain, *weak, *rescues)))


def question(scope: Scope, link: Link, tones: frozenset[Tone], last: int) -> Question:
    """`last` is the order of the entry that the relation before this one left in the scope."""
    says_which = cues.SMALL_FORMULA.search(f"{link.lead} {link.trail}")
    named = frozenset(text.strip() for text in link.beside if says_which)
    scale = Scale(Tone.SMALL in tones, Tone.LARGE in tones, named)
    goal = Goal(link.tree, Tone.EXACT in tones and link.sign == "=", Tone.WHOLE in tones, scale)
    asked = Question(link, Role.GIVEN, scope, goal, tones=tones, doubt=hedges.unread_marks(link))
    head = defined_name(link)
    name = head[0] if head else None
    binding = scope.binding(name) if name else None
    if link.fault:
        return replace(asked, role=Role.UNREADABLE)
    if any(is_dots(item) for side in link.sides for item in side.items):
        return asked
    if _names_a_bound(scope, link):
        return replace(asked, role=Role.MENTION)
    if _is_supposed(link):
        return replace(asked, role=_supposed_role(link, name, binding))
    if link.sign not in _CHECKED_SIGNS:
        return replace(asked, role=Role.UNSUPPORTED)
    lines = _earlier_lines(scope, link)
    if premises := link.first.premises if link.closes_a_range else link.premises:
        home = Setting(tuple(Fact(p.tree, assumed=False) for p in premises), unbound=name)
        wider = replace(home, premises=(*reversed(lines[:_RECENT_LINES]), *home.premises))
        others = replace(home, weak=True), wider, replace(home, unbound=None)
        return replace(asked, role=Role.STEP, home=home, others=others, adjacent=True)
    if any(label not in scope.labelled for label in link.references):
        asked = replace(asked, doubt="it cites an equation that was not read")
    if any(_is_replaced(scope, x) for at in link.references for x in scope.labelled.get(at, ())):
        asked = replace(asked, doubt="it cites a definition that has since been replaced")
    asked = _placed(asked, name, binding, lines, last)
    if link.sign == r"\approx" and not any(map(numerals.is_printed, link.sides)):
        lines = []
    elif asked.role in (Role.NAMING, Role.MENTION) and link.mood is Mood.PLAIN:
        # It is most likely a definition, so little is spent on trying to derive it.
        lines = [line for line in lines[:2] if line.paragraph >= scope.paragraph - 2]
    return replace(asked, others=() if asked.home.wrong else _settings(asked.home, lines, name))


def _is_replaced(scope: Scope, entry: Fact | Binding) -> bool:
    return isinstance(entry, Binding) and scope.binding(entry.name) is not entry


def _supposed_role(link: Link, name: Name | None, binding: Binding | None) -> Role:
    """After a faint cue such as "with" or "the equation", a relation may yet be a claim."""
    if link.cue is Cue.SET and link.sign == "=" and not mentions(link.tree):
        return Role.GIVEN if link.mood is Mood.WITHHELD else Role.MENTION
    faint = link.cue in _FAINT_CUES and link.mood is not Mood.WITHHELD and not link.options
    if not faint or link.sign in _IMPOSING_SIGNS or link.sign not in SIGNS:
        return Role.GIVEN
    if name:
        return (
            Role.NAMING if binding and not binding.is_value and link.cue is Cue.AT else Role.GIVEN
        )
    if link.sign not in ("=", r"\approx") and any(map(name_of, link.sides)):
        return Role.GIVEN
    return Role.MENTION if mentions(link.tree) else Role.IDENTITY


def _as_an_indirect_definition(scope: Scope, link: Link, lines: list[Fact]) -> Role | None:
    """`\\ln L(\\theta) = \\dots` and `\\sigma^2 = \\dots`"""
    if (function := logarithm_of(link.sides[0])) and mentions(link.sides[1]):
        if (old := scope.binding(function[0])) is None:
            return Role.MENTION
        return Role.NAMING if old.by_logarithm and link.earlier is None else None
    if link.earlier or (spread := spread_in(link.sides[0])) is None:
        return None
    old = scope.binding(spread)
    is_new = old.is_value if old else not any(_has(line, spread) for line in lines)
    return Role.MENTION if is_new else None


def _placed(
    asked: Question, name: Name | None, binding: Binding | None, lines: list[Fact], last: int
) -> Question:
    """The role of a relation that is not supposed, and the setting in which it must hold."""
    scope, link = asked.scope, asked.link
    cited = [entry for label in link.references for entry in scope.labelled.get(label, ())]
    cued = link.mood is not Mood.PLAIN or bool(cited)
    declared = scope.declaration(name) if name else None
    identity = replace(asked, role=Role.IDENTITY)
    if link.sign == "=" and (role := _as_an_indirect_definition(scope, link, lines)):
        return replace(asked, role=role)
    if link.earlier is not None or (declared and declared.special):
        return identity
    if (sought := _unknown(scope, link, lines)) and name in (None, sought.name):
        if sought.objective is None or scope.paragraph > sought.paragraph + 3:
            return identity if _works_out_in(link, sought) else replace(asked, role=Role.MENTION)
        if states_the_slope(link, sought) and not link.later:
            return identity
        is_condition = name == sought.name or any(map(numerals.is_zero, link.sides))
        if link.sign == "=" and (is_condition or cued or Tone.STATIONARY in asked.tones):
            return replace(asked, role=Role.OPTIMUM, home=Setting(optimum=sought))
        return identity
    follows_a_line = bool(lines and binding and lines[0].order > binding.order)
    if name and binding and not (binding.is_value and follows_a_line):
        if link.connective and follows_a_line and not _has(lines[0], name):
            return replace(asked, role=Role.MENTION)
        adjacent = binding.order >= last
        home = Setting(wrong=binding.wrong and adjacent)
        return replace(asked, role=Role.NAMING, home=home, adjacent=adjacent)
    if name and not any(_has(line, name) for line in lines):
        follows_by_rule = densities.is_density(name) and densities.has_densities(link.sides[1])
        if scope.recurrence(name) and (cued or (link.later and name.is_numbered)):
            return identity
        follows_by_rule = follows_by_rule or scope.recurrence(name) is not None
        if follows_by_rule or name in mentions(link.sides[1]):
            return replace(asked, role=Role.MENTION)
        # After δ = 2e^{-ε}, "so ε = ln(2/δ)" is no definition.
        solves = scope.leads_to(link.sides[1], name)
        return replace(
            asked, role=(Role.IDENTITY if cued else Role.MENTION) if solves else Role.GIVEN
        )
    if (lines or cited) and (cued or (link.opens_line and lines[0].order >= last)):
        premises = tuple(entry for entry in cited if isinstance(entry, Fact)) or tuple(lines[:1])
        adjacent = bool(lines) and (lines[0].order >= last or lines[0].sentence == scope.sentence)
        home = Setting(premises, unbound=name)
        return replace(asked, role=Role.STEP, home=home, adjacent=adjacent)
    return replace(asked, role=Role.MENTION) if name else identity
