"""Real processes on a machine where WeasyPrint can't load its system libraries."""

import os
from contextlib import closing

import pytest

from benchmarks.serving import Server, Visitor
from tests.fixtures.analysis import small_plant
from tests.support import run_igate

ADVICE = "apt-get install libpango-1.0-0"


@pytest.fixture(autouse=True)
def no_pango(tmp_path, monkeypatch):
    # As the real one does, it prints advice of its own before it fails.
    (tmp_path / "weasyprint.py").write_text("print('Advice')\nraise OSError('cannot load library')\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)


def test_the_server_does_all_but_print_and_says_what_to_install(settings, database):
    with closing(Server(settings)) as server:
        owner = Visitor(database, server, "owner")
        made = owner.upload("plant.csv", small_plant().to_csv(index=False).encode())
        analysis = f"/analyses/{made['id']}"
        owner.finish(made["dataset"]["job"])
        owner.finish(owner.screen(made["id"], target="Yield", good="high"))
        with pytest.raises(RuntimeError, match=ADVICE):
            owner.finish(owner.api("POST", f"{analysis}/reports", json={"kind": "report"}))
        assert ADVICE in owner.http.get(f"{analysis}/report").text
        owner.finish(owner.api("POST", f"{analysis}/reports", json={"kind": "workbook"}))
        assert [one["kind"] for one in owner.api("GET", f"/items/{made['id']}/reports")["items"]] == [
            "workbook"
        ]


def test_the_command_screens_and_says_what_to_install(tmp_path):
    small_plant().to_csv(tmp_path / "plant.csv", index=False)
    command = ("screen", tmp_path / "plant.csv", "--target", "Yield", "--good", "high")
    plain, printed = run_igate(*command), run_igate(*command, "--report", tmp_path / "plant.pdf")
    assert plain.returncode == 0 and "Heat" in plain.stdout
    assert (printed.returncode, printed.stdout) == (2, "") and ADVICE in printed.stderr
    assert not (tmp_path / "plant.pdf").exists()
