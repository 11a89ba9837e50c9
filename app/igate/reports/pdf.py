"""Templates to PDF. WeasyPrint loads only here, so all else works where its system libraries are missing."""

import contextlib
import gc
import io
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from igate.errors import InputError
from igate.reports.templating import environment


def load_printer() -> ModuleType:
    """WeasyPrint, or a message that says what to install. Call it first to fail before long work."""
    try:
        # On failure it prints advice, which would spoil a command's JSON.
        with contextlib.redirect_stdout(io.StringIO()):
            import weasyprint
    except OSError as error:
        raise InputError(
            "PDFs need the Pango library, which is not installed on this machine. On Debian or Ubuntu, run: "
            "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 fonts-inter"
        ) from error
    return weasyprint


def render_pdf(template: str, **context: Any) -> bytes:
    weasyprint = load_printer()
    # A report is self-contained: nothing in it may make the server read a file or an address.
    fetcher = weasyprint.urls.URLFetcher(allowed_protocols={"data"}, fail_on_errors=True)
    html = environment.get_template(template).render(context)
    with _collecting_rarely():
        return weasyprint.HTML(string=html, url_fetcher=fetcher).write_pdf()


@contextlib.contextmanager
def _collecting_rarely() -> Iterator[None]:
    """Layout makes millions of objects that live to its end, so looking for garbage is wasted time."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
