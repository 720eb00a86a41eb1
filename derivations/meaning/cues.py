"""The words that tell what a sentence does with its formulas: one table for each language.

Entries are regular expressions over lower-case text, in which `§` stands for a formula.
"""

import re
from enum import Enum, auto


class Cue(Enum):
    DENY = auto()
    """The clause says that it is not so."""
    ASK = auto()
    """It asks, or sets a goal."""
    DEFINE = auto()
    """It says what a word means."""
    SUPPOSE = auto()
    """From here on; the whole sentence is a supposition."""
    SET = auto()
    """From here on; the supposition ends with its clause."""
    IF = auto()
    """For this sentence only."""
    AT = auto()
    """Like `IF`, but only just before the formula."""
    WITH = auto()
    """Like `SET`, but only just before the formula."""
    SOLVE = auto()
    """What follows at once is an equation or a condition, not a fact."""
    REWRITE = auto()
    """It names an operation on the line before."""
    INFER = auto()
    AGAIN = auto()
    """It says the same in other words."""


class Tone(Enum):
    """What a sentence says as a whole, wherever the words stand."""

    CLAIMED = auto()
    """A comment says that it is asserted."""
    UNIVERSAL = auto()
    EXACT = auto()
    WHOLE = auto()
    """It rounds to a whole number, so the zeros of 1500 are digits."""
    STATIONARY = auto()
    CONDITION = auto()
    """It speaks of sets, constraints or cases, so its relation may hold only somewhere."""
    MATRICES = auto()
    """Its capitals are matrices."""
    PARTIAL = auto()
    """It defines a function only on a part of its domain."""
    CONSTRAINED = auto()
    SMALL = auto()
    """It speaks of a small quantity, or of an expansion in one."""
    LARGE = auto()
    EXPANDS = auto()
    """It speaks of a Taylor expansion, so a point that it names is the centre."""
    FITS = auto()
    UNSOUND = auto()
    """It calls something wrong or impossible."""
    LOOSE = auto()
    """Its equations hold only modulo something, in a unit, in another base, or up to a constant."""


_AS_AN_ORDER = r"(?:^|(?<=[,;:.)] )|(?<=^then )|(?<=, then )|(?<=^now )|(?<=^hence ))"

