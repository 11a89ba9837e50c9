"""The rules again, on items that hold real data, results and reports."""

import re

import pytest

from igate.workflow import reports
from tests.accounts.finished import Finished
from tests.accounts.routes import routes_of
from tests.accounts.support import everything_stored

CHILDREN = {"dataset_id": "datasets", "job_id": "jobs", "report_id": "reports", "fit_id": "fits"}
OTHER_PARTS = {"table": "nodes", "role": "edges", "place": 0, "user_id": 1}
BODIES = {"answer": {"choice": "day-first"}, "corrections": {"decimal": "point"}}


@pytest.fixture
def finished(site):
    """Each kind's item, and for each kind the id of one of each of its children."""
    finished = Finished(site)
    ids = {"analysis": finished.analysis(documents=()), "fit": finished.fit(report=False)}
    for item_id in ids.values():
        with site.access(item_id) as access:
            reports.store(access, "report", "report.pdf", b"%PDF")
    stored = everything_stored(site)
    return {
        kind: {"item_id": item_id}
        | {
            part: next((row.id for row in stored[table] if row.item_id == item_id), 0)
            for part, table in CHILDREN.items()
        }
        for kind, item_id in ids.items()
    }


def call(client, route, parts):
    body = BODIES.get(route.path.rpartition("/")[2])
    sent = {"json": body} if route.path.startswith("/api/") else {"data": body}
    return client.request(
        route.method, route.path.format(**OTHER_PARTS, **parts), follow_redirects=False, **sent
    )


def content(site):
    return {table: rows for table, rows in everything_stored(site).items() if table != "credentials"}


def test_a_child_cannot_be_reached_through_another_item(site, finished):
    others = {kind: site.item(kind).id for kind in finished}
    client, before = site.client(), content(site)
    tried = [
        route for route in routes_of(site.app) if set(re.findall(r"{(\w+)}", route.path)) & set(CHILDREN)
    ]
    for route in tried:
        assert (
            call(client, route, finished[route.kind] | {"item_id": others[route.kind]}).status_code == 404
        ), route
        if route.method == "GET":
            assert call(client, route, finished[route.kind]).status_code < 400, route
    # Ids that come in a query, a form or a body.
    analysis, dataset = f"/analyses/{others['analysis']}", finished["analysis"]["dataset_id"]
    assert client.get(f"{analysis}/follow-up?result=1").status_code == 404
    for path in ("validate/check", "follow-up"):
        assert client.post(f"{analysis}/{path}", data={"dataset": dataset}).status_code == 404
    for path in ("looks", "follow-ups"):
        assert client.post(f"/api/v1{analysis}/{path}", json={"dataset_id": dataset}).status_code == 404
    assert len(tried) >= 20 and content(site) == before


def test_reading_changes_nothing_and_shows_a_stranger_nothing(site, finished):
    clients, before = {name: site.client(name) for name in ("viewer", "owner", "stranger")}, content(site)
    for route in routes_of(site.app):
        if route.method == "GET" and "{item_id}" in route.path:
            assert all(
                call(client, route, finished[route.kind]).status_code < 500 for client in clients.values()
            ), route
    for path in (
        "/",
        "/networks",
        "/search?q=Heat",
        *(f"/api/v1/search/{kind}?q=injected" for kind in ("items", "variables", "comments", "verdicts")),
    ):
        assert "injected" in clients["viewer"].get(path).text
        assert "injected" not in clients["stranger"].get(path).text
    assert content(site) == before


def test_the_routes_that_sign_off_leaves_open_cannot_change_the_data(site, finished):
    client = site.client()
    client.post(f"/api/v1/items/{finished['analysis']['item_id']}/sign-off").raise_for_status()
    before = content(site)
    for route in routes_of(site.app):
        if route.method != "GET" and "/datasets/" in route.path:
            assert call(client, route, finished["analysis"]).status_code < 500
    assert content(site) == before
