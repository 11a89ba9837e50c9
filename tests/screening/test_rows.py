from datetime import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import igate
from igate.screening.question import Filter, Period
from igate.screening.study import rebuild
from tests.screening.classic_support import dated, passes, plant, screened, shuffled, study_of

GOALS = [{"good": "high"}, {"good": 0.5}, {"best": "pass"}]


def table_for(goal, frame):
    return passes(frame) if "best" in goal else frame


def test_the_last_fifth_in_time_is_held_out():
    frame = shuffled(dated(plant(203)))
    study = study_of(frame)
    assert (study.question.time, study.split.kind, len(study.screening)) == ("when", "time", 162)
    assert study.screening.times.max() < study.held_out.times.min()
    assert study.split.start == datetime(2024, 6, 11)


def test_rows_of_equal_time_are_not_split():
    study = study_of(dated(plant(210), per_day=30))
    assert (len(study.screening), len(study.held_out)) == (180, 30)


def test_without_a_time_column_the_end_of_the_file_is_held_out():
    study = study_of(plant())
    assert study.split.kind == "file-order"
    assert study.held_out.positions.tolist() == list(range(160, 200))


def test_a_numeric_column_can_be_the_time():
    study = study_of(plant().assign(hour=np.arange(200.0)[::-1]), time="hour")
    assert study.held_out.positions.tolist() == list(range(39, -1, -1))
    assert "hour" not in study.ssvs


def test_time_columns_that_disagree_are_not_chosen_between():
    frame = dated(plant())
    assert study_of(frame.assign(zone=frame["when"] + pd.Timedelta("2h"))).question.time == "when"
    study = study_of(frame.assign(other=shuffled(frame)["when"]))
    assert study.question.time is None
    assert "“other” or “when”" in study.notes[0]


@pytest.mark.parametrize("goal", GOALS)
def test_a_file_sorted_by_its_target_holds_out_a_seeded_random_sample(goal):
    frame = table_for(goal, plant(500))
    up, down = (frame.sort_values("y", ascending=way, ignore_index=True) for way in (True, False))
    study = study_of(up, **goal)
    assert (study.split.kind, study.screening.ordered, len(study.held_out)) == ("random", False, 100)
    assert study.held_out.positions.mean() == pytest.approx(250, abs=50)
    assert screened(up, **goal) == screened(down, **goal)
    assert screened(up, **goal).suspect("driver").label == "confirmed"
    assert set(study_of(up, seed=1, **goal).held_out.positions) != set(study.held_out.positions)


def test_a_file_sorted_within_grades_or_with_rows_added_is_still_sorted():
    frame = plant(400).assign(grade=np.resize(["A", "B"], 400))
    assert study_of(frame.sort_values(["grade", "y"], ignore_index=True)).split.kind == "random"
    assert study_of(pd.concat([frame.sort_values("y"), frame[:6]], ignore_index=True)).split.kind == "random"
    by_grade = passes(frame).sort_values(["grade", "y"], ignore_index=True)
    assert study_of(by_grade, best="pass", by="grade").split.kind == "random"


def test_a_trend_is_not_taken_for_sorting():
    assert study_of(plant().assign(y=lambda frame: frame["y"] + frame.index / 2)).split.kind == "file-order"


def test_a_time_column_wins_over_sorting():
    frame = dated(plant())
    assert screened(frame.sort_values("y", ignore_index=True)) == screened(frame)


@settings(max_examples=12)
@given(goal=st.sampled_from(GOALS), per_day=st.sampled_from([1, 4, 25]), seed=st.integers(0, 99))
def test_neither_the_order_of_rows_nor_of_columns_matters(goal, per_day, seed):
    frame = table_for(goal, dated(plant(300, seed).round(), per_day))
    frame = frame.assign(machine=np.resize(["A", "B", "B"], 300)).mask(lambda frame: frame == 2)
    mixed = shuffled(frame, seed).sample(frac=1, axis=1, random_state=seed)
    first, second = (igate.screen(table, "y", max_lag=2, **goal).to_dict() for table in (frame, mixed))
    assert first == second


def test_equal_times_are_ordered_alike_when_rows_differ_only_in_far_digits():
    frame = dated(passes(plant(decoys=0)), per_day=20).assign(driver=lambda frame: 1e12 + frame["driver"])
    assert screened(frame, best="pass") == screened(shuffled(frame), best="pass")


def test_a_one_off_step_is_dated_by_the_time_column():
    frame = plant(600).assign(hour=np.arange(600.0))
    frame.loc[250:, ["decoy 0", "y"]] += 30
    assert screened(shuffled(frame), time="hour").suspect("decoy 0").stepped == 250


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("per_day", [1, 5])
def test_held_out_rows_change_nothing_on_the_screening_side(goal, per_day):
    frame = table_for(goal, dated(plant(300).round(1), per_day))
    scrambled = frame.copy()
    for seed, name in enumerate(frame.columns.drop("when")):
        scrambled.loc[240:, name] = frame[name].sample(60, replace=True, random_state=seed).to_numpy()
    first, second = (igate.screen(table, "y", max_lag=3, **goal) for table in (frame, scrambled))
    assert first.screening == second.screening
    assert first.advice.window == second.advice.window


