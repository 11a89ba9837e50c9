import pytest

from tests.fixtures.analysis import Analysis, small_plant


@pytest.fixture
def private(site):
    """An earlier analysis of the same tags, spelled in capitals, which only its owner can see."""
    frame = small_plant().rename(columns={"Heat": "HEAT", "Wind": "Öfen 100%"})
    earlier = Analysis(site, "Spring campaign", shared=False, frame=frame).screen()
    earlier.judge("owner", "HEAT", "discard", "leakage", note="Read after tapping")
    site.api().post(f"/items/{earlier.id}/comments", json={"subject": "HEAT", "text": "The pyrometer fouls"})
    return earlier


def found(site, who, kind, text):
    return site.api(who).get(f"/search/{kind}", params={"q": text}).json()["items"]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("items", "campaign SPRING"),
        ("variables", "öfen"),
        ("comments", "Pyrometer"),
        ("verdicts", "tapping"),
        ("verdicts", "heat leakage"),
    ],
)
def test_search_finds_only_what_the_user_may_see(site, private, kind, text):
    assert len(found(site, "owner", kind, text)) == 1
    assert found(site, "reviewer", kind, text) == []
    assert "Nothing was found" not in site.client().get("/search", params={"q": text}).text
    assert "Nothing was found" in site.client("reviewer").get("/search", params={"q": text}).text


@pytest.mark.parametrize(
    ("stored", "typed"),
    [
        ("CO₂ per m³", "co2 m3"),
        ("CO2", "CO₂"),
        ("5 \N{MICRO SIGN}m", "\N{GREEK SMALL LETTER MU}m"),
        ("O\N{COMBINING DIAERESIS}fen", "öfen"),
    ],
)
def test_a_word_is_found_however_a_keyboard_writes_it(site, stored, typed):
    site.item(title=stored), site.item(title="Another")
    assert [item["title"] for item in found(site, "owner", "items", typed)] == [stored]


def test_a_discard_with_no_note_is_found_by_its_reason(site, analysis):
    analysis.judge("reviewer", "Flow", "discard", "bad sensor")
    assert [verdict["name"] for verdict in found(site, "owner", "verdicts", "bad sensor")] == ["Flow"]


def test_wildcards_are_plain_text(site, private):
    assert (found(site, "owner", "variables", "%"), found(site, "owner", "variables", "_")) == (
        ["Öfen 100%"],
        [],
    )


def test_a_review_shows_earlier_verdicts_on_the_tag_to_those_who_may_see_them(private, analysis):
    assert "Read after tapping" in analysis.page("suspect", name="Heat")
    assert "discarded as leakage in" in analysis.page("review")
    assert "Spring campaign" not in analysis.page("suspect", "reviewer", name="Heat")
    assert "discarded as leakage" not in analysis.page("review", "reviewer")


def test_a_variables_page_has_every_verdict_that_the_user_may_see(site, private, analysis):
    analysis.judge("reviewer", "Heat", "keep", note="Worth a trial")
    owners, reviewers = (site.client(who).get("/variable?name=heat").text for who in ("owner", "reviewer"))
    assert all(text in owners for text in ("Read after tapping", "Worth a trial", "The pyrometer fouls"))
    assert "Worth a trial" in reviewers
    assert not any(text in reviewers for text in ("tapping", "pyrometer", "Spring"))


def test_what_is_in_the_bin_is_not_found(site, private):
    site.api().delete(f"/items/{private.id}")
    assert site.api().get("/verdicts", params={"name": "heat"}).json()["total"] == 0
