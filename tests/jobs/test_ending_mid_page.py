"""A job may end between any two of a page's queries. The page must still show its progress or its result."""

import itertools

import pytest
from sqlalchemy import event

from tests.fixtures.analysis import Analysis, small_plant


def uploading(site):
    files = {"file": ("plant.csv", small_plant(40).to_csv(index=False))}
    return f"/analyses/{site.api().post('/analyses', files=files).json()['id']}/data", "What was read"


def finding_the_window(site):
    url = Analysis(site, shared=False).screen().url
    site.api().post(f"{url}/window").raise_for_status()
    return f"{url}/validate", "Wider or tighter?"


@pytest.mark.parametrize("start", [uploading, finding_the_window])
def test_the_page_shows_the_progress_or_the_result(site, database, start):
    client, countdown = site.client(), 0

    @event.listens_for(database.engine, "before_cursor_execute")
    def end_the_job(*_):
        nonlocal countdown
        countdown -= 1
        if countdown == 0:
            site.run_jobs()

    for query in itertools.count(1):
        address, result = start(site)
        countdown = query
        text = client.get(address).text
        assert "<job-progress" in text or result in text, query
        if countdown > 0:
            break
