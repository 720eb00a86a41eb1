"""The `name: value` lines of a marking block. Values are taken as written, with no quoting."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from difflib import get_close_matches
from fractions import Fraction
from typing import Any, TypeVar

from derivations.documents.model import InputError
from derivations.grading.assignment.computed import COMPUTATIONS
from derivations.grading.assignment.model import Computation, Digits, Form, Mistake
from derivations.tutor.misconceptions import MISCONCEPTIONS
from exact.rationals import DataError, rational

T = TypeVar("T")

_LINE = re.compile(r"(?P<name>[A-Za-z][\w -]*?)\s*:(?P<value>.*)")
_CALL = re.compile(r"(?P<name>[\w.-]+)\s*\((?P<arguments>.*)\)")


@dataclass
class Setting:
    place: str
    name: str
    first: str
    more: list[tuple[str, str]] = field(default_factory=list)
    """The indented lines below it, each with its place."""

    @property
    def text(self) -> str:
        return "\n".join([self.first, *(line.strip() for _, line in self.more)]).strip()

    def error(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")

    def read(self, reader: Callable[[str], T]) -> T:
        try:
            if not self.text:
                raise DataError("the value is missing")
            return reader(self.text)
        except DataError as error:
            raise self.error(f"{self.name}: {error}") from None


def read_settings(lines: Iterable[tuple[str, str]]) -> list[Setting]:
    """A line that is indented further than the first belongs to the setting above it."""
    settings: list[Setting] = []
    margin = 0
    for place, line in lines:
        indent = len(line) - len(line.lstrip())
        if settings and (indent > margin or not line.strip()):
            settings[-1].more.append((place, line))
        elif found := _LINE.fullmatch(line.strip()):
            word, _, rest = found["name"].partition(" ")
            settings.append(
                Setting(place, f"{word.lower()} {rest}".strip(), found["value"].strip())
            )
            margin = indent
        elif line.strip() and not line.lstrip().startswith("#"):
            raise InputError(f"{place}: write `name: value`, or indent a line that continues one")
    return settings


def unknown(what: str, name: str, known: Collection[str]) -> str:
    close = get_close_matches(name, known, n=1)
    advice = f"did you mean {close[0]!r}?" if close else f"use {', '.join(known) or 'none here'}"
    return f"unknown {what} {name!r}; {advice}"


def share(text: str) -> Fraction:
    value = rational(text.removesuffix("%")) / 100 if text.endswith("%") else rational(text)
    if not 0 <= value <= 1:
        raise DataError("write a share of the points, from 0% to 100%")
    return value


def _points(text: str) -> Fraction:
    if (value := rational(text)) < 0 or (100 * value).denominator != 1:
        raise DataError("write a number that is not negative, with at most two decimals")
    return value


def _count(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,8}", text):
        raise DataError("write a whole number from 1")
    return int(text)


def _digits(text: str) -> Digits:
    if text == "exact":
        return Digits(None)
    if found := re.fullmatch(r"([1-9][0-9]?)( (?:decimal )?places?)?", text):
        return Digits(int(found[1]), bool(found[2]))
    raise DataError("write `4` for significant digits, `2 places`, or `exact`")


def _one_of(meanings: dict[str, T]) -> Callable[[str], T]:
    def read(text: str) -> T:
        if text.lower() not in meanings:
            raise DataError(unknown("value", text, meanings))
        return meanings[text.lower()]

    return read


def _computation(text: str) -> Computation:
    call = _CALL.fullmatch(text)
    name = call["name"] if call else text
    if name not in COMPUTATIONS:
        raise DataError(unknown("computation", name, COMPUTATIONS))
    arguments = tuple(each.strip() for each in call["arguments"].split(",")) if call else ()
    if len(arguments) != len(expected := COMPUTATIONS[name].parameters):
        raise DataError(f"write {name}({', '.join(expected)}), with your own names")
    return Computation(name, arguments)


QUESTION_SETTINGS: dict[str, tuple[str, Callable[[str], Any]]] = {
    "points": ("points", _points),
    "key": ("key", str),
    "compute": ("computation", _computation),
    "choice": ("choice", str),
    "asked": ("asked", str),
    "solution": ("solution", str),
    "digits": ("digits", _digits),
    "form": ("form", _one_of({form.value: form for form in Form} | {"closed form": Form.CLOSED})),
    "credit": ("by_entry", _one_of({"by entry": True, "whole": False})),
    "follow-through": ("follow_through", share),
    "steps": ("steps", _count),
    "slip": ("slip", share),
    "largest": ("largest", _count),
}
"""For each setting, the field of `Question` that it fills, and its reader."""

COURSE_WIDE = ("points", "digits", "form", "credit", "follow-through", "slip", "largest")
"""Above the first question, these hold for all of them."""


def read_mistake(setting: Setting) -> Mistake:
    name = setting.first
    known = MISCONCEPTIONS.get(name)
    feedback, credit, answers = known.feedback if known else "", Fraction(0), []
    for detail in read_settings(setting.more):
        match detail.name:
            case "answer":
                answers.append(detail.read(str))
            case "credit":
                credit = detail.read(share)
            case "feedback":
                feedback = detail.read(str)
            case _:
                raise detail.error(
                    unknown("setting", detail.name, ("answer", "credit", "feedback"))
                )
    if not name or not (known or answers):
        advice = "a mistake of your own needs a name, and an indented `answer:` below it"
        raise setting.error(f"{unknown('mistake', name, MISCONCEPTIONS)} ({advice})")
    return Mistake(name, known.title if known else name, feedback, credit, tuple(answers))
