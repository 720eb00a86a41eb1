"""What a command is pointed at: topics by name, and users' own Python files."""

import runpy
import sys
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TypeVar

from derivations.documents.model import InputError
from derivations.lecture.derivation import Derivation, Topic
from derivations.lecture.topics import NAMES, UnknownTopic, load

T = TypeVar("T")


@dataclass(frozen=True)
class Source:
    name: str
    title: str
    derivations: tuple[Derivation, ...]
    is_built_in: bool = False


def each_once(given: Iterable[T]) -> list[T | str]:
    """In the order given. "all" stands for every topic."""
    items: list[T | str] = []
    for item in given:
        items += [each for each in (NAMES if item == "all" else [item]) if each not in items]
    return items


def sources_of(given: Iterable[str | PathLike[str] | Derivation | Topic]) -> list[Source]:
    return list(map(_source, each_once(given)))


def _source(item: str | PathLike[str] | Derivation | Topic) -> Source:
    if isinstance(item, Derivation):
        return Source("", item.title, (item,))
    if isinstance(item, Topic):
        return Source("", item.title, item.derivations)
    if isinstance(item, PathLike) or item.endswith(".py"):
        topic = _defined_in(Path(item))
        return Source(str(item), topic.title, topic.derivations)
    try:
        topic = load(item)
    except UnknownTopic as error:
        raise InputError(f"{error}, or all, or a .py file") from None
    return Source(item, topic.title, topic.derivations, is_built_in=True)


def _defined_in(path: Path) -> Topic:
    """Run the file. Its last `Topic` counts if it has one, and else every `Derivation` in order."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    sys.path.insert(0, folder := str(path.resolve().parent))
    try:
        values = list(runpy.run_path(str(path)).values())
    except (Exception, SystemExit) as error:
        raise InputError(_described(error, path)) from None
    finally:
        sys.path.remove(folder)
    if topics := [value for value in values if isinstance(value, Topic)]:
        return topics[-1]
    derivations = {id(value): value for value in values if isinstance(value, Derivation)}
    if not derivations:
        raise InputError(f"{path}: it gives no name to a Derivation or a Topic")
    first, *others = derivations.values()
    return Topic(path.stem if others else first.title, (first, *others))


def _described(error: BaseException, path: Path) -> str:
    """With the last line of the user's file that was running."""
    if isinstance(error, SyntaxError):
        return f"{error.filename or path}:{error.lineno or 1}: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f":{frame.lineno}" for frame in frames if frame.filename == str(path)]
    return f"{path}{''.join(lines[-1:])}: {type(error).__name__}: {error}"
