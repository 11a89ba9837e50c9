"""The quality flags beside a historian's readings: which of them say that a reading can't be trusted."""

import re

from igate.tables.values.vocabulary import MISSING

_GOOD = re.compile(r"(?i)good.*|ok|valid|gut|normal|bon(?:ne)?")
_BAD = re.compile(r"(?i)bad.*|uncertain.*|questionable|invalid|suspect|error|schlecht|unsicher|mauvaise?")
_VERDICT = re.compile(
    r"(?i)pass\w*|fail(?:ed)?|n\.?ok|not ok|n?\.?i\.?o\.?|oo[st]|.*spec.*|.*(?:limit|alarm|warn).*|reject\w*"
    r"|(?:hi(?:gh)?|lo(?:w)?|[hl]){1,2}|[pf]"
)
"""These judge the product, not the reading. Without the failed samples there would be nothing to explain."""
_CODE = re.compile(r"-?\d{1,12}|0[xX][0-9a-fA-F]{1,8}", re.ASCII)
_YES, _NO = {"1", "true"}, {"0", "false"}


def is_flag(word: str) -> bool:
    return bool(_GOOD.fullmatch(word) or _BAD.fullmatch(word))


def bad_flags(found: list[str], name: str, mostly_unflagged: bool) -> list[str]:
    """`found` has the most frequent flag first, which is the good one among codes of no known convention."""
    flags = [flag for flag in found if not _VERDICT.fullmatch(flag)]
    if any(map(_GOOD.fullmatch, flags)):
        return [flag for flag in flags if not _GOOD.fullmatch(flag)]
    codes = {flag: int(flag, 16 if "x" in flag.lower() else 10) for flag in flags if _CODE.fullmatch(flag)}
    if 192 in codes.values():  # In OPC, 192 and up are good.
        return [flag for flag in flags if not 192 <= codes.get(flag, 0) < 256]
    if re.search("valid|good|questionable", name) and {flag.lower() for flag in flags} <= _YES | _NO:
        return [flag for flag in flags if flag.lower() in (_YES if "questionable" in name else _NO)]
    # Words such as "Approved" and "Released" say nothing against a result.
    return [
        flag
        for flag in flags
        if MISSING.match(flag)
        or _BAD.fullmatch(flag)
        or ((flag in codes or len(flag) < 3) and (mostly_unflagged or flag != found[0]))
    ]
