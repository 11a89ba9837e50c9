"""The pages in Chromium, from the click until the result is on the page, and then each page by itself."""

import shutil
from functools import partial

import httpx2
from playwright.sync_api import Page, sync_playwright

from benchmarks.interfaces.inputs import MAX_LAG, Inputs
from benchmarks.interfaces.served import idle_site
from benchmarks.measure import Meter, seconds

_STEPS = {step: step for step in ("data", "question", "suspects", "review", "validate", "report")} | {
    "a confirmed suspect": "suspect?name=x000",
    "another variable": "suspect?name=x011",
    "the check": "validate/check",
}


def pages(inputs: Inputs) -> dict[str, str]:
    with idle_site() as (owner, timed), sync_playwright() as playwright:
        client = owner.http
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = chromium.new_page(base_url=str(client.base_url))
        page.set_default_timeout(600_000)
        [(name, value)] = client.cookies.items()
        page.context.add_cookies([{"name": name, "value": value, "url": str(client.base_url)}])
        analysis = _analyse(page, inputs, timed)
        addresses = {name: f"{analysis}/{step}" for name, step in _STEPS.items()} | {"home": "/"}
        weighed = {f"Page: {name}": _weigh(client, address) for name, address in addresses.items()}
        _join(page, inputs, timed, analysis)
        _fit(page, inputs, timed)
        return timed.costs | weighed | {"Page: network": _weigh(client, page.url)}


def _press(page: Page, name: str, until: str) -> None:
    page.get_by_role("button", name=name).first.click()
    page.get_by_text(until).first.wait_for()


def _analyse(page: Page, inputs: Inputs, timed: Meter) -> str:
    page.goto("/analyses/new")
    page.get_by_label("Data file").set_input_files(inputs / "plant.csv")
    with timed("Read"):
        _press(page, "Upload", "Next: ask the question")
    analysis = page.url.removesuffix("/data")
    for feature, lag in (("Lag search", MAX_LAG), ("Screen", 0)):
        page.goto(f"{analysis}/question")
        page.locator("[name=target]").select_option("y")
        page.locator("[name=max_lag]").fill(str(lag))
        page.get_by_label("High", exact=True).check()
        page.wait_for_timeout(2000)  # A person takes longer than the preview does.
        with timed(feature):
            _press(page, "Find the suspects", "How to read this")
    page.goto(f"{analysis}/review")
    for box in page.locator("[name=names]").all()[:4]:
        box.dispatch_event("click")
    _press(page, "Keep", "You kept")
    page.goto(f"{analysis}/validate")
    with timed("Window"):
        _press(page, "Find the window", "Check it on unseen rows")
    page.goto(f"{analysis}/validate/check")
    with timed("Validate"):
        _press(page, "Check on the held-out rows", "Go on to the report")
    page.goto(f"{analysis}/report")
    with timed("PDF"):
        _press(page, "Make the report", "The report is ready")
    with timed("Workbook"):
        _press(page, "Make the workbook", "The workbook is ready")
    return analysis


def _join(page: Page, inputs: Inputs, timed: Meter, analysis: str) -> None:
    page.goto(f"{analysis}/join")
    page.locator("[name=file]").set_input_files(inputs / "lab.csv")
    with timed("Join"):
        _press(page, "Upload", "Join the tables")
        _press(page, "Join the tables", "Next: ask the question")


def _fit(page: Page, inputs: Inputs, timed: Meter) -> None:
    page.goto("/networks")
    page.get_by_label("The links").set_input_files(inputs / "edges.csv")
    page.get_by_label("Node table").set_input_files(inputs / "nodes.csv")
    with timed("Network upload"):
        _press(page, "Upload", "Fit the model")
    page.get_by_label("Same value: site").check()
    with timed("Network fit"):
        _press(page, "Fit the model", "What goes with a link")


def _weigh(client: httpx2.Client, address: str) -> str:
    """The server's answer as it is sent, compressed. Scripts and styles are cached, and not counted."""
    sent = client.get(address).raise_for_status().num_bytes_downloaded
    return f"{1000 * seconds(partial(client.get, address), 5):.0f} ms, {sent / 1000:.0f} kB"
