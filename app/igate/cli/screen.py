"""`igate screen`: which columns drive a target."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from igate.cli.output import JsonFlag, print_json, print_line, print_note, print_table, show_progress
from igate.cli.reading import read_file, reading_flags

if TYPE_CHECKING:
    from igate.api.analysis import Analysis
    from igate.screening.results import Suspect
    from igate.tables import ReadOptions

app = typer.Typer()


def _flag(takes: str, help_text: str) -> Any:
    return typer.Option(metavar=takes, help=help_text, show_default=False)


# The defaults are those of `igate.screen`: a flag that isn't given isn't passed on.
@app.command()
@reading_flags()
def screen(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table with one row for each product or period.")
    ],
    target: Annotated[str, _flag("COL", "The column to improve.")],
    good: Annotated[str | None, _flag("high|low|NUMBER", "The good end, or a value to aim at.")] = None,
    best: Annotated[str | None, _flag("LEVEL", "The best category of a categorical target.")] = None,
    worst: Annotated[str | None, _flag("LEVEL", "Its worst category. Default: all the others.")] = None,
    time: Annotated[str | None, _flag("COL", "Dates or numbers. Default: the only time column.")] = None,
    file_order: Annotated[bool, typer.Option("--file-order", help="Ignore time columns.")] = False,
    by: Annotated[str | None, _flag("COL", "Screen within grades or operating modes.")] = None,
    max_lag: Annotated[int | None, _flag("ROWS", "Search for delays up to this long.")] = None,
    exclude: Annotated[list[str] | None, _flag("COL", "A column that is no SSV. Repeatable.")] = None,
    outcome: Annotated[list[str] | None, _flag("COL", "Another outcome, not screened. Repeatable.")] = None,
    only: Annotated[
        list[str] | None, _flag("RULE", "Keep rows: COL=LOW..HIGH or COL=A,B. Repeatable.")
    ] = None,
    skip: Annotated[
        list[str] | None, _flag("START..END", "Leave out dates or row numbers. Repeatable.")
    ] = None,
    holdout: Annotated[float | None, _flag("FRACTION", "Rows kept for validation. Default: 0.2.")] = None,
    seed: Annotated[int | None, _flag("N", "For every random choice. Default: 0.")] = None,
    group_size: Annotated[int | None, _flag("N", "Best rows, and worst rows. Default: 8.")] = None,
    test: Annotated[str | None, _flag("count|wilcoxon|t", "What retains an SSV. Default: count.")] = None,
    min_count: Annotated[int | None, _flag("N", "The count that retains. Default: 6.")] = None,
    runs: Annotated[int | None, _flag("N", "Draws for a categorical target. Default: 50.")] = None,
    keep_target_outliers: Annotated[
        bool, typer.Option("--keep-target-outliers", help="Let them be among the best and worst rows.")
    ] = False,
    drop_ssv_outliers: Annotated[
        bool, typer.Option("--drop-ssv-outliers", help="Set aside each SSV's own outliers.")
    ] = False,
    validate: Annotated[
        Path | None, _flag("FILE", "Validate on this file, not on the held-out rows.")
    ] = None,
    max_limits: Annotated[int | None, _flag("N", "Most limits in the window. Default: 4.")] = None,
    min_coverage: Annotated[
        float | None, _flag("FRACTION", "Least share of rows in it. Default: 0.2.")
    ] = None,
    value_per_unit: Annotated[float | None, _flag("AMOUNT", "What one unit of gain earns on a row.")] = None,
    currency: Annotated[str | None, _flag("TEXT", "The currency of that amount.")] = None,
    report: Annotated[Path | None, _flag("OUT.pdf", "Write the report.")] = None,
    workbook: Annotated[Path | None, _flag("OUT.xlsx", "Write all results as a workbook.")] = None,
    single_runs: Annotated[Path | None, _flag("OUT.csv", "Write every draw's count, p and bands.")] = None,
    as_json: JsonFlag = False,
    *,
    reading: "ReadOptions",
) -> None:
    """Find which columns drive a target, and the ranges to hold them in."""
    given = {name: value for name, value in locals().items() if value is not None}
    analysis = _analyse(given.pop("file"), given.pop("reading"), given)
    for note in analysis.notes:
        print_note(note)
    if as_json:
        print_json(analysis.to_dict())
    else:
        _print_suspects(analysis)
    for path in filter(None, (report, workbook, single_runs)):
        print_note(f"Wrote {path}")


def _analyse(file: Path, reading: "ReadOptions", given: dict[str, Any]) -> "Analysis":
    from igate.api import screening
    from igate.api.outputs import check_outputs

    del given["as_json"]
    outputs = [given.get(name) for name in ("report", "workbook", "single_runs")]
    check_outputs(outputs, [file, given.get("validate")], pdf="report" in given)
    table = read_file(file, reading)
    if "validate" in given:
        given["validate"] = read_file(given["validate"], reading)
    return screening.screen(table, **given, progress=show_progress)


def _print_suspects(analysis: "Analysis") -> None:
    from igate.words import suspects as say
    from igate.words.window import describe

    screening, units = analysis.screening, analysis.table.units
    print_line(f"{say.headline(screening)} {screening.split.sentence}")
    if screening.flagged:
        print_line()
        print_table(
            ["SSV", "Evidence", "q", "Count", "Wilcoxon p", "Holm p", "Good", "Bad"],
            (_cells(suspect, units) for suspect in screening.flagged),
        )
    for lines in (
        _reasons(analysis),
        describe(analysis.advice, screening.question, units, analysis.validated_on),
    ):
        for line in ["", *lines]:
            print_line(line)


def _cells(suspect: "Suspect", units: dict[str, str]) -> list[str]:
    from igate.words import suspects as say
    from igate.words.numbers import p_value

    figures = [p_value(suspect.q), say.count(suspect), p_value(suspect.wilcoxon_p), p_value(suspect.holm_p)]
    return [
        suspect.name,
        suspect.label,
        *figures,
        say.good_range(suspect, units),
        say.bad_range(suspect, units),
    ]


def _reasons(analysis: "Analysis") -> list[str]:
    from igate.screening.results import LABELS
    from igate.words import suspects as say

    screening, lines = analysis.screening, []
    for label in LABELS:
        if suspects := screening.labelled(label):
            lines.append(f"{label} ({len(suspects):,}): {say.LABEL_MEANINGS[label]}")
        for suspect in suspects:
            said = say.remarks(suspect, screening.question, analysis.table.units) if suspect.flagged else []
            if label in ("confirmed", "untested") or suspect.evidence.change:
                lines.append(f"  {suspect.name}: {' '.join([suspect.reason, *said])}")
    return [*lines, say.chance(screening)] if screening.chance else lines
