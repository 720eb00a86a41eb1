"""The keys of every variant in a class, each checked once."""

from collections.abc import Iterable, Mapping

from derivations.documents.model import InputError
from derivations.grading.assignment import Assignment, Question, Variant
from derivations.grading.assignment.values import Value
from derivations.grading.marking.vetting import Vetted, vet
from derivations.grading.pool import Failure, Pool
from derivations.grading.variants import variant_of

Keys = dict[str, dict[Variant, Vetted]]
"""By question, and then by variant."""


def checked_keys(
    assignment: Assignment, students: Iterable[tuple[str, Mapping[str, Value]]], pool: Pool
) -> tuple[Keys, list[str]]:
    """The keys and notes on them. Raises `InputError` for a key that is at fault."""
    everyone = [("", assignment.data), *students]
    holders: list[tuple[Question, Variant, str]] = []
    for question in assignment.questions:
        first: dict[Variant | None, str] = {}
        for student, data in everyone:
            first.setdefault(variant_of(question, data), student)
        holders += [(question, v, student) for v, student in first.items() if v is not None]
    keys: Keys = {question.id: {} for question in assignment.questions}
    notes: dict[tuple[str, str], str] = {}
    found = pool.map(vet, [holder[:2] for holder in holders], stage="Checking keys")
    for (question, variant, student), vetted in zip(holders, found, strict=True):
        place = f"{question.place}: question {question.id}{student and f', for {student}'}"
        if isinstance(vetted, Failure):
            raise InputError(f"{place}: the key could not be checked: {vetted.cause}")
        if vetted.faults:
            raise InputError(f"{place}: {'; '.join(vetted.faults)}")
        for blemish in vetted.blemishes:
            notes.setdefault((question.id, blemish), f"{place}: {blemish}")
        keys[question.id][variant] = vetted
    return keys, list(notes.values())
