"""The symbols that a sentence makes unknowns: "minimise f over w", "find the λ ≥ 0 that …"."""

import re
from collections import Counter
from collections.abc import Iterator

from derivations.meaning import sets
from derivations.meaning.clauses import Mood, Phrase, Stream
from derivations.meaning.cues import CUES, Cue, Tone, spoken
from derivations.meaning.descriptions import subjects_of
from derivations.meaning.entries import Extent, Sought
from derivations.meaning.names import Name, head_of, mentions, name_of
from derivations.meaning.numerals import printed_entries
from derivations.meaning.scope import Scope
from derivations.notation.syntax import Syntax

_FEW_WORDS = r"(?: [a-z-]+){0,4}[ :]*$"
_OPTIMISE = re.compile(
    rf"(?:{spoken('(m(?:in|ax))imi[sz](?:e|es|ing|er of)')}){_FEW_WORDS}|(最[小大])化$"
)
_OVER = re.compile(rf"(?:{spoken(r'over|with respect to|w.r.t.?|in')}){_FEW_WORDS}")
_FIND = re.compile(
    spoken(
        "(?:find|determine|compute|solv(?:e|ing) for|what (?:is|values?))"
        "(?: (?:all|the|an?|real|values?|of|constant|numbers?|largest|smallest|possible))*"
    )
    + r" $|(?:求解?|解出)$"
)
_A_PROPERTY_OF = re.compile(r"(?<!value)(?<!imiser)(?<!imizer) of $")
_FOR_WHICH = re.compile("for wh(?:ich|at)(?: [a-z]+){0,3} ")
_ASKED_OF = re.compile(
    spoken(r"""(?:of|on|for|to)(?: the(?: [a-z-]+){1,3})?|matrix|vector|function|loss|objective
    |m(?:in|ax)imi[sz](?:es|ing)|evaluate""")
    + r":? $|§ and $"
)
_IS_SUBJECT = re.compile(r" (?:is|has|satisfies) (?!true|right|correct|valid)")
_OPENS_A_CLAIM = re.compile("that (?:the(?: [a-z-]+){1,2} )?$")
_SOLVED = re.compile(spoken("solutions?|roots?|zeros|points?|values|equations?|satisf\\w+"))
_OF_A_CLAIM = re.compile(
    spoken(
        "which of|than|proofs?|derivations?|sides?|truth|validity|formula|identity|claim|statement"
    )
    + r"|(?:that|whether) (?:§ and )+$"
)
_CLOSED_RANGE = re.compile(r"\\in\s*(?:\[|\\\{|\\mathbb\s*\{?[ZN])|\\[lg]eq?\b|[≤≥]")
_USUAL = ("w", r"\theta", r"\beta", "x", r"\mu")


def _variable(scope: Scope, objective: Syntax) -> Name | None:
    """Where no "over" says it: the one symbol of the objective that was never introduced."""
    head = head_of(objective)
    binding = scope.binding(head[0]) if head else None
    if head and (parameters := head[1] or (binding.parameters if binding else ())):
        return parameters[0] if len(parameters) == 1 else None
    names = [name for name in mentions(objective) if not name.indices and not head]
    new = [name for name in names if not scope.declaration(name) and not scope.binding(name)]
    usual = [name for letter in _USUAL for name in new or names if name.letter == letter]
    if len(new) == 1 or len(usual) == 1 or (usual and usual[0].letter == "w"):
        return new[0] if len(new) == 1 else usual[0]
    return None


def _term(phrase: Phrase | None) -> Syntax | None:
    tree = phrase.chain.sides[0].tree if phrase else None
    lone = phrase and (not phrase.chain.signs or (isinstance(tree, Syntax) and head_of(tree)))
    return tree if lone and isinstance(tree, Syntax) else None


def sought_ranges(stream: Stream) -> None:
    """The range of an unknown is assumed, though it stands in a question."""
    for phrase in stream.phrases:
        is_sought = _FIND.search(phrase.before) or _FOR_WHICH.fullmatch(phrase.before)
        if is_sought and subjects_of(phrase):
            phrase.mood = Mood.SUPPOSED


