"""The words round a typed formula, and the turns of phrase in it, as patterns."""

import re

from derivations.notation.typed.words import CALLS, GREEK, KEYWORDS

_LEAD = re.compile(
    r"""(?:(?:so|thus|hence|therefore|then|finally|\\therefore|∴)[ ,]+)?
    (?:(?![^:=]*?\b(?:not|never|no|wrong|or)\b)
      (?:[a-z]{2,}\ |I\ ){0,6}?
      (?:[a-z]{3,}\ ?:(?!=) | (?<=[a-z]{2}\ )(?:is|are|equals)\b:? | (?<=[a-z]\ )g[eo]t\b:?)
    )?""",
    re.IGNORECASE | re.VERBOSE,
)
"""“So the answer is”, “Result:”, “I got”; but not “It is not”."""

_LONG_NAME = re.compile(r"([A-Za-z][a-z]{2,}(?: [A-Za-z][a-z]+)+) ?(?=[=≈])")
_SYMBOL = rf"(?:\\?(?:{'|'.join(GREEK)})|[^\W\d_])(?:_\w+)?"
_DERIVATIVE = rf"(?<![\w\\])([d∂])((?:{_SYMBOL}(?:\(\w+\))?)?) ?/ ?\1({_SYMBOL})(?!\w)"
_ACCURACY = r"(?:s\.? ?f|d\.? ?p|sig[a-z.]* ?(?:fig|dig)[a-z]*|decimals?(?: places?)?)"

_BRACKETED = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_RESPELLINGS = {
    # Words for signs and sets.
    r"(?i)\b(?:all|any|every) reals?(?: numbers?)?\b": r"\\mathbb{R}",
    r"(?i)\bno (?:real )?(?:solutions?|roots?)\b|\b(?:the )?empty set\b|^\\?\{\s*\\?\}$": "∅",
    r"(?i)(?<![\w\\])(?:approx(?:imately|\.)?|about|roughly)(?= )": "≈",
    r"= ?≈": "≈",
    r"\bplus or minus\b|\+/-": "±",
    r"\bsuch that\b": ":",
    # Cases and conditions.
    r"\bo\.w\b\.?|\bo/w\b|\b[Ee]lsewhere\b|\bOtherwise\b": "otherwise",
    r"\b[Ii]f ([^;]+?),? then ([^;,]+?)(?=,? else\b|[;,\n]|$)": r"\2 if \1",
    r"(?i)^(?:(?:for|when|whenever|(?:only )?if|iff) )?(?:(?:all|any|every) )?(?!.* if )": "",
    # Remarks after a number: (≈ 0.77), (3 s.f.).
    r" \((≈[^()]+)\)$": r" \1",
    rf",? \(?(?:rounded |correct )?(?:to )?\d+ ?{_ACCURACY}\.?\)?$": "",
    # Numbers: 2 x 10^3, 0.(3), a ratio, a raised fraction, money, NumPy's scalars.
    r"(?<=\d) ?[xX] ?(?=10 ?(?:\^|\*\*))": "×",
    r"(?<=\d\.)\((\d+)\)": r"\\overline{\1}",
    r"^(\d+) ?: ?(\d+)$": r"\1/\2",
    r"\^\{(\d+)\}/_\{(\d+)\}": r"\\frac{\1}{\2}",
    r"\\\$|\bnp\.(?:float|int)\d\d": "",
    r"^\[1\] (?=-?\d[\d.e+-]*$)": "",  # How R prints a number.
    # Brackets: <u, v>, the intervals ]0, 1] and [0, 1[, the spacing of a row.
    r"(^|[-+=*(] ?)<([^<>=,]+,[^<>=]+)>": r"\1⟨\2⟩",
    r"^\](?=[^\[\]]+[\[\]]$)": "(",
    r"^([\[(][^\[\],]+,[^\[\]]+)\[$": r"\1)",
    r"(?<=\\\\)\[[\d.]+ ?[a-z]{2}\]": "",
    # Operators: a sum as a method, a spoken sum, dE/dw.
    rf"(?<![\w.)\]])([\w.]+|[\w.]*{_BRACKETED})\.(sum|mean)\(\)": r"\2(\1)",
    r"^sum from (\w) ?= ?(\S+) to (\S+) of ": r"\\sum_{\1=\2}^{\3} ",
    _DERIVATIVE: r"\\frac{\1 \2}{\1 \3}",
}
_COMPILED = {re.compile(pattern): latex for pattern, latex in _RESPELLINGS.items()}


def without_phrases(text: str) -> str:
    if lead := _LEAD.match(text):
        text = text[lead.end() :].strip()
    for phrase, latex in _COMPILED.items():
        text = phrase.sub(latex, text) if phrase.search(text) else text  # Far the quicker.
    if (named := _LONG_NAME.match(text)) and not {*named[1].split()} & {*CALLS, *GREEK, *KEYWORDS}:
        return "answer " + text[named.end() :]
    return text
