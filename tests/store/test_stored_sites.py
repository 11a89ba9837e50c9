"""What any released version stored still opens, and still says the same."""

import gzip
import hashlib
import html
import json
import re
from contextlib import closing

import pytest

from igate.settings import Settings
from igate.store.backups import restore
from igate.store.database import Database, is_postgres
from tests.fixtures.site import Site
from tests.store.stored_sites import SITES

VERSIONS = sorted(file.stem for file in SITES.glob("*.json"))
MOST_PAGES = 200


@pytest.fixture
def old_site(version, blank_url, tmp_path):
    """On SQLite the file is upgraded in place, as at a server's start. Postgres gets it as a backup."""
    file = tmp_path / "igate.sqlite"
    file.write_bytes(gzip.decompress((SITES / f"{version}.sqlite.gz").read_bytes()))
    settings = Settings(data_dir=tmp_path, database_url=blank_url if is_postgres(blank_url) else None)
    with closing(Database(settings.database)) as database:
        if settings.database_url:
            restore(database, file, replace=False, folder=tmp_path)
        database.migrate()
        yield Site(settings, database)


def as_far_as(then, now):
    """`now` without the keys that have been added since `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        return {key: as_far_as(then[key], value) for key, value in now.items() if key in then}
    if isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        return list(map(as_far_as, then, now))
    return now


def crawl(client):
    """Each address that links lead to from the home page, and its answer."""
    answers, waiting = {}, ["/"]
    while waiting and len(answers) < MOST_PAGES:
        if (address := waiting.pop(0)) not in answers:
            answer = answers[address] = client.get(address)
            if answer.headers["content-type"].startswith("text/html"):
                waiting += map(html.unescape, re.findall(r'<a [^>]*href="(/[^"#]*)', answer.text))
    return answers


@pytest.mark.parametrize("version", VERSIONS)
def test_an_earlier_version_s_site_opens(version, old_site):
    stored, api = json.loads((SITES / f"{version}.json").read_text()), old_site.api()
    for path, then in stored.items():
        assert as_far_as(then, api.get(path).json()) == then, path

    pages = crawl(old_site.client())
    assert {address: page.status_code for address, page in pages.items() if page.is_error} == {}
    assert {f"/analyses/1/{step}" for step in ("data", "suspects", "review", "validate", "report")} <= set(
        pages
    )
    assert any(page.url.path.startswith("/networks/2/fits/") for page in pages.values())
    downloaded = {hashlib.sha256(page.content).hexdigest() for page in pages.values()}
    assert {stored[f"/items/{item}/reports"]["items"][0]["sha256"] for item in (1, 2)} <= downloaded

    # A new report reads every kind of stored result.
    job = api.post("/analyses/1/reports").json()
    old_site.run_jobs()
    assert api.get(f"/items/1/jobs/{job['id']}").json()["state"] == "done"
