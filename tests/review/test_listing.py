import igate
from tests.fixtures.analysis import small_plant


def listed(site, analysis, **query):
    return site.api("viewer").get(f"{analysis.url}/ssvs", params=query).json()["items"]


def test_the_server_gives_what_the_python_call_gives(site, analysis):
    expected = igate.screen(small_plant(), target="Yield", good="high", exclude=["Result"]).to_dict()["ssvs"]
    assert [{key: ssv[key] for key in expected[0]} for ssv in listed(site, analysis)] == expected


def test_the_table_is_searched_in_any_letter_case(site, analysis):
    assert [ssv["name"] for ssv in listed(site, analysis, q="HEAT", sort="name")] == ["Heat", "Heat twin"]
    assert "Speed" not in analysis.page("suspects", q="heat")


def test_what_has_no_value_is_sorted_last_either_way(site, analysis):
    for descending in (False, True):
        *counts, last = (ssv["count"] for ssv in listed(site, analysis, sort="count", descending=descending))
        assert (counts, last) == (sorted(counts, reverse=descending), None)


def test_a_verdict_leads_to_the_next_suspect_and_the_last_to_the_list(site, analysis):
    confirmed = [ssv["name"] for ssv in listed(site, analysis) if ssv["evidence"] == "confirmed"]
    client, reached = site.client("reviewer"), []
    for name in confirmed:
        form = {"names": name, "action": "keep"}
        page = client.post(f"{analysis.url}/suspect/verdict", params={"name": name}, data=form)
        reached.append(page.url.params.get("name") or page.url.path)
    assert reached == [*confirmed[1:], f"{analysis.url}/review"]


def test_an_invited_expert_lands_on_the_review(site, analysis):
    assert site.client("reviewer").get(analysis.url).url.path == f"{analysis.url}/review"


def test_a_variable_with_no_sign_has_a_page_with_charts_too(analysis):
    assert analysis.ssv("Wind")["evidence"] == "none"
    assert analysis.page("suspect", name="Wind").count('class="chart"') == 4
