import pytest

BANDS = {"good_band": [55, 60], "bad_band": [35, 45]}


def move(site, analysis, name, bands, who="reviewer", **more):
    return site.api(who).put(f"{analysis.url}/bands", json={"name": name, "bands": bands} | more)


def test_moved_bands_outlive_a_rerun_and_can_be_reset(site, analysis):
    computed = analysis.ssv("Heat")["good_band"]
    move(site, analysis, "Heat", BANDS)
    analysis.screen()
    assert analysis.ssv("Heat")["good_band"] == [55, 60]
    assert "Moved by Reviewer" in analysis.page("suspect", name="Heat")
    assert move(site, analysis, "Heat", None).json()["good_band"] == computed != [55, 60]


def test_moved_bands_are_only_history_once_the_direction_changes(site, analysis):
    move(site, analysis, "Heat", BANDS)
    analysis.screen(good="low")
    assert analysis.ssv("Heat")["good_band"][1] < 50
    assert "before the target or the data changed" in analysis.page("suspect", name="Heat")


def test_levels_are_moved_like_bands(site, analysis):
    moved = move(site, analysis, "Machine", {"good_levels": ["a"], "bad_levels": ["B", "C"]}).json()
    assert (moved["good_levels"], moved["bad_levels"]) == (["A"], ["B", "C"])


@pytest.mark.parametrize(
    ("name", "bands", "message"),
    [
        ("Heat", {"good_band": [50, 60], "bad_band": [40, 50]}, "must not overlap"),
        ("Heat", {"good_band": [60, 50]}, "from a lower number to a higher"),
        ("Heat", {"good_levels": ["A"]}, "both ends of the good band"),
        ("Machine", {"good_levels": ["A"], "bad_levels": ["A"]}, "both good and bad"),
        ("Machine", {"good_levels": ["Z"]}, "no level “Z”"),
    ],
)
def test_senseless_bands_are_refused(site, analysis, name, bands, message):
    assert message in move(site, analysis, name, bands).json()["detail"]


def test_the_second_of_two_editors_is_told_and_keeps_what_they_typed(site, analysis):
    move(site, analysis, "Heat", BANDS, seen_edit=0)
    form = {"good_low": "56.25", "good_high": "61", "seen_edit": "0"}
    refused = site.client("editor").post(f"{analysis.url}/suspect/bands", params={"name": "Heat"}, data=form)
    assert refused.status_code == 409
    assert "Reviewer changed these bands" in refused.text
    assert 'value="56.25"' in refused.text
    assert analysis.ssv("Heat")["good_band"] == [55, 60]
