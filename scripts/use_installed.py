"""Use the installed iGATE as someone with no checkout would: screen, write a PDF and serve."""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx2

import igate
from igate.examples.plants import EXAMPLES

COMMAND = str(Path(sys.executable).with_name("igate"))


def screen(folder: Path) -> None:
    EXAMPLES["furnace"].frame().to_csv(folder / "furnace.csv", index=False)
    asking = [
        "screen",
        "furnace.csv",
        "--target",
        "Fuel rate",
        "--good",
        "low",
        "--report",
        "out.pdf",
        "--json",
    ]
    result = json.loads(subprocess.check_output([COMMAND, *asking], cwd=folder))
    assert result["ssvs"][0]["evidence"] == "confirmed"
    assert (folder / "out.pdf").read_bytes().startswith(b"%PDF")


def serve(folder: Path) -> None:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("IGATE_")}
    environment["IGATE_DATA_DIR"] = str(folder)
    command = [COMMAND, "serve", "--port", "0"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            link = next(
                found[0] for line in server.stdout if (found := re.search(r"http\S+/welcome/\S+", line))
            )
            with httpx2.Client(base_url=httpx2.URL(link).join("/"), timeout=60, trust_env=False) as client:
                client.get("/healthz").raise_for_status()
                assets = re.findall(r'"(/static/[^"]+)"', client.get(link).raise_for_status().text)
                assert any("plotly" in asset for asset in assets)
                for asset in assets:
                    client.get(asset).raise_for_status()
        finally:
            server.terminate()


if __name__ == "__main__":
    assert Path(igate.__file__).is_relative_to(sys.prefix), "This is the checkout, not an installed copy."
    with tempfile.TemporaryDirectory() as scratch:
        screen(Path(scratch))
        serve(Path(scratch))
