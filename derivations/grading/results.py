"""All that a run of grading found."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from derivations.grading.assignment import Assignment
from derivations.grading.groups import Alert
from derivations.grading.keys import Keys
from derivations.grading.review import Case
from derivations.grading.scripts import Script


class Change(NamedTuple):
    student: str
    question: str
    before: str
    after: str


@dataclass
class Results:
    assignment: Assignment
    scripts: dict[str, Script]
    """By student ID, in order."""
    keys: Keys
    review: list[Case]
    alerts: list[Alert]
    notes: list[str]
    changes: list[Change] = field(default_factory=list)
    """Since the marks that were in the folder before."""
    folder: Path | None = None

    @property
    def handed_in(self) -> list[Script]:
        return [script for script in self.scripts.values() if script.answers]

    @property
    def open_cases(self) -> list[Case]:
        return [case for case in self.review if not case.settled]

    @property
    def misconceptions(self) -> Counter[tuple[str, str]]:
        """How many students show each, by its title and its question."""
        return Counter(
            (answer.mark.mistake, id)
            for script in self.scripts.values()
            for id, answer in script.answers.items()
            if answer.mark.mistake
        )
