"""`igate backup` and `igate restore`."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from igate.cli.output import print_line

app = typer.Typer()


@app.command()
def backup(file: Annotated[Path, typer.Argument(help="The new file to write.")]) -> None:
    """Save the whole site to one file. The server can keep running."""
    from igate.settings import load_settings
    from igate.store.backups import back_up
    from igate.store.database import Database

    with closing(Database(load_settings().database)) as database:
        back_up(database, file)
    print_line(f"Saved {database} to {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="A file from `igate backup`.")],
    replace: Annotated[bool, typer.Option("--replace", help="Replace a site that is in use.")] = False,
) -> None:
    """Load a backup into SQLite or Postgres, whichever it came from."""
    from igate.settings import load_settings
    from igate.store import backups
    from igate.store.database import Database

    settings = load_settings()
    with closing(Database(settings.database)) as database:
        kept = backups.restore(database, file, replace=replace, folder=settings.data_dir)
    print_line(f"Restored {file} to {database}.")
    if kept:
        print_line(f"The site that was there is saved as {kept}.")
