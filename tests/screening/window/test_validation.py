import numpy as np
import pandas as pd
import pytest
from scipy import stats

import igate
from benchmarks.window_plants import TIMES, plant
from igate.screening.follow_up import follow_up
from igate.screening.question import Question
from igate.screening.study import prepare
from igate.screening.validation import Bands, validate
from igate.screening.validation.trial import plan_trial
from igate.screening.window import Limit

HIGH_A, LOW_A = Limit("a", low=0.5), Limit("a", high=-0.5)


def table(rows=2000, seed=0, effect=1.0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.standard_normal((rows, 3)), columns=["a", "b", "y"])
    return frame.assign(y=frame.y + effect * frame.a)


def checked(frame, limits=(HIGH_A,), bands=(), good="high", **asked):
    study = prepare(frame, Question("y", good, **asked))
    return validate(study.held_out, study.screening, bands, limits, study.ssvs)


@pytest.mark.parametrize(
    ("good", "score"), [("high", lambda y: y), ("low", lambda y: -y), (1.0, lambda y: -abs(y - 1))]
)
def test_gain_is_against_all_held_out_rows_and_better_is_positive(good, score):
    frame = table()
    frame.loc[1990, "y"] = 40
    held = frame[1600:]
    window = checked(frame, good=good).window
    assert window.rows == (held.a >= 0.5).sum()
    assert window.gain == pytest.approx(score(held.y[held.a >= 0.5]).mean() - score(held.y).mean())
    assert window.low < window.gain < window.high


def test_on_independent_rows_the_interval_is_students():
    frame = table(5000, effect=0)
    held = frame[4000:]
    inside = held.a >= 0.5
    reference = np.array(stats.ttest_ind(held.y[inside], held.y[~inside]).confidence_interval()) * (
        1 - inside.mean()
    )
    window = checked(frame).window
    assert (window.low, window.high) == pytest.approx(reference, abs=0.01)


@pytest.mark.parametrize("time", [*TIMES, "random walks"])
def test_a_gain_is_seldom_claimed_where_there_is_none(time):
    claims = 0
    for seed in range(100):
        made = plant("no causes", time if time in TIMES else "independent", seed, rows=800, decoys=1)
        frame = made.frame[["decoy 0", "quality"]].set_axis(["a", "y"], axis=1)
        frame = frame if time in TIMES else frame.cumsum()
        claims += checked(frame, [Limit("a", low=frame.a[640:].median())]).window.verdict == "held"
    assert claims <= 5


@pytest.mark.parametrize("time", ["independent", "autocorrelated"])
def test_planted_limits_hold_and_the_interval_covers_their_gain(time):
    limits = [
        Limit("step", low=-0.2),
        Limit("sweet spot", -0.65, 1.05),
        Limit("machine", levels=("A", "B", "D")),
    ]
    truth = 0.8 * (stats.norm.cdf(-0.2) + 1 - stats.norm.cdf(1.05) + stats.norm.cdf(-0.65) + 0.25)
    frames = (plant("three limits", time, seed, decoys=0).frame for seed in range(60))
    checks = [checked(frame.rename(columns={"quality": "y"}), limits).window for frame in frames]
    assert np.mean([check.verdict == "held" for check in checks]) >= 0.9
    assert np.mean([check.low <= truth <= check.high for check in checks]) >= 0.9


def test_a_bad_band_holds_where_its_rows_are_worse():
    right, swapped = checked(table(), bands=[Bands("a", HIGH_A, LOW_A), Bands("a", LOW_A, HIGH_A)]).bands
    assert (right.good.verdict, right.bad.verdict) == ("held", "held")
    assert (swapped.good.verdict, swapped.bad.verdict) == ("did not hold", "did not hold")


def test_all_bands_are_checked_at_once_with_their_polygons():
    frame = table()
    held = frame[1600:]
    found = checked(frame, bands=[Bands("a", HIGH_A, LOW_A), Bands("b", Limit("b", 0, 9), None)])
    assert found.all_good.rows == ((held.a >= 0.5) & (held.b >= 0)).sum()
    assert found.all_bad.rows == (held.a <= -0.5).sum()
    for check in (found.all_good, found.all_bad):
        assert sum(check.shares) == pytest.approx(1, abs=0.001)
        assert np.dot(check.shares, found.bins) == pytest.approx(check.mean, abs=0.1)


@pytest.mark.parametrize(("low", "rows"), [(99, 0), (2.4, None), (-99, 400)])
def test_too_few_rows_inside_or_outside_give_no_verdict(low, rows):
    window = checked(table(), [Limit("a", low=low)]).window
    assert (window.verdict, window.low, window.high) == ("too few rows", None, None)
    assert rows in (None, window.rows)


