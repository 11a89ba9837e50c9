"""A chart as SVG, for print.

Each layer is a single path, which keeps a report of hundreds of charts small and quick to lay out.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape
from itertools import repeat

from igate.charts import model
from igate.charts.model import Boxes, Cells, Chart, Layer, Line, Points, Ribbon, Rule, Span, Value, Values
from igate.charts.scales import Scale

_FONT = 10
_LETTER = 0.58 * _FONT
_ROW = 1.5 * _FONT


@dataclass(frozen=True)
class _Plot:
    """The plotting area, in pixels."""

    x: Scale
    y: Scale
    left: float
    top: float
    width: float
    height: float

    def across(self, share: float) -> float:
        return self.left + min(1, max(0, share)) * self.width

    def up(self, share: float) -> float:
        return self.top + (1 - min(1, max(0, share))) * self.height

    def at(self, x: Value | None, y: Value | None) -> tuple[float, float] | None:
        across, up = self.x.share(x), self.y.share(y)
        return None if across is None or up is None else (self.across(across), self.up(up))


def svg(chart: Chart, width: int, height: int | None = None) -> str:
    height = height or chart.height
    margin = 0 if any(isinstance(layer, Cells) for layer in chart.layers) else 0.05
    x, y = (
        Scale.covering(chart.x, _extent(chart, "x"), margin),
        Scale.covering(chart.y, _extent(chart, "y"), margin),
    )
    right = Scale.covering(chart.right, _extent(chart, "right")) if chart.right else None
    legend, top = _legend(chart, width)
    rows = max(3, height // 45)
    left, spare = _gutter(y, rows), _gutter(right, rows) if right else 16
    bottom = 4 + (0 if chart.x.hidden else _ROW * (2 if chart.x.title else 1))
    plot = _Plot(x, y, left, top, width - left - spare, height - top - bottom)
    if chart.equal:
        plot = _to_one_scale(plot)
    parts = [*_x_axis(plot), *_y_axis(plot, rows)]
    if right:
        parts += _y_axis(replace(plot, y=right), rows, right_edge=width)
    for layer in sorted(chart.layers, key=lambda layer: not isinstance(layer, Span)):
        on_right = right and isinstance(layer, Line) and layer.right
        parts += _draw(layer, replace(plot, y=right) if right and on_right else plot)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Inter, DejaVu Sans, sans-serif" font-size="{_FONT}" '
        f'fill="{model.TEXT}">{"".join(parts + legend)}</svg>'
    )


def _extent(chart: Chart, axis: str) -> Iterator[Value | None]:
    """Every value that an axis has to show."""
    for layer in chart.layers:
        match layer:
            case Line(right=True):
                yield from {"x": layer.x, "right": layer.y}.get(axis, ())
            case _ if axis == "right":
                pass
            case Points() | Line():
                yield from layer.x if axis == "x" else layer.y
            case Ribbon():
                yield from layer.x if axis == "x" else (*layer.low, *layer.high)
            case Boxes():
                yield from (*layer.left, *layer.right) if axis == "x" else (*layer.bottom, *layer.top)
            case Span() if layer.axis == axis:
                yield from (layer.low, layer.high)
            case Rule() if layer.axis == axis:
                yield layer.at
            case Cells() if len(layer.shares):
                yield from (-0.5, len(layer.shares[0] if axis == "x" else layer.shares) - 0.5)


def _to_one_scale(plot: _Plot) -> _Plot:
    wide, tall = abs(plot.x.high - plot.x.low), abs(plot.y.high - plot.y.low)
    pixels = min(plot.width / wide, plot.height / tall)
    return replace(
        plot, left=plot.left + (plot.width - pixels * wide) / 2, width=pixels * wide, height=pixels * tall
    )


def _gutter(scale: Scale, rows: int) -> float:
    widest = max((len(label) for _, label in scale.ticks(rows)), default=0)
    return 8 + widest * _LETTER + (_ROW if scale.axis.title and not scale.axis.hidden else 0)


def _label(x: float, y: float, text: str, anchor: str = "middle", more: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{escape(text)}</text>'


def _stroke(path: str, colour: str, width: float, more: str = "") -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width:g}" {more}/>' if path else ""


def _fill(path: str, colour: str, opacity: float) -> str:
    return f'<path d="{path}" fill="{colour}" fill-opacity="{opacity:.2f}"/>' if path else ""


def _x_axis(plot: _Plot) -> Iterator[str]:
    ticks = plot.x.ticks(max(3, int(plot.width / (80 if plot.x.dated else 55))))
    base = plot.top + plot.height
    yield _stroke(
        "".join(f"M{plot.across(share):.1f} {plot.top:.1f}V{base:.1f}" for share, _ in ticks), model.GRID, 1
    )
    for share, label in ticks:
        fitting = max(4, int(plot.width / len(ticks) / _LETTER)) if plot.x.axis.ticks else len(label)
        yield _label(plot.across(share), base + _FONT + 3, model.shortened(label, fitting))
    if plot.x.axis.title and not plot.x.axis.hidden:
        title = model.shortened(plot.x.axis.title, int(plot.width / _LETTER))
        yield _label(plot.across(0.5), base + _ROW + _FONT + 3, title)


def _y_axis(plot: _Plot, rows: int, right_edge: int | None = None) -> Iterator[str]:
    ticks = plot.y.ticks(rows)
    if not right_edge:
        grid = "".join(f"M{plot.left:.1f} {plot.up(share):.1f}h{plot.width:.1f}" for share, _ in ticks)
        yield _stroke(grid, model.GRID, 1)
    x, anchor = (plot.across(1) + 4, "start") if right_edge else (plot.left - 4, "end")
    for share, label in ticks:
        yield _label(x, plot.up(share) + 3.5, label, anchor)
    if plot.y.axis.title and not plot.y.axis.hidden:
        title = model.shortened(plot.y.axis.title, int((plot.height + _ROW) / _LETTER))
        turn = (
            f'transform="translate({right_edge - 4 if right_edge else _FONT} {plot.up(0.5):.1f}) rotate(-90)"'
        )
        yield _label(0, 0, title, more=turn)


def _legend(chart: Chart, width: int) -> tuple[list[str], float]:
    """The legend's marks and labels, and the height that they take."""
    parts: list[str] = []
    x, y = 2.0, 0.0
    for layer in (layer for layer in chart.layers if layer.name):
        name = model.shortened(layer.name, int((width - 24) / _LETTER))
        length = 28 + len(name) * _LETTER * 0.92
        if not parts or x + length > width:
            x, y = 2, y + _ROW
        colour = model.colour(layer.tone)
        if isinstance(layer, Points):
            parts.append(_dots([(x + 7, y - 7)], 7, layer))
        elif isinstance(layer, Line | Rule):
            parts.append(_stroke(f"M{x:.1f} {y - 7}h14", colour, 2, _dashes(layer)))
        else:
            opacity = 0.25 if isinstance(layer, Span | Ribbon) else layer.opacity
            parts.append(_fill(f"M{x:.1f} {y - 12}h14v10h-14z", colour, opacity))
        parts.append(_label(x + 18, y - 3.5, name, "start"))
        x += length
    return parts, y + 8


