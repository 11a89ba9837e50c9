"""Checking, before long work, that its results can be written."""

import os
from collections.abc import Iterable
from pathlib import Path

from igate.errors import InputError


def check_outputs(
    outputs: Iterable[str | os.PathLike[str] | None], inputs: Iterable[object], pdf: bool
) -> None:
    """`inputs` may hold frames as well as paths. With `pdf`, the printer must be there too."""
    taken = {Path(path).resolve() for path in inputs if isinstance(path, str | os.PathLike)}
    for path in (Path(output) for output in outputs if output is not None):
        if path.resolve() in taken:
            raise InputError(
                f"Writing “{path}” would replace another file of this call. Choose another name."
            )
        if path.is_dir():
            raise InputError(f"“{path}” is a folder. Give the name of a file to write.")
        if not path.parent.is_dir():
            raise InputError(f"“{path}” can't be written: there is no folder “{path.parent}”.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"“{path}” can't be written: permission is denied.")
        taken.add(path.resolve())
    if pdf:
        from igate.reports.pdf import load_printer

        load_printer()
