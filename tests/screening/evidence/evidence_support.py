import numpy as np
import pandas as pd

from benchmarks.plants import autoregressive, names
from igate.screening.evidence import weigh
from igate.screening.question import Question
from igate.screening.study import prepare
from igate.screening.telling import telling_rows


def weighed(frame, **question):
    goal = {} if {"good", "best"} & set(question) else {"good": "high"}
    study = prepare(frame.reset_index(drop=True), Question("y", **{"holdout": 0, **goal, **question}))
    tested = [name for name in study.ssvs if name not in study.untested]
    return weigh(telling_rows(study.screening.compared(), tested)[0], tested, study.question.max_lag)


def confirmed(evidence):
    return {name for name, item in evidence.items() if item.label == "confirmed"}


def unrelated(seed, rows=1000, ssvs=8, memory=0.6):
    """Autocorrelated series x000, x001, … and y, none of which has to do with another."""
    lines = autoregressive(np.random.default_rng(seed), np.full(ssvs + 1, memory), rows)
    return pd.DataFrame(lines.T, columns=[*names(ssvs), "y"])
