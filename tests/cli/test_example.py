import pandas as pd
import pytest

import igate
from igate.examples.plants import EXAMPLES
from tests.support import run_igate


@pytest.mark.parametrize("key", EXAMPLES)
def test_the_file_reads_back_with_its_units(key, tmp_path):
    (tmp_path / "plant.csv").write_bytes(EXAMPLES[key].csv())
    table = igate.read(tmp_path / "plant.csv")
    assert table.units == EXAMPLES[key].units
    pd.testing.assert_frame_equal(table.frame, igate.read(EXAMPLES[key].frame()).frame)


def test_it_says_what_to_run_and_replaces_no_file(tmp_path):
    first = run_igate("example", "moulding", cwd=tmp_path)
    assert "igate screen moulding.csv --target Inspection --best pass" in first.stdout
    (tmp_path / "moulding.csv").write_text("mine")
    assert run_igate("example", "moulding", cwd=tmp_path).returncode == 2
    assert (tmp_path / "moulding.csv").read_text() == "mine"
