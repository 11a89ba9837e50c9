"""Choosing, for each SSV, the values of its best and worst rows."""

from functools import cache
from typing import Protocol

import numpy as np

from igate.screening.rows import Rows
from igate.screening.target import set_aside


class Picker(Protocol):
    sides: tuple[str | None, ...]
    """The kinds of worst row: "high" and "low" for an on-target goal, otherwise just one."""
    runs: int

    def pick(self, values: np.ndarray, out: np.ndarray) -> None:
        """Fill `out`, of shape (1 + sides, group size, runs), with BOB and each WOW that can be picked."""


def picker_for(rows: Rows) -> Picker:
    if rows.question.categorical:
        return Draws(rows)
    return Ends(rows) if rows.aim is None else AroundAim(rows)


class Ends:
    """The first and the last rows by score."""

    sides: tuple[str | None, ...] = (None,)
    runs = 1

    def __init__(self, rows: Rows) -> None:
        self.size = rows.question.group_size
        score = rows.score if rows.grades is None else _within_grades(rows, rows.score)
        self.best_first = _descending(score, rows)

    def pick(self, values: np.ndarray, out: np.ndarray) -> None:
        bob = _first_known(values, self.best_first, self.size)
        wow = _first_known(values, self.best_first[::-1], self.size)
        if len(bob) == self.size and not set(bob.tolist()) & set(wow.tolist()):
            out[0, :, 0], out[1, :, 0] = values[bob], values[wow]


class AroundAim:
    """The rows closest to the aim, those furthest above it and those furthest below."""

    sides: tuple[str | None, ...] = ("high", "low")
    runs = 1

    def __init__(self, rows: Rows) -> None:
        self.size = rows.question.group_size
        miss = rows.target - rows.aim
        closeness = rows.score
        if rows.grades is not None:
            closeness = _within_grades(rows, closeness)
        self.best_first = _descending(closeness, rows)
        worst_first = self.best_first[::-1]
        self.worst_first = [worst_first[sign * miss[worst_first] > 0] for sign in (1, -1)]

    def pick(self, values: np.ndarray, out: np.ndarray) -> None:
        bob = _first_known(values, self.best_first, self.size)
        for side, queue in enumerate(self.worst_first, 1):
            wow = _first_known(values, queue, self.size)
            if len(wow) == self.size and not set(bob.tolist()) & set(wow.tolist()):
                out[0, :, 0], out[side, :, 0] = values[bob], values[wow]


class Draws:
    """Random rows of the best and of the worst category, afresh for each run."""

    sides: tuple[str | None, ...] = (None,)

    def __init__(self, rows: Rows) -> None:
        self.size, self.runs = rows.question.group_size, rows.question.runs
        self.members = [np.flatnonzero(rows.target == 1), np.flatnonzero(rows.target == 0)]
        self.uniforms = np.random.default_rng([rows.question.seed, 1]).random((2, self.size, self.runs))
        self._places = cache(self._draw)

    def pick(self, values: np.ndarray, out: np.ndarray) -> None:
        for group, members in enumerate(self.members):
            known = values[members]
            known = known[known == known]
            if len(known) >= self.size:
                out[group] = known[self._places(group, len(known))]

    def _draw(self, group: int, among: int) -> np.ndarray:
        """For each run, different places among `among`, by Floyd's algorithm."""
        tops = np.arange(among - self.size, among)
        places = (self.uniforms[group] * (tops + 1)[:, None]).astype(np.intp)
        for step in range(1, self.size):
            places[step, (places[:step] == places[step]).any(axis=0)] = tops[step]
        return places


def _descending(score: np.ndarray, rows: Rows) -> np.ndarray:
    """Row indices without the target's outliers, the best first. Ties fall in a seeded random order."""
    order = np.random.default_rng([rows.question.seed, 1]).permutation(len(rows))
    order = order[~set_aside(rows)[order]]
    return order[np.argsort(-score[order], kind="stable")]


def _within_grades(rows: Rows, score: np.ndarray) -> np.ndarray:
    """Scores on a common scale, so that no grade supplies the extremes by its level or spread alone."""
    common, usual = np.zeros(len(rows)), ~set_aside(rows)
    for members in rows.grade_members:
        kept = score[members[usual[members]]]
        if kept.std() > 0:
            common[members] = (score[members] - kept.mean()) / kept.std()
    return common


def _first_known(values: np.ndarray, queue: np.ndarray, size: int) -> np.ndarray:
    """The first `size` rows in the queue that have a value. It reads little further than it must."""
    depth = 4 * size
    while True:
        head = queue[:depth]
        found = head[~np.isnan(values[head])]
        if len(found) >= size or depth >= len(queue):
            return found[:size]
        depth *= 8
