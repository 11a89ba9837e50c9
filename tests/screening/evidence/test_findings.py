"""What is said about an SSV beside its label: shape, bands, levels, grades, groups and dates."""

from datetime import datetime

import numpy as np
import pandas as pd
import pytest

import igate
from benchmarks.awkward_plants import SCENARIOS, with_hours
from benchmarks.plants import names, plant
from igate.screening.evidence import looks_like_grade
from igate.screening.question import Question
from igate.screening.study import prepare
from tests.screening.evidence.evidence_support import confirmed, unrelated, weighed


def effect_of(function, **question):
    frame = unrelated(0, 2000)
    return weighed(frame.assign(y=frame.y + function(frame.x000)), **question)["x000"]


@pytest.mark.parametrize(
    ("function", "shape", "words"),
    [
        (lambda x: 0.5 * x, "rising", "rises as it rises"),
        (lambda x: -0.5 * x, "falling", "falls as it rises"),
        (lambda x: 1.0 * (x > 0.8), "step-up", "steps up"),
        (lambda x: 1.0 * (x < -1.3), "step-down", "steps down"),
        (lambda x: -0.4 * (x - 0.4) ** 2, "peak", "highest in the middle"),
        (lambda x: -1.0 * (abs(x) < 0.4), "dip", "lowest in the middle"),
    ],
)
def test_an_effects_shape_is_named(function, shape, words):
    found = effect_of(function)
    assert (found.label, found.shape) == ("confirmed", shape)
    assert words in found.reason


def test_bands_lie_at_the_good_and_the_bad_end_and_swap_with_the_goal():
    high, low = (effect_of(lambda x: 0.5 * x, good=good) for good in ("high", "low"))
    assert high.good_band[0] == pytest.approx(0.67, abs=0.15)
    assert high.bad_band[1] == pytest.approx(-0.67, abs=0.15)
    assert (low.good_band, low.bad_band) == (high.bad_band, high.good_band)


def test_a_steps_bands_meet_at_its_threshold():
    found = effect_of(lambda x: -1.0 * (x > 0.8))
    assert found.good_band[1] < found.bad_band[0] == pytest.approx(0.8, abs=0.12)


@pytest.mark.parametrize(
    ("function", "good"), [(lambda x: -0.6 * (x - 0.3) ** 2, "high"), (lambda x: 2 * x, 0.6)]
)
def test_a_sweet_spot_has_a_bad_band_on_either_side(function, good):
    found = effect_of(function, good=good)
    below, above = sorted([found.bad_band, found.other_bad_band])
    assert below[1] < found.good_band[0] < 0.3 < found.good_band[1] < above[0]


def test_bands_follow_the_effect_where_drift_points_the_other_way():
    frame = unrelated(1, 1500)
    drift = np.linspace(0, 6, 1500)
    frame = frame.assign(x000=frame.x000 + drift, y=frame.y + 0.5 * frame.x000 - drift)
    assert frame.x000.corr(frame.y) < -0.5
    found = weighed(frame)["x000"]
    assert found.label == "confirmed"
    assert found.good_band[0] > found.bad_band[1]
    reasons = igate.screen(frame.assign(y=frame.y + frame.x001), "y", "high").ssvs.set_index("name").reason
    assert "The plots don't show this" in reasons["x000"]
    assert "The plots don't show this" not in reasons["x001"]


def test_an_ssv_that_only_widens_the_scatter_is_found_for_an_on_target_goal():
    frame = unrelated(2, memory=0)
    found = weighed(frame.assign(y=frame.y * np.exp(frame.x000 / 2)), good=0.0)["x000"]
    assert (found.label, found.shape) == ("confirmed", None)
    assert found.good_band[1] < found.bad_band[0]


@pytest.mark.parametrize(
    ("effects", "good", "bad"),
    [([0, 0, 0, -1], "ABC", "D"), ([1, 0, 0, 0], "A", "BCD"), ([1, 0, 0, -1], "A", "D")],
)
def test_a_category_gets_good_and_bad_levels(effects, good, bad):
    frame, codes = unrelated(3), np.random.default_rng(3).integers(4, size=1000)
    found = weighed(frame.assign(machine=np.array(list("ABCD"))[codes], y=frame.y + np.take(effects, codes)))[
        "machine"
    ]
    assert (found.label, found.good_levels, found.bad_levels) == ("confirmed", tuple(good), tuple(bad))
    assert found.good_band is None


