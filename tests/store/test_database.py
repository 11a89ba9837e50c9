import io
import random
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta, timezone

import pytest
from sqlalchemy import delete, func, insert, select, update
from sqlalchemy.exc import IntegrityError

from igate.errors import InputError
from igate.settings import Settings
from igate.store import blobs
from igate.store.database import Database
from igate.store.items import Item


def test_sessions_that_read_and_then_write_all_succeed(site, database):
    item = site.item()

    def edit(number):
        with database.session() as db:
            db.scalar(select(func.count(Item.id)))
            if number % 20 == 0:
                blobs.write(db, item.id, io.BytesIO(random.Random(number).randbytes(9_000_000)))
            db.execute(update(Item).values(title=Item.title + "!"))

    with ThreadPoolExecutor(16) as threads:
        list(threads.map(edit, range(100)))
    with database.session() as db:
        assert db.get(Item, item.id).title == item.title + "!" * 100


def test_a_write_that_fails_lets_the_next_one_in(site, database):
    with pytest.raises(IntegrityError), database.session() as db:
        db.execute(insert(blobs.Chunk).values(blob_id=1, number=0, data=b""))
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(site.item).result(timeout=60).title == "Furnace"


def test_a_savepoint_is_undone_with_its_transaction(site, db):
    item = site.item(title="Before")
    with db.begin_nested():
        db.execute(update(Item).values(title="After"))
    db.rollback()
    assert db.get(Item, item.id).title == "Before"


def test_times_come_back_in_utc_and_text_may_hold_a_nul(site, db):
    site.item()
    noon_in_delhi = datetime(2024, 3, 1, 12, tzinfo=timezone(timedelta(hours=5, minutes=30)))
    db.execute(update(Item).values(binned_at=noon_in_delhi, title="a\0b"))
    at, title = db.execute(select(Item.binned_at, Item.title)).one()
    assert (at, at.tzinfo, title) == (datetime(2024, 3, 1, 6, 30, tzinfo=UTC), UTC, "a�b")


def test_a_search_ignores_case_beyond_ascii(site, db):
    site.item(title="ÖFEN und Печь")
    assert db.scalar(select(Item).where(Item.title.icontains("öfen UND пЕЧЬ")))


def test_an_id_is_never_used_twice(site, database):
    first = site.item()
    with database.session() as db:
        db.execute(delete(Item))
    assert site.item().id > first.id


def test_the_data_folder_is_private_whatever_its_name(tmp_path):
    folder = tmp_path / "plant data? 100%25 #1"
    with closing(Database(Settings(data_dir=folder).database)) as database:
        database.migrate()
        with database.session() as db:
            db.scalar(select(Item))
        assert {file.name for file in folder.iterdir()} >= {"igate.sqlite", "igate.sqlite-wal"}
        assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [folder, *folder.iterdir()]} == {0}


@pytest.mark.parametrize(
    "url", ["mysql://u:hunter2@127.0.0.1/x", "hunter2", "sqlite://", "sqlite:///:memory:"]
)
def test_a_url_of_another_kind_is_refused_without_repeating_it(url):
    with pytest.raises(InputError, match="must be postgresql://") as refusal:
        Database(url)
    assert "hunter2" not in str(refusal.value)


def test_a_database_that_cannot_be_opened_is_named_without_its_password(tmp_path):
    with pytest.raises(InputError, match="Cannot open the Postgres database plant") as refusal:
        Database(f"postgres://u:hunter2@/plant?host={tmp_path}").migrate()
    assert "hunter2" not in str(refusal.value)