_ENGLISH: dict[Cue | Tone, str] = {
    Cue.DENY: r"""(?:not|without|never) assum(?:e|ed|ing)(?: that)?|unless|except(?: when| at| for)?
        |equality (?:holds )?(?:only |if and only |exactly )?(?:iff?|when|at)
        |(?:think|believe|hope|wish|imagine|pretend|conjecture|guess)(?:s|es)?(?= that|:? $)
        |(?:students?|people|someone|beginners?|he|she) (?:\w+ )?(?:claim|write|wrote|say|said)s?
        |no (?:longer|reason|guarantee)|by no means|in no way|nothing says|nobody|hardly|fails? to
        |maybe|perhaps|possibly|beware|avoid writing|without(?= $)
        |^to (?:show|prove|verify|see)(?= that| $)
        |not(?! (?:only|hard|difficult|necessarily(?! true| impl| follow| mean)|the zero|zero))
        |\w+n't|cannot|never|nor|instead of|rather than|would|might|tempting|naively""",
    Cue.ASK: _AS_AN_ORDER
    + r"""(?:show|prove|verify|check|(?:find|determine|compute|evaluate|derive)(?! that))
        (?= that| whether| if| all| the| an? | §)
        |(?:want|wish|need|have|like|remains|suffices|enough) to (?:show|prove|find|verify|check)
        |disprove|refute|counter-?examples? to|^(?:correct|fix|critici[sz]e) (?:this|the following)
        |whether|which of|^for wh(?:ich|at)|true or false|(?:goal|aim) is""",
    Cue.DEFINE: r"called|said to|we (?:call|say)|known as|iff|if and only if",
    Cue.SUPPOSE: r"""let(?!'s| us)|suppos(?:e|ed)|assum(?:e|ed|es|ption)|denot(?:e|ed|es|ing)
        |defin(?:e|ed|es|ition(?= of| is))|introduce|^write|notation(?!,)|hypothesis(?= that)
        |we (?:place|model|posit)|modell?ed|(?:are|is) told|(?:are|is) given(?! by| as| in)""",
    Cue.SET: r"""assuming|supposing|letting|defining|^given|where|such that|satisfying|wherein
        |(?:that|which|to|must) satisf(?:y|ies)|requir(?:e|es|ing)|impos(?:e|es|ing)""",
    Cue.IF: r"""if|when|whenever|provided|as (?:long|soon) as|so long as|until|once|either
        |in (?:the )?case|case(?: \w{1,3}[:.])?
        |subject to|s\. ?t\.?|for (?:all|any|every|each|some|which)|and any""",
    Cue.AT: r"for|at|on|under|while|near|around|about|from|into|in|to",
    Cue.WITH: r"""with|take|taking|set|setting|put|putting|choos(?:e|ing)|pick|fix|consider|use
        |using|given(?! by| as| in)|initiali[sz]e|substitut(?:e|ing)|plug(?:ging)? in""",
    Cue.SOLVE: r"""solv(?:e|es|ing)(?! for| this| it|,)|solutions? (?:of|to)|equations?|conditions?
        |(?:the|an?|this) inequality|constraints?|system|model|line|plane|curve|circle|graph of
        |of (?:the )?(?:form|type)
        |^or|roots? of|assignment|update(?: rule)?|we (?:want|must have|seek)(?! to)
        |(?:choos|chos|pick|select|tun|adjust|scal|normali[sz])\w+ (?:[^\s,]+ ){0,6}so that""",
    Cue.REWRITE: r"""(?:(?:cross-|pre-|post-|left-|right-)?multiply
        |expand|divid|substitut|rearrang|collect|simplif[yi]|cancell?
        |factor(?:i[sz])?|squar(?=ing)|complet(?=ing|e the)|differentiat|integrat(?=ing)|add(?=ing)
        |subtract|plugg?|mov(?=ing)|splitt?|pull|combin|distribut(?=ing)|rewrit|insert|isolat
        |transpos(?=ing)|group(?=ing)|invert(?=ing)|exponentiat|clear(?=ing)|solv(?=ing,)
        |negat(?=ing))(?:e|es|ing)?|both sides|solving(?: this| it)? for|equivalently
        |which (?:can|may) be (?:\w+ )?(?:(?:re)?written|expressed|developed|expanded|simplified)
        |tak(?:e|ing) (?:the )?(?:log\w*|(?:square )?roots?|reciprocals?|transposes?|traces?)""",
    Cue.INFER: r"""then|so(?! far| on| that)|hence|thus|therefore|consequently|finally|since|because
        |giv(?:es|ing)|yield(?:s|ing)?|impl(?:y|ies|ying)|follows?(?! an? | the )|leads? to
        |=>|[⇒⟹∴]|becomes?|shows|means(?! of)|corresponds? to|answer
        |(?:we|to|one) (?:(?!cannot|never|not|might|would)\w+ )?
        (?:gets?|obtains?|conclude|deduce|see|arrive|find|derive)""",
    Cue.AGAIN: r"that is|i\. ?e\.?|in other words|namely|so that",
    Tone.UNIVERSAL: r"for (?:all|any|every|each)|arbitrary|always|identity|in general"
    r"|(?:all|every|each) (?:legendre|chebyshev)",
    Tone.EXACT: r"""exact(?:ly)?(?! (?:the|what|one|on|as|when|how|in|at)\b)
        |(?:no|without) rounding""",
    Tone.WHOLE: r"nearest (?:whole|integer|unit)",
    Tone.STATIONARY: r"""(?:to|equals?|is|be) (?:zero|0)|vanish\w*|stationar\w+|first-order|critical
        |optimality|(?:derivative|gradient) zero""",
    Tone.CONDITION: r"""constrain\w*|conditions?|feasible|sets?|regions?|balls?|spheres?|boundar\w+
        |requir\w+|must|needs?|should|wants?|equations?|events?|cases?|surfaces?|contours?|points?
        |satisf\w+|solutions?|criteri\w+|tests?|rules?|lines?|\w*planes?|curves?|circles?|discs?
        |ellips\w+|margins?|either|otherwise|only|possibl\w+|may|such|where|when|problem
        |optim\w+|m(?:in|ax)im\w+|converge\w*|stable|usually|typically|often|sometimes""",
    Tone.CONSTRAINED: r"subject to|s\. ?t\.?|under the constraints?",
    Tone.UNSOUND: r"""false(?! (?:posi|nega))|wrong(?:ly)?|incorrect(?:ly)?|mistak\w+|fallacy|absurd
        |misconception|invalid|contradict\w*|impossible|(?:no|not a) (?:real )?(?:solution|root)s?
        |extraneous|typo
        |(?:not|n't) (?:hold|true|work|possible|valid|correct)|misprint|(?:this|which|(?<=§)) ?fails
        |untrue|erroneous\w*|flawed|nonsense|bogus|myth|not (?:the case|so)(?=\W*$)
        |(?:common|frequent|typical|classic) (?:error|slip|pitfall|trap)s?|cannot be(?=\W*$)""",
    Tone.SMALL: r"""(?<!not )small|tiny|near(?:by)?|close to|around|taylor|maclaurin|lineari[sz]\w+
        |(?:first|second|third|leading)[- ]order|(?:linear|quadratic) approximation
        |approximating (?:line|quadratic|polynomial)""",
    Tone.LARGE: r"large|big|huge|far from|infinity|not (?:\w+ )?small",
    Tone.EXPANDS: r"taylor|maclaurin|lineari[sz]\w+|series|expansion|approximati\w+",
    Tone.FITS: r"fit(?:s|ted|ting)?|model(?:s|l?ed)?|regress\w*",
    Tone.MATRICES: r"matrices(?! §)|matrix (?:multiplication|products?)",
    Tone.PARTIAL: r"elsewhere|otherwise|(?<=§ )on(?= §)",
    Tone.LOOSE: r"""modulo|mod|congruent|in base|base-\w+|binary notation|gf\(2\)|boolean
        |up to (?:an? )?(?:\w+ )?(?:constants?|terms?|factors?|sign|scal\w+)
        |(?:ignor|dropp|omitt|neglect|absorb|disregard)\w+|leaving out|keeping only|apart from
        |^(?:roughly|loosely|in the limit,)|abuse of notation
        |floating[- ]point (?:gives|arithmetic)|in (?:binary|floating[- ]point)(?=,)|element-?wise
        |integer division|round(?:ing|ed) (?:up|down)|up to rounding|machine precision
        |\w+-digit number|(?:legendre|jacobi) symbol|broadcast\w*""",
}

