"""The commands that the lexer knows, as data. Each spelling maps to one canonical sign."""

from derivations.notation.syntax import Face


def _spelt(table: dict[str, str]) -> dict[str, str]:
    return {
        spelling: sign for sign, others in table.items() for spelling in (sign, *others.split())
    }


_GREEK = [
    "alpha",
    "α",
    "beta",
    "β",
    "gamma",
    "γ",
    "delta",
    "δ",
    "epsilon",
    "ϵ",
    "varepsilon",
    "ε",
    "zeta",
    "ζ",
    "eta",
    "η",
    "theta",
    "θ",
    "vartheta",
    "ϑ",
    "iota",
    "ι",
    "kappa",
    "κ",
    "lambda",
    "λ",
    "mu",
    "μ",
    "nu",
    "ν",
    "xi",
    "ξ",
    "pi",
    "π",
    "rho",
    "ρ",
    "varrho",
    "ϱ",
    "sigma",
    "σ",
    "varsigma",
    "ς",
    "tau",
    "τ",
    "upsilon",
    "υ",
    "phi",
    "ϕ",
    "varphi",
    "φ",
    "chi",
    "χ",
    "psi",
    "ψ",
    "omega",
    "ω",
    "Gamma",
    "Γ",
    "Delta",
    "Δ",
    "Theta",
    "Θ",
    "Lambda",
    "Λ",
    "Xi",
    "Ξ",
    "Pi",
    "Π",
    "Sigma",
    "Σ",
    "Upsilon",
    "Υ",
    "Phi",
    "Φ",
    "Psi",
    "Ψ",
    "Omega",
    "Ω",
    "ell",
    "ℓ",
    "hbar",
    "ℏ",
    "varpi",
    "ϖ",
]
LETTERS = _spelt({f"\\{name}": char for name, char in zip(_GREEK[::2], _GREEK[1::2], strict=True)})
LETTERS |= {"ε": r"\epsilon", r"\varepsilon": r"\epsilon", "µ": r"\mu", "φ": r"\phi"}
LETTERS |= {rf"\var{name}": rf"\{name}" for name in _GREEK[::2] if name[0].isupper()}

