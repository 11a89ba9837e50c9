"""The numerical parts, each against an independent reference."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.signal import lfilter
from statsmodels.regression.linear_model import burg

from igate.screening.evidence.changes import best_splits
from igate.screening.evidence.contrasts import NUMERIC, _split_share
from igate.screening.evidence.labels import benjamini_hochberg
from igate.screening.evidence.memory import apply_filter, apply_transposed, fit_filter
from igate.screening.evidence.response import Rotations
from igate.screening.evidence.scores import carry_over_gaps, normal_scores
from igate.screening.evidence.tails import Cumulants, normal_equivalent

quick = settings(max_examples=60, deadline=None, derandomize=True)
seeds = st.integers(0, 10_000)
cells = st.one_of(st.floats(-(2.0**40), 2.0**40, width=32), st.sampled_from([np.nan, 0.0, -0.0, 1.0]))


@quick
@given(
    st.integers(1, 40).flatmap(
        lambda n: st.lists(st.lists(cells, min_size=n, max_size=n), min_size=1, max_size=4)
    )
)
def test_normal_scores_are_those_of_scipys_mid_ranks(lines):
    values = np.array(lines)
    for line, scores in zip(values, normal_scores(values), strict=True):
        known = ~np.isnan(line)
        expected = np.full(len(line), np.nan)
        expected[known] = stats.norm.ppf((stats.rankdata(line[known]) - 0.5) / max(known.sum(), 1))
        np.testing.assert_allclose(scores, expected, atol=1e-3)


def test_small_moves_on_a_large_value_keep_their_ranks():
    values = 1e6 + np.random.default_rng(0).permutation(100_000)[None] / 1000
    assert stats.spearmanr(values[0], normal_scores(values)[0]).statistic > 0.999999


def test_gaps_are_bridged_only_as_far_as_a_sensor_remembers():
    rng = np.random.default_rng(0)
    slow, fast = lfilter([0.3], [1, -0.95], rng.normal(size=2000)), rng.normal(size=2000)
    lines = np.float32([slow, fast])
    lines[:, [0, 700]] = lines[:, 1000:1200] = np.nan
    carry_over_gaps(lines)
    assert (lines[0, 0], lines[0, 700], lines[0, 1199]) == tuple(np.float32(slow[[1, 699, 1200]]))
    assert np.isnan(lines[0, 1100])
    assert np.isnan(lines[1]).sum() == 202


def test_the_filter_is_burgs_at_the_true_order():
    series = lfilter([1], [1, -0.9, 0.3], np.random.default_rng(1).normal(size=3000))
    np.testing.assert_allclose(-fit_filter(series)[1:], burg(series, 2)[0], atol=1e-9)


@quick
@given(seeds, st.integers(0, 6))
def test_filtering_agrees_with_scipy_and_with_its_transpose(seed, order):
    rng = np.random.default_rng(seed)
    taps, (series, other) = np.append(1, rng.normal(size=order)), rng.normal(size=(2, 30))
    filtered = apply_filter(taps, series)
    np.testing.assert_allclose(filtered, lfilter(taps, 1, np.pad(series, (order, 0), "edge"))[order:])
    assert apply_transposed(taps, other) @ series == pytest.approx(other @ filtered)


@pytest.mark.parametrize("length", [45, 64])
def test_the_rotation_variance_is_that_of_every_rotation(length):
    series, other = np.random.default_rng(2).normal(size=(2, length)).cumsum(axis=1)
    expected = np.mean([(np.roll(series, shift) @ other) ** 2 for shift in range(length)])
    assert Rotations(series).mean_square(other[None])[0] == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("failures", [6, 8, 11])
def test_the_tail_for_rare_failures_is_near_the_exact_one_where_the_normal_is_far_off(failures):
    rows, failed, exposed = 2000, 60, 50
    target, contrast = (stats.zscore(np.arange(rows) < count) for count in (failed, exposed))
    share = exposed / rows
    z = (failures - failed * share) / np.sqrt(failed * (1 - failed / rows) * share * (1 - share))
    exact = stats.hypergeom(rows, failed, exposed)
    p = stats.norm.sf(normal_equivalent(z, [(contrast, Cumulants(target))]))
    assert exact.sf(failures) < p < 1.5 * exact.sf(failures - 1)
    assert stats.norm.sf(z) < exact.sf(failures) / 4


@quick
@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_q_values_are_scipys(p):
    np.testing.assert_allclose(benjamini_hochberg(np.array(p)), stats.false_discovery_control(p), atol=1e-300)


def test_the_contrasts_share_out_the_error_rate_exactly():
    assert sum(contrast.share for contrast in NUMERIC) == pytest.approx(1)
    for levels in range(2, 10):
        splits = range(1, 2 ** (levels - 1))
        assert sum(_split_share(split.bit_count(), levels) for split in splits) == pytest.approx(1)


@quick
@given(seeds)
def test_the_best_split_is_that_of_least_squares(seed):
    series = stats.zscore(np.random.default_rng(seed).normal(size=40).cumsum())
    left = [row * series[:row].var() + (40 - row) * series[row:].var() for row in range(1, 40)]
    row, share = best_splits(series)
    assert (row, share) == (np.argmin(left) + 1, pytest.approx(1 - min(left) / 40))
