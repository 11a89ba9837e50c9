"""A network fit as a PDF and as CSV tables. The result page shows the same parts."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field, fields
from datetime import UTC, datetime
from typing import Any, Literal

from igate.charts import networks as charts
from igate.networks.diagnosis import Diagnosis
from igate.networks.results import NODE_COLUMNS, Coefficient
from igate.networks.study import NetworkFit
from igate.reports.pdf import render_pdf
from igate.reports.spreadsheet import csv_bytes
from igate.words import network_checks, networks

_HUBS_PRINTED = 15
CsvTable = Literal["coefficients", "nodes"]


@dataclass(frozen=True)
class Remark:
    author: str
    at: datetime
    text: str


@dataclass(frozen=True)
class NetworkReport:
    title: str
    fit: NetworkFit
    diagnosis: Diagnosis
    files: Sequence[tuple[str, str | None]] = ()
    """The name and SHA-256 of each file that was read."""
    author: str | None = None
    remarks: Sequence[Remark] = ()
    signed_off: str | None = None
    made: datetime = field(default_factory=lambda: datetime.now(UTC))


def view(fit: NetworkFit, diagnosis: Diagnosis, hubs: int) -> dict[str, Any]:
    """What the templates in `networks/parts.html` need, on a page or in print."""
    return {
        "fit": fit,
        "diagnosis": diagnosis,
        "effects": networks.effects(fit),
        "hubs": fit.ranked(hubs),
        "words": networks,
        "checking": network_checks,
        "charts": charts,
    }


def network_pdf(report: NetworkReport) -> bytes:
    return render_pdf(
        "reports/network.html", report=report, **view(report.fit, report.diagnosis, _HUBS_PRINTED)
    )


def network_csv(fit: NetworkFit, table: CsvTable) -> bytes:
    """The coefficients, or every node with an active parameter."""
    if table == "nodes":
        return csv_bytes(NODE_COLUMNS, ([node[name] for name in NODE_COLUMNS] for node in fit.ranked()))
    header = [
        *(column.name for column in fields(Coefficient)),
        "odds_ratio",
        "odds_ratio_low",
        "odds_ratio_high",
    ]
    return csv_bytes(
        header,
        (
            [*astuple(term), *map(networks.odds_ratio, (term.estimate, term.low, term.high))]
            for term in fit.terms
        ),
    )
