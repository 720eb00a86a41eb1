"""The links `a R b` of a sentence, with chains followed across rows, formulas and lines."""

import re
from dataclasses import dataclass, field, replace
from itertools import count, pairwise

from derivations.documents.model import Located, Span
from derivations.lazy import lazy
from derivations.meaning import cues, numerals, sets
from derivations.meaning.clauses import Mood, Phrase, Stream, length_of
from derivations.meaning.cues import Cue
from derivations.meaning.names import Name, mentions, name_of, stems, syntax_of
from derivations.notation.layout import Side
from derivations.notation.syntax import Kind, Syntax, Unreadable, joined

ORDER_SIGNS = ("<", ">", r"\le", r"\ge")
_BESIDE = 20
_FEW_WORDS = 3
_LABEL = re.compile(r"\\(?:label|tag\*?)\s*\{([^{}]*)\}")
_REFERENCE = re.compile(r"\\(?:eq)?ref\s*\{([^{}]*)\}")
_NUMBER = re.compile(r"(?<![\w§])\((\d+(?:\.\d+)?[a-z]?|\*+)\)")
_DERIVATIVE_OF = re.compile(cues.spoken("derivative of|gradient of") + r" $")
_WITH_RESPECT_TO = re.compile(r" ?(?:with respect to|w\.r\.t\.?|in) $")
_OWN_CLAUSE = re.compile(rf"[;；](?!\s*(?:{cues.CONCLUDES.pattern}))\s*\w")
_A_REASON = re.compile(cues.spoken("using|by|since|because"))
_NO_SUBJECT = re.compile(rf"(?:[,:]|{cues.spoken('(?:this|it) is|gives|get|becomes')}) $")
_CHANGES_THE_VALUE = re.compile(
    cues.spoken(r"(?:multiply|divid)\w* (?:it |this )?by|(?:add|subtract)ing(?! up| and|,)")
)
_serials = count()


@dataclass(frozen=True)
class Place:
    """One side of a link, in the text that it was read from."""

    text: Located
    side: Side

    @lazy
    def tree(self) -> Syntax | None:
        return self.side.tree if isinstance(self.side.tree, Syntax) else None

    @property
    def is_empty(self) -> bool:
        return self.tree is not None and self.tree.kind is Kind.EMPTY

    @property
    def latex(self) -> str:
        written = self.text.text[self.side.start : self.side.end]
        is_grid = r"\begin" in written
        return " ".join((written if is_grid else re.sub(r"\\\\|&", " ", written)).split())


@dataclass
class Link:
    left: Place
    sign: str
    right: Place
    span: Span
    mood: Mood = Mood.PLAIN
    cue: Cue | None = None
    earlier: "Link | None" = None
    """The link before it in its chain."""
    connective: str = ""
    premises: list["Link"] = field(default_factory=list)
    """The A of "A ⟹ B", which is no claim."""
    options: list["Link"] = field(default_factory=list)
    """The links that "or" joins to it."""
    trailing: bool = False
    opens_line: bool = False
    opens_clause: bool = False
    """A semicolon stands before it, and ends what the sentence had supposed."""
    gap: int = 0
    """How many words stand between it and the relation before."""
    lead: str = ""
    trail: str = ""
    """The words of its sentence before and after its chain, with `§` for each formula."""
    beside: tuple[str, ...] = ()
    """The formulas of its sentence that hold no relation."""
    listed: Name | None = None
    """The n of a "for n = 1, 2, 3" that follows it."""
    later: "Link | None" = field(default=None, repr=False, compare=False)
    """The link after it in its chain."""
    held: bool = False
    may_define: bool = True
    """False where its left side only looks like a new name: `f'(x)` for a known f."""
    labels: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    serial: int = field(default_factory=lambda: next(_serials))

    @property
    def fault(self) -> tuple[Unreadable, Located] | None:
        places = (place for link in (self, *self.options) for place in (link.left, link.right))
        return next(
            ((p.side.tree, p.text) for p in places if isinstance(p.side.tree, Unreadable)), None
        )

    @property
    def sides(self) -> tuple[Syntax, Syntax]:
        """Empty where a side could not be parsed."""
        return self.left.tree or Syntax(Kind.EMPTY), self.right.tree or Syntax(Kind.EMPTY)

    @property
    def tree(self) -> Syntax:
        return sets.any_of(
            [sets.related(k.sides[0], k.sign, k.sides[1]) for k in (self, *self.options)]
        )

    @property
    def first(self) -> "Link":
        """The link that its chain begins with."""
        link = self
        while link.earlier:
            link = link.earlier
        return link

    @property
    def closes_a_range(self) -> bool:
        """It is the second half of `a < x < b`."""
        is_ordered = self.earlier and {self.sign, self.earlier.sign} <= {*ORDER_SIGNS}
        return bool(is_ordered and name_of(self.sides[0]))

    @property
    def latex(self) -> str:
        sign = {"!=": r"\overset{!}{=}", "?=": r"\overset{?}{=}", r"\iid": r"\sim"}.get(
            self.sign, self.sign
        )
        parts = [f"{self.left.latex} {sign} {self.right.latex}", *(o.latex for o in self.options)]
        lead = "".join(f"{premise.latex} {self.connective} " for premise in self.premises[-1:])
        return lead + r" \text{ or } ".join(parts)


