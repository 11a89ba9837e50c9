"""Tasks that behave well and badly. Each saves one comment, so a test can count how often it finished."""

import os
import signal
import time
from pathlib import Path

from sqlalchemy.exc import OperationalError

from igate.errors import InputError
from igate.store.items import Comment
from igate.workflow.jobs import task


def _saving(context, text):
    comment = Comment(item_id=context.item_id, author_id=context.user_id, subject="", text=text)
    return lambda db: db.add(comment)


@task("test-say")
def say(context, *, text):
    print("A library's chatter")  # noqa: T201
    return _saving(context, text)


@task("test-wait")
def wait_for_file(context, *, path):
    """Reports its process id, so that a test can kill it."""
    context.progress(0.5, f"pid {os.getpid()}")
    while not Path(path).exists():
        time.sleep(0.01)
    return _saving(context, "waited")


@task("test-spin")
def spin(context):
    """One call into C that holds the interpreter's lock and never returns."""
    context.progress(0.5, f"pid {os.getpid()}")
    sum(range(10**18))


@task("test-hoard")
def hoard(context, *, megabytes):
    held = b"x" * (megabytes * 1024**2)
    time.sleep(30)
    return _saving(context, str(len(held)))


@task("test-die")
def die(context):
    os.kill(os.getpid(), signal.SIGKILL)


@task("test-crash")
def crash(context):
    os._exit(3)


@task("test-hiccup")
def lose_the_database_once(context, *, path):
    if not Path(path).exists():
        Path(path).touch()
        raise OperationalError("SELECT 1", None, OSError("server closed the connection"))
    return _saving(context, "recovered")


@task("test-raise")
def fail(context, *, how):
    raise {
        "input": InputError("The target is constant."),
        "memory": MemoryError(),
        "bug": KeyError("secret"),
    }[how]


@task("test-bad-save")
def fail_while_saving(context):
    def save(db):
        _saving(context, "half")(db)
        db.flush()
        raise InputError("The data has changed.")

    return save
