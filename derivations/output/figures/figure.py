"""A figure that is drawn on demand, as SVG or PDF, and alike every time."""

import io
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from derivations.output.printable import printable

Axes = Any
Kind = Literal["svg", "pdf"]

BLUE, ORANGE, GREEN, RED, GREY = "#0072b2", "#d98c00", "#008f69", "#c8400a", "#777777"
_COLOURS = (BLUE, RED, GREEN, ORANGE, "#b0569a", "#56b4e9", "#222222", "#999999", "#7a5230")
"""Okabe and Ito's palette, darkened: it holds up for colour-blind readers."""
_STYLE = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 11,
    "mathtext.fontset": "stix",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "legend.frameon": False,
    "legend.fontsize": 10,
    "lines.linewidth": 1.5,
    "pdf.fonttype": 42,
    "svg.hashsalt": "derivations",
}
_UNDATED = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None, "Creator": None}}
_LONGEST_NAME = 28


@dataclass(frozen=True)
class Figure:
    """`draw` gets one `Axes` for each panel. The caption is written as a step's reason is."""

    name: str
    caption: str
    draw: Callable[..., None]
    panels: int = 1
    size: tuple[float, float] = (5.6, 3.0)
    """In inches."""

    def render(self, kind: Kind) -> bytes:
        import matplotlib.figure
        import matplotlib.style

        style = {**_STYLE, "axes.prop_cycle": f"cycler(color={list(_COLOURS)})"}
        with matplotlib.style.context(["default", style]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            sheet = matplotlib.figure.Figure(self.size, layout="constrained")
            self.draw(*sheet.subplots(1, self.panels, squeeze=False)[0])
            sheet.savefig(output := io.BytesIO(), format=kind, metadata=_UNDATED[kind])
        return output.getvalue()


def shortened(name: str) -> str:
    """A user's name for something, cut to a length that a table or a legend can hold."""
    text = printable(name)
    return text if len(text) <= _LONGEST_NAME else text[: _LONGEST_NAME - 1] + "…"


def as_text(name: str) -> str:
    return shortened(name).replace("$", r"\$")


def legend_beside(axes: Axes, lines: Sequence[Any], labels: Sequence[str]) -> None:
    """The labels are given outright, or Matplotlib would drop one that begins with `_`."""
    axes.figure.legend(lines, labels, loc="outside right center")
