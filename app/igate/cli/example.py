"""`igate example`: a simulated plant as a file, to try the other commands on."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from igate.cli.output import print_line
from igate.errors import InputError
from igate.names import match_name

app = typer.Typer()


@app.command()
def example(
    name: Annotated[str, typer.Argument(metavar="furnace|moulding", help="A numeric or a pass/fail target.")],
) -> None:
    """Write a simulated plant's data to NAME.csv, in this folder."""
    from igate.examples.plants import EXAMPLES

    key = match_name(name, EXAMPLES, "example")
    plant, path = EXAMPLES[key], Path(f"{key}.csv")
    try:
        with path.open("xb") as file:
            file.write(plant.csv())
    except OSError as error:
        raise InputError(f"“{path}” was not written: {error.strerror}.") from None
    question = plant.question
    goal = ["--best", question.best] if question.best else ["--good", str(question.good)]
    print_line(f"Wrote {path}. {plant.title}: {plant.blurb}")
    print_line(f"Try: {shlex.join(['igate', 'screen', str(path), '--target', question.target, *goal])}")
