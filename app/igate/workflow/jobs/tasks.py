"""What a job can do: functions that compute, and then return the way to save the result."""

import pkgutil
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TypeVar

from sqlalchemy.orm import Session

from igate import workflow
from igate.errors import InputError
from igate.progress import Progress
from igate.store.people import User
from igate.workflow.access import Access, NotFound, open_item


@dataclass(frozen=True)
class Context:
    job_id: int
    item_id: int
    user_id: int
    session: Callable[[], AbstractContextManager[Session]]
    progress: Progress

    def access(self, db: Session) -> Access:
        """The hold that whoever asked for the job has on its item now."""
        try:
            return open_item(db, db.get_one(User, self.user_id), self.item_id)
        except NotFound:
            raise InputError(
                "Whoever started this work no longer has access here, so it was stopped."
            ) from None


Save = Callable[[Session], None]
Task = Callable[..., Save]
_T = TypeVar("_T", bound=Task)

_TASKS: dict[str, Task] = {}


def task(kind: str) -> Callable[[_T], _T]:
    """Mark `function(context, **params) -> Save` as a task. `kind` is stored, so it must never change.

    A task may be killed at any moment and started again, so it changes nothing but to stage blobs. What it
    returns runs at most once, in the transaction that marks the job done, and should be quick.
    """

    def register(function: _T) -> _T:
        if _TASKS.setdefault(kind, function) is not function:
            raise ValueError(f"Two tasks are called {kind!r}.")
        return function

    return register


def kind_of(function: Task) -> str:
    return {known: kind for kind, known in _TASKS.items()}[function]


def task_named(kind: str) -> Task:
    if kind not in _TASKS:
        load_tasks()
    return _TASKS[kind]


@cache
def load_tasks() -> None:
    for module in pkgutil.walk_packages(workflow.__path__, f"{workflow.__name__}."):
        if not module.name.startswith(f"{__package__}."):
            import_module(module.name)
