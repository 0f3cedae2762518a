"""The results of `offlab bench` as a bar chart."""

from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure

from offlab.bench.measure import Row
from offlab.errors import OfflabError


def draw(rows: list[Row], path: Path) -> None:
    best = [row for row in rows if row.best and row.share]
    if not best:
        raise OfflabError("nothing was timed, so there is nothing to draw")
    figure = Figure(figsize=(7.5, 1.2 + 0.3 * len(best)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh([row.lab for row in best], [row.share for row in best], color="#3b76af")
    axes.bar_label(bars, fmt="%.2f", padding=-30, color="white")
    axes.axvline(1, color="black", linewidth=1, linestyle="--")
    axes.invert_yaxis()
    axes.set_xlabel(f"OpenMP's speed as a share of the CUDA yardstick's ({best[0].device})")
    axes.spines[["top", "right"]].set_visible(False)
    try:
        with mpl.rc_context({"svg.fonttype": "none"}):
            figure.savefig(path)
    except (OSError, ValueError) as error:
        raise OfflabError(f"cannot draw {path}: {error}") from error
