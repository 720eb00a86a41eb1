"""The words that say what a symbol is, as data: traits, signs, shapes, and what we cannot use."""

import re

from derivations.meaning.cues import spoken
from derivations.meaning.entries import Array
from derivations.terms.nodes import Function, Trait


def words(english: str, chinese: str = "") -> re.Pattern[str]:
    return re.compile(spoken(english, chinese))


_ALONE = r"(?= (?:§ )?matri| \(|$|,| and| with)"

EQUATIONS = {
    words("orthonormal columns"): (Array.MATRIX, r"A^\top A = I"),
    words("orthonormal rows"): (Array.MATRIX, r"A A^\top = I"),
    words("(?:skew|anti)-?symmetric", "反对称"): (Array.SQUARE, r"A^\top = -A"),
    words("idempotent", "幂等"): (Array.SQUARE, "A A = A"),
    words("unit vectors?|unit (?:length|norm)", "单位向量"): (Array.VECTOR, r"A^\top A = 1"),
    words("positive determinant"): (Array.SQUARE, r"\det A > 0"),
}
"""What the words say of a subject `A`."""

TRAITS = {
    words("positive[- ]semi-? ?definite|psd|(?:covariance|gram) matrix", "半正定"): (
        Trait.POSITIVE_SEMIDEFINITE
    ),
    words("(?:strictly )?positive[- ]definite|spd|precision matrix", "正定"): (
        Trait.POSITIVE_DEFINITE
    ),
    words("symmetric", "(?<!非)对称"): Trait.SYMMETRIC,
    words("invertible|non-?singular", "可逆|非奇异"): Trait.INVERTIBLE,
    words("full column rank|(?:linearly )?independent columns", "列满秩"): Trait.FULL_COLUMN_RANK,
    words(f"orthogonal{_ALONE}|orthonormal(?= matri| basis)", "正交矩阵"): Trait.ORTHOGONAL,
    words(
        f"(?<!block )(?<!unit )(?<!zero )(?<!positive )diagonal{_ALONE}", "(?<!分块)对角矩阵"
    ): Trait.DIAGONAL,
    words("integers?|(?:whole|natural) numbers?|counts?|index|indices", "整数"): Trait.INTEGER,
}
SIGNS = {
    words("non-?negative", "非负"): r"\ge",
    words("non-?positive", "非正"): r"\le",
    words("non-?zero|not (?:the )?zero(?: vector)?", "非零"): r"\ne",
    words("(?:strictly )?positive", "正(?=[数实整的])"): ">",
    words("(?:strictly )?negative(?![- ](?:semi|definite|log|gradient))", "负(?=[数实整的])"): "<",
}
ARRAYS = {
    words("square matri(?:x|ces)", "(?:§ ?阶)?方阵"): Array.SQUARE,
    words("matri(?:x|ces)", "矩阵"): Array.MATRIX,
    words("(?:column )?vectors?", "向量"): Array.VECTOR,
    words("real(?:s|-valued)?|numbers?|scalars?|constants?", "实数|标量|常数"): Array.SCALAR,
}
SPECIAL = {
    words("legendre polynomials?", "勒让德多项式"): Function.LEGENDRE,
    words("chebyshev polynomials?(?! of the second)", "切比雪夫多项式"): Function.CHEBYSHEV,
}
FAMILIES = {
    Function.LEGENDRE: (words("legendre (?:polynomials?|basis|features?)", "勒让德"), ("P", "L")),
    Function.CHEBYSHEV: (words("chebyshev polynomials?(?! of the second)"), ("T",)),
}
"""The words that name a family, and the letters that it then goes by."""
RESCALED = words(
    r"shifted|associated|monic|(?:re)?scal\w+|\w*normal\w*|proportional|multiples?|up to"
    "|unit interval|gram-schmidt|not|unlike|like|similar|analog\\w+|combinations?",
    "归一|连带|首一",
)
"""With these words, the polynomials that are written may not be the usual ones."""
ANOTHER_SUBJECT = words(
    r"(?:the|their|its)(?! first| \w+ one| recur| three-term| orthogonality| following)"
)
BASIS = words(
    "(?:standard|canonical) (?:basis|unit) vectors?|standard basis|columns? of the identity",
    "标准基",
)
CUSTOMARY = words(r"identity|unit(?= matri|$)|euler\w*|kronecker\w*|base|circle", "单位|自然")
NONCOMMUTING = words(
    r"operators?|rotations?|linear (?:maps?|transformations?)|elements of a (?:\w+ )?(?:group|ring)"
)
SET = re.compile(r"^(?:be|is|are) (?:an? |two |any |finite )*(?:sub)?sets?\b|[是为]集合")
COMPLEX = words("complex", "复[数矩向]")
WIDENS = words(
    "(?:general|arbitrary) (?:square )?matri(?:x|ces)"
    "|(?:not (?:necessarily )?|non-?)(?:symmetric|orthogonal|diagonal|positive)"
)
GENERAL = words("any|arbitrary|general|real", "任意|实数")
FUNCTION = words("functions?|(?:twice )?differentiable|smooth", "函数|可微")
LINES = re.compile(r"(row|column)s? (?:are |given by )?§")
DENIAL = re.compile(
    r"\b(?:not|never|non-(?!zero|neg|pos|sing))(?! ?(?:the )?zero)|不"
    r"|\b(?:similar|former|latter|truncated|discrete|almost|nearly)\b"
    r"|with positive (?!det|def|entr|diag)"
)
"""With these the traits that the phrase names are not simply those of its subject."""

FILLER = words(
    """an?|the|any|all|every|each|some|two|three|and|or|both|of|with|be|is|are|ha(?:ve|s|ving)|also
    |arbitrary|fixed|given|known|unknown|general|generic|square|finite|entries|variables?|common
    |same|data|design|weights?|features?|inputs?|whose|that|real|mutually|identically|distributed
    |denotes?|samples?|drawn""",
    "是|为|一个|的|任意|都|均|且|和|对于|设",
)
RESTRICTIVE = words(
    r"""project\w+|\w*triangular|stochastic matrix|unit|normali[sz]ed|standardi[sz]ed|eigen\w*|such
    |cent(?:e?red|ering)|orthonormal|orthogonal|perpendicular|parallel|convex|concave|probabilit\w+
    |distribution|density|solutions?|minimi[sz]er|maximi[sz]er|optim(?:al|um)|roots?|inverse|rank
    |pseudo-?inverse|satisf\w+|one-hot|binary|indicators?|prime|coprime|even|odd|distinct|complex
    |commut\w+|uncorrelated|unbiased|rotation|permutation|hessian|kernel|covariance$
    |sorted|ordered|at (?:least|most)|sum to""",
    "投影|单位|特征[值向]|概率|最优|解|满足|复数",
)
"""They may narrow the range of the symbol."""

DEPENDENT = words(
    r"""means?|averages?|variances?|covariances?|deviations?|residuals?|estimat\w+|gradient|labels?
    |derivative|predict\w+|fitted|errors?|sum|total|product|ratio|length|angle|area|value of|norm
    |noise|side|radius""",
    "均值|方差|残差|估计|梯度|标签|预测|误差",
)
"""They may make the symbol a function of others."""
