"""Past a limit, the refusal comes before the memory is spent. Each file is tried under a cap on memory."""

import gzip
import io
import subprocess
import sys
import zipfile

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from igate.tables import limits

# The cap is what the loaded libraries take, and 300 MB more.
CAPPED = """
import resource, sys, igate, igate.tables, pyarrow.parquet, psutil
cap = psutil.Process().memory_info().data + 300_000_000
resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
for path in sys.argv[1:]:
    try:
        print(igate.read(path).frame.shape)
    except igate.InputError as error:
        print(error)
"""


def too_large(file):
    file.truncate(limits.MAX_BYTES + 1)


def gzip_of(piece, repeats):
    return lambda file: file.write(gzip.compress(piece) * repeats)


def zip_bomb(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("a.csv", "a,b\n")
        archive.getinfo("a.csv").file_size = 5 * limits.MAX_BYTES


def far_corner(file):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)


def repeated_cells(file):
    small = io.BytesIO()
    pd.DataFrame({"a": [1]}).to_excel(small, engine="odf", index=False)
    with zipfile.ZipFile(small) as source, zipfile.ZipFile(file, "w") as archive:
        for name in source.namelist():
            content = source.read(name).replace(
                b"<table:table-row", b'<table:table-row table:number-rows-repeated="99000000"'
            )
            archive.writestr(name, content)


def long_parquet(file):
    pq.write_table(pa.table({"a": pa.nulls(limits.MAX_ROWS + 1, pa.int8())}), file)


FILES = {
    "file": (too_large, "larger than the limit of 1,000 MB"),
    "gzip of one line": (gzip_of(bytes(10**6), 5000), "line longer than the limit"),
    "gzip of rows": (gzip_of(b"1,2\n" * 250_000, 5000), "limit of 10,000,000 rows"),
    "gzip of long rows": (gzip_of((b"1" * 999 + b"\n") * 1000, 5000), "Unpacked, the file is larger"),
    "columns": (gzip_of((b"1," * 30_000 + b"\n") * 20, 700), "limit of 20,000 columns"),
    "a few too many columns": (
        lambda file: file.write((b"1," * 20_000 + b"1\n") * 3),
        "limit of 20,000 columns",
    ),
    "cells": (
        lambda file: file.write((b"1," * 5000 + b"\n") * 30 + b"\n" * 10**6),
        "limit of 300,000,000 cells",
    ),
    "zip": (zip_bomb, "Unpacked, the file is larger"),
    "xlsx": (far_corner, "1,048,576 rows and 16,384 columns"),
    "ods": (repeated_cells, "limit of 25,000,000 cells"),
    "parquet": (long_parquet, "limit of 10,000,000 rows"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_each_file_past_a_limit_is_refused_in_little_memory(tmp_path):
    for name, (write, _) in FILES.items():
        with (tmp_path / name).open("wb") as file:
            write(file)
    done = subprocess.run(
        [sys.executable, "-c", CAPPED, *FILES], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    for (name, (_, cause)), message in zip(FILES.items(), done.stdout.splitlines(), strict=True):
        assert cause in message, name
