import pytest
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher

from igate.workflow import passwords


@pytest.fixture(autouse=True)
def _quick_hashes(request, monkeypatch):
    """A real hash takes a fifth of a second, on purpose."""
    if "real_cost" not in request.node.name:
        quick = PasswordHash([Argon2Hasher(time_cost=1, memory_cost=8, parallelism=1)])
        monkeypatch.setattr(passwords, "_HASHER", quick)
        passwords._decoy.cache_clear()
