"""What a chart shows, with no word of how it is drawn.

Every string is plain text: the renderers escape it. Give a layer a few thousand marks at most, and bin larger
data first. A layer with a name is listed in the legend.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

Value = float | datetime
Values = Sequence[Value | None]
"""None or NaN leaves a mark out, and breaks a line."""

Tone = Literal["good", "bad", "accent", "muted", "ink"] | int
"""A meaning, or the number of a category that has none."""

# Blue and vermilion stay apart under each common kind of colour blindness. The stylesheets use the same pair.
_TONES = {"good": "#0072b2", "bad": "#c24e00", "accent": "#5b4b9e", "muted": "#8593a3", "ink": "#22303f"}
_CATEGORIES = (
    "#332288",
    "#44aa99",
    "#cc6677",
    "#999933",
    "#88ccee",
    "#882255",
    "#ddcc77",
    "#117733",
    "#aa4499",
)
GRID = "#e6eaef"
TEXT = "#4a5868"


def colour(tone: Tone) -> str:
    return _CATEGORIES[tone % len(_CATEGORIES)] if isinstance(tone, int) else _TONES[tone]


@dataclass(frozen=True)
class Axis:
    title: str = ""
    ticks: Mapping[float, str] | None = None
    """Named positions, as for categories. Without them the ticks are numbers or dates."""
    range: tuple[Value, Value] | None = None
    log: bool = False
    percent: bool = False
    """The values are shares from 0 to 1."""
    hidden: bool = False


@dataclass(frozen=True, kw_only=True)
class Layer:
    name: str = ""
    tone: Tone = "accent"
    opacity: float = 1.0


@dataclass(frozen=True)
class Points(Layer):
    x: Values
    y: Values
    size: float | Sequence[float] = 7
    """Diameters, in pixels."""
    hollow: bool = False
    hover: Sequence[str] | None = None
    labels: Sequence[str] | None = None
    """Written above the points; an empty one is left out."""


@dataclass(frozen=True)
class Line(Layer):
    x: Values
    y: Values
    width: float = 2
    dashed: bool = False
    right: bool = False
    """Read against the chart's right-hand axis."""


@dataclass(frozen=True)
class Ribbon(Layer):
    """The area between two lines."""

    x: Values
    low: Values
    high: Values


@dataclass(frozen=True)
class Boxes(Layer):
    """Rectangles on numeric axes. See `bars` for the usual case."""

    left: Sequence[float]
    right: Sequence[float]
    bottom: Sequence[float]
    top: Sequence[float]
    hover: Sequence[str] | None = None


@dataclass(frozen=True)
class Span(Layer):
    """A shaded range of one axis, across the whole plot. None is an open end."""

    low: Value | None
    high: Value | None
    axis: Literal["x", "y"] = "x"


@dataclass(frozen=True)
class Rule(Layer):
    """A dashed line across the whole plot."""

    at: Value
    axis: Literal["x", "y"] = "x"


@dataclass(frozen=True)
class Cells(Layer):
    """A heat map, from white at 0 to the full tone at 1. `shares[j][i]` is centred on (i, j)."""

    shares: Sequence[Sequence[float]]


@dataclass(frozen=True)
class Chart:
    description: str
    """What the chart shows, for someone who can't see it."""
    x: Axis
    y: Axis
    layers: Sequence[Layer]
    height: int = 300
    right: Axis | None = None
    equal: bool = False
    """One scale for both axes, as for the drawing of a network."""


def bars(
    at: Sequence[float],
    lengths: Sequence[float],
    *,
    width: float = 0.7,
    horizontal: bool = False,
    name: str = "",
    tone: Tone = "accent",
    hover: Sequence[str] | None = None,
) -> Boxes:
    across = ([centre - width / 2 for centre in at], [centre + width / 2 for centre in at])
    along = ([min(0, length) for length in lengths], [max(0, length) for length in lengths])
    x, y = (along, across) if horizontal else (across, along)
    return Boxes(*x, *y, hover, name=name, tone=tone, opacity=0.85)


def segments(
    pairs: Iterable[tuple[tuple[Value | None, Value | None], tuple[Value | None, Value | None]]],
    *,
    width: float = 2,
    name: str = "",
    tone: Tone = "accent",
    opacity: float = 1.0,
) -> Line:
    """Separate strokes, each from one (x, y) to another: intervals, whiskers or a network's links."""
    path = [point for start, end in pairs for point in (start, end, (None, None))]
    return Line([x for x, _ in path], [y for _, y in path], width, name=name, tone=tone, opacity=opacity)


def shortened(text: str, most: int) -> str:
    """Cut from the middle, since tag names differ at either end."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-(most - most // 2 - 1) :]}"