def test_a_study_is_rebuilt_from_a_few_columns():
    frame = shuffled(dated(plant(decoys=20).round(), per_day=5))
    study = study_of(frame, exclude=("decoy 0",), filters=(Filter("decoy 9", low=-1),))
    few = frame[list(dict.fromkeys([*study.question.columns, "driver"]))]
    assert len(few.columns) < 12
    again = rebuild(few, study.question)
    assert again.question == study.question
    assert again.screening.positions.tolist() == study.screening.positions.tolist()


def test_a_lag_counts_rows_that_are_left_out_too():
    frame = plant().assign(driver=np.arange(200) + 0.5)
    frame.loc[5, "y"] = np.nan
    rows = study_of(frame, periods=(Period(11, 20),)).screening
    lagged = rows.values("driver", 2)
    assert np.isnan(lagged[:2]).all()
    assert lagged[2:].tolist() == (rows.values("driver")[2:] - 2).tolist()


def test_filters_and_periods_are_accounted_for():
    frame = dated(plant()).assign(line=np.resize(["east", "west"], 200))
    frame.loc[0, "when"], frame.loc[2, "y"] = pd.NaT, np.nan
    january = Period(None, datetime(2024, 1, 31))
    study = study_of(frame, filters=(Filter(" LINE", levels=("East",)),), periods=(january,), holdout=0)
    assert vars(study.left_out) == {"no_time": 1, "no_target": 1, "filters": (100,), "periods": (14,)}
    assert study.screening.positions.tolist() == list(range(32, 200, 2))


COLUMNS = {
    "row": (np.arange(200), "identifier"),
    "counter": (1000 + 3 * np.arange(200), "counts along"),
    "elapsed": (np.arange(200) / 24, "counts along"),
    "mixed up": (np.random.default_rng(0).permutation(200), "identifier"),
    "Batch no.": (np.arange(200) // 5, "identifier"),
    "WaferID": (np.random.default_rng(0).integers(10**8, size=200), "identifier"),
    "code": ([f"A{n}" for n in range(200)], "identifier"),
    "shipped": (pd.date_range("2020", periods=200), "timestamp"),
    "stuck": (np.r_[np.full(160, 3.0), np.arange(40)], "constant"),
    "rare": (np.r_[np.arange(15) / 7, np.full(185, np.nan)], "Too few"),
    "blank": (np.full(200, np.nan), "no values"),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_what_is_no_suspect_is_untested_with_the_reason(name):
    values, reason = COLUMNS[name]
    suspect = screened(plant().assign(**{name: values}), file_order=True).suspect(name)
    assert (suspect.label, suspect.count, suspect.q, suspect.lag) == ("untested", None, None, None)
    assert reason in suspect.reason


def test_measurements_are_not_taken_for_identifiers():
    rng = np.random.default_rng(0)
    measured = {
        "Reynolds number": rng.integers(10**5, 10**7, 200),
        "Speed": rng.integers(1400, 1600, 200),
        "Wear": rng.random(200).cumsum(),
        "Nitric acid": rng.integers(10**6, size=200),
        "Setpoint": np.arange(200) // 70,
    }
    assert study_of(plant().assign(**measured)).untested == {}


def test_a_second_table_is_read_under_the_same_question():
    study = study_of(passes(dated(plant())), best="pass", filters=(Filter("decoy 0", high=0),))
    second = passes(plant(seed=1)).rename(columns=str.upper).assign(Y=lambda frame: frame["Y"].str.upper())
    rows = study.rows_of(second)
    kept = second[second["DECOY 0"] <= 0]
    assert rows.score.tolist() == (kept["Y"] == "PASS").tolist()
    assert rows.values("driver").tolist() == kept["DRIVER"].tolist()


def test_a_second_table_may_hold_only_failures_but_not_other_names_for_them():
    study = study_of(passes(plant()), best="pass")
    assert not study.rows_of(plant().assign(y="fail")).score.any()
    with pytest.raises(igate.InputError, match="no “y” category “pass”"):
        study.rows_of(plant().assign(y="OK"))


def test_rows_that_were_screened_are_not_unseen_in_a_second_table():
    longer = dated(plant(260))
    study = study_of(longer[:200])
    assert study.unseen_rows_of(longer).positions.tolist() == list(range(160, 260))
    with pytest.raises(igate.InputError, match="Every row of the second table was screened"):
        study.unseen_rows_of(longer[:100])
