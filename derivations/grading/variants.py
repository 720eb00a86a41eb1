"""Each student's data: drawn from their ID alone, and stored, so that nothing changes them."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from derivations.documents.model import InputError
from derivations.documents.reading import load
from derivations.grading.assignment import Assignment, Question, Variant
from derivations.grading.assignment.values import Value, as_text, read_value
from derivations.grading.people import Person, Register

FORMAT = 1


@dataclass
class Variants:
    register: Register = field(default_factory=Register)
    drawn: dict[str, dict[str, Value]] = field(default_factory=dict)
    """By student, and then by name."""

    def data(self, assignment: Assignment, student: str) -> Mapping[str, Value]:
        drawn = self.drawn.get(student, {})
        return {**assignment.data, **{n: drawn[n] for n in assignment.draws if n in drawn}}

    def as_json(self) -> str:
        """A line for each student, so that a late enrolment is a one-line change."""

        def lines() -> Iterator[str]:
            for id, person in sorted(self.register.people.items()):
                data = {name: as_text(v) for name, v in sorted(self.drawn.get(id, {}).items())}
                aliases = [alias for alias in person.aliases if alias != id]
                entry = {"name": person.name, "aliases": aliases, "data": data}
                kept = {key: value for key, value in entry.items() if value}
                yield f"  {json.dumps(id)}: {json.dumps(kept, ensure_ascii=False)}"

        students = ",\n".join(lines())
        return f'{{"format": {FORMAT}, "students": {{\n{students}\n}}}}\n'


def variant_of(question: Question, data: Mapping[str, Value]) -> Variant | None:
    """None if some of the question's data were never drawn for this student."""
    try:
        return tuple([data[name] for name in question.names])
    except KeyError:
        return None


def variants_path(assignment: Assignment) -> Path:
    return assignment.path.with_suffix(".variants.json")


def load_variants(assignment: Assignment) -> Variants:
    """None are stored until `assign` has run."""
    path, variants = variants_path(assignment), Variants()
    if not path.exists():
        return variants
    try:
        stored = json.loads(load(path).text.removeprefix("\ufeff"))
        require_format(stored["format"], path)
        for id, entry in stored["students"].items():
            aliases = (id, *map(str, entry.get("aliases", ())))
            variants.register.add(Person(id, str(entry.get("name", "")), aliases))
            variants.drawn[id] = {n: read_value(text) for n, text in entry.get("data", {}).items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a file of variants, or damaged: {error}") from None
    return variants


def require_format(found: object, place: object) -> None:
    if str(found) != str(FORMAT):
        raise InputError(
            f"{place}: this is format {found}; this version of derivations reads format {FORMAT}"
        )
