"""Small tables with a known driver, for the tests of rows, the classic steps and the report."""

import numpy as np
import pandas as pd

from igate.screening.question import Question
from igate.screening.run import run
from igate.screening.study import prepare


def plant(rows=200, seed=0, decoys=3):
    """`y` rises with `driver`. `result` fails where `y` is high."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        rng.normal(size=(rows, decoys + 1)), columns=["driver", *(f"decoy {n}" for n in range(decoys))]
    )
    frame["y"] = 2 * frame["driver"] + rng.normal(size=rows)
    return frame


def passes(frame):
    return frame.assign(y=np.where(frame["y"] > 1.5, "fail", "pass"))


def dated(frame, per_day=1):
    days = pd.date_range("2024-01-01", periods=len(frame))
    return frame.assign(when=days[np.arange(len(frame)) // per_day])


def shuffled(frame, seed=1):
    return frame.sample(frac=1, random_state=seed).reset_index(drop=True)


def study_of(frame, good="high", **settings):
    return prepare(frame, Question("y", None if "best" in settings else good, **settings))


def screened(frame, good="high", **settings):
    return run(study_of(frame, good, **settings))
