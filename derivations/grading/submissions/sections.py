"""Cutting a student's document at the places where it names a question."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from derivations.grading.assignment import Assignment, Question
from derivations.grading.labels import leading_label, named_in, squeezed
from derivations.grading.submissions.model import Format, Response, response

QUOTED = "> "
"""A sheet sets what it prints behind this mark, so that none of it is taken for an answer."""
ANSWER_BELOW = "**Answer:**"

_COMMENTS = {
    Format.MARKDOWN: re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL),
    Format.LATEX: re.compile(r"(?<!\\)%.*"),
}
_HEADING = re.compile(
    r"#{1,6}\s+[*_]{0,3}|\\(?:(?:sub){0,2}section|paragraph)\*?\{"
    r"|\\begin\{(?:problem|question|exercise)\*?\}[{\[]"
)
_DECORATION = re.compile(
    r"(?:[-*_]{1,3} ?|\\noindent\s*|\\(?:textbf|emph|textit)\{|\\item ?\[){0,3}"
)
_CLOSED = re.compile(r"[*_}\]]{1,3}(?:[.:]|\\\\)?")
_LIST = re.compile(
    r"\\(?P<edge>begin|end)\{(?:enumerate|itemize|description|questions|parts)\}(?:\[[^\]\n]{0,80}\])?"
    r"|\\(?:item|question)\b(?:\[[^\]\n]{0,20}\])?|(?P<own>\\begin\{(?:problem|question|exercise)\*?\})"
)
_LAYOUT = re.compile(
    r"\\(?:begin|end)\{(?:enumerate|itemize|description|questions|problem|question|exercise)\*?\}"
    r"|\\(?:newpage|clearpage|noindent|maketitle|(?:small|med|big)skip)\b|^(?:---+|===+|\*\*\*+)$",
    re.MULTILINE,
)
_SECTION = re.compile(r"\\(?:sub){0,2}section\*?\{[^{}\n]{0,200}\}")
_WORTH = re.compile(r"[(\[][\d.]{1,6} ?(?:points?|pts?|marks?)[)\]]")
_DEFINES = re.compile(r"\\(?:(?:re)?newcommand|providecommand|def|let|DeclareMathOperator)\b")
_PICTURE = re.compile(
    r"!\[[^\]\n]{0,200}\]\(|<img\b|\\include(?:graphics|pdf)\b|\\(?:input|include)\b"
)


class _Mark(NamedTuple):
    start: int
    end: int
    id: str
    """Empty for a heading that is no question."""
    title: str = ""
    is_bare: bool = False
    """A number without a word, which beside "Question 3" would only number a step."""


def split_answers(
    text: str, format: Format, assignment: Assignment, named: str | None
) -> dict[str, Response]:
    """The text under each label, those that are no question's included.

    `named` is the question in the file's name, which it answers if it names none inside.
    """
    text = _COMMENTS[format].sub("", re.sub(r"\r\n?", "\n", text))
    preamble, begins, body = text.partition(r"\begin{document}")
    if not begins:
        preamble, body = "", text
    body = _SECTION.sub(r"\n\g<0>\n", body.partition(r"\end{document}")[0])
    questions = assignment.questions
    ids = [question.id for question in questions]
    marks = list(_headings(body, assignment))
    if any(mark.id and not mark.is_bare for mark in marks):
        marks = [mark for mark in marks if not mark.is_bare]
    if ANSWER_BELOW in body:
        body = re.sub(r"(?m)^>.*", lambda quoted: " " * len(quoted[0]), body)
    if not any(mark.id in ids for mark in marks):
        if named in ids or len(ids) == 1:
            marks = [_Mark(0, 0, named if named in ids else ids[0])]
        else:
            marks = _numbers(body, ids) or _items(body, ids)
    if marks:
        preamble += body[: marks[0].start]
    preamble = preamble if _DEFINES.search(preamble) else ""
    texts: dict[str, list[str]] = {}
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        text = _LAYOUT.sub("", body[mark.end : following.start if following else None]).strip()
        texts.setdefault(mark.id, []).append(text or mark.title)
    found = {id: _response("\n\n".join(each), format, preamble) for id, each in texts.items() if id}
    missed = (named_in(body) & set(ids)) - set(found) if marks else set()
    return found | dict.fromkeys(
        missed, Response(problem="it is named, but not in a heading", checksum=str(len(body)))
    )


def _response(text: str, format: Format, preamble: str) -> Response:
    text = text.strip().removeprefix(ANSWER_BELOW)
    if _PICTURE.search(text):
        return Response(text[:2000], format, problem="it points to a picture or another file")
    return response(text, format, preamble)


def _lines(body: str) -> Iterator[tuple[int, str]]:
    """Each line outside code, without its indent, and where that starts."""
    in_code = False
    for line in re.finditer(r"\S.*", body):
        if line[0].startswith("```") and line[0].count("```") == 1:
            in_code = not in_code
        elif not in_code:
            yield line.start(), line[0]


def _headings(body: str, assignment: Assignment) -> Iterator[_Mark]:
    """`## 3`, `\\section{The lasso}`, and lines that begin `Question 3:` or `**Q3**`."""
    ids = {question.id for question in assignment.questions}
    titles = {
        squeezed(part.title): part.id if isinstance(part, Question) else ""
        for part in assignment.parts
        if squeezed(part.title)
    }
    parent, is_bare = "", False
    for start, line in _lines(body):
        heading = _HEADING.match(line)
        opening = heading or _DECORATION.match(line)
        text = line[opening.end() :] if opening else line
        label = leading_label(text)
        end = start + len(line)
        if label and (heading or (label.worded and (label.stopped or _CLOSED.match(label.rest)))):
            closed = _CLOSED.match(label.rest)
            rest = label.rest[closed.end() if closed else 0 :]
            is_titled = squeezed(rest) in titles or squeezed(text) in titles
            parent, is_bare = label.id, not (label.worded or is_titled)
            if heading:
                title = "" if is_titled else _WORTH.sub("", rest).removesuffix("}").strip()
                yield _Mark(start, end, label.id, title, is_bare)
            elif rest or not text.lower().startswith("answer"):  # "Answer 3." gives the number 3.
                yield _Mark(start, start + len(line.rstrip()) - len(rest), label.id)
        elif heading and squeezed(text) in titles:
            yield _Mark(start, end, titles[squeezed(text)])
        elif (part := re.match(r"\(?([a-z])\)[*_}\]]*", text)) and parent + part[1] in ids:
            yield _Mark(start, end - len(text) + part.end(), parent + part[1], is_bare=is_bare)


def _numbers(body: str, ids: Sequence[str]) -> list[_Mark]:
    """Lines that begin `3.` or `3)`, if they cannot be the steps of one solution."""
    marks = []
    for start, line in _lines(body):
        opening = _DECORATION.match(line)
        label = leading_label(line[opening.end() :] if opening else line)
        if label and label.stopped and label.id in ids and not line.strip().isdecimal():
            closed = _CLOSED.match(label.rest)
            taken = len(line.rstrip()) - len(label.rest) + (closed.end() if closed else 0)
            marks.append(_Mark(start, start + taken, label.id))
    order = [ids.index(mark.id) for mark in marks]
    return marks if order == sorted(set(order)) else []


def _items(body: str, ids: Sequence[str]) -> list[_Mark]:
    """The items of LaTeX's outermost list, if there is one for each question."""
    depth, spans = 0, []
    has_environments = "{problem" in body
    for found in _LIST.finditer(body):
        if found["edge"]:
            depth += 1 if found["edge"] == "begin" else -1
        elif found["own"] or (depth == 1 and not has_environments):
            spans.append(found.span())
    if len(spans) != len(ids):
        return []
    return [_Mark(*span, id) for span, id in zip(spans, ids, strict=True)]
