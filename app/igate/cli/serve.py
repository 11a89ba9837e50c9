"""`igate serve`."""

from typing import Annotated

import typer

from igate.cli.output import print_line

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port; 0 picks a free one.")] = 8000,
) -> None:
    """Run the web application."""
    from igate.settings import load_settings
    from igate.web.server import run_server

    run_server(load_settings(), host, port, announce=print_line)