RELATIONS = _spelt(
    {
        "=": r"＝ == \eq",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq \eqdef ≔ ≜",
        "=:": r"\eqqcolon",
        r"\equiv": "≡",
        r"\leftarrow": r"\gets \longleftarrow ←",
        r"\ne": r"\neq ≠",
        "<": r"\lt ＜",
        ">": r"\gt ＞",
        r"\le": r"\leq \leqslant \leqq ≤ ⩽ <=",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾ >=",
        r"\approx": r"≈ \simeq ≃ \approxeq",
        r"\sim": "∼",
        r"\propto": "∝",
        r"\in": "∈",
        r"\notin": "∉",
        r"\subset": r"\subseteq \subsetneq ⊂ ⊆",
        r"\supset": r"\supseteq ⊃ ⊇",
        r"\succ": "≻",
        r"\succeq": r"\succcurlyeq ⪰",
        r"\prec": "≺",
        r"\preceq": r"\preccurlyeq ⪯",
        r"\ll": "≪ <<",
        r"\gg": "≫ >>",
        r"\lesssim": "",
        r"\gtrsim": "",
        r"\cong": "≅",
        r"\parallel": "",
        r"\to": r"\rightarrow \longrightarrow → \mapsto ↦ \downarrow \uparrow \searrow \nearrow ->",
    }
)
NEGATED = {"=": r"\ne", r"\in": r"\notin", "<": r"\ge", ">": r"\le"}
CONNECTIVES = _spelt(
    {
        r"\implies": r"=> ==> \Rightarrow \Longrightarrow ⇒ ⟹ \therefore ∴",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow"
        " ⇔ ⟺ <=> <==>",
        r"\impliedby": r"\Leftarrow \Longleftarrow ⇐ ⟸",
    }
)
SPOKEN = {
    spelling: words
    for words, spellings in {
        "for all": r"\forall ∀",
        "for some": r"\exists ∃",
        "and": r"\land \wedge ∧",
        "or": r"\lor \vee ∨",
        "since": r"\because ∵",
        "which does not imply": r"\nRightarrow \nLeftrightarrow ⇏ ⇎",
    }.items()
    for spelling in spellings.split()
}
SIGNS = _spelt(
    {
        "+": "＋",
        "-": "− – ‐ －",
        r"\pm": "±",
        r"\mp": "∓",
        r"\cup": "∪",
        r"\cap": "∩",
        r"\setminus": r"\backslash ∖",
        r"\oplus": "⊕",
    }
)
OPERATORS = _spelt(
    {
        r"\cdot": r"· ⋅ ∙ \bullet \cdotp \centerdot",
        r"\times": "×",
        "*": r"\ast ∗ \star ⋆",
        "/": "∕",
        r"\div": "÷",
        r"\odot": "⊙",
        r"\circ": "∘",
        r"\otimes": "⊗",
        r"\mod": r"\pmod",
        r"\bmod": "",
    }
)
MARKS = _spelt(
    {
        r"\sum": "∑",
        r"\prod": "∏",
        r"\int": "∫",
        r"\iint": r"\iiint \oint",
        r"\bigcup": r"\bigcap",
        r"\partial": "∂",
        r"\nabla": r"∇ \triangledown \bigtriangledown",
        r"\infty": "∞",
        r"\top": r"\intercal ⊤ ⊺",
        r"\dagger": "†",
        r"\perp": r"\bot ⊥",
        r"\prime": "",
        r"\dots": r"\ldots \cdots \vdots \ddots \dotsb \dotsc \dotsm … ⋯ ...",
        r"\emptyset": r"\varnothing ∅",
        r"\angle": r"∠ \triangle △",
        r"\#": "",
        r"\$": "",
        r"\neg": r"\lnot ¬",
        "?": "",
    }
)
POSTFIXES = _spelt({"'": "′ ’", "!": "", "%": r"\%"})
SEPARATORS = _spelt({",": "，", ";": "；", ":": r"\colon ：", "|": r"\mid ∣", ".": "。"})
OPENING = _spelt(
    {
        "(": r"\lparen （",
        "[": r"\lbrack",
        r"\{": r"\lbrace",
        r"\langle": "⟨",
        r"\lfloor": "⌊",
        r"\lceil": "⌈",
        r"\llbracket": "⟦",
        r"\lvert": "",
        r"\lVert": "",
    }
)
CLOSING = _spelt(
    {
        ")": r"\rparen ）",
        "]": r"\rbrack",
        r"\}": r"\rbrace",
        r"\rangle": "⟩",
        r"\rfloor": "⌋",
        r"\rceil": "⌉",
        r"\rrbracket": "⟧",
        r"\rvert": "",
        r"\rVert": "",
    }
)
BARS = _spelt({"|": r"\vert", r"\|": r"\Vert ‖ ∥ ||"})
SIZES = {
    f"\\{size}{side}": side
    for size in ("big", "Big", "bigg", "Bigg")
    for side in ("", "l", "r", "m")
} | {r"\left": "l", r"\right": "r", r"\middle": "m", r"\mleft": "l", r"\mright": "r"}

