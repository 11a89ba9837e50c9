"""Reading a stored screening: its result, its rows and its suspects' charts."""

import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd
from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from igate.errors import InputError
from igate.screening.profile import Profile, profile
from igate.screening.results import Screening, Suspect
from igate.screening.run import single_runs
from igate.screening.study import Study, rebuild
from igate.store.analyses import Finding, Run
from igate.workflow import datasets
from igate.workflow.access import Access

SCREENING = TypeAdapter(Screening)
PROFILE = TypeAdapter(Profile)


def current(db: Session, item_id: int) -> Run | None:
    return db.scalar(select(Run).where(Run.item_id == item_id).order_by(Run.id.desc()).limit(1))


def require_current(access: Access) -> Run:
    run = current(access.db, access.item.id)
    if run is None:
        raise InputError("Nothing has been screened yet. Ask the question first.")
    return run


def outdated(db: Session, run: Run) -> bool:
    """Whether the data has been corrected or replaced since the run."""
    dataset = datasets.current(db, run.item_id, "data")
    return dataset is not None and dataset.id != run.dataset_id


def screening_of(run: Run) -> Screening:
    return _parsed(run.screening)


@lru_cache(maxsize=16)
def _parsed(text: str) -> Screening:
    return SCREENING.validate_json(text)


def load_study(db: Session, run: Run, names: Iterable[str] = ()) -> Study:
    """The run's rows, with these SSVs only."""
    question = screening_of(run).question
    table = datasets.load(db, run.dataset, list(dict.fromkeys([*question.columns, *names])))
    return rebuild(table.frame, question)


def profiles(db: Session, run: Run, suspects: Iterable[Suspect]) -> dict[str, Profile]:
    """The run stored those of its strongest suspects. One for any other tested SSV is made now."""
    wanted = {suspect.name: suspect for suspect in suspects if suspect.label != "untested"}
    stored = select(Finding.name, Finding.profile).where(Finding.run_id == run.id, Finding.name.in_(wanted))
    found = {name: PROFILE.validate_json(text) for name, text in db.execute(stored) if text}
    if missing := [name for name in wanted if name not in found]:
        study = load_study(db, run, missing)
        found |= {name: profile(study, wanted[name]) for name in missing}
    return found


def single_runs_of(db: Session, run: Run) -> pd.DataFrame:
    """The draws behind the medians of a categorical target, made again from the run's seed."""
    ssvs = screening_of(run).ssvs
    return single_runs(load_study(db, run, [suspect.name for suspect in ssvs if suspect.comparison]), ssvs)


def pack_rows(positions: np.ndarray, length: int) -> bytes:
    mask = np.zeros(length, bool)
    mask[positions] = True
    return zlib.compress(np.packbits(mask).tobytes())


def screened_rows(run: Run, length: int) -> np.ndarray:
    """A mask over the rows of the run's dataset."""
    return np.unpackbits(np.frombuffer(zlib.decompress(run.screened), np.uint8), count=length).astype(bool)


def tag_of(name: str) -> str:
    """Exports differ in a name's capitals and spaces. Postgres can index only short text."""
    return " ".join(name.split()).casefold()[:500]
