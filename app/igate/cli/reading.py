"""The reader's flags, defined once for every command that reads a file."""

import functools
import inspect
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from igate.cli.output import print_note, show_progress
from igate.errors import InputError

if TYPE_CHECKING:
    from igate.tables import ReadOptions, Table

Command = Callable[..., None]

# Field of ReadOptions: its type on the command line, the flag, what it takes, and its help.
_FLAGS: dict[str, tuple[Any, str, str | None, str]] = {
    "sheet": (str | None, "sheet", "NAME", "The sheet of a workbook."),
    "member": (str | None, "member", "NAME", "The file in a zip archive."),
    "encoding": (str | None, "encoding", "NAME", "Such as cp1250. UTF-8, UTF-16 and Windows-1252 need none."),
    "separator": (str | None, "separator", "NAME", "comma, semicolon, tab, pipe, space or one character."),
    "decimal": (str | None, "decimal", "point|comma", "The decimal mark."),
    "dates": (str | None, "dates", "ORDER", "day-first, month-first or year-first."),
    "header_row": (int | None, "header-row", "N", "The row with the column names; 0 for none."),
    "layout": (str | None, "layout", "wide|long", "Long: rows of tag, time and value, to become columns."),
    "kinds": (list[str] | None, "kind", "COL=KIND", "Read a column as number, category, time or text."),
    "missing": (list[str] | None, "missing", "VALUE", "Another number or word that means missing."),
    "keep_codes": (bool, "keep-codes", None, "Keep numbers such as -9999 that look like codes for missing."),
}


def reading_flags(parameter: str = "reading", prefix: str = "") -> Callable[[Command], Command]:
    """Give a command the reader's flags. They reach it as one ReadOptions, in the keyword `parameter`.

    A command that reads a second file uses this again with a `prefix`, as in --with-sheet.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_flags(**given: Any) -> None:
            values = {field: given.pop(f"{parameter}_{field}") for field in _FLAGS}
            command(**given, **{parameter: _options(values)})

        own = [found for found in inspect.signature(command).parameters.values() if found.name != parameter]
        signature = inspect.Signature([*own, *(_parameter(parameter, prefix, field) for field in _FLAGS)])
        with_flags.__signature__ = signature  # type: ignore[attr-defined]
        with_flags.__annotations__ = {name: found.annotation for name, found in signature.parameters.items()}
        return with_flags

    return decorate


def read_file(path: Path, options: "ReadOptions", prefix: str = "", *, notes: bool = True) -> "Table":
    """Read a file named on the command line. Progress and the receipt's notes go to standard error."""
    from igate.tables import read_table

    with naming_flags(prefix):
        table = read_table(path, options, progress=show_progress)
    for note in table.receipt.notes if notes else ():
        print_note(f"{path.name}: {note}")
    return table


@contextmanager
def naming_flags(prefix: str = "") -> Iterator[None]:
    """Turn the reader's question into an error that names the flag which settles it."""
    from igate.tables import AmbiguousFile

    try:
        yield
    except AmbiguousFile as doubt:
        choices = {shlex.quote(value): meaning for value, meaning in doubt.choices.items()}
        flag = f"--{prefix}{_FLAGS[doubt.option][1]}"
        raise InputError(AmbiguousFile(doubt.question, flag, choices).advice("{option} {value}")) from None


def _parameter(parameter: str, prefix: str, field: str) -> inspect.Parameter:
    kind, flag, takes, help_text = _FLAGS[field]
    if prefix:
        help_text = f"As --{flag}, for the --{prefix.rstrip('-')} file."
    option = typer.Option(f"--{prefix}{flag}", metavar=takes, help=help_text)
    return inspect.Parameter(
        f"{parameter}_{field}",
        inspect.Parameter.KEYWORD_ONLY,
        default=False if kind is bool else None,
        annotation=Annotated[kind, option],
    )


def _options(values: dict[str, Any]) -> "ReadOptions":
    from igate.tables import ReadOptions

    kinds: dict[str, Any] = {}
    for pair in values.pop("kinds") or ():
        name, equals, kind = pair.rpartition("=")
        if not equals:
            raise InputError(f"--kind takes a column and its type, such as Grade=category, not “{pair}”.")
        kinds[name] = kind
    return ReadOptions(kinds=kinds, missing=tuple(values.pop("missing") or ()), **values)