class Linker:
    """Remembers where the last chain ended, since the next may begin with `=`."""

    def __init__(self) -> None:
        self.tail: Place | None = None
        self.last: Link | None = None
        self.dangling: str | None = None
        self.row_end: Link | None = None
        """The end of the first chain of a row: the next row goes on from it, not from a remark."""
        self.gap = 0

    def forget(self) -> None:
        self.tail = self.last = self.dangling = self.row_end = None

    def links(self, stream: Stream, opens_line: bool) -> list[Link]:
        links: list[Link] = []
        words = ""
        beside = tuple(
            {p.formula.text: None for p in stream.phrases[:_BESIDE] if not p.chain.signs}
        )
        for at, phrase in enumerate(stream.phrases):
            words += phrase.before
            self.gap += length_of(phrase.before)
            new = self._of_phrase(phrase, words, opens_line and at == 0) or _in_words(stream, at)
            if not new:
                continue
            first, before = new[0], links[-1] if links else None
            first.gap, self.gap = self.gap, 0
            for link in new:
                link.lead, link.trail = stream.round(at)
                link.beside = beside
            is_else = cues.OTHERWISE.search(words) or cues.OTHERWISE.fullmatch(
                first.trail.strip(" ,.")
            )
            first.opens_clause = bool(links and (_OWN_CLAUSE.search(words) or is_else))
            first.references += (*_REFERENCE.findall(words), *_NUMBER.findall(words))
            first.opens_line = (
                phrase.new_row or phrase.formula.display or (opens_line and not links)
            )
            if cues.COUNTERFACTUAL.match(first.trail) or _is_another_case(before, first, words):
                first.mood = Mood.WITHHELD
            if before and _is_second_alternative(before, first, words):
                first.mood, first.cue, first.opens_clause = Mood.LOCAL, Cue.IF, True
                links += new
            elif (
                before and len(new) == 1 and not before.earlier and _is_option(before, first, words)
            ):
                before.options.append(first)
                before.span = _joined(before.span, first.span)
            else:
                links += self._connected(phrase, new, links)
            words = ""
        for link, following in pairwise(links):
            link.later = following if following.earlier is link else None
            if following.sign == "=" and following.gap <= 1 and following.lead.endswith("for "):
                link.listed = name_of(following.sides[0])
        self.gap += length_of(stream.after)
        return links

    def _connected(self, phrase: Phrase, new: list[Link], links: list[Link]) -> list[Link]:
        if phrase.connective is None or new[0].earlier:
            return new
        (formula, token), first = phrase.connective, new[0]
        first.connective = token.text
        first.span = _joined(formula.span(token.start, token.end), first.span)
        wordless = cues.AND.fullmatch(phrase.before)
        if links and wordless and not links[-1].connective and not links[-1].mood.is_given:
            # Only a lone relation is a mere premise; the links of a longer chain are claims.
            if links[-1].earlier is None and not links[-1].fault:
                first.premises = [links.pop()]
        elif links and links[-1].mood is Mood.POSED and links[-1].earlier is None:
            first.premises = [links.pop()]
        if first.mood not in (Mood.WITHHELD, Mood.DEFINING):
            for link in new:
                link.mood = link.mood if link.mood is Mood.REWRITTEN else Mood.INFERRED
                link.trailing = False
        return new

    def _is_next_line(self, phrase: Phrase, words: str, opens_line: bool) -> bool:
        """Whether a formula that begins with `=` goes on from the last one, past these words."""
        if _CHANGES_THE_VALUE.search(words):
            return False
        is_worked_out = self.tail and self.tail.tree and numerals.is_printed(self.tail.tree)
        # In "penalty = 3" the word is the left side.
        may_be_a_subject = is_worked_out or not _NO_SUBJECT.search(words)
        if may_be_a_subject and length_of(cues.CUES.sub("", words)):
            return False
        is_near = opens_line and self.last is not None and self.gap <= _FEW_WORDS
        return is_near or (_leads_on(phrase, words, self.gap) and not is_worked_out)

    def _of_phrase(self, phrase: Phrase, words: str, opens_line: bool) -> list[Link]:
        formula, chain = phrase.formula, phrase.chain
        places = [Place(formula, side) for side in chain.sides]
        signs = [(sign.text, sign.start) for sign in chain.signs]
        _skip_omitted_steps(places, signs)
        same_formula = self.tail is not None and self.tail.text is formula
        wordless = not re.search(r"\w", words)
        is_next_line = places[0].is_empty and self._is_next_line(phrase, words, opens_line)
        carries_on = self.tail and (same_formula or wordless or formula.display or is_next_line)
        earlier = None
        if phrase.new_row and same_formula and places[0].is_empty and self.row_end:
            self.tail, self.last = self.row_end.right, self.row_end
        if self.tail and carries_on and (places[0].is_empty or (self.dangling and wordless)):
            earlier = self.last
            if places[0].is_empty:
                places[0] = self.tail
            elif self.dangling:
                places, signs = (
                    [self.tail, *places],
                    [(self.dangling, places[0].side.start), *signs],
                )
        self.dangling = None
        if signs and places[-1].is_empty:
            places.pop()
            self.dangling = signs.pop()[0]
        if not signs and same_formula and self.last and not self.dangling:
            if phrase.new_row and not phrase.before.strip() and _is_a_term(places[0].tree):
                self.forget()
                self.tail = places[0]
            return []
        links: list[Link] = []
        labels = tuple(label.lower() for label in (*formula.labels, *_LABEL.findall(formula.text)))
        for (left, right), (sign, start) in zip(pairwise(places), signs, strict=True):
            span = formula.span(start, max(right.side.end, start + 1))
            mood = (
                earlier.mood if earlier and not links and phrase.mood is Mood.PLAIN else phrase.mood
            )
            earlier = Link(left, sign, right, span, mood, phrase.cue, earlier, labels=labels)
            earlier.trailing = phrase.trailing
            cited = _REFERENCE.findall(
                formula.text, max(0, left.side.end), max(right.side.start, 0)
            )
            earlier.references = tuple(map(str.lower, cited)) if left.text is formula else ()
            links.append(earlier)
        if phrase.new_row or not same_formula or (self.row_end is None and not phrase.before):
            self.row_end = earlier
        elif phrase.connective:
            self.row_end = None
        self.tail, self.last = places[-1], earlier
        return links


