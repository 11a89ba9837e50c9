"""What must not change the evidence, and tables that must not break it."""

import warnings
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from benchmarks.awkward_plants import with_hours
from benchmarks.plants import plant
from igate.errors import InputError
from tests.screening.evidence.evidence_support import confirmed, weighed


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    return with_hours(plant(rng, "drifting", True, ssvs=30)).assign(machine=rng.choice(list("ABC"), 1353))


def test_held_out_targets_change_nothing(frame):
    scrambled = frame.copy()
    scrambled.loc[1083:, "y"] = np.random.default_rng(1).normal(50, 9, 270)
    assert weighed(scrambled, holdout=0.2, max_lag=4) == weighed(frame, holdout=0.2, max_lag=4)


def test_the_order_of_rows_and_columns_changes_nothing(frame):
    shuffled = frame.sample(frac=1, random_state=1).sample(frac=1, axis=1, random_state=2)
    assert weighed(shuffled, time="time") == weighed(frame, time="time")


def test_units_change_no_label_and_no_p_value(frame):
    before, after = weighed(frame), weighed(frame.assign(y=np.exp(frame.y), x000=1e9 * frame.x000 + 1e10))
    assert confirmed(before) == confirmed(after)
    assert [item.p for item in before.values()] == [item.p for item in after.values()]


def _column(rng, kind, rows):
    makers = {
        "noise": lambda: rng.normal(size=rows),
        "walk": lambda: rng.normal(size=rows).cumsum(),
        "flag": lambda: 1.0 * (rng.random(rows) < rng.choice([0.03, 0.5])),
        "step": lambda: 1.0 * (np.arange(rows) > rng.integers(rows)),
        "turns": lambda: 1.0 * (np.arange(rows) % rng.integers(2, 6)),
        "huge": lambda: rng.standard_cauchy(rows) * 1e200,
        "sparse": lambda: np.where(rng.random(rows) < 0.3, rng.normal(size=rows), np.nan),
        "late": lambda: np.where(np.arange(rows) > rows // 2, rng.normal(size=rows), np.nan),
    }
    if kind.startswith("named"):
        return (
            pd.Series(makers[kind[6:]]()).round().clip(-3, 3).map(str, na_action="ignore").astype("category")
        )
    return makers[kind]()


NUMBERS = ["noise", "walk", "flag", "step", "turns", "huge", "sparse", "late"]
KINDS = [*NUMBERS, *(f"named {kind}" for kind in NUMBERS)]


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 9999),
    rows=st.sampled_from([16, 17, 31, 60, 200]),
    target=st.sampled_from(NUMBERS),
    kinds=st.lists(st.sampled_from(KINDS), min_size=1, max_size=6),
    grade=st.sampled_from([None, None, "named flag", "named turns", "named walk"]),
    good=st.sampled_from(["high", 0.37]),
    max_lag=st.sampled_from([0, 0, 3]),
    dated=st.booleans(),
    copied=st.booleans(),
)
def test_any_odd_table_gets_sound_evidence(seed, rows, target, kinds, grade, good, max_lag, dated, copied):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({f"x{index}": _column(rng, kind, rows) for index, kind in enumerate(kinds)})
    frame["y"] = _column(rng, target, rows)
    frame = frame.assign(
        **({"copy": frame.y} if copied else {}), **({"g": _column(rng, grade, rows)} if grade else {})
    )
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            evidence = weighed(
                with_hours(frame) if dated else frame, good=good, max_lag=max_lag, by=grade and "g"
            )
        except InputError:
            assume(False)
    for item in evidence.values():
        assert item.label == "untested" or (
            0 <= item.p <= item.q + 1e-12 <= 1 + 1e-9 and np.isfinite(item.strength)
        )
        bands = sorted(filter(None, [item.good_band, item.bad_band, item.other_bad_band]))
        assert all(first[1] < second[0] for first, second in pairwise(bands))
        assert not set(item.good_levels) & set(item.bad_levels)
        assert item.label != "confirmed" or item.good_band or item.good_levels
