"""What the words of a question say about the answer that it wants, as patterns."""

import re

ASKS_FOR_AN_INTERVAL = re.compile(
    r"\b(?:intervals?|range|domain|inequalit(?:y|ies))\b|区间"
    r"|\b(?:for (?:which|what)(?: values of)?|set of(?: all)?) \$(?![wxv]|\\(?:beta|theta|math))",
    re.IGNORECASE,
)
ASKS_FOR_A_VECTOR = re.compile(
    r"vector|weights|point|coordinates|coefficients|gradient(?! desc)|向量"
)
MAY_ASK_FOR_A_SET = re.compile(
    r"\b(?:set of|all|values|for (?:which|what)|when|solve)\b", re.IGNORECASE
)

SEVERAL_CASES = re.compile(r"\b(?:both|also|what happens|cases|otherwise|in general|and say)\b")
"""Then a closing "if a > 0" is one case, and does not hold for the whole answer."""

IN_DOUBT = re.compile(
    r"(?i:\b(?:not|never|without|whether|true|prove|show|general|(?:every|any|all) real)\b)"
    r"|\b(?:Is|Are|Can|Must) "
)
"""Then a range that is mentioned in passing may be the very thing in question."""

SIGNS = re.compile("positive|negative|probabilit|variance|precision|length|radius|rate")
"""Said of a symbol, these could make a formula with `|x|` or a root right."""

PROPERTIES = re.compile(
    "ortho|idempot|project|skew|(?<!non-)symmetr|stochastic|unit|cent(?:red|ered)|normali[sz]"
    "|standardi[sz]|sum|commut|rank|triangular|eigen|singular|binary|permutation|rotation|nilpot"
    "|inver|equal|even|odd|prime|root|solution|minimi[sz]|optim|diagonal|definite|integer|identi"
)
"""Said of a symbol, these could make any formula right. Other words only say what it stands for."""
