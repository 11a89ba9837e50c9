"""What the operating system knows about memory."""

from contextlib import suppress
from pathlib import Path

import psutil


def memory() -> int:
    """The bytes that this machine has, or this container may use."""
    total = psutil.virtual_memory().total
    with suppress(OSError, ValueError):
        return min(total, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return total


def kills_for_memory() -> int:
    """How many processes Linux has killed to free memory. Their exit status looks like any other kill."""
    with suppress(OSError, KeyError):
        return int(dict(line.split() for line in Path("/proc/vmstat").read_text().splitlines())["oom_kill"])
    return 0
