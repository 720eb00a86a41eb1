"""From topics, derivations and data to a handout. Whatever is not verified stops it."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from derivations.documents.datasets import EXAMPLE, Dataset
from derivations.lecture import Derivation, Step, Verification, verify
from derivations.lecture.conventions import Notation, divides_by_n, names_in
from derivations.lecture.embedded import EmbeddedStatement, Held
from derivations.lecture.example import Example
from derivations.lecture.sources import Source
from derivations.lecture.symbols import Defined
from derivations.lecture.topics.priors import CENTRING
from derivations.lecture.topics.regression import Z
from derivations.output.figures import of_data, of_topics
from derivations.output.figures.figure import Figure
from derivations.output.figures.fits import Fits
from derivations.output.writing.blocks import Block, Handout, Heading, Paragraph, Picture, Prose
from derivations.output.writing.example import ExampleWriter
from derivations.output.writing.formulas import Formulas
from derivations.output.writing.numbers import with_rounding
from derivations.output.writing.preliminaries import Preliminaries
from derivations.output.writing.steps import Setter
from derivations.output.writing.wording import Wording
from derivations.terms.nodes import Entry
from derivations.terms.walk import subtrees
from exact.design import Design
from exact.options import Basis


class NotVerified(Exception):
    """A step did not check, so nothing is written."""

    def __init__(self, verification: Verification) -> None:
        self.verification = verification
        at, step = next((at, s) for at, s in enumerate(verification.steps, 1) if s.status.fails)
        super().__init__(f"step {at} of “{verification.derivation.title}” is {step.status}")


@dataclass(frozen=True)
class Data:
    dataset: Dataset
    design: Design


@dataclass(frozen=True)
class Request:
    """With `data` or `lam`, a worked example takes the place of the topics' own."""

    sources: Sequence[Source]
    notation: Notation
    data: Data | None = None
    lam: Fraction | None = None
    title: str | None = None
    key_steps: bool = False


@dataclass(frozen=True)
class Layout:
    room: float
    """The width of the text, in ems."""
    figures: bool = False
    blanks: bool = False


@dataclass(frozen=True)
class _Part:
    """A topic or the worked example, in the chosen notation and verified in it."""

    source: Source
    derivations: tuple[Derivation, ...]
    wording: Wording
    rescaled: tuple[bool, ...]


