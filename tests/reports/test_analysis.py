import io
import re
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest
from pypdf import PdfReader

import igate
from igate.reports.analysis import Remark, Review, render
from tests.screening.classic_support import dated, passes, plant

TAG = "PLANT01_AREA04_FURNACE2_TUYERE17_COOLINGWATER_OUTLET_TEMP_PV"
NOON = datetime(2025, 3, 4, 12, 30, tzinfo=UTC)


def pages_of(pdf):
    return PdfReader(io.BytesIO(pdf)).pages


def squeezed(text):
    return re.sub(r"\s", "", text)


@pytest.fixture(scope="module")
def result():
    frame = dated(plant(400)).rename(columns={"driver": TAG, "decoy 0": "<img src=x>&"}).assign(dead=1.0)
    return igate.screen(frame, "y", "high", seed=4321, skip="2024-02-01..2024-02-10", outcome="decoy 1")


@pytest.fixture(scope="module")
def pages(result):
    remarks = (Remark("reviewer", NOON, "kept it"), Remark("owner", NOON, text="Seen in <b>March</b> too."))
    reviews = {
        TAG: Review(
            "kept", remarks=remarks, moved=replace(result.screening.suspect(TAG), good_band=(0.25, 1.75))
        ),
        "decoy 2": Review("discarded", "bad sensor"),
    }
    contents = replace(result.contents, reviews=reviews, cautions=("Forty rows were screened before.",))
    return pages_of(render(replace(contents, people=(("Signed off by", "owner"),))))


def test_it_records_what_was_done_and_by_whom(result, pages):
    text = squeezed("".join(page.extract_text() for page in pages))
    for wanted in [
        result.table.sha256,
        f"iGATE {igate.__version__}",
        "Seed 4321",
        "From 1 Feb 2024 to 10 Feb 2024",
        "10 rows left out",
        "Other outcomes, not screened: “decoy 1”",
        "reviewer kept it · 4 Mar 2025, 12:30 UTC",
        "Seen in <b>March</b> too.",
        "Discarded: bad sensor",
        "good 0.25 to 1.75",
        "Signed off by owner",
        "Forty rows were screened before.",
        "dead It is constant",
        "<img src=x>&",
        "7.6%",
        TAG,
    ]:
        assert squeezed(wanted) in text


def test_the_contents_point_at_the_five_sections(pages):
    texts = [squeezed(page.extract_text()) for page in pages]
    for number, name in enumerate(["Overview", "Methodandsettings", "Results", "Validation", "Appendix"], 1):
        page = int(re.search(rf"{number}{name}\.+(\d+?)(?:{number + 1}[A-Z]|Every)", texts[1]).group(1))
        assert re.search(rf"{number}{name}[^.]", texts[page - 1])
    assert all(f"Page{number}of{len(pages)}" in text for number, text in enumerate(texts, 1))


def test_it_has_no_pictures_of_text(pages):
    assert not any(page.images for page in pages)


@pytest.mark.parametrize(
    ("frame", "settings"),
    [
        (passes(plant(300)).sort_values("y"), {"best": "pass", "holdout": 0}),
        (plant(300).assign(grade=np.resize(["A", "B"], 300)), {"good": 1.0, "by": "grade", "max_lag": 2}),
        (plant(20).drop(columns="driver"), {"good": "low", "test": "t"}),
    ],
)
def test_every_kind_of_question_has_a_report(frame, settings):
    text = "".join(page.extract_text() for page in pages_of(igate.screen(frame, "y", **settings).report()))
    assert "Every SSV studied" in text
    assert not re.search(r"\bnan\b", text)
