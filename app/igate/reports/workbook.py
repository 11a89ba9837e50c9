"""All results and comments as an Excel workbook. Numbers stay numbers, and text stays text."""

from collections.abc import Iterator, Sequence

from igate import __version__
from igate.reports.analysis import AnalysisReport
from igate.reports.handover import Handover
from igate.reports.spreadsheet import Sheet, workbook_bytes
from igate.screening.results import Suspect
from igate.screening.validation import Check, Validation
from igate.screening.window import Limit, Window
from igate.words.question import exclusions, goal, settings
from igate.words.window import Wording

Row = Sequence[object]
_LIMIT = ("Variable", "Unit", "At least", "At most", "Levels", "Lag (rows)")
_CHECK = ("Rows", "Coverage", "Result", "Gain", "Gain, low (95%)", "Gain, high (95%)", "Verdict")


def workbook(report: AnalysisReport) -> bytes:
    handover = report.handover
    window, validation = handover.advice.window, handover.advice.validation
    sheets = [Sheet("Summary", ("What", "Value"), _summary(report)), _ssvs(report), _comments(report)]
    if window:
        sheets += _window(window, handover.words)
    if validation:
        sheets += _validation(validation, handover.words)
    if handover.looks:
        sheets.append(_looks(handover))
    return workbook_bytes([*sheets, _columns(report)])


def _summary(report: AnalysisReport) -> Iterator[Row]:
    screening, handover = report.screening, report.handover
    question, words, advice = screening.question, handover.words, handover.advice
    yield from [
        ("Analysis", report.title),
        ("Goal", goal(question, report.units)),
        ("Finding", handover.headline),
    ]
    if advice.check:
        yield "Validation", words.finding(advice.check, handover.source)
    if handover.earnings:
        yield "Worth", f"{handover.earnings} ({handover.earnings_range})"
    if advice.trial:
        yield "Confirming trial", words.trial(advice.trial)
    yield "Gain", f"{words.gain_meaning} “Result” is the {words.measure}."
    yield from (("Caution", text) for text in (*handover.cautions, *report.cautions))
    yield from report.people
    yield from [("Made (UTC)", report.created), ("iGATE version", __version__)]
    yield from [("Data", report.receipt.source.name), ("SHA-256", report.sha256)]
    yield "Rows", screening.split.sentence
    yield from settings(question)
    yield from (("Left out", text) for text in exclusions(question, screening.left_out, report.units))
    yield from (("Note", text) for text in (*report.receipt.notes, *screening.notes))


def _ssvs(report: AnalysisReport) -> Sheet:
    rows = [_ssv(report, suspect) for suspect in report.screening.ssvs]
    return Sheet("SSVs", list(rows[0]), (list(row.values()) for row in rows))


def _ssv(report: AnalysisReport, suspect: Suspect) -> dict[str, object]:
    review, reviewed = report.review(suspect), report.as_reviewed(suspect)
    good, bad = (band or (None, None) for band in (reviewed.good_band, reviewed.bad_band))
    return {
        "Variable": suspect.name,
        "Unit": report.units.get(suspect.name),
        "Evidence": suspect.label,
        "Review": None if review.state == "open" else review.state,
        "Discarded as": review.reason or None,
        "Good from": good[0],
        "Good to": good[1],
        "Bad from": bad[0],
        "Bad to": bad[1],
        "Bands from": "an expert" if review.moved else suspect.bands_from,
        "Good levels": ", ".join(suspect.good_levels) or None,
        "Bad levels": ", ".join(suspect.bad_levels) or None,
        "p": suspect.p,
        "q": suspect.q,
        "Shape": suspect.evidence.shape,
        "Lag (rows)": suspect.lag,
        "Count": suspect.count,
        "Retained": suspect.retained,
        "Share of runs": suspect.share,
        "Wilcoxon p": suspect.wilcoxon_p,
        "Holm p": suspect.holm_p,
        "Group": suspect.group,
        "Probable outcome": suspect.probable_outcome,
        "Why": suspect.reason,
    }


def _comments(report: AnalysisReport) -> Sheet:
    threads = [(None, report.comments), *((name, review.remarks) for name, review in report.reviews.items())]
    rows = (
        (name, remark.time, remark.author, remark.action or "commented", remark.text or None)
        for name, remarks in threads
        for remark in remarks
    )
    return Sheet("Comments", ("Variable", "When (UTC)", "Who", "Did", "Text"), rows)


def _window(window: Window, words: Wording) -> list[Sheet]:
    figures = ("Screening rows inside it", "Inside all so far", "Gain added", "Gain so far")
    steps = ((*_limit(s.limit, words), s.coverage_alone, s.coverage, s.added, s.gain) for s in window.steps)
    options = ((option.coverage, option.gain, words.rules(option.limits)) for option in window.trade_off)
    return [
        Sheet("Draft window" if window.draft else "Window", (*_LIMIT, *figures), steps),
        Sheet("Trade-off", ("Coverage of screening rows", "Gain", "Limits"), options),
    ]


def _validation(validation: Validation, words: Wording) -> list[Sheet]:
    shifts = (
        (shift.name, shift.shifted, words.shift(shift), shift.before, shift.after, shift.size, shift.missing)
        for shift in validation.shifts
    )
    compared = ("Variable", "Shifted", "How", "Before", "After", "Standard deviations", "Share missing")
    sheets = [
        Sheet("Validation", ("Checked", *_LIMIT, *_CHECK), _checks(validation, words)),
        Sheet("Shifts", compared, shifts),
    ]
    if validation.grades:
        mix = ((share.grade, share.before, share.after) for share in validation.grades)
        sheets.append(Sheet("Grade mix", ("Grade", "Screening rows", "Unseen rows"), mix))
    return sheets


def _checks(validation: Validation, words: Wording) -> Iterator[Row]:
    checks: list[tuple[str, Limit | None, Check | None]] = [("Window", None, validation.window)]
    checks += [("Limit", *pair) for pair in zip(validation.limits, validation.limit_checks, strict=True)]
    for band in validation.bands:
        checks += [("Good band", band.bands.good, band.good), ("Bad band", band.bands.bad, band.bad)]
    checks += [("All good bands", None, validation.all_good), ("All bad bands", None, validation.all_bad)]
    for what, limit, check in checks:
        if check:
            figures = (
                check.rows,
                check.coverage,
                check.mean,
                check.gain,
                check.low,
                check.high,
                check.verdict,
            )
            yield what, *(_limit(limit, words) if limit else [None] * len(_LIMIT)), *figures


def _looks(handover: Handover) -> Sheet:
    rows = (
        (look.time, look.author, look.source, handover.words.rules(look.limits), look.verdict)
        for look in handover.looks
    )
    return Sheet("Looks", ("When (UTC)", "Who", "Rows", "Limits", "Verdict"), rows)


def _columns(report: AnalysisReport) -> Sheet:
    rows = ((c.name, c.kind, c.unit, c.missing, c.min, c.max, c.stuck) for c in report.receipt.columns)
    return Sheet("Columns", ("Column", "Kind", "Unit", "Missing", "Least", "Greatest", "Stuck"), rows)


def _limit(limit: Limit, words: Wording) -> Row:
    levels = ", ".join(limit.levels or ()) or None
    return limit.name, words.units.get(limit.name), limit.low, limit.high, levels, limit.lag
