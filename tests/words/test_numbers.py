import pytest

from igate.words.numbers import figure, p_value, percent, span


@pytest.mark.parametrize(
    ("value", "text"),
    [(0, "0"), (1200.0, "1,200"), (123456.7, "123,457"), (-0.0123456, "−0.01235"), (2.5, "2.5"), (None, "–")],
)
def test_figures_keep_four_digits(value, text):
    assert figure(value) == text


def test_a_narrow_range_far_from_zero_keeps_its_ends_apart():
    assert span((1020.11, 1020.14), "mbar") == "1,020.11 to 1,020.14 mbar"


def test_an_open_end_is_said_in_words():
    assert (span((None, 412), "°C"), span((0.5, None))) == ("at most 412 °C", "at least 0.5")


def test_nearly_none_and_nearly_all_are_not_rounded_to_none_and_all():
    shares = (0, 0.0001, 0.076, 0.5, 0.996, 0.9999, 1)
    assert [percent(share) for share in shares] == ["0%", "< 0.1%", "7.6%", "50%", "99.6%", "> 99.9%", "100%"]


def test_a_tiny_p_value_is_not_shown_as_zero():
    assert (p_value(1e-30), p_value(0.0123)) == ("< 0.0001", "0.012")
