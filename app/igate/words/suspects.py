"""A suspect in plain words."""

from collections.abc import Mapping

from igate.names import quoted
from igate.screening.extremes.results import Band, Comparison
from igate.screening.question import Question
from igate.screening.results import Label, Screening, Suspect
from igate.words.numbers import UNKNOWN, counted, figure, p_value, percent, quantity, span

Units = Mapping[str, str]

LABEL_NAMES: dict[Label, str] = {
    "confirmed": "Confirmed",
    "trend-only": "Trend only",
    "extremes-only": "Extremes only",
    "none": "No sign",
    "untested": "Not tested",
}
LABEL_MEANINGS: dict[Label, str] = {
    "confirmed": "Goes with the target across all screening rows, even after allowing for drift. About 1 in "
    "20 of these may be chance. It shows a link, not a cause: an expert decides.",
    "trend-only": "Goes with the target only if time is ignored. Any two things that drift over the same "
    "weeks can look this way, so the data can't tell whether it matters.",
    "extremes-only": "Differs between the few best and worst rows, with no support in the others. Most of "
    "these are chance.",
    "none": "No sign of a link with the target.",
    "untested": "Could not be tested: it is constant, has too few values, or is an identifier.",
}
_GRADES_NAMED = 6


def headline(screening: Screening) -> str:
    confirmed, total = len(screening.labelled("confirmed")), len(screening.ssvs)
    return (
        f"{f'{confirmed:,}' if confirmed else 'None'} of {counted(total, 'variable')} "
        f"{'are' if confirmed > 1 else 'is'} confirmed as going with “{screening.question.target}”."
    )


def chance(screening: Screening) -> str:
    """How many SSVs the count would retain if none mattered. Empty if another test retains."""
    question = screening.question
    if screening.chance is None:
        return ""
    level = (
        f"With {question.group_size} rows against {question.group_size}, an unrelated variable reaches a "
        f"count of {question.min_count} or more by chance in {percent(screening.chance)} of comparisons"
    )
    if question.categorical:
        return f"{level}. To be retained it must do so in at least half of the {question.runs} runs."
    if question.aim is not None:
        return f"{level}. Each variable has two, against the rows above the aim and those below it."
    compared = sum(suspect.comparison is not None for suspect in screening.ssvs)
    expected = figure(compared * screening.chance, 2)
    return f"{level}: about {expected} of the {compared:,} compared here, and more if the data drifts."


def good_range(suspect: Suspect, units: Units) -> str:
    return ", ".join(suspect.good_levels) or _apart(
        suspect.good_band, suspect.bad_band, units.get(suspect.name)
    )


def bad_range(suspect: Suspect, units: Units) -> str:
    return ", ".join(suspect.bad_levels) or _apart(
        suspect.bad_band, suspect.good_band, units.get(suspect.name)
    )


def count(suspect: Suspect) -> str:
    return UNKNOWN if suspect.count is None else figure(round(suspect.count, 1))


def statistics(suspect: Suspect, question: Question) -> str:
    """The figures behind the words, on one line."""
    parts = []
    if comparison := suspect.comparison:
        parts.append(f"{'Median count' if question.categorical else 'Count'} {count(suspect)}")
        if comparison.share is not None:
            parts.append(f"passed in {percent(comparison.share)} of runs")
        parts.append(f"Wilcoxon p {p_value(comparison.wilcoxon_p)}")
        if comparison.welch_p is not None:
            parts.append(f"Welch p {p_value(comparison.welch_p)}")
        parts.append(f"Holm p {p_value(comparison.holm_p)}")
    if suspect.q is not None:
        parts.append(f"all-rows q {p_value(suspect.q)}")
    line = " · ".join(parts)
    return line[:1].upper() + line[1:]


