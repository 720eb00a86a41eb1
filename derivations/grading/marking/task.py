"""A question as one student gets it: its text, its key, and what each listed mistake leads to."""

import contextlib
from collections.abc import Mapping
from functools import cached_property, lru_cache

from derivations.checking.comparison import Comparison, Context, Key, Unreadable
from derivations.checking.comparison.numbers import rational_value
from derivations.documents.model import InputError
from derivations.grading.assignment import Mistake, Question, Variant
from derivations.grading.assignment.computed import COMPUTATIONS, Computed
from derivations.grading.assignment.values import Data, Value, as_latex, entries, filled, flattened
from derivations.grading.marking.formulas import formulas_in, spelling
from derivations.limits.budget import LimitExceeded
from derivations.terms.latex import latex
from derivations.terms.walk import free_names
from derivations.tutor.misconceptions import MISCONCEPTIONS
from exact.rationals import DataError, rational


class Task:
    """Nothing is read or computed until it is needed. A fault of the key is an `InputError`."""

    def __init__(self, question: Question, variant: Variant, carried: Data | None = None) -> None:
        """`carried` are a student's own earlier answers, to use instead of the earlier keys."""
        self.question, self.variant = question, variant
        self._own: Mapping[str, Value] = dict(zip(question.names, variant, strict=True))
        self._carried = carried or {}

    @cached_property
    def earlier(self) -> list["Task"]:
        return [
            task_for(question, tuple(self._own[name] for name in question.names))
            for question in self.question.follows
        ]

    @cached_property
    def data(self) -> Data:
        keys = {task.question.name: task.result for task in self.earlier}
        return {**self._own, **keys, **self._carried}

    def filled(self, text: str) -> str:
        try:
            return filled(text, self.data)
        except DataError as error:
            raise InputError(str(error)) from None

    @cached_property
    def prose(self) -> str:
        """All that a student is told for it. The options of a choice are not asserted."""
        own = [self.question.background, self.question.text * (not self.question.options)]
        above = [paragraph for task in self.earlier for paragraph in task.prose.split("\n\n")]
        fresh = [p for text in own for p in self.filled(text).split("\n\n") if p not in above]
        return "\n\n".join([*above, *fresh])

    @cached_property
    def context(self) -> Context:
        return _context(self.prose)

    @cached_property
    def computed(self) -> Computed | None:
        if (call := self.question.computation) is None:
            return None
        try:
            arguments = [self.data[a] if a in self.data else rational(a) for a in call.arguments]
            return COMPUTATIONS[call.name](arguments)
        except DataError as error:
            raise InputError(f"{call.name}: {error}") from None

    @cached_property
    def key_text(self) -> str:
        return as_latex(self.computed.value) if self.computed else self.filled(self.question.key)

    @cached_property
    def key(self) -> Key:
        return Key(self.key_text, self.context)

    @cached_property
    def key_itself(self) -> Comparison:
        return self.key.compare(self.key_text)

    @cached_property
    def result(self) -> Value | str:
        """The key, for a later question to use."""
        return self.computed.value if self.computed else self.value_of(self.key.latex)

    def value_of(self, text: str) -> Value | str:
        """Its numbers if they are rational, and else the LaTeX itself."""
        try:
            value = rational_value(self.context.read(text).tree)
        except Unreadable:
            return text
        return text if value is None else flattened(value)

    @property
    def is_formula(self) -> bool:
        """Whether the key has symbols, so that its value at one point does not give it away."""
        return not self.computed and self.key.term is not None and bool(free_names(self.key.term))

    def computed_mistake(self, mistake: Mistake) -> list[Value]:
        leads_to = self.computed.mistakes.get(mistake.name) if self.computed else None
        try:
            return list(leads_to()) if leads_to and not mistake.answers else []
        except DataError:
            return []

    def mistaken(self, mistake: Mistake) -> list[str]:
        """The answers that a mistake leads to."""
        if mistake.answers:
            return list(map(self.filled, mistake.answers))
        if self.computed:
            return list(map(as_latex, self.computed_mistake(mistake)))
        right = self.key.term or self.key_itself.term
        return list(map(latex, MISCONCEPTIONS[mistake.name].versions(right))) if right else []

    @cached_property
    def _mistaken_keys(self) -> list[tuple[Mistake, Key]]:
        """An answer whose shapes clash is read without the question, where they are free to fit."""
        keys = []
        for mistake in self.question.mistakes:
            for text in self.mistaken(mistake):
                for context in (self.context, _context("")):
                    with contextlib.suppress(InputError):
                        keys.append((mistake, Key(text, context)))
                        break
        return keys

    def _may_be_mistake(self, found: Comparison) -> bool:
        """A quick look at the numbers, which spares most wrong answers the engine."""
        given = entries(found.value) if found.value is not None else ()
        return any(mistake.answers for mistake in self.question.mistakes) or any(
            len(given) == len(value)
            and all(2 * abs(a - b) <= 1 + abs(b) for a, b in zip(given, value, strict=True))
            for mistake in self.question.mistakes
            for value in map(entries, self.computed_mistake(mistake))
        )

    def mistake_in(self, answer: str, found: Comparison) -> tuple[Mistake, Comparison] | None:
        """The first listed mistake that gives this answer, with the comparison that shows it."""
        if self.computed and found.value is not None and not self._may_be_mistake(found):
            return None
        for mistake, key in self._mistaken_keys:
            may_match = key.context is self.context or found.code == "ill-shaped"
            if may_match and (matched := key.compare(answer)).outcome.is_right:
                return mistake, matched
        return None

    def spelt(self, formula: str) -> str:
        """Its `spelling`, or else its text."""
        try:
            return spelling(self.context.read(formula).tree)
        except (Unreadable, LimitExceeded):
            return formula

    @cached_property
    def formulas(self) -> set[str]:
        """The spellings of the question's own formulas, and of their sides."""
        asked = [self.filled(self.question.asked)] * bool(self.question.asked)
        return set(map(self.spelt, [*formulas_in(self.filled(self.question.text)), *asked]))


@lru_cache(maxsize=128)
def task_for(question: Question, variant: Variant) -> Task:
    return Task(question, variant)


@lru_cache(maxsize=128)
def _context(prose: str) -> Context:
    return Context(prose)
