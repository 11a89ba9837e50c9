from datetime import datetime

import pytest

from igate.screening.question import Filter, Period, Question
from igate.web.question_form import QuestionForm

FORM = {
    "target": "Yield",
    "shown_target": "Yield",
    "good": "high",
    "time": "Day",
    "drop_target_outliers": "true",
}


def ask(site, analysis, who="owner", path="question", **fields):
    return site.client(who).post(f"{analysis.url}/{path}", data=FORM | fields)


@pytest.mark.parametrize(
    "question",
    [
        Question("y", good=4.5, time="t", by="g", max_lag=3, holdout=0.07, seed=2**63 + 1, test="t"),
        Question("y", best="1", worst="0", file_order=True, exclude=("a",), outcomes=("b",), runs=9),
        Question("y", "low", time="t", filters=(Filter('a"', low=1.5), Filter("a", levels=("x, y", "z")))),
        Question(
            "y", "low", time="t", periods=(Period(datetime(2024, 1, 2), datetime(2024, 1, 5), "Shutdown"),)
        ),
        Question("y", "low", file_order=True, periods=(Period(None, 40.0),), drop_target_outliers=False),
    ],
)
def test_the_form_gives_back_the_question_it_shows(question):
    assert QuestionForm.of(question).question() == question


def test_the_time_column_is_proposed(unscreened):
    assert '<option value="Day" selected>' in unscreened.page("question")


def test_a_reload_keeps_what_was_entered(site, unscreened):
    ask(site, unscreened, path="question/preview", seed="77", outcomes="Result")
    page = unscreened.page("question")
    assert 'name="seed" value="77"' in page
    assert 'value="Result" aria-label="Result is another outcome" checked' in page
    assert 'value="77"' not in unscreened.page("question", "editor")


def test_a_new_target_does_not_inherit_the_good_end(site, unscreened):
    assert " checked" not in ask(site, unscreened, path="question/preview", target="Flow").text


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"good": ""}, "Say which values of “Yield” are good"),
        ({"group_size": "eight"}, "must be a whole number"),
        ({"holdout": "95"}, "from 0 to 90%"),
        ({"period_start": "2024-01-05", "period_end": "", "period_reason": ""}, "Too few rows"),
        ({"filter_column": "Flow", "filter_low": "60", "filter_high": "40"}, "keeps nothing"),
    ],
)
def test_a_mistake_is_named_and_the_form_is_kept(site, unscreened, fields, message):
    refused = ask(site, unscreened, seed="77", **fields)
    assert refused.status_code == 422
    assert message in refused.text
    assert 'name="seed" value="77"' in refused.text


def test_a_failed_run_names_the_cause_and_keeps_the_question(site, unscreened):
    ask(
        site,
        unscreened,
        seed="77",
        exclude=["Heat", "Heat twin", "Speed", "Flow", "Level", "Wind", "Machine", "Result"],
    )
    site.run_jobs()
    assert "no usable SSV" in unscreened.page("suspects")
    assert 'name="seed" value="77"' in unscreened.page("question")


def test_a_colleagues_new_question_is_not_replaced_unseen(site, unscreened):
    ask(site, unscreened, "editor", seen_job="0")
    assert ask(site, unscreened, "owner", seen_job="0", good="low").status_code == 409


def test_the_api_refuses_a_misspelt_setting(site, unscreened):
    question = {"target": "Yield", "good": "high", "hold_out": 0.5}
    assert site.api().post(f"{unscreened.url}/screening", json={"question": question}).status_code == 422


def test_the_single_runs_of_a_categorical_target_can_be_downloaded(analysis):
    analysis.screen(target="Result", good=None, best="pass", exclude=["Yield"], runs=7)
    assert len(analysis.page("single-runs.csv").splitlines()) == 1 + 7 * 6
