"""Makes tests/store/sites/VERSION.sqlite.gz from simulated data, and beside it what the API said of it."""

import gzip
import json
import tempfile
from contextlib import closing
from pathlib import Path

from sqlalchemy import delete

from igate import __version__
from igate.settings import Settings
from igate.store.backups import back_up
from igate.store.database import Database
from igate.store.people import Credential
from tests.accounts.finished import Finished, marked
from tests.fixtures.site import Site

SITES = Path(__file__).parent / "sites"


def _fill(site):
    """Take an analysis and a fit through every step, and return the API's paths to their results."""
    finished = Finished(site)
    analysis, fit = finished.analysis(documents=()), finished.fit()
    bands = {"good_band": [1, 2], "bad_band": [-2, -1]}
    finished.do(f"/analyses/{analysis}/bands", "PUT", json={"name": marked("Heat"), "bands": bands})
    finished.do(f"/analyses/{analysis}/reports")
    return [
        *(f"/analyses/{analysis}/{part}" for part in ("ssvs", "verdicts", "window", "follow-ups")),
        *(f"/items/{item}/{part}" for item in (analysis, fit) for part in ("comments", "reports")),
        f"/networks/{fit}/fits/1",
    ]


def main():
    with tempfile.TemporaryDirectory() as folder:
        settings, file = Settings(data_dir=folder, database_url=None), Path(folder) / "backup"
        with closing(Database(settings.database)) as database:
            database.migrate()
            site = Site(settings, database)
            answers = {path: site.api().get(path).raise_for_status().json() for path in _fill(site)}
            with database.session() as db:
                db.execute(delete(Credential))
            back_up(database, file)
        (SITES / f"{__version__}.sqlite.gz").write_bytes(gzip.compress(file.read_bytes()))
    (SITES / f"{__version__}.json").write_text(json.dumps(answers, ensure_ascii=False) + "\n")


if __name__ == "__main__":
    main()
