"""A large file is mapped and not loaded, which must never show in the table."""

import gzip
import mmap

import pandas as pd
import pytest

from igate import InputError
from igate.tables import ReadOptions, read_table
from igate.tables.formats import delimited, unpacking
from tests.tables.reading import cells, read
from tests.tables.test_formats import CSV, FRAME, saved, zipped
from tests.tables.test_layouts import EXPECTED, FORMS


@pytest.fixture
def mapped(tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "_WORTH_MAPPING", 0)
    monkeypatch.setattr(delimited, "_PIECE", 16)

    def read_mapped(content, **options):
        path = tmp_path / "table"
        path.write_bytes(content)
        return read_table(path, ReadOptions(**options))

    return read_mapped


def test_a_file_above_the_threshold_is_mapped(mapped, tmp_path):
    mapped(CSV)
    with (tmp_path / "table").open("rb") as file:
        assert isinstance(unpacking.unpack(file, None).data, mmap.mmap)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("form", FORMS)
def test_each_dialect_and_encoding(mapped, form, encoding):
    assert cells(mapped(FORMS[form].encode(encoding))) == EXPECTED


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CSV),
        zipped(**{"t.csv": CSV}),
        saved(FRAME.to_parquet),
        saved(lambda file: FRAME.to_excel(file, index=False, engine="openpyxl")),
        saved(lambda file: FRAME.to_excel(file, index=False, engine="odf")),
    ],
    ids=["gzip", "zip", "parquet", "xlsx", "ods"],
)
def test_each_format(mapped, content):
    table = mapped(content)
    pd.testing.assert_frame_equal(table.frame, read(CSV).frame)
    assert table.sha256 == read(content).sha256


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("letter", "é€")
def test_one_late_letter_decides_the_encoding_wherever_a_piece_ends(mapped, encoding, letter):
    for shift in range(16):
        last = "x" * shift + letter
        table = mapped(("n,name\n" + "1,plain\n" * 50 + f"2,{last}\n3,plain\n").encode(encoding))
        assert cells(table)["name"][-2:] == [last, "plain"]


def test_a_named_encoding_and_ids(mapped):
    table = mapped("from,to\n1,2\n2,3\n".encode("cp1250"), encoding="cp1250", id_columns=2)
    assert (
        cells(table) == cells(mapped(b"from,to\n1,2\n2,3\n", id_columns=2)) == {"from": [1, 2], "to": [2, 3]}
    )


def test_a_refusal_still_names_its_cause(mapped):
    with pytest.raises(InputError, match="Row 4 has 3 cells"):
        mapped(b"a,b\n1,2\n3,4\n5,6,7\n8,9\n")
