import json
import shlex

import pandas as pd
import pytest

import igate
from igate.examples import networks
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


@pytest.mark.parametrize("key", networks.EXAMPLES)
def test_the_command_offered_for_a_network_finds_its_effects_and_hubs(key, tmp_path):
    offered = run_igate("example", key, cwd=tmp_path).stdout.partition("Try: igate ")[2]
    fit = json.loads(run_igate(*shlex.split(offered), "--json", cwd=tmp_path).stdout)
    assert list(fit["coefficients"]) == ["mu", *networks.EXAMPLES[key].gamma]
    assert {hub["node"] for hub in fit["hubs"]} == set(networks.EXAMPLES[key].hubs)


def test_one_file_in_the_way_stops_all_of_a_network_s(tmp_path):
    (tmp_path / "firm-nodes.csv").write_text("mine")
    assert run_igate("example", "firm", cwd=tmp_path).returncode == 2
    assert [path.name for path in tmp_path.iterdir()] == ["firm-nodes.csv"]
