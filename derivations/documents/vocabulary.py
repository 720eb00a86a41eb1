"""Names that LaTeX and the dialects of Markdown share."""

MATH_ENVIRONMENT = (
    r"(?:equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|math|dmath"
    r"|IEEEeqnarray|empheq|xalignat"
    r"|aligned|alignedat|gathered|split|array|cases|[pbBvV]?matrix)\*?"
)

REFERENCE = r"\\(?:eqref|ref|[cC]ref|autoref|labelcref)\*?\{(?P<labels>[^{}]*)\}"

_THEOREMS = {
    "theorem": "thm theo 定理",
    "lemma": "lem 引理",
    "corollary": "cor 推论",
    "proposition": "prp prop 命题",
    "conjecture": "cnj conj",
    "claim": "",
    "fact": "",
    "property": "性质",
    "definition": "def defn dfn defi 定义",
    "notation": "",
    "assumption": "hypothesis axiom 假设",
    "example": "exm 例",
    "exercise": "exr 习题 练习",
    "problem": "prob",
    "question": "",
    "solution": "sol soln answer 解",
    "proof": "prf 证明",
    "remark": "rem rmk 注",
    "algorithm": "alg algorithmic",
}
_KINDS = {name: kind for kind, names in _THEOREMS.items() for name in (kind, *names.split())}


def theorem_kind(name: str) -> str:
    """The full name of a theorem-like block, or the empty string for any other."""
    return _KINDS.get(name.strip().rstrip("*").lower(), "")


def references(labels: str) -> str:
    """The one spelling of a reference, for each of some labels separated by commas."""
    return ", ".join(rf"\eqref{{{label.strip()}}}" for label in labels.split(","))
