def break_database(database):
    """Postgres would refuse to drop a table that others refer to."""
    with database.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE jobs RENAME TO lost")
