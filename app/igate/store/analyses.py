"""An analysis: its question, each screening run, and the experts' judgement. Only a draft is ever changed."""

from datetime import datetime

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from igate.store.base import Base, Created, Id, ItemId, Json, UserId
from igate.store.datasets import Dataset
from igate.store.items import Item
from igate.store.people import User


class Draft(Base):
    """The question that one person is working on, kept so that a reload or a failed run loses nothing."""

    __tablename__ = "drafts"

    item_id: Mapped[ItemId] = mapped_column(primary_key=True)
    author_id: Mapped[UserId] = mapped_column(primary_key=True)
    question: Mapped[Json]
    saved_at: Mapped[datetime]


class Run(Base):
    __tablename__ = "runs"

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    dataset_id: Mapped[int] = mapped_column(ForeignKey("datasets.id", ondelete="CASCADE"), index=True)
    author_id: Mapped[UserId]
    created_at: Mapped[Created]
    version: Mapped[str]
    # A hash of the target, its direction and the data. A verdict holds for every run with the same basis.
    basis: Mapped[str]
    # The target and its direction, in words.
    goal: Mapped[str]
    screening: Mapped[str] = mapped_column(deferred=True)
    units: Mapped[Json] = mapped_column(deferred=True)
    # One bit for each row of the dataset, set if it was screened; compressed.
    screened: Mapped[bytes] = mapped_column(deferred=True)
    # How many of the held-out rows an earlier run had screened.
    rescreened: Mapped[int]

    item: Mapped[Item] = relationship()
    dataset: Mapped[Dataset] = relationship()
    author: Mapped[User] = relationship()


class Finding(Base):
    """An SSV of a run: searchable by name and, for a suspect, with the data of its charts."""

    __tablename__ = "findings"

    id: Mapped[Id]
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    # The name as tags are matched across analyses.
    tag: Mapped[str] = mapped_column(index=True)
    label: Mapped[str]
    profile: Mapped[str | None] = mapped_column(deferred=True)

    run: Mapped[Run] = relationship()


class _Judgement(Base):
    __abstract__ = True

    id: Mapped[Id]
    item_id: Mapped[ItemId]
    run_id: Mapped[int] = mapped_column(ForeignKey("runs.id", ondelete="CASCADE"), index=True)
    name: Mapped[str]
    author_id: Mapped[UserId]
    created_at: Mapped[Created]


class Verdict(_Judgement):
    __tablename__ = "verdicts"

    tag: Mapped[str] = mapped_column(index=True)
    # "keep", "discard" or "withdraw".
    decision: Mapped[str]
    reason: Mapped[str]
    note: Mapped[str]
    # Given by the owner, who had seen every verdict before it.
    settles: Mapped[bool]

    run: Mapped[Run] = relationship(lazy="selectin")
    author: Mapped[User] = relationship(lazy="selectin")
    item: Mapped[Item] = relationship()


class BandEdit(_Judgement):
    __tablename__ = "band_edits"

    # None puts the computed bands back.
    bands: Mapped[Json] = mapped_column(nullable=True)

    run: Mapped[Run] = relationship(lazy="selectin")
    author: Mapped[User] = relationship(lazy="selectin")