@pytest.mark.parametrize("dated", [True, False])
def test_a_shift_is_confirmed_with_a_caution_and_a_sensor_on_the_same_cycle_is_not(dated):
    frame, hours = unrelated(4), np.arange(1000) % 24
    shift = np.array(["night", "early", "late"])[hours // 8]
    frame = frame.assign(shift=shift, light=frame.x000 + 2 * (hours >= 8), y=frame.y - 0.8 * (hours < 8))
    evidence = weighed(with_hours(frame) if dated else frame)
    assert confirmed(evidence) == {"shift"}
    assert evidence["shift"].bad_levels == ("night",)
    assert "schedule" in evidence["shift"].reason
    assert evidence["light"].label == "trend-only"
    assert "cycle" in evidence["light"].reason


@pytest.mark.parametrize("seed", range(4))
def test_a_one_off_joint_step_is_not_confirmed_but_keeps_its_date(seed):
    frame, after = unrelated(seed), np.arange(1000) >= 600
    frame = frame.assign(x000=frame.x000 + 4 * after, y=frame.y - 3 * after, setpoint=1.5 + after)
    frame = frame.assign(supplier=np.where(after, "new", "old"), x001=frame.x001 + 4 * (frame.index >= 250))
    evidence = weighed(with_hours(frame).sample(frac=1, random_state=0), time="time")
    for name in ("x000", "setpoint", "supplier"):
        assert evidence[name].label == "trend-only"
        assert abs(evidence[name].change.at - datetime(2025, 1, 31)).total_seconds() <= 7200
        assert "2025-01-3" in evidence[name].reason
    assert evidence["supplier"].bad_levels == ("new",)
    assert evidence["x001"].change is None


@pytest.mark.parametrize("seed", range(6))
def test_a_sharp_change_dates_a_step_that_is_small_beside_the_target_s_noise(seed):
    frame, after = unrelated(seed, 1200), np.arange(1200) >= 500
    change = weighed(frame.assign(liner=np.where(after, "new", "old"), y=frame.y + 1.2 * after))[
        "liner"
    ].change
    assert change.at == 501


def test_a_setting_that_is_switched_many_times_is_confirmed():
    frame = unrelated(5)
    on = np.cumsum(np.random.default_rng(5).random(1000) < 0.025) % 2
    assert confirmed(weighed(frame.assign(valve=on + 0.5, y=frame.y + 2 * on))) == {"valve"}


def test_drift_alone_is_trend_only_and_has_no_date():
    evidence = weighed(plant(np.random.default_rng(0), "drifting", False, ssvs=60))
    assert sum(item.label == "trend-only" for item in evidence.values()) > 30
    assert not any(item.change for item in evidence.values())


@pytest.mark.parametrize(
    ("name", "note"),
    [("Four shutdowns", "rows most sensors are far from"), ("Target held for 6 rows", "uses the 500 rows")],
)
def test_rows_that_the_test_leaves_out_are_accounted_for(name, note):
    frame = SCENARIOS[name].build(np.random.default_rng(0), 0.3)
    assert note in " ".join(igate.screen(frame, "y", "high", holdout=0).notes)


def graded(seed):
    frame = unrelated(seed, 1200)
    return frame.assign(kind=np.where(frame.index // 100 % 2, "thick", "thin"))


def test_opposite_effects_in_two_grades_are_found_and_shown():
    frame = graded(6)
    frame["y"] += np.where(frame.kind == "thick", 0.5, -0.3) * frame.x000 + 0.4 * frame.x001
    evidence = weighed(frame, by="kind")
    thick, thin = evidence["x000"].grades
    assert (thick.grade, thick.shape, thin.shape) == ("thick", "rising", "falling")
    assert thin.good_band[1] < thick.good_band[0]
    assert (evidence["x000"].grades_disagree, evidence["x000"].bands_grade) == (True, "thick")
    assert (evidence["x001"].grades_disagree, evidence["x001"].bands_grade) == (False, None)


def test_what_only_differs_between_grades_is_no_cause_within_them_and_the_grade_is_pointed_out():
    frame = graded(7)
    frame[["y", *names(4)]] += 4.0 * (frame[["kind"]] == "thick").to_numpy()
    frame = frame.assign(
        width=(frame.kind == "thick") + 0.5, crew=np.random.default_rng(7).choice(list("AB"), 1200)
    )
    evidence = weighed(frame, by="kind")
    assert not confirmed(evidence)
    assert evidence["width"].label == "untested"
    study = prepare(frame, Question("y", good="high"))
    assert looks_like_grade(study.screening, study.ssvs) == ["kind"]


def test_a_column_that_sets_the_target_and_a_few_of_many_sensors_is_pointed_out():
    frame = unrelated(7, 1200, ssvs=40).assign(kind=graded(7).kind)
    frame[["y", *names(2)]] += 4.0 * (frame[["kind"]] == "thick").to_numpy()
    assert igate.screen(frame, "y", "high").screening.grade_like == ("kind",)


def test_copies_are_grouped_but_sensors_that_drift_together_are_not():
    frame, rng = unrelated(8, memory=0.9), np.random.default_rng(8)
    drift = np.linspace(0, 40, 1000)
    frame = frame.assign(
        fahrenheit=32 + 1.8 * frame.x000 + rng.normal(0, 0.3, 1000),
        inverse=(1 / (10 + frame.x000)).mask(rng.random(1000) < 0.2),
        x001=frame.x001 + drift,
        x002=frame.x002 + drift,
    )
    assert frame.x001.corr(frame.x002) > 0.98
    groups = {name: item.group for name, item in weighed(frame).items() if item.group}
    assert set(groups) == {"x000", "fahrenheit", "inverse"}
    assert len(set(groups.values())) == 1


def test_copies_are_found_among_thousands_of_sensors():
    rng = np.random.default_rng(9)
    values = rng.normal(size=(100, 2500))
    values[:, 2480:] = values[:, :20] + rng.normal(0, 0.1, (100, 20))
    evidence = weighed(pd.DataFrame(values, columns=names(2500)).assign(y=rng.normal(size=100)))
    assert {name for name, item in evidence.items() if item.group} == {*names(20), *names(2500)[2480:]}


@pytest.mark.parametrize("pass_fail", [False, True])
def test_another_outcome_is_flagged_and_hides_no_cause(pass_fail):
    frame = unrelated(10, 2000)
    frame["y"] += 0.5 * frame.x000
    frame["leak"] = frame.y + (0.05 if pass_fail else 0.25) * frame.x001
    if pass_fail:
        frame["y"] = np.where(frame.y < -1.3, "fail", "pass")
        frame["leak"] += 3 * (frame.y == "pass")
    evidence = weighed(frame, **({"best": "pass"} if pass_fail else {}))
    assert confirmed(evidence) == {"leak", "x000"}
    assert [name for name, item in evidence.items() if item.probable_outcome] == ["leak"]


def test_a_strong_cause_is_no_outcome_when_the_middle_class_is_left_out():
    frame = unrelated(3)
    measured = frame.y + frame.x000
    frame = frame.assign(measured=measured, y=pd.cut(measured, [-9, -1, 1, 9], labels=["low", "mid", "top"]))
    evidence = weighed(frame, best="top", worst="low")
    assert confirmed(evidence) == {"x000", "measured"}
    assert (evidence["x000"].probable_outcome, evidence["measured"].probable_outcome) == (False, True)


def test_a_weak_cause_is_found_behind_a_strong_one():
    frame = unrelated(11)
    frame["y"] = 0.3 * frame.y + frame.x000 + frame.x001 + frame.x002 + 0.1 * frame.x003
    assert "x003" not in confirmed(weighed(frame[["x003", *names(8)[4:], "y"]]))
    assert confirmed(weighed(frame)) == set(names(4))


def test_taking_out_a_proxy_does_not_invent_a_cause():
    frame = unrelated(12)
    frame = frame.assign(y=frame.y + frame.x000, x000=frame.x000 + frame.x001)
    assert confirmed(weighed(frame)) == {"x000"}
