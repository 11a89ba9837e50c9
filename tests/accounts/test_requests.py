"""What every request and answer passes through: guards, limits, headers, errors and static files."""

import asyncio
import gzip
import re
from email.message import Message
from urllib.parse import urljoin, urlsplit

import pytest
from fastapi import Request
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import event
from sqlalchemy.orm import Session

from igate.web.dependencies import Editing
from igate.web.downloads import download
from igate.web.rendering import page, redirect
from tests.accounts.support import PASSWORD, with_password
from tests.fixtures.site import Site

HTMX = {"hx-request": "true"}
FORM = {"content-type": "application/x-www-form-urlencoded"}
UPLOAD = {"content-type": "multipart/form-data; boundary=x"}


def changed(site, **settings):
    return Site(site.settings.model_copy(update=settings), site.database)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"sec-fetch-site": "cross-site"}, 403),
        ({"sec-fetch-site": "same-site"}, 403),
        ({"origin": "http://another.example"}, 403),
        ({"origin": "http://testserver:8080"}, 403),
        ({"origin": "null"}, 403),
        ({"sec-fetch-site": "same-origin"}, 201),
        ({"origin": "http://testserver"}, 201),
        ({}, 201),
    ],
    ids=str,
)
def test_a_change_from_another_site_is_refused(site, headers, status):
    client, path = site.client(), f"/api/v1/items/{site.item().id}/comments"
    assert client.post(path, json={"text": "Seen"}, headers=headers).status_code == status
    assert client.get(path, headers=headers).json()["total"] == (status == 201)


def test_behind_a_proxy_the_public_address_is_the_sites_own(site):
    site = changed(site, public_url="http://igate.example")
    headers = {"origin": "http://igate.example"}
    answer = site.client("admin").post("/people", data={"email": "new@example.com"}, headers=headers)
    assert 'value="http://igate.example/welcome/' in answer.text


@pytest.mark.parametrize(
    ("public_url", "scheme"), [(None, "http"), (None, "https"), ("https://igate.example", "http")]
)
def test_cookies_are_secure_behind_https(site, public_url, scheme):
    with_password(site)
    client = changed(site, public_url=public_url).client(None, base_url=f"{scheme}://testserver")
    answer = client.post(
        "/sign-in", data={"email": "owner@example.com", "password": PASSWORD}, follow_redirects=False
    )
    cookie, secure = answer.headers["set-cookie"], bool(public_url) or scheme == "https"
    assert "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert ("; Secure" in cookie) == cookie.startswith("__Host-") == secure
    assert ("strict-transport-security" in answer.headers) == secure


@given(
    st.lists(
        st.sampled_from(["/", "\\", "\t", "\n", " ", ".", "@", "http:", "another.example", "%2f", "?"])
    ).map("".join)
)
def test_a_redirect_never_leaves_the_site(url):
    location = redirect(url).headers["location"]
    assert urlsplit(urljoin("http://testserver/", location.replace("\\", "/"))).netloc == "testserver"


@given(st.text(st.characters() | st.sampled_from('"\\/;\r\n\u202e%.'), max_size=300))
def test_any_file_name_gives_one_plain_header(name):
    headers = download(b"", f"{name}.html").headers
    assert re.fullmatch(
        r"""attachment; filename="[\w .()-]+"; filename\*=UTF-8''[\w.%~-]+""",
        headers["content-disposition"],
        re.ASCII,
    )
    assert headers["content-type"] == "application/octet-stream"


def test_a_download_keeps_its_name_in_any_script():
    header = Message()
    header["content-disposition"] = re.sub(
        r' filename=".*";', "", download(b"", "Öfen 炉.pdf").headers["content-disposition"]
    )
    assert header.get_filename() == "Öfen 炉.pdf"


def status_without_reading(site, headers):
    """Call the application as a server would, with a body that must not be asked for."""
    sent = []

    async def receive():
        pytest.fail("The body was read.")

    async def send(message):
        sent.append(message)

    pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "http", "method": "POST", "scheme": "http", "path": "/analyses/new", "query_string": b""}
    asyncio.run(site.app(scope | {"headers": pairs}, receive, send))
    return sent[0]["status"]


def test_an_anonymous_or_oversized_upload_is_refused_unread(site):
    signed_in = UPLOAD | {"cookie": f"igate_session={site.secret('session', 'owner')}"}
    assert status_without_reading(site, UPLOAD | {"content-length": "1000"}) == 401
    assert status_without_reading(site, signed_in | {"content-length": str(2**40)}) == 413
    assert status_without_reading(site, FORM | {"content-length": str(5 * 2**20)}) == 413


def test_a_body_that_states_no_length_is_limited_too(site):
    answer = site.client(None).post("/sign-in", content=iter([b"a=b&" * 2**21]), headers=FORM)
    assert answer.status_code == 413 and "limit of 4 MB" in answer.text


def test_an_upload_may_be_larger_than_a_form(site):
    api = changed(site, max_upload_mb=6).api()
    for path, field in (("/analyses", "file"), ("/networks", "edges")):
        files = [{field: ("table.csv", b"1,2\n" * (mb * 2**18))} for mb in (5, 7)]
        assert [api.post(path, files=one).status_code for one in files] == [201, 413]
    assert api.post(f"/items/{site.item().id}/comments", files=files[0]).status_code == 413


