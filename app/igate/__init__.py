"""Guided analytics: which process variables drive quality, and sparse β-models for networks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from igate.errors import InputError

if TYPE_CHECKING:
    from igate.api.networks import fit_network
    from igate.api.screening import screen
    from igate.api.tables import join, read

__version__ = "0.1.0"
__all__ = ["InputError", "fit_network", "join", "read", "screen"]

# Loaded on first use, so that `igate --help` doesn't wait for pandas.
_HOMES = {"screen": "screening", "fit_network": "networks", "read": "tables", "join": "tables"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'igate' has no attribute {name!r}")
    return getattr(import_module(f"igate.api.{_HOMES[name]}"), name)
