"""`igate reset-password`."""

from contextlib import closing
from typing import Annotated

import typer

from igate.cli.output import print_line, print_note

app = typer.Typer()


@app.command()
def reset_password(
    email: Annotated[str, typer.Argument(help="The person's email address.")],
    admin: Annotated[
        bool, typer.Option("--admin", help="Also make them an active administrator, even if they are new.")
    ] = False,
) -> None:
    """Print a one-time link that lets a locked-out person back in."""
    from igate.settings import load_settings
    from igate.store.database import Database
    from igate.workflow.people import rescue

    settings = load_settings()
    with closing(Database(settings.database)) as database:
        database.check_site()
        database.migrate()
        with database.session() as db:
            path = rescue(db, email, admin)
    print_line(f"{settings.public_url or 'http://127.0.0.1:8000'}{path}")
    if not settings.public_url:
        print_note("If the server has another address, change the start of the link.")
