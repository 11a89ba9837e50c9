import hashlib
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from igate.store.jobs import Job
from igate.workflow import comments, items, reports
from igate.workflow.access import Conflict
from tests.accounts.support import everything_stored


def history(site, item):
    events = site.api().get(f"/items/{item.id}/history").json()["items"]
    return [f"{event['author']['name']} {event['text']}" for event in reversed(events)]


def test_the_history_says_who_changed_what(site):
    item, owner = site.item(shared=False), site.client()
    path = f"/items/{item.id}"
    owner.post(f"{path}/share", data={"email": site.user("editor").email, "role": "editor"})
    site.client("editor").post(f"{path}/rename", data={"title": " Furnace  2 "})
    site.client("editor").post(f"{path}/comments", data={"subject": "Blast", "text": "Replaced in March"})
    owner.post(f"{path}/sign-off", data={"note": "Agreed"})
    assert owner.post(f"{path}/reopen").status_code == 422
    owner.post(f"{path}/reopen", data={"reason": "New lab data"})
    owner.post(f"{path}/bin")
    owner.post(f"{path}/restore")
    assert history(site, item) == [
        "Owner created “Furnace”",
        "Owner shared with Editor as editor",
        "Editor renamed “Furnace” to “Furnace 2”",
        "Editor commented on Blast",
        "Owner signed off: Agreed",
        "Owner reopened after sign-off: New lab data",
        "Owner moved this to the bin",
        "Owner restored this from the bin",
    ]
    assert "New lab data" in owner.get(f"{path}/history").text


def test_a_rename_over_someone_elses_is_refused_and_kept(site):
    item = site.item()
    path = f"/items/{item.id}/rename"
    site.client("editor").post(path, data={"title": "Theirs", "seen_title": "Furnace"})
    answer = site.client().post(path, data={"title": "Mine", "seen_title": "Furnace"})
    assert answer.status_code == 409 and 'value="Mine"' in answer.text and "“Theirs”" in answer.text


def test_of_renamings_made_at_once_one_is_saved(site):
    item, client = site.item(), site.client()

    def edit(number):
        form = {"title": f"Title {number}", "seen_title": "Furnace"}
        return client.post(f"/items/{item.id}/rename", data=form).status_code == 200

    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(edit, range(6))) == 1


def test_a_change_begun_before_sign_off_cannot_land_after_it(site):
    item = site.item()
    with pytest.raises(Conflict, match="signed off"), site.access(item.id, "reviewer") as late:
        site.api().post(f"/items/{item.id}/sign-off")
        comments.add(late, "", "Too late")


def test_the_owner_is_told_of_an_open_disagreement_before_signing_off(site, analysis):
    manage = f"/items/{analysis.id}/manage"
    analysis.judge("reviewer", "Heat", "keep")
    analysis.judge("editor", "Heat", "discard", "leakage")
    assert "still disagree on 1 variable" in site.client().get(manage).text
    analysis.judge("owner", "Heat", "keep")
    assert "still disagree" not in site.client().get(manage).text


def test_sign_off_waits_for_running_work(site):
    item = site.item()
    with site.access(item.id) as access:
        access.db.add(Job(item_id=item.id, user_id=access.user.id, kind="screen", params={}))
    assert "still running" in site.api().post(f"/items/{item.id}/sign-off").json()["detail"]


def test_a_signed_off_item_can_still_be_shared_and_its_reports_read(site):
    item, content = site.item(shared=False), bytes(range(256)) * 3000
    with site.access(item.id) as access:
        items.sign_off(access)
        report = reports.store(access, "report", "furnace.pdf", content)
    site.api().post(f"/items/{item.id}/shares", json={"email": site.user("viewer").email, "role": "viewer"})
    viewer = site.client("viewer")
    assert report.url in viewer.get("/").text
    assert viewer.get(report.url).content == viewer.get(f"/api/v1{report.url}").content == content
    listed = viewer.get(f"/api/v1/items/{item.id}/reports").json()["items"]
    assert [one["sha256"] for one in listed] == [hashlib.sha256(content).hexdigest()]


def test_deleting_goes_through_the_bin_and_then_leaves_nothing(site):
    item, owner = site.item(), site.api()
    owner.post(f"/items/{item.id}/review-requests", json={"email": "reviewer@example.com"})
    with site.access(item.id) as access:
        comments.add(access, "", "Seen")
        reports.store(access, "report", "furnace.pdf", b"%PDF")
    assert owner.delete(f"/bin/{item.id}").status_code == 409
    owner.delete(f"/items/{item.id}")
    assert [owner.get(path).json()["total"] for path in ("/analyses", "/bin")] == [0, 1]
    assert site.api("editor").get("/bin").json()["total"] == 0
    assert owner.delete(f"/bin/{item.id}").status_code == 204
    assert {table for table, rows in everything_stored(site).items() if rows} == {"users", "credentials"}
    assert site.item().id != item.id


def test_a_thread_is_answered_in_place_and_keeps_a_refused_comment(site):
    reviewer, path = (
        site.client("reviewer", headers={"hx-request": "true"}),
        f"/items/{site.item().id}/comments",
    )
    reviewer.post(path, data={"subject": "Coke", "text": "On coke"})
    thread = reviewer.post(path, data={"subject": "Blast", "text": "On blast"}).text
    assert "On blast" in thread and "On coke" not in thread and "<html" not in thread
    refused = reviewer.post(path, data={"subject": "Blast", "text": "x" * 10_001})
    assert refused.status_code == 422 and "limit is 10,000" in refused.text and "x" * 10_001 in refused.text
    everything = site.client("viewer").get(path).text
    assert "On blast" in everything and "On coke" in everything and "<textarea" not in everything


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(text=st.text(st.characters(exclude_categories=()) | st.sampled_from("\0\ud800\r\n<&")))
def test_any_comment_is_stored_and_shown_or_refused_as_empty(site, text):
    api, path = site.api(), f"/items/{site.item(shared=False).id}/comments"
    body = json.dumps({"text": text, "subject": text})
    answer = api.post(path, content=body, headers={"content-type": "application/json"})
    if answer.status_code == 201:
        assert api.get(path).json()["items"] == [answer.json()]
        assert [c for c in answer.json()["text"] if c.isalnum()] == [c for c in text if c.isalnum()]
    else:
        assert answer.json() == {"detail": "The comment is empty."}


def test_lists_are_paged_without_gaps_or_repeats(site):
    ids = [site.item(shared=False).id for _ in range(35)][::-1]
    fit, client = site.item("fit", shared=False), site.client()
    seen, path = [], "/api/v1/analyses?limit=10"
    while path:
        found = client.get(path).json()
        seen, path = seen + [one["id"] for one in found["items"]], found["next"]
    assert seen == ids and found["total"] == 35
    pages = client.get("/").text + client.get("/?offset=30").text
    assert [int(found) for found in re.findall(r'href="/(?:analyses|networks)/(\d+)"', pages)] == [
        fit.id,
        *ids,
    ]
