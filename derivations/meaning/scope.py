"""What has been said so far about each symbol, as far as it still stands."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from derivations.meaning.entries import (
    Binding,
    Caveat,
    Declaration,
    Entry,
    Extent,
    Fact,
    Sought,
    Standing,
    Usage,
)
from derivations.meaning.names import Name, mentions
from derivations.notation.syntax import Syntax
from derivations.terms.nodes import Relation, Term

_REMEMBERED = 16
"""Entries of each kind kept for one letter, so that time grows no faster than the document."""


E = TypeVar("E", bound=Entry)


class Scope:
    def __init__(self) -> None:
        self.usage = Usage()
        self.roundings: dict[str, Term] = {}
        """For the digits of a printed rounding, the exact value that they came from."""
        self.slips: deque[tuple[int, Relation]] = deque(maxlen=4)
        """The last equations that were refuted, each with its paragraph."""
        self.labelled: dict[str, list[Fact | Binding]] = {}
        self.point: tuple[int, Name | None] = 0, None
        """The last sentence that said "at w* = …", and that name."""
        self.sentence = self.paragraph = self.section = self.count = 0
        self._entries: dict[tuple[type, str], list[Entry]] = defaultdict(list)
        self._ending: dict[Extent, list[Entry]] = defaultdict(list)
        self._concerning: dict[tuple[type, str], dict[Name, list[Any]]] = defaultdict(dict)

    def add(self, entry: E, about: Iterable[Name]) -> E:
        self.count += 1
        entry.order, entry.sentence, entry.paragraph = self.count, self.sentence, self.paragraph
        entry.section = self.section
        for letter in dict.fromkeys(name.letter for name in about):
            entries = self._entries[type(entry), letter]
            entries.append(entry)
            self._concerning.pop((type(entry), letter), None)
            if len(entries) > 4 * _REMEMBERED:
                entries[:] = [e for e in entries if e.standing is not Standing.GONE][
                    -3 * _REMEMBERED :
                ]
        self._ending[entry.firm_for].append(entry)
        self._ending[entry.lasts_for].append(entry)
        return entry

    def end(self, extent: Extent) -> None:
        for ended in Extent:
            for entry in self._ending.pop(ended, ()) if ended <= extent else ():
                if entry.lasts_for <= extent:
                    entry.standing = Standing.GONE
                elif entry.standing is Standing.FIRM:
                    entry.standing = Standing.WEAK
        self.paragraph += extent >= Extent.PARAGRAPH
        if extent >= Extent.SECTION:
            self.section += 1
            self.usage.geometry = self.usage.operator_norm = False
            self.roundings.clear()
            self.slips.clear()

    def suppositions(self) -> list[Fact | Binding]:
        """The hypotheses and values of the section that still stand."""
        entries = (e for e in self._ending.get(Extent.SECTION, ()) if e.standing is Standing.FIRM)
        return [
            entry
            for entry in entries
            if (isinstance(entry, Fact) and entry.assumed)
            or (isinstance(entry, Binding) and entry.is_value)
        ]

    def latest(self, kind: type[E], name: Name) -> Iterator[E]:
        """The standing entries of one kind that concern the name's letter, newest first."""
        for entry in reversed(self._entries.get((kind, name.letter), ())):
            if isinstance(entry, kind) and entry.standing is not Standing.GONE:
                yield entry

    def _about(self, kind: type[E], name: Name, concerns: Callable[[E, Name], bool]) -> list[E]:
        """Newest first; some may have ended since."""
        known = self._concerning[kind, name.letter]
        if (entries := known.get(name)) is None:
            entries = known[name] = [e for e in self.latest(kind, name) if concerns(e, name)]
        return entries

    def declaration(self, name: Name) -> Declaration | None:
        """For an indexed name: that of this very member, or else of its family."""
        for entry in self._about(Declaration, name, _declares):
            if entry.standing is not Standing.GONE:
                return entry
        return None

    def caveat(self, name: Name) -> Caveat | None:
        declared = self.declaration(name)
        since = declared.sentence if declared and declared.free else -1
        about = [
            entry
            for entry in self.latest(Caveat, name)
            if entry.sentence >= since and name.stem == entry.name.stem
            if not (name.is_numbered and entry.name.is_numbered and name != entry.name)
        ]
        return next((entry for entry in about if entry.binding), about[0] if about else None)

    def bindings(self, name: Name) -> Iterator[Binding]:
        """Newest first. A later declaration or range of the name sets its values aside."""
        entries = self._about(Binding, name, _binds)
        declared = self.declaration(name) if entries else None
        since = declared.sentence if declared and declared.free else 0
        return (entry for entry in entries if entry.sentence >= since and not entry.lapsed)

    def binding(self, name: Name) -> Binding | None:
        """The newest, in either typeface unless the text uses them apart."""
        if known := next(self.bindings(name), None):
            return known
        apart = name.stem in self.usage.apart or self.declaration(name)
        return None if apart else next(self.bindings(name.twin), None)

    def recurrence(self, name: Name) -> Binding | None:
        """The newest rule that gives a member of the name's family by the ones before."""
        rules = (b for b in self.latest(Binding, name) if b.name.key == name.key and not b.general)
        return next(rules, None) if name.indices else None

    def has_local_hypothesis(self, names: Iterable[Name]) -> bool:
        facts = (fact for name in names for fact in self.facts(name))
        return any(fact.assumed and fact.lasts_for <= Extent.ITEM for fact in facts)

    def leads_to(
        self, tree: Syntax, name: Name, hidden: Iterable[Name] = (), any_member: bool = False
    ) -> bool:
        """Whether the formula has this name, perhaps inside the definitions that it uses."""
        pending, seen = [tree], set(hidden)
        while pending:
            for other in mentions(pending.pop()):
                if other.single == name.single or (
                    other.whole == name and other.indices and any_member
                ):
                    return True
                if other not in seen and (binding := self.binding(other)):
                    pending.append(binding.body)
                    seen.update(binding.parameters)
                seen.add(other)
        return False

    def facts(self, name: Name) -> Iterator[Fact]:
        return (f for f in self._about(Fact, name, _bears_on) if f.standing is not Standing.GONE)

    def sought(self, name: Name) -> Sought | None:
        return next((s for s in self.latest(Sought, name) if s.name.single == name.single), None)


def _declares(entry: Declaration, name: Name) -> bool:
    return entry.name.single == name.single or _same_family(entry.name, name)


def _binds(entry: Binding, name: Name) -> bool:
    related = entry.general and not entry.is_labelled and _same_family(entry.name, name)
    return (related or entry.name.single == name.single) and not entry.factors


def _bears_on(fact: Fact, name: Name) -> bool:
    return any(name.stem == other.stem and _may_meet(name, other) for other in fact.names)


def _same_family(stated: Name, used: Name) -> bool:
    general = bool(stated.indices) and not stated.is_numbered
    return general and stated.key == used.key and len(stated.indices) == len(used.indices)


def _may_meet(first: Name, second: Name) -> bool:
    return not (first.is_numbered and second.is_numbered and first.indices != second.indices)
