"""The `igate` command. Each module holds its commands and imports what they need only when they run."""

import gc
import pkgutil
from importlib import import_module
from typing import Annotated

import typer

from igate import __version__
from igate.cli.output import print_note
from igate.errors import InputError

app = typer.Typer(
    add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None
)
for _found in pkgutil.iter_modules(__path__):
    if _commands := getattr(import_module(f"{__name__}.{_found.name}"), "app", None):
        app.add_typer(_commands)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"igate {__version__}")
        raise typer.Exit


@app.callback()
def _igate(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find which process variables drive quality, and fit sparse β-models to networks."""


def main() -> None:
    # At the usual threshold, collections take a good part of the time of imports.
    gc.set_threshold(50_000)
    try:
        app(prog_name="igate")
    except InputError as error:
        print_note(f"Error: {error}")
        raise SystemExit(2) from None
    finally:
        gc.freeze()  # Spares the collections at exit.
