"""The whole analysis, in Chromium, as an engineer and an invited expert would make it."""

import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.fixtures.analysis import small_plant

expect.set_options(timeout=60_000)


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def drag_across(page, chart, start, end):
    """From and to shares of the plot's width."""
    expect(page.locator(f"{chart} .nsewdrag")).to_have_count(1)
    page.wait_for_function("chart => document.querySelector(chart).layout.dragmode === 'select'", arg=chart)
    page.locator(chart).evaluate("chart => chart.scrollIntoView({block: 'center'})")
    box = page.locator(f"{chart} .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + start * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + end * box["width"], box["y"] + box["height"] / 2, steps=4)
    page.mouse.up()


def upload(page, tmp_path):
    small_plant(600).to_csv(tmp_path / "Line 3.csv", index=False, sep=";", decimal=",")
    page.goto("/analyses/new")
    page.get_by_label("Data file").set_input_files(tmp_path / "Line 3.csv")
    press(page, "Upload")
    expect(page.get_by_text("600 rows").first).to_be_visible()
    press(page, "Next: ask the question")


def validate_and_download(page, assert_accessible):
    press(page, "Go on to validation")
    press(page, "Find the window")
    press(page, "Save and go on")
    press(page, "Check on the held-out rows")
    press(page, "Go on to the report")
    press(page, "Make the report")
    with page.expect_download() as download:
        press(page, "Download")
    assert_accessible(page)
    return " ".join(
        " ".join(sheet.extract_text() for sheet in PdfReader(download.value.path()).pages).split()
    )


def test_a_numeric_target_from_upload_to_pdf(page, tmp_path, assert_accessible):
    upload(page, tmp_path)
    page.get_by_role("combobox", name="The target").select_option("Yield")
    page.get_by_label("High", exact=True).check()
    page.get_by_label("Result is another outcome").check()
    expect(page.get_by_text("7 columns will be screened")).to_be_visible()
    drag_across(page, "#course", 0.1, 0.15)
    page.get_by_label("Why the period is left out").fill("Relining")
    assert_accessible(page)
    press(page, "Find the suspects")

    expect(page.get_by_text("4 of 7 variables are confirmed")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Find a variable").fill("spe")
    expect(page.locator("#found tbody tr")).to_have_count(1)
    page.get_by_role("link", name="Speed").click()

    drag_across(page, "#relation", 0.1, 0.3)
    press(page, "Save")
    expect(page.get_by_text("Moved by Owner")).to_be_visible()
    page.get_by_label("Your comment").fill("Slower runs cure longer")
    press(page, "Add comment")
    expect(page.locator("#thread li")).to_contain_text("Slower runs cure longer")
    assert_accessible(page)
    page.keyboard.press("k")
    expect(page.get_by_text("You kept Speed.")).to_be_visible()
    expect(page.locator(".chart svg").first).to_be_visible()
    page.keyboard.press("l")

    for name in ("Heat", "Machine"):
        page.get_by_role("checkbox", name=name, exact=True).check()
    assert_accessible(page)
    press(page, "Keep")
    expect(page.get_by_text("So far 3 kept")).to_be_visible()

    text = validate_and_download(page, assert_accessible)
    for expected in ("The window held", "Slower runs cure longer", "Relining", "moved the bands"):
        assert expected in text
    page.goto("/")
    expect(page.get_by_role("link", name="Line 3", exact=True)).to_be_visible()
    expect(page.locator("a[href*='/reports/']")).to_have_count(1)


def test_a_categorical_target_from_upload_to_pdf(page, tmp_path, assert_accessible):
    upload(page, tmp_path)
    page.get_by_role("combobox", name="The target").select_option("Result")
    page.get_by_label("Best category").select_option("pass")
    press(page, "Find the suspects")
    press(page, "Review the suspects")
    page.wait_for_load_state()
    page.keyboard.press("r")

    expect(page.get_by_role("heading", name="Yield Confirmed")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("1")
    expect(page.get_by_text("You discarded Yield as leakage.")).to_be_visible()
    for left in range(4, 0, -1):
        expect(page.get_by_text(f"{6 - left} of 5")).to_be_visible()
        page.keyboard.press("k")
    expect(page.get_by_text("So far 4 kept, 1 discarded")).to_be_visible()

    text = validate_and_download(page, assert_accessible)
    assert "discarded it as leakage" in text
    assert "50 random draws" in text


def test_an_expert_on_a_tablet_judges_a_group_and_loses_no_unsent_comment(
    analysis, open_page, assert_accessible
):
    page = open_page("reviewer", tablet=True)
    page.goto(analysis.url)
    page.get_by_role("link", name="Heat", exact=True).tap()
    page.get_by_label("Your comment").fill("Half a thought")
    page.get_by_label("Also for its near-duplicates").tap()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert_accessible(page)
    page.get_by_role("button", name="Not controllable").tap()
    expect(page.get_by_text("You discarded 2 suspects as not controllable.")).to_be_visible()
    page.go_back()
    expect(page.locator("#verdict")).to_contain_text("Discarded")
    expect(page.get_by_label("Your comment")).to_have_value("Half a thought")


@pytest.mark.parametrize("path", ["/search?q=heat", "/variable?name=Heat"])
def test_the_knowledge_pages_are_accessible(analysis, page, assert_accessible, path):
    analysis.judge("reviewer", "Heat", "keep", note="Heat matters")
    page.goto(path)
    expect(page.get_by_text(re.compile("Heat matters"))).to_be_visible()
    assert_accessible(page)
