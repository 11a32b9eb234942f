"""The commands' times as an SVG: a line of dots for each converter, a dot for each model."""

from __future__ import annotations

import math
import statistics

from converters import OURS, PEERS
from real_models import EMPTY_NODE
from summary import Rows, usages

_WIDTH, _LEFT, _RIGHT, _TOP, _LINE = 760, 210, 40, 56, 44
_TITLE = "Time of the whole command: a dot for each model, a bar at the median"


def svg(rows: Rows) -> str:
    names = [OURS, *(peer.name for peer in PEERS), EMPTY_NODE]
    times = {name: [row[name]["seconds"] for row in usages(rows, name).values()] for name in names}
    times = {name: values for name, values in times.items() if values}
    powers = [math.log10(value) for values in times.values() for value in values]
    low, high = math.floor(min(powers, default=-2)), math.floor(max(powers, default=0)) + 1
    bottom = _TOP + _LINE * len(times)

    def x_of(seconds: float) -> int:
        return round(_LEFT + (math.log10(seconds) - low) / (high - low) * (_WIDTH - _LEFT - _RIGHT))

    def text(x: int, y: int, words: str, anchor: str = "middle") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'

    parts = [f"<title>{_TITLE}</title>", '<rect width="100%" height="100%" fill="#fff"/>']
    parts.append(text(16, 26, _TITLE, "start"))
    for seconds in (10.0**power for power in range(low, high + 1)):
        parts.append(f'<path d="M{x_of(seconds)} {_TOP - 12}V{bottom}" stroke="#ddd"/>')
        parts.append(text(x_of(seconds), bottom + 18, f"{seconds:g} s"))
    for index, (name, values) in enumerate(times.items()):
        y = _TOP + _LINE * index + _LINE // 2
        median = statistics.median(values)
        dots = "".join(f'<circle cx="{x_of(value)}" cy="{y}" r="4"/>' for value in values)
        parts += [
            text(16, y + 4, f"{name} ({len(values)} models)", "start"),
            f'<g fill="{"#0969da" if name == OURS else "#6e7781"}" fill-opacity=".4">{dots}</g>',
            f'<path d="M{x_of(median)} {y - 9}v18" stroke="#000" stroke-width="2"/>',
            text(x_of(median), y - 13, f"{median * 1e3:,.0f} ms"),
        ]
    size = f'width="{_WIDTH}" height="{bottom + 32}" viewBox="0 0 {_WIDTH} {bottom + 32}"'
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    )
    return "\n".join([opening, *parts, "</svg>", ""])
