import pytest

from igate import InputError
from igate.names import match_name


def test_spaces_and_letter_case_do_not_matter():
    assert match_name(" afdp", ["AT", "AFDP "]) == "AFDP "


def test_letter_case_decides_where_it_must():
    assert match_name("Co ", ["CO", "Co"]) == "Co"
    with pytest.raises(InputError, match="“CO” or “Co”"):
        match_name("co", ["CO", "Co"])


def test_a_slip_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean “Yield”"):
        match_name("yeild", ["Yield", "Temperature"])
