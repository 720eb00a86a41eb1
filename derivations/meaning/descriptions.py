"""What the words round a symbol say of it: "let A be symmetric", "for any real θ"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from derivations.meaning import attributes, cues, laws, sets
from derivations.meaning.attributes import words
from derivations.meaning.clauses import Mood, Phrase, Stream
from derivations.meaning.cues import Cue, spoken
from derivations.meaning.entries import Array, Content, Described
from derivations.meaning.names import Name, head_of, listed_names, mentions, syntax_of, with_symbols
from derivations.meaning.scope import Scope
from derivations.meaning.usage import is_transposed
from derivations.notation.parser import parse
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms.nodes import Function, Trait

_VERBS = "be|is|are|denotes?|ha(?:ve|s)|represents?|stands? for|(?:that|which) (?:is|are)|an?|to be"
_COPULA = re.compile(rf"\s*,?\s*(?:{spoken(_VERBS, '[均都皆]?[是为]|表示')})")
_ADJECTIVE = re.compile(
    r"\s*(?:real|non-?zero|positive|symmetric|invertible|diagonal|orthogonal|fixed|uniform)\b"
)
_NOUN_PHRASE = re.compile(r"((?:[a-z.,-]+ ){0,5}|[\u4e00-\u9fff]{0,6} ?)$")
_BEFORE_A_NOUN_PHRASE = re.compile(
    spoken(
        """let|for|if|then|so|of|to|in|on|at|by|is|are|be|as|that|where|when|over|from|with|and|or
        |we|than|since|because|via|into|any|all|every|each|some|an?|the|given|two
        |assume|suppose"""
    )
    + r"|(?<![id])\.|, (?=\S+ \S)"
)
_NEXT_CLAUSE = """let|then|so|suppose|assume|define|write|fix|put|where|it|we|they|whereas|because
    |since"""
_PREDICATE_END = re.compile(
    rf"[;:；：。(]|\.(?!\s?[id]\.)(?<![id]\.)|{spoken(_NEXT_CLAUSE, '则|那么|设|令')}"
    rf"|(?P<criterion>{spoken('if|iff|when|whenever|provided')})"
)
_OF_SOMETHING_ELSE = re.compile(r" (?:of(?! full| unit)|in|on|for|from|along|at)(?: |$)")
_ARTICLE = words("an?|the|any")
_GOVERNED = re.compile(r"(?<!each )(?<!all )(?<!both )\b(?:of|in|on|between|to|through) $")
"""In "the trace of A is positive" it is not A that is positive."""
_SIZED = re.compile(r",? (?:is )?of (?:size|shape|dimensions?) ")
_ASKED_FOR = re.compile(r"^(?:for |at )?wh(?:ich|at) (?!is |are )[a-z ]*$")
_ARRAY_NOUN = re.compile(r"(?:vector|matrix) $")
_NOUNS = re.compile(r"(?: (?!and |or |while )[a-z-]+){1,2} ")
"""What stands between "n × d" and the symbol that it sizes."""
_USUAL_NORM = words("euclidean|frobenius|usual")
_SUPPOSED_OF_THEM = re.compile(
    r"\s*(?:\w+,? ){0,2}(?:suppose|assume) (?:(?:also|further|that) )*"
    r"(?P<who>it|they|both|(?:the|all) \w+)(?P<predicate> (?:is|are|has|have) [^.]*)"
)
_ENTRIES = words("(?:non-?)?(?:positive|negative) (?:entries|components)")
_RANGE_SIGNS = {r"\in", ">", "<", r"\le", r"\ge", r"\ne", r"\sim"}


@dataclass
class Description:
    """What one sentence says in words of one or more symbols, or of a compound term."""

    subjects: tuple[Name, ...]
    mood: Mood
    array: Array | None = None
    sizes: tuple[Syntax, ...] = ()
    function: bool = False
    special: Function | None = None
    basis: bool = False
    complex: bool = False
    is_a_set: bool = False
    widens: bool = False
    """It says "a general matrix" or "not symmetric", whatever was supposed before."""
    is_general: bool = False
    """It says "any" or "real", and so gives the whole range."""
    facts: tuple[Content, ...] = ()
    lines: tuple[Name, bool] | None = None
    """The family of its rows (True) or of its columns."""
    brackets: str = ""
    """The pair to which it gives a meaning of its own, as in "let [x] be the floor"."""
    is_introduced: bool = False
    """By "let" or "assume"."""
    one_of_them: bool = False
    """"a or b is positive"."""
    understood: bool = False
    """Some of the words were read."""
    unread: str = ""
    restrictive: bool = False
    """The unread words are known to narrow its range."""
    qualified: bool = False
    """They are not known, but stand where such words would."""
    dependent: bool = False
    """The unread words may make it a function of other symbols."""


def subjects_of(phrase: Phrase) -> tuple[Name, ...]:
    """The symbols that a lone `a, b`, a `w \\in …` or a `0 < p < 1` presents."""
    signs = {sign.text for sign in phrase.chain.signs}
    if signs - _RANGE_SIGNS:
        return ()
    trees = [side.tree for side in phrase.chain.sides if isinstance(side.tree, Syntax)]
    lone_function = not signs and trees and len(trees[0].factors) == 2
    if lone_function and trees[0].parts[1].text == "()":
        trees = [trees[0].parts[0]]
    return next((names for tree in trees[:2] if (names := listed_names(tree))), ())


def describe(stream: Stream) -> Iterator[Description]:
    phrases, at = stream.phrases, 0
    gaps = [phrase.before for phrase in phrases] + [stream.after]
    while at < len(phrases):
        first, subjects = at, subjects_of(phrases[at])
        at += 1
        if not subjects:
            yield from _of_a_term(phrases[first], gaps[at])
            continue
        while at < len(phrases) and _is_listed(gaps[at], phrases[at - 1], phrases[at]):
            subjects += subjects_of(phrases[at])
            at += 1
        either = any(map(cues.OR.fullmatch, gaps[first + 1 : at]))
        before = _noun_phrase(re.sub("^(?:for )?which ", "", gaps[first]))
        predicate, mentioned = "", list[Phrase]()
        gap = gaps[at]
        # In "for every integer n, a tree has …" the tree is not n.
        opens_a_clause = gap.startswith(", a") and phrases[first].cue is Cue.IF
        is_subject = _COPULA.match(gap) and not _GOVERNED.search(gaps[first]) and not opens_a_clause
        # In "for which λ is the fit zero?" the verb belongs to what follows it.
        is_subject = is_subject and not _ASKED_FOR.search(gaps[first])
        if (
            is_subject
            or _ADJECTIVE.match(gap)
            or _SIZED.fullmatch(gap)
            or (before and gap.startswith(" with "))
        ):
            predicate, mentioned = _predicate(gaps[at:], phrases[at:])
        at += len(mentioned)
        if first and _shape(phrases[first - 1].tree) and _NOUNS.fullmatch(gaps[first]):
            mentioned.append(phrases[first - 1])
        if before or predicate:
            told = Description(subjects, phrases[first].mood, one_of_them=either)
            told.is_introduced = phrases[first].cue is Cue.SUPPOSE
            yield _read(told, list(map(syntax_of, subjects)), before, predicate, mentioned)


def named_families(scope: Scope, stream: Stream) -> Iterator[tuple[Name, Function]]:
    """The P of "the Legendre polynomials satisfy P_k(1) = 1", which nothing else introduces."""
    for kind, (pattern, letters) in attributes.FAMILIES.items():
        if not (found := pattern.search(stream.text)) or attributes.RESCALED.search(stream.text):
            continue
        names_something = any(p.is_equation and p.tree and head_of(p.tree) for p in stream.phrases)
        between = stream.text[found.end() :].rpartition("§")[0]
        if not (names_something and attributes.ANOTHER_SUBJECT.search(between)):
            trees = (side.tree for phrase in stream.phrases for side in phrase.chain.sides)
            names = [x for tree in trees if isinstance(tree, Syntax) for x in mentions(tree)]
            members = [x for x in names if x.letter in letters and x.indices]
            is_known = any(scope.binding(x) or scope.declaration(x) for x in members)
            if len(families := {x.family for x in members}) == 1 and not is_known:
                yield families.pop(), kind


def by_pronoun(text: str, subjects: tuple[Name, ...]) -> Description | None:
    """As in "suppose it is symmetric", of the symbols that were presented last."""
    if not subjects or not (found := _SUPPOSED_OF_THEM.match(text)):
        return None
    told = Description(subjects, Mood.SUPPOSED, is_introduced=True)
    told = _read(told, list(map(syntax_of, subjects)), "", found["predicate"], [])
    if found["who"] in ("they", "both") or (found["who"] == "it" and len(subjects) == 1):
        return told
    if not (told.facts or told.restrictive or told.qualified):
        return None
    # It is not clear which of them is meant.
    unread = found["predicate"].strip()
    return Description(subjects, Mood.SUPPOSED, is_introduced=True, unread=unread, restrictive=True)


def _of_a_term(phrase: Phrase, following: str) -> Iterator[Description]:
    """As in "if ZᵀZ is invertible". Only a supposition counts: an assertion may be wrong."""
    supposed = phrase.mood in (Mood.SUPPOSED, Mood.LOCAL) and phrase.cue is not Cue.AT
    is_subject = not phrase.chain.signs and not _GOVERNED.search(phrase.before)
    if supposed and phrase.tree and any(node.is_mark(r"\perp") for node in phrase.tree.walk()):
        yield Description(mentions(phrase.tree), phrase.mood, unread="⊥", restrictive=True)
    elif supposed and phrase.tree and _is_a_pattern(phrase.tree) and _COPULA.match(following):
        if not _USUAL_NORM.search(following):
            yield Description((), phrase.mood, brackets=phrase.tree.text)
    elif supposed and phrase.tree and is_subject and _COPULA.match(following):
        predicate, _ = _predicate([following], [])
        told = _read(
            Description((), phrase.mood, is_introduced=phrase.cue is Cue.SUPPOSE),
            [phrase.tree],
            "",
            predicate,
            [],
        )
        yield told
        if told.restrictive or told.qualified:
            yield replace(told, subjects=mentions(phrase.tree), facts=(), understood=False)


def _is_a_pattern(tree: Syntax) -> bool:
    """`[x]`, `\\{x\\}` or `\\|\\cdot\\|`."""
    if tree.kind is not Kind.FENCE or tree.text not in ("[]", "{}", "‖‖"):
        return False
    return tree.parts[0].is_mark(r"\cdot") or (
        tree.text != "‖‖" and tree.parts[0].kind is Kind.LETTER
    )


def _is_listed(gap: str, before: Phrase, phrase: Phrase) -> bool:
    """In "let λ > 0 and A be symmetric" the words are about A alone."""

    def ending(chained: Phrase) -> list[object]:
        return [*(s.text for s in chained.chain.signs), *(s.tree for s in chained.chain.sides[1:])]

    joins = gap.strip() and cues.AND.fullmatch(gap)
    return bool(joins and subjects_of(phrase) and ending(before) == ending(phrase))


def _noun_phrase(text: str) -> str:
    found = _NOUN_PHRASE.search(text[-80:])
    phrase = _BEFORE_A_NOUN_PHRASE.split(found[1])[-1].strip() if found else ""
    return "" if phrase.endswith(",") else phrase


def _predicate(gaps: list[str], phrases: list[Phrase]) -> tuple[str, list[Phrase]]:
    """The words after the subjects up to the next subject or clause, and the formulas in them."""
    text, mentioned = "", list[Phrase]()
    for gap, phrase, after in zip(gaps, [*phrases, None], [*gaps[1:], ""], strict=True):
        if end := _PREDICATE_END.search(gap):
            # "K is semidefinite if …" says when it is so, and not that it is.
            return ("", []) if end["criterion"] else (text + gap[: end.start()], mentioned)
        text += gap
        attached = laws.PARAMETER.search(text + "§") or any(
            pattern.search(gap + "§")
            for pattern in (laws.MOMENT, attributes.LINES, laws.INDEPENDENT)
        )
        if phrase is None:
            break
        is_sized = bool(mentioned and _shape(mentioned[-1].tree)) and _NOUNS.fullmatch(gap)
        if subjects_of(phrase) and not attached and (is_sized or _ARRAY_NOUN.search(gap)):
            return (text.rpartition("§")[0], mentioned[:-1]) if is_sized else (text, mentioned)
        new_subject = (
            phrase.chain.signs or re.search(r"(?:,|\band)\s*$", gap) or _COPULA.match(after)
        )
        if new_subject and not attached:
            break
        text += "§"
        mentioned.append(phrase)
    return text, mentioned


def _shape(tree: Syntax | None) -> tuple[Syntax, ...]:
    """The sizes in "an n × d matrix"."""
    sizes = sets.real_space(joined(Kind.SUP, [Syntax(Kind.LETTER, "R"), tree])) if tree else None
    return sizes if sizes and len(sizes) == 2 else ()


def _read(
    told: Description, trees: list[Syntax], before: str, predicate: str, mentioned: list[Phrase]
) -> Description:
    text = f"{before} {_SIZED.sub(' ', predicate)}".replace("，", ",").strip(" ,.")
    told.special = next((kind for w, kind in attributes.SPECIAL.items() if w.search(text)), None)
    told.basis = bool(attributes.BASIS.search(text))
    if told.special or told.basis:
        return replace(told, understood=True)
    told.complex = bool(attributes.COMPLEX.search(text))
    told.is_general = bool(attributes.GENERAL.search(text))
    told.widens = bool(attributes.WIDENS.search(text))
    facts = random = laws.stated(trees, text, mentioned)
    for pattern in laws.WORDS if random else (laws.MOMENT,) * any(p.is_equation for p in mentioned):
        text = pattern.sub(" ", text)
    told.is_a_set = bool(attributes.SET.search(text))
    told.understood = bool(random) or told.complex or told.is_a_set
    # What follows "of" describes something else: "an estimator of a real number".
    own, *others = _OF_SOMETHING_ELSE.split(text, maxsplit=1)
    own = re.sub(r"not necessarily [a-z-]+(?: definite)?", "", own)
    is_matrix = bool(re.search("matri|矩阵", own))

    def take(pattern: re.Pattern[str]) -> bool:
        nonlocal own
        own, count = pattern.subn(" ", own.strip(" ,."))
        told.understood |= bool(count)
        return bool(count)

    lines = attributes.LINES.search(own)
    if lines and mentioned and (family := _family(mentioned[0].tree)):
        told.lines = family, lines[1] == "row"
        take(attributes.LINES)
    if _ENTRIES.search(own) and told.subjects and not any(n.is_capital for n in told.subjects):
        trees = [syntax_of(name.family) for name in told.subjects]
    if not attributes.DENIAL.search(own) and not told.one_of_them:
        facts = [*facts, *_properties(told, trees, take, is_matrix)]
    told.function = take(attributes.FUNCTION)
    arrays = [array for pattern, array in attributes.ARRAYS.items() if take(pattern)]
    told.array = told.array or (arrays[0] if arrays and not told.function else None)
    if attributes.NONCOMMUTING.search(text) and not told.array:
        told.array, told.understood = Array.SQUARE, True
    told.sizes = next((sizes for phrase in mentioned if (sizes := _shape(phrase.tree))), ())
    if told.sizes:
        told.understood, told.array = (
            True,
            Array.VECTOR if told.sizes[1] == sets.ONE else Array.MATRIX,
        )
    told.facts = tuple(facts)
    unread = attributes.FILLER.sub(" ", own).replace("§", " " if random or told.sizes else "§")
    unread = " ".join(unread.replace(",", " ").split()).strip(".-")
    told.unread = " ".join([unread, *others]).strip()
    adjective = predicate and not _ARTICLE.search(predicate)
    kind_of_matrix = predicate and is_matrix and " the " not in predicate
    has_a_figure = bool(random) and any(map(str.isdigit, told.unread))
    told.restrictive = bool(attributes.RESTRICTIVE.search(own)) or has_a_figure
    # In running text, a long or broken phrase after "is" is seldom a property of the symbol.
    is_a_property = told.is_introduced or (len(unread.split()) <= 2 and "§" not in unread)
    told.qualified = bool(unread and (adjective or kind_of_matrix) and is_a_property)
    if adjective and not (is_a_property or told.restrictive or told.dependent):
        told.unread = ""
    is_free = random or (told.is_introduced and told.is_general)
    told.dependent = bool(attributes.DEPENDENT.search(own)) and not is_free
    return told


def _properties(
    told: Description, trees: list[Syntax], take: Callable[[re.Pattern[str]], bool], is_matrix: bool
) -> Iterator[Content]:
    for pattern, (array, equation) in attributes.EQUATIONS.items():
        if take(pattern):
            told.array = array
            yield from (with_symbols(parse(equation), {"A": tree}) for tree in trees)
    # Vectors may be orthogonal too, and a function symmetric.
    are_matrices = is_matrix or all(name.is_capital for name in told.subjects)
    for pattern, trait in attributes.TRAITS.items():
        if (are_matrices or trait is Trait.INTEGER) and take(pattern):
            whole = {Trait.INTEGER: Array.SCALAR, Trait.FULL_COLUMN_RANK: Array.MATRIX}
            told.array = whole.get(trait, Array.SQUARE)
            yield from (Described(tree, trait) for tree in trees)
    for pattern, sign in attributes.SIGNS.items():
        if not is_matrix and take(pattern):
            yield from (sets.related(tree, sign, sets.ZERO) for tree in trees)


def _family(tree: Syntax | None) -> Name | None:
    items = [item.parts[0] if is_transposed(item) else item for item in tree.items] if tree else []
    names = listed_names(joined(Kind.LIST, items)) if items else ()
    return names[0] if len(names) == 1 and names[0].indices else None
