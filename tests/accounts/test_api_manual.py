import re
from pathlib import Path

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "api.md"


def test_the_manuals_script_runs_the_whole_workflow(site, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IGATE_URL", server)
    monkeypatch.setenv("IGATE_TOKEN", site.secret("token", "owner"))
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)), names)
    assert "Hot blast temperature" in names["confirmed"] and names["window"]["verdict"] == "held"
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
    # The teams were planted with log-odds of 2.09.
    team = names["fit"]["coefficients"]["same:team"]
    assert team["low"] < 2.09 < team["high"]
