from dataclasses import replace
from datetime import UTC, datetime
from io import BytesIO

import numpy as np
import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader

import igate
from igate.reports.analysis import Remark, Review, render
from igate.reports.operator_sheet import operator_sheet
from igate.reports.workbook import workbook

FORMULA = "=HYPERLINK(A1)&<b>x</b>"


@pytest.fixture(scope="module")
def analysis():
    """Eight limits with names of 60 characters: as much as a page may have to hold."""
    random = np.random.default_rng(0)
    names = [f"{FORMULA}{number}".ljust(60, "W") for number in range(8)]
    frame = pd.DataFrame(random.integers(0, 10, (1500, 8)) + random.random((1500, 8)), columns=names)
    frame["Yield"] = (frame > 1.5).sum(axis=1) + 0.3 * random.standard_normal(1500)
    return igate.screen(frame, target="Yield", good="high", max_limits=8, value_per_unit=50, currency="=EUR")


def with_kept_window(report):
    advice = report.handover.advice
    advice = replace(advice, window=replace(advice.window, draft=False))
    return replace(report, handover=replace(report.handover, advice=advice))


def pages(pdf):
    return [" ".join(page.extract_text().split()) for page in PdfReader(BytesIO(pdf)).pages]


def test_the_summary_fits_the_first_page_with_money_and_trial(analysis):
    report = analysis.contents
    worst = replace(report.handover, changed_after_look=True, outdated=True)
    first, second = pages(render(replace(report, title="A long title " * 9, handover=worst, profiles={})))[:2]
    assert len(analysis.window["limits"]) == 8
    assert f"{round(analysis.window['gain'] * 50_000, -3):,.0f} =EUR per 1,000 rows" in first
    assert f"A trial of {analysis.window['trial']['rows']} rows" in first
    assert second.startswith("Contents")


def test_a_draft_gets_no_operator_sheet(analysis):
    with pytest.raises(igate.InputError, match="draft"):
        operator_sheet(analysis.contents)


def test_the_operator_sheet_is_one_page_with_every_limit_as_text(analysis):
    (text,) = pages(operator_sheet(with_kept_window(analysis.contents)))
    assert text.replace(" ", "").count(FORMULA) == 8
    assert all(f"at least {limit['low']:g}" in text for limit in analysis.window["limits"])
    assert "supervised trial" not in text


def test_the_operator_sheet_warns_of_limits_that_were_not_validated(analysis):
    report = with_kept_window(analysis.contents)
    unchecked = replace(report.handover, advice=replace(report.handover.advice, validation=None))
    assert "For a supervised trial only" in pages(operator_sheet(replace(report, handover=unchecked)))[0]


def test_the_workbook_has_the_numbers_and_no_formula(analysis):
    name = analysis.window["limits"][0]["name"]
    remark = Remark("@reviewer", datetime(2025, 3, 1, 12, tzinfo=UTC), text=FORMULA)
    report = replace(analysis.contents, title=FORMULA, reviews={name: Review("kept", remarks=(remark,))})
    book = openpyxl.load_workbook(BytesIO(workbook(report)))
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]
    assert list(book["Comments"].values)[1] == (
        name,
        datetime(2025, 3, 1, 12),
        "@reviewer",
        "commented",
        FORMULA,
    )
    sheets = pd.read_excel(BytesIO(workbook(report)), sheet_name=None, engine="openpyxl")
    assert sheets["SSVs"]["Variable"].tolist() == analysis.ssvs["name"].tolist()
    assert sheets["Draft window"]["At least"].tolist() == [
        limit["low"] for limit in analysis.window["limits"]
    ]
    assert sheets["Validation"]["Gain"][0] == pytest.approx(analysis.window["gain"])
