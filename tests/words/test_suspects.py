from dataclasses import replace

import numpy as np
import pandas as pd

import igate
from igate.examples.plants import blast_furnace
from igate.words import suspects as say
from tests.screening.classic_support import plant, screened, shuffled


def test_the_sentence_says_how_many_of_the_best_and_worst_rows_ran_where():
    temperature = [401, 402, 403, 404, 405, 406, 411, 412, 410, 413, 414, 415, 416, 417, 418, 419]
    frame = shuffled(pd.DataFrame({"oven": temperature, "y": np.arange(16)}))
    screening = screened(frame, "low", holdout=0)
    assert say.sentence(screening.suspect("oven"), screening.question, {"oven": "°C"}) == (
        "6 of the 8 best rows ran low, at 401 to 406 °C; 7 of the 8 worst rows ran high, at 413 to 419 °C."
    )


def test_a_grade_at_another_level_is_given_its_own_band():
    frame = plant(600).assign(grade=np.resize(["A", "B", "A"], 600))
    frame.loc[frame["grade"] == "B", "driver"] += 100
    screening = screened(frame, by="grade")
    said = " ".join(say.remarks(screening.suspect("driver"), screening.question, {}))
    assert "The bands are for “A”. The good band is 101." in said


def test_rounding_never_makes_two_bands_overlap():
    suspect = replace(
        screened(plant()).suspect("driver"), good_band=(549.57, 550.59), bad_band=(542.5, 549.56)
    )
    assert (say.good_range(suspect, {}), say.bad_range(suspect, {})) == (
        "549.57 to 550.59",
        "542.5 to 549.56",
    )


def test_a_good_end_run_of_one_row_gives_way_to_the_band_from_all_rows():
    screening = igate.screen(blast_furnace(), "Fuel rate", "low").screening
    suspect = screening.suspect("Hot blast temperature")
    assert suspect.good_band[0] == suspect.good_band[1] and suspect.bands_doubtful
    assert "is best when it runs at 1,161 to 1,219" in say.sentence(suspect, screening.question, {})
