import re

import numpy as np
import pytest

import igate
from tests.screening.classic_support import dated, passes, plant

TABLE = dated(plant()).assign(
    result=passes(plant())["y"],
    flat=4.0,
    vast=lambda table: table.y * 1e300,
    blank=np.nan,
    rare=["odd", "usual", "odd"] + ["usual"] * 197,
)
CASES = [
    ({"good": None}, "Say what is good"),
    ({"best": "pass"}, "not both"),
    ({"worst": "fail"}, "goes with a best category"),
    ({"good": "up"}, "“high”, “low” or a number"),
    ({"good": float("nan")}, "“high”, “low” or a number"),
    ({"target": "drivr"}, "Did you mean “driver”"),
    ({"target": "flat"}, "is constant: it is 4 in every"),
    ({"target": "vast"}, "too large to compute with"),
    ({"target": "blank"}, "has no values"),
    ({"target": "when"}, "holds dates"),
    ({"target": "result"}, "Name the best (--best) of “fail” and “pass”"),
    ({"target": "result", "good": None, "best": "ok"}, "The choices are “fail” and “pass”"),
    ({"target": "result", "good": None, "best": "pass", "worst": "PASS"}, "both the best and the worst"),
    ({"target": "rare", "good": None, "best": "usual"}, "other than “usual” in 2 of the screening rows"),
    ({"time": "result"}, "neither dates nor numbers"),
    ({"time": "y"}, "both the target and the time"),
    ({"by": "driver"}, "too many for grades"),
    ({"exclude": "nothing"}, "no column “nothing”"),
    ({"holdout": 20}, "0.2 is 20%"),
    ({"holdout": float("nan")}, "The holdout must"),
    ({"holdout": 0.9, "group_size": 12}, "20 can be screened, and two groups of 12 need 24"),
    ({"group_size": 1}, "group size"),
    ({"group_size": 8.5}, "whole number"),
    ({"min_count": 17}, "from 2 to 16"),
    ({"test": "sign"}, "“count”, “wilcoxon” or “t”"),
    ({"seed": -1}, "seed"),
    ({"runs": 0}, "number of runs"),
    ({"max_lag": -1}, "delay"),
    ({"max_lag": 150}, "too long for 160 screening rows"),
    ({"only": "driver=50.."}, "200 are filtered out"),
    ({"only": "driver=2..1"}, "keeps nothing"),
    ({"only": "driver=a..b"}, "must be two numbers"),
    ({"only": "driver"}, "COL=LOW..HIGH"),
    ({"only": {"result": (0, 1)}}, "holds categories"),
    ({"skip": "3..9"}, "must be given in dates"),
    ({"skip": "2024-01-01..2024-01-09", "file_order": True}, "must be given in numbers"),
    ({"skip": "2024-02-01..2024-01-01"}, "ends before it starts"),
    ({"skip": "1/2/2024..3/2/2024"}, "written as 2024-03-31"),
    ({"skip": "2024-02-01"}, "START..END"),
    ({"min_coverage": 3}, "cover"),
    ({"value_per_unit": -5}, "above 0"),
    ({"validate": plant().drop(columns="y")}, "The second table lacks a column"),
    ({"validate": plant().assign(y="x")}, "“y” holds no numbers"),
    ({"report": "no/such/folder/report.pdf"}, "there is no folder"),
]


@pytest.mark.parametrize(("settings", "message"), CASES, ids=[message for _, message in CASES])
def test_a_bad_question_names_its_cause(settings, message):
    with pytest.raises(igate.InputError, match=re.escape(message)):
        igate.screen(TABLE, **({"target": "y", "good": "high"} | settings))


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE[:0], "no rows|empty"),
        (TABLE[:15], "Too few rows: 12 can be screened"),
        (TABLE[["y", "when"]], "no usable SSV: no column is left"),
        (TABLE[["y", "flat"]], "no usable SSV. “flat”: It is constant"),
    ],
)
def test_a_table_that_cannot_be_screened_names_its_cause(table, message):
    with pytest.raises(igate.InputError, match=message):
        igate.screen(table, "y", "high")


def test_delays_need_an_order_in_time():
    with pytest.raises(igate.InputError, match="sorted by its target"):
        igate.screen(plant().sort_values("y"), "y", "high", max_lag=2)
