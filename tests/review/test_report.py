import pytest

from tests.fixtures.analysis import small_plant


def test_the_report_holds_the_review(site, analysis):
    analysis.judge("reviewer", "Speed", "discard", "not controllable", note="Set by the customer")
    site.api("editor").post(
        f"/items/{analysis.id}/comments", json={"subject": "Heat", "text": "Check the burner"}
    )
    site.api("editor").put(
        f"{analysis.url}/bands", json={"name": "Heat", "bands": {"good_band": [55.5, 61.5]}}
    )
    text = analysis.report_text()
    for expected in (
        "Reviewer",
        "as not controllable",
        "Set by the customer",
        "Check the burner",
        "55.5 to 61.5",
    ):
        assert expected in text
    assert "already screened" not in text


def test_the_report_says_when_held_out_rows_were_screened_before(analysis):
    assert "already screened 60 of the 120 held-out rows" in analysis.screen(holdout=0.4).report_text()


@pytest.mark.parametrize("columns", [slice(None), slice(-1)], ids=["known by date", "known by cells"])
def test_screened_rows_are_recognised_in_a_later_file(site, unscreened, columns):
    plant = small_plant().iloc[:, columns]
    unscreened.load(plant)
    unscreened.screen()
    unscreened.load(plant.iloc[50:250].reset_index(drop=True))
    notes = site.api().get(f"{unscreened.screen().url}/screening").json()["notes"]
    assert any("already screened 30 of the 40 held-out rows" in note for note in notes)
