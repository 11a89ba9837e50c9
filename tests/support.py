"""Helpers for tests of every feature."""

import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared(path):
    """A file of public data that is kept beside the checkout. The test is skipped without it."""
    if not (SHARED / path).exists():
        pytest.skip(f"../shared/{path} is absent: that public data is not part of the repository")
    return SHARED / path


def run_igate(*arguments, **options):
    """Run the real command, and return the finished process."""
    command = [sys.executable, "-m", "igate", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)
