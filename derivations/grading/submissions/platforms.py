"""Whose each file is: by the names that Canvas, Moodle and Gradescope give, or by its own name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Any

from derivations.documents.model import InputError
from derivations.documents.reading import decode
from derivations.grading.labels import leading_label
from derivations.grading.people import CANVAS, MOODLE, Person, Register
from derivations.grading.submissions.archives import File

_CANVAS = re.compile(
    r"(?P<name>[^_\d][^_]*)(?P<late>_(?i:late))?_(?P<user>\d+)_"
    r"(?:(?P<file>\d+)_(?P<original>.+)|(?P<typed>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<user>\d+)_assignsubmission_[a-z]+(?:_(?P<original>.*))?")
_GRADESCOPE = "submission_metadata.yml"
_GRADESCOPE_FOLDER = re.compile(r"submission_\d+")


@dataclass
class Bundle:
    """The files of one submission, under the names that the student gave them."""

    source: str
    people: tuple[Person, ...]
    files: list[File] = field(default_factory=list)
    order: tuple[float, ...] = ()
    notes: tuple[str, ...] = ()


def bundles(files: Sequence[File], register: Register) -> list[Bundle]:
    files = _unwrapped(files, register)
    metadata = next((file for file in files if file.parts == (_GRADESCOPE,)), None)
    found = _of_gradescope(metadata) if metadata else {}
    uploads: dict[tuple[str, str], tuple[int, File]] = {}
    for file in files:
        top = file.parts[0]
        if file is metadata:
            continue
        if top in found and metadata:
            found[top].files.append(file)
        elif moodle := _MOODLE.fullmatch(top):
            person = _on_platform(MOODLE, moodle)
            own = file.parts[1:] or (moodle["original"] or top,)
            bundle = found.setdefault(person.aliases[0], Bundle(top, (person,)))
            bundle.files.append(replace(file, parts=own))
        elif len(file.parts) == 1 and (canvas := _CANVAS.fullmatch(top)):
            person = _on_platform(CANVAS, canvas)
            late = ("Canvas marks it late",) * bool(canvas["late"])
            found.setdefault(person.aliases[0], Bundle(top, (person,), notes=late))
            # Canvas numbers a name that is uploaded again: hw.md, hw-1.md.
            own_name = canvas["original"] or canvas["typed"]
            slot = person.aliases[0], _without_number(own_name)
            upload = int(canvas["file"] or 0), replace(file, parts=(own_name,))
            uploads[slot] = max(uploads.get(slot, upload), upload, key=lambda each: each[0])
        else:
            person = _by_name(top if len(file.parts) > 1 else PurePosixPath(top).stem, register)
            found.setdefault(person.id, Bundle(top, (person,))).files.append(file)
    for (owner, _), (_, file) in uploads.items():
        found[owner].files.append(file)
    return list(found.values())


def _without_number(name: str) -> str:
    is_one_question = (label := leading_label(name)) is not None and label.worded
    return name if is_one_question else re.sub(r"-\d{1,2}(?=\.\w+$)", "", name)


def _on_platform(platform: str, found: re.Match[str]) -> Person:
    return Person(found["user"], found["name"], (platform + found["user"],))


def _by_name(name: str, register: Register) -> Person:
    """`00123`, or a name such as `hw1_00123` that holds exactly one ID of the roster."""
    if known := register.find(Person(name)):
        return known
    inside = {register.find(Person(word)) for word in re.split(r"[\s_(),-]+", name)} - {None}
    return (inside.pop() if len(inside) == 1 else None) or Person(name)


def _unwrapped(files: Sequence[File], register: Register) -> Sequence[File]:
    """Without the folder round everything that zipping a folder adds, unless it is a student's."""
    while files and all(len(f.parts) > 1 and f.parts[0] == files[0].parts[0] for f in files):
        top = files[0].parts[0]
        is_id = register.find(Person(top)) or re.fullmatch(r"[A-Za-z]{0,2}\d{4,}", top)
        if is_id or _MOODLE.fullmatch(top) or _GRADESCOPE_FOLDER.fullmatch(top):
            break
        files = [replace(file, parts=file.parts[1:]) for file in files]
    return files


def _of_gradescope(metadata: File) -> dict[str, Bundle]:
    import yaml

    # The base loader builds only strings, so an ID keeps its zeros and no tag is obeyed.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    try:
        listed = yaml.load(decode(metadata.read(), _GRADESCOPE), loader)
        return {
            name: Bundle(
                name,
                tuple(map(gradescope_person, entry[":submitters"])),
                order=(int("".join(filter(str.isdecimal, name)) or 0),),
            )
            for name, entry in listed.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        raise InputError(f"{_GRADESCOPE}: it does not list the submitters of each folder") from None


def gradescope_person(user: Mapping[str, Any]) -> Person:
    """An export writes `:sid`, and the autograder is given `sid`."""
    sid, email, name = (
        str(user.get(key) or user.get(f":{key}") or "") for key in ("sid", "email", "name")
    )
    return Person(sid or email or name, name, tuple(filter(None, (sid, email))))