_CHINESE: dict[Cue | Tone, str] = {
    Cue.DENY: "不是|并非|而非|不能|不一定|未必|以为",
    Cue.ASK: "正确的是|求证|证明|试求|是否|验证|目标是|我们希望",
    Cue.DEFINE: "称为|叫做|称作|当且仅当",
    Cue.SUPPOSE: "假设|假定|设|令|定义|记作|记为|表示为",
    Cue.SET: "其中|给定|使得|满足|已知",
    Cue.IF: "如果|若|当|只要|对于|对任意|对所有|约束",
    Cue.WITH: "取",
    Cue.SOLVE: "求解|解方程|方程|条件|模型",
    Cue.REWRITE: "展开|两边|代入|整理|化简|移项|合并|配方|求导|除以|乘以",
    Cue.INFER: "则|那么|所以|因此|于是|故|从而|可得|得到|得|因为|由于|可知",
    Cue.AGAIN: "即|也就是",
    Tone.UNIVERSAL: "任意|所有|恒",
    Tone.EXACT: "精确|恰好",
    Tone.STATIONARY: "为零|为0|等于零|驻点",
    Tone.CONDITION: "约束|条件|集合|区域|方程|边界|满足|需要|必须|要求|情况",
    Tone.CONSTRAINED: "约束",
    Tone.SMALL: "[很较够]小|附近|泰勒|[一二三]阶近似",
    Tone.LARGE: "[很较够]大",
    Tone.EXPANDS: "泰勒|近似",
    Tone.FITS: "拟合|模型|回归",
    Tone.UNSOUND: "[❌✗✘]|错误|错的|不成立|矛盾|不正确|无解",
    Tone.LOOSE: "忽略|省略|进制|同余",
}


