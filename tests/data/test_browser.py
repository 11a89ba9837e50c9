"""From an awkward export to a joined table, in Chromium."""

import pandas as pd
from playwright.sync_api import expect

expect.set_options(timeout=30_000)

TIMES = pd.date_range("2024-03-13", periods=300, freq="10min")
PROCESS = "Furnace 2\nTime;Temp;Grade\n;°C;\n" + "".join(
    f"{time:%d.%m.%Y %H:%M};{'Bad Input' if 40 < row < 70 else f'{400 + row % 7},5'};{row // 100}\n"
    for row, time in enumerate(TIMES)
)
LAB = "Taken;Si\n2024-03-13 04:00;1,234\n2024-03-13 20:00;1,456\n2024-04-01 08:00;1,678\n"


def upload(page, name, content):
    page.locator("input[type=file]").set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
    )
    page.get_by_role("button", name="Upload", exact=True).click()


def test_upload_correct_answer_and_join(page, assert_accessible):
    page.goto("/analyses/new")
    page.get_by_label("Title").fill("March")
    upload(page, "report.csv", "%PDF-1.7")
    expect(page.get_by_role("alert")).to_contain_text("a PDF document")
    assert_accessible(page)
    upload(page, "process.csv", PROCESS)
    expect(page.get_by_role("heading", name="Map of missing values")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_contain_text("March")
    expect(page.get_by_role("cell", name="29 “Bad Input”")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("button", name="Correct how it is read").click()
    page.get_by_label("Type of Grade").select_option("category")
    page.get_by_label("More codes for missing").fill("400,5")
    expect(page.locator("#preview")).to_contain_text("400.5 is taken as a code for missing")
    assert_accessible(page)
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("cell", name="3 levels")).to_be_visible()

    page.get_by_role("button", name="Join lab results").click()
    upload(page, "lab.csv", LAB)
    page.get_by_label("Comma: 1,234 is a number near 1").check()
    assert_accessible(page)
    page.get_by_role("button", name="Read the file this way").click()
    page.get_by_label("Window").fill("2")
    page.get_by_role("button", name="Join the tables").click()
    expect(page.get_by_role("alert").first).to_contain_text("with its unit")
    assert_accessible(page)
    page.get_by_label("Window").fill("2 h")
    page.get_by_role("button", name="Join the tables").click()
    expect(page.locator(".lead")).to_contain_text("2 of 3 samples found readings (12 each)")
    assert_accessible(page)
