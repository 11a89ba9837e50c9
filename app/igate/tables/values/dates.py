"""The days that one written date can mean."""

import datetime
import re
import unicodedata

from igate.tables.options import DATE_ORDERS

# English, German, French, Spanish, Italian, Portuguese and Dutch, without accents.
_MONTH_NAMES = (
    "january januar janner janvier enero gennaio janeiro januari",
    "february februar fevrier febrero febbraio fevereiro februari",
    "march marz maerz mrz mars marzo marco maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august aout agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember decembre diciembre dicembre dezembro",
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES, 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
}
_WEEKDAY = re.compile(
    r"^(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?"
    r"|mo|di|mi|do|fr|sa|so|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch"
    r"|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche)\b[.,]? *"
)
_FILLER = re.compile(r"(?<=\d)(?:st|nd|rd|th|er)\b| (?:of|de)(?= )|(?:t|_| at| um| à|[-,: ])+$|^'")
_NUMERIC = re.compile(r"(\d{1,4})([-/._ 年]) ?(\d\d?)(?:\2|月) ?(\d{1,4})[.日]?", re.ASCII)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)", re.ASCII)
_MONTH_ONLY = re.compile(r"((?:19|20)\d\d)-(\d\d)", re.ASCII)
_PIECES = re.compile(r"[0-9]+|[a-z]+|[^-/.,' ]")

Readings = tuple[datetime.date | None, ...]
"""The day under each of DATE_ORDERS, or None where there is no such day."""
_NO_DATE: Readings = (None,) * len(DATE_ORDERS)


def readings(text: str) -> Readings:
    if len(text) > 40:
        return _NO_DATE
    text = _FILLER.sub("", _WEEKDAY.sub("", text.strip().lower()))
    if found := _NUMERIC.fullmatch(text):
        first, second, third = found.group(1, 3, 4)
        if len(first) == 4:
            return _always(first, second, third)
        return _day(third, second, first), _day(third, first, second), _day(first, second, third)
    if found := _COMPACT.fullmatch(text):
        return _always(*found.groups())
    if found := _MONTH_ONLY.fullmatch(text):
        return _always(found[1], found[2], "1")
    return _with_month_name(text)


def _with_month_name(text: str) -> Readings:
    plain = "".join(
        letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter)
    )
    pieces = _PIECES.findall(plain)
    numbers = [piece for piece in pieces if piece.isascii() and piece.isdigit()]
    months = [str(_MONTHS[piece]) for piece in pieces if piece in _MONTHS]
    if len(months) != 1 or len(numbers) != len(pieces) - 1:
        return _NO_DATE
    if len(numbers) == 1 and len(numbers[0]) == 4:
        return _always(numbers[0], months[0], "1")
    if len(numbers) != 2:
        return _NO_DATE
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    return _always(year, months[0], day)


def _always(year: str, month: str, day: str) -> Readings:
    return (_day(year, month, day),) * len(DATE_ORDERS)


def _day(year: str, month: str, day: str) -> datetime.date | None:
    if len(year) not in (2, 4) or len(day) > 2 or len(month) > 2:
        return None
    # Two-digit years turn over where POSIX has them do: 69 is 1969 and 68 is 2068.
    number = int(year) if len(year) == 4 else int(year) + (1900 if int(year) > 68 else 2000)
    try:
        return datetime.date(number, int(month), int(day)) if 1700 < number < 2200 else None
    except ValueError:
        return None
