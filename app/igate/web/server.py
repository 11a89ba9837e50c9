"""Starting and stopping a site: its port, database, jobs and pages."""

import errno
import gc
import logging
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import closing

import uvicorn

from igate.errors import InputError
from igate.settings import Settings
from igate.store.database import Database
from igate.web.app import create_app
from igate.workflow.accounts import setup_link
from igate.workflow.jobs.dispatcher import dispatching

_SECONDS_TO_FINISH_REQUESTS = 8
# Longer than clients and proxies keep theirs, or one would now and then be closed just as it is used.
_SECONDS_TO_KEEP_CONNECTIONS = 130


def run_server(settings: Settings, host: str, port: int, announce: Callable[[str], None]) -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # uvicorn repeats the signal when it has stopped, and the default would skip stopping the workers.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda _number, _frame: sys.exit(0))
    with _listen(host, port) as listener, closing(Database(settings.database)) as database:
        database.migrate()
        with dispatching(settings, database):
            config = uvicorn.Config(
                create_app(settings, database),
                forwarded_allow_ips=settings.trusted_proxies,
                timeout_graceful_shutdown=_SECONDS_TO_FINISH_REQUESTS,
                timeout_keep_alive=_SECONDS_TO_KEEP_CONNECTIONS,
                log_config=None,
                # Invitation and reset links hold their secret in the path.
                access_log=False,
                server_header=False,
            )
            # Otherwise each full collection walks every loaded library, and all pages stand still meanwhile.
            gc.freeze()
            _welcome(settings, database, listener, announce)
            uvicorn.Server(config).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(
                f"Port {port} is taken, perhaps by an iGATE that is already running. "
                "Stop that program, or choose another port with --port."
            ) from None
        raise InputError(f"Cannot listen on {host}, port {port}: {error.strerror}.") from None
    # Connections inherit this. Without it, a page's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _welcome(
    settings: Settings, database: Database, listener: socket.socket, announce: Callable[[str], None]
) -> None:
    host, port = listener.getsockname()[:2]
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = settings.public_url or f"http://{host}:{port}"
    with database.session() as db:
        first_start = setup_link(db)
    announce(f"Data is kept in {database}")
    announce(f"iGATE is running at {address} (Ctrl-C stops it)")
    if first_start:
        announce("")
        announce("Open this one-time link to create the administrator's account:")
        announce(f"    {address}{first_start}")
