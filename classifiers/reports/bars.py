"""A breakdown as stacked bars. The layout is fixed, so that a page can lay a link over each bar."""

from collections.abc import Iterator
from typing import Any

from classifiers.algorithms.periods import VALUE
from classifiers.reports.breakdown import Breakdown, Group
from subjsite.charts import shortened, svg_of

MAX_BARS, MAX_PERIODS = 20, 40
WIDTH, LEFT, PLOT, TOP, ROW, BOTTOM, BAR = 640, 150, 420, 52, 19, 34, 14  # in points
GREY = "#c9ccd2"
INKS = {
    "subjective": "#e08a4e",
    "objective": "#4f97bd",
    "positive": "#4f97bd",
    "negative": "#e08a4e",
    "both": "#9a7bc0",
}
HATCHES = ("", "////", "....", "")  # for print, and for readers who cannot tell the colours apart


class Bars:
    """Of too many groups it draws the latest periods, or else the largest groups."""

    def __init__(self, breakdown: Breakdown) -> None:
        groups, dated = breakdown.groups, breakdown.period != VALUE
        largest = {group.value for group in sorted(groups, key=lambda group: -len(group.documents))[:MAX_BARS]}
        shown: list[Group] = groups[-MAX_PERIODS:] if dated else [group for group in groups if group.value in largest]
        self.breakdown, self.rows = breakdown, breakdown.rows(shown)
        self.title = f"By {shortened(breakdown.subject, 40)}"
        if len(shown) < len(groups):
            self.title += f": the {len(shown)} {'latest' if dated else 'largest'} of {len(groups):,} groups"
        self.width, self.height = WIDTH, TOP + ROW * len(self.rows) + BOTTOM

    def pieces(self) -> Iterator[dict[str, Any]]:
        """Each label's part of each bar. `start` and `share` are fractions, and the box is in points."""
        for place, row in enumerate(self.rows):
            start = 0.0
            for label, own in row["labels"].items():
                box = {"x": LEFT + PLOT * start, "y": TOP + ROW * place + (ROW - BAR) / 2}
                box |= {"width": PLOT * own["share"], "height": BAR}
                names = {"group": row["group"], "name": self.breakdown.name_of(row["group"]), "label": label}
                yield own | names | {"place": place, "start": start, "box": box}
                start += own["share"]

    def svg(self) -> bytes:
        return svg_of(self._draw)

    def _draw(self, axes: Any) -> None:
        figure, labels, count = axes.figure, self.breakdown.labels, len(self.rows)
        figure.set_layout_engine("none")
        figure.set_size_inches(WIDTH / 72, self.height / 72)
        axes.set_position((LEFT / WIDTH, BOTTOM / self.height, PLOT / WIDTH, ROW * count / self.height))
        pieces = list(self.pieces())
        for label, hatch in zip(labels, HATCHES, strict=False):
            shares, starts = ([p[key] for p in pieces if p["label"] == label] for key in ("share", "start"))
            look = {"color": INKS.get(label, GREY), "hatch": hatch, "edgecolor": "white", "linewidth": 0.5}
            axes.barh(range(count), shares, BAR / ROW, starts, label=label, **look)
        for place, row in enumerate(self.rows):
            axes.plot(row["labels"][labels[0]]["interval"], [place] * 2, "|-", color="#1f2430", linewidth=1, ms=5)
            axes.text(1.01, place, f"n = {row['predictions']:,}", va="center", fontsize=8)
        axes.set_yticks(range(count), [shortened(self.breakdown.name_of(row["group"])) for row in self.rows])
        axes.set_xticks([step / 4 for step in range(5)], [f"{25 * step}%" for step in range(5)])
        axes.set(xlim=(0, 1), ylim=(count - 0.5, -0.5))
        axes.set_xlabel(f"Share of the predictions, with the 95% interval for {labels[0]}", fontsize=8)
        axes.tick_params(axis="y", length=0)
        axes.set_title(f"{shortened(str(self.breakdown.application), 40)}\n{self.title}", pad=21)
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=len(labels), frameon=False, borderaxespad=0)