@pytest.fixture
def faulty(site):
    """A site with routes that rename an item and then fail."""

    @site.app.post("/items/{item_id}/fail")
    @site.app.post("/api/v1/items/{item_id}/fail")
    def fail(request: Request, access: Editing, refuse: bool = False):
        access.item.title = "Half done"
        access.db.flush()
        if refuse:
            return page(request, "errors/notice.html", 422, title="Refused", message="", code=422)
        raise RuntimeError("private detail")

    return site


@pytest.mark.parametrize(
    ("path", "status"),
    [("/items/{}/fail", 500), ("/api/v1/items/{}/fail", 500), ("/items/{}/fail?refuse=1", 422)],
)
def test_a_failed_request_keeps_nothing_and_tells_nothing(faulty, path, status):
    item = faulty.item()
    answer = faulty.client(raise_server_exceptions=False).post(path.format(item.id))
    assert answer.status_code == status and "private detail" not in answer.text
    assert ("json" in answer.headers["content-type"]) == path.startswith("/api")
    assert "default-src 'self'" in answer.headers["content-security-policy"]
    assert faulty.api().get(f"/items/{item.id}").json()["title"] == "Furnace"


def test_a_change_that_fails_to_commit_is_not_acknowledged(site):
    client, item = site.api(raise_server_exceptions=False), site.item()

    def disk_full(_):
        raise OSError

    event.listen(Session, "before_commit", disk_full)
    try:
        assert client.post(f"/items/{item.id}/comments", json={"text": "Seen"}).status_code == 500
    finally:
        event.remove(Session, "before_commit", disk_full)


def test_errors_come_in_the_form_that_was_asked_for(site):
    client = site.client()
    assert "<h1>There is nothing here</h1>" in client.get("/nothing").text
    assert "no route GET /api/v1/nothing" in client.get("/api/v1/nothing").json()["detail"]
    assert "only receives a form" in client.get("/account/tokens").text
    notice = client.get("/nothing", headers=HTMX)
    assert notice.headers["hx-retarget"] == "#notices" and "<html" not in notice.text
    misspelt = site.api().patch(f"/items/{site.item().id}", json={"title": "A", "titel": "B"})
    assert misspelt.status_code == 422 and misspelt.json()["detail"].startswith("titel:")


@pytest.mark.parametrize(
    ("body", "kind"),
    [('{"text": "A"}', "x-www-form-urlencoded"), ("{text: A}", "json"), ('["A"]', "json"), ("", "json")],
)
def test_a_body_that_is_no_json_object_is_told_what_to_be(site, body, kind):
    headers = {"content-type": f"application/{kind}"}
    answer = site.api().post(f"/items/{site.item().id}/comments", content=body, headers=headers)
    assert answer.status_code == 422 and "Content-Type: application/json" in answer.json()["detail"]


def test_a_signed_out_page_goes_to_sign_in_unless_that_would_lose_typing(site):
    client, headers = site.client(None), HTMX | {"hx-current-url": "http://testserver/bin"}
    assert client.get("/inbox", headers=headers).headers["hx-redirect"] == "/sign-in?next=%2Fbin"
    posted = client.post("/items/1/comments", headers=headers)
    assert "hx-redirect" not in posted.headers and "signed out" in posted.text
    assert 'href="/sign-in" target="_blank"' in posted.text


def test_pages_allow_only_the_sites_own_scripts_and_are_not_cached(site):
    headers = site.client().get("/").headers
    policy = dict(part.strip().split(" ", 1) for part in headers["content-security-policy"].split(";"))
    assert (
        policy.get("script-src", policy["default-src"]) == "'self'" and policy["frame-ancestors"] == "'none'"
    )
    assert (headers["cache-control"], headers["x-content-type-options"]) == ("no-store", "nosniff")


def test_static_files_are_versioned_kept_and_compressed_once(site, monkeypatch):
    client = site.client(None)
    address = re.search(r"/static/vendor/plotly.min.js\?v=\w+", client.get("/").text)[0]
    first = client.get(address)
    assert "plotly.js" in first.text[:100] and "immutable" in first.headers["cache-control"]
    assert int(first.headers["content-length"]) < len(first.content) / 2
    monkeypatch.setattr(gzip, "compress", None)
    assert client.get(address).content == client.get(address, headers={"accept-encoding": ""}).content
    assert client.get(address, headers={"if-none-match": first.headers["etag"]}).status_code == 304
    assert client.get("/static/%2e%2e/pyproject.toml").status_code == 404


def test_the_reference_shows_every_route_of_the_api_with_no_outside_address(site):
    client = site.client(None)
    paths, shown = client.get("/api/v1/openapi.json").json()["paths"], client.get("/api/v1/docs").text
    assert "/api/v1/analyses" in paths and all(f"<code>{path}</code>" in shown for path in paths)
    assert not re.search(r'(src|href)="(https?:)?//', shown)
    assert "&#34;variables&#34; or &#34;comments&#34;" in shown and "`" not in shown
