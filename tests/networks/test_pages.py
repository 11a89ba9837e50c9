"""Network fits on the server, through the pages and the HTTP API."""

import csv
import io
import re

import pandas as pd
import pytest
from pypdf import PdfReader

import igate
from igate.examples.networks import EXAMPLES

FIRM = EXAMPLES["firm"].graph()


def as_file(frame, name):
    return name, frame.to_csv(index=False).encode()


def created(site, **files):
    """The path of a network whose files have been read."""
    files = files or {"edges": as_file(FIRM.edges, "links.csv"), "nodes": as_file(FIRM.nodes, "staff.csv")}
    answer = site.api().post("/networks", files=files)
    assert answer.status_code == 201, answer.text
    site.run_jobs()
    site.share(answer.json()["item"]["id"])
    return answer.json()["item"]["url"]


def fitted(site, path, **form):
    answer = site.client().post(f"{path}/setup", data={"direction": "undirected", **form})
    assert answer.status_code == 200, answer.text
    site.run_jobs()
    return site.client().get(path)


def test_the_api_gives_what_python_gives(site):
    path, api = created(site), site.api()
    assert api.get(path).json()["outline"]["nodes"] == 240
    assert api.post(f"{path}/fits", json={"same": ["site"], "diff": ["years"]}).status_code == 202
    assert api.post(f"{path}/fits", json={}).status_code == 409
    site.run_jobs()
    (listed,) = api.get(f"{path}/fits").json()["items"]
    result = api.get(listed["url"]).json()
    fit = igate.fit_network(FIRM.edges, FIRM.nodes, same="site", diff="years")
    assert {key: result[key] for key in fit.to_dict()} == fit.to_dict()
    assert result["checks"]["checks"][0]["observed"] == fit.edges
    exported = pd.read_csv(io.BytesIO(api.get(f"{listed['url']}/coefficients.csv").content), index_col="name")
    pd.testing.assert_frame_equal(exported[fit.coefficients.columns], fit.coefficients)


def test_without_a_node_table_the_page_asks_how_many_nodes_there_are(site):
    path, client = created(site, edges=as_file(FIRM.edges, "links.csv")), site.client()
    assert "How many nodes are there in all?" in client.get(path).text
    refused = client.post(f"{path}/setup", data={"direction": "undirected", "penalty": "theory"})
    assert (refused.status_code, 'value="theory" list' in refused.text) == (422, True)
    assert "<strong>300</strong> <span>nodes" in fitted(site, path, node_count="300").text


def test_a_failed_fit_names_its_cause_keeps_the_form_and_leaves_no_result(site):
    nodes = FIRM.nodes.assign(town=FIRM.nodes["site"])
    path = created(site, edges=as_file(FIRM.edges, "links.csv"), nodes=as_file(nodes, "staff.csv"))
    page = fitted(site, path, same=["site", "town"])
    assert re.search(r'role="alert">[^<]*town', page.text)
    assert 'value="town" checked' in page.text
    assert site.api().get(f"{path}/fits").json()["total"] == 0


def test_a_cancelled_fit_saves_nothing(site):
    path, api = created(site), site.api()
    job = api.post(f"{path}/fits", json={}).json()
    assert "Fitting the model" in site.client().get(path).text
    api.post(f"/items/{job['item_id']}/jobs/{job['id']}/cancel")
    site.run_jobs()
    assert "Cancelled" in site.client().get(path).text
    assert api.get(f"{path}/fits").json()["total"] == 0


def test_a_wrong_node_table_is_named_and_can_be_replaced_or_removed(site):
    path = created(site, edges=as_file(FIRM.edges, "links.csv"), nodes=as_file(FIRM.nodes[1:], "staff.csv"))
    client = site.client()
    assert "“E-001”, missing from the node table" in client.get(path).text
    client.post(f"{path}/files", data={"role": "nodes"}, files={"file": as_file(FIRM.nodes, "all.csv")})
    site.run_jobs()
    assert client.get(f"{path}/files/nodes").content == as_file(FIRM.nodes, "")[1]
    first = fitted(site, path, same="site")
    client.post(f"{path}/files/nodes/remove")
    site.run_jobs()
    assert "The files were changed after this fit" in client.get(path).text
    assert "same site" in fitted(site, path, node_count="240").text
    assert "This is an earlier fit" in client.get(first.url).text


