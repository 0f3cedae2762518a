"""The results of `offlab bench` as a Markdown table."""

import statistics

from offlab.bench.measure import Row


def geometric_mean(rows: list[Row]) -> float | None:
    """Over each lab's best kernel. An end-to-end time is a different measure, and is left out."""
    shares = [row.share for row in rows if row.best and row.share and row.basis != "end-to-end"]
    return statistics.geometric_mean(shares) if shares else None


def capped_geometric_mean(rows: list[Row]) -> float | None:
    """Over every lab's best answer. Beating a weak yardstick makes up for nothing here."""
    shares = [min(row.share, 1) for row in rows if row.best and row.share]
    return statistics.geometric_mean(shares) if shares else None


def spread(ratios: list[float]) -> tuple[float, float]:
    """The median, and the largest distance from it as a share of it."""
    median = statistics.median(ratios)
    return median, max(abs(ratio / median - 1) for ratio in ratios)


def repeated(rows: list[Row]) -> dict[str, list[float]]:
    """By lab, the shares of an answer that was timed more than once."""
    shares: dict[tuple[str, str], list[float]] = {}
    for row in rows:
        if row.share:
            shares.setdefault((row.lab, row.answer), []).append(row.share)
    return {lab: each for (lab, _), each in shares.items() if len(each) > 1}


def _milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.{0 if seconds >= 0.1 else 2}f}" if seconds else ""


def _cells(row: Row) -> dict[str, str]:
    def of_ceiling(seconds: float) -> str:
        return f"{row.ceiling_seconds / seconds:.0%}" if row.ceiling_seconds else ""

    return {
        "Lab": row.lab,
        "Answer": row.answer,
        "Size": row.size + (f" ({row.basis})" if row.basis not in ("", "resident") else ""),
        "Yardstick": row.yardstick,
        "OpenMP ms": _milliseconds(row.seconds),
        "Yardstick ms": _milliseconds(row.yardstick_seconds),
        "Share": f"{row.share:.3f}" if row.share else "failed",
        "+/-": f"{row.uncertainty:.3f}" if row.uncertainty else "",
        "OpenMP / ceiling": of_ceiling(row.seconds),
        "Yardstick / ceiling": of_ceiling(row.yardstick_seconds),
        "Serial ms": _milliseconds(row.serial_seconds),
        "All-core ms": _milliseconds(row.all_core_seconds),
        "With transfers ms": _milliseconds(row.whole_call_seconds),
        "Page-locked ms": _milliseconds(row.pinned_seconds),
        "Link ms": _milliseconds(row.link_seconds),
        "Page-locked / link": f"{row.pinned_seconds / row.link_seconds:.2f}"
        if row.link_seconds
        else "",
    }


def markdown(rows: list[Row]) -> str:
    table = [_cells(row) for row in rows]
    widths = {
        name: max(len(name), *(len(cells[name]) for cells in table))
        for name in table[0]
        if any(cells[name] for cells in table)
    }
    header = [{name: name for name in widths}, {name: "-" * n for name, n in widths.items()}]
    lines = [
        "| " + " | ".join(cells[name].ljust(n) for name, n in widths.items()) + " |"
        for cells in header + table
    ]
    lines.append("")
    if mean := geometric_mean(rows):
        device = next(row.device for row in rows if row.device)
        lines.append(f"Geometric mean of the best kernels' shares: {mean:.2f}, on the {device}.")
    if capped := capped_geometric_mean(rows):
        lines.append(f"Geometric mean over all labs, with each share capped at 1: {capped:.3f}.")
    for lab, ratios in repeated(rows).items():
        median, distance = spread(ratios)
        lines.append(f"{lab}: {len(ratios)} ratios within {distance:.1%} of {median:.3f}.")
    lines += [f"{row.lab}, {row.answer}: {row.problem}" for row in rows if row.problem]
    return "\n".join(lines)
