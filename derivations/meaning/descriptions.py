"""What the words round a symbol say of it: "let A be symmetric", "for any real θ"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from derivations.meaning import cues, sets
from derivations.meaning.clauses import Mood, Phrase, Stream
from derivations.meaning.cues import spoken
from derivations.meaning.names import Name, listed_names, name_of, syntax_of
from derivations.meaning.scope import Array, Content, Described, Drawn, Unrelated
from derivations.meaning.usage import is_transposed
from derivations.notation.syntax import Kind, Syntax, joined
from derivations.terms.nodes import Function, Law, Trait


def _words(english: str, chinese: str = "") -> re.Pattern[str]:
    return re.compile(spoken(english, chinese))


_TRAITS = {
    _words(
        "positive[- ]semi-? ?definite|psd|covariance matrix|gram matrix", "半正定"
    ): Trait.POSITIVE_SEMIDEFINITE,
    _words(
        "(?:strictly )?positive[- ]definite|spd|precision matrix", "正定"
    ): Trait.POSITIVE_DEFINITE,
    _words("symmetric", "(?<!反)对称"): Trait.SYMMETRIC,
    _words("invertible|non-?singular", "可逆|非奇异"): Trait.INVERTIBLE,
    _words("full column rank|(?:linearly )?independent columns", "列满秩"): Trait.FULL_COLUMN_RANK,
    _words(r"orthogonal(?= matri| \(|$)", "正交矩阵"): Trait.ORTHOGONAL,
    _words("diagonal(?= matri|$| and| with)", "对角矩阵"): Trait.DIAGONAL,
    _words(
        "integers?|whole numbers?|counts?|natural numbers?|index|indices", "整数"
    ): Trait.INTEGER,
}
_SIGNS = {
    _words("non-?negative", "非负"): r"\ge",
    _words("non-?positive", "非正"): r"\le",
    _words("non-?zero|not (?:the )?zero(?: vector)?", "非零"): r"\ne",
    _words("(?:strictly )?positive(?! determinant)", "正(?=[数实整的])"): ">",
    _words("(?:strictly )?negative(?![- ](?:semi|definite|log|gradient))", "负(?=[数实整的])"): "<",
}
_ARRAYS = {
    _words("square matri(?:x|ces)", "方阵"): Array.SQUARE,
    _words("matri(?:x|ces)", "矩阵"): Array.MATRIX,
    _words("(?:column )?vectors?", "向量"): Array.VECTOR,
    _words("real(?:s|-valued)?|numbers?|scalars?|constants?", "实数|标量|常数"): Array.SCALAR,
}
_SPECIAL = {
    _words("legendre polynomials?", "勒让德多项式"): Function.LEGENDRE,
    _words("chebyshev polynomials?(?! of the second)", "切比雪夫多项式"): Function.CHEBYSHEV,
}
_FUNCTION = _words("functions?|differentiable|smooth", "函数|可微")
_RANDOM = _words("random|estimator|finite (?:variances?|means?|moments?)|noise", "随机")
_INDEPENDENT = _words(r"independent(?:ly)?(?! columns| of)|i\. ?i\. ?d\.?|iid", "独立")
_STANDARD_NORMAL = _words("standard (?:normal|gaussian)s?", "标准正态")
_NORMAL = _words("normal(?:ly distributed)?|gaussians?", "正态|高斯")
_ZERO_MEAN = _words("(?:zero[- ]mean|mean (?:zero|0))", "均值为[0零]")
_MOMENT = re.compile(r"(mean|variance|covariance(?: matrix)?|均值|方差) ?(?:of |为)?(§|\d+)")
_POSITIVE_DETERMINANT = _words("positive determinant")
_LINES = re.compile(r"(row|column)s? (?:are |given by )?§")
_FILLER = _words(
    """an?|the|any|all|every|each|some|two|three|and|or|both|of|with|be|is|are|ha(?:ve|s|ving)|also
    |arbitrary|fixed|given|known|unknown|general|generic|square|finite|entries|variables?|common|same
    |data|design|weights?|features?|inputs?|whose|that|real|mutually|identically distributed""",
    "是|为|一个|的|任意|都|且|和",
)
_RESTRICTIVE = _words(
    r"""project\w+|idempotent|\w*triangular|stochastic matrix|unit|normali[sz]ed|standardi[sz]ed|cent(?:e?red|ering)
    |eigen\w*|orthonormal|orthogonal|perpendicular|parallel|convex|concave|probabilit\w+|distribution|density
    |solutions?|minimi[sz]er|maximi[sz]er|optim(?:al|um)|roots?|inverse|pseudo-?inverse|such|satisf\w+|rank
    |one-hot|binary|indicators?|prime|coprime|even|odd|distinct|complex|commut\w+|uncorrelated|unbiased
    |rotation|permutation|hessian|kernel|small|large|close|between|sorted|ordered|at (?:least|most)|sum to""",
    "投影|单位|特征|概率|最优|解|满足|复数",
)
_DEPENDENT = _words(
    """means?|averages?|variances?|covariances?|deviations?|residuals?|estimat\\w+|gradient|derivative|labels?
    |predict\\w+|fitted|errors?|sum|total|product|ratio|length|angle|area|value of|norm|noise|side|radius""",
    "均值|方差|残差|估计|梯度|标签|预测|误差",
)
_COPULA = re.compile(
    rf"\s*,?\s*(?:{spoken('be|is|are|denotes?|ha(?:ve|s)|represents?|stands? for|(?:that|which) (?:is|are)|an?|to be', '是|为|表示')})"
)
_ADJECTIVE_END = re.compile(r"\s*(?:real|non-?zero|positive|symmetric|invertible|fixed)\b")
_NOUN_PHRASE = re.compile(
    r"(?:(?<![a-z])(?:any|all|every|each|some|an?|the|for|given|with|over|two) )?((?:[a-z.,-]+ ){0,4}|[\u4e00-\u9fff]{0,6})$"
)
_NOT_IN_A_NOUN_PHRASE = _words(
    "let|for|if|then|so|of|to|in|on|at|by|is|are|be|as|that|where|when|over|from|with|and|or|we|than"
)
_PREDICATE_END = re.compile(
    rf"[;:；：。(]|\.(?!\s?[id]\.)(?<![id]\.)|{spoken('let|then|so|suppose|assume|define|write|fix|where|if', '则|那么|设|令')}"
)


@dataclass
class Description:
    """What one sentence says in words of one or more symbols."""

    subjects: tuple[Name, ...]
    mood: Mood
    array: Array | None = None
    sizes: tuple[Syntax, ...] = ()
    function: bool = False
    special: Function | None = None
    facts: tuple[Content, ...] = ()
    lines: tuple[Name, bool] | None = None
    """The family of its rows (True) or of its columns."""
    understood: bool = False
    """Some of the words were read."""
    unread: str = ""
    restrictive: bool = False
    dependent: bool = False
    """The unread words may make it a function of other symbols."""


def subjects_of(phrase: Phrase) -> tuple[Name, ...]:
    """The symbols that a lone `a, b`, a `w \\in …` or a `0 < p < 1` presents."""
    signs = {sign.text for sign in phrase.chain.signs}
    if signs - {r"\in", ">", "<", r"\le", r"\ge", r"\sim"}:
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
            continue
        while at < len(phrases) and _is_listed(gaps[at], phrases[at - 1], phrases[at]):
            subjects += subjects_of(phrases[at])
            at += 1
        before = _noun_phrase(gaps[first])
        predicate, mentioned = "", []
        if (
            _COPULA.match(gaps[at])
            or _ADJECTIVE_END.match(gaps[at])
            or (before and gaps[at].startswith(" with "))
        ):
            predicate, mentioned = _predicate(gaps[at:], phrases[at:])
        sized = first and _shape(phrases[first - 1].tree) and len(gaps[first].split()) <= 2
        mentioned += [phrases[first - 1]] if sized else []
        at += len(mentioned) - bool(sized)
        if before or predicate:
            yield _read(subjects, phrases[first].mood, before, predicate, mentioned)


def _is_listed(gap: str, before: Phrase, phrase: Phrase) -> bool:
    """In "let λ > 0 and A be symmetric" the words are about A alone."""
    alike = [sign.text for sign in before.chain.signs] == [sign.text for sign in phrase.chain.signs]
    alike = (
        alike
        and before.chain.sides[1:] == ()
        or [s.tree for s in before.chain.sides[1:]] == [s.tree for s in phrase.chain.sides[1:]]
        and alike
    )
    return bool(gap.strip() and cues.AND.fullmatch(gap) and subjects_of(phrase) and alike)


def _noun_phrase(words: str) -> str:
    found = _NOUN_PHRASE.search(words[-80:])
    text = found.group(1) if found else ""
    for word in _NOT_IN_A_NOUN_PHRASE.finditer(text):
        text = found.group(1)[word.end() :] if found else ""
    return "" if text.rstrip().endswith((",", ".")) else text.strip()


def _predicate(gaps: list[str], phrases: list[Phrase]) -> tuple[str, list[Phrase]]:
    """The words after the subjects up to the next subject or clause, and the formulas in them."""
    text, mentioned = "", []
    for gap, phrase, after in zip(gaps, [*phrases, None], [*gaps[1:], ""], strict=True):
        if end := _PREDICATE_END.search(gap):
            return text + gap[: end.start()], mentioned
        text += gap
        attached = _MOMENT.search(gap + "§") or _LINES.search(gap + "§") or _INDEPENDENT.search(gap)
        if phrase is None or (
            not attached and (phrase.chain.signs or re.search(r"(?:,|\band)\s*$", gap))
        ):
            break
        if not attached and _COPULA.match(after):
            break
        text += "§"
        mentioned.append(phrase)
    return text, mentioned


def _shape(tree: Syntax | None) -> tuple[Syntax, ...]:
    """The sizes in "an n × d matrix"."""
    sizes = sets.real_space(joined(Kind.SUP, [Syntax(Kind.LETTER, "R"), tree])) if tree else None
    return sizes if sizes and len(sizes) == 2 else ()


def _read(
    subjects: tuple[Name, ...], mood: Mood, before: str, predicate: str, mentioned: list[Phrase]
) -> Description:
    result = Description(subjects, mood)
    words = f"{before} {predicate}".strip(" ,.")
    # What follows "of" describes something else: "an estimator of a real number".
    own, *others = re.split(r" (?:of(?! full)|in|on|for|from|along|at) ", words, maxsplit=1)
    trees = [syntax_of(name) for name in subjects]
    facts: list[Content] = []

    def take(pattern: re.Pattern[str]) -> bool:
        nonlocal own
        own, count = pattern.subn(" ", own.strip(" ,."))
        result.understood |= bool(count)
        return bool(count)

    own = re.sub(r"not necessarily [a-z-]+(?: definite)?", "", own)
    result.special = next((function for w, function in _SPECIAL.items() if w.search(words)), None)
    if result.special:
        result.understood = True
        return result
    if take(_POSITIVE_DETERMINANT):
        determinants = (joined(Kind.FACTORS, [Syntax(Kind.WORD, "det"), tree]) for tree in trees)
        facts += [sets.related(determinant, ">", sets.ZERO) for determinant in determinants]
    if random := _random(trees, words, mentioned):
        facts += random
        for pattern in (_RANDOM, _INDEPENDENT, _STANDARD_NORMAL, _ZERO_MEAN, _NORMAL, _MOMENT):
            take(pattern)
    if (lines := _LINES.search(own)) and mentioned and (family := _family(mentioned[0].tree)):
        result.lines = family, lines.group(1) == "row"
        take(_LINES)
    denied = re.search(r"\b(?:not|never|non-(?!zero|neg|pos|sing))(?! ?(?:the )?zero)|不", own)
    is_matrix = bool(re.search("matri|矩阵", own))
    for pattern, trait in () if denied else _TRAITS.items():
        if take(pattern):
            facts += [Described(tree, trait) for tree in trees]
            whole = {Trait.INTEGER: Array.SCALAR, Trait.FULL_COLUMN_RANK: Array.MATRIX}
            result.array = whole.get(trait, Array.SQUARE)
    for pattern, sign in () if denied else _SIGNS.items():
        if not is_matrix and take(pattern):
            facts += [sets.related(tree, sign, sets.ZERO) for tree in trees]
    result.function = take(_FUNCTION)
    arrays = [array for pattern, array in _ARRAYS.items() if take(pattern)]
    result.array = result.array or (arrays[0] if arrays and not result.function else None)
    result.sizes = next((sizes for phrase in mentioned if (sizes := _shape(phrase.tree))), ())
    result.facts = tuple(facts)
    unread = (
        _FILLER.sub(" ", own).replace("§", " " if random or result.sizes else "§").strip(" ,.-")
    )
    result.unread = " ".join([*unread.split(), *others])
    adjective = (
        predicate and not re.search(r"\b(?:an?|the|any)\b", predicate) and unread.strip(" ,")
    )
    qualified = is_matrix and bool(unread.strip(" ,")) and not re.search(r"\bthe\b", predicate)
    result.restrictive = bool(_RESTRICTIVE.search(own) or adjective or (qualified and predicate))
    result.dependent = bool(_DEPENDENT.search(own)) and not random
    return result


def _family(tree: Syntax | None) -> Name | None:
    items = [item.parts[0] if is_transposed(item) else item for item in tree.items] if tree else []
    names = listed_names(joined(Kind.LIST, items)) if items else ()
    return names[0] if len(names) == 1 and names[0].indices else None


def _random(trees: list[Syntax], words: str, mentioned: list[Phrase]) -> list[Content]:
    independent = bool(_INDEPENDENT.search(words))
    moments: dict[str, Syntax | None] = {}
    for found in _MOMENT.finditer(words):
        place = words.count("§", 0, found.start(2))
        stated = mentioned[place].tree if found.group(2) == "§" and place < len(mentioned) else None
        kind = "mean" if found.group(1) in ("mean", "均值") else "variance"
        formula = place < len(mentioned) and any(
            s.text == "=" for s in mentioned[place].chain.signs
        )
        if not formula:
            moments[kind] = (
                stated if found.group(2) == "§" else Syntax(Kind.NUMERAL, found.group(2))
            )
    if _ZERO_MEAN.search(words):
        moments["mean"] = sets.ZERO
    if _STANDARD_NORMAL.search(words):
        moments = {"mean": sets.ZERO, "variance": sets.ONE}
    if not (
        independent
        or _RANDOM.search(words)
        or (moments and "with" in words)
        or _STANDARD_NORMAL.search(words)
    ):
        return []
    law = Law.NORMAL if _NORMAL.search(words) else Law.MOMENTS if moments else Law.ANY
    parameters = (moments.get("mean"), moments.get("variance")) if law is not Law.ANY else ()
    facts: list[Content] = []
    for tree in trees:
        name = name_of(tree)
        parts = independent and bool(
            name and name.indices and not name.is_numbered or "entries" in words
        )
        named = (sets.drawn_from(tree, p.tree, parts) for p in mentioned if p.tree)
        facts.append(next(filter(None, named), Drawn(tree, law, parameters, parts)))
    return facts + [Unrelated(tuple(trees))] * (independent and len(trees) > 1)
