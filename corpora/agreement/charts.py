"""The heat map and the chart over time, as SVG."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime
from typing import Any

from corpora.agreement.tables import HEADINGS, LABELS, SPANS, period_name
from subjsite.charts import shortened, svg_of
from subjsite.tables import Data

PAIRED = {LABELS: "kappa", SPANS: "overlap_f1"}
TRACKED = {LABELS: ("krippendorff_alpha", "observed"), SPANS: ("overlap_f1", "exact_f1")}
INKS = ("#3451c6", "#a63e00")


def charts_of(report: Data) -> dict[str, Callable[[], bytes]]:
    """Those that the report has something for, by the name of the table that holds their numbers."""
    charts = {}
    for of in (LABELS, SPANS):
        if report[of] and report[of]["pairs"]:
            charts[f"{of}-pairs"] = _chart(_heat_map, report, of)
        if report[of] and report[of]["timeline"]["periods"]:
            charts[f"{of}-timeline"] = _chart(_over_time, report, of)
    return charts


def _chart(draw: Callable[[Any, Data, str], None], report: Data, of: str) -> Callable[[], bytes]:
    return lambda: svg_of(lambda axes: draw(axes, report, of))


def _heat_map(axes: Any, report: Data, of: str) -> None:
    from matplotlib import colormaps

    pairs = report[of]["pairs"]
    names = list(dict.fromkeys(pair[side] for pair in pairs for side in ("first", "second")))
    size = len(names) - 1
    axes.figure.set_size_inches(max(6, 1.5 + size * 0.5), max(3.9, 1.2 + size * 0.34))
    margin = max(0, 3 - size) / 9  # one pair alone would be a wall of colour
    axes.figure.get_layout_engine().set(rect=(margin, margin, 1 - 2 * margin, 1 - 2 * margin))
    for pair in pairs:
        x, y, value = names.index(pair["first"]), names.index(pair["second"]) - 1, pair[PAIRED[of]]["value"]
        colour = "#eee" if value is None else colormaps["Blues"](0.05 + 0.55 * max(value, 0))
        axes.bar(x, 1, width=1, bottom=y - 0.5, color=colour, edgecolor="white", linewidth=2)
        count = pair["items" if of == LABELS else "spans"]
        text = f"{'undefined' if value is None else f'{value:.2f}'}\nn = {count:,}"
        axes.text(x, y, text, ha="center", va="center", fontsize=9 if size < 6 else 6.5)
    slanted = {"rotation": 30, "ha": "right"} if size * max(map(len, names)) > 55 else {}
    axes.set_xticks(range(size), map(shortened, names[:-1]), **slanted)
    axes.set_yticks(range(size), map(shortened, names[1:]))
    axes.set(xlim=(-0.5, size - 0.5), ylim=(size - 0.5, -0.5), frame_on=False)
    axes.tick_params(length=0)
    axes.set_title(f"{HEADINGS[PAIRED[of]]} for each pair\n{_subject(report, of)}")


def _over_time(axes: Any, report: Data, of: str) -> None:
    periods, lowest = report[of]["timeline"]["periods"], 0.0
    for name, ink, marker in zip(TRACKED[of], INKS, "os", strict=True):
        figures = [period[name] for period in periods]
        values = [math.nan if figure["value"] is None else figure["value"] for figure in figures]
        level = f" ({report['level']})" if name == "krippendorff_alpha" else ""
        axes.plot(values, color=ink, marker=marker, markersize=4, label=HEADINGS[name] + level, clip_on=False)
        for x, figure in enumerate(figures):
            if ends := figure["interval"]:
                axes.vlines(x, *ends, color=ink, alpha=0.45)
            if figure["value"] is None:
                axes.text(x, 0.03, "undefined", rotation=90, ha="center", va="bottom", color=ink, fontsize=7)
            lowest = min(lowest, figure["value"] or 0, *(ends or ()))
    starts, versions = [datetime.fromisoformat(period["since"]) for period in periods], defaultdict(list)
    for number, at in enumerate(report["guidelines"], 1):
        versions[bisect_left(starts, datetime.fromisoformat(at))].append(number)
    for x, numbers in versions.items():
        axes.axvline(x - 0.5, color="#5b6270", linestyle="--", linewidth=0.8)
        place = {"transform": axes.get_xaxis_transform(), "rotation": 90, "ha": "right", "va": "bottom"}
        axes.text(x - 0.5, 0.02, f"guidelines {numbers[-1]}", color="#5b6270", fontsize=8, **place)
    ticks = range(0, len(periods), math.ceil(len(periods) / 10))
    axes.set_xticks(ticks, [period_name(periods[x]) for x in ticks], rotation=30, ha="right")
    margin = 0.5 + len(periods) / 25
    axes.set(xlim=(-margin, len(periods) - 1 + margin), ylim=(lowest, 1))
    axes.grid(axis="y", color="#e0e1df")
    axes.set_title(f"By {report[of]['timeline']['unit']} of finishing, with 95% intervals\n{_subject(report, of)}")
    axes.figure.legend(loc="outside lower center", ncols=2, frameon=False)


def _subject(report: Data, of: str) -> str:
    return shortened(report[of]["title"], 60) if of == LABELS else "Finding spans"