def sentence(suspect: Suspect, question: Question, units: Units) -> str:
    """What the data shows, in the terms that an operator would use."""
    unit, evidence = units.get(suspect.name), suspect.evidence
    if suspect.good_levels or suspect.bad_levels:
        best = [f"best with {quoted(suspect.good_levels, 'or')}"] if suspect.good_levels else []
        worst = [f"worst with {quoted(suspect.bad_levels, 'or')}"] if suspect.bad_levels else []
        return f"“{question.target}” was {' and '.join(best + worst)}."
    if suspect.bands_from == "end-runs" and suspect.comparison and not suspect.bands_doubtful:
        return _end_runs(suspect.comparison, question, unit)
    if suspect.label == "confirmed" and (good := evidence.good_band):
        poor = [_apart(band, good, unit) for band in (evidence.bad_band, evidence.other_bad_band) if band]
        otherwise = f", and worst at {' or '.join(poor)}" if poor else ""
        where = _apart(good, evidence.bad_band, unit)
        return f"“{question.target}” is best when it runs at {where}{otherwise}."
    if suspect.comparison and not suspect.retained:
        return "It doesn't set the best rows apart from the worst."
    return LABEL_MEANINGS[suspect.label].partition(". ")[0].rstrip(".") + "."


def remarks(suspect: Suspect, question: Question, units: Units) -> list[str]:
    """What an expert should know before acting on it, beyond the reason for its label."""
    unit, said = units.get(suspect.name), []
    if suspect.bands_doubtful:
        said.append(
            f"Its good band comes from just {2 * question.group_size} rows, which are a poor guide here. "
            f"All rows put it at {span(suspect.evidence.good_band, unit)}."
        )
    if suspect.group and suspect.group != suspect.name:
        said.append(f"It is nearly a duplicate of “{suspect.group}”.")
    return said + _grade_bands(suspect, unit)


def _apart(band: Band | None, other: Band | None, unit: str | None) -> str:
    """A band, with more digits where rounding could make it seem to reach into the other."""
    if band and other and None not in (*band, *other) and band[0] < band[1]:
        gap = max(other[0] - band[1], band[0] - other[1])
        if 0 < gap < min((band[1] - band[0]) / 100, max(map(abs, band)) / 1000):
            return f"{figure(band[0], 7)} to {quantity(band[1], unit, 7)}"
    return span(band, unit)


def _end_runs(comparison: Comparison, question: Question, unit: str | None) -> str:
    good, bad = comparison.good_band, comparison.bad_band
    assert good and bad
    if question.categorical:
        worst = f"“{question.worst}”" if question.worst else "The other"
        good_rows = f"“{question.best}” rows stood out at {span(good, unit)}."
        return f"{good_rows} {worst} rows stood out at {span(bad, unit)}."
    best, worst = "best rows", "worst rows"
    if comparison.side:
        best = "rows closest to the aim"
        worst = f"rows furthest {'above' if comparison.side == 'high' else 'below'} it"
    first = _run(comparison.bob, good, good[0] < bad[0], best, unit)
    return f"{first[0].upper()}{first[1:]}; {_run(comparison.wow, bad, bad[0] < good[0], worst, unit)}."


def _run(values: tuple[float, ...], band: tuple[float, float], low: bool, rows: str, unit: str | None) -> str:
    inside = sum(band[0] <= value <= band[1] for value in values)
    where = f"{'low' if low else 'high'}, at {span(band, unit)}"
    if inside == len(values):
        return f"the {len(values)} {rows} all ran {where}"
    return f"{inside} of the {len(values)} {rows} ran {where}"


def _grade_bands(suspect: Suspect, unit: str | None) -> list[str]:
    """Only where the band that is shown wouldn't serve every grade."""
    usual, others = _shifted_bands(suspect) if suspect.bands_from == "end-runs" else _own_bands(suspect)
    if usual is None:
        return []
    bands = [f"{span(band, unit)} for “{grade}”" for grade, band in others[:_GRADES_NAMED]]
    return [f"The bands are for “{usual}”." + (f" The good band is {'; '.join(bands)}." if bands else "")]


def _shifted_bands(suspect: Suspect) -> tuple[str | None, list[tuple[str, Band]]]:
    comparison = suspect.comparison
    if not (comparison and comparison.good_band and comparison.grade_shifts):
        return None, []
    low, high = comparison.good_band
    values = comparison.bob + comparison.wow
    noticeable = (max(values) - min(values)) / 10
    apart = [(grade, (low + by, high + by)) for grade, by in comparison.grade_shifts if abs(by) > noticeable]
    return comparison.grade_shifts[0][0] if apart else None, apart


def _own_bands(suspect: Suspect) -> tuple[str | None, list[tuple[str, Band]]]:
    usual = suspect.evidence.bands_grade if suspect.bands_from else None
    return usual, [
        (g.grade, g.good_band) for g in suspect.evidence.grades if g.good_band and g.grade != usual
    ]
