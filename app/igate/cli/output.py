"""What commands print: results on standard output, progress and notes on standard error."""

import sys
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import typer

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object instead of a table.")]

# A column name or a cell must not be able to drive the terminal.
_CONTROLS = dict.fromkeys([*range(32), *range(127, 160)], " ")


def print_json(result: dict[str, Any]) -> None:
    from pydantic_core import to_json

    indent = 2 if sys.stdout.isatty() else None
    typer.echo(to_json(result, indent=indent, ensure_ascii=True, inf_nan_mode="null").decode())


def print_line(text: str = "") -> None:
    typer.echo(text.translate(_CONTROLS))


def print_note(text: str) -> None:
    typer.echo(text.translate(_CONTROLS), err=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = [header, *rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    for line in lines:
        print_line("  ".join(cell.ljust(width) for cell, width in zip(line, widths, strict=True)).rstrip())


def show_progress(share: float, message: str) -> None:
    """One line that rewrites itself, on a terminal only. It leaves the cursor at the line's start."""
    if sys.stderr.isatty():
        text = f"{share:4.0%} {message}".translate(_CONTROLS)[:78] if share < 1 else ""
        typer.echo(f"\x1b[K{text}\r", err=True, nl=False)
