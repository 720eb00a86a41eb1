"""How a sentence stands to its neighbours: what it ends, what it carries on, what it sets up."""

import re

from derivations.documents.model import Block, Opening, Sentence
from derivations.meaning import cues
from derivations.meaning.clauses import Mood, Stream, length_of
from derivations.meaning.cues import Cue, Tone
from derivations.meaning.declarations import Declarer
from derivations.meaning.entries import Extent
from derivations.meaning.names import listed_names, mentions, stems

_ENDS = {Opening.ITEM: Extent.ITEM, Opening.PARAGRAPH: Extent.PARAGRAPH}
_THEOREMS = ("theorem", "lemma", "proposition", "corollary")
_QUESTIONS = ("exercise", "problem", "question")
_DEFINITIONS = ("definition", "assumption", "notation")


class Discourse:
    def __init__(self, declarer: Declarer) -> None:
        self.declarer, self.scope = declarer, declarer.scope
        self.is_an_aside = False
        self.after_question = self.in_theorem = self.labels_next = self.in_quiz = False

    def begin(self, sentence: Sentence, stream: Stream) -> None:
        """Prepare the scope for the sentence, and give it the mood that its place does."""
        self._end_what_went_before(sentence, stream)
        self.declarer.in_item = sentence.item is not None
        self._note_conventions(stream)
        if _affirms(stream, cues.WITHDRAWS):
            self._withdraw(stream)
        self._set_the_reach_of_hypotheses(sentence, stream)
        for phrase in stream.phrases if cues.EXISTS.search(stream.text) else ():
            if phrase.before.rstrip(" :").endswith("so that"):
                phrase.mood, phrase.cue = Mood.POSED, Cue.SOLVE
        is_listed = self.labels_next or sentence.numbered
        self.labels_next = bool(cues.NEXT_OPTION.search(stream.after))
        is_listed = is_listed or bool(cues.NEXT_OPTION.match(stream.text.lstrip()))
        is_listed = is_listed or bool(cues.OPTION.match(stream.text.lstrip()))
        is_listed = is_listed or (self.in_quiz and sentence.item is not None)
        self.in_quiz = bool(cues.QUIZ.search(stream.text)) or (self.in_quiz and is_listed)
        is_option = (self.after_question or self.in_quiz) and is_listed
        if not is_listed or stream.is_question:
            asks = stream.is_question or (
                _has_cue(stream, Cue.ASK, self.labels_next) and not stream.phrases
            )
            self.after_question = asks and not is_listed
        if is_option or stream.is_question or sentence.environment in _QUESTIONS:
            in_mood(stream, Mood.WITHHELD, keep=not is_option)
        elif sentence.environment in _DEFINITIONS:
            in_mood(stream, Mood.DEFINING, keep=True)

    def _end_what_went_before(self, sentence: Sentence, stream: Stream) -> None:
        """An "if" stands on through the sentences that draw on it: "So …", "⟹ …"."""
        implies = any(phrase.connective and not phrase.before for phrase in stream.phrases[:1])
        draws_on_the_last = implies or any(_opens_with(stream, x) for x in (Cue.INFER, Cue.REWRITE))
        new_case = stream.has(Tone.UNIVERSAL) or any(
            phrase.mood is Mood.LOCAL and phrase.is_equation for phrase in stream.phrases
        )
        related = [phrase for phrase in stream.phrases if phrase.chain.signs]
        # In "it may be empty, namely if k = 2" nothing is drawn from the value.
        was_an_aside, self.is_an_aside = (
            self.is_an_aside,
            any(
                p.mood is Mood.LOCAL and p.is_equation and not stream.after.strip(" .")
                for p in related[-1:]
            ),
        )
        if sentence.opening in _ENDS or new_case or was_an_aside or not draws_on_the_last:
            self.scope.end(_ENDS.get(sentence.opening, Extent.SENTENCE))
        if sentence.opening is Opening.PARAGRAPH and cues.NEW_EXAMPLE.match(stream.text):
            self.scope.end(Extent.SECTION)
        self.scope.paragraph += bool(cues.NEW_START.match(stream.text))

    def _withdraw(self, stream: Stream) -> None:
        """What it goes on to name is what is no longer assumed."""
        named = stream.phrases[:1] if stream.phrases and stream.phrases[0].mood.is_given else []
        self.declarer.withdraw([name for p in named if p.subject for name in mentions(p.subject)])
        for phrase in named:
            phrase.mood = Mood.WITHHELD

    def _note_conventions(self, stream: Stream) -> None:
        usage, text = self.scope.usage, stream.text
        if any(phrase.tree and phrase.tree.text == "log" for phrase in stream.phrases):
            text = text.replace("§", "log")
        for words, base in cues.LOG_BASES.items():
            usage.log_bases = (base,) if words.search(text) else usage.log_bases
        if cues.AS_ROWS.search(text):
            usage.rows.update(stems(*filter(None, (phrase.tree for phrase in stream.phrases))))
        if layout := cues.LAYOUT.search(text):
            usage.layout = layout[1]
        usage.methods.update(kind for kind, words in cues.METHODS.items() if words.search(text))
        of = (p.tree for p in stream.phrases if p.tree and p.before.endswith("function of "))
        usage.varied = tuple(name for tree in of for name in listed_names(tree))
        for sign, words in cues.OPERATORS.items():
            if words.search(text) and any(p.tree and sign in p.tree.texts for p in stream.phrases):
                usage.operators.add(sign)
        usage.averages |= bool(cues.AVERAGES.search(text))
        usage.row_vectors |= bool(cues.ROW_VECTORS.search(text))
        usage.operator_norm |= bool(cues.OPERATOR_NORM.search(text))
        if cues.IMPLICIT.search(text):
            usage.implicit_in = self.scope.paragraph
        usage.sums_repeated |= _affirms(stream, cues.EINSTEIN)
        usage.gamma_scale |= bool(cues.SCALE_PARAMETER.search(text))
        usage.geometry |= bool(cues.GEOMETRY.search(text))
        if stream.has(Tone.MATRICES):
            usage.capitals_in = self.scope.sentence + 1

    def _set_the_reach_of_hypotheses(self, sentence: Sentence, stream: Stream) -> None:
        """The "if" of a theorem stands in its proof, and that of a lead-in in its list.

        A supposition that is to be contradicted stands only for the steps that follow it at once.
        """
        if sentence.opening is Opening.PARAGRAPH:
            is_labelled = cues.THEOREM.match(stream.text.lstrip() + " ")
            self.in_theorem = bool(is_labelled) or sentence.environment in _THEOREMS
            if self.in_theorem:
                self.scope.end(Extent.THEOREM)
        lasts = self.in_theorem or cues.LIST_FOLLOWS.search(stream.text)
        self.declarer.local = Extent.THEOREM if lasts else None
        if not lasts and cues.CASE_LABEL.match(stream.text):
            self.declarer.local = Extent.PARAGRAPH
        for phrase in stream.phrases if stream.phrases and stream.has(Tone.UNSOUND) else ():
            phrase.mood = Mood.LOCAL if phrase.mood is Mood.SUPPOSED else phrase.mood