def set_to_zero(slope: Link) -> Link:
    """The equation that "setting this to zero" leaves unwritten."""
    zero = replace(slope.right, side=replace(slope.right.side, tree=sets.ZERO))
    return Link(slope.right, "=", zero, slope.span, Mood.POSED, Cue.SOLVE)


def _leads_on(phrase: Phrase, words: str, gap: int) -> bool:
    """As in "using the moments, = 1/3"; but not in "so the total cost = 5"."""
    gives_a_reason = phrase.mood is Mood.REWRITTEN or _A_REASON.match(words)
    return bool(gives_a_reason and _NO_SUBJECT.search(words)) and gap == length_of(words)


def _is_a_term(tree: Syntax | None) -> bool:
    """Not a remark in brackets, nor dots."""
    return tree is not None and tree.kind is not Kind.FENCE and bool(mentions(tree))


def _skip_omitted_steps(places: list[Place], signs: list[tuple[str, int]]) -> None:
    """`a = \\dots = b` says that a = b, unless it lists the members of a family."""
    for at in range(len(signs) - 1, 0, -1):
        before, middle = places[at - 1].tree, places[at].tree
        is_a_list = before and (name := name_of(before)) and name.is_numbered
        if (
            middle
            and middle.is_mark(r"\dots")
            and signs[at - 1][0] == signs[at][0]
            and not is_a_list
        ):
            del places[at], signs[at - 1]


