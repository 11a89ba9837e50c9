import random
import sqlite3
import stat
from contextlib import closing

import pytest
from sqlalchemy import event, select

from igate.errors import InputError
from igate.store import blobs
from igate.store.backups import back_up, restore
from igate.store.database import Database
from igate.store.items import Item
from igate.workflow.jobs import states
from tests.fixtures.database import all_rows
from tests.fixtures.site import Site
from tests.jobs import tasks

DATA = random.Random(0).randbytes(600_000)


@pytest.fixture
def backup(jobs, site, database, tmp_path):
    jobs.add(tasks.say, text="Düse 3: 0.1 + 0.2")
    site.run_jobs()
    with database.session() as db:
        blobs.write(db, jobs.item.id, DATA)
    back_up(database, tmp_path / "site.igate")
    return tmp_path / "site.igate"


@pytest.fixture(params=["the same kind", "SQLite"])
def elsewhere(request, blank_url, tmp_path):
    url = f"sqlite:///{tmp_path / 'other.sqlite'}" if request.param == "SQLite" else blank_url
    with closing(Database(url)) as database:
        yield database


def test_a_restored_site_has_every_row_and_takes_new_ones(backup, settings, database, elsewhere, tmp_path):
    assert restore(elsewhere, backup, replace=False, folder=tmp_path) is None
    assert all_rows(elsewhere) == all_rows(database)
    assert Site(settings, elsewhere).item().id == 2


def test_a_backup_is_one_private_file_and_replaces_none(backup, database):
    assert list(backup.parent.iterdir()) == [backup]
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    with pytest.raises(InputError, match="already exists"):
        back_up(database, backup)


def test_a_backup_shows_one_moment_while_people_write(site, database, elsewhere, tmp_path):
    site.item()
    before, added = all_rows(database), []

    @event.listens_for(database.engine, "before_cursor_execute")
    def write_between_tables(_connection, _cursor, statement, *_):
        if "FROM events ORDER BY" in statement:
            added.append(site.item())

    back_up(database, tmp_path / "busy.igate")
    restore(elsewhere, tmp_path / "busy.igate", replace=False, folder=tmp_path)
    assert added and all_rows(elsewhere) == before


def test_a_site_in_use_is_replaced_only_when_asked_and_is_saved_first(
    backup, site, database, elsewhere, tmp_path
):
    at_backup = all_rows(database)
    later = site.item(title="Made after the backup")
    before = all_rows(database)
    with pytest.raises(InputError, match="--replace"):
        restore(database, backup, replace=False, folder=tmp_path)
    assert all_rows(database) == before

    kept = restore(database, backup, replace=True, folder=tmp_path)
    assert all_rows(database) == at_backup
    assert site.item().id > later.id
    restore(elsewhere, kept, replace=False, folder=tmp_path)
    assert all_rows(elsewhere) == before


def test_a_job_that_ran_during_the_backup_starts_again(jobs, database, tmp_path):
    job_id = jobs.add(tasks.say, text="again")
    with database.session() as db:
        states.claim(db, job_id)
    back_up(database, tmp_path / "site.igate")
    restore(database, tmp_path / "site.igate", replace=True, folder=tmp_path)
    assert jobs.get(job_id).state == "queued"


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "not a backup"),
        (lambda data: b"time,temperature\n" * 100, "cannot be read as a backup"),
        (lambda data: data[: len(data) // 2], "cannot be read as a backup|damaged"),
        (lambda data: data.replace(DATA[5000:5008], b"12345678"), "damaged"),
    ],
)
def test_a_spoilt_backup_is_refused_and_the_site_stays(spoil, message, backup, database, db):
    backup.write_bytes(spoil(backup.read_bytes()))
    with pytest.raises(InputError, match=message):
        restore(database, backup, replace=True, folder=backup.parent)
    assert db.scalar(select(Item.title)) == "Furnace"


def test_a_newer_version_s_backup_is_refused(backup, database):
    with closing(sqlite3.connect(backup)) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer version"):
        restore(database, backup, replace=True, folder=backup.parent)


def test_a_backup_of_nothing_or_to_nowhere_is_refused(database, elsewhere, tmp_path):
    with pytest.raises(InputError, match="There is no site"):
        back_up(elsewhere, tmp_path / "empty.igate")
    with pytest.raises(InputError, match="Cannot write to"):
        back_up(database, tmp_path / "missing" / "site.igate")
