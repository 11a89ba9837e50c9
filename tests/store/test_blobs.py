import hashlib
import io
import random
from datetime import timedelta

import pytest
from sqlalchemy import delete, func, select, update

from igate.store import blobs
from igate.store.base import now
from igate.store.items import Item

CHUNK = 256 * 1024


class Trickle(io.BytesIO):
    def read(self, size):
        return super().read(min(size, 100_003))


@pytest.mark.parametrize("size", [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 16 * CHUNK, 17 * CHUNK + 5])
def test_a_blob_reads_like_the_file_that_was_stored(size, site, db):
    chance = random.Random(size)
    data = chance.randbytes(size)
    blob = blobs.write(db, site.item().id, Trickle(data))
    assert (blob.size, blob.sha256) == (size, hashlib.sha256(data).hexdigest())
    assert blobs.read(db, blob.id) == data
    file = blobs.open_file(db, blob.id)
    for _ in range(20):
        start, length = chance.randint(0, size + 2), chance.choice([1, 5000, 3 * CHUNK])
        file.seek(*chance.choice([(start,), (start - size, io.SEEK_END), (start - file.tell(), io.SEEK_CUR)]))
        assert file.read(length) == data[start : start + length]


def test_others_can_write_while_a_large_file_is_stored(site, db):
    item, titles = site.item(), []

    class Upload(io.BytesIO):
        def read(self, size):
            if self.tell():
                titles.append(site.item(title="Meanwhile").title)
            return super().read(size)

    blobs.write(db, item.id, Upload(bytes(40 * CHUNK)))
    assert len(titles) >= 2


def test_a_blob_written_after_other_changes_is_undone_with_them(site, db):
    item = site.item(title="Before")
    db.execute(update(Item).values(title="After"))
    blobs.write(db, item.id, bytes(20 * CHUNK))
    db.rollback()
    assert (db.scalar(select(Item.title)), db.scalar(select(blobs.Blob.id))) == ("Before", None)


def test_a_download_outlives_its_session_and_holds_no_connection(site, database):
    item = site.item()
    with database.session() as db:
        pieces = blobs.chunks(db, blobs.write(db, item.id, bytes(2 * CHUNK)).id)
    assert [(len(piece), database.engine.pool.checkedout()) for piece in pieces] == [(CHUNK, 0)] * 2


def test_blobs_go_with_their_item_or_when_abandoned(site, db):
    kept, purged = site.item(), site.item()
    wanted = blobs.write(db, kept.id, b"kept").id
    blobs.write(db, purged.id, b"purged")
    blobs.stage(db, b"abandoned")
    db.execute(update(blobs.Blob).values(created_at=now() - timedelta(days=2)))
    uploading = blobs.stage(db, b"still uploading")
    db.execute(delete(Item).where(Item.id == purged.id))
    blobs.remove_abandoned(db)
    assert set(db.scalars(select(blobs.Blob.id))) == {wanted, uploading}
    assert db.scalar(select(func.count()).select_from(blobs.Chunk)) == 2
