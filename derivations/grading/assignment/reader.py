"""The assignment file: Markdown, where a heading with a `marking` block below it is a question."""

import re
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Any

from derivations.documents.model import InputError
from derivations.documents.reading import load
from derivations.grading.assignment.draws import Draw
from derivations.grading.assignment.model import Assignment, Passage, Question
from derivations.grading.assignment.settings import (
    COURSE_WIDE,
    QUESTION_SETTINGS,
    Setting,
    read_mistake,
    read_settings,
    unknown,
)
from derivations.grading.assignment.values import Value, names_in, read_value
from derivations.grading.labels import leading_label

_HEADING = re.compile(r"(?P<marks>#{1,6})\s+(?P<title>.*)")
_FENCE = re.compile(r"\s*(?:```+|~~~+)\s*(?P<kind>\w*)")
_SECRET = re.compile(r"\s*(?:key|compute|choice|mistake):", re.IGNORECASE)
_DATA = re.compile(r"(?P<kind>data|draw) (?P<name>[A-Za-z]\w*)")
_OPTION = re.compile(r"^\s*(?:[-*] )?(?:\(([a-z])\)|([a-z])[.)]) +(.+)", re.MULTILINE | re.I)


@dataclass
class _Section:
    place: str
    level: int = 0
    title: str = ""
    lines: list[str] = field(default_factory=list)
    settings: list[Setting] = field(default_factory=list)
    is_opening: bool = False
    """It applies to every question, and not only to those under its heading."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines).strip()

    @property
    def has_key(self) -> bool:
        return any(setting.name in ("key", "compute", "choice") for setting in self.settings)


def load_assignment(path: str | PathLike[str]) -> Assignment:
    """Raises `InputError`, with the line, for anything that is not understood."""
    path = Path(path)
    sections = _sections(load(path).text.removeprefix("\ufeff"), path)
    first = sections[0] if sections else _Section(str(path))
    is_title = first.level == 1 and not first.has_key
    title = first.title if is_title else path.stem
    reader = _Reader(title, [setting for section in sections for setting in section.settings])
    above: list[_Section] = []
    parts: list[Passage | Question] = []
    for section, following in zip(sections, [*sections[1:], None], strict=False):
        above = [s for s in above if s.level < section.level or s.is_opening]
        if section.has_key:
            parts.append(reader.question(section, "\n\n".join(s.text for s in above)))
            continue
        has_parts = following is not None and following.level > section.level
        label = leading_label(section.title)
        if label and (label.worded or label.stopped) and not has_parts:
            raise InputError(f"{section.place}: {_NEEDS_A_KEY}")
        section.is_opening = not reader.questions and (section.level < 2 or not has_parts)
        reader.passage(section)
        above.append(section)
        parts.append(Passage("" if section is first and is_title else section.title, section.text))
    if not reader.questions:
        raise InputError(f"{path}: no question was found; {_NEEDS_A_KEY}")
    return Assignment(path, title, reader.seed, tuple(parts), reader.data, reader.draws)


_NEEDS_A_KEY = "a question needs a ```marking block with `key:`, `compute:` or `choice:`"


def _sections(text: str, path: Path) -> list[_Section]:
    sections = [_Section(f"{path}:1")]
    block: list[tuple[str, str]] | None = None
    fence_at = ""
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        place, fence = f"{path}:{number}", _FENCE.match(line)
        if fence:
            fence_at = "" if fence_at else place
        if block is not None and fence:
            sections[-1].settings += read_settings(block)
            block = None
        elif block is not None:
            block.append((place, line))
        elif fence and fence_at and fence["kind"].lower() == "marking":
            block = []
        elif _SECRET.match(line):
            raise InputError(f"{place}: outside a ```marking block, students would see this line")
        elif not fence_at and (heading := _HEADING.fullmatch(line.rstrip())):
            sections.append(_Section(place, len(heading["marks"]), heading["title"]))
        else:
            sections[-1].lines.append(line)
    if fence_at:
        raise InputError(f"{fence_at}: this block is never closed")
    return [section for section in sections if section.title or section.text or section.settings]


class _Reader:
    """Data have one name throughout the file, wherever they are set."""

    def __init__(self, title: str, settings: list[Setting]) -> None:
        self.seed = title
        self.data: dict[str, Value] = {}
        self.draws: dict[str, Draw] = {}
        self.defaults: dict[str, Any] = {}
        self.questions: dict[str, Question] = {}
        for setting in settings:
            if found := _DATA.fullmatch(setting.name):
                self._add_data(setting, found["kind"], found["name"])

    def _add_data(self, setting: Setting, kind: str, name: str) -> None:
        if name in self.data or name in self.draws or re.match(r"Q\d", name):
            raise setting.error(f"the name {name} is taken; data are shared by all questions")
        if kind == "data":
            self.data[name] = setting.read(read_value)
        else:
            self.draws[name] = setting.read(Draw.read)

    def passage(self, section: _Section) -> None:
        self._data_in(names_in(section.text), section.place)
        for setting in section.settings:
            if setting.name == "seed" and section.is_opening:
                self.seed = setting.read(str)
            elif setting.name in COURSE_WIDE and section.is_opening:
                attribute, read = QUESTION_SETTINGS[setting.name]
                self.defaults[attribute] = setting.read(read)
            elif setting.name in (*QUESTION_SETTINGS, "mistake"):
                raise setting.error(_NEEDS_A_KEY)
            elif not _DATA.fullmatch(setting.name):
                raise setting.error(unknown("setting", setting.name, ["seed", *QUESTION_SETTINGS]))

    def question(self, section: _Section, background: str) -> Question:
        label = leading_label(section.title)
        numbered = label if label and (label.worded or label.stopped) else None
        number = numbered.id if numbered else str(len(self.questions) + 1)
        title = numbered.rest.lstrip("- ") if numbered else section.title
        fields = self.defaults | _own_fields(section)
        if "choice" in fields:
            fields |= {"key": fields.pop("choice"), "options": _options(section)}
        question = Question(number, title, section.place, section.text, background, **fields)
        if question.name in self.questions:
            raise InputError(f"{section.place}: there is already a question {number}")
        if question.options and question.steps:
            raise InputError(f"{section.place}: a multiple choice has no `steps:`")
        self.questions[question.name] = question = self._linked(question)
        return question

    def _linked(self, question: Question) -> Question:
        """With the data that it uses, and the earlier questions whose answers it uses."""
        answers = [answer for mistake in question.mistakes for answer in mistake.answers]
        hidden = names_in(" ".join([question.key, question.asked, question.solution, *answers]))
        if question.computation:
            hidden += [name for name in question.computation.arguments if name[:1].isalpha()]
        follows = [self.questions[name] for name in dict.fromkeys(hidden) if name in self.questions]
        if any(earlier.options for earlier in follows):
            raise InputError(f"{question.place}: a multiple choice cannot be followed through")
        names = names_in(f"{question.background} {question.text}")
        names += [name for name in hidden if name not in self.questions]
        names += [name for earlier in follows for name in earlier.names]
        used, is_drawn = (
            self._data_in(names, question.place),
            not self.draws.keys().isdisjoint(names),
        )
        return replace(question, follows=tuple(follows), names=used, is_drawn=is_drawn)

    def _data_in(self, names: list[str], place: str) -> tuple[str, ...]:
        for name in names:
            if name in self.questions:
                raise InputError(f"{place}: <<{name}>> in the text would show that question's key")
            if name not in self.data and name not in self.draws:
                known = [*self.data, *self.draws, *self.questions]
                raise InputError(f"{place}: {unknown('data', name, known)}")
        return tuple(sorted(set(names)))


def _own_fields(section: _Section) -> dict[str, Any]:
    fields: dict[str, Any] = {"mistakes": ()}
    for setting in section.settings:
        if setting.name == "mistake":
            fields["mistakes"] += (read_mistake(setting),)
        elif setting.name in QUESTION_SETTINGS:
            attribute, read = QUESTION_SETTINGS[setting.name]
            if attribute in fields:
                raise setting.error(f"`{setting.name}:` is set twice for this question")
            fields[attribute] = setting.read(read)
        elif not _DATA.fullmatch(setting.name):
            raise setting.error(unknown("setting", setting.name, [*QUESTION_SETTINGS, "mistake"]))
    if len(fields.keys() & {"key", "computation", "choice"}) > 1:
        raise InputError(f"{section.place}: use only one of `key:`, `compute:` and `choice:`")
    return fields


def _options(section: _Section) -> tuple[tuple[str, str], ...]:
    found = _OPTION.findall(section.text)
    options = tuple(((bracketed or bare).lower(), text.strip()) for bracketed, bare, text in found)
    if len(options) < 2 or len(dict(options)) < len(options):
        raise InputError(f"{section.place}: list the options, a line each, as (a) …, (b) …")
    return options