def test_a_level_that_looks_like_a_code_for_missing_can_be_kept(site):
    nodes = FIRM.nodes[["id"]].assign(room=[999, 1, 2, 3, 1, 2, 3, 1] * 30)
    path = created(site, edges=as_file(FIRM.edges, "links.csv"), nodes=as_file(nodes, "staff.csv"))
    assert site.api().get(path).json()["outline"]["attributes"][0]["missing"] == 30
    site.client().post(f"{path}/files/nodes/reading", data={"keep_codes": "yes", "separator": "comma"})
    site.run_jobs()
    assert site.api().get(path).json()["outline"]["attributes"][0]["levels"] == 4


def test_one_workbook_can_hold_both_tables(site):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        FIRM.edges.to_excel(writer, sheet_name="Links", index=False)
        FIRM.nodes.to_excel(writer, sheet_name="Staff", index=False)
    path = created(site, edges=("firm.xlsx", book.getvalue()), nodes=("firm.xlsx", book.getvalue()))
    assert "One question about firm.xlsx" in site.client().get(path).text
    site.client().post(f"{path}/files/edges/answer", data={"value": "Links"})
    site.run_jobs()
    assert site.api().get(path).json()["question"]["role"] == "nodes"
    site.api().patch(f"{path}/files/nodes", json={"sheet": "Staff"})
    site.run_jobs()
    assert site.api().get(path).json()["outline"]["arcs"] == len(FIRM.edges)


@pytest.mark.parametrize(
    "form", [{"model": "signed-beta"}, {"model": "erdos-renyi", "same": "team"}, {"penalty": "1"}]
)
def test_every_model_has_a_page(site, form):
    page = fitted(site, created(site), **form)
    assert "/fits/" in page.url.path
    assert "Where the model fits" in page.text


def test_markup_and_formulas_stay_text_in_the_page_the_pdf_and_the_csv(site):
    names = {"E-001": "=1+<b>x</b>"}
    nodes = FIRM.nodes.replace(names).rename(columns={"site": "<i>site</i>"}).replace("North", "<u>N")
    path = created(
        site, edges=as_file(FIRM.edges.replace(names), "<s>.csv"), nodes=as_file(nodes, "staff.csv")
    )
    page, client = fitted(site, path, same="<i>site</i>"), site.client()
    for text in (page.text, client.get(f"{path}/setup").text):
        assert not re.search("<b>x|<i>site|<u>N|<s>", text)
        assert "&lt;i&gt;site" in text
    rows = list(csv.reader(io.StringIO(client.get(f"{page.url}/nodes.csv").text)))
    assert "'=1+<b>x</b>" in [row[0] for row in rows]

    client.post(f"{path.replace('networks', 'items')}/comments", data={"text": "Ask <em>why</em>"})
    client.post(f"{page.url}/export")
    site.run_jobs()
    address = re.search(
        r'href="([^"]+)" download>Download<', site.client("viewer").get(f"{page.url}/export").text
    )[1]
    printed = " ".join(
        sheet.extract_text() for sheet in PdfReader(io.BytesIO(client.get(address).content)).pages
    )
    assert all(text in printed for text in ("<b>x</b>", "<i>site</i>", "Ask <em>why</em>"))


def test_a_fit_is_reached_only_through_its_own_network(site):
    fit_path = fitted(site, created(site)).url.path
    other = site.item("fit")
    assert site.client().get(f"{other.url}/fits/{fit_path.rsplit('/', 1)[1]}").status_code == 404
    assert site.client("stranger").get(fit_path).status_code == 404
    assert "Fit the model" not in site.client("viewer").get(fit_path.split("/fits")[0] + "/setup").text
