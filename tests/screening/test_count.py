from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.multitest import multipletests

from igate.screening.extremes.count import chance_of_count, end_bands, end_counts
from igate.screening.extremes.significance import holm, welch_p, wilcoxon_p


def count_of(order):
    if order[0] == order[-1]:
        return 0
    text = "".join(order)
    return 2 * len(text) - len(text.lstrip(text[0])) - len(text.rstrip(text[-1]))


def average_count(bob, wow):
    """Over every arrangement of each tie, all of which are equally likely."""
    ties = []
    for value in sorted({*bob, *wow}):
        size = bob.count(value) + wow.count(value)
        places = combinations(range(size), bob.count(value))
        ties.append(["".join("B" if at in chosen else "W" for at in range(size)) for chosen in places])
    return np.mean([count_of("".join(parts)) for parts in product(*ties)])


def column(values):
    return np.array(values, float)[:, None]


@st.composite
def groups(draw):
    size, top = draw(st.integers(2, 8)), draw(st.sampled_from([0, 1, 2, 5, 30]))
    group = st.lists(st.integers(0, top), min_size=size, max_size=size)
    return draw(group), draw(group)


@settings(max_examples=300)
@given(groups())
def test_tied_counts_are_the_average_over_all_orders(pair):
    assert end_counts(*map(column, pair)).count[0] == pytest.approx(average_count(*pair))


@settings(max_examples=300)
@given(groups())
def test_bands_lie_at_the_ends_and_never_overlap(pair):
    bob, wow = map(column, pair)
    ends = end_counts(bob, wow)
    if ends.count[0] == 0 or len({*pair[0], *pair[1]}) == 1:
        return
    good_from, good_to, bad_from, bad_to = end_bands(bob, wow, ends.good_low)[:, 0]
    assert {good_from, good_to} <= set(pair[0])
    assert {bad_from, bad_to} <= set(pair[1])
    assert good_from <= good_to < bad_from <= bad_to or bad_from <= bad_to < good_from <= good_to
    assert (min(good_from, bad_from), max(good_to, bad_to)) == (min(map(min, pair)), max(map(max, pair)))


def test_a_tie_where_the_runs_meet_goes_to_the_group_that_holds_most_of_it():
    bob, wow = column([1, 2, 2, 2]), column([2, 3, 3, 4])
    assert end_bands(bob, wow, np.array([True]))[:, 0].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_the_chance_of_a_count_is_its_share_of_all_orders(size):
    counts = np.array([count_of(order) for order in set(permutations("BW" * size))])
    for least in range(2, 2 * size + 1):
        assert chance_of_count(least, size) == pytest.approx(np.mean(counts >= least))


def test_the_chance_for_eight_against_eight():
    assert chance_of_count(6, 8) == pytest.approx(984 / 12870)
    assert round(chance_of_count(7, 8), 3) == 0.039


@pytest.mark.parametrize("size", [2, 8, 25, 100])
def test_wilcoxon_is_exact_without_ties(size):
    bob, wow = np.random.default_rng(size).normal(size=(2, size, 4)) + np.array([0, 0.5])[:, None, None]
    assert wilcoxon_p(bob, wow) == pytest.approx(
        stats.mannwhitneyu(bob, wow, method="exact").pvalue, rel=1e-9
    )


@given(groups())
def test_wilcoxon_agrees_with_scipy_under_ties(pair):
    expected = 1 if len({*pair[0], *pair[1]}) == 1 else stats.mannwhitneyu(*pair).pvalue
    assert wilcoxon_p(*map(column, pair))[0] == pytest.approx(expected)


def test_welch_agrees_with_scipy():
    bob, wow = np.random.default_rng(0).normal(size=(2, 8, 30)) * np.array([1, 3])[:, None, None] + 1e6
    assert welch_p(bob, wow) == pytest.approx(stats.ttest_ind(bob, wow, equal_var=False).pvalue, rel=1e-6)


def test_welch_on_groups_without_spread():
    assert welch_p(np.full((8, 2), 0.1), np.array([[0.1, 0.3]] * 8)).tolist() == [1, 0]


@given(st.lists(st.sampled_from([1e-4, 0.003, 0.01, 0.2, 1.0]), min_size=1, max_size=30))
@settings(max_examples=10)
def test_holm_agrees_with_statsmodels(p):
    assert holm(column(p))[:, 0] == pytest.approx(multipletests(p, method="holm")[1])
