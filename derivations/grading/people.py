"""Who is who. One student has several identifiers, and each platform shows a different one."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from derivations.documents.model import InputError
from derivations.grading.labels import squeezed
from derivations.grading.tables import Row, Table, read_table

CANVAS, MOODLE = "canvas:", "moodle:"
"""These mark a platform's own numbers, which may happen to be another student's ID."""

_ID_HEADERS = tuple(
    map(
        re.compile,
        (
            r"(?:\w{0,25}your)?(?:student|sis(?:user)?|matric\w*|candidate|university)"
            r"(?:id(?:number)?|number|no)|idnumber|idnummer|matrikel\w*|sid|学号|學號",
            r"(?:your|user)?id",
            r"user(?:name)?|(?:sis)?login(?:id)?|netid|anmeldename",
            r"(?:\w{0,25}your|student|university|adresse)?e?mail(?:address|adresse)?",
            r"identifier",
            r"student",
        ),
    )
)
"""From the best to know a student by to the worst."""
_NAME_HEADER = re.compile(r"(?:your|full|student|first|last|sur|given|family|vor|nach)?name")
_PARTICIPANT = re.compile(r"[^\W\d][^\d@]{3,30}?(\d+)")


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()


def has_id_column(cells: Sequence[str]) -> bool:
    return any(pattern.fullmatch(squeezed(cell)) for cell in cells for pattern in _ID_HEADERS)


def is_moodle_worksheet(table: Table) -> bool:
    """In any language, its rows begin "Participant 123", and later have "100.00" and "Yes"."""
    found = [_PARTICIPANT.fullmatch(row.cell(0)) for row in table.rows]
    words = {each and each[0].removesuffix(each[1]) for each in found}
    word = words.pop() if len(words) == 1 else None
    return word is not None and not word.islower() and maximum_column(table) is not None


def maximum_column(table: Table) -> int | None:
    for at in range(len(table.names) - 2, 2, -1):
        cells = {row.cell(at) for row in table.rows}
        is_maximum = len(cells) == 1 and re.fullmatch(r"\d+[.,]\d\d+", cells.pop())
        if is_maximum and all(row.cell(at + 1).isalpha() for row in table.rows):
            return at
    return None


class Identities:
    """The columns of a table that say whose row it is."""

    def __init__(self, table: Table, id_column: str | None = None) -> None:
        headers = list(map(squeezed, table.names))
        found = [at for kind in _ID_HEADERS for at, h in enumerate(headers) if kind.fullmatch(h)]
        self.names = [at for at, header in enumerate(headers) if _NAME_HEADER.fullmatch(header)]
        self.canvas = self.moodle = None
        if "student" in headers and len(found) > 1:
            self.names.append(found.pop())
        if "id" in headers and {"section", "sisid", "sisuserid"} & set(headers) and self.names:
            self.canvas = headers.index("id")
        elif "id" in headers and "completiontime" in headers:  # Microsoft Forms numbers its rows.
            found.remove(headers.index("id"))
        elif is_moodle_worksheet(table):
            self.moodle = 0
        self.ids = [at for at in found if at not in (self.canvas, self.moodle)]
        if id_column:
            chosen = table.column(id_column, "--id-column")
            self.ids = [chosen, *(at for at in self.ids if at != chosen)]
        if not self.columns - set(self.names):
            raise InputError(
                f"{table.path}:{table.header.line}: no column of student IDs among "
                f"{table.listed()}; name it with --id-column"
            )

    @property
    def columns(self) -> set[int | None]:
        return {*self.ids, *self.names, self.canvas, self.moodle} - {None}

    def of(self, row: Row) -> Person | None:
        found = [cell for at in self.ids if (cell := row.cell(at)) not in ("", "-", "anonymous")]
        if number := row.cell(self.canvas):
            found.append(CANVAS + number)
        if participant := _PARTICIPANT.fullmatch(row.cell(self.moodle)):
            found.append(MOODLE + participant[1])
        if not found:
            return None
        name = " ".join(filter(None, map(row.cell, self.names)))
        return Person(_bare(found[0]), name, tuple(dict.fromkeys(found)))


def _bare(alias: str) -> str:
    return alias.removeprefix(CANVAS).removeprefix(MOODLE)


def read_roster(path: Path, id_column: str | None = None) -> list[Person]:
    """A list of IDs, a table with a column of them, or a Canvas or Moodle export."""
    table = read_table(path, has_id_column)
    is_list = all(not any(row.cells[1:]) for row in (table.header, *table.rows))
    if is_list and not id_column and not has_id_column(table.names):
        people = [Person(row.cell(0)) for row in (table.header, *table.rows)]
    else:
        identities, people = Identities(table, id_column), []
        for row in table.rows:
            if person := identities.of(row):
                people.append(person)
            elif identities.canvas is None:  # Canvas has rows of its own, such as Points Possible.
                raise InputError(f"{path}:{row.line}: this student has no ID")
    if not people:
        raise InputError(f"{path}: there are no students in this roster")
    return people


class Register:
    """The students known so far, found by any of their identifiers, in upper or lower case."""

    def __init__(self, people: Iterable[Person] = ()) -> None:
        self.people: dict[str, Person] = {}
        self._owners: dict[str, set[str]] = {}
        self._unpadded: dict[str, set[str]] = {}
        self._platforms: set[str] = set()
        for person in people:
            self.add(person)

    def add(self, person: Person, known: Person | None = None) -> Person:
        """Enter a student, or enter more identifiers for the one who is `known`."""
        known = self.people.get((known or person).id) or Person(person.id)
        aliases = tuple(dict.fromkeys((*known.aliases, *(person.aliases or [person.id]))))
        self.people[known.id] = merged = Person(known.id, known.name or person.name, aliases)
        for alias in aliases:
            self._owners.setdefault(alias.casefold(), set()).add(known.id)
            self._platforms.add(alias.removesuffix(_bare(alias)))
        if known.id.isdecimal():
            self._unpadded.setdefault(known.id.lstrip("0"), set()).add(known.id)
        return merged

    def enrol(self, roster: Sequence[Person]) -> None:
        """Rows with different IDs stay different students, even if they share another cell."""
        found = [self.people.get(person.id) or self.find(person) for person in roster]
        claims = Counter(
            known.id for known in dict(zip(roster, found, strict=True)).values() if known
        )
        spellings: dict[str, Person] = {}
        for person, known in zip(roster, found, strict=True):
            if known and known.id != person.id and claims[known.id] > 1:
                known = None
            known = known or spellings.get(person.id.casefold())
            spellings[person.id.casefold()] = self.add(person, known)

    def find(self, person: Person) -> Person | None:
        """What a platform vouches for is tried before what a student may have typed."""
        aliases = person.aliases or (person.id,)
        for alias in sorted(aliases, key=lambda alias: alias == _bare(alias) and "@" not in alias):
            if known := self._only(self._owners.get(alias.casefold())):
                return known
        # A roster of bare numbers may well be of the platform's numbers.
        for alias in aliases:
            if (
                alias.removesuffix(_bare(alias)) not in self._platforms
                and _bare(alias) in self.people
            ):
                return self.people[_bare(alias)]
        return None

    def find_unpadded(self, person: Person) -> Person | None:
        """The one student whose ID this is, once a spreadsheet has dropped its leading zeros."""
        is_plain = person.id in (person.aliases or (person.id,))
        return self._only(self._unpadded.get(person.id)) if is_plain else None

    def _only(self, ids: set[str] | None) -> Person | None:
        return self.people[next(iter(ids))] if ids and len(ids) == 1 else None
