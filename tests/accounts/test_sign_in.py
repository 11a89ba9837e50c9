import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from sqlalchemy import update

from igate.store.base import now
from igate.store.people import Attempt, Credential
from igate.workflow import accounts
from tests.accounts.support import PASSWORD, accept, copied, everything_stored, sign_in, who, with_password


def first_link(site):
    with site.database.session() as db:
        return accounts.setup_link(db)


def test_the_first_link_creates_the_administrator_once(site):
    assert "no administrator yet" in site.client(None).get("/").text
    link = first_link(site)
    assert site.client(None).get(link).status_code == 200
    first = accept(site, link, email="Admin@Example.com")
    assert who(first) == "admin@example.com" and first.get("/people").status_code == 200
    assert who(accept(site, link, email="second@example.com")) is None
    assert first_link(site) is None


def test_a_restart_replaces_the_first_link(site):
    old, new = first_link(site), first_link(site)
    assert [site.client(None).get(link).status_code for link in (old, new)] == [404, 200]


def test_of_people_who_race_for_a_link_one_gets_in(site):
    link = first_link(site)
    with ThreadPoolExecutor(4) as pool:
        clients = pool.map(lambda n: accept(site, link, email=f"admin{n}@example.com"), range(4))
    assert sum(who(client) is not None for client in clients) == len(everything_stored(site)["users"]) == 1


@pytest.mark.parametrize(
    ("password", "cause"), [("short", "12 to 200"), ("a" * 20, "too easy"), ("ab cde" * 40, "12 to 200")]
)
def test_a_poor_password_is_refused_and_loses_neither_the_form_nor_the_link(site, password, cause):
    link = first_link(site)
    form = {"name": "Typed name", "email": "typed@example.com", "password": password}
    answer = site.client(None).post(link, data=form)
    assert answer.status_code == 422 and cause in answer.text
    assert "Typed name" in answer.text and "typed@example.com" in answer.text
    assert who(accept(site, link, email="typed@example.com"))


def test_passwords_are_argon2_at_a_real_cost(site):
    with_password(site)
    memory = re.match(r"\$argon2id\$v=19\$m=(\d+),", site.user().password_hash)[1]
    assert int(memory) >= 19 * 1024


def test_no_secret_is_stored(site):
    client = with_password(site)
    token = copied(client.post("/account/tokens", data={"label": "script"}))
    link = copied(site.client("admin").post("/people", data={"email": "new@example.com"}))
    sign_in(site, email="typed in the wrong field")
    stored = str(everything_stored(site))
    for secret in (PASSWORD, token, link.rpartition("/")[2], client.cookies["igate_session"], "wrong field"):
        assert secret not in stored


def test_signing_in_leads_to_the_page_that_was_wanted(site):
    with_password(site)
    client = site.client(None)
    assert 'name="next" value="/bin?offset=30"' in client.get("/bin?offset=30").text
    answer = sign_in(site, " Owner@example.com ", client=client, next="/bin?offset=30")
    assert answer.headers["location"] == "/bin?offset=30" and who(client) == "owner@example.com"


def test_an_accent_typed_either_way_is_the_same_password(site):
    accept(site, first_link(site), password="caf\u00e9 au lait chaud", email="owner@example.com")
    assert sign_in(site, password="cafe\u0301 au lait chaud").status_code == 303


def test_a_refusal_does_not_tell_whether_the_address_is_known(site):
    with_password(site)
    site.user("other")
    pages = {
        sign_in(site, f"{name}@example.com", "wrong").text.replace(name, "")
        for name in ("owner", "other", "nobody")
    }
    assert len(pages) == 1 and "is wrong" in pages.pop()


@pytest.mark.parametrize("email", ["owner@example.com", "nobody@example.com"])
def test_five_wrong_passwords_stop_further_tries_for_a_while(site, email):
    with_password(site)
    assert [sign_in(site, email, "wrong").status_code for _ in range(6)] == [422] * 5 + [429]
    assert sign_in(site, email).status_code == 429
    with site.database.session() as db:
        db.execute(update(Attempt).values(at=now() - timedelta(minutes=16)))
    assert sign_in(site, email).status_code == (303 if email.startswith("owner") else 422)


def test_tries_made_at_once_all_count(site):
    with_password(site)
    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(lambda _: sign_in(site, password="wrong").status_code, range(12)))
    assert statuses.count(422) <= 5 and set(statuses) <= {422, 429}


def test_wrong_tries_on_one_computer_do_not_lock_the_person_out_of_another(site):
    with_password(site)
    for _ in range(55):
        sign_in(site, password="wrong")
    assert sign_in(site, client=site.client(None, client=("127.0.0.2", 1))).status_code == 303


def test_signing_out_ends_the_session_on_the_server(site):
    client, copy = site.client(), site.client(None)
    copy.cookies.update(client.cookies)
    assert who(copy)
    client.post("/sign-out")
    assert who(client) is None and who(copy) is None


def test_signing_out_elsewhere_keeps_this_session(site):
    here, there = site.client(), site.client()
    here.post("/account/sign-out-elsewhere")
    assert who(here) and not who(there)


def test_sessions_tokens_and_links_expire(site):
    client, script = site.client(), site.api()
    link = copied(site.client("admin").post("/people", data={"email": "new@example.com"}))
    with site.database.session() as db:
        db.execute(update(Credential).values(expires_at=now()))
    assert (who(client), who(script), who(accept(site, link))) == (None, None, None)


def test_a_new_password_needs_the_old_one_and_shuts_out_whoever_had_it(site):
    here = with_password(site)
    there, script = site.client(), site.api()
    new = "another few plain words"
    assert here.post("/account/password", data={"current": "wrong", "password": new}).status_code == 422
    assert who(there)
    here.post("/account/password", data={"current": PASSWORD, "password": new})
    assert who(here) and not who(there) and not who(script)
    assert [sign_in(site, password=one).status_code for one in (PASSWORD, new)] == [422, 303]


def test_a_token_opens_the_api_alone_until_its_holder_revokes_it(site):
    client = site.client()
    token = copied(client.post("/account/tokens", data={"label": "Nightly", "days": 30}))
    script = site.client(None, headers={"authorization": f"Bearer {token}"})
    assert who(script) == "owner@example.com"
    assert script.post("/account/tokens", data={"label": "more"}).status_code == 401
    listed = client.get("/account").text
    assert "Nightly" in listed and token not in listed
    revoke = re.search(r"/account/tokens/\d+/revoke", listed)[0]
    assert site.client("stranger").post(revoke).status_code == 404 and who(script)
    client.post(revoke)
    assert who(script) is None


def test_one_kind_of_secret_does_not_stand_in_for_another(site):
    session, link = site.secret("session", "owner"), site.secret("link", "owner")
    for secret in (session, link):
        assert who(site.client(None, headers={"authorization": f"Bearer {secret}"})) is None
    assert site.client(None).get(f"/welcome/{session}").status_code == 404
