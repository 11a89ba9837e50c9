import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter
from scipy import stats

import igate
from igate.screening.results import Screening
from igate.screening.run import run, single_runs
from igate.screening.target import outliers
from tests.screening.classic_support import dated, passes, plant, screened, shuffled, study_of
from tests.support import shared


@pytest.mark.parametrize("file", ["chemical-yield", "distillation-tower", "gas-turbine", "kamyr-digester"])
def test_the_reference_figures(file):
    expected = pd.read_csv(shared("reference/screening.csv")).query(f"file == '{file}.csv'")
    first = expected.iloc[0]
    found = igate.screen(shared(f"data/process/{file}.csv"), first.target, first.good, holdout=0).ssvs
    for row in expected.itertuples():
        ssv = found.set_index("name").loc[row.ssv]
        assert (ssv["count"], ssv.retained) == (row.count, row.count >= 6)
        assert ssv.wilcoxon_p == pytest.approx(row.wilcoxon_p)
        if ssv.retained:
            assert ssv.good_band + ssv.bad_band == [row.good_low, row.good_high, row.bad_low, row.bad_high]


def test_each_ssv_takes_the_best_and_worst_rows_where_it_has_a_value():
    frame = plant(2000)
    frame.loc[(frame["y"].abs() > 0.5) | (frame.index % 7 == 0), "decoy 0"] = np.nan
    known = frame.dropna().sort_values("y")["decoy 0"]
    comparison = screened(frame, holdout=0).suspect("decoy 0").comparison
    assert comparison.bob == tuple(sorted(known[-8:]))
    assert comparison.wow == tuple(sorted(known[:8]))


def test_target_outliers_are_set_aside_unless_kept():
    frame = plant()
    frame.loc[50, ["y", "driver"]] = 100, -7
    assert -7 not in screened(frame).suspect("driver").comparison.bob
    assert -7 in screened(frame, drop_target_outliers=False).suspect("driver").comparison.bob


def test_ssv_outliers_are_kept_unless_set_aside():
    frame = plant()
    frame.loc[frame["y"][:160].nlargest(5).index[-1], "driver"] = -70
    assert -70 in screened(frame).suspect("driver").comparison.bob
    assert -70 not in screened(frame, drop_ssv_outliers=True).suspect("driver").comparison.bob


def test_outliers_are_measured_from_tukeys_hinges():
    # The hinges are 2 and 5, so the fence is at 9.5. Interpolated quartiles would put it at 8.5.
    assert not outliers(np.array([1, 2, 3, 4, 5, 9.5])).any()
    assert outliers(np.array([1, 2, 3, 4, 5, 9.6])).tolist() == [False] * 5 + [True]


@pytest.mark.parametrize("zeros", [0.55, 0.74, 0.9])
def test_the_failures_of_a_mostly_zero_target_are_the_worst_rows(zeros):
    frame = plant(400)
    frame["y"] = np.maximum(frame["driver"] - frame["driver"].quantile(zeros), 0)
    screening = screened(frame, "low", holdout=0)
    assert screening.target.set_aside == 0
    assert screening.suspect("driver").comparison.wow == tuple(sorted(frame["driver"].nlargest(8)))


def test_ties_for_the_last_places_are_drawn_from_the_seed():
    frame = plant(600).assign(y=lambda frame: frame["y"].clip(-2, 2).round())
    first, again, other = (screened(frame, seed=seed).suspect("driver").comparison.bob for seed in (1, 1, 2))
    assert first == again != other


def test_holm_counts_every_ssv_tested_and_no_other():
    screening = screened(plant(decoys=9).assign(dead=1.0))
    driver = screening.suspect("driver")
    assert (driver.count, driver.holm_p) == (16, pytest.approx(10 * 2 / 12870))


@pytest.mark.parametrize("test", ["wilcoxon", "t"])
def test_another_test_retains_by_holms_p(test):
    screening = screened(plant(decoys=60), test=test)
    assert [suspect.name for suspect in screening.ssvs if suspect.retained] == ["driver"]
    comparison = screening.suspect("driver").comparison
    welch = stats.ttest_ind(comparison.bob, comparison.wow, equal_var=False).pvalue
    assert comparison.holm_p == pytest.approx(61 * (welch if test == "t" else 2 / 12870))


def test_a_note_says_when_no_ssv_can_pass_holm():
    assert any(
        "not even a complete separation" in note
        for note in screened(plant(60, decoys=321), test="wilcoxon").notes
    )


def test_unrelated_ssvs_are_retained_as_often_as_the_chance_level_says():
    screening = screened(plant(60, decoys=3000))
    assert np.mean([suspect.retained for suspect in screening.ssvs]) == pytest.approx(
        screening.chance, abs=0.015
    )


def test_an_on_target_goal_compares_with_each_side():
    frame = plant(500).assign(y=lambda frame: frame["driver"] + 10)
    driver = screened(frame, 10.0).suspect("driver")
    assert (driver.count, driver.comparison.other_count) == (16, 16)
    assert driver.wilcoxon_p == pytest.approx(2 * 2 / 12870)
    assert -0.1 < driver.good_band[0] < driver.good_band[1] < 0.1


@pytest.mark.parametrize(("aim", "side"), [(-50.0, "high"), (50.0, "low")])
def test_an_aim_beyond_all_rows_leaves_one_side(aim, side):
    comparison = screened(plant(), aim).suspect("driver").comparison
    assert (comparison.side, comparison.count, comparison.other_count) == (side, 16, None)


