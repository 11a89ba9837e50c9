"""Running jobs on a Dask cluster. Each thread of a Dask worker supervises one job at a time."""

import ipaddress
import threading
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

from igate import __version__
from igate.errors import InputError
from igate.settings import Settings
from igate.store.database import is_postgres
from igate.workflow.jobs.supervisor import Supervisor

_CONNECT_SECONDS = 5
_TLS_FILES = "IGATE_TLS_CA_FILE, IGATE_TLS_CERT_FILE and IGATE_TLS_KEY_FILE"


@dataclass(frozen=True)
class _Site:
    """All that a machine of the cluster needs. Dask logs arguments, so the URL is kept out of the repr."""

    database_url: str = field(repr=False)
    memory_mb: int | None
    version: str


class Cluster:
    """Connects when first needed and again after a break, so that pages work while the scheduler is away."""

    def __init__(self, settings: Settings) -> None:
        check_cluster(settings)
        self._settings = settings
        self._site = _Site(settings.database, settings.job_memory_mb, __version__)
        self._client: Any = None

    def submit(self, job_id: int) -> Any:
        if self._client is None or self._client.status != "running":
            self.close()
            self._client = self._connect()
        return self._client.submit(run_job, self._site, job_id, pure=False)

    def close(self) -> None:
        client, self._client = self._client, None
        if client:
            client.close()

    def _connect(self) -> Any:
        from distributed import Client, Security

        settings = self._settings
        security = Security(require_encryption=False)
        if settings.tls_ca_file:
            security = Security(
                require_encryption=True,
                tls_ca_file=str(settings.tls_ca_file),
                tls_client_cert=str(settings.tls_cert_file),
                tls_client_key=str(settings.tls_key_file),
            )
        return Client(settings.scheduler, security=security, timeout=_CONNECT_SECONDS, set_as_default=False)


def check_cluster(settings: Settings) -> None:
    """Refuse a set-up that can't work or isn't safe, from the settings alone."""
    scheme, host = _scheme_and_host(settings.scheduler or "")
    if not is_postgres(settings.database):
        raise InputError(
            "A cluster needs Postgres, which all its machines can reach: set IGATE_DATABASE_URL."
        )
    if scheme == "tcp" and not _is_loopback(host):
        raise InputError(
            "A scheduler that is not on loopback needs TLS, because anyone who reaches it can run code on "
            f"the cluster. Use tls://HOST:PORT and set {_TLS_FILES}."
        )
    if scheme == "tls" and not settings.tls_ca_file:
        raise InputError(f"A tls:// scheduler needs {_TLS_FILES}.")
    if scheme == "tcp" and settings.tls_ca_file:
        raise InputError("TLS files are set, so IGATE_SCHEDULER must begin with tls://.")
    if find_spec("distributed") is None:
        raise InputError("A cluster needs Dask: install iGATE with the “cluster” extra.")


def _scheme_and_host(address: str) -> tuple[str, str]:
    try:
        parts = urlsplit(address)
        if parts.scheme in ("tcp", "tls") and parts.hostname and parts.port and "@" not in parts.netloc:
            return parts.scheme, parts.hostname
    except ValueError:
        pass
    raise InputError("IGATE_SCHEDULER must be tls://HOST:PORT, or tcp://127.0.0.1:PORT on this machine.")


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


_creating = threading.Lock()


def run_job(site: _Site, job_id: int) -> None:
    if site.version != __version__:
        raise RuntimeError(f"The server runs iGATE {site.version}, but this Dask worker has {__version__}.")
    with _creating:
        supervisor = _supervisor(site)
    supervisor.run(job_id)


@cache
def _supervisor(site: _Site) -> Supervisor:
    return Supervisor(site.database_url, site.memory_mb)