class Composer:
    """It verifies everything once, and can then lay it out in several ways."""

    def __init__(self, request: Request) -> None:
        self.request, notation = request, request.notation
        asked = request.data is not None or request.lam is not None
        differs = notation.free_bias or notation.divisor is not None
        sources = [_without_examples(s) if asked or differs else s for s in request.sources]
        needs_example = asked or sources != list(request.sources)
        if notation.free_bias and any(Z in d.parts for s in sources for d in _built_in(s)):
            sources[0] = replace(sources[0], derivations=(CENTRING, *sources[0].derivations))
        self.parts = [self._verified(source) for source in sources]
        self.data = request.data or Data(
            EXAMPLE, Design.of(EXAMPLE.sample, 1, Basis.MONOMIAL, None)
        )
        self.example = None
        if needs_example:
            lam = Fraction(1) if request.lam is None else request.lam
            self.example = Example(self.data.design, lam, notation)
            by_hand = tuple(filter(None, [self.example.by_hand()]))
            self.parts.append(self._verified(Source("", "A worked example", by_hand)))

    def handout(self, layout: Layout) -> Handout:
        blocks: list[Block] = []
        for part in self.parts:
            blocks += [Heading(1, part.wording(part.source.title))] * (len(self.parts) > 1)
            is_example = self.example is not None and part is self.parts[-1]
            blocks += self._example(part, layout) if is_example else self._topic(part, layout)
        return Handout(self._title(), tuple(blocks))

    def _title(self) -> Prose:
        first, count = self.parts[0], len(self.request.sources)
        if self.request.title is not None:
            return (self.request.title,)
        if len(self.parts) == 1:
            return first.wording(first.source.title)
        is_lecture = count and all(source.is_built_in for source in self.request.sources)
        return ("Regularisation" if is_lecture else "Derivations",)

    def _verified(self, source: Source) -> _Part:
        """An objective that the user typed keeps the user's symbols."""
        was_typed = any(isinstance(p, Held) for d in source.derivations for p in d.parts)
        notation = Notation() if was_typed else self.request.notation
        rename = notation.renaming(source.derivations or (CENTRING,))
        restated = (notation.restate(derivation, rename) for derivation in source.derivations)
        verified = tuple(map(_with_its_conditions, map(verify, restated)))
        names = {name for derivation in source.derivations for name in names_in(derivation)}
        rescaled = (notation.divisor is not None and divides_by_n(d) for d in source.derivations)
        return _Part(source, verified, Wording(names, rename), tuple(rescaled))

    def _topic(self, part: _Part, layout: Layout) -> Iterator[Block]:
        preliminaries = Preliminaries(layout.room)
        for derivation, rescaled in zip(part.derivations, part.rescaled, strict=True):
            if len(part.derivations) > 1 or derivation.title != part.source.title:
                yield Heading(2, part.wording(derivation.title))
            derivation = _without_hints_about_n(derivation) if rescaled else derivation
            yield from self._derivation(Formulas(derivation), part.wording, preliminaries, layout)
        if layout.figures and part.source.is_built_in:
            yield from _pictures(of_topics.figures_of(part.source.name, part.wording.name), part)

    def _derivation(
        self, formulas: Formulas, wording: Wording, preliminaries: Preliminaries, layout: Layout
    ) -> Iterator[Block]:
        derivation = formulas.derivation
        steps = derivation.key_steps if self.request.key_steps else derivation.steps
        setter = Setter(formulas, wording, layout.room, layout.blanks)
        yield from setter.blocks(steps or derivation.steps, preliminaries)

    def _example(self, part: _Part, layout: Layout) -> Iterator[Block]:
        assert self.example is not None
        example, wording = self.example, part.wording
        writer = ExampleWriter(self.data.dataset, example, wording)
        yield from writer.introduction()
        for derivation in part.derivations:
            formulas = Formulas(derivation, decimals=_has_decimals(example))
            yield from self._derivation(formulas, wording, Preliminaries(layout.room), layout)
        if not part.derivations:
            strength = wording.math(rf"\lambda = {with_rounding(example.lam, exactly=True)}")
            yield Paragraph(("Take ", strength, "."))
            yield from writer.summary()
        if not layout.blanks or not part.derivations:  # The tables would give the answers away.
            yield from writer.sweep()
            yield from writer.lasso_beside_ridge()
        if layout.figures:
            sample, free_bias = self.data.dataset.sample, example.notation.free_bias
            fits = Fits(sample, example.design, example.lam, free_bias, rename=wording.name)
            named = (replace(f, name=f"example-{f.name}") for f in of_data.figures_of(fits))
            yield from _pictures(list(named), part)


def _with_its_conditions(verification: Verification) -> Derivation:
    """A step that is proved only where it is defined says so: "If x ≠ 0, then …".

    A condition on an entry is left implicit, since the engine counts entries from 1.
    """
    if not verification.holds:
        raise NotVerified(verification)
    steps = []
    for verified in verification.steps:
        step, found = verified.step, verified.judgement.conditions if verified.judgement else ()
        said = [c for c in found if not any(isinstance(part, Entry) for part in subtrees(c))]
        if isinstance(step, Step) and said:
            more = (EmbeddedStatement(Held(condition)) for condition in said)
            step = replace(step, assuming=(*step.assuming, *more))
        steps.append(step)
    return replace(verification.derivation, steps=tuple(steps))


def _has_decimals(example: Example) -> bool:
    return example.problem.scale > 1 or any(
        target.denominator > 1 for target in example.design.training.y
    )


def _pictures(figures: list[Figure], part: _Part) -> Iterator[Picture]:
    return (Picture(figure, part.wording(figure.caption)) for figure in figures)


def _built_in(source: Source) -> tuple[Derivation, ...]:
    return source.derivations if source.is_built_in else ()


def _without_examples(source: Source) -> Source:
    """The lectures' examples are those in which y is defined as a column of numbers."""
    examples = [
        derivation
        for derivation in _built_in(source)
        if any(isinstance(part, Defined) and part.name == "y" for part in derivation.parts)
    ]
    return replace(source, derivations=tuple(d for d in source.derivations if d not in examples))


def _without_hints_about_n(derivation: Derivation) -> Derivation:
    """They would speak of a factor that this notation does not have."""
    mentions_n: Callable[[str], object] = re.compile(r"(?<![A-Za-z_])N(?![A-Za-z])").search
    stale = [step for step in derivation.claims if mentions_n(step.hint)]
    steps = (replace(step, hint="") if step in stale else step for step in derivation.steps)
    return replace(derivation, steps=tuple(steps))
