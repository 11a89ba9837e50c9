import inspect
import json

import pandas as pd
import pytest
from pypdf import PdfReader

import igate
from igate.cli.screen import screen as command
from tests.screening.classic_support import dated, passes, plant
from tests.support import run_igate


@pytest.fixture
def file(tmp_path):
    frame = dated(plant(400).round(3)).assign(line=["east", "west", "west", "north"] * 100, dead=1)
    frame.to_csv(tmp_path / "plant.csv", index=False)
    return tmp_path / "plant.csv"


def test_json_is_what_python_gives(file):
    flags = [
        "--only",
        "line=east,west",
        "--skip",
        "2024-01-10..2024-01-19",
        "--exclude",
        "decoy 1",
        "--seed",
        3,
    ]
    done = run_igate("screen", file, "--target", " Y", "--good", "-0.5", *flags, "--json")
    printed = json.loads(done.stdout)
    settings = {
        "only": {"line": ["east", "west"]},
        "skip": [("2024-01-10", "2024-01-19")],
        "exclude": ["decoy 1"],
    }
    assert printed == igate.screen(file, target="y", good=-0.5, seed=3, **settings).to_dict()
    assert printed["rows"]["left_out"] == 100 + 8
    assert "“when” is used as the time column" in done.stderr
    keys = {
        "name",
        "count",
        "wilcoxon_p",
        "holm_p",
        "retained",
        "good_band",
        "bad_band",
        "evidence",
        "q",
        "lag",
        "group",
    }
    assert all(keys <= set(ssv) for ssv in printed["ssvs"])
    assert [printed["ssvs"][at]["name"] for at in (0, -1)] == ["driver", "dead"]
    assert {"limits", "coverage", "gain", "gain_low", "gain_high"} <= set(printed["window"])


def test_it_prints_a_table_and_writes_its_files(tmp_path):
    passes(plant(400)).to_csv(tmp_path / "line.csv", index=False)
    outputs = ["--report", "r.pdf", "--workbook", "r.xlsx", "--single-runs", "runs.csv"]
    done = run_igate("screen", "line.csv", "--target", "y", "--best", "pass", *outputs, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert any(line.split()[:2] == ["driver", "confirmed"] for line in done.stdout.splitlines())
    assert "driver" in PdfReader(tmp_path / "r.pdf").pages[0].extract_text()
    assert any(
        "driver" in sheet.to_numpy()
        for sheet in pd.read_excel(tmp_path / "r.xlsx", sheet_name=None, engine="calamine").values()
    )
    assert len(pd.read_csv(tmp_path / "runs.csv")) == 4 * 50


def test_bad_input_exits_with_one_message(file):
    done = run_igate("screen", file, "--target", "dead", "--good", "low", "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines()[-1].startswith("Error: The target “dead” is constant")


def test_an_output_never_replaces_the_data(file):
    before = file.read_bytes()
    done = run_igate("screen", file, "--target", "y", "--good", "low", "--single-runs", file)
    assert (done.returncode, file.read_bytes()) == (2, before)


def test_every_flag_is_a_python_keyword():
    flags = set(inspect.signature(command.__wrapped__).parameters) - {"file", "as_json"}
    assert flags == set(inspect.signature(igate.screen).parameters) - {"data", "progress"}


def test_a_probable_outcome_stays_out_of_the_window():
    frame = plant(600).assign(leak=lambda frame: 3 * frame["y"] + frame["decoy 0"] / 50)
    result = igate.screen(frame, "y", "high")
    assert result.screening.suspect("leak").probable_outcome
    assert [limit["name"] for limit in result.window["limits"]] == ["driver"]


def test_a_second_table_takes_the_place_of_the_held_out_rows():
    result = igate.screen(plant(400), "y", "high", holdout=0, validate=plant(300, seed=9))
    assert result.advice.validation.rows == 300
    assert result.window["gain_low"] > 0
    assert igate.screen(plant(400), "y", "high", holdout=0).window["gain"] is None
