"""A researcher's way from files to a report, in a real browser."""

from playwright.sync_api import expect

from igate.examples.networks import EXAMPLES


def test_from_files_to_a_report(page, assert_accessible, tmp_path):
    graph = EXAMPLES["advice"].graph()
    graph.edges.to_csv(tmp_path / "advice.csv", index=False)
    graph.nodes.to_csv(tmp_path / "workers.csv", index=False)
    page.goto("/networks")
    assert_accessible(page)
    page.get_by_label("The links").set_input_files(tmp_path / "advice.csv")
    page.get_by_label("Node table").set_input_files(tmp_path / "workers.csv")
    page.get_by_role("button", name="Upload").click()

    page.get_by_role("radio", name="Directed A link runs").check()
    page.get_by_label("Same value: shift").check()
    assert_accessible(page)
    page.get_by_role("button", name="Fit the model").click()

    page.locator("#drawing .js-plotly-plot").scroll_into_view_if_needed()
    expect(page.locator(".lead")).to_contain_text("Two nodes with the same shift have 4")
    expect(page.get_by_role("row", name="W-001")).to_contain_text("receiver")
    page.get_by_label("Colour by").select_option(label="role")
    page.locator("#drawing .legend", has_text="Technician").wait_for()
    page.reload()
    expect(page.get_by_label("Colour by")).to_have_value("1")
    page.get_by_label("Your comment").fill("The night shift is on its own.")
    page.get_by_role("button", name="Add comment").click()
    page.locator("#thread .typed").wait_for()
    assert_accessible(page)

    page.get_by_role("button", name="Export").click()
    page.get_by_role("button", name="Make the report").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download", exact=True).click()
    assert download.value.path().read_bytes().startswith(b"%PDF")
    assert_accessible(page)


def test_an_example_needs_two_clicks_on_a_tablet(open_page):
    page = open_page(tablet=True)
    page.goto("/networks")
    page.get_by_role("button", name="Freight between depots").click()
    page.get_by_role("button", name="Fit the model").click()
    page.get_by_text("4 of the 150 nodes are hubs").wait_for()
    assert page.evaluate("document.documentElement.scrollWidth") <= 768
