"""Steps that several tests of accounts take."""

import re

from sqlalchemy import select

from igate.store.base import Base

PASSWORD = "correct horse battery"


def copied(answer):
    """The link or token that a page shows once."""
    return re.search(r'id="to-copy" value="([^"]+)"', answer.text)[1]


def accept(site, link, name="Expert", password=PASSWORD, **more):
    """Open a one-time link in a new browser, and return that browser."""
    client = site.client(None)
    client.post(link, data={"name": name, "password": password, **more}, follow_redirects=False)
    return client


def with_password(site, name="owner"):
    link = copied(site.client("admin").post(f"/people/{site.user(name).id}/link"))
    return accept(site, link, name.title())


def sign_in(site, email="owner@example.com", password=PASSWORD, client=None, **more):
    form = {"email": email, "password": password, **more}
    return (client or site.client(None)).post("/sign-in", data=form, follow_redirects=False)


def who(client):
    """The address of whoever is signed in, or None."""
    return client.get("http://testserver/api/v1/me").json().get("email")


def everything_stored(site):
    with site.database.session() as db:
        return {table.name: db.execute(select(table)).all() for table in Base.metadata.sorted_tables}
