"""`write`: verify derivations, and set them in a format."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from html import escape
from itertools import count
from os import PathLike
from pathlib import Path
from typing import TypeVar

from derivations.documents.datasets import Choices, read_dataset
from derivations.documents.model import InputError
from derivations.lecture import Derivation, Topic
from derivations.lecture.conventions import Notation, notation_named
from derivations.lecture.sources import sources_of
from derivations.output.figures.figure import Kind
from derivations.output.verification import failures
from derivations.output.writing import as_beamer, as_html, as_latex, as_markdown
from derivations.output.writing.blocks import Handout, Heading
from derivations.output.writing.handout import Composer, Data, Layout, NotVerified, Request
from derivations.output.writing.options import Detail, Format
from derivations.output.writing.pdf import TexFailed, compiled
from exact.design import Design
from exact.options import Basis, Standardize
from exact.rationals import DataError, Number, nonnegative

Option = TypeVar("Option", bound=StrEnum)

_NARROWEST_ARTICLE = 32.5
"""In ems: a fragment has to fit LaTeX's default page."""


@dataclass(frozen=True)
class _Style:
    whole: Callable[[Handout, str], str]
    fragment: Callable[[Handout, str], str]
    room: float
    figures: Kind | None
    """The files that it refers to; None if its figures are inside it."""


_STYLES = {
    Format.LATEX: _Style(as_latex.article, as_latex.fragment, 41.0, "pdf"),
    Format.PDF: _Style(as_latex.article, as_latex.fragment, 41.0, "pdf"),
    Format.BEAMER: _Style(as_beamer.slides, as_beamer.frames, as_beamer.WIDTH, "pdf"),
    Format.MARKDOWN: _Style(as_markdown.document, as_markdown.fragment, 40.0, "svg"),
    Format.HTML: _Style(lambda h, _: as_html.page(h), lambda h, _: as_html.fragment(h), 42.0, None),
}


@dataclass(frozen=True)
class Written:
    """A verified document. `str()` of it is its `text`."""

    _composer: Composer
    format: Format
    fragment: bool
    figures: bool
    blanks: bool
    is_key: bool = False

    @cached_property
    def text(self) -> str:
        """For a PDF, its LaTeX. Figures that are files of their own come only with `save`."""
        return self._source(self.figures and _STYLES[self.format].figures is None, "")[0]

    @property
    def key(self) -> "Written | None":
        """The answers to a worksheet."""
        return replace(self, blanks=False, is_key=True) if self.blanks else None

    @property
    def text_with_key(self) -> str:
        """A worksheet and then its key, as one document."""
        if self.key is None:
            return self.text
        style, handout = _STYLES[self.format], self._handout(figures=False)
        answers = self.key._handout(figures=False).blocks
        both = replace(
            handout, blocks=(*handout.blocks, Heading(1, ("Key",), new_page=True), *answers)
        )
        return (style.fragment if self.fragment else style.whole)(both, "")

    @property
    def notes(self) -> tuple[str, ...]:
        """What the reader of the data file decided by itself."""
        return self._composer.data.dataset.notes

    @property
    def omits_figures(self) -> bool:
        """Whether `text` lacks figures that `save` would write."""
        has_files = self.figures and _STYLES[self.format].figures is not None
        return has_files and bool(self._handout(figures=True).figures)

    def __str__(self) -> str:
        return self.text

    def save(self, path: str | PathLike[str]) -> list[Path]:
        """Write it to `path`, with `NAME-figures/` and `NAME-key` beside it. Returns the paths.

        Slides become a PDF too if `path` ends in .pdf. Where TeX is missing or fails, the LaTeX is
        saved in its place and `TexFailed` is raised.
        """
        target = Path(path)
        folder = re.sub(r"[^A-Za-z0-9_-]", "-", target.stem) + "-figures"
        documents = {target: self}
        if self.key:
            documents[target.with_stem(f"{target.stem}-key")] = self.key
        sources = {place: d._source(d.figures, folder) for place, d in documents.items()}
        if self.format is Format.PDF or (self.format is Format.BEAMER and target.suffix == ".pdf"):
            return _saved_as_pdf(sources)
        return _saved(sources)

    def _handout(self, figures: bool) -> Handout:
        is_pasted = self.fragment and self.format is Format.LATEX
        room = _NARROWEST_ARTICLE if is_pasted else _STYLES[self.format].room
        handout = self._composer.handout(Layout(room, figures, self.blanks))
        kind = ": worksheet" if self.blanks else ": key" if self.is_key else ""
        return replace(handout, title=(*handout.title, kind))

    def _source(self, figures: bool, folder: str) -> tuple[str, dict[str, bytes]]:
        style, handout = _STYLES[self.format], self._handout(figures)
        text = (style.fragment if self.fragment else style.whole)(handout, folder)
        if (kind := style.figures) is None:
            return text, {}
        return text, {f"{folder}/{f.name}.{kind}": f.render(kind) for f in handout.figures}


