"""Commands that documents use without defining them: those of common packages, and shorthands."""

from derivations.documents.definitions import Macro, command, form, paired_delimiter


def _forms(*calls: tuple[str, str]) -> Macro:
    """Each way of calling may also take a star, which changes only the layout."""
    return tuple(form(star + signature, body) for star in ("*", "") for signature, body in calls)


def _derivative(d: str, *mixed: tuple[str, str]) -> Macro:
    return _forms(
        ("[{{", rf"\frac{{{d}^{{#1}} #2}}{{{d} #3^{{#1}}}}"),
        ("[m", rf"\frac{{{d}^{{#1}}}}{{{d} #2^{{#1}}}}"),
        *mixed,
        ("{{", rf"\frac{{{d} #1}}{{{d} #2}}"),
        ("m", rf"\frac{{{d}}}{{{d} #1}}"),
    )


def _matrix(name: str) -> str:
    return rf"\begin{{{name}}} #1 \end{{{name}}}"


_ROUND, _SQUARE = r"\left( #1 \right)", r"\left[ #1 \right]"
_CURLY, _BARS = r"\left\{ #1 \right\}", r"\left| #1 \right|"

_BY_NAMES: dict[str, Macro] = {
    "norm": paired_delimiter(r"\|", r"\|"),
    "abs absolutevalue": paired_delimiter("|", "|"),
    "floor": paired_delimiter(r"\lfloor", r"\rfloor"),
    "ceil": paired_delimiter(r"\lceil", r"\rceil"),
    "dv derivative odv": _derivative("d"),
    "pdv partialderivative pderivative": _derivative(
        r"\partial", ("{{{", r"\frac{\partial^2 #1}{\partial #2 \partial #3}")
    ),
    "dd differential": _forms(
        ("[{", r"\mathrm{d}^{#1} #2"), ("{", r"\mathrm{d} #1"), ("", r"\mathrm{d}")
    ),
    # With two groups it is siunitx's number and unit.
    "qty quantity": _forms(
        ("{{", r"#1 \text{#2}"), ("(", _ROUND), ("[", _SQUARE), ("|", _BARS), ("{", _CURLY)
    ),
    "SI": _forms(("[{{", r"#2 \text{ #3}"), ("{{", r"#1 \text{ #2}")),
    "num": _forms(("[{", "#2"), ("{", "#1")),
    "pqty": _forms(("m", _ROUND)),
    "bqty": _forms(("m", _SQUARE)),
    "Bqty": _forms(("m", _CURLY)),
    "vqty": _forms(("m", _BARS)),
    "mqty": _forms(
        ("(", _matrix("pmatrix")),
        ("[", _matrix("bmatrix")),
        ("|", _matrix("vmatrix")),
        ("{", _matrix("matrix")),
    ),
    "pmqty": _forms(("m", _matrix("pmatrix"))),
    "bmqty": _forms(("m", _matrix("bmatrix"))),
    "vmqty mdet": _forms(("m", _matrix("vmatrix"))),
    "vb vectorbold": _forms(("m", r"\mathbf{#1}")),
    "va vectorarrow": _forms(("m", r"\vec{#1}")),
    "vu vectorunit": _forms(("m", r"\hat{\mathbf{#1}}")),
    "vdot dotproduct": command(r"\cdot"),
    "cross crossproduct": command(r"\times"),
    "grad gradient": command(r"\nabla"),
    "laplacian": command(r"\nabla^2"),
    "ip innerproduct": _forms(("{{", r"\langle #1, #2 \rangle")),
    "comm commutator": _forms(("mm", r"\left( (#1)(#2) - (#2)(#1) \right)")),
    "acomm anticommutator": _forms(("mm", r"\left( (#1)(#2) + (#2)(#1) \right)")),
    "eval evaluated": _forms(("{", r"\left. #1 \right|")),
    "order": _forms(("{", r"\mathcal{O}\left( #1 \right)")),
    "flatfrac": command("{#1}/{#2}", 2),
    "qq qqtext": _forms(("m", r"\quad \text{#1} \quad")),
    "qc qcomma": command(r", \quad"),
    "tr Tr trace Trace": command(r"\operatorname{tr}"),
    "E": command(r"\mathbb{E}"),
    "mathds mathbbm": command(r"\mathbb"),
    "ensuremath": command("#1", 1),
    "mathchoice": command("{#1}", 4),
    "xspace protect relax pause": command(""),
    # Beamer's overlays. `\only` is left unread, since it may swap one value for another.
    "alert structure uncover visible": _forms(("<{", "#2"), ("{", "#1")),
    "onslide": _forms(("<{", "#2"), ("<", "")),
    # Layout. An option that stayed behind would be read as a factor in brackets.
    "displaybreak allowdisplaybreaks pagebreak nopagebreak": _forms(("[", ""), ("", "")),
    "linebreak nolinebreak MoveEqLeft": _forms(("[", ""), ("", "")),
    "IEEEnonumber IEEEyesnumber IEEEyessubnumber": command(""),
    "smash": _forms(("[m", "{#2}"), ("m", "{#1}")),
    "cfrac": _forms(("[", r"\frac"), ("", r"\frac")),
    "Aboxed": command("#1", 1),
    "bbox": _forms(("[m", "{#2}"), ("m", "{#1}")),
    "class cssId style htmlClass htmlId htmlStyle href": command("{#2}", 2),
    "xlongequal": _forms(("[m", r"\overset{#2}{=}"), ("m", r"\overset{#1}{=}")),
    "xRightarrow": _forms(("[m", r"\overset{#1 #2}{\implies}"), ("m", r"\overset{#1}{\implies}")),
    "xLeftrightarrow": _forms(("[m", r"\overset{#1 #2}{\iff}"), ("m", r"\overset{#1}{\iff}")),
    # Displays that differ from `align` only in how they are set.
    "begin{dmath} begin{dmath*}": _forms(("[", r"\begin{align}"), ("", r"\begin{align}")),
    "begin{empheq} begin{IEEEeqnarray} begin{IEEEeqnarray*} begin{xalignat} begin{xalignat*}": (
        _forms(("[{", r"\begin{align}"), ("{", r"\begin{align}"))
    ),
    **{
        f"end{{{name}}} end{{{name}*}}": command(r"\end{align}")
        for name in ("dmath", "empheq", "IEEEeqnarray", "xalignat")
    },
    "eqalign": _forms(("{", _matrix("aligned"))),
    **{f"{field} {field}{field}": command(rf"\mathbb{{{field}}}") for field in "RNZQC"},
    **{name: command(rf"\operatorname*{{{name}}}") for name in ("argmin", "argmax")},
    **{
        name: command(rf"\operatorname{{{name}}}")
        for name in ("rank", "diag", "sign", "sgn", "erf", "Var", "Cov")
    },
    **{
        f"q{word}": command(rf"\quad \text{{{word}}} \quad")
        for word in ("if", "then", "else", "otherwise", "and", "or", "for", "since", "let")
    },
}

STANDARD_MACROS = {
    f"\\{name}": macro for names, macro in _BY_NAMES.items() for name in names.split()
}
