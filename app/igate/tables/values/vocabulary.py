"""The words that exports use for "no value", and the units that they use. Patterns suit both re and RE2."""

import re

BLANKS = ("", "NA", "NaN", "nan", "NULL", "null", "<NA>", "NaT")
"""How programs write a number or a time that is absent."""

_ALWAYS = (
    r"#(?:n/?[advb]|div/0!|value!|ref!|name\?|num!|null!|spill!|calc!|wert!|bezug!|zahl!|valeur!|error!?|#+)"
    r"|(?-i:NA|NaT|<NA>)|err:\d+|n/a|n\.a\.?|\\n|\(null\)|\(blank\)|-?nan|null|\?+"
    r"|bad (?:input|data|value|quality|total|narg)|i/o timeout"
    r"|(?:calc|comm|scan) (?:fail(?:ed|ure)?|off|timeout)"
    r"|no (?:data|result|sample|value|good data.*|events found.*)|pt created|intf shut|not connect(?:ed)?"
    r"|arc off-line|tag not found|\[-\d+\] .*"
)
_AMONG_NUMBERS = (
    r"[-–—.*_/x]+|na|nil|none|n\.?d\.?|n\.?m\.?|missing|empty|bad|error|err|fault|fail(?:ed)?|invalid|unknown"
    r"|undefined|pending|offline|shutdown|configure|timeout|out of (?:serv(?:ice)?|range)"
    r"|(?:over|under) ?(?:range|flow)|unit down|equip fail|[+-]?inf(?:inity)?|[+-]?∞|-?1\.#\w+"
)
MISSING = re.compile(f"(?i)^(?:{_ALWAYS})$")
"""Missing in any column."""
STATUS = re.compile(f"(?i)^(?:{_ALWAYS}|{_AMONG_NUMBERS})$")
"""Missing among numbers or dates. Among words, "Bad" or "None" may be a real level."""

FOOTER = re.compile(
    r"(?i)\W*(?:end of|\d+ (?:rows?|records?)|generated|exported|printed|created|report"
    r"|notes?\b|source\b|page \d)"
)

_UNIT = (
    r"%|‰|[°º] ?[CFK]?|℃|(?i:deg ?[CF]?|degrees?|celsius|fahrenheit|kelvin|percent|pct|ppm|ppb|rpm|psi[ga]?"
    r"|m?bar[ga]?|millibars?|volts?|amps?|sec(?:onds?)?|min(?:utes?)?|hours?|hrs?|days?|tons?|tonnes?|lbs?|gpm"
    r"|met(?:er|re)s?|wt ?%|vol ?%|%rh)|[kMGh]?Pa|[kMG]?Wh?|[kM]?J|k?N|Nm|[mk]?V|m?A|k?Hz|[mµμk]?g|[mµμnck]?m"
    r"|N?m[23²³]|m?[lL]|[mµμ]?s|[µμm]S|mol|kcal|cP|cSt|mPa[·. ]?s|NTU|°Bx|°?Brix|dB|[thdKCF]"
)
UNIT = f"(?:{_UNIT})(?:/(?:{_UNIT}))*"
_UNIT_CELL = re.compile(rf"{UNIT}|[\w°%]{{1,8}}/\w{{1,8}}|\[.*\]|\(.*\)|(?i:units?|einheit)")


def is_unit(cell: str) -> bool:
    return len(cell) < 30 and not MISSING.match(cell) and bool(_UNIT_CELL.fullmatch(cell))