FACES = {
    spelling: face
    for face, spellings in {
        Face.PLAIN: r"\mathit \mathnormal \it",
        Face.UPRIGHT: r"\mathrm \mathsf \mathtt \operatorname \mathop \rm \sf \tt",
        Face.BOLD: r"\mathbf \boldsymbol \bm \pmb \symbf \mathbfit \bold \bf \vec",
        Face.SCRIPT: r"\mathcal \mathscr \mathfrak \cal",
        Face.DOUBLE: r"\mathbb \mathds \mathbbm \Bbb",
    }.items()
    for spelling in spellings.split()
}
FACE_SWITCHES = frozenset([r"\it", r"\rm", r"\sf", r"\tt", r"\bf", r"\cal"])
TEXTS = frozenset(
    [
        r"\text",
        r"\textrm",
        r"\textit",
        r"\textbf",
        r"\textsf",
        r"\texttt",
        r"\textnormal",
        r"\textup",
        r"\textsc",
        r"\mbox",
        r"\hbox",
        r"\emph",
        r"\intertext",
        r"\shortintertext",
    ]
)
ACCENTS = _spelt(
    {
        r"\hat": r"\widehat",
        r"\bar": r"\overline",
        r"\tilde": r"\widetilde",
        r"\dot": "",
        r"\ddot": "",
        r"\check": r"\breve",
        r"\underline": r"\underbar",
        r"\overrightarrow": "",
        r"\overleftarrow": "",
    }
)
FRACTIONS = _spelt(
    {r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac", r"\binom": r"\dbinom \tbinom"}
)

UNSEEN = frozenset(
    [
        r"\,",
        r"\;",
        r"\:",
        r"\!",
        r"\>",
        r"\/",
        r"~",
        r"\displaystyle",
        r"\textstyle",
        r"\scriptstyle",
        r"\scriptscriptstyle",
        r"\limits",
        r"\nolimits",
        r"\nonumber",
        r"\notag",
        r"\thinspace",
        r"\enspace",
        r"\medspace",
        r"\thickspace",
        r"\negthinspace",
        r"\hline",
        r"\allowbreak",
        r"\small",
        r"\footnotesize",
        r"\scriptsize",
        r"\tiny",
        r"\normalsize",
        r"\large",
        r"\Large",
        r"\pause",
        r"\footnotemark",
        r"\qed",
        r"\qedhere",
        r"\square",
        r"\blacksquare",
        r"\Box",
        r"\checkmark",
        r"\strut",
        r"\mathstrut",
        r"\boldmath",
        r"\relax",
        r"\nobreak",
        r"\displaybreak",
        r"\space",
    ]
)
BOXES = (r"\square", r"\Box")
"""At the end of a line they end a proof. Elsewhere they are blanks to fill in."""
UNSEEN_WITH_ARGUMENT = frozenset(
    [
        r"\label",
        r"\footnote",
        r"\tag",
        r"\phantom",
        r"\hphantom",
        r"\vphantom",
        r"\hspace",
        r"\vspace",
        r"\color",
        r"\cline",
        r"\eqref",
        r"\ref",
    ]
)
WRAPPERS = frozenset(
    [
        r"\boxed",
        r"\fbox",
        r"\underbrace",
        r"\overbrace",
        r"\cancel",
        r"\bcancel",
        r"\xcancel",
        r"\smash",
        r"\mathclap",
        r"\mathllap",
        r"\mathrlap",
        r"\ensuremath",
        r"\mathrel",
        r"\mathbin",
        r"\mathord",
        r"\lefteqn",
        r"\shoveleft",
        r"\shoveright",
    ]
)
GRIDS = {
    "matrix": ("", ""),
    "smallmatrix": ("", ""),
    "array": ("", ""),
    "pmatrix": ("(", ")"),
    "psmallmatrix": ("(", ")"),
    "bmatrix": ("[", "]"),
    "bsmallmatrix": ("[", "]"),
    "Bmatrix": ("[", "]"),
    "vmatrix": (r"\lvert", r"\rvert"),
    "Vmatrix": (r"\lVert", r"\rVert"),
}
CASES = frozenset(("cases", "dcases", "rcases"))
ROWS = frozenset(
    [
        "align",
        "aligned",
        "alignat",
        "alignedat",
        "flalign",
        "split",
        "gather",
        "gathered",
        "multline",
        "multlined",
        "eqnarray",
        "equation",
        "displaymath",
        "math",
        "subequations",
    ]
)

FUNCTIONS = frozenset(
    [
        "sin",
        "cos",
        "tan",
        "cot",
        "sec",
        "csc",
        "arcsin",
        "arccos",
        "arctan",
        "sinh",
        "cosh",
        "tanh",
        "coth",
        "exp",
        "ln",
        "log",
        "lg",
        "det",
        "tr",
        "Tr",
        "trace",
        "rank",
        "diag",
        "sign",
        "sgn",
        "erf",
        "min",
        "max",
        "argmin",
        "argmax",
        "arg",
        "sup",
        "inf",
        "lim",
        "limsup",
        "liminf",
        "Pr",
        "dim",
        "ker",
        "gcd",
        "lcm",
        "deg",
        "Re",
        "Im",
        "Var",
        "var",
        "Cov",
        "cov",
        "Corr",
        "softmax",
    ]
)
"""Read as one word with or without a backslash."""

ABBREVIATIONS = frozenset(
    [
        "SE",
        "SD",
        "RSS",
        "SSE",
        "SSR",
        "SST",
        "TSS",
        "ESS",
        "MSE",
        "MAE",
        "RMSE",
        "AIC",
        "BIC",
        "ELBO",
        "MLE",
        "MAP",
        "OLS",
    ]
)
CONNECTING_WORDS = frozenset(
    {
        "all",
        "and",
        "or",
        "if",
        "for",
        "where",
        "with",
        "when",
        "whenever",
        "then",
        "so",
        "since",
        "otherwise",
        "else",
        "s.t.",
        "s.t",
        "i.e.",
        "e.g.",
        "hence",
        "thus",
        "because",
        "as",
        "iff",
        "given",
        "while",
    }
)
