"""A chart as the JSON that plotly.js draws."""

import html
import math
from collections.abc import Iterable
from datetime import datetime
from typing import Any

from igate.charts import model
from igate.charts.model import Axis, Boxes, Cells, Chart, Layer, Line, Points, Ribbon, Rule, Span, Value

Json = dict[str, Any]


def figure(chart: Chart) -> Json:
    across = [layer for layer in chart.layers if isinstance(layer, Span | Rule)]
    layout: Json = {
        "height": chart.height,
        "margin": {"l": 8, "r": 12, "t": 8, "b": 8},
        "font": {"family": "Inter, system-ui, sans-serif", "size": 12, "color": model.TEXT},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "xaxis": _axis(chart.x),
        "yaxis": _axis(chart.y) | ({"scaleanchor": "x"} if chart.equal else {}),
        "showlegend": any(layer.name for layer in chart.layers),
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "traceorder": "normal"},
        "hovermode": "closest",
        "barmode": "overlay",
        "shapes": [_shape(layer) for layer in across],
    }
    if any(isinstance(layer, Points) and not isinstance(layer.size, int | float) for layer in chart.layers):
        layout["legend"]["itemsizing"] = "constant"
    if chart.right:
        layout["yaxis2"] = _axis(chart.right) | {
            "overlaying": "y",
            "side": "right",
            "showgrid": False,
            "tickmode": "auto",
        }
    data = [_trace(layer) | _entry(layer) for layer in chart.layers if not isinstance(layer, Span | Rule)]
    return {"data": data, "layout": layout}


def _text(text: str) -> str:
    """Plotly reads tags and entities in every label."""
    return html.escape(text, quote=False)


def _value(value: Value | None) -> float | str | None:
    if isinstance(value, datetime):
        return value.isoformat()
    return float(f"{value:.10g}") if value is not None and math.isfinite(value) else None


def _values(values: Iterable[Value | None]) -> list[float | str | None]:
    return [_value(value) for value in values]


def _axis(axis: Axis) -> Json:
    drawn: Json = {
        "title": {"text": _text(model.shortened(axis.title, 70)), "standoff": 8},
        "visible": not axis.hidden,
        "automargin": True,
        "zeroline": False,
        "gridcolor": model.GRID,
        "exponentformat": "none",
        "separatethousands": True,
    }
    if axis.ticks is not None:
        labels = [_text(model.shortened(label, 36)) for label in axis.ticks.values()]
        drawn |= {"tickvals": _values(axis.ticks), "ticktext": labels}
    if axis.log:
        drawn |= {"type": "log", "exponentformat": "power"}
    if axis.percent:
        drawn["tickformat"] = ".1~%"
    if axis.range:
        drawn["range"] = _values(
            math.log10(end) if axis.log and not isinstance(end, datetime) else end for end in axis.range
        )
    return drawn


def _entry(layer: Layer) -> Json:
    return {"name": _text(layer.name), "showlegend": bool(layer.name) and not isinstance(layer, Cells)}


def _hover(texts: Iterable[str] | None, otherwise: str) -> Json:
    if texts is None:
        return {"hoverinfo": otherwise}
    return {"hoverinfo": "text", "hovertext": [_text(text) for text in texts]}


def _trace(layer: Layer) -> Json:
    colour = model.colour(layer.tone)
    match layer:
        case Points():
            return _points(layer, colour)
        case Line():
            return {
                "mode": "lines",
                "x": _values(layer.x),
                "y": _values(layer.y),
                "yaxis": "y2" if layer.right else "y",
                "line": {"color": colour, "width": layer.width, "dash": "dash" if layer.dashed else "solid"},
                "opacity": layer.opacity,
                "hoverinfo": "x+y" if layer.name else "skip",
            }
        case Ribbon():
            columns = map(_values, (layer.x, layer.low, layer.high))
            rows = [row for row in zip(*columns, strict=True) if None not in row]
            return {
                "mode": "none",
                "x": [row[0] for row in rows + rows[::-1]],
                "y": [row[1] for row in rows] + [row[2] for row in rows[::-1]],
                "fill": "toself",
                "fillcolor": colour,
                "opacity": 0.18 * layer.opacity,
                "hoverinfo": "skip",
            }
        case Boxes():
            return {
                "type": "bar",
                "x": _values(layer.left),
                "offset": 0,
                "width": _values(right - left for left, right in zip(layer.left, layer.right, strict=True)),
                "base": _values(layer.bottom),
                "y": _values(top - bottom for bottom, top in zip(layer.bottom, layer.top, strict=True)),
                "marker": {"color": colour, "opacity": layer.opacity},
            } | _hover(layer.hover, "skip")
        case Cells():
            return {
                "type": "heatmap",
                "z": [[round(float(share), 3) for share in row] for row in layer.shares],
                "zmin": 0,
                "zmax": 1,
                "colorscale": [[0, "#ffffff"], [1, colour]],
                "showscale": False,
                "hovertemplate": "%{z:.0%}<extra></extra>",
            }
    raise TypeError(layer)


def _points(layer: Points, colour: str) -> Json:
    marker = {
        "color": colour,
        "size": layer.size if isinstance(layer.size, int | float) else _values(layer.size),
        "symbol": "circle-open" if layer.hollow else "circle",
        "opacity": layer.opacity,
        "line": {"width": 1.5 if layer.hollow else 0},
    }
    trace: Json = {"mode": "markers", "x": _values(layer.x), "y": _values(layer.y), "marker": marker}
    if layer.labels:
        labels = [_text(model.shortened(label, 24)) for label in layer.labels]
        trace |= {"mode": "markers+text", "text": labels, "textposition": "top center", "cliponaxis": False}
    return trace | _hover(layer.hover, "x+y")


def _shape(layer: Span | Rule) -> Json:
    other = "y" if layer.axis == "x" else "x"
    colour = model.colour(layer.tone)
    shape = _entry(layer) | {f"{other}ref": "paper", f"{other}0": 0, f"{other}1": 1, "layer": "below"}
    if isinstance(layer, Rule):
        start = end = _value(layer.at)
        shape |= {"type": "line", "line": {"color": colour, "width": 1.5, "dash": "dash"}}
    else:
        # The page closes an open end at the plot's edge, once Plotly has chosen the range.
        start, end = _value(layer.low), _value(layer.high)
        shape |= {"type": "rect", "fillcolor": colour, "opacity": 0.14 * layer.opacity, "line": {"width": 0}}
    return shape | {f"{layer.axis}ref": layer.axis, f"{layer.axis}0": start, f"{layer.axis}1": end}
