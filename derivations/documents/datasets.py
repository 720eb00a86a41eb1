"""A data file as a regression sample: which column is the target, a feature, an index or the split.

Whatever is decided without being told is put in a note, and no row that holds anything is dropped.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from derivations.documents.datasets_grid import Column, read_grid
from derivations.documents.datasets_numerals import Mark, is_numeral, read_numbers
from derivations.documents.model import InputError
from derivations.documents.reading import load
from exact.design import Sample
from exact.examples import THREE_POINTS
from exact.rationals import quoted, vector

_INDEX_NAME = re.compile(r"unnamed: \d+|index|id|#|no\.?|nr\.?|obs|row|row\.?names", re.IGNORECASE)
_TRAINING_NAME = re.compile(r"(is[ _]?)?train(ing)?", re.IGNORECASE)
_TEST_NAME = re.compile(r"test|valid|hold|held", re.IGNORECASE)
_SUMMARY_LABEL = re.compile(r"((grand )?totals?|sum|mean|average|)[.:]?", re.IGNORECASE)
_SET_WORDS = {"train": True, "training": True, "test": False, "testing": False, "validation": False}
_TRUTH_WORDS = dict.fromkeys(("t", "true", "yes", "y", "1"), True) | dict.fromkeys(
    ("f", "false", "no", "n", "0"), False
)
_NAMES_LISTED = 12


@dataclass(frozen=True)
class Choices:
    """What the user says about the file. A column is given by its name, or its position from 1."""

    target: str | None = None
    features: Sequence[str] = ()
    ignored: Sequence[str] = ()
    split: str | None = None
    decimal: Mark | None = None
    header_line: int | None = None


@dataclass(frozen=True)
class Dataset:
    name: str
    sample: Sample
    notes: tuple[str, ...] = ()


EXAMPLE = Dataset(
    "three-point example",
    Sample({"x": vector(THREE_POINTS.x, "x")}, "y", vector(THREE_POINTS.y, "y"), (True,) * 3),
)


def read_dataset(path: Path, choices: Choices) -> Dataset:
    file = str(path)
    grid = read_grid(load(path).text, file, choices.header_line)
    notes = list(grid.notes)
    features = [_find(name, grid.columns, file) for name in choices.features]
    target = None if choices.target is None else _find(choices.target, grid.columns, file)
    split = None if choices.split is None else _find(choices.split, grid.columns, file)
    ignored = [_find(name, grid.columns, file) for name in choices.ignored]
    rest = [column for column in grid.columns if column not in (*features, *ignored, target, split)]

    if grid.has_header and rest[:1] == [grid.columns[0]] and _is_index(rest[0]):
        index = rest.pop(0)
        _refuse_summary_rows(index)
        notes.append(f"Left out {index.name}, which labels the rows.")
    if split is None and (split := next(filter(_is_split, rest), None)):
        rest.remove(split)
        notes.append(f"Split the rows by {split.name}.")
    if target is None and rest:
        target = rest.pop()
        notes.append(f"The target is {target.name}, the last column left; see --target.")
    features = features or rest
    if target is None or not features:
        found = _listed(grid.columns)
        raise InputError(f"{file}: a fit needs a target and a feature; the columns are {found}")
    if not choices.features and len(features) > 1 and _counts_rows(features[0]):
        notes.append(f"{features[0].name} counts the rows, yet is a feature; see --ignore.")
    used = [*features, target]
    _refuse_repeats([*used, split] if split else used, file)
    _refuse_words(used)

    cells = [cell for column in used for cell in column.cells]
    values = read_numbers(cells, choices.decimal, grid.delimiter)
    numbers = {column.name: tuple(values[cell.text] for cell in column.cells) for column in used}
    targets = numbers.pop(target.name)
    training = _training_flags(split) if split else (True,) * len(targets)
    return Dataset(file, Sample(numbers, target.name, targets, training), tuple(notes))


def _find(wanted: str, columns: Sequence[Column], file: str) -> Column:
    matches = (
        [column for column in columns if column.name == wanted]
        or [column for column in columns if column.name.casefold() == wanted.casefold()]
        or [column for column in columns if str(column.position) == wanted]
    )
    if len(matches) != 1:
        count = "several columns are" if matches else "no column is"
        raise InputError(f"{file}: {count} called {quoted(wanted)}; there are {_listed(columns)}")
    return matches[0]


def _listed(columns: Sequence[Column]) -> str:
    names = ", ".join(quoted(column.name) for column in columns[:_NAMES_LISTED])
    more = len(columns) - _NAMES_LISTED
    return f"{names} and {more} more" if more > 0 else names


def _refuse_repeats(columns: Sequence[Column], file: str) -> None:
    [(name, count)] = Counter(column.name for column in columns).most_common(1)
    if count > 1:
        raise InputError(f"{file}: {quoted(name)} names two columns, or is given two roles")


def _refuse_words(columns: Sequence[Column]) -> None:
    for column in columns:
        if not any(is_numeral(cell.text) for cell in column.cells):
            first = column.cells[0]
            raise first.error(
                f"neither {quoted(first.text)} nor any cell below it is a number; "
                f"give --ignore {column.position}, or --split if it marks the training rows"
            )


def _is_index(column: Column) -> bool:
    if not column.named or _INDEX_NAME.fullmatch(column.name):
        return True
    texts = [cell.text for cell in column.cells]
    return len(set(texts)) == len(texts) and not any(map(is_numeral, texts))


def _counts_rows(column: Column) -> bool:
    texts = [cell.text for cell in column.cells]
    return any(texts == [str(first + k) for k in range(len(texts))] for first in (0, 1))


def _refuse_summary_rows(index: Column) -> None:
    last = index.cells[-1]
    if _SUMMARY_LABEL.fullmatch(last.text):
        raise last.error(f"the label {quoted(last.text)} suggests a row of totals; delete it")


def _is_split(column: Column) -> bool:
    words = {cell.text.casefold() for cell in column.cells}
    if _TRAINING_NAME.fullmatch(column.name):
        return not words.isdisjoint(_TRUTH_WORDS) and all(
            word in _TRUTH_WORDS or not is_numeral(word) for word in words
        )
    return words <= _SET_WORDS.keys()


def _training_flags(split: Column) -> tuple[bool, ...]:
    """True marks a training row, unless the column is named after the test set."""
    marks_test = bool(_TEST_NAME.search(split.name)) and "train" not in split.name.casefold()
    meanings = _SET_WORDS | {word: truth != marks_test for word, truth in _TRUTH_WORDS.items()}
    for cell in split.cells:
        if cell.text.casefold() not in meanings:
            raise cell.error(f"{quoted(cell.text)} is none of train, test, true, false, 1 and 0")
    flags = tuple(meanings[cell.text.casefold()] for cell in split.cells)
    if not any(flags):
        raise split.cells[0].error("no row is marked for training")
    return flags
