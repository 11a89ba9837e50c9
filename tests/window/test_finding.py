import pytest

import igate
from tests.fixtures.analysis import Analysis, small_plant
from tests.fixtures.windows import Windowed

HOT = {"name": "Heat", "low": 52}


def test_before_any_review_the_window_is_the_command_lines_draft(unreviewed):
    unreviewed.post("window")
    unreviewed.post("looks")
    expected = igate.screen(small_plant(), target="Yield", good="high", exclude="Result").window
    assert unreviewed.get()["window"] == expected
    assert expected["draft"]
    assert "Draft" in unreviewed.analysis.page("validate")


def test_only_kept_variables_get_limits(unreviewed):
    unreviewed.analysis.judge("owner", "Speed", "keep")
    unreviewed.post("window")
    assert unreviewed.names() == {"Speed"}
    assert not unreviewed.get()["window"]["draft"]


def test_a_discarded_variable_stays_out_of_a_draft(unreviewed):
    unreviewed.analysis.judge(
        "owner", "Speed", "discard", "other", note="fixed by contract"
    ).raise_for_status()
    unreviewed.post("window")
    assert "Speed" not in unreviewed.names()
    assert unreviewed.get()["window"]["draft"]


def test_a_probable_outcome_stays_out_until_it_is_kept(site):
    frame = small_plant()
    frame["Tonnes"] = 2 * frame["Yield"] + frame["Wind"] / 20
    plant = Windowed(Analysis(site, frame=frame).screen())
    plant.post("window")
    assert "Tonnes" not in plant.names()
    plant.analysis.judge("owner", "Tonnes", "keep")
    assert plant.get()["outdated"]
    plant.post("window")
    assert plant.names() == {"Tonnes"}


def test_a_window_becomes_a_draft_again_when_one_of_its_variables_is_discarded(windowed):
    windowed.analysis.judge("owner", "Speed", "discard", "other", note="fixed by contract")
    assert windowed.get()["window"]["draft"]


def test_a_preview_reads_the_screening_rows_only_and_saves_nothing(windowed):
    before = windowed.get()
    preview = windowed.post("window/preview", "reviewer", json={"limits": [HOT]})
    screened = small_plant()[:240]
    assert preview["gain"] == pytest.approx(
        screened.Yield[screened.Heat >= 52].mean() - screened.Yield.mean()
    )
    assert windowed.get() == before
    assert windowed.get("looks")["items"] == []


def test_each_move_keeps_its_author(windowed):
    windowed.move(HOT, {"name": "machine", "levels": ["b", "A"]}, who="reviewer").raise_for_status()
    moved, found = windowed.get("window/versions")["items"]
    assert (moved["author"]["name"], moved["moved"], found["author"]["name"]) == ("Reviewer", True, "Owner")
    assert windowed.get()["window"]["limits"][1] == {"name": "Machine", "levels": ["A", "B"], "lag": 0}


def test_a_move_never_overwrites_one_that_its_author_has_not_seen(windowed):
    seen = windowed.get()["version"]
    windowed.move(HOT, who="reviewer", seen_version=seen)
    answer = windowed.move({"name": "Speed", "high": 50}, seen_version=seen)
    assert (answer.status_code, "Reviewer changed" in answer.text) == (409, True)
    assert windowed.names() == {"Heat"}


def test_a_search_never_overwrites_a_move_made_while_it_ran(windowed):
    windowed.site.api().post(f"{windowed.url}/window")
    windowed.move(HOT, who="reviewer")
    windowed.site.run_jobs()
    assert windowed.names() == {"Heat"}
    assert "Reviewer changed the window meanwhile" in windowed.analysis.page("validate")


@pytest.mark.parametrize(
    ("limits", "cause"),
    [
        ([{"name": "Heat", "low": 60, "high": 50}], "above its high end"),
        ([{"name": "Heat", "low": 900}], "No screening row"),
        ([{"name": "Heat", "levels": ["A"]}], "a low and a high end"),
        ([{"name": "Machine", "low": 1}], "limited by levels"),
        ([{"name": "Machine", "levels": []}], "at least one level"),
        ([{"name": "Machine", "levels": ["Z"]}], "no “Machine” level “Z”"),
        ([{"name": "Wind", "low": 50}], "no variable for the window “Wind”"),
        ([{"name": "Heat", "low": "inf"}], "must be numbers"),
        ([HOT, HOT], "more than one limit"),
        ([], "needs 1 to 8 limits"),
    ],
)
def test_senseless_limits_are_refused_with_the_cause(windowed, limits, cause):
    answer = windowed.move(*limits)
    assert (answer.status_code, cause in answer.json()["detail"]) == (422, True)


def test_the_settings_shape_the_search(windowed):
    windowed.post("window", json={"max_limits": 1, "min_coverage": 0.5})
    window = windowed.get()["window"]
    assert (len(window["limits"]), window["screening"]["coverage"] >= 0.5) == (1, True)


def test_a_refused_search_keeps_what_was_typed(unreviewed):
    answer = unreviewed.site.client().post(
        f"{unreviewed.url}/validate/find", data={"max_limits": "3", "coverage": "120"}
    )
    assert (answer.status_code, "between 1% and 95%" in answer.text, 'value="120"' in answer.text) == (
        422,
        True,
        True,
    )


def test_a_point_of_the_trade_off_can_be_chosen(windowed):
    found = windowed.get()
    windowed.site.client().post(f"{windowed.url}/validate/options/0", data={"seen": found["version"]})
    assert windowed.get()["window"]["screening"] == found["window"]["trade_off"][0]


def test_the_step_waits_for_a_screening(unscreened):
    assert "No suspects yet" in unscreened.page("validate/check")
    assert "no window to follow up" in unscreened.page("follow-up")


def test_where_no_limit_gains_an_expert_can_still_set_one_or_check_the_bands(site):
    frame = small_plant()
    frame.loc[frame.index % 3 == 0, "Speed"] = None
    plant = Windowed(Analysis(site, frame=frame).screen())
    plant.analysis.judge("owner", "Speed", "keep")
    plant.post("window", json={"min_coverage": 0.9})
    assert plant.get()["window"] is None
    assert "No limit improves the target" in plant.analysis.page("validate")
    plant.post("looks")
    assert "Each variable's bands" in plant.analysis.page("validate/check", "viewer")
    plant.move({"name": "Speed", "high": 50}).raise_for_status()
    assert plant.get()["changed_after_look"]
