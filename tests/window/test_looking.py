import pandas as pd
import pytest

from tests.fixtures.analysis import Analysis, small_plant
from tests.fixtures.windows import Windowed

CHANGED = "were changed after"


def later(rows=200, seed=2):
    return small_plant(rows, seed).assign(Day=pd.date_range("2025-01-01", periods=rows))


def look_at(windowed, frame):
    job = windowed.post("looks", json={"dataset_id": windowed.upload("validation-files", frame)["id"]})
    return windowed.site.api().get(f"/items/{job['item_id']}/jobs/{job['id']}").json()


def test_no_held_out_figure_is_given_before_a_recorded_look(windowed):
    assert windowed.get()["window"]["gain"] is None
    assert "has not been checked on unseen rows" in windowed.analysis.report_text()
    assert windowed.get("looks")["items"] == []


def test_a_look_is_recorded_and_reaches_the_report(windowed):
    windowed.post("looks", "editor")
    (look,) = windowed.get("looks")["items"]
    validation = look["advice"]["validation"]
    assert (look["author"]["name"], validation["rows"], len(validation["bands"])) == ("Editor", 60, 3)
    text = windowed.analysis.report_text()
    assert "The window held on the held-out rows" in text
    assert "Every look at unseen rows" in text
    assert CHANGED not in text


def test_limits_moved_after_a_look_lose_its_gain_and_the_report_says_so(windowed):
    windowed.post("looks")
    windowed.move({"name": "Heat", "low": 50})
    assert windowed.get()["window"]["gain"] is None
    assert "not checked since" in windowed.analysis.page("validate/check")
    windowed.post("looks")
    assert windowed.get()["window"]["gain"] > 0
    assert "no longer an independent check" in windowed.analysis.report_text()


def test_a_band_moved_after_a_look_counts_too(windowed):
    windowed.post("looks")
    body = {"name": "Heat", "bands": {"good_band": [52, 70], "bad_band": [30, 45]}}
    windowed.site.api().put(f"{windowed.url}/bands", json=body).raise_for_status()
    assert windowed.get()["changed_after_look"]
    windowed.post("looks")
    bands = windowed.get("looks")["items"][-1]["advice"]["validation"]["bands"]
    assert [band["bands"]["good"]["low"] for band in bands if band["bands"]["name"] == "Heat"] == [52]


def test_screening_again_does_not_make_the_rows_unseen(windowed):
    windowed.post("looks")
    windowed.analysis.screen(seed=5)
    windowed.post("window", json={"max_limits": 1})
    windowed.post("looks")
    assert windowed.get()["changed_after_look"]


def test_a_second_file_is_an_independent_check_again(windowed):
    windowed.post("looks")
    windowed.move({"name": "Heat", "low": 50})
    frame = later()
    look_at(windowed, frame)
    found = windowed.get()
    assert found["window"]["gain"] == pytest.approx(frame.Yield[frame.Heat >= 50].mean() - frame.Yield.mean())
    assert not found["changed_after_look"]
    assert "next.csv" in windowed.analysis.page("validate/check")


def test_a_second_file_does_not_pass_screened_rows_off_as_unseen(windowed):
    look_at(windowed, pd.concat([small_plant(), later(50)]))
    assert windowed.get("looks")["items"][0]["advice"]["validation"]["rows"] == 60 + 50


def test_held_out_rows_in_another_file_are_still_seen_rows(site):
    frame = small_plant().drop(columns="Day")
    plant = Windowed(Analysis(site, frame=frame).screen())
    plant.post("window")
    plant.post("looks")
    plant.move({"name": "Speed", "high": 50})
    look_at(plant, frame[250:])
    assert plant.get()["changed_after_look"]


def test_a_second_file_without_a_limits_column_is_refused_by_name(windowed):
    job = look_at(windowed, later().drop(columns="Speed"))
    assert (job["state"], "“Speed”" in job["message"]) == ("failed", True)
    assert windowed.get("looks")["items"] == []


def test_with_no_holdout_a_second_file_is_asked_for(windowed):
    windowed.analysis.screen(holdout=0)
    windowed.post("window")
    assert "second file" in windowed.site.api().post(f"{windowed.url}/looks").json()["detail"]
    assert "Check on a second file" in windowed.analysis.page("validate/check")


def test_a_value_per_unit_puts_the_gain_in_money(windowed):
    windowed.post("looks")
    windowed.site.api().put(f"{windowed.url}/window/worth", json={"per_unit": 100, "currency": "EUR"})
    yearly = float(f"{windowed.get()['window']['gain'] * 100 * 365.25:.2g}")
    assert f"{yearly:,.0f} EUR a year" in windowed.analysis.report_text()


def test_a_value_is_not_overwritten_silently(windowed):
    url = f"{windowed.url}/validate/worth"
    windowed.site.client("editor").post(url, data={"value": "5", "currency": "EUR"})
    answer = windowed.site.client().post(url, data={"value": "7", "seen": "0"})
    assert (answer.status_code, "5 EUR" in answer.text, 'value="7"' in answer.text) == (409, True, True)


def test_a_follow_up_works_on_a_signed_off_analysis_and_names_what_shifted(windowed):
    from igate.workflow import items

    windowed.move({"name": "Heat", "low": 50})
    with windowed.site.access(windowed.analysis.id) as access:
        items.sign_off(access)
    frame = later().assign(Wind=lambda rows: rows.Wind + 10)
    windowed.upload("follow-up-files", pd.concat([small_plant(), frame]))
    result = windowed.get("follow-ups")["items"][0]["result"]
    window = result["validation"]["window"]
    assert (result["repeated"], window["verdict"]) == (300, "held")
    assert window["coverage"] == pytest.approx((frame.Heat >= 50).mean())
    assert [shift["name"] for shift in result["validation"]["shifts"] if shift["kind"] != "steady"] == [
        "Wind"
    ]
    assert "usual ups and downs" in windowed.analysis.page("follow-up", "viewer")


def test_a_plant_that_keeps_to_the_window_still_learns_whether_it_paid(windowed):
    windowed.move({"name": "Heat", "low": 53})
    frame = later().query("Heat >= 53")
    windowed.upload("follow-up-files", frame)
    result = windowed.get("follow-ups")["items"][0]["result"]
    assert result["validation"]["window"]["coverage"] == 1
    assert result["change"]["estimate"] == pytest.approx(frame.Yield.mean() - small_plant().Yield.mean())
    assert result["change"]["low"] > 0


def test_a_follow_up_of_the_same_data_is_refused(windowed):
    windowed.upload("follow-up-files", small_plant())
    assert "already has every row" in windowed.analysis.page("follow-up")
