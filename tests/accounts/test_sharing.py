import pytest

from igate.workflow import items
from igate.workflow.access import Forbidden
from tests.accounts.support import PASSWORD, accept, copied, who


def role(site, name, item):
    """The person's role, checked to agree with what their lists show."""
    api = site.api(name)
    found = api.get(f"/items/{item.id}").json().get("role")
    assert (item.id in [one["id"] for one in api.get("/analyses").json()["items"]]) == bool(found)
    assert (f'href="{item.url}"' in site.client(name).get("/").text) == bool(found)
    return found


def ask(site, item, email="expert@example.com", asker="owner", **more):
    return site.api(asker).post(f"/items/{item.id}/review-requests", json={"email": email, **more})


def inbox(site, name):
    return [request["item_id"] for request in site.api(name).get("/inbox").json()["items"]]


def test_an_item_is_private_until_shared_and_again_afterwards(site):
    item, owner, colleague = site.item(shared=False), site.client(), site.user("colleague")
    assert role(site, "colleague", item) is None
    for given in ("editor", "viewer"):
        owner.post(f"/items/{item.id}/share", data={"email": colleague.email, "role": given})
        assert role(site, "colleague", item) == given
    owner.post(f"/items/{item.id}/share/{colleague.id}/remove")
    assert role(site, "colleague", item) is None


def test_everyone_means_members_and_the_higher_role_counts(site):
    item, owner = site.item(), site.api()
    owner.put(f"/items/{item.id}/shares/everyone", json={"role": "reviewer"})
    roles = [role(site, name, item) for name in ("stranger", "viewer", "editor", "guest")]
    assert roles == ["reviewer", "reviewer", "editor", None]
    owner.put(f"/items/{item.id}/shares/everyone", json={"role": None})
    assert role(site, "stranger", item) is None


def test_ownership_cannot_be_shared_but_can_be_handed_over(site):
    item, owner, email = site.item(), site.client(), site.user("viewer").email
    assert owner.post(f"/items/{item.id}/share", data={"email": email, "role": "owner"}).status_code == 422
    assert (
        owner.post(f"/items/{item.id}/hand-over", data={"email": site.user("guest").email}).status_code == 422
    )
    owner.post(f"/items/{item.id}/hand-over", data={"email": email})
    assert (role(site, "viewer", item), role(site, "owner", item)) == ("owner", "editor")


def test_an_expert_with_no_account_reviews_as_a_guest(site):
    item, other = site.item(), site.item(title="For every member")
    site.api().put(f"/items/{other.id}/shares/everyone", json={"role": "editor"})
    form = {"email": "expert@example.com", "message": "Look at the burden"}
    expert = accept(site, copied(site.client().post(f"/items/{item.id}/review-requests", data=form)))
    assert "Look at the burden" in expert.get("/inbox").text
    assert (role(site, "expert", item), role(site, "expert", other)) == ("reviewer", None)
    expert.post(f"/items/{item.id}/review-done", data={"answer": "Two sensors are faulty"})
    assert inbox(site, "expert") == [] and "Two sensors are faulty" in site.client().get("/inbox").text


def test_a_used_invitation_leads_back_to_the_review_or_to_signing_in(site):
    site.user("admin")
    item = site.item()
    link = ask(site, item).json()["link"]
    assert "send it on" in site.client().get(link).text
    again = accept(site, link).get(link)
    assert again.url.path == f"{item.url}/review" and "signed in as Expert" in again.text
    elsewhere = site.client(None)
    for answer in (elsewhere.get(link), elsewhere.post(link, data={"name": "A", "password": PASSWORD})):
        assert "has been used" in answer.text and 'action="/sign-in"' in answer.text
    assert who(elsewhere) is None


def test_a_guest_starts_nothing(site, db):
    with pytest.raises(Forbidden):
        items.create(db, db.merge(site.user("guest")), "analysis", "Mine")


def test_asking_twice_makes_one_request_and_lowers_no_role(site):
    item = site.item()
    links = [ask(site, item, "editor@example.com").json()["link"] for _ in range(2)]
    assert links == [f"http://testserver{item.url}/review"] * 2
    assert inbox(site, "editor") == [item.id] and role(site, "editor", item) == "editor"


def test_a_second_request_leaves_the_first_invitation_working(site):
    first, second = (ask(site, site.item()).json()["link"] for _ in range(2))
    assert who(accept(site, first)) and not who(accept(site, second))
    assert len(inbox(site, "expert")) == 2


@pytest.mark.parametrize("way", ["unshare", "demote", "sign-off", "bin"])
def test_a_request_that_cannot_be_met_leaves_the_inbox(site, way):
    item, owner, expert = site.item(), site.api(), site.user("expert")
    ask(site, item)
    assert inbox(site, "expert") == [item.id]
    path = f"/items/{item.id}"
    {
        "unshare": lambda: owner.delete(f"{path}/shares/{expert.id}"),
        "demote": lambda: owner.post(f"{path}/shares", json={"email": expert.email, "role": "viewer"}),
        "sign-off": lambda: owner.post(f"{path}/sign-off"),
        "bin": lambda: owner.delete(path),
    }[way]()
    assert inbox(site, "expert") == []


def test_a_member_gets_no_link_into_an_account_that_someone_else_invited(site):
    site.client("admin").post("/people", data={"email": "new@example.com", "standing": "administrator"})
    assert "/welcome/" not in ask(site, site.item(), "new@example.com").json()["link"]


def test_another_members_guest_must_be_confirmed_and_gives_no_link(site):
    ask(site, site.item())
    colleague = site.user("colleague")
    with site.database.session() as db:
        theirs = items.create(db, db.merge(colleague), "analysis", "Kiln").item
    refused = ask(site, theirs, asker="colleague")
    assert refused.status_code == 409 and "whom Owner invited" in refused.json()["detail"]
    assert role(site, "expert", theirs) is None
    assert "/welcome/" not in ask(site, theirs, asker="colleague", confirmed=True).json()["link"]
    assert role(site, "expert", theirs) == "reviewer"


def test_a_refused_request_keeps_what_was_typed(site):
    form = {"email": "expert at example", "message": "A long brief"}
    answer = site.client().post(f"/items/{site.item().id}/review-requests", data=form)
    assert answer.status_code == 422 and all(typed in answer.text for typed in form.values())
