"""Simulations with known truth. benchmarks/evidence.py makes many more runs of each."""

import numpy as np
import pandas as pd
import pytest

import igate
from benchmarks.awkward_plants import CAUSES, LAGS, SCENARIOS
from benchmarks.plants import KINDS, names, plant
from tests.screening.evidence.evidence_support import confirmed, unrelated, weighed
from tests.support import shared


@pytest.mark.parametrize("kind", KINDS)
def test_nine_causes_in_ten_are_confirmed_with_few_false_ones(kind):
    runs = [confirmed(weighed(plant(np.random.default_rng(seed), kind, True))) for seed in range(5)]
    assert np.mean([len(found & set(names(10))) for found in runs]) >= 8.8
    assert np.mean([len(found - set(names(10))) for found in runs]) <= 1


@pytest.mark.parametrize("kind", KINDS)
def test_p_values_are_honest_where_there_is_no_cause(kind):
    runs = [weighed(plant(np.random.default_rng(seed), kind, False)) for seed in range(5)]
    assert 0.02 < np.mean([item.p < 0.05 for run in runs for item in run.values()]) < 0.06
    assert sum(len(confirmed(run)) for run in runs) <= 1


@pytest.mark.parametrize("name", [name for name in SCENARIOS if not name.startswith("10,000")])
def test_an_awkward_plant_with_no_cause_confirms_next_to_nothing(name):
    scenario = SCENARIOS[name]
    runs = [weighed(scenario.build(np.random.default_rng(seed), 0), **scenario.question) for seed in (0, 1)]
    assert sum(len(confirmed(run)) for run in runs) <= 1
    assert np.mean([item.p < 0.05 for run in runs for item in run.values()]) < 0.1


@pytest.mark.parametrize(
    "name",
    [
        "300 drifting rows",
        "Sorted by the target",
        "Smooth series, no sensor noise, 3 lines",
        "A spike every 24 rows",
        "Working hours, with gaps and dates",
        "SSVs measured every 6th row",
        "Target measured every 4th row",
        "Target held for 6 rows",
        "A daily cycle at uneven hours",
        "120 lots of about 16 rows",
        "Four shutdowns",
        "A defect count that is mostly 0",
        "Everything in whole numbers",
        "An on-target goal",
        "Operators: 25 levels",
        "Suppliers: 4 levels in lots of 25 rows",
        "2 mixed grades, opposite effects",
    ],
)
def test_an_awkward_plants_clear_causes_are_confirmed(name):
    scenario = SCENARIOS[name]
    frame = scenario.build(np.random.default_rng(0), 2 * scenario.size)
    assert confirmed(weighed(frame, **scenario.question)) >= set(CAUSES)


def test_a_cause_of_forty_failures_in_two_thousand_rows_is_confirmed():
    frame = SCENARIOS["2% failures, spiky sensors"].build(np.random.default_rng(0), 0.8)
    assert {"x000"} <= confirmed(weighed(frame, best="pass")) <= set(CAUSES)


@pytest.mark.parametrize("seed", range(8))
def test_a_slow_sensor_that_drives_rare_failures_is_confirmed(seed):
    frame = unrelated(seed, 1200, ssvs=40, memory=0.8)
    failed = np.random.default_rng(seed).random(1200) < 1 / (1 + np.exp(4 - 1.3 * frame.x000))
    assert "x000" in confirmed(weighed(frame.assign(y=np.where(failed, "fail", "pass")), best="pass"))


def test_each_cause_is_found_at_its_own_lag_and_the_search_is_paid_for():
    frame = SCENARIOS["Delays of 3, 11 and 20 rows"].build(np.random.default_rng(0), 0.4)
    evidence = weighed(frame, max_lag=24)
    assert {name: evidence[name].lag for name in CAUSES} == LAGS
    assert {item.lag for item in evidence.values() if item.label != "confirmed"} == {0}
    pair = frame[["x000", "y"]]
    short, long = (weighed(pair, max_lag=most)["x000"].strength for most in (3, 30))
    assert short - long == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("file", "target", "goal", "drivers"),
    [
        ("secom.csv", "result", {"best": "pass"}, {"V60"}),
        ("gas-turbine.csv", "NOX", {"good": "low"}, {"AT", "TIT", "GTEP"}),
        ("kamyr-digester.csv", "Y-Kappa", {"good": 21.0}, {"SteamHeatF-3", "WhiteFlow-4"}),
        ("distillation-tower.csv", "VapourPressure", {"good": 40.0}, {"InvTemp3", "TempC2"}),
        (
            "chemical-yield.csv",
            "Yield",
            {"good": "high"},
            {"ManufacturingProcess32", "ManufacturingProcess09"},
        ),
    ],
)
def test_a_real_target_confirms_its_drivers_and_a_rotated_one_does_not(file, target, goal, drivers):
    frame = igate.read(shared(f"data/process/{file}")).frame.rename(columns={target: "y"})
    assert confirmed(weighed(frame, **goal)) >= drivers
    rotated = [
        pd.Series(np.roll(frame.y, len(frame) * part // 6), dtype=frame.y.dtype) for part in range(1, 6)
    ]
    assert sum(len(confirmed(weighed(frame.assign(y=y), **goal))) for y in rotated) <= 1
