"""Every route, tried as every kind of visitor. A new route is walked without being listed here."""

import re

import pytest

from igate.settings import Settings
from igate.web.app import create_app
from igate.web.dependencies import ItemRule, UserRule
from igate.workflow import items
from igate.workflow.access import Role
from tests.accounts.routes import routes_of

PUBLIC = {
    "GET /healthz",
    "HEAD /healthz",
    "GET /sign-in",
    "POST /sign-in",
    "POST /sign-out",
    "GET /sign-in/oidc",
    "GET /sign-in/oidc/callback",
    "GET /welcome/{secret}",
    "POST /welcome/{secret}",
    "GET /api/v1/docs",
    "GET /api/v1/openapi.json",
}
# What the last part of a path may be, for a change that a reviewer can make or that sign-off leaves open.
REVIEWERS_MAY = re.compile(r"/(comments|review|review-done|verdicts?|bands|preview|limits|options/{place})$")
SIGN_OFF_LEAVES = re.compile(
    r"/(shares?(/.*)?|hand-over|owner|reopen|bin(/.*)?|restore|purge|cancel|items/{item_id}"
    r"|reports?|export|follow-up.*|datasets/{dataset_id}/(answer|codes|preview|corrections))$"
)

ROLES = {"viewer": Role.VIEWER, "reviewer": Role.REVIEWER, "editor": Role.EDITOR, "owner": Role.OWNER}


def without_one_rule(app):
    return [str(route) for route in routes_of(app) if len(route.rules) != 1]


@pytest.fixture(scope="module")
def routes():
    return routes_of(create_app(Settings(), database=None))


@pytest.fixture(scope="module")
def item_routes(routes):
    return [route for route in routes if "{item_id}" in route.path]


def test_every_route_has_exactly_one_rule(site):
    assert without_one_rule(site.app) == []


def test_a_new_route_with_no_rule_is_noticed(site):
    site.app.get("/forgotten")(lambda: "secret")
    assert without_one_rule(site.app) == ["GET /forgotten"]


def test_only_the_known_routes_are_public(routes):
    assert {str(route) for route in routes if route.rule == UserRule("anyone")} == PUBLIC


def test_a_route_is_guarded_by_what_its_path_names(routes):
    assert [str(r) for r in routes if isinstance(r.rule, ItemRule) != ("{item_id}" in r.path)] == []
    assert [str(r) for r in routes if r.path.startswith("/people") and r.rule != UserRule("admin")] == []


def test_viewers_change_nothing_and_reviewers_only_review(item_routes):
    changes = [route for route in item_routes if route.method != "GET"]
    assert [str(r) for r in changes if r.rule.role is Role.VIEWER] == []
    assert [
        str(r) for r in changes if r.rule.role is Role.REVIEWER and not REVIEWERS_MAY.search(r.path)
    ] == []
    assert [str(r) for r in changes if r.rule.after_sign_off and not SIGN_OFF_LEAVES.search(r.path)] == []


def test_an_anonymous_visitor_is_sent_to_sign_in(site, routes):
    client, ids = site.client(None), item_of_each_kind(site)
    for route in routes:
        answer = route.call(client, ids[route.kind])
        if str(route) in PUBLIC:
            assert answer.status_code < 500 and answer.status_code != 401, route
        elif route.method == "GET" and not route.path.startswith("/api/"):
            assert answer.headers.get("location", "").startswith("/sign-in"), route
        else:
            assert answer.status_code == 401, route


@pytest.mark.parametrize("name", ["stranger", "admin", "guest"])
def test_others_cannot_tell_that_an_item_exists(site, item_routes, name):
    client, ids = site.client(name), item_of_each_kind(site)
    for route in item_routes:
        real, absent = route.call(client, ids[route.kind]), route.call(client)
        assert (real.status_code, real.text) == (404, absent.text), route


@pytest.mark.parametrize("name", ["stranger", "admin", "guest"])
def test_routes_without_an_item_answer_by_standing_and_name_nothing_private(site, routes, name):
    item_of_each_kind(site)
    for route in routes:
        if isinstance(route.rule, UserRule) and route.rule.who != "anyone":
            answer = route.call(site.client(name))
            assert answer.status_code < 500 and answer.status_code != 401, route
            assert "Private title" not in answer.text, route
            if name != "guest" or route.rule.who == "admin":
                assert (answer.status_code == 403) == (route.rule.who == "admin" and name != "admin"), route


@pytest.mark.parametrize("name", ROLES)
def test_each_role_gets_what_the_rule_allows_and_no_more(site, item_routes, name):
    client, ids = site.client(name), item_of_each_kind(site)
    for route in item_routes:
        allowed = ROLES[name] >= route.rule.role
        item_id = site.item(route.kind).id if allowed and route.method != "GET" else ids[route.kind]
        status = route.call(client, item_id).status_code
        assert (status < 500 and status not in (401, 403)) if allowed else status == 403, (route, status)


def test_a_signed_off_item_refuses_even_its_owners_changes(site, item_routes):
    client, ids = site.client(), item_of_each_kind(site, items.sign_off)
    for route in item_routes:
        if route.method != "GET" and not route.rule.after_sign_off:
            answer = route.call(client, ids[route.kind])
            assert answer.status_code == 409 and "signed off" in answer.text, route


def test_a_binned_item_is_gone_for_all_but_its_owner(site, item_routes):
    owner, editor, ids = site.client(), site.client("editor"), item_of_each_kind(site, items.move_to_bin)
    for route in item_routes:
        assert route.call(editor, ids[route.kind]).status_code == 404, route
        if not route.rule.in_bin:
            assert route.call(owner, ids[route.kind]).status_code == 410, route


def test_an_analysis_is_not_served_as_a_fit_nor_a_fit_as_an_analysis(site, item_routes):
    client, ids = site.client(), item_of_each_kind(site)
    for route in item_routes:
        if re.search("/(analyses|networks)/", route.path):
            other = ids["analysis" if route.kind == "fit" else "fit"]
            assert route.call(client, other).status_code == 404, route


def test_an_id_too_large_for_the_database_is_not_found(site, item_routes):
    client = site.client()
    assert {route.call(client, 10**30).status_code for route in item_routes} == {404}


def item_of_each_kind(site, change=None):
    ids = {kind: site.item(kind, "Private title").id for kind in ("analysis", "fit")}
    for item_id in ids.values() if change else ():
        with site.access(item_id) as access:
            change(access)
    return ids
