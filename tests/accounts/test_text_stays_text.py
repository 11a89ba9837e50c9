"""Markup and formulas in names, cells, file names and comments, followed to every page and download."""

import csv
import io
import re
from html.parser import HTMLParser
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import openpyxl
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.accounts.finished import MARKUP, Finished, marked


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.links, self.text, self.inline_scripts = [], "", 0
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        named = dict(attributes)
        self.links += [named.get("href", "")] if tag == "a" else []
        self.inline_scripts += (
            tag == "script" and "src" not in named and named.get("type") != "application/json"
        )

    def handle_data(self, data):
        self.text += data


def crawl(client, starts):
    """Every answer that links lead to, but only one order of each list."""
    waiting, seen = list(starts), set()
    while waiting:
        url = urlsplit(waiting.pop())
        key = (url.path, dict(parse_qsl(url.query)).get("name"))
        if key not in seen and url.netloc in ("", "testserver"):
            seen.add(key)
            answer = client.get(url.geturl())
            assert answer.status_code == 200, url.geturl()
            yield answer
            if "text/html" in answer.headers["content-type"]:
                waiting += [urljoin(str(answer.url), link) for link in Parsed(answer.text).links]


def check_page(answer):
    page = Parsed(answer.text)
    assert not {"/injected", "injected"} & set(page.links) and not page.inline_scripts
    # Neither run as a template, nor escaped twice.
    assert ">49<" not in page.text and not re.search(r"&(lt|#34|#39);", re.sub(r'{"data":.*', "", page.text))
    return MARKUP in page.text


def check_pdf(answer):
    pages = PdfReader(io.BytesIO(answer.content)).pages
    assert not [note for page in pages for note in page.annotations or () if "/A" in note.get_object()]
    return MARKUP.replace(" ", "") in "".join("".join(page.extract_text().split()) for page in pages)


def check_workbook(answer):
    book = openpyxl.load_workbook(io.BytesIO(answer.content))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    return {marked("Heat"), marked("Comment")} <= {cell.value for cell in cells}


def check_csv(answer):
    cells = [cell for row in csv.reader(io.StringIO(answer.content.decode("utf-8-sig"))) for cell in row]
    # An uploaded file is given back byte for byte.
    if not re.search("/original$|/files/", answer.url.path):
        assert not [cell for cell in cells if cell.startswith("=")]
    return any(MARKUP in cell for cell in cells)


CHECKS = {"html": check_page, "pdf": check_pdf, "sheet": check_workbook, "csv": check_csv}


def test_in_every_page_and_download(site):
    finished = Finished(site)
    finished.analysis()
    finished.analysis(
        documents=["report"], target=marked("Result"), best=marked("pass"), outcomes=[marked("Yield")]
    )
    finished.fit()
    shown = {kind: [] for kind in CHECKS}
    for answer in crawl(site.client(), ["/", "/search?q=injected", f"/search?{urlencode({'q': MARKUP})}"]):
        kind = re.split("[/.]", answer.headers["content-type"].partition(";")[0])[-1]
        if kind in CHECKS:
            shown[kind].append(CHECKS[kind](answer))
        if kind not in ("html", "json"):
            assert re.fullmatch(
                r"""attachment; filename="[\w .()-]+"; filename\*=UTF-8''[\w.%~-]+""",
                answer.headers["content-disposition"],
            )
    # The text must have been there, or the checks above would prove nothing.
    assert sum(shown["html"]) >= 40 and sum(shown["csv"]) >= 5
    assert (shown["pdf"], shown["sheet"]) == ([True] * 4, [True])


def test_in_charts(site, page):
    finished = Finished(site)
    analysis, fit = f"/analyses/{finished.analysis(documents=())}", f"/networks/{finished.fit(report=False)}"
    suspects = [f"{analysis}/suspect?{urlencode({'name': marked(name)})}" for name in ("Heat", "Machine")]
    drawn = ""
    for path in (
        *suspects,
        *(f"{analysis}/{step}" for step in ("data", "question", "validate", "validate/check", "follow-up")),
        fit,
    ):
        page.goto(path)
        page.evaluate("document.querySelectorAll('main details').forEach(fold => fold.open = true)")
        expect(page.locator(".chart:visible:not(:has(.main-svg))")).to_have_count(0)
        assert page.locator(".chart a, a[href='/injected']").count() == 0, path
        drawn += " ".join(page.locator(".chart text").all_text_contents())
    assert "=Heat<a href" in drawn and "=A<a href" in drawn
