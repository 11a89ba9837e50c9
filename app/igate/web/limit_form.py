"""The window's limits as a form: one dial for each variable that may have one."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from igate.screening.window import Limit
from igate.screening.window.gauges import Gauge
from igate.web.forms import number, typed
from igate.workflow.windows import Standing

_SPARE_DIALS = 40


@dataclass(frozen=True)
class Dial:
    """What is typed for one variable."""

    gauge: Gauge
    low: str = ""
    high: str = ""
    barred: frozenset[int] = frozenset()
    """The places of the levels that aren't allowed."""

    @property
    def key(self) -> str:
        """Names its fields. A name may be any text, and a place may change while the form is open."""
        return hashlib.sha256(self.gauge.name.encode()).hexdigest()[:10]

    @property
    def used(self) -> bool:
        return bool(self.low.strip() or self.high.strip() or self.barred)

    def limit(self) -> Limit:
        name, levels = self.gauge.name, self.gauge.levels
        if levels:
            return Limit(name, levels=tuple(v for place, v in enumerate(levels) if place not in self.barred))
        return Limit(
            name, number(self.low, f"The low end of “{name}”"), number(self.high, f"The high end of “{name}”")
        )


async def _fields(request: Request) -> dict[str, str]:
    form = await request.form()
    return {key: value for key, value in form.items() if isinstance(value, str)}


Typed = Annotated[dict[str, str], Depends(_fields)]


def dials_of(now: Standing) -> list[Dial]:
    """Those of the window's limits in their order, and then the other variables'."""
    by_name = {gauge.name: Dial(gauge) for gauge in now.search.gauges}
    used = [_set_to(by_name.pop(limit.name), limit) for limit in (now.window.limits if now.window else ())]
    return used + list(by_name.values())[:_SPARE_DIALS]


def read_dials(now: Standing, fields: dict[str, str]) -> list[Dial]:
    return [_read(dial, fields) for dial in dials_of(now)]


def limits_of(dials: Sequence[Dial]) -> list[Limit]:
    return [dial.limit() for dial in dials if dial.used]


def _set_to(dial: Dial, limit: Limit) -> Dial:
    barred = (place for place, level in enumerate(dial.gauge.levels) if level not in (limit.levels or ()))
    return Dial(dial.gauge, typed(limit.low), typed(limit.high), frozenset(barred))


def _read(dial: Dial, fields: dict[str, str]) -> Dial:
    key = dial.key
    if f"dial-{key}" not in fields:
        return Dial(dial.gauge)
    barred = (place for place in range(len(dial.gauge.levels)) if f"level-{key}-{place}" not in fields)
    return Dial(dial.gauge, fields.get(f"low-{key}", ""), fields.get(f"high-{key}", ""), frozenset(barred))
