import pytest

from igate.examples.plants import EXAMPLES
from igate.screening.run import run
from igate.screening.study import prepare


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_the_known_causes_are_confirmed_and_little_else(example):
    frame = example.frame()
    screening = run(prepare(frame, example.question))
    confirmed = {suspect.name for suspect in screening.labelled("confirmed")}
    assert confirmed >= set(example.causes)
    assert len(confirmed - {*example.causes, "CO₂ emitted", "Hot blast temperature, backup"}) <= 1
    assert set(example.units) <= set(frame.columns)


def test_the_furnace_has_a_leaking_outcome_a_duplicate_and_a_dead_sensor():
    furnace = EXAMPLES["furnace"]
    screening = run(prepare(furnace.frame(), furnace.question))
    assert len(screening.ssvs) == 218
    assert [suspect.name for suspect in screening.ssvs if suspect.probable_outcome] == ["CO₂ emitted"]
    blast, backup = (screening.suspect(f"Hot blast temperature{end}") for end in ("", ", backup"))
    assert blast.group == backup.group is not None
    assert screening.suspect("Scrubber bypass position").label == "untested"
