from itertools import pairwise, product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.window_plants import TIMES, admitted, best_gain, fresh_gain, plant
from igate.errors import InputError
from igate.screening.question import Question
from igate.screening.study import prepare
from igate.screening.window import Candidate, Limit, find_window, measure
from igate.screening.window.axes import make_axis, roundest


def sensors(rows=1500, seed=0, names="abc"):
    random = np.random.default_rng(seed)
    return pd.DataFrame({name: random.standard_normal(rows) for name in names}), random


def window_of(frame, candidates=None, good="high", asked=None, **settings):
    study = prepare(frame, Question("y", good, holdout=0, **asked or {}))
    return find_window(study.screening, candidates or [Candidate(name) for name in study.ssvs], **settings)


def by_name(window):
    return {limit.name: limit for limit in window.limits}


@pytest.mark.parametrize(("design", "time"), list(product(["three limits", "smooth"], TIMES)))
def test_most_of_the_best_possible_gain_is_earned_on_fresh_rows(design, time):
    shares = []
    for seed in range(1000, 1012):
        window = window_of(
            plant(design, time, seed, rows=1360, decoys=6).frame.rename(columns={"quality": "y"})
        )
        shares.append(fresh_gain(design, [limit.to_dict() for limit in window.limits])[1] / best_gain(design))
    assert np.mean(shares) > 0.85


def test_limits_are_one_sided_two_sided_or_levels_and_decoys_stay_out():
    frame = plant("three limits", "independent", 5, rows=6000, decoys=8).frame.rename(
        columns={"quality": "y"}
    )
    limits = by_name(window_of(frame))
    assert set(limits) == {"step", "sweet spot", "machine"}
    assert (limits["step"].low, limits["step"].high) == (pytest.approx(-0.2, abs=0.25), None)
    assert (limits["sweet spot"].low, limits["sweet spot"].high) == pytest.approx((-0.65, 1.05), abs=0.25)
    assert limits["machine"].levels == ("A", "B", "D")


@given(
    seed=st.integers(0, 10**6),
    rows=st.integers(20, 300),
    share=st.floats(0.05, 0.9),
    most=st.integers(1, 4),
    scale=st.sampled_from([1e-7, 1, 1e9]),
)
def test_the_figures_are_those_of_the_limits_as_written(seed, rows, share, most, scale):
    frame, random = sensors(rows, seed)
    frame["y"] = frame.a - frame.b.abs() + random.standard_normal(rows)
    frame["a"] = ((frame.a + 400) * scale).mask(random.random(rows) < 0.1)
    frame["b"] = frame.b.round()
    frame["c"] = pd.Categorical(random.choice(["x", "y", "z", None], rows))
    window = window_of(frame, max_limits=most, min_coverage=share)
    if window is None:
        return
    inside = np.all([admitted(limit.to_dict(), frame[limit.name]) for limit in window.limits], axis=0)
    assert len(window.limits) <= most
    assert window.coverage == pytest.approx(inside.mean())
    assert window.coverage >= share
    assert window.gain == pytest.approx(frame.y[inside].mean() - frame.y.mean())
    assert sum(step.added for step in window.steps) == pytest.approx(window.gain)


@given(st.floats(-1e12, 1e12), st.floats(0, 1e6))
def test_a_rounded_figure_stays_in_its_range(low, width):
    assert low <= roundest(low, low + width) <= low + width


@pytest.mark.parametrize(
    ("low", "high", "figure"), [(411.3, 414.1, 413), (396, 404, 400), (0.0123, 0.0161, 0.015), (-3, 2, 0)]
)
def test_figures_are_as_round_as_their_range_allows(low, high, figure):
    assert roundest(low, high) == figure


@pytest.mark.parametrize("rare", [0.5, 0.9, 0.995])
def test_a_setting_stored_with_rounding_noise_is_fenced_in_by_round_figures(rare):
    values = np.where(np.arange(1000) < 1000 * rare, np.float32(0.3), np.float32(0.7)).astype(float)
    axis = make_axis("valve", 0, values)
    assert all(cut == round(cut, 2) for cut in axis.cuts)
    assert axis.codes[0] < axis.codes[-1]


def test_a_long_table_keeps_its_coverage_although_a_sample_is_searched():
    frame, random = sensors(40_000)
    frame["y"] = frame.a + frame.b + random.standard_normal(len(frame))
    window = window_of(frame)
    assert 0.2 <= window.coverage < 0.22
    assert window.gain > 1.7


def test_a_single_step_keeps_all_its_good_rows():
    frame, random = sensors()
    frame["y"] = 2 * (frame.a > 0) + 0.3 * random.standard_normal(len(frame))
    assert window_of(frame).limits == (Limit("a", low=pytest.approx(0.1, abs=0.15)),)


@pytest.mark.parametrize("share", [0.2, 0.5, 0.8])
def test_two_equal_causes_share_the_room_at_any_coverage(share):
    frame, _ = sensors(4000)
    frame["y"] = frame.a + frame.b
    each = np.sqrt(share)
    best = 2 * stats.norm.pdf(stats.norm.ppf(each)) / each
    assert window_of(frame, min_coverage=share).gain == pytest.approx(best, rel=0.06)
    option = min(window_of(frame).trade_off, key=lambda option: abs(option.coverage - share))
    assert option.gain == pytest.approx(best, rel=0.08)


def test_room_that_is_left_over_is_not_spent_on_chance():
    coverages = []
    for seed in range(10):
        frame, random = sensors(1200, seed, "abcdefgh")
        frame["y"] = (frame > -1).sum(axis=1) + 0.3 * random.standard_normal(len(frame))
        coverages.append(window_of(frame).coverage)
    assert np.mean(coverages) > 0.35


