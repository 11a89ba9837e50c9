"""The Python calls and the commands. A command starts Python and reads its file every time."""

import subprocess
import sys

import psutil

import igate
from benchmarks.interfaces.inputs import MAX_LAG, Inputs
from benchmarks.measure import Meter


def python(inputs: Inputs) -> dict[str, str]:
    from igate.reports.pdf import load_printer
    from igate.screening.advice import bands_of, candidates, unreviewed
    from igate.screening.validation import validate
    from igate.screening.window import find_window

    # Importing is the commands' cost, and is not counted here.
    read, join, screen, fit_network, _ = (
        igate.read,
        igate.join,
        igate.screen,
        igate.fit_network,
        load_printer(),
    )
    timed = Meter(lambda: [psutil.Process()])
    with timed("Read"):
        table = read(inputs / "plant.csv")
    with timed("Lag search"):
        screen(table, "y", "high", max_lag=MAX_LAG)
    with timed("Screen"):
        result = screen(table, "y", "high")
    suspects, study = unreviewed(result.screening.ssvs), result.study
    with timed("Window"):
        window = find_window(study.screening, candidates(suspects))
    with timed("Validate"):
        validate(
            study.held_out, study.screening, list(map(bands_of, suspects)), window.limits if window else ()
        )
    with timed("PDF"):
        result.report()
    with timed("Workbook"):
        result.workbook()
    with timed("Join"):
        join(inputs / "lab.csv", table)
    with timed("Network fit"):
        fit_network(inputs / "edges.csv", inputs / "nodes.csv", same=["site"])
    return timed.costs


def command(inputs: Inputs) -> dict[str, str]:
    screen = ["screen", "plant.csv", "--target", "y", "--good", "high"]
    commands = {
        "Help": ["--help"],
        "Read": ["inspect", "plant.csv"],
        "Lag search": [*screen, "--max-lag", str(MAX_LAG)],
        "Screen": screen,
        "PDF": [*screen, "--report", "report.pdf"],
        "Workbook": [*screen, "--workbook", "results.xlsx"],
        "Join": ["join", "lab.csv", "plant.csv", "--out", "joined.parquet"],
        "Network fit": ["network", "edges.csv", "--nodes", "nodes.csv", "--same", "site"],
    }
    timed = Meter(psutil.Process().children)
    for feature, words in commands.items():
        with timed(feature):
            subprocess.run(
                [sys.executable, "-m", "igate", *words], cwd=inputs.folder, capture_output=True, check=True
            )
    return timed.costs
