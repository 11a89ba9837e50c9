"""The Data step, without a browser."""

import io
import json

import pandas as pd
import pytest

from igate.examples.plants import EXAMPLES
from igate.tables import read_table
from igate.workflow import datasets, items

PLANT = b"Time;Temp\n2024-03-13 10:00;410,5\n2024-03-13 11:00;-9999\n2024-03-13 12:00;398,5\n"
LAB = b"Taken,Si\n2024-03-13 10:30,0.4\n2024-03-13 12:00,0.5\n"


def start(site, content=PLANT, name="plant.csv", **options):
    made = site.api().post(
        "/analyses", files={"file": (name, content)}, data={"options": json.dumps(options)}
    )
    site.run_jobs()
    return made.json()["id"]


def data(site, item_id):
    site.run_jobs()
    return site.api().get(f"/analyses/{item_id}/data").json()


def address(dataset):
    return f"/items/{dataset['item_id']}/datasets/{dataset['id']}"


def frame(site, dataset):
    return pd.read_parquet(io.BytesIO(site.api().get(f"{address(dataset)}/table.parquet").content))


def test_an_upload_is_read_and_its_bytes_are_kept(site):
    dataset = data(site, start(site))
    assert dataset["receipt"]["columns"] == read_table(io.BytesIO(PLANT)).to_dict()["columns"]
    assert site.client().get(f"{address(dataset)}/original").content == PLANT
    assert site.api().get(f"{address(dataset)}/original").content == PLANT


@pytest.mark.parametrize(("content", "cause"), [(b"", "The file is empty"), (b"%PDF-1.7", "a PDF document")])
def test_what_is_no_table_is_refused_at_once_and_the_title_stays(site, content, cause):
    page = site.client().post("/analyses/new", files={"file": ("a.csv", content)}, data={"title": "March"})
    assert page.status_code == 422
    assert cause in page.text and 'value="March"' in page.text
    assert site.api().get("/analyses").json()["total"] == 0


def test_a_failed_replacement_leaves_the_data_in_use(site):
    item_id = start(site)
    site.client().post(f"/analyses/{item_id}/data", files={"file": ("new.csv", b"a,b\n")})
    assert data(site, item_id)["error"] == "The table is empty: it has a header but no rows of data."
    assert "Still in use: plant.csv" in site.client().get(f"/analyses/{item_id}/data").text


def test_a_question_is_answered_once(site):
    item_id = start(site, b"Day,x\n01/02/2024,1\n")
    asked = data(site, item_id)
    assert (asked["state"], asked["question"]["option"]) == ("question", "dates")
    answers = [
        site.api().post(f"{address(asked)}/answer", json={"choice": choice})
        for choice in ("x", "month-first", "day-first")
    ]
    assert [answer.status_code for answer in answers] == [422, 202, 409]
    assert data(site, item_id)["receipt"]["columns"][0]["min"] == "2024-01-02T00:00:00"


def test_one_click_keeps_the_codes_and_the_old_table_stays_as_it_was(site):
    before = data(site, item_id := start(site))
    site.client().post(f"{address(before)}/codes", data={"keep": "yes"})
    assert frame(site, data(site, item_id))["Temp"][1] == -9999
    assert frame(site, before)["Temp"].isna()[1]


def test_a_refused_correction_keeps_what_was_typed(site):
    dataset = data(site, start(site))
    page = site.client().post(
        f"{address(dataset)}/corrections", data={"header_row": "two", "kind:Temp": "text"}
    )
    assert page.status_code == 422
    assert 'value="two"' in page.text and 'name="kind:Temp" value="text" checked' in page.text


def test_signed_off_data_cannot_be_corrected(site):
    dataset = data(site, item_id := start(site))
    with site.access(item_id) as access:
        items.sign_off(access)
    assert site.api().post(f"{address(dataset)}/corrections", json={"keep_codes": True}).status_code == 409


def test_a_join_can_be_changed_and_undone(site):
    before, api = data(site, item_id := start(site)), site.api()
    api.post(f"/analyses/{item_id}/lab", files={"file": ("lab.csv", LAB)})
    site.run_jobs()
    for window, temperatures in (("3 h", [410.5, 404.5]), ("1 h", [410.5, 398.5])):
        assert api.post(f"/analyses/{item_id}/join", json={"window": window}).status_code == 202
        joined = data(site, item_id)
        assert frame(site, joined).drop(columns="Taken").to_dict("list") == {
            "Si": [0.4, 0.5],
            "Temp": temperatures,
        }
    assert joined["matching"]["matched"] == 2
    assert api.post(f"/analyses/{item_id}/join/{joined['id']}/undo").json()["receipt"] == before["receipt"]


def test_a_join_never_replaces_data_that_arrived_meanwhile(site):
    api, item_id = site.api(), start(site)
    api.post(f"/analyses/{item_id}/lab", files={"file": ("lab.csv", LAB)})
    site.run_jobs()
    api.post(f"/analyses/{item_id}/data", files={"file": ("april.csv", PLANT)})
    api.post(f"/analyses/{item_id}/join", json={})
    assert data(site, item_id)["filename"] == "april.csv"


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_example_downloads_as_a_file_that_gives_the_same_table(site, key):
    dataset = site.api().post(f"/analyses/examples/{key}").json()["dataset"]
    again = read_table(io.BytesIO(site.api().get(f"{address(dataset)}/original").content))
    with site.access(dataset["item_id"]) as access:
        stored = datasets.load(access.db, datasets.current(access.db, access.item.id, "data"))
    pd.testing.assert_frame_equal(again.frame, stored.frame, check_exact=True)
    assert again.units == stored.units


def test_the_page_of_a_very_wide_table_stays_light_and_finds_any_column(site):
    wide = ",".join(f"Tag {number}" for number in range(10_000)) + ("\n" + "1.5,," * 4999 + "2,3") * 3
    item_id = start(site, wide.encode())
    assert len(site.client().get(f"/analyses/{item_id}/data").content) < 100_000
    assert "Tag 9998" in site.client().get(f"/analyses/{item_id}/data?find=9998").text


def test_markup_in_a_file_stays_text(site):
    item_id = start(site, b"<i>t</i>,<b>x</b>\n<script>a</script>,1\n<script>a</script>,2\n", "<u>.csv")
    for path in (f"/analyses/{item_id}/data", f"{address(data(site, item_id))}/corrections"):
        text = site.client().get(path).text
        assert "&lt;b&gt;x" in text
        assert not any(markup in text for markup in ("<b>x", "<script>a", "<u>"))


def test_the_first_rows_show_no_rounding_noise(site):
    item_id = start(site, b"x,y\n11.600000000000001,1\n2.5,2\n")
    assert ">11.6</td>" in site.client().get(f"/analyses/{item_id}/data").text
