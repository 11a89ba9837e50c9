"""`igate join`: process readings added to lab samples."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from igate.cli.output import JsonFlag, print_json, print_line, show_progress
from igate.cli.reading import read_file, reading_flags
from igate.errors import InputError

if TYPE_CHECKING:
    from igate.tables import ReadOptions

app = typer.Typer()


@app.command()
@reading_flags()
@reading_flags("readings_options", "readings-")
def join(
    samples: Annotated[
        Path, typer.Argument(metavar="SAMPLES", help="The lab's table. Each row stays a row.")
    ],
    readings: Annotated[Path, typer.Argument(metavar="READINGS", help="The process data to add to it.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the table, as .csv or .parquet.")
    ] = None,
    key: Annotated[
        str | None, typer.Option(metavar="COL", help="Join by this column, such as the batch.")
    ] = None,
    readings_key: Annotated[
        str | None, typer.Option(metavar="COL", help="Its name in READINGS, if another.")
    ] = None,
    time: Annotated[
        str | None, typer.Option(metavar="COL", help="The samples' time, if they have several.")
    ] = None,
    readings_time: Annotated[
        str | None, typer.Option(metavar="COL", help="The readings' time, likewise.")
    ] = None,
    delay: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="From the sensors to the sample, such as 45min. [default: 0]"),
    ] = None,
    window: Annotated[
        str | None, typer.Option(metavar="TIME", help="Such as 2h. [default: the usual time between samples]")
    ] = None,
    statistics: Annotated[str, typer.Option(metavar="LIST", help="Any of mean,min,max,spread.")] = "mean",
    as_json: JsonFlag = False,
    *,
    reading: "ReadOptions",
    readings_options: "ReadOptions",
) -> None:
    """Add process readings to lab samples, by time or by a key."""
    from igate.api.outputs import check_outputs
    from igate.reports.tables import table_csv, table_parquet
    from igate.tables import joining
    from igate.words.tables import size

    chosen = tuple(statistics.replace(",", " ").split())
    options = joining.JoinOptions(key, readings_key, time, readings_time, delay, window, chosen)
    writers = {".csv": table_csv, ".parquet": table_parquet}
    if out and out.suffix.lower() not in writers:
        raise InputError(f"--out must end in .csv or .parquet, which “{out.name}” doesn't.")
    check_outputs([out], [samples, readings], pdf=False)
    tables = (
        read_file(samples, reading, notes=False),
        read_file(readings, readings_options, "readings-", notes=False),
    )
    joined = joining.join(*tables, options, show_progress)
    if out:
        out.write_bytes(writers[out.suffix.lower()](joined))
    if as_json:
        print_json(joined.to_dict())
        return
    for note in joined.receipt.notes:
        print_line(note)
    print_line(
        f"Wrote {size(joined.receipt)} to {out}."
        if out
        else f"Give --out to write the {size(joined.receipt)}."
    )
