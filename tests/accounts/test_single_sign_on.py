import httpx2
import pytest
from pydantic import SecretStr

from tests.accounts.provider import CLIENT_ID, CLIENT_SECRET, Provider, new_key
from tests.accounts.support import accept, everything_stored, sign_in, who
from tests.fixtures.browser import serving
from tests.fixtures.site import Site

ENGINEER = {"sub": "1", "email": "Engineer@plant.example", "email_verified": True, "name": "Engineer"}


@pytest.fixture(scope="module")
def provider():
    provider = Provider()
    with serving(provider.app) as provider.issuer:
        yield provider


@pytest.fixture
def site(settings, database, provider):
    return site_for(settings, database, provider.issuer)


def site_for(settings, database, issuer, domains=("plant.example",)):
    oidc = {
        "issuer": issuer,
        "client_id": CLIENT_ID,
        "client_secret": SecretStr(CLIENT_SECRET),
        "allowed_domains": domains,
    }
    site = Site(settings.model_copy(update={f"oidc_{name}": value for name, value in oidc.items()}), database)
    site.user("admin")
    return site


def callback_for(client, provider, claims, userinfo=None):
    provider.claims, provider.userinfo = claims, userinfo or {}
    begun = client.get("/sign-in/oidc?next=/inbox", follow_redirects=False)
    return httpx2.get(begun.headers["location"]).headers["location"]


def visit(site, provider, claims, userinfo=None):
    client = site.client(None)
    return client, client.get(callback_for(client, provider, claims, userinfo))


def test_a_verified_address_of_an_allowed_domain_becomes_a_member(site, provider):
    assert "/sign-in/oidc" in site.client(None).get("/").text
    client, answer = visit(site, provider, ENGINEER)
    assert answer.url.path == "/inbox" and who(client) == "engineer@plant.example"
    assert "engineer@plant.example, member" in client.get("/account").text


def test_the_address_may_come_from_userinfo(site, provider):
    assert who(visit(site, provider, {"sub": "1"}, userinfo=ENGINEER)[0]) == "engineer@plant.example"


def test_another_domain_needs_an_invitation(site, provider):
    claims = ENGINEER | {"email": "expert@example.com"}
    assert "has not been invited" in visit(site, provider, claims)[1].text
    site.client("admin").post("/people", data={"email": "expert@example.com"})
    assert who(visit(site, provider, claims)[0]) == "expert@example.com"


def test_the_first_administrator_may_use_it_too(site, provider):
    client, _ = visit(site, provider, ENGINEER | {"email": "admin@example.com"})
    assert client.get("/people").status_code == 200


@pytest.mark.parametrize(
    "change",
    [
        {"email_verified": False},
        {"email_verified": "false"},
        {"email_verified": None},
        {"email": "admin@example.com", "email_verified": False},
        {"email": "engineer@notplant.example"},
        {"email": "engineer@plant.example.example.com"},
        {"aud": "another-application"},
        {"iss": "https://another.example"},
        {"exp": 1},
        {"nonce": "another"},
    ],
    ids=str,
)
def test_claims_that_do_not_hold_admit_nobody(site, provider, change):
    client, answer = visit(site, provider, ENGINEER | change)
    assert answer.status_code == 422 and who(client) is None
    assert len(everything_stored(site)["users"]) == 1


def test_a_token_that_the_provider_did_not_sign_admits_nobody(site, provider, monkeypatch):
    monkeypatch.setattr(provider, "signing_key", new_key())
    assert who(visit(site, provider, ENGINEER)[0]) is None


def test_a_callback_works_only_in_the_browser_that_began_it(site, provider):
    began, fresh, busy = (site.client(None) for _ in range(3))
    callback_for(busy, provider, ENGINEER)
    callback = callback_for(began, provider, ENGINEER)
    assert [client.get(callback).status_code for client in (fresh, busy, began)] == [422, 422, 200]


def test_a_person_is_known_by_subject_and_not_by_address(site, provider):
    visit(site, provider, ENGINEER)
    renamed, _ = visit(site, provider, ENGINEER | {"email": "renamed@plant.example"})
    successor, _ = visit(site, provider, ENGINEER | {"sub": "2"})
    assert (who(renamed), who(successor)) == ("engineer@plant.example", None)


def test_a_deactivated_person_stays_out(site, provider):
    user_id = visit(site, provider, ENGINEER)[0].get("/api/v1/me").json()["id"]
    site.client("admin").post(f"/people/{user_id}/active", data={"active": False})
    assert "deactivated" in visit(site, provider, ENGINEER)[1].text


def test_a_domain_that_is_no_longer_allowed_stays_out(site, provider):
    visit(site, provider, ENGINEER)
    stricter = site_for(site.settings, site.database, provider.issuer, domains=())
    assert who(visit(stricter, provider, ENGINEER)[0]) is None


def test_the_true_holder_of_an_address_shuts_out_whoever_used_its_guest_link(site, provider):
    asked = site.api().post(f"/items/{site.item().id}/review-requests", json={"email": ENGINEER["email"]})
    earlier = accept(site, asked.json()["link"])
    assert who(visit(site, provider, ENGINEER)[0]) == "engineer@plant.example"
    assert who(earlier) is None and sign_in(site, ENGINEER["email"]).status_code == 422


def test_a_wrong_issuer_gives_a_message_and_leaves_passwords_working(settings, database, provider, caplog):
    answer = site_for(settings, database, f"{provider.issuer}/wrong").client(None).get("/sign-in/oidc")
    assert "Single sign-on failed" in answer.text and 'type="password"' in answer.text
    assert "404" in caplog.text and CLIENT_SECRET not in caplog.text
