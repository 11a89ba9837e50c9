"""What a site keeps: SQLAlchemy models and their queries, in SQL that SQLite and Postgres both take."""

import pkgutil
from importlib import import_module

# Foreign keys, migrations and backups need every table, whichever model was asked for.
for _found in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_found.name}")
