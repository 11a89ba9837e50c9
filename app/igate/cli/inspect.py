"""`igate inspect`: the receipt of a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from igate.cli.output import JsonFlag, print_json, print_line, print_table
from igate.cli.reading import read_file, reading_flags

if TYPE_CHECKING:
    from igate.tables import ReadOptions

app = typer.Typer()


@app.command()
@reading_flags()
def inspect(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, text, Excel, ODS or Parquet; may be zipped.")
    ],
    as_json: JsonFlag = False,
    *,
    reading: "ReadOptions",
) -> None:
    """Show how a file is read: its columns, and all that was skipped or became missing."""
    from igate.words.tables import extent, missing_reasons, size

    receipt = read_file(file, reading, notes=False).receipt
    if as_json:
        print_json(receipt.to_dict())
        return
    print_line(size(receipt))
    print_line()
    print_table(
        ["Column", "Type", "Unit", "Values", "Missing"],
        (
            [column.name, column.kind, column.unit or "", extent(column), missing_reasons(column)]
            for column in receipt.columns
        ),
    )
    if receipt.notes:
        print_line()
    for note in receipt.notes:
        print_line(note)
