"""From submissions to one script a student: who handed each in, and which attempt is the last."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from derivations.grading.assignment import Assignment
from derivations.grading.people import Person, Register
from derivations.grading.review import IDENTITY, IGNORE, Case, Rulings
from derivations.grading.scripts import Answer, Script, fingerprint
from derivations.grading.submissions import Submission
from derivations.grading.variants import Variants, variant_of


class Attempts:
    def __init__(self, register: Register, rulings: Rulings) -> None:
        self._register, self._rulings = register, rulings
        self._strangers: dict[str, Person] = {}
        self._by_student: dict[str, list[Submission]] = {}
        self._people = dict(register.people)
        self._notes: dict[str, list[str]] = {}
        self.cases: dict[str, Case] = {}
        """The open questions of whose a submission is."""

    def add(self, submission: Submission, batch: int) -> None:
        """What comes in a later batch is a later attempt."""
        found = (self._identified(person, submission) for person in submission.people or (None,))
        people = tuple(dict.fromkeys(filter(None, found)))
        attempt = replace(submission, people=people, order=(batch, *submission.order))
        for person in people:
            self._people.setdefault(person.id, person)
            self._by_student.setdefault(person.id, []).append(attempt)

    def _identified(self, given: Person | None, submission: Submission) -> Person | None:
        if given and (known := self._register.find(given)):
            return known
        if given and (known := self._register.find_unpadded(given)):
            self._notes.setdefault(known.id, []).append(f"handed in as {given.id}")
            return known
        if given and not self._register.people:
            return self._stranger(given)
        texts = [response.text for response in submission.responses.values()]
        covered = fingerprint(IDENTITY, *([given.id] if given else texts))
        person = given or Person(f"no ID ({submission.source})")
        if ruling := self._rulings.on(covered):
            ruling.settled = bool(ruling.read_as)
            if ruling.read_as.lower() == IGNORE:
                return None
            if ruling.read_as:
                meant = Person(ruling.read_as, person.name)
                return self._register.find(meant) or self._stranger(meant)
        else:
            fault = "This ID is not on the roster" if given else "It has no ID"
            advice = f"Under 'read as', write the right one, or {IGNORE!r}."
            about = " ".join(filter(None, [submission.source, person.name]))
            self.cases[covered] = Case(
                IDENTITY, about, f"{fault}. {advice}", students=(person.id,), covers=(covered,)
            )
        self._notes.setdefault(person.id, []).append("not on the roster" if given else "no ID")
        return self._stranger(person)

    def _stranger(self, person: Person) -> Person:
        first = self._strangers.setdefault(person.id.casefold(), person)
        if _addresses(first) and _addresses(person) and _addresses(first) != _addresses(person):
            self._notes.setdefault(first.id, []).append("two email addresses gave this ID")
        return first

    def scripts(self, assignment: Assignment, variants: Variants) -> Iterator[Script]:
        """A group may have worked any member's variant, so each member gets a script for each."""
        questions = assignment.questions
        for id, person in sorted(self._people.items()):
            attempts: Sequence[Submission] = self._by_student.get(id, ())
            if not attempts:
                yield Script(person, {}, notes=["nothing was handed in"])
                continue
            last = max(reversed(attempts), key=lambda attempt: attempt.order)
            notes = [*dict.fromkeys(self._notes.get(id, ())), *last.notes]
            notes += [f"the last of {len(attempts)} attempts"] * (len(attempts) > 1)
            if others := [each.id for each in last.people if each.id != id]:
                notes.append(f"with {', '.join(others)}")
            for member in [m for m in last.people if m.id in variants.drawn] or [person]:
                data = variants.data(assignment, member.id)
                answers = {
                    q.id: Answer(q, variant_of(q, data), last.responses[q.id]) for q in questions
                }
                yield Script(person, data, last.source, last.people[0].id, notes, answers)


def _addresses(person: Person) -> set[str]:
    return {alias.casefold() for alias in person.aliases if "@" in alias}