def _dashes(layer: Line | Rule) -> str:
    return 'stroke-dasharray="4 3"' if isinstance(layer, Rule) or layer.dashed else ""


def _draw(layer: Layer, plot: _Plot) -> Iterator[str]:
    colour = model.colour(layer.tone)
    match layer:
        case Points():
            yield from _points(layer, plot)
        case Line():
            style = f'stroke-opacity="{layer.opacity}" stroke-linejoin="round" {_dashes(layer)}'
            yield _stroke(_polyline(plot, layer.x, layer.y), colour, 0.75 * layer.width, style)
        case Ribbon():
            corners = [*map(plot.at, layer.x, layer.low), *reversed([*map(plot.at, layer.x, layer.high)])]
            outline = "L".join(f"{corner[0]:.1f} {corner[1]:.1f}" for corner in corners if corner)
            yield _fill(outline and f"M{outline}z", colour, 0.18 * layer.opacity)
        case Boxes():
            boxes = map(_box, map(plot.at, layer.left, layer.bottom), map(plot.at, layer.right, layer.top))
            yield _fill("".join(boxes), colour, layer.opacity)
        case Span():
            yield _fill(_across(plot, layer.axis, layer.low, layer.high), colour, 0.14 * layer.opacity)
        case Rule():
            line = _across(plot, layer.axis, layer.at, layer.at, closed=False)
            yield _stroke(line, colour, 1, _dashes(layer))
        case Cells():
            shades = defaultdict(list)
            for j, row in enumerate(layer.shares):
                for i, share in enumerate(row):
                    if share > 0:
                        cell = _box(plot.at(i - 0.5, j - 0.5), plot.at(i + 0.5, j + 0.5))
                        shades[max(0.1, round(share, 1))].append(cell)
            yield from (_fill("".join(cells), colour, shade) for shade, cells in shades.items())


def _box(one: tuple[float, float] | None, other: tuple[float, float] | None) -> str:
    return f"M{one[0]:.1f} {one[1]:.1f}H{other[0]:.1f}V{other[1]:.1f}H{one[0]:.1f}z" if one and other else ""


def _across(plot: _Plot, axis: str, low: Value | None, high: Value | None, closed: bool = True) -> str:
    """A box, or its diagonal, that covers a range of one axis and all of the other."""
    scale = plot.x if axis == "x" else plot.y
    start, end = scale.share(low), scale.share(high)
    ends = (0.0 if start is None else start, 1.0 if end is None else end)
    xs, ys = (ends, (0.0, 1.0)) if axis == "x" else ((0.0, 1.0), ends)
    one, other = zip(map(plot.across, xs), map(plot.up, ys), strict=True)
    return _box(one, other) if closed else f"M{one[0]:.1f} {one[1]:.1f}L{other[0]:.1f} {other[1]:.1f}"


def _polyline(plot: _Plot, xs: Values, ys: Values) -> str:
    steps, command = [], "M"
    for point in map(plot.at, xs, ys):
        if point:
            steps.append(f"{command}{point[0]:.1f} {point[1]:.1f}")
        command = "L" if point else "M"
    return "".join(steps)


def _points(layer: Points, plot: _Plot) -> Iterator[str]:
    places = list(map(plot.at, layer.x, layer.y))
    sizes = repeat(layer.size) if isinstance(layer.size, int | float) else layer.size
    by_size = defaultdict(list)
    for place, size in zip(places, sizes, strict=False):
        if place:
            by_size[round(1.6 * size) / 2].append(place)
    yield from (_dots(alike, size, layer) for size, alike in by_size.items())
    for place, size, label in zip(places, sizes, layer.labels or (), strict=False):
        if place and label:
            yield _label(place[0], place[1] - 4 - 0.4 * size, model.shortened(label, 24))


def _dots(places: list[tuple[float, float]], size: float, layer: Points) -> str:
    """A stroke of no length with a round cap is a dot, at a tenth of a circle's cost."""
    path = "".join(f"M{x:.1f} {y:.1f}h.01" for x, y in places)
    dots = _stroke(
        path, model.colour(layer.tone), size, f'stroke-linecap="round" stroke-opacity="{layer.opacity}"'
    )
    return dots + (
        _stroke(path, "#fff", max(1, size - 2.4), 'stroke-linecap="round"') if layer.hollow else ""
    )