def data_of_a_question(scope: Scope, stream: Stream) -> None:
    """What a question is asked of is assumed: the A of "find the inverse of A = …"."""
    equated = Counter(phrase.tree for phrase in stream.phrases if phrase.is_equation)
    for at, phrase in enumerate(stream.phrases):
        head = head_of(phrase.tree) if phrase.tree and phrase.mood is Mood.WITHHELD else None
        body = phrase.chain.sides[-1].tree
        if not (head and isinstance(body, Syntax) and phrase.is_equation):
            continue
        lead, trail = stream.round(at)
        is_asked = stream.is_question or any(x.lastgroup == "ASK" for x in CUES.finditer(lead))
        is_data = _ASKED_OF.search(lead) or (
            _OPENS_A_CLAIM.search(lead) and _IS_SUBJECT.match(trail)
        )
        is_solved = scope.binding(head[0]) and _SOLVED.search(lead)
        is_a_value = not head[1] and not mentions(body) and len(printed_entries(body)) < 2
        is_a_claim = _OF_A_CLAIM.search(lead) or Tone.UNSOUND in stream.tones
        # After "the tangent to y = x²", y is that of another curve.
        is_one = len(phrase.chain.signs) == 1 and not (head[0].key == "y" and mentions(body))
        is_one = is_one and equated[phrase.tree] == 1
        if is_asked and is_data and is_one and not (is_solved or is_a_value or is_a_claim):
            phrase.mood, phrase.cue = Mood.SUPPOSED, Cue.SUPPOSE


def data_of_the_context(stream: Stream) -> None:
    """What a question holds "for" or asks "if" stands through its answer; a mere point does not."""
    subjects = Counter(phrase.tree for phrase in stream.phrases if phrase.chain.signs)
    for phrase in stream.phrases:
        body = phrase.chain.sides[-1].tree
        if phrase.mood is not Mood.LOCAL or not isinstance(body, Syntax):
            continue
        is_an_array = len(printed_entries(body)) > 1 and not mentions(body)
        is_data = is_an_array and not phrase.before.endswith("at ") and phrase.is_equation
        is_a_premise = stream.is_question and phrase.cue is Cue.IF and stream.text.startswith("if")
        if (is_data or is_a_premise) and subjects[phrase.tree] == 1:
            phrase.mood = Mood.SUPPOSED


def unknowns(scope: Scope, stream: Stream, last_term: Syntax | None) -> Iterator[Sought]:
    """`last_term` is the objective where a sentence names none: "Minimise over w"."""
    phrases: list[Phrase | None] = [*stream.phrases, None]
    for phrase, following in zip(stream.phrases, phrases[1:], strict=True):
        if _FIND.search(phrase.before):
            yield from (Sought(name, lasts_for=Extent.SECTION) for name in subjects_of(phrase))
        if not (found := _OPTIMISE.search(phrase.before)):
            continue
        objective, names = _term(phrase), tuple[Name, ...]()
        if _OVER.search(phrase.before[found.start() :]):
            objective, names = last_term, subjects_of(phrase)
        elif following and _OVER.match(following.before.strip(" ,") + " "):
            names = subjects_of(following)
        elif objective and (name := _variable(scope, objective)):
            names = (name,)
        several = following and following.before.strip() == "and" and not following.chain.signs
        confined = following is not None and (
            "integer" in following.before or _CLOSED_RANGE.search(following.formula.text)
        )
        # In "minimise the variance of §" the objective is not the formula.
        is_indirect = _A_PROPERTY_OF.search(phrase.before)
        if (
            len(names) != 1
            or several
            or is_indirect
            or confined
            or Tone.CONSTRAINED in stream.tones
        ):
            objective = None
        greatest = (found.group(1) or found.group(2)) in ("max", "最大")
        domain = _open_range(following) if following and names == subjects_of(following) else None
        for name in names:
            yield Sought(name, objective, greatest, domain, lasts_for=Extent.SECTION)


def _open_range(phrase: Phrase) -> Syntax | None:
    """The `t > 0` of "over t > 0"."""
    signs, end = phrase.chain.signs, phrase.chain.sides[-1].tree
    is_simple = len(signs) == 1 and signs[0].text in "<>"
    if not is_simple or phrase.tree is None or not isinstance(end, Syntax):
        return None
    return sets.related(phrase.tree, signs[0].text, end)


def last_term(stream: Stream) -> Syntax | None:
    terms = (_term(phrase) for phrase in reversed(stream.phrases))
    return next((term for term in terms if term and not name_of(term) and mentions(term)), None)