def _joined(first: Span, last: Span) -> Span:
    return (
        replace(last, start=first.start)
        if first.source is last.source and first.start < last.start
        else last
    )


def _is_option(before: Link, link: Link, words: str) -> bool:
    related = bool(stems(*before.sides) & stems(*link.sides))
    # Values or half-lines that exclude each other are alternatives, though a comma joins them.
    signs = {before.sign, link.sign}
    same_name = before.sides[0] == link.sides[0] and name_of(link.sides[0]) is not None
    are_values = not stems(before.sides[1], link.sides[1]) and signs == {"="}
    are_factors = are_values and all(numerals.is_zero(x.sides[1]) for x in (before, link))
    are_factors = are_factors and len(stems(*before.sides, *link.sides)) == 1
    joins = words.strip() == "," or (are_values and words.strip() in (";", "and"))
    listed = joins and (before.mood is Mood.INFERRED or (are_values and not before.mood.is_given))
    is_apart = same_name and (signs == {"="} or _point_apart(before, link))
    listed = listed and (is_apart or (are_factors and link.left.text is before.left.text))
    return related and bool(listed or cues.OR.fullmatch(words)) and link.earlier is None


def _is_second_alternative(before: Link, link: Link, words: str) -> bool:
    """The "or" of "either A, so B, or C, so D" sets C against A."""
    goes_on = cues.CUES.match(link.trail.lstrip(" ,"))
    infers = goes_on is not None and goes_on.lastgroup == Cue.INFER.name
    is_concluded = before.mood is Mood.INFERRED and before.sides[0] != link.sides[0]
    return bool(infers and is_concluded and "either" in link.lead and cues.OR.fullmatch(words))


def _is_another_case(before: Link | None, link: Link, words: str) -> bool:
    """As in "(a, b) = (1, 1) in the first column, (a, b) = (1, 0) in the second"."""
    if before is None or before.sides[0] != link.sides[0] or name_of(link.sides[0]):
        return False
    are_values = not stems(before.sides[1], link.sides[1]) and stems(link.sides[0])
    return bool(are_values and length_of(words) > 1 and not cues.CONCLUDES.search(words))


def _point_apart(first: Link, second: Link) -> bool:
    """`x > 2` and `x < -2`."""
    above, below = (first, second) if first.sign in (">", r"\ge") else (second, first)
    low, high = (numerals.printed(link.sides[1], approximate=False) for link in (above, below))
    opposed = above.sign in (">", r"\ge") and below.sign in ("<", r"\le")
    return bool(opposed and low and high and low.value > high.value)


def _in_words(stream: Stream, at: int) -> list[Link]:
    """The claim in "the derivative of f (with respect to x) is g", which ends at phrase `at`."""
    phrase, variable = stream.phrases[at], None
    if at == 0 or phrase.chain.signs or phrase.before.strip() not in ("is", "equals"):
        return []
    if at > 1 and _WITH_RESPECT_TO.fullmatch(stream.phrases[at - 1].before):
        at, variable = at - 1, stream.phrases[at - 1].tree
    subject = stream.phrases[at - 1]
    side = subject.chain.sides[-1]
    if not _DERIVATIVE_OF.search(subject.before) or not isinstance(side.tree, Syntax):
        return []
    whole = [name for name in mentions(side.tree) if name.letter != "e"]
    whole = [n for n in whole if not any(n in mentions(i) for o in whole for i in o.indices)]
    if variable is None and len(whole) == 1:
        variable = syntax_of(whole[0])
    if variable is None or phrase.mood.is_given:
        return []
    operator = joined(Kind.SUB, [Syntax(Kind.MARK, r"\nabla"), variable])
    left = replace(
        side, tree=joined(Kind.FACTORS, [operator, joined(Kind.FENCE, [side.tree], "()")])
    )
    right = Place(phrase.formula, phrase.chain.sides[0])
    span = phrase.formula.span(right.side.start, right.side.end)
    return [Link(Place(subject.formula, left), "=", right, span)]
