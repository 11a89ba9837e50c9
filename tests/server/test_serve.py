"""The real `igate serve`."""

import os
import signal
import socket
from contextlib import closing

import httpx2
import psutil
import pytest

from benchmarks.serving import Server
from igate.settings import Settings
from igate.store.database import Database
from tests.fixtures.database import all_rows
from tests.fixtures.jobs import eventually, has_ended
from tests.fixtures.site import Site
from tests.jobs import tasks
from tests.server.support import break_database
from tests.support import run_igate


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_first_start_migrates_prints_the_link_and_stops_cleanly(stop, blank_url, tmp_path, capfd):
    with closing(Server(Settings(data_dir=tmp_path, database_url=blank_url))) as server:
        link = server.printed(r"^ +(http\S+)")
        assert "password" in httpx2.get(link, trust_env=False).text.lower()
        listening = [c for c in psutil.Process(server.process.pid).net_connections() if c.status == "LISTEN"]
        assert [connection.laddr.ip for connection in listening] == ["127.0.0.1"]
        workers = server.workers()
        server.process.send_signal(stop)
        assert server.process.wait(60) == 0
    assert workers and all(map(has_ended, workers))
    assert capfd.readouterr().err == ""


def test_a_job_survives_the_death_of_the_server(jobs, settings, tmp_path):
    job_id = jobs.add(tasks.wait_for_file, path=str(tmp_path / "go"))
    with closing(Server(settings)) as server:
        jobs.process(job_id)
        workers = server.workers()
        server.process.kill()
    eventually(lambda: all(map(has_ended, workers)))
    (tmp_path / "go").touch()
    with closing(Server(settings)):
        job = jobs.ended(job_id)
    assert (job.state, job.attempt, jobs.saved()) == ("done", 2, ["waited"])


def test_a_port_that_is_taken_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run_igate("serve", "--port", port, env=os.environ | {"IGATE_DATA_DIR": str(tmp_path)})
    assert result.returncode == 2
    assert result.stderr.startswith(f"Error: Port {port} is taken")


def test_no_link_is_made_for_a_site_that_is_not_there(tmp_path):
    elsewhere = os.environ | {"IGATE_DATA_DIR": str(tmp_path)}
    result = run_igate("reset-password", "host@example.com", "--admin", env=elsewhere)
    assert (result.returncode, result.stdout) == (2, "") and "There is no site in" in result.stderr


def test_the_health_check_asks_the_database(site, database):
    assert site.client(None).get("/healthz").json() == {"status": "ok"}
    break_database(database)
    assert site.client(None).get("/healthz").status_code == 503


def test_the_commands_move_a_site_from_sqlite(blank_url, tmp_path):
    old, file = Settings(data_dir=tmp_path / "old"), tmp_path / "site.igate"
    at_old = os.environ | {"IGATE_DATA_DIR": str(old.data_dir)}
    at_new = at_old | {"IGATE_DATABASE_URL": blank_url}
    with closing(Database(old.database)) as source, closing(Database(blank_url)) as target:
        source.migrate()
        Site(old, source).item()
        assert run_igate("backup", file, env=at_old).returncode == 0
        assert run_igate("restore", file, env=at_new).returncode == 0
        assert all_rows(target) == all_rows(source)
    again = run_igate("restore", file, env=at_new)
    assert again.returncode == 2 and "--replace" in again.stderr