def in_mood(stream: Stream, mood: Mood, keep: bool = False) -> Stream:
    """With `keep`, the suppositions of the sentence stay what they are."""
    for phrase in stream.phrases:
        if not (keep and phrase.mood in (Mood.SUPPOSED, Mood.LOCAL)):
            phrase.mood, phrase.cue = mood, Cue.SUPPOSE if mood is Mood.SUPPOSED else None
    return stream


def _affirms(stream: Stream, words: re.Pattern[str]) -> bool:
    found = words.search(text := stream.text.lstrip())
    return bool(found and not cues.NEGATION.search(text[: found.start()]))


def _has_cue(stream: Stream, cue: Cue, anywhere: bool) -> bool:
    cued = (found.lastgroup == cue.name for found in cues.CUES.finditer(stream.text))
    return any(cued) if anywhere else _opens_with(stream, cue)


def _opens_with(stream: Stream, cue: Cue) -> bool:
    first = cues.CUES.match(stream.text.lstrip())
    return bool(first and first.lastgroup == cue.name)


def retracts(block: Block, stream: Stream) -> bool:
    """Whether it is a short "Contradiction." or "This is false.", about the sentence before."""
    if not isinstance(block, Sentence) or stream.phrases:
        return False
    most_words = 11 if block.opening in (Opening.SPACE, Opening.LINE) else 4
    return length_of(stream.text) <= most_words and stream.has(Tone.UNSOUND)


def explains(stream: Stream) -> bool:
    """As in "Here we used that …"."""
    return bool(stream.phrases and cues.LATE_REASON.match(stream.text))
