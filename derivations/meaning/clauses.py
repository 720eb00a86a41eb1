"""A sentence as one stream of words and chains, and the mood of the clause round each chain."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from derivations.documents.model import Formula, Piece
from derivations.lazy import lazy
from derivations.meaning import cues
from derivations.meaning.cues import Cue, Tone
from derivations.meaning.names import head_of, listed_names, mentions, name_of, stems
from derivations.notation.layout import Break, Chain, Side, lay_out
from derivations.notation.syntax import Kind, Syntax
from derivations.notation.tokens import Is, Token

_NEAR = 4
"""How many words may stand between a cue such as "for" and its formula."""
_REMEMBERED = 1000
"""How many characters before a formula can bear on it."""
_AROUND = 8
_INFINITY = Syntax(Kind.MARK, r"\infty")
_FAR = 9
"""Over how many words a denial reaches."""
_BREAKS = {Break.COMMA: ", ", Break.ROW: " ", Break.STOP: "; "}


_VERB = re.compile(cues.spoken("is|are|we|it|has|have|gives|get|that|says|states", "是|为|有"))
_WORD = re.compile("[a-z]{2,}")
_PUNCTUATION = re.compile("[,;:，；：]")


class Mood(Enum):
    PLAIN = auto()
    INFERRED = auto()
    REWRITTEN = auto()
    SUPPOSED = auto()
    LOCAL = auto()
    """Supposed for this sentence or list item."""
    POSED = auto()
    """An equation to solve, or a condition."""
    DEFINING = auto()
    WITHHELD = auto()
    """Asked, denied, offered as an option or set as the goal: never assumed."""

    @property
    def is_given(self) -> bool:
        return self not in (Mood.PLAIN, Mood.INFERRED, Mood.REWRITTEN)


_MOODS = {
    Cue.DENY: Mood.WITHHELD,
    Cue.ASK: Mood.WITHHELD,
    Cue.DEFINE: Mood.DEFINING,
    Cue.SUPPOSE: Mood.SUPPOSED,
    Cue.SET: Mood.SUPPOSED,
    Cue.WITH: Mood.SUPPOSED,
    Cue.IF: Mood.LOCAL,
    Cue.AT: Mood.LOCAL,
    Cue.SOLVE: Mood.POSED,
    Cue.REWRITE: Mood.REWRITTEN,
    Cue.INFER: Mood.INFERRED,
}
_SHORT = (Cue.SET, Cue.WITH, Cue.IF, Cue.AT, Cue.SOLVE, Cue.DENY)
"""These end with their clause."""


@dataclass
class Phrase:
    """One chain, or one lone term, in its sentence."""

    formula: Formula
    chain: Chain
    before: str
    """The words since the phrase before it, in lower case."""
    connective: tuple[Formula, Token] | None = None
    new_row: bool = False
    mood: Mood = Mood.PLAIN
    cue: Cue | None = None
    trailing: bool = False
    """It qualifies the relation before it, as in "…, where λ > 0"."""

    @property
    def tree(self) -> Syntax | None:
        """Its first side, if that could be parsed."""
        tree = self.chain.sides[0].tree
        return tree if isinstance(tree, Syntax) else None

    @property
    def subject(self) -> Syntax | None:
        """The `p` of `0 < p < 1`, or else its first side."""
        trees = [side.tree for side in self.chain.sides if isinstance(side.tree, Syntax)]
        return next((tree for tree in trees if mentions(tree)), self.tree)

    @property
    def is_equation(self) -> bool:
        return any(sign.text == "=" for sign in self.chain.signs)


@dataclass
class Stream:
    phrases: list[Phrase] = field(default_factory=list)
    after: str = ""

    @lazy
    def text(self) -> str:
        return "".join(f"{phrase.before}§" for phrase in self.phrases) + self.after

    def round(self, at: int) -> tuple[str, str]:
        """The words before and after one phrase, as far as they can bear on it."""
        gaps = [phrase.before for phrase in self.phrases[max(0, at - _AROUND) : at + 1]]
        following = [phrase.before for phrase in self.phrases[at + 1 : at + _AROUND]]
        return "§".join(gaps), "§".join([*following, self.after])

    def has(self, tone: Tone) -> bool:
        """A sentence without formulas is seldom asked for more than a few of its tones."""
        return tone in self.tones if self.phrases else bool(cues.TONES[tone].search(self.text))

    @lazy
    def tones(self) -> frozenset[Tone]:
        text = self.text
        tones = {tone for tone, words in cues.TONES.items() if words.search(text)}
        signs = ((s.text, p.chain.sides[-1].tree) for p in self.phrases for s in p.chain.signs[:1])
        if any(sign == r"\gg" or (sign == r"\to" and end == _INFINITY) for sign, end in signs):
            tones.add(Tone.LARGE)
        return frozenset(tones)

    @property
    def is_question(self) -> bool:
        return self.after.rstrip(" *_\"')”").endswith(("?", "？"))


def stream_of(pieces: tuple[Piece, ...]) -> Stream:
    stream, words, connective, new_row = Stream(), "", None, False
    for piece in pieces:
        if not isinstance(piece, Formula):
            words += piece.text.replace("§", "")
            continue
        for item in lay_out(piece.text):
            if isinstance(item, Chain):
                if stream.phrases and (condition := _in_brackets(item)):
                    item, words = condition, f"{words} for all "
                stream.phrases.append(Phrase(piece, item, _plain(words), connective, new_row))
                words, connective, new_row = "", None, False
            elif isinstance(item, Break):
                words += _BREAKS[item]
                new_row = new_row or item is Break.ROW
            elif item.kind is Is.CONNECTIVE:
                connective = piece, item
            else:
                words += f" {item.text} "
    stream.after = _plain(words)
    if stream.phrases:
        stream.phrases[0].before = stream.phrases[0].before.lstrip()
        _set_moods(stream)
    return stream


def _in_brackets(chain: Chain) -> Chain | None:
    """The condition in `… \\quad (x \\ge 0)`."""
    tree = chain.sides[0].tree
    if chain.signs or not isinstance(tree, Syntax) or tree.kind is not Kind.FENCE:
        return None
    parts = tree.parts[0].parts if tree.parts[0].kind is Kind.RELATION else ()
    if tree.text != "()" or not parts or any(n.kind is Kind.PROSE for n in tree.walk()):
        return None
    signs = tuple(Token(Is.RELATION, sign.text, sign.start, sign.end) for sign in parts[1::2])
    return Chain(tuple(Side(side, side.start, side.end) for side in parts[::2]), signs)


def _plain(words: str) -> str:
    return re.sub(r"\s+", " ", words.lower().replace("’", "'"))


def length_of(words: str) -> int:
    """In words, of which one is about two Chinese characters."""
    characters = 0 if words.isascii() else sum(char > "\u3400" for char in words)
    return len(_WORD.findall(words)) + characters // 2


def _is_near(words: str) -> bool:
    """Whether these words, up to a relation, are no more than a short noun phrase."""
    listed = re.sub(r"(?:§[\s,]*(?:and )?)+", "", words)
    interrupted = _VERB.search(listed) or _PUNCTUATION.search(listed)
    return length_of(listed) <= _NEAR and not interrupted


def _looks_supposed(phrase: Phrase) -> bool:
    """`b > 0` or `N = 3`: what a list of hypotheses is made of."""
    trees = [side.tree for side in phrase.chain.sides if isinstance(side.tree, Syntax)]
    if len(trees) < len(phrase.chain.sides) or not any(map(listed_names, trees)):
        return False
    return phrase.chain.signs[0].text != "=" or (len(trees) == 2 and not mentions(trees[1]))


def _equates_names(phrase: Phrase) -> bool:
    """`x = a`"""
    trees = [side.tree for side in phrase.chain.sides]
    return phrase.is_equation and all(isinstance(x, Syntax) and name_of(x) for x in trees)


@dataclass
class _Clause:
    cue: Cue | None = None
    outer: "_Clause | None" = None
    relations: int = 0
    formula: Formula | None = None
    """Where its last relation stood."""
    interrupted: bool = False
    """A comma follows its cue at once, as in "if, for all x, …"."""
    quantifies: bool = False

    @property
    def mood(self) -> Mood:
        outer = self.outer.mood if self.outer else Mood.PLAIN
        if outer in (Mood.WITHHELD, Mood.DEFINING) and self.cue not in (Cue.SET, Cue.WITH):
            return Mood.LOCAL if self.cue in (Cue.IF, Cue.AT) and outer is Mood.WITHHELD else outer
        if outer is Mood.SUPPOSED and self.cue is not Cue.DENY:
            return outer
        if outer is Mood.LOCAL and self.cue in (Cue.SET, Cue.WITH):
            return outer
        return _MOODS[self.cue] if self.cue else Mood.PLAIN

    def ended(self) -> "_Clause":
        """What a short clause leads to: after "if …," comes a conclusion."""
        outer = self.outer or _Clause()
        if outer.cue in _SHORT:
            return outer if outer.interrupted and not outer.relations else outer.ended()
        concludes = outer.cue is None and self.cue is Cue.IF
        return _Clause(Cue.INFER) if concludes else outer


def _governs(cue: Cue, word: str, before: str, following: str, phrase: Phrase) -> bool:
    """Whether a cue with these words round it can bear on the relation that follows."""
    match cue:
        case Cue.AT:
            is_a_case = word == "for" and phrase.chain.signs[0].text != "=" and " and " in before
            is_a_point = word in ("at", "near", "around", "about") and _equates_names(phrase)
            return _is_near(following) and (_looks_supposed(phrase) or is_a_case or is_a_point)
        case Cue.WITH:
            # "Using (a + b)^2 = …" cites a fact, and supposes nothing.
            sides = [side.tree for side in phrase.chain.sides if isinstance(side.tree, Syntax)]
            cites = word.startswith("us") and len(set(map(stems, sides))) == 1
            return _is_near(following) and not cites
        case Cue.SOLVE:
            cited = re.search(r"\b(?:by|with|from|using|in|into)\b[^,;:]*$", before)
            return _is_near(following if cited else following.strip(" :,"))
        case Cue.DENY:
            describes = cues.RELATIVE.search(before[-60:]) and length_of(following) > 1
            compares = cues.QUANTITY_FOLLOWS.search(following)
            return length_of(following) <= _FAR and not describes and not compares
    return True


def _after_words(clause: _Clause, words: str, phrase: Phrase, more: bool) -> _Clause:
    """The clause in which a relation stands, after the words since the relation before it."""
    rest = words
    for found in cues.CUES.finditer(words):
        cue, following = Cue[found.lastgroup or ""], words[found.end() :]
        passed, near = words[len(words) - len(rest) : found.start()], _is_near(following)
        if cue is Cue.REWRITE and near and re.match("substitut|plug", found.group()) and more:
            cue = Cue.WITH
        if not _governs(cue, found[0], words[: found.start()], following, phrase):
            continue
        punctuated = bool(_PUNCTUATION.search(passed))
        is_denied = clause.cue is Cue.DENY and bool(cues.UP_TO_A_VERB.fullmatch(passed))
        is_denied = is_denied and passed.count(",") != 1
        if (
            clause.cue in _SHORT
            and punctuated
            and not is_denied
            and not (clause.interrupted and passed == ", ")
        ):
            clause = clause.ended()
        # In "suppose that the map gives …" the verb belongs to the supposition.
        is_verb = cue is Cue.REWRITE or (cue is Cue.INFER and not cues.CONCLUDES.match(found[0]))
        unfinished = clause.mood.is_given and not clause.relations
        inside = unfinished and clause.cue is Cue.SUPPOSE
        if (
            unfinished
            and clause.cue is Cue.DENY
            and is_verb
            and cues.UP_TO_A_VERB.fullmatch(passed)
        ):
            pass
        elif cue is Cue.AGAIN:
            clause = clause if clause.mood.is_given else _Clause(Cue.INFER)
            clause.relations = 0
        elif cue in _SHORT:
            clause = _Clause(cue, clause, interrupted=cue is Cue.IF and following[:1] == ",")
            clause.quantifies = bool(cues.QUANTIFIER.fullmatch(found[0]))
        elif is_verb and not punctuated and (inside or (cue is Cue.REWRITE and unfinished)):
            pass
        elif not (cue is Cue.INFER and clause.cue is Cue.REWRITE):
            clause = _Clause(cue)
        rest = following
    if re.search("[;；]", rest):
        return _Clause()
    if clause.cue in _SHORT and _ends_before(clause, rest, phrase, more):
        return clause.ended()
    return _Clause() if clause.relations and re.search("[:：]", rest) else clause


def _ends_before(clause: _Clause, words: str, phrase: Phrase, more: bool) -> bool:
    listed = cues.AND.fullmatch(words) is not None
    if clause.quantifies and cues.AND_A_NOUN.fullmatch(words) and _looks_supposed(phrase):
        return not more
    joined = listed and bool(words.strip(" ,，§"))
    if clause.cue is Cue.SOLVE:
        return bool(clause.relations) and not listed
    if clause.quantifies and words.endswith(("§", "§ ")) and phrase.formula.display:
        # In "for every a and b $$…$$" the display is what is said of them.
        return not _looks_supposed(phrase)
    if clause.quantifies and cues.ASSERTS.match(words):
        return True
    next_row = phrase.new_row and clause.formula is phrase.formula
    if clause.relations and (not listed or not (words.strip(" §") or next_row)):
        return True
    punctuated = re.search(r"[,;:，；：]", re.sub(r"§\s*,\s*(?=§|and)", "", words))
    if not punctuated or (joined and _looks_supposed(phrase)) or phrase.new_row:
        return False
    trailing = clause.cue is Cue.SET and not clause.relations and "§" not in words
    return not (
        trailing or (listed and _looks_supposed(phrase) and (more or clause.cue is Cue.SET))
    )


def _qualifies(phrase: Phrase, main: Phrase, words: str) -> bool:
    """The range in `\\sqrt{x^2} = x, \\quad x \\ge 0`."""
    defines_a_function = main.tree is not None and (head := head_of(main.tree)) and head[1]
    beside = (
        (phrase.formula is main.formula or defines_a_function)
        and set(words) - {" "} == {","}
        and not phrase.new_row
    )
    if not beside or phrase.is_equation or not main.is_equation or main.mood.is_given:
        return False
    return _looks_supposed(phrase) and not phrase.connective


def _set_moods(stream: Stream) -> None:
    clause, words = _Clause(), ""
    related = [phrase for phrase in stream.phrases if phrase.chain.signs]
    main: Phrase | None = None
    lone: _Clause | None = None
    for phrase in stream.phrases:
        words = (words + phrase.before)[-_REMEMBERED:]
        more = bool(related) and phrase is not related[-1]
        if not phrase.chain.signs:
            lone = lone or _Clause(clause.cue, clause.outer)
            for found in cues.CUES.finditer(words, max(0, len(words) - len(phrase.before))):
                cue = Cue[found.lastgroup or ""]
                lone = lone if cue not in _MOODS else _Clause(cue, lone if cue in _SHORT else None)
            phrase.mood, phrase.cue = lone.mood, lone.cue
            words += "§"
            continue
        clause = _after_words(clause, words, phrase, more)
        if main and _qualifies(phrase, main, words):
            clause = _Clause(Cue.IF, clause)
        phrase.mood, phrase.cue = clause.mood, clause.cue
        if phrase.mood in (Mood.SUPPOSED, Mood.LOCAL) and clause.cue in _SHORT:
            apart = not clause.relations and cues.NEW_CLAUSE.search(words)
            main = None if apart else main
            phrase.trailing = main is not None
        else:
            main = phrase
        clause.relations, clause.formula = clause.relations + 1, phrase.formula
        words, lone = "", None