def test_a_window_that_saw_no_failure_by_luck_does_not_hold():
    frame = table().assign(y="pass")
    frame.loc[frame.index[frame.a < 0][::50], "y"] = "fail"
    window = checked(frame, [Limit("a", low=1)], good=None, best="pass").window
    assert (window.mean, window.verdict) == (1, "did not hold")


def test_each_kind_of_shift_is_named_and_steady_sensors_are_not():
    frame = table()
    late = frame.index >= 1600
    frame = frame.assign(
        moved=frame.b + late,
        stuck=frame.b.mask(late, 0.1),
        missing=frame.b.mask(late),
        spread=frame.b * np.where(late, 4, 1),
        mix=pd.Categorical(np.where(frame.b + 2 * late > 1, "new", "old")),
    )
    frame.loc[1700, "b"] = 1e6
    shifts = {shift.name: shift for shift in checked(frame).shifts}
    assert {name: shift.kind for name, shift in shifts.items()} == {
        "a": "steady",
        **{kind: kind for kind in ("moved", "stuck", "missing", "spread", "mix")},
    }
    assert shifts["moved"].size == pytest.approx(1, abs=0.15)


def test_a_shift_in_the_grade_mix_is_shown_and_earns_no_gain():
    frame = table(effect=0)
    easy = frame.b + 1.5 * (frame.index >= 1600) > 1
    frame = frame.assign(
        grade=pd.Categorical(np.where(easy, "easy", "hard")), y=frame.y + 5 * easy, a=frame.a + easy
    )
    found = checked(frame, by="grade")
    assert found.grades_shifted
    assert found.grades[0].after == pytest.approx(easy[1600:].mean())
    assert found.window.low < 0 < found.window.high < 0.3


def test_the_trial_is_as_large_as_a_paired_t_test_needs():
    from statsmodels.stats.power import TTestPower

    rows = prepare(table(20_000, effect=0), Question("y", "high", holdout=0)).screening
    trial = plan_trial(rows, gain=0.3)
    reference = TTestPower().solve_power(0.3 / np.sqrt(2 / trial.block_rows), alpha=0.05, power=0.8)
    assert trial.pairs == pytest.approx(reference, abs=2)


def test_a_trial_on_a_wandering_target_confirms_the_gain_four_times_in_five():
    frame = plant("no causes", "drifting", 0, rows=60_000, decoys=1).frame
    trial = plan_trial(prepare(frame, Question("quality", "high", holdout=0)).screening, gain=0.4)
    count = len(frame) // trial.rows
    blocks = frame.quality.to_numpy()[: count * trial.rows].reshape(count, trial.pairs, 2, -1).mean(axis=3)
    coins = np.random.default_rng(0).choice([-1, 1], (count, trial.pairs))
    tests = stats.ttest_1samp(0.4 + coins * (blocks[..., 0] - blocks[..., 1]), 0, axis=1)
    assert np.mean(tests.pvalue < 0.05) == pytest.approx(0.8, abs=0.08)


def test_held_out_targets_change_the_gain_but_no_limit():
    frame = table()
    scrambled = frame.assign(y=np.r_[frame.y[:1600], frame.y[1600:].sample(frac=1, random_state=0)])
    first, second = (
        igate.screen(each, target="y", good="high").to_dict()["window"] for each in (frame, scrambled)
    )
    assert first["limits"] == second["limits"]
    assert (first["verdict"], second["verdict"], first["draft"]) == ("held", "did not hold", True)


def test_with_no_holdout_the_window_has_limits_but_no_gain():
    window = igate.screen(table(), target="y", good="high", holdout=0).to_dict()["window"]
    assert window["limits"][0]["name"] == "a"
    assert [window[key] for key in ("coverage", "gain", "gain_low", "gain_high")] == [None] * 4


def test_with_no_confirmed_ssv_there_is_no_window():
    assert igate.screen(table(effect=0), target="y", good="high").to_dict()["window"] is None


@pytest.mark.parametrize("time", TIMES)
def test_a_later_period_of_an_unchanged_plant_is_seldom_called_better_or_worse(time):
    alarms = 0
    for seed in range(150):
        frame = plant("no causes", time, seed, rows=900, decoys=1).frame
        study = prepare(frame[:800], Question("quality", "high"))
        change = follow_up(study, frame[800:], [Limit("decoy 0", low=0)], ()).change
        alarms += not change.low < 0 < change.high
    assert alarms <= 15
