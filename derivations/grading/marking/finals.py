"""Finding the final answer among a student's words and working."""

import re
from typing import NamedTuple

from derivations.documents.model import Formula, Piece
from derivations.grading.marking.formulas import chains, pieces_in
from derivations.grading.submissions.model import Format, Response

_DECLARED = re.compile(
    r"(?:\\textbf\{|[*_]{1,2})?\b(?:(?:final )?(?:answer|ans|result)(?:[*_}]{0,2} ?:| is\b:?)"
    r"|答案?[:：])(?:[*_]{1,2}(?=\s|$)|\})?",
    re.IGNORECASE,
)
_OFFERED = re.compile(r"(final )?answer[*_}]{0,2} ?:[*_} ]*[^*_}\s]", re.IGNORECASE)
_BARE = re.compile(r"(?:[\w\\]+ ?= ?)?(?:\\frac|[-\d./{} ])+")
MATH = re.compile(r"\$|\\[(\[]|\\begin\{(?:align|equation|gather|eqnarray|multline|displaymath)")
_HEDGE = re.compile(r"\b(?:not?|or|either|maybe|perhaps|wrong|unless|except)\b|n't|\?", re.I)
_JOINS = re.compile(r"[\s,;.]*(?:and|or)?[\s,;.]*")
_ROWS = re.compile(r"\\begin\{(?:align|gather|split|eqnarray|multline|equation)")
_BOX = re.compile(r"\\(?:boxed|fbox)\s*\{")


class Final(NamedTuple):
    text: str
    may_pass: bool = True
    """False if the words round it may take it back, or offer another."""
    may_fail: bool = True
    """False if the student may have meant something else on the page as the answer."""


def declared_answer(response: Response) -> str | None:
    """What follows the last "Answer:"."""
    found = list(_DECLARED.finditer(response.text))
    return response.text[found[-1].end() :] if found else None


def final_answer(response: Response) -> Final:
    final = _last_answer(response)
    offered = _OFFERED.findall(response.text)
    is_undecided = len(offered) > 1 and not offered[-1]
    return Final(final.text, may_pass=False, may_fail=False) if is_undecided else final


def _is_second_guess(earlier: str, last: str) -> bool:
    """A bare value straight after another is no next step."""
    return "=" not in earlier + last or all(map(_BARE.fullmatch, (earlier, last)))


def _last_answer(response: Response) -> Final:
    declared = declared_answer(response)
    text = declared if declared and declared.strip() else _DECLARED.sub("", response.text)
    is_one_formula = text.strip().count("$") <= 4 and re.fullmatch(r"\$+[^$]*\$+\.?", text.strip())
    if response.format is Format.TYPED and is_one_formula:
        return Final(text.strip())
    if not MATH.search(text):
        return _unmarked(text, response.format)
    format = "latex" if response.format is Format.LATEX else "markdown"
    pieces = pieces_in(text, format, response.preamble)
    formulas = [piece.text for piece in pieces if isinstance(piece, Formula)]
    if not formulas:
        return Final(text.strip(), may_fail=False)
    if boxes := list(dict.fromkeys(box for formula in formulas for box in _boxes(formula))):
        return Final(boxes[-1], len(boxes) == 1, len(boxes) == 1)
    words = [piece.text for piece in pieces if not isinstance(piece, Formula)]
    on_one_line = "\n" not in text.strip()
    if len(formulas) > 1 and on_one_line and all(map(_JOINS.fullmatch, words)):
        return Final(" ".join(piece.text for piece in pieces), may_fail=False)
    is_declared = bool(declared and declared.partition("\n")[0].strip())
    places = [at for at, piece in enumerate(pieces) if isinstance(piece, Formula)]
    at = 0 if is_declared and places[0] == 0 else places[-1]
    return _chosen(pieces, at)


def _chosen(pieces: list[Piece], at: int) -> Final:
    formula = pieces[at].text
    before, after = (
        " ".join(piece.text for piece in part if not isinstance(piece, Formula))
        for part in (pieces[max(0, at - 2) : at], pieces[at + 1 :])
    )
    is_alone = sum(isinstance(piece, Formula) for piece in pieces) == 1
    is_rows = bool(_ROWS.search(formula)) or formula.startswith(("=", r"\approx"))
    if is_rows and (found := chains(formula)):
        formula, is_alone = found[-1][-1], is_alone and len(found) == 1
    earlier = pieces[at - 1] if at else None
    is_guess = isinstance(earlier, Formula) and _is_second_guess(earlier.text, pieces[at].text)
    may_pass = (
        not is_guess and not _HEDGE.search(f"{before} {after}") and not re.search(r"\d", after)
    )
    is_last = not any(map(str.isalnum, after))
    return Final(formula, may_pass, may_pass and is_alone and is_last)


def _unmarked(text: str, format: Format) -> Final:
    """Plain typing. Several lines are a matrix or a formula that goes on, or else working."""
    text = re.sub(r"(?m)^\s*```\w*$", "", text).strip().strip("`")
    if format is not Format.TYPED:
        text = re.sub(r"\A\*\*(.*)\*\*\Z", r"\1", text).removesuffix("\\\\")
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    if len(lines) < 2 or "=" not in text or r"\begin" in text:
        return Final(text, may_fail=len(lines) < 2)
    names = [named[1] for line in lines if (named := re.fullmatch(r"([\w{}\\]+) ?=[^=]+", line))]
    if len(set(names)) == len(lines) and len({name[0] for name in names}) == 1:  # w_0, w_1
        return Final(", ".join(lines), may_fail=False)
    if all(line.startswith(("=", "≈")) for line in lines[1:]):
        return Final(" ".join(lines))
    may_pass = "=" in lines[-1] and not _is_second_guess(*lines[-2:])
    return Final(lines[-1].lstrip("=≈ "), may_pass, may_fail=False)


def _boxes(formula: str) -> list[str]:
    boxes = []
    for opening in _BOX.finditer(formula):
        depth = 1
        for brace in re.finditer(r"\\.|[{}]", formula[opening.end() :]):
            depth += {"{": 1, "}": -1}.get(brace[0], 0)
            if not depth:
                boxes.append(formula[opening.end() : opening.end() + brace.start()].strip())
                break
    return boxes