def spoken(english: str, chinese: str = "") -> str:
    """Whole English words, which may run over lines of the table, or Chinese characters."""
    words = re.sub(r"\n\s*", "", english).replace("\\ ", " ")
    return rf"(?<![a-z'-])(?:{words})(?![a-z-])" + (f"|{chinese}" if chinese else "")


def _pattern(kind: Cue | Tone) -> str:
    return spoken(_ENGLISH[kind], _CHINESE.get(kind, ""))


# At one place the longer phrases must win: "for all" and "for which" over "for".
_ORDER = (Cue.AGAIN, Cue.DEFINE, Cue.ASK, Cue.DENY, Cue.SUPPOSE, Cue.SET, Cue.IF, Cue.INFER)
CUES = re.compile(
    "|".join(
        f"(?P<{cue.name}>{_pattern(cue)})"
        for cue in (*_ORDER, Cue.REWRITE, Cue.SOLVE, Cue.WITH, Cue.AT)
    )
)
TONES = {tone: re.compile(_pattern(tone)) for tone in Tone if tone in _ENGLISH}
AND = re.compile(rf"(?:[\s,，、§]|{spoken('and|or|also', '和|且|与|及|或')})*")
CONCLUDES = re.compile(
    spoken("then|so|hence|thus|therefore|consequently", "则|那么|所以|因此|于是|故")
)
QUANTITY_FOLLOWS = re.compile(spoken("exceeds?|than|below|above|beyond|reach") + " $")
THEOREM = re.compile(r"(?:theorem|lemma|proposition|corollary|claim)\b[^a-z]|定理|引理|命题")
NEW_EXAMPLE = re.compile(r"(?:example|problem|exercise|question) \d|例\s*\d")
NEW_START = re.compile(spoken("now|next|instead", "现在"))
GEOMETRY = re.compile(
    spoken(
        "triangles?(?! ineq)|quadrilateral|trapezoid(?! rule)|parallelogram|rectangle"
        "|rhombus|hexagon|(?:line )?segments?|chord|circumcircle|hypotenuse|bisector|midpoint of",
        "三角形|四边形|线段",
    )
)
LATE_REASON = re.compile(r"(?:here,? )?we (?:have )?used|(?:this|the \w+ (?:step|equality)) uses")
WITHDRAWS = re.compile(
    spoken(
        r"""(?:drop|remove|relax|lift|abandon|forget) (?:\w+ ){0,2}(?:assumption|hypothes[ie]s)s?
        |no longer (?:assume|suppose|require)|^in the general case
        |(?:suppose|assume) (?:the )?(?:opposite|contrary|otherwise|not)""",
        "去掉.{0,6}(?:假设|条件)|不再假设",
    )
)
EXISTS = re.compile(spoken(r"there (?:\w+ )?(?:exists?|is|are)", "存在"))
OTHERWISE = re.compile(spoken("otherwise|else", "否则"))
CASE_LABEL = re.compile(r"[\s*_]*case \w{1,3}\b[^a-z]*$|情[况形]")
QUIZ = re.compile(
    spoken(
        r"(?:select|circle|choose|mark|tick|pick) (?:all|each|one|the (?:correct|right|best|true))",
        "选择|判断下列",
    )
)
UP_TO_A_VERB = re.compile(r"(?:[ ,]|\w+ly\b|always|in general|enough|sufficient|allow\w* us)*")
"""What may stand between a denial and the inference that it denies."""
COUNTERFACTUAL = re.compile(" (?:would|might) ")
OPERATORS = {
    "*": re.compile(spoken("convolutions?", "卷积")),
    r"\times": re.compile("cross product"),
}
"""Beside these words the sign is no ordinary product."""
NEGATION = re.compile(spoken(r"not|\w+n't|cannot|never|without", "不"))
NEAR = re.compile(spoken("near|around|about|close to") + " $")
SMALL_FORMULA = re.compile(r"small (?:values of )?§|§ (?:is )?(?:\w+ )?small")
SCALE_PARAMETER = re.compile(spoken("scale", "尺度"))
METHODS = {
    "least squares": re.compile(spoken("least[- ]squares?|ols|lse", "最小二乘")),
    "other": re.compile(
        spoken(
            r"ridge|lasso|regulari\w+|penal\w+|weighted|generali[sz]ed|prior|logistic"
            r"|subject to|constrain\w+|other than|(?:\w+-\w+|partial|total|nonlinear|robust) least",
            "岭|正则",
        )
    ),
}
AVERAGES = re.compile(spoken("expect(?:ation|ed)|(?:un)?biased|variance|estimator", "期望|方差"))
ROW_VECTORS = re.compile(spoken("vectors (?:are|as) rows?|row vectors?", "行向量"))
OPERATOR_NORM = re.compile(
    spoken("(?:spectral|operator|induced) norms?|largest singular value", "谱范数|算子范数")
)
IMPLICIT = re.compile(spoken(r"implicit(?:ly| differentiation)", "隐函数"))
EINSTEIN = re.compile(
    spoken(
        r"einstein(?:'s)? (?:notation|summation|convention)|summation convention"
        "|repeated indices are summed|sum over repeated indices",
        "爱因斯坦求和",
    )
)
QUANTIFIER = re.compile(spoken("for (?:all|any|every|each)|and any", "对任意|对所有"))
LAYOUT = re.compile(spoken("(numerator|denominator)[- ]layout"))
AS_ROWS = re.compile(spoken("row by row|as (?:the |its )?rows|rows? of", "按行"))
LIST_FOLLOWS = re.compile(spoken("the following|as follows", "如下|以下"))
OPTION = re.compile(r"\(?[a-e]\)[ .]*§|[a-e][.．、] ?§")
NEXT_OPTION = re.compile(r"(?<![a-z.])[a-e][.．] ?$")
LOG_BASES = {
    re.compile(spoken(r"natural log\w*|log\w* (?:\w+ ){0,2}natural", "自然对数")): None,
    re.compile(spoken(r"log\w* (?:\w+ ){0,3}base (?:2|two)|base-2 log\w*")): 2,
    re.compile(spoken(r"log\w* (?:\w+ ){0,3}base (?:10|ten)|base-10 log\w*")): 10,
}
RELATIVE = re.compile(
    spoken(r"(?:that|which|who) (?:[^\s,]+ ){0,3}(?:is|are|was|do|does|can)") + " $"
)
OR = re.compile(rf"[\s,，]*(?:{spoken('or', '或者?')})\s*")
ASSERTS = re.compile(
    r"(?:[ ,§]|and|real|square|(?:number|scalar|vector|integer)s?|matrix|matrices)+"
    + spoken("(?:we|one) ha(?:ve|s)|(?:it|there) holds")
)
"""After "for all x", these words end the clause as a comma would."""
SETS_IT_TO_ZERO = re.compile(
    spoken(
        r"""(?:sett?|putt?|equat)(?:e|ing)? (?:this|it|that|the (?:derivative|gradient))
        (?: equal)? to (?:zero|0|§)"""
    )
)
AND_A_NOUN = re.compile(
    r",? and (?:an? )?(?!we |it |thus |hence |so |large |small )(?:[a-z-]+ ){1,2}"
)
NEW_CLAUSE = re.compile(rf"[;；:：]|{spoken('and|but|while|whereas', '但|而')}")