def test_levels_that_differ_only_by_chance_all_stay_in():
    kept = []
    for seed in range(10):
        frame, random = sensors(seed=seed)
        frame["shift"] = pd.Categorical(random.choice(["day", "evening", "night"], len(frame)))
        frame["y"] = random.standard_normal(len(frame)) - 0.8 * (frame["shift"] == "night")
        kept.append(window_of(frame, [Candidate("shift")]).limits[0].levels)
    assert kept.count(("day", "evening")) >= 8


def test_a_numbered_machine_in_the_middle_can_be_left_out():
    frame, random = sensors()
    frame["Machine no."] = random.choice([1, 2, 3, np.nan], len(frame), p=[0.33, 0.33, 0.33, 0.01])
    frame["y"] = frame.a + 0.3 * random.standard_normal(len(frame)) - 2 * (frame["Machine no."] == 2)
    window = window_of(frame)
    assert by_name(window)["Machine no."].levels == ("1", "3")
    assert window.coverage == np.mean(
        frame["Machine no."].isin([1, 3]) & (frame.a >= by_name(window)["a"].low)
    )


def test_wider_windows_gain_less():
    frame, random = sensors()
    frame["y"] = frame.a + frame.b + random.standard_normal(len(frame))
    options = window_of(frame).trade_off
    assert len(options) >= 5
    assert all(a.coverage > b.coverage and a.gain < b.gain for a, b in pairwise(options))


def test_a_limit_is_set_at_its_lag():
    frame, random = sensors()
    frame["y"] = -2.0 * (frame.a.shift(3) > 0) + 0.3 * random.standard_normal(len(frame))
    window = window_of(frame, [Candidate("a", lag=3)])
    assert window.limits == (Limit("a", high=pytest.approx(-0.1, abs=0.15), lag=3),)
    assert window.gain == pytest.approx(1, abs=0.12)


def test_near_duplicates_take_one_place():
    frame, random = sensors()
    frame["twin"] = frame.a + 0.3 * random.standard_normal(len(frame))
    frame["y"] = frame.a + frame.twin + 0.5 * frame.b
    names = set(
        by_name(window_of(frame, [Candidate("a", 0, "a"), Candidate("twin", 0, "a"), Candidate("b")]))
    )
    assert len(names & {"a", "twin"}) == 1


def test_the_gain_does_not_come_from_picking_a_grade():
    frame, random = sensors()
    easy = random.random(len(frame)) < 0.3
    frame["grade"] = pd.Categorical(np.where(easy, "easy", "hard"))
    frame["a"] += 6 * easy
    frame["y"] = 10 * easy + (frame.b > 0) + 0.3 * random.standard_normal(len(frame))
    assert "a" in by_name(window_of(frame, [Candidate("a"), Candidate("b")]))
    window = window_of(frame, asked={"by": "grade"})
    assert set(by_name(window)) == {"b"}
    assert window.gain == pytest.approx(0.5, abs=0.05)
    rows = prepare(frame, Question("y", "high", by="grade")).screening
    assert measure([Limit("a", low=3)], rows).gain == pytest.approx(0, abs=0.02)


def test_an_on_target_window_centres_the_target_on_the_aim():
    frame, random = sensors()
    frame["y"] = 50 + frame.a + frame.b + 0.2 * random.standard_normal(len(frame))
    window = window_of(frame, good=50.5)
    inside = np.all([admitted(limit.to_dict(), frame[limit.name]) for limit in window.limits], axis=0)
    assert frame.y[inside].mean() == pytest.approx(50.5, abs=0.15)
    assert window.mean == pytest.approx((frame.y[inside] - 50.5).abs().mean())
    assert window.mean < window.overall_mean / 2.5


def test_a_pass_fail_window_avoids_the_failures():
    frame, random = sensors(3000)
    fails = random.random(len(frame)) < np.where(frame.a > 0.8, 0.4, 0.02)
    frame["y"] = pd.Categorical(np.where(fails, "fail", "pass"))
    window = window_of(frame, good=None, asked={"best": "pass"})
    assert by_name(window)["a"].high < 0.9
    assert window.mean > 0.97


def test_a_sensor_that_only_drifts_with_the_target_loses_to_a_weaker_cause():
    frame, random = sensors()
    trend = np.linspace(-2, 2, len(frame))
    frame["a"] = trend + 0.2 * frame.a
    frame["y"] = trend + 0.6 * (frame.b > 0) + 0.3 * random.standard_normal(len(frame))
    assert set(by_name(window_of(frame, max_limits=1))) == {"b"}


def test_one_wild_target_draws_no_limit():
    frame, random = sensors()
    frame["y"] = 1.0 * (frame.a > 0) + 0.3 * random.standard_normal(len(frame))
    frame.loc[frame.b.where(frame.a < 0).idxmax(), "y"] = 99_999
    assert by_name(window_of(frame))["a"].low == pytest.approx(0, abs=0.25)


def test_no_window_comes_from_an_ssv_that_is_too_often_missing():
    frame, _ = sensors()
    frame["y"] = frame.a
    frame.loc[200:, "a"] = np.nan
    assert window_of(frame, [Candidate("a")]) is None


@pytest.mark.parametrize(
    "settings", [{"max_limits": 0}, {"min_coverage": 20}, {"min_coverage": float("nan")}]
)
def test_senseless_settings_are_refused(settings):
    frame, _ = sensors(names="aby")
    with pytest.raises(InputError, match="window"):
        window_of(frame, **settings)
