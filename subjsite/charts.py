"""Charts as SVG. They are on white, as in a paper, and the style sheet darkens them for the dark theme."""

import io
import threading
import warnings
from collections.abc import Callable
from typing import Any

from subjsite.table_files import one_line

STYLE: Any = {
    "svg.fonttype": "none",
    "svg.hashsalt": "subjsite",
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
}

_drawing = threading.Lock()  # matplotlib's settings are global


def svg_of(draw: Callable[[Any], None]) -> bytes:
    """`draw` is given matplotlib's axes."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with _drawing, rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the reader's own fonts draw the text
        figure, output = Figure(figsize=(6, 3.9), layout="constrained"), io.BytesIO()
        draw(figure.subplots())
        figure.savefig(output, format="svg", metadata={"Date": None})
    return output.getvalue()


def shortened(name: str, length: int = 24) -> str:
    name = one_line(name)
    return name if len(name) <= length else f"{name[: length - 1]}…"
