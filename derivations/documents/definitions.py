"""What a macro is, and the ways in which TeX defines one."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product

from derivations.documents.cursor import Cursor, Read
from derivations.documents.vocabulary import theorem_kind

Parameter = Callable[[Cursor], Read | None]

_PARAMETERS: dict[str, Parameter] = {
    "m": Cursor.argument,
    "{": Cursor.group,
    "[": lambda cursor: cursor.group("["),
    "(": lambda cursor: cursor.group("("),
    "|": lambda cursor: (bar := cursor.literal("|")) and bar[1].until("|"),
    "<": lambda cursor: (angle := cursor.literal("<")) and angle[1].until(">"),
}


@dataclass(frozen=True)
class Form:
    """One way to call a macro. In `body`, `#1` is what the first parameter read."""

    parameters: tuple[Parameter, ...]
    body: str
    prefix: str = ""
    """What must follow the name, such as a star."""
    final: bool = False
    """Whether the body is a command of LaTeX itself, whatever the author later makes of it."""


Macro = tuple[Form, ...]
"""The first form that fits a call is used."""

Macros = Mapping[str, Macro]
"""By the text of the call: `\\norm`, or `\\begin{name}` for an environment."""

Definition = tuple[dict[str, Macro], Cursor]


def form(signature: str, body: str) -> Form:
    """In a signature `m` is any argument, a bracket is a group in it, and `*` is a star."""
    kinds = signature.removeprefix("*")
    return Form(tuple(_PARAMETERS[kind] for kind in kinds), body, "*" * (kinds != signature))


def command(body: str, count: int = 0, default: str | None = None) -> Macro:
    """What `\\newcommand{\\name}[count][default]{body}` defines."""
    if default is None:
        return (form("m" * count, body),)
    return _with_defaults(body, [default, *[None] * (count - 1)])


def _with_defaults(body: str, defaults: list[str | None]) -> Macro:
    """One form for each choice of optional arguments; a mandatory one has no default."""

    def omitted(default: str) -> Parameter:
        def read(cursor: Cursor) -> Read:
            return cursor.supplying(default), cursor

        return read

    choices = [
        [_PARAMETERS["m"]] if default is None else [_PARAMETERS["["], omitted(default)]
        for default in defaults
    ]
    return tuple(Form(parameters, body) for parameters in product(*choices))


def _name(cursor: Cursor) -> tuple[str, Cursor] | None:
    if star := cursor.literal("*"):
        cursor = star[1]
    name = cursor.argument()
    return name and (name[0].text.strip(), name[1])


def _counted_body(cursor: Cursor) -> tuple[Macro, Cursor] | None:
    """`[count][default]{body}`"""
    count, cursor = cursor.optional()
    default, cursor = cursor.optional()
    digit = count.text.strip() if count else "0"
    if not re.fullmatch("[0-9]", digit) or not (body := cursor.argument()):
        return None
    return command(body[0].text, int(digit), default.text if default else None), body[1]


def _new_command(name: str, cursor: Cursor, _known: Macros) -> Definition | None:
    macro = _counted_body(cursor)
    return macro and ({name: macro[0]}, macro[1])


def _provide_command(name: str, cursor: Cursor, known: Macros) -> Definition | None:
    definition = _new_command(name, cursor, known)
    return ({}, definition[1]) if definition and name in known else definition


def _document_command(name: str, cursor: Cursor, _known: Macros) -> Definition | None:
    """Only `m` and `O{default}` are understood; any other macro stays an unknown command."""
    if not (signature := cursor.group()) or not (body := signature[1].group()):
        return None
    if not re.fullmatch(r"(?:\s*\+?(?:m|O\{[^{}]*\})){0,9}\s*", signature[0].text):
        return {}, body[1]
    defaults = [found[1] for found in re.finditer(r"m|O\{([^{}]*)\}", signature[0].text)]
    return {name: _with_defaults(body[0].text, defaults)}, body[1]


def _def(name: str, cursor: Cursor, _known: Macros) -> Definition | None:
    def delimited(delimiter: str) -> Parameter:
        return (lambda cursor: cursor.until(delimiter)) if delimiter else Cursor.argument

    pattern = cursor.matching(re.compile(r"[^{}\n]{0,100}(?=\s*\{)"))
    if not pattern or not (body := pattern[1].group()):
        return None
    prefix, *delimiters = (part.strip() for part in re.split("#[1-9]", pattern[0].text))
    return {name: (Form(tuple(map(delimited, delimiters)), body[0].text, prefix),)}, body[1]


def _let(name: str, cursor: Cursor, known: Macros) -> Definition | None:
    if equals := cursor.literal("="):
        cursor = equals[1]
    if not (target := cursor.argument()):
        return None
    meaning = target[0].text
    return {name: known.get(meaning, (Form((), meaning, final=True),))}, target[1]


def _operator(name: str, cursor: Cursor, _known: Macros) -> Definition | None:
    body = cursor.argument()
    return body and ({name: command(rf"\operatorname{{{body[0].text}}}")}, body[1])


def paired_delimiter(left: str, right: str, inside: str = "#1", count: int = 1) -> Macro:
    """Called plainly, with a star, or with a size such as `[\\big]`."""
    body = rf"\left{left} {inside} \right{right}"
    after_size = re.sub("#([1-8])", lambda found: f"#{int(found[1]) + 1}", body)
    arguments = "m" * count
    return form(f"*{arguments}", body), form(f"[{arguments}", after_size), form(arguments, body)


def _paired(name: str, cursor: Cursor, _known: Macros) -> Definition | None:
    if not (left := cursor.argument()) or not (right := left[1].argument()):
        return None
    return {name: paired_delimiter(left[0].text, right[0].text)}, right[1]


def _paired_with_body(name: str, cursor: Cursor, _known: Macros) -> Definition | None:
    count, cursor = cursor.optional()
    if not count or not re.fullmatch("[1-8]", count.text) or not (left := cursor.argument()):
        return None
    if not (right := left[1].argument()) or not (body := right[1].group()):
        return None
    inside = body[0].text.replace(r"\delimsize", " ")
    return {name: paired_delimiter(left[0].text, right[0].text, inside, int(count.text))}, body[1]


def _environment(name: str, cursor: Cursor, _known: Macros) -> Definition | None:
    if not (begin := _counted_body(cursor)) or not (end := begin[1].group()):
        return None
    if theorem_kind(name):  # Its name says more than its layout does.
        return {}, end[1]
    return {rf"\begin{{{name}}}": begin[0], rf"\end{{{name}}}": command(end[0].text)}, end[1]


def _theorem(name: str, cursor: Cursor, _known: Macros) -> Definition | None:
    if not (title := cursor.optional()[1].group()):
        return None
    kind = theorem_kind(title[0].text) or theorem_kind(name) or "theorem"
    return {
        rf"\{edge}{{{name}}}": (Form((), rf"\{edge}{{{kind}}}", final=True),)
        for edge in ("begin", "end")
    }, title[1].optional()[1]


DEFINERS: dict[str, Callable[[str, Cursor, Macros], Definition | None]] = {
    r"\newcommand": _new_command,
    r"\renewcommand": _new_command,
    r"\DeclareRobustCommand": _new_command,
    r"\providecommand": _provide_command,
    r"\NewDocumentCommand": _document_command,
    r"\RenewDocumentCommand": _document_command,
    r"\DeclareDocumentCommand": _document_command,
    r"\def": _def,
    r"\gdef": _def,
    r"\edef": _def,
    r"\let": _let,
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired,
    r"\DeclarePairedDelimiterX": _paired_with_body,
    r"\newenvironment": _environment,
    r"\renewenvironment": _environment,
    r"\newtheorem": _theorem,
}


def read_definition(definer: str, cursor: Cursor, known: Macros) -> Definition | None:
    """The macros that are defined by what follows `definer`, or None if it is malformed."""
    name = _name(cursor)
    return name and DEFINERS[definer](*name, known)
