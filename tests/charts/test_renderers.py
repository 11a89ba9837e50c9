import json
import re
from datetime import datetime
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from igate.charts.model import Axis, Cells, Chart, Line, Points, Ribbon, Rule, Span, bars
from igate.charts.plotly import figure
from igate.charts.scales import Scale
from igate.charts.svg import svg
from igate.reports.templating import chart

MARKUP = '</script><a href="x">&lt;b'
numbers = st.floats(-1e12, 1e12).map(lambda number: round(number, 6))
dates = st.datetimes(datetime(1700, 1, 1), datetime(2250, 1, 1))


def every_layer(text):
    layers = [
        Points([1, 2, None], [3, float("nan"), 4], name=text, hover=[text] * 3, labels=[text[:20]] * 3),
        Line([1, 2], [300, 400], right=True),
        Ribbon([1, 2], [2, 3], [4, 5]),
        bars([1], [2], hover=[text]),
        Span(None, 1.5, name=text, tone="good"),
        Rule(3, "y"),
        Cells([[0, 0.5]]),
    ]
    return Chart(text, Axis(text), Axis(text, ticks={3: text}), layers, right=Axis(text))


def test_markup_stays_text_in_print():
    drawing = ElementTree.fromstring(svg(every_layer(MARKUP), 600))
    assert {element.tag.split("}")[1] for element in drawing.iter()} == {"svg", "path", "text"}
    assert MARKUP in [element.text for element in drawing]


def test_markup_stays_text_on_a_page():
    html = chart(every_layer(MARKUP))
    assert html.count("</script>") == 1
    drawn = json.loads(re.search(r'json">(.*)</script>', html)[1])
    assert "<a" not in json.dumps(drawn)
    assert drawn["data"][0]["name"] == '&lt;/script&gt;&lt;a href="x"&gt;&amp;lt;b'


def test_unknown_values_are_left_out():
    assert figure(every_layer("x"))["data"][0]["y"] == [3, None, 4]
    assert "nan" not in svg(every_layer("x"), 600)


def test_a_point_is_printed_where_its_ticks_cross():
    described = Chart("", Axis(range=(0, 10)), Axis(ticks={7: "seven"}, range=(0, 8)), [Points([4], [7])])
    drawing = ElementTree.fromstring(svg(described, 600))
    labels = {element.text: element.attrib for element in drawing}
    x, y = map(float, re.match(r"M([\d.]+) ([\d.]+)", drawing[-1].get("d")).groups())
    assert x == float(labels["4"]["x"])
    assert y == pytest.approx(float(labels["seven"]["y"]), abs=4)


@given(st.lists(numbers, min_size=1, max_size=4) | st.lists(dates, min_size=1, max_size=4))
def test_an_axis_covers_its_values_with_distinct_ticks(values):
    scale = Scale.covering(Axis(), values)
    labels = [label for _, label in scale.ticks(6)]
    assert all(0 <= scale.share(value) <= 1 for value in values)
    assert 1 <= len(labels) == len(set(labels)) <= 7
