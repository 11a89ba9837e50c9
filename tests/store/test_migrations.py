from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import insert, inspect
from sqlalchemy.exc import IntegrityError

from igate.errors import InputError
from igate.store import schema
from igate.store.base import Base
from igate.store.blobs import Chunk
from igate.store.database import Database


@pytest.fixture
def blank(blank_url):
    with closing(Database(blank_url)) as database:
        yield database


def test_the_models_and_the_migrations_agree(blank):
    blank.migrate()
    blank.migrate()
    with blank.engine.connect() as connection:
        context = MigrationContext.configure(connection, opts={"compare_server_default": True})
        assert compare_metadata(context, Base.metadata) == []


def test_foreign_keys_hold_after_migrating(blank):
    blank.migrate()
    with pytest.raises(IntegrityError), blank.session() as db:
        db.execute(insert(Chunk).values(blob_id=1, number=0, data=b""))


def test_a_migration_that_is_cut_off_changes_nothing(blank):
    with pytest.raises(KeyboardInterrupt), schema.changing_schema(blank.engine) as connection:
        schema.run_migrations(connection)
        raise KeyboardInterrupt
    assert inspect(blank.engine).get_table_names() == []


def test_a_newer_version_s_database_is_refused(database):
    with database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(InputError, match="newer version"):
        database.migrate()
