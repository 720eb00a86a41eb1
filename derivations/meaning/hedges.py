"""Signs round a relation that it may not be meant exactly as it stands, or may rest on words."""

import re

from derivations.meaning.clauses import Mood
from derivations.meaning.cues import CUES, OTHERWISE, spoken
from derivations.meaning.links import Link
from derivations.meaning.names import stems

_CONDITION = r"[=<>?$]|\\(?:[gl]eq?|neq?|ll|gg|to|in|approx|perp|succ\w*)(?![a-z])"
_MARKED = re.compile(
    rf"\\(?:under|over)brace(?:(?!brace).)*?\}}[_^]\s*\{{?\s*(?:0|\w? ?(?:{_CONDITION}))"
    rf"|\\(?:overset|underset|stackrel)\s*\{{(?:[^{{}}]|\\text\w*\{{)*?(?:{_CONDITION})"
)
_ANOTHER_EQUALITY = re.compile(r"\\(?:overset|stackrel)\s*\{\s*(?:\+?\s*[cC]|\\cdot|\.)\s*\}")
"""Up to a constant, or to first order."""
_STRUCK = re.compile(r"\\[bx]?cancel")
_TWO_LINES = re.compile(r"=.*[\w)}] *\n *[\w(][^=\n]*=")
_LEAD_IN = 60
_METHOD = re.compile(
    spoken(r"(?:trapezoid\w*|midpoint) rule|simpson\S*|stirling\S*|newton\S*|monte carlo")
)
_OTHER_ARITHMETIC = re.compile(r"\\mathbb\s*\{?[ZF]\}?\s*[_/]|\\[bp]?mod\b[^=]*$")
_OPEN_DECIMAL = re.compile(r"\d[.,]\(")
_DECIMAL_COMMA = re.compile(r"\d,\d")
_LOST_GROUP = re.compile(
    r"(?:\^|\\sqrt(?:\[\d\])? ?)\d\d+(?![\d^])|(?<![\w}^_])\{[^{}()]+[-+][^{}()]+\}\^|\b\d+E-?\d+"
)
"""`2^10`, `{a + b}^2`, `1E3`"""
_OUTSIDE_BEFORE = re.compile(r"(?:[×÷*+/=]|\s[-−x]) *$")
_OUTSIDE_AFTER = re.compile(
    r" *(?:[×÷*+%°]|万|亿|度|"
    + spoken(r"hundred|thousand|\w+illion|dozen|per ?cent|degrees|remainder|[kmgt]i?b")
    + ")"
)
_ON_AN_INTERVAL = re.compile(
    r",? ?(?:on|over|within|inside|near|around) (?:§|the (?:positive|negative|unit|interval))"
)
_PREMISE = re.compile(
    spoken(
        r"""ind\.?|independen\w+|uncorrelated|symmetry|ortho\w+|perpendicular|assumptions?|null
        |by (?:lemma|theorem|proposition|corollary|the (?:above|constraints?))|on average
        |in expectation|by (?:construction|hypothesis)
        |cent(?:e?red|ring)|stationar\w+|eigen\w+|off-diagonal
        |single (?:example|sample|point|data\w*)|sufficiently|(?:large|small) enough
        |for (?:all|any|every|each) (?:such|feasible|admissible|other
        |§ (?:in|on|near|close to|inside|within|outside) (?!the real)[a-z]+)
        |for (?:all |any |every )?(?:small|large)|(?:first|second)[- ]order in
        |to (?:first|second|leading) order|taylor|approximat\w+|asymptotic\w*|in distribution|almost
        |(?:positive|negative) (?:side|case|branch|half)
        |is (?:even|odd)|one-hot|cross terms? (?:vanish|cancel|drop)\w*
        |respectively|rejected|discard\w*|unless|except""",
        "[奇偶]函数|独立|对称性|正交|近似|舍去",
    )
)
_REASON = re.compile(
    r"(?:"
    + spoken("since|because|under|by|in the|according to", "因为|由于|根据")
    + r")\s*[a-z\u4e00-\u9fff§][^;]*?[a-z0-9\u4e00-\u9fff][,，]"
    + r"|(?:[a-z0-9§]+[ ,]+){3}(?:"
    + spoken("so|hence|thus|therefore")
    + r")|[a-z] means "
)
_A_REASON_FOLLOWS = re.compile(r"§[ ,(]*(?:" + spoken("since|because", "因为") + ") ?$")
_SOME_SOLUTION = re.compile(
    spoken(
        r"""is (?:an?|one) (?:\w+ )?(?:solution|root)|works|for (?:example|instance)|e\.g|up to sign
        |w\.?l\.?o\.?g|without loss of generality|or"""
    )
)
_A_PLACE = re.compile(
    r"\W*(?:on|at|in|inside|outside|within|along|for|to the \w+ of) (?:[a-z-]+ ){0,2}"
    + spoken(
        r"""origin|quadrant|orthant|axis|diagonal|half-\w+|circle|sphere|ball|simplex|boundary
        |interior|equilibrium|steady state|characteristic|binary|labels"""
    )
)
_CONNECTING = re.compile(
    spoken(
        """the|an?|we|it|this|that|which|and|of|to|in|is|are|be|ha(?:ve|s)|must|now|also|only|unique
        |solutions?|answer|result|equation|inequality|holds?|true|both|all|finally
        |clearly|obviously|immediately|directly|easily|necessarily|once|can|may|conclude|deduce""",
    )
)
_SIGNS = {"positive", "nonnegative"}
_QUANTITIES = {"everything", "here", "each", "side", "sides", "terms", "numbers", "quantities"}
_CALCULUS = re.compile(r"(?:differentiat|integrat)ing")
_CASE = re.compile(
    spoken(r"(?:second|third|other|last|next|latter) (?:case|possibility)|case (?:two|three|[2-9])")
)
_NEW_OBJECT = re.compile(
    r"(?:after |by )?(?:doubl|tripl|halv|shift|(?:re)?scal|stretch|(?:normal|standard)i[sz]"
    r"|translat|reflect|rotat|(?:in|de)creas|chang|replac|updat|remov|includ)ing\b"
    r"|(?:if|when) § is [a-z ]+,|(?:next|similarly|likewise), $|if we "
    r"|[a-z ]{0,12}\b(?:another|the (?:other|second|new|modified))\b"
)


