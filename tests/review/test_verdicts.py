import pytest

from tests.fixtures.analysis import small_plant


def test_a_verdict_keeps_its_author_and_time(site, analysis):
    analysis.judge("reviewer", " heat", "discard", "leakage", note="Measured after tapping")
    [verdict] = site.api("viewer").get(f"{analysis.url}/verdicts").json()["items"]
    assert (verdict["name"], verdict["reason"], verdict["author"]["name"]) == ("Heat", "leakage", "Reviewer")
    assert verdict["created_at"].endswith("Z")
    assert analysis.ssv("Heat")["status"] == "discarded"
    assert (
        "discarded Heat as leakage: Measured after tapping"
        in site.client().get(f"/items/{analysis.id}/history").text
    )


def test_discarding_needs_a_reason(analysis):
    refused = analysis.judge("reviewer", "Heat", "discard")
    assert (refused.status_code, analysis.ssv("Heat")["status"]) == (422, "open")
    assert "leakage" in refused.json()["detail"]


def test_an_expert_can_change_or_withdraw_their_verdict(analysis):
    analysis.judge("reviewer", "Heat", "discard", "other")
    analysis.judge("reviewer", "Heat", "keep")
    assert analysis.ssv("Heat")["status"] == "kept"
    analysis.judge("reviewer", "Heat", "withdraw")
    assert analysis.ssv("Heat")["status"] == "open"


def test_experts_who_disagree_wait_for_the_owner(analysis):
    analysis.judge("reviewer", "Heat", "keep")
    analysis.judge("editor", "Heat", "discard", "bad sensor")
    assert analysis.ssv("Heat")["status"] == "disputed"
    assert "Experts disagree on" in analysis.page("review")
    analysis.judge("owner", "Heat", "keep")
    assert analysis.ssv("Heat")["status"] == "kept"
    assert "as a bad sensor" in analysis.page("suspect", name="Heat")


def test_an_objection_after_the_owners_decision_is_shown(analysis):
    analysis.judge("owner", "Heat", "keep")
    analysis.judge("reviewer", "Heat", "discard", "leakage")
    assert analysis.ssv("Heat")["status"] == "disputed"


def test_the_owner_overrules_no_verdict_unseen(analysis):
    analysis.judge("reviewer", "Heat", "discard", "leakage")
    analysis.judge("owner", "Heat", "keep", seen_verdict=0)
    assert analysis.ssv("Heat")["status"] == "disputed"


def test_a_rerun_with_other_settings_keeps_verdicts(analysis):
    analysis.judge("reviewer", "Heat", "keep")
    analysis.screen(group_size=10, seed=4, exclude=["Result", "Heat"]).screen(seed=5)
    assert analysis.ssv("Heat")["status"] == "kept"


@pytest.mark.parametrize("change", ["direction", "target", "data"])
def test_after_a_change_of_question_or_data_verdicts_wait_to_be_reconfirmed(analysis, change):
    analysis.judge("reviewer", "Heat", "discard", "known already", note="Since the relining")
    if change == "data":
        analysis.load(small_plant(seed=2))
    analysis.screen(**{"direction": {"good": "low"}, "target": {"target": "Flow"}, "data": {}}[change])
    assert analysis.ssv("Heat")["status"] == "open"
    assert "To reconfirm" in analysis.page("review")
    [again] = analysis.judge("editor", "Heat", "reconfirm").json()
    assert (again["reason"], again["note"], again["author"]["name"]) == (
        "known already",
        "Since the relining",
        "Editor",
    )
    assert analysis.ssv("Heat")["status"] == "discarded"


def test_a_verdict_from_a_page_about_another_goal_is_refused(site, analysis):
    seen = site.api().get(f"{analysis.url}/screening").json()["id"]
    analysis.screen(good="low")
    assert analysis.judge("reviewer", "Heat", "keep", seen_run=seen).status_code == 409


def test_one_form_judges_many(site, analysis):
    form = {"names": ["Heat", "Heat twin", "Speed"], "action": "not controllable"}
    assert (
        "You discarded 3 suspects as not controllable."
        in site.client("reviewer").post(f"{analysis.url}/review", data=form).text
    )
    assert {analysis.ssv(name)["status"] for name in form["names"]} == {"discarded"}


def test_a_refused_bulk_verdict_stores_none_and_keeps_the_note(site, analysis):
    form = {"names": ["Heat", "No such tag"], "action": "keep", "note": "Worth a trial"}
    refused = site.client().post(f"{analysis.url}/review", data=form)
    assert (refused.status_code, analysis.ssv("Heat")["status"]) == (422, "open")
    assert "Worth a trial" in refused.text