def write(
    *sources: str | PathLike[str] | Derivation | Topic,
    to: str = "latex",
    fragment: bool = False,
    detail: str = "full",
    notation: str | PathLike[str] | Notation = "z",
    title: str | None = None,
    blanks: bool = False,
    figures: bool = True,
    data: str | PathLike[str] | None = None,
    lam: Number | None = None,
    columns: Choices | None = None,
    degree: int = 1,
    basis: str = "monomial",
    standardize: bool = False,
    free_bias: bool = False,
) -> Written:
    """Verify each source and typeset it. A source is a topic's name, "all", the path of a Python
    file (which is run), a `Derivation` or a `Topic`.

    Raises `NotVerified` if a step does not check, and `InputError` for a fault in the call.
    """
    format, key_steps = _one_of(Format, "to", to), _one_of(Detail, "detail", detail) is Detail.KEY
    if fragment and format is Format.PDF:
        raise InputError("a PDF is a whole document, and cannot be a fragment")
    if not sources and data is None and lam is None:
        raise InputError("nothing to write: give a topic, a Python file, an objective or data")
    chosen = notation if isinstance(notation, Notation) else notation_named(str(notation))
    chosen = replace(chosen, free_bias=True) if free_bias else chosen
    try:
        strength = None if lam is None else nonnegative(lam, "λ")
        loaded = None
        if data is not None:
            dataset = read_dataset(Path(data), columns or Choices())
            scaling = Standardize.TRAINING if standardize else None
            design = Design.of(dataset.sample, degree, _one_of(Basis, "basis", basis), scaling)
            loaded = Data(dataset, design)
        elif (columns or Choices()) != Choices() or degree != 1 or standardize:
            raise InputError("options about columns need a data file")
    except DataError as error:
        raise InputError(str(error)) from None
    request = Request(sources_of(sources), chosen, loaded, strength, title, key_steps)
    return Written(Composer(request), format, fragment, figures, blanks)


def for_jupyter(derivation: Derivation) -> str:
    try:
        return write(derivation, to=Format.HTML, fragment=True).text
    except NotVerified as error:
        return f"<pre>{escape(failures(error.verification))}</pre>"


def _one_of(options: type[Option], name: str, given: str) -> Option:
    try:
        return options(given)
    except ValueError:
        raise InputError(f"{name} is one of {', '.join(options)}, and not {given!r}") from None


Sources = dict[Path, tuple[str, dict[str, bytes]]]


def _saved(sources: Sources) -> list[Path]:
    files = {place: text.encode() for place, (text, _) in sources.items()}
    for place, (_, figures) in sources.items():
        files |= {place.parent / name: content for name, content in figures.items()}
    return _stored(files)


def _saved_as_pdf(sources: Sources) -> list[Path]:
    try:
        return _stored({place: compiled(*source)[0] for place, source in sources.items()})
    except TexFailed as failure:
        kept = _saved({_spare_tex(place): source for place, source in sources.items()})
        raise TexFailed(f"{failure}. The LaTeX is kept in {kept[0]}") from None


def _stored(files: dict[Path, bytes]) -> list[Path]:
    for place, content in files.items():
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(content)
    return list(files)


def _spare_tex(pdf: Path) -> Path:
    """Nobody asked for this file, so it never replaces one that is there."""
    names = (pdf.with_name(f"{pdf.stem}{f'-{k}' * (k > 1)}.tex") for k in count(1))
    return next(name for name in names if not name.exists())
