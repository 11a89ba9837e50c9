"""Work on a few columns at a time, so that they stay in the processor's cache, and on several cores."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from igate.progress import Progress, silent

T = TypeVar("T")

_CELLS = 400_000
_THREADS = min(4, os.cpu_count() or 1)


_libraries = cache(ThreadpoolController)


def own_threads_only() -> AbstractContextManager[object]:
    """The products in a block are small: BLAS's threads would only fight those of the blocks."""
    return _libraries().limit(limits=1, user_api="blas")


def in_blocks(
    work: Callable[[np.ndarray], T],
    columns: np.ndarray,
    rows: int,
    progress: Progress = silent,
    message: str = "",
) -> Iterator[T]:
    """The results of `work` on consecutive parts of `columns`, in order."""
    size = max(1, _CELLS // rows)
    blocks = [columns[start : start + size] for start in range(0, len(columns), size)]
    if len(blocks) <= 1:
        yield from map(work, blocks)
        return
    # Once glibc has freed an array this large, it keeps smaller ones for reuse and spares their page faults.
    np.empty(30 << 20, np.uint8)
    pool = ThreadPoolExecutor(_THREADS)
    try:
        for done, result in enumerate(pool.map(work, blocks), 1):
            progress(done / len(blocks), message)
            yield result
    finally:
        pool.shutdown(cancel_futures=True)
