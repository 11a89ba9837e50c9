import os
from urllib.parse import urlsplit

import pytest

from tests.accounts.support import accept, copied, sign_in, who, with_password
from tests.support import run_igate


def invite(site, email, standing="member"):
    return site.client("admin").post("/people", data={"email": email, "standing": standing})


@pytest.mark.parametrize(
    "typed", ["new@example.com", " New@Example.COM ", '"Engineer, New" <new@example.com>']
)
def test_an_invitation_makes_a_member(site, typed):
    member = accept(site, copied(invite(site, typed)), email="chosen@example.com")
    assert who(member) == "new@example.com" and member.get("/people").status_code == 403
    assert sign_in(site, "new@example.com").status_code == 303


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "new",
        "a@example.com, b@example.com",
        "a b@example.com",
        "ad\u200bmin@example.com",
        "admin@example.com",
    ],
)
def test_a_bad_or_taken_address_is_refused_and_kept(site, typed):
    answer = invite(site, typed)
    assert answer.status_code in (409, 422) and f'value="{typed}"' in answer.text


def test_a_reset_link_replaces_earlier_ones_and_signs_the_person_out(site):
    before = with_password(site)
    old, new = (copied(site.client("admin").post(f"/people/{site.user().id}/link")) for _ in range(2))
    assert who(before) and not who(accept(site, old))
    assert who(accept(site, new, password="another few plain words"))
    assert not who(before) and sign_in(site).status_code == 422


def test_deactivating_shuts_a_person_out_at_once_and_can_be_undone(site):
    browser = with_password(site)
    script, admin, path = site.api(), site.client("admin"), f"/people/{site.user().id}"
    link = copied(admin.post(f"{path}/link"))
    admin.post(f"{path}/active", data={"active": False})
    assert not who(browser) and not who(script) and not who(accept(site, link))
    assert sign_in(site).status_code == 422
    admin.post(f"{path}/active", data={"active": True})
    assert sign_in(site).status_code == 303 and not who(script)


def test_a_leaver_cannot_return_through_an_invitation_that_they_made(site):
    asked = site.api().post(f"/items/{site.item().id}/review-requests", json={"email": "expert@example.com"})
    shown = site.client("admin").post(f"/people/{site.user().id}/active", data={"active": False}).text
    assert not who(accept(site, asked.json()["link"])) and "expert@example.com" in shown


def test_an_administrator_cannot_lock_themselves_out(site):
    admin, path = site.client("admin"), f"/people/{site.user('admin').id}"
    assert admin.post(f"{path}/active", data={"active": False}).status_code == 409
    assert admin.post(f"{path}/standing", data={"standing": "member"}).status_code == 409
    assert admin.get("/people").status_code == 200


def test_a_leavers_work_is_handed_over_on_record(site):
    item, admin, path = site.item(shared=False), site.client("admin"), f"/people/{site.user().id}"
    heir = {"email": site.user("heir").email}
    assert admin.post(f"{path}/hand-over", data=heir).status_code == 409
    admin.post(f"{path}/active", data={"active": False})
    admin.post(f"{path}/hand-over", data=heir)
    last = site.api("heir").get(f"/items/{item.id}/history").json()["items"][0]
    assert (last["author"]["name"], last["text"]) == ("Admin", "made Heir the owner, in place of Owner")
    assert site.api("admin").get(f"/items/{item.id}").status_code == 404


def test_a_members_link_for_a_guest_dies_when_the_guest_gains_rights(site):
    asked = (
        site.api()
        .post(f"/items/{site.item().id}/review-requests", json={"email": "expert@example.com"})
        .json()
    )
    site.client("admin").post(f"/people/{asked['expert']['id']}/standing", data={"standing": "administrator"})
    assert not who(accept(site, asked["link"]))


def test_the_command_lets_a_locked_out_administrator_back_in(site):
    environment = os.environ | {"IGATE_DATABASE_URL": site.settings.database}
    refused = run_igate("reset-password", "new@example.com", env=environment)
    assert refused.returncode == 2 and "--admin" in refused.stderr
    link = run_igate("reset-password", "new@example.com", "--admin", env=environment).stdout.strip()
    assert accept(site, urlsplit(link).path).get("/people").status_code == 200
