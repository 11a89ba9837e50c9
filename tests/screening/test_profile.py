import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter
from scipy import signal

from igate.screening.course import target_course
from igate.screening.evidence import Evidence
from igate.screening.profile import Profile, profile
from igate.screening.results import Suspect
from tests.screening.classic_support import dated, passes, plant, study_of


def profile_of(study, name="driver", lag=0):
    return profile(
        study, Suspect(name, study.screening.kind(name), "none", "", Evidence("none", "", lag=lag))
    )


def test_a_profile_stays_small_however_many_rows_there_are():
    frame = plant(50_000).assign(when=pd.date_range("2024", periods=50_000, freq="min"))
    found = profile_of(study_of(frame))
    assert len(TypeAdapter(Profile).dump_json(found)) < 12_000
    assert sum(mean.rows for mean in found.means) == found.rows == 40_000


def test_the_line_is_the_least_squares_fit_at_the_lag():
    frame = plant(500).assign(y=lambda frame: frame["y"].shift(2))
    slope, intercept = np.polyfit(frame["driver"][:-2], frame["y"][2:], 1)
    assert profile_of(study_of(frame, holdout=0), lag=2).line == pytest.approx((intercept, slope))


def test_a_value_that_most_rows_share_has_a_mean_of_its_own():
    frame = plant(500).assign(driver=lambda frame: frame["driver"].clip(lower=0.5))
    first, *rest = profile_of(study_of(frame, holdout=0)).means
    assert (first.at, first.mean) == (0.5, pytest.approx(frame["y"][frame["driver"] == 0.5].mean()))
    assert len(rest) >= 3


def test_intervals_cover_the_true_mean_of_autocorrelated_rows():
    covered = []
    for seed in range(25):
        x, y = signal.lfilter([1], [1, -0.9], np.random.default_rng(seed).normal(size=(2, 1500)))
        covered += [
            mean.low < 0 < mean.high
            for mean in profile_of(study_of(pd.DataFrame({"driver": x, "y": y}))).means
        ]
    assert np.mean(covered) > 0.9


def test_each_category_has_a_polygon_that_sums_to_one():
    best, worst = profile_of(study_of(passes(plant(500)), best="pass")).polygons
    assert (best.level, worst.level) == ("pass", "fail")
    assert (sum(best.shares), sum(worst.shares)) == pytest.approx((1, 1), abs=0.001)
    assert np.argmax(best.shares) < np.argmax(worst.shares)


def test_an_ssv_of_few_values_has_a_corner_at_each():
    frame = passes(plant(500)).assign(driver=lambda frame: frame["driver"].round().clip(-1, 1))
    assert profile_of(study_of(frame, best="pass")).x == (-1, 0, 1)


def test_a_categorical_ssv_has_a_mean_for_each_level():
    frame = plant().assign(shift=np.resize(["late", "early"], 200))
    means = {mean.at: mean.mean for mean in profile_of(study_of(frame, holdout=0), "shift").means}
    assert means == pytest.approx(frame.groupby("shift")["y"].mean().to_dict())


def test_the_course_of_the_target_breaks_at_a_long_gap():
    course = target_course(study_of(dated(plant()).drop(index=range(50, 90))))
    assert course.times.count(None) == 1
    assert course.mean[course.times.index(None)] is None
