"""What pages and reports show beyond the estimates. A plain fit computes none of it."""

from dataclasses import dataclass

from igate.networks.checks import FitChecks, check_fit
from igate.networks.drawing import Drawing, draw
from igate.networks.giant import GiantBias, giant_bias
from igate.networks.study import Study
from igate.progress import Progress, part, silent


@dataclass(frozen=True)
class Diagnosis:
    checks: FitChecks | None
    giant: GiantBias
    drawing: Drawing


def diagnose(study: Study, progress: Progress = silent) -> Diagnosis:
    checks = check_fit(
        study.network, study.covariates, study.fit.parameters(), progress=part(progress, 0, 0.5)
    )
    giant = giant_bias(study, part(progress, 0.5, 0.9))
    progress(0.9, "Drawing the network")
    return Diagnosis(checks, giant, draw(study))