def test_a_categorical_target_reports_the_medians_of_its_runs():
    study = study_of(passes(plant(400)), best="pass")
    screening = run(study)
    runs = single_runs(study, screening.ssvs)
    assert len(runs) == 4 * 50
    for name, own in runs.groupby("name"):
        suspect = screening.suspect(name)
        assert (suspect.count, suspect.share) == (own["count"].median(), own["passed"].mean())
        assert suspect.wilcoxon_p == pytest.approx(own["wilcoxon_p"].median())
        assert suspect.retained == (name == "driver")
    ends = runs.query("name == 'driver'")[["good_low", "good_high", "bad_low", "bad_high"]].median()
    driver = screening.suspect("driver")
    assert driver.good_band + driver.bad_band == pytest.approx(ends.tolist())


def test_draws_are_distinct_rows_and_equally_likely():
    # With 8 of 9 failures drawn, the largest is missed in one run in nine.
    frame = pd.DataFrame(
        {"x": np.r_[np.arange(40) / 100, np.arange(9) + 1.5], "y": ["pass"] * 40 + ["fail"] * 9}
    )
    study = study_of(shuffled(frame), best="pass", holdout=0, runs=1000)
    runs = single_runs(study, run(study).ssvs)
    assert runs["wilcoxon_p"].to_numpy() == pytest.approx(2 / 12870)
    assert (runs["bad_high"] < 9.5).mean() == pytest.approx(1 / 9, abs=0.03)
    assert (runs["bad_low"] > 1.5).mean() == pytest.approx(1 / 9, abs=0.03)


def test_a_worst_category_leaves_the_others_out_of_the_comparison():
    frame = plant(600).assign(
        y=lambda frame: pd.cut(frame["driver"], [-9, -0.5, 0.5, 9], labels=["A", "B", "C"])
    )
    comparison = screened(frame, best="a", worst="b").suspect("driver").comparison
    assert max(comparison.bob) < -0.5 < min(comparison.wow) <= max(comparison.wow) < 0.5


@pytest.mark.parametrize("best", [1, 1.0, "1", "1.0"])
def test_pass_and_fail_may_be_coded_as_numbers(best):
    frame = passes(plant())
    coded = frame.assign(y=(frame["y"] == "pass").astype(int))
    first, second = igate.screen(coded, "y", best=best).ssvs, igate.screen(frame, "y", best="pass").ssvs
    assert first.drop(columns="reason").equals(second.drop(columns="reason"))


@pytest.mark.parametrize("categorical", [False, True])
def test_two_grades_at_different_levels_fake_no_suspect(categorical):
    frame = plant(1000, decoys=40)
    heavy = np.random.default_rng(5).random(1000) < 0.4
    frame.loc[heavy, frame.columns != "y"] += 6
    frame["y"] += np.where(heavy, 5, -2)
    frame["grade"] = np.where(heavy, "heavy", "light")
    frame, goal = (passes(frame), {"best": "pass"}) if categorical else (frame, {})
    assert sum(suspect.retained for suspect in screened(frame, **goal).ssvs) > 30
    within = screened(frame, by="grade", **goal)
    assert sum(suspect.retained for suspect in within.ssvs) < 9
    assert [suspect.name for suspect in within.labelled("confirmed")] == ["driver"]
    assert dict(within.suspect("driver").comparison.grade_shifts) == pytest.approx(
        {"light": 0, "heavy": 6}, abs=0.3
    )


def test_the_comparison_uses_the_lag_that_the_evidence_found():
    frame = plant(600).assign(y=lambda frame: frame["y"].shift(3))
    driver = screened(frame, max_lag=5).suspect("driver")
    assert (driver.lag, driver.count) == (3, 16)


def test_a_confirmed_sweet_spot_gets_its_bands_from_all_rows():
    frame = plant(800).assign(y=lambda frame: frame["decoy 0"] / 3 - frame["driver"] ** 2)
    driver = screened(frame).suspect("driver")
    assert (driver.label, driver.count, driver.bands_from) == ("confirmed", 0, "all-rows")
    assert driver.good_band[0] < 0 < driver.good_band[1]


def test_end_run_bands_that_all_rows_contradict_are_marked():
    frame = plant(800)
    ranked = frame["y"].sort_values().index
    frame.loc[ranked[-10:], "driver"] = np.linspace(-1.2, -1, 10)
    frame.loc[ranked[:10], "driver"] = np.linspace(1, 1.2, 10)
    driver = screened(frame, holdout=0, drop_target_outliers=False).suspect("driver")
    assert (driver.label, driver.bands_from, driver.bands_doubtful) == ("confirmed", "end-runs", True)
    assert not screened(plant(800)).suspect("driver").bands_doubtful


def test_a_categorical_ssv_gets_levels_and_no_count():
    frame = plant(600).assign(machine=lambda frame: np.resize(["M1", "M2", "M3", "M2", "M1"], len(frame)))
    frame["machine"] = frame["machine"].sample(frac=1, random_state=0).to_numpy()
    frame.loc[frame["machine"] == "M3", "y"] -= 3
    machine = screened(frame).suspect("machine")
    assert (machine.label, machine.count, machine.bad_levels) == ("confirmed", None, ("M3",))


def test_a_screening_is_stored_and_reloaded_as_json():
    screening = screened(dated(plant()).assign(dead=0.0), 0.5)
    stored = TypeAdapter(Screening)
    assert stored.validate_json(stored.dump_json(screening)) == screening
