"""The Jinja environment of pages and reports. Every value is escaped."""

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from igate import __version__
from igate.charts import plotly, svg
from igate.charts.model import Chart
from igate.resources import TEMPLATES
from igate.words import numbers, times

_TEXT_WIDTH = 660
"""The width of a report's text, in CSS pixels."""


def chart(described: Chart, id: str | None = None) -> Markup:
    """A chart for a page, which `static/charts.js` draws."""
    return Markup(
        '<div class="chart" {id} role="img" aria-label="{description}" style="height: {height}px">'
        '<script type="application/json">{figure}</script></div>'
    ).format(
        id=Markup('id="{}"').format(id) if id else "",
        description=described.description,
        height=described.height,
        figure=htmlsafe_json_dumps(plotly.figure(described), separators=(",", ":"), allow_nan=False),
    )


def print_chart(described: Chart, share: float = 1.0, height: int | None = None) -> Markup:
    """A chart for a PDF, taking `share` of the text's width."""
    return Markup(svg.svg(described, round(share * _TEXT_WIDTH), height))


environment = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.globals.update(chart=chart, print_chart=print_chart, version=__version__)
environment.filters.update(
    figure=numbers.figure,
    quantity=numbers.quantity,
    span=numbers.span,
    p_value=numbers.p_value,
    percent=numbers.percent,
    counted=numbers.counted,
    day=times.day,
    when=times.when,
)
