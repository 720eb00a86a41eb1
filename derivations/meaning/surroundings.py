"""Conditions that stand near a relation without being in force, and that its author may rely on:
in a heading, in another cell of its row, in a remark after it, or said of "all matrices"."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from derivations.meaning import cues, sets
from derivations.meaning.attributes import words
from derivations.meaning.clauses import Mood, Phrase, Stream
from derivations.meaning.descriptions import describe
from derivations.notation.syntax import Syntax


class Property(StrEnum):
    POSITIVE = "positive"
    SYMMETRIC = "symmetric"
    COMMUTING = "commuting"
    ORTHOGONAL = "orthogonal"
    INDEPENDENT = "independent"


_PROPERTIES = {
    Property.POSITIVE: words(
        r"positiv\w+(?![- ](?:semi|def))|non-?negativ\w+|(?:not|cannot|never) (?:be )?negative",
        "正数|非负|为正",
    ),
    Property.SYMMETRIC: words(r"symmetr\w+|positive[- ](?:semi-?)?definite", "对称|正定"),
    Property.COMMUTING: words(r"commut\w+|diagonal matrices", "可交换"),
    Property.ORTHOGONAL: words(r"ortho(?:gonal|normal)\w*", "正交"),
    Property.INDEPENDENT: words(r"independen\w+|uncorrelated|i\.?i\.?d", "独立"),
}
_WORDS_BEFORE = 30
_BLANKET = words("all|throughout|always|every", "所有|均|都")
_LOOKS_BACK = re.compile(
    r"[\W\d]*(?:"
    + cues.spoken(
        r"""here|(?:this|that|it|the (?:\w+ )?(?:step|formula|line|rule|equa\w+))
        \ (?:\w+ )?(?:holds|uses|needs|requires|assumes|is (?:only )?(?:valid|true|because))
        |(?:note that )?we (?:have )?(?:assum|us|need|requir)\w*|recall|remember|assuming""",
        "这里|此处",
    )
    + ")"
)
_AS_A_REASON = re.compile(
    r"[ ,(]*(?:" + cues.spoken("as|because|since|recall(?:ing)?(?: that)?", "因为") + ") ?"
)
_MOST_CONDITIONS = 4


@dataclass(frozen=True)
class Surroundings:
    properties: frozenset[Property] = frozenset()
    conditions: tuple[Syntax, ...] = ()

    def __or__(self, other: "Surroundings") -> "Surroundings":
        conditions = dict.fromkeys((*self.conditions, *other.conditions))
        return Surroundings(
            self.properties | other.properties, tuple(conditions)[:_MOST_CONDITIONS]
        )


NOTHING = Surroundings()


def all_in(stream: Stream) -> Surroundings:
    return Surroundings(_properties(stream), _conditions(stream.phrases))


def looking_back(stream: Stream) -> Surroundings:
    """What a sentence such as "Here x ≥ 0." adds to the one before it."""
    return all_in(stream) if _LOOKS_BACK.match(stream.text) else NOTHING


class Neighbourhood:
    """What earlier text has left standing."""

    def __init__(self) -> None:
        self._of_document = self._of_section = NOTHING
        self._recent: list[tuple[int, Surroundings]] = []

    def note_heading(self, stream: Stream) -> None:
        self._of_section, self._recent = all_in(stream), []

    def round(self, stream: Stream, paragraph: int) -> Surroundings:
        """Of the next sentence, which is in this paragraph."""
        properties = _properties(stream)
        related = [phrase for phrase in stream.phrases if phrase.chain.signs]
        # An "if" that its own sentence draws nothing from is meant for what follows.
        is_open = all(phrase.mood is Mood.LOCAL for phrase in related)
        told = describe(stream) if properties else ()
        if any(x.facts and not (is_open and x.mood is Mood.LOCAL) for x in told):
            properties = frozenset()
        reasons = (p for p in stream.phrases[1:] if _AS_A_REASON.fullmatch(p.before))
        found = Surroundings(properties, _conditions(reasons))
        self._recent = [entry for entry in self._recent if entry[0] >= paragraph - 1][-8:]
        if not stream.has(cues.Tone.UNIVERSAL):
            for earlier in (
                *(x for _, x in self._recent[::-1]),
                self._of_section,
                self._of_document,
            ):
                found = found if earlier is NOTHING else found | earlier
        if properties and not stream.phrases and _BLANKET.search(stream.text):
            self._of_document |= Surroundings(properties)
        left = Surroundings(properties, _conditions(related) if is_open else ())
        if left != NOTHING and all(phrase.mood.is_given for phrase in related):
            self._recent.append((paragraph, left))
        return found


def _properties(stream: Stream) -> frozenset[Property]:
    text = stream.text
    return frozenset(
        kind
        for kind, pattern in _PROPERTIES.items()
        for found in pattern.finditer(text)
        if not cues.NEGATION.search(text, max(0, found.start() - _WORDS_BEFORE), found.start())
    )


def _conditions(phrases: Iterable[Phrase]) -> tuple[Syntax, ...]:
    found = []
    for phrase in phrases:
        trees = [side.tree for side in phrase.chain.sides if isinstance(side.tree, Syntax)]
        if len(trees) == len(phrase.chain.sides) == 2:
            found.append(sets.related(trees[0], phrase.chain.signs[0].text, trees[1]))
    return tuple(found[:_MOST_CONDITIONS])
