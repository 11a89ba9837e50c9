"""Numbers that are not measurements: codes for missing, and sensors that stand still."""

from collections.abc import Collection

import numpy as np

_NINES = [float("9" * whole + tail) for whole in range(3, 11) for tail in ("", ".9", ".99", ".999", ".9999")]
_CERTAIN = {-code for code in _NINES} | {-999.25, -32768.0, -32767.0, -2147483648.0, -2147483647.0}
"""Hardly ever a true reading."""
_LIKELY = {*_NINES, 32767.0, 65535.0, 2147483647.0, 4294967295.0, -99.0, -99.9, -99.99, -200.0}
_LIKELY |= {sign * code for sign in (1, -1) for code in (888.8, 8888.0, 6999.0, 7999.0, 3276.7, 3276.8)}
_LIKELY |= {-88.8, -273.15, -777.0, -888.0, -998.0, -7777.0, -9998.0, -88888.0}
"""Could as well be a set point or a true extreme."""
# Many systems keep single precision, in which −999.9 is −999.900024.
_CERTAIN |= {float(np.float32(code)) for code in _CERTAIN}
_KNOWN = _CERTAIN | _LIKELY | {float(np.float32(code)) for code in _LIKELY}
_HUGE = 1e20
_FEWEST_STUCK = 30


def may_hold_codes(low: float, high: float) -> bool:
    return low in _KNOWN or high in _KNOWN or max(-low, high) >= _HUGE


def find_codes(values: np.ndarray, elsewhere: Collection[float] = ()) -> list[float]:
    """The usual codes that stand far off from the column's other values.

    Less distance is asked of a code that other columns of the table use, given in `elsewhere`.
    """
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    suspect = np.isin(distinct, list(_KNOWN)) | (np.abs(distinct) >= _HUGE)
    real = distinct[~suspect]
    if np.count_nonzero(np.abs(distinct) >= _HUGE) > (8 if len(real) > 8 else 3):
        return []  # A quantity that is truly so large.
    if not len(real):
        return [code for code in distinct.tolist() if _is_certain(code) or code in elsewhere]
    pairs = zip(distinct[suspect].tolist(), counts[suspect].tolist(), strict=True)
    return [code for code, count in pairs if _stands_off(code, count, real, code in elsewhere)]


def code_name(code: float) -> str:
    return f"{code:.15g}"


def stuck(values: np.ndarray) -> str | None:
    """Says where a column never changes, or where one that changes on most rows stands still for long."""
    same = values[1:] == values[:-1]
    repeats = np.count_nonzero(same)
    shortest = max(_FEWEST_STUCK, min(len(values) // 20, 500))
    if repeats < shortest - 1:
        return None
    edges = np.flatnonzero(np.diff(same, prepend=False, append=False))
    starts, lengths = edges[::2], edges[1::2] - edges[::2] + 1
    start, length = starts[np.argmax(lengths)], lengths.max()
    moving = np.count_nonzero(~np.isnan(values)) - lengths[lengths >= shortest].sum()
    if (
        length < shortest
        or moving < shortest
        or repeats - (lengths[lengths >= shortest] - 1).sum() > moving / 2
    ):
        return None
    return f"stays at {code_name(values[start])} in rows {start + 1:,} to {start + length:,}"


def _is_certain(code: float) -> bool:
    return code in _CERTAIN or abs(code) >= _HUGE


def _stands_off(code: float, count: int, real: np.ndarray, seen_elsewhere: bool) -> bool:
    low, high = real[0], real[-1]
    gap, width = max(low - code, code - high), high - low
    if abs(code) >= _HUGE:
        return bool(max(-low, high) < abs(code) / 1e6)
    # A value close to the others in size, such as 999 beside 1010 to 1012, is no code however tight they are.
    if gap < 0.2 * abs(code):
        return False
    trusted = _is_certain(code) or seen_elsewhere
    if len(real) < 6 and not trusted:
        return bool(abs(code) > 50 * max(-low, high))  # Otherwise it is one of a few set points.
    if code < 0 and low > code / 10:
        return True  # The quantity is never negative, noise aside.
    if _is_certain(code) and count >= 3:
        return True
    return bool(gap > (0.5 if trusted or count >= 3 else 3) * width)
