import pytest
from playwright.sync_api import expect

from tests.fixtures.analysis import small_plant

SCREENED = small_plant()[:240]


@pytest.fixture
def one_limit(windowed):
    windowed.move({"name": "Heat", "low": 50}).raise_for_status()
    return windowed


def expect_coverage(page, inside):
    expect(page.locator("#effect .figures")).to_contain_text(f"{inside.mean():.0%} of rows inside")


def handle_at(page, end):
    slider = page.get_by_label(f"Heat, {end} end")
    box = slider.bounding_box()
    share = slider.evaluate("handle => (handle.value - handle.min) / (handle.max - handle.min)")
    return box["x"] + box["height"] / 2 + share * (box["width"] - box["height"]), box["y"] + box["height"] / 2


def low_end(page):
    return float(page.get_by_role("group", name="Heat").get_by_label("At least").input_value())


def test_a_limit_moves_by_mouse_and_keyboard_and_is_then_checked(one_limit, page, assert_accessible):
    page.goto(f"{one_limit.url}/validate")
    x, y = handle_at(page, "low")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y, steps=4)
    page.mouse.up()
    dragged = low_end(page)
    assert dragged < 49
    expect_coverage(page, SCREENED.Heat >= dragged)
    page.keyboard.press("ArrowRight")
    assert low_end(page) == pytest.approx(dragged + 0.2)
    page.get_by_text("Limit another variable").click()
    page.get_by_role("checkbox", name="C ").uncheck()
    expect_coverage(page, (SCREENED.Heat >= low_end(page)) & (SCREENED.Machine != "C"))
    assert_accessible(page)

    page.get_by_role("button", name="Save and go on").click()
    page.get_by_role("button", name="Check on the held-out rows").click()
    expect(page.get_by_role("heading", name="The window held")).to_be_visible(timeout=60_000)
    assert_accessible(page)
    assert one_limit.names() == {"Heat", "Machine"}


def test_a_reviewer_drags_by_touch_and_a_conflict_keeps_the_limit(one_limit, open_page):
    page = open_page("reviewer", tablet=True)
    page.goto(f"{one_limit.url}/validate")
    x, y = handle_at(page, "low")
    touch = page.context.new_cdp_session(page)
    for kind, shift in (("touchStart", 0), ("touchMove", 20), ("touchMove", 45), ("touchEnd", None)):
        points = [] if shift is None else [{"x": x + shift, "y": y}]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    dragged = low_end(page)
    assert dragged > 51
    expect_coverage(page, SCREENED.Heat >= dragged)

    one_limit.move({"name": "Speed", "high": 50})
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("alert").first).to_contain_text("Owner changed the window meanwhile")
    assert low_end(page) == dragged
