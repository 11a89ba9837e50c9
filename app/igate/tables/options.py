"""What a user can tell the reader, and the question that it asks when a file can be read in two ways."""

import codecs
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args

from igate.errors import InputError
from igate.names import quoted

Kind = Literal["number", "category", "time", "text"]
KINDS: tuple[Kind, ...] = get_args(Kind)
SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
DATE_ORDERS = ("day-first", "month-first", "year-first")
LAYOUTS = ("wide", "long")


@dataclass(frozen=True)
class ReadOptions:
    """Settings that overrule the reader. It works out from the file whatever is left as None."""

    member: str | None = None
    """The file to read from a zip archive."""
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    """A key of SEPARATORS, or any one character."""
    decimal: str | None = None
    """A key of DECIMALS, or the mark itself."""
    dates: str | None = None
    """One of DATE_ORDERS."""
    header_row: int | None = None
    """The row with the names, counted from 1 as in a spreadsheet. 0 means that there is none."""
    layout: str | None = None
    """With "long", rows of tag, time and value become a column per tag. With "wide" they never do."""
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """Column name to kind. A "text" column keeps its cells as they are written."""
    missing: tuple[str, ...] = ()
    """More numbers or words that mean missing, in every column."""
    keep_codes: bool = False
    """Keep numbers such as −9999 that look like codes for missing."""
    id_columns: int = 0
    """So many leading columns hold ids such as 007. They stay text, unless numbers lose nothing."""

    def __post_init__(self) -> None:
        _check("The decimal mark", self.decimal, [*DECIMALS, *DECIMALS.values()])
        _check("The order of dates", self.dates, DATE_ORDERS)
        _check("The layout", self.layout, LAYOUTS)
        for name, kind in self.kinds.items():
            _check(f"The type of “{name}”", kind, KINDS)
        mark = self.separator_mark
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(f"The separator must be {quoted(SEPARATORS, 'or')}, or one plain character.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header row is counted from 1. Give 0 for a file with no header.")
        if self.encoding is not None:
            try:
                codecs.lookup(self.encoding)
            except (LookupError, ValueError):
                raise InputError(
                    f"There is no encoding “{self.encoding}”. Examples are utf-8, cp1250 and shift_jis."
                ) from None

    @property
    def separator_mark(self) -> str | None:
        return {**SEPARATORS, "\\t": "\t"}.get(self.separator, self.separator) if self.separator else None

    @property
    def decimal_mark(self) -> str | None:
        return DECIMALS.get(self.decimal, self.decimal) if self.decimal else None


class AmbiguousFile(InputError):
    """The file can be read in more than one way. Setting `option` to a key of `choices` settles it."""

    def __init__(self, question: str, option: str, choices: Mapping[str, str]) -> None:
        super().__init__(question, option, dict(choices))
        self.question = question
        self.option = option
        self.choices = dict(choices)
        """Each value that the option can take, with what it means for this file."""

    def __str__(self) -> str:
        return self.advice("{option}={value!r}")

    def advice(self, setting: str) -> str:
        """The question and its answers. `setting` says how one is given, such as "--{option} {value}"."""
        answers = [
            setting.format(option=self.option, value=value) + (f" ({meaning})" if meaning != value else "")
            for value, meaning in self.choices.items()
        ]
        return f"{self.question} Give {' or '.join(answers)}."


def _check(what: str, value: str | None, allowed: tuple[str, ...] | list[str]) -> None:
    if value is not None and value not in allowed:
        raise InputError(f"{what} must be {quoted(allowed, 'or')}, not “{value}”.")
