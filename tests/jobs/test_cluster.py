"""A real Dask scheduler and two workers on loopback, and the set-ups that are refused."""

import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from igate.errors import InputError
from igate.settings import Settings
from igate.workflow.jobs.cluster import check_cluster
from igate.workflow.jobs.dispatcher import dispatching
from tests.fixtures.database import needs_postgres
from tests.fixtures.jobs import eventually, has_ended
from tests.jobs import tasks

POSTGRES = "postgresql://igate@127.0.0.1/igate"
TLS = dict.fromkeys(["tls_ca_file", "tls_cert_file", "tls_key_file"], __file__)


@pytest.fixture
def no_network(monkeypatch):
    for name in ("socket", "getaddrinfo", "gethostbyname"):
        monkeypatch.setattr(socket, name, lambda *_, **__: pytest.fail("The check used the network."))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"scheduler": "tcp://127.0.0.1:8786", "database_url": None}, "needs Postgres"),
        ({"scheduler": "tcp://scheduler.invalid:8786"}, "needs TLS"),
        ({"scheduler": "tcp://localhost.invalid:8786"}, "needs TLS"),
        ({"scheduler": "tcp://127.0.0.1.invalid:8786"}, "needs TLS"),
        ({"scheduler": "tcp://192.0.2.1:8786", **TLS}, "needs TLS"),
        ({"scheduler": "tls://scheduler.invalid:8786"}, "needs IGATE_TLS_CA_FILE"),
        ({"scheduler": "tcp://127.0.0.1:8786", **TLS}, "must begin with tls://"),
        ({"scheduler": "tcp://scheduler.invalid@127.0.0.1:8786"}, "must be tls://HOST:PORT"),
        ({"scheduler": "scheduler.invalid:8786"}, "must be tls://HOST:PORT"),
        ({"scheduler": "tcp://127.0.0.1:port"}, "must be tls://HOST:PORT"),
    ],
)
def test_an_unsafe_cluster_is_refused_without_connecting(given, message, no_network):
    with pytest.raises(InputError, match=message):
        check_cluster(Settings(**{"database_url": POSTGRES, **given}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def dask(role, *arguments):
    quiet = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with subprocess.Popen(
        [sys.executable, "-m", f"distributed.cli.dask_{role}", *arguments, *quiet]
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def tls_for(folder):
    """The flags of Dask and the settings of iGATE, with a certificate made as in docker-compose.yml."""
    cert, key = folder / "cert.pem", folder / "key.pem"
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-noenc", "-subj", "/CN=igate"]
    subprocess.run([*request, "-keyout", key, "-out", cert], check=True, capture_output=True)
    flags = ["--tls-ca-file", cert, "--tls-cert", cert, "--tls-key", key]
    return flags, {"tls_ca_file": cert, "tls_cert_file": cert, "tls_key_file": key}


@needs_postgres
@pytest.mark.parametrize("protocol", ["tcp", "tls"])
def test_jobs_spread_over_two_workers_and_survive_the_death_of_one(
    protocol, jobs, settings, database, tmp_path
):
    flags, tls = tls_for(tmp_path) if protocol == "tls" else ([], {})
    port = free_port()
    address = f"{protocol}://127.0.0.1:{port}"
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", *flags]
    with (
        dask("scheduler", "--protocol", protocol, "--port", str(port), *flags),
        dask(*worker) as first,
        dask(*worker) as second,
        dispatching(settings.model_copy(update={"scheduler": address, **tls}), database),
    ):
        endless = jobs.add(tasks.spin)
        spinning = jobs.process(endless)
        waiting = jobs.add(tasks.wait_for_file, path=str(tmp_path / "go"))
        doomed = jobs.process(waiting)
        assert {spinning.ppid(), doomed.ppid()} == {first.pid, second.pid}
        doomed.parent().kill()
        jobs.cancel(endless)
        eventually(lambda: has_ended(spinning) and has_ended(doomed))
        (tmp_path / "go").touch()
        job = jobs.ended(waiting)
    assert (job.state, job.attempt, jobs.saved()) == ("done", 2, ["waited"])


@needs_postgres
def test_jobs_wait_for_a_scheduler_that_is_away_or_restarts(jobs, settings, database, caplog):
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    with dispatching(settings.model_copy(update={"scheduler": address}), database):
        for text in ("late start", "restart"):
            job_id = jobs.add(tasks.say, text=text)
            eventually(lambda: "Jobs cannot be run" in caplog.text)
            with dask("scheduler", "--port", str(port)), dask("worker", address, "--no-nanny"):
                assert jobs.ended(job_id).state == "done"
    assert jobs.saved() == ["late start", "restart"]
