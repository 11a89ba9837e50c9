"""Public networks, against the answers of an independent dense solver."""

import json

import pytest

import igate
from tests.support import shared

LAWYERS = {"same": ["status", "gender", "office", "practice", "law_school"], "diff": ["years", "age"]}
TRADE = ["log_distance", "common_border", "common_language", "colonial_ties", "trade_agreement"]
CASES = {
    "lawyers-mutual": ("lawyers", "nodes", LAWYERS | {"mutual": True}),
    "lawyers-directed": ("lawyers", "nodes", LAWYERS | {"directed": True}),
    "trade": ("trade", "pairs", {"pair": TRADE}),
    "enron": ("enron", "nodes", {}),
}


@pytest.mark.parametrize("case", CASES)
def test_matches_the_reference(case):
    expected = json.loads(shared("reference/networks.json").read_text())[case]
    name, table, options = CASES[case]
    files = {kind: shared(f"data/networks/{name}-{kind}.csv") for kind in ("edges", table)}
    found = igate.fit_network(**files, **options).to_dict()
    assert [found[key] for key in ("nodes", "edges", "active")] == [
        expected[key] for key in ("nodes", "edges", "active")
    ]
    assert found["penalty"] == pytest.approx(expected["penalty"], rel=1e-5)
    assert found["bic"] == pytest.approx(expected["bic"], abs=0.002)
    assert list(found["coefficients"]) == list(expected["coefficients"])
    for term, figures in expected["coefficients"].items():
        assert {key: found["coefficients"][term][key] for key in figures} == pytest.approx(figures, abs=1e-4)
    largest = expected.get("largest_penalised_beta", {})
    assert {hub["node"]: hub["value"] for hub in found["hubs"][: len(largest)]} == pytest.approx(
        largest, abs=0.001
    )