def unread_marks(link: Link) -> str:
    """Why no failure of this relation can be blamed; empty if there is no such reason."""
    formula = link.right.text.text
    start = link.left.side.start if link.left.text is link.right.text else 0
    written = formula[start : link.right.side.end]
    if _OPEN_DECIMAL.search(formula, max(0, start - 2), start + 1):
        return "it may begin with a repeating decimal"
    if _DECIMAL_COMMA.search(formula, max(0, start - 2), start + 1):
        return "it may begin with a decimal comma"
    if lost := _LOST_GROUP.search(written):
        return f"{lost[0]} is not set as it may be meant"
    if _OUTSIDE_BEFORE.search(link.lead) and link.earlier is None:
        return "a part of it may stand outside the formula"
    if _OUTSIDE_AFTER.match(link.trail) and link.right.side.end >= len(formula.rstrip(" .,")):
        return "a unit or a factor follows it in words"
    if _OTHER_ARITHMETIC.search(link.right.latex) or any(
        map(_OTHER_ARITHMETIC.search, link.beside)
    ):
        return "it may be meant in modular arithmetic"
    if "%" in link.right.latex and re.search(r"\b100\b(?!\s*\\?%)", link.left.latex):
        return "the % may be only a unit"
    if link.sign == r"\approx" and _METHOD.search(f"{link.lead} {link.trail}"):
        return "it may be the result of an approximate method"
    if all("C" in stems(side) for side in link.first.sides[1:] + link.sides) and r"\int" in formula:
        return "C may stand for any constant"
    if link.earlier and link.earlier.sides[0].text == "|":
        return "it may be a part of the condition after the bar"
    if is_annotated(link):
        return "a note on it says more of its symbols"
    if _STRUCK.search(written) or _STRUCK.match(formula.lstrip()):
        return "a part of it is struck out"
    if _ANOTHER_EQUALITY.search(written):
        return "the mark on its sign may mean another relation"
    if "\\\\" not in formula and _TWO_LINES.search(formula):
        return "its lines may be separate equations, with no \\\\ between them"
    return ""


def is_annotated(link: Link) -> bool:
    """Whether a condition stands on one of its signs, or under one of its terms."""
    start = link.left.side.start if link.left.text is link.right.text else 0
    start = max(0, start - _LEAD_IN * bool(link.connective))
    text = link.right.text.text[start : link.right.side.end]
    return bool(stems(*link.sides) and _MARKED.search(text))


def names_a_premise(link: Link) -> bool:
    """Whether its sentence names a property or a limit under which alone it may be meant."""
    notes = " ".join(re.findall(r"\\text\w*\s*\{([^{}]*)\}", link.right.text.text)).lower()
    return bool(
        _PREMISE.search(f"{link.lead} {link.trail} {notes}")
        or _A_PLACE.match(link.lead)
        or OTHERWISE.search(link.lead)
        or OTHERWISE.fullmatch(link.trail.strip(" ,."))
        or any(map(_ON_AN_INTERVAL.match, (link.lead, link.trail)))
    )


def brings_in_more(link: Link) -> bool:
    """Whether the words before a step do more than join it to the line before."""
    words = link.lead.rpartition("§")[2]
    if link.mood is Mood.REWRITTEN or link.connective:
        return bool(_CALCULUS.search(words))
    return bool(_further_words(words))


def brings_in_signs(link: Link) -> bool:
    """Whether all that they add is that its quantities are positive."""
    further = _further_words(link.lead.rpartition("§")[2])
    return bool(further & _SIGNS) and further <= _SIGNS | _QUANTITIES


def _further_words(words: str) -> set[str]:
    return set(re.findall("[a-z]{3,}", _CONNECTING.sub("", CUES.sub("", words))))


def gives_the_answer(link: Link) -> bool:
    """With no unit after it, so its value is no new one."""
    return bool(re.fullmatch(r"\W*(?:final )?answer\W*", link.lead)) and not link.trail.strip(" .")


def is_a_reason(link: Link) -> bool:
    """In "A, because B" it is not B that follows from A."""
    return bool(_A_REASON_FOLLOWS.search(link.lead))


def names_some_solution(link: Link) -> bool:
    """Whether its sentence leaves room for others."""
    return bool(_SOME_SOLUTION.search(f"{link.lead.rpartition('§')[2]} {link.trail}"))


def opens_a_case(link: Link) -> bool:
    """Then it does not go on from the line before, which ended another case."""
    return not link.connective and bool(_CASE.search(link.lead))


def gives_a_reason(link: Link) -> bool:
    """As in "since the angle is right, …": words may bring in what no formula has said."""
    return bool(_REASON.search(link.lead[-200:]))


def changes_the_object(link: Link) -> bool:
    """As in "doubling the radius, …", or "if n is odd, …"."""
    return bool(_NEW_OBJECT.match(link.lead))


def adds_a_term(link: Link) -> bool:
    """As in "adding a penalty gives …", where the old name goes to the new sum."""
    return bool(re.match(r"(?:adding|with) (?:an? [a-z]+|regulari)", link.lead))
