"""The tables of docs/performance.md, from the results in bench/results."""

import json
from collections.abc import Iterator
from pathlib import Path

from corpus.catalog import ROOT
from corpus.data import Record
from corpus.scores import spread

from lessons.pages import filled

PAGE = ROOT / "docs/performance.md"
RESULTS = ROOT / "bench/results"


def _rows(card: str) -> dict[str, Record]:
    """What `offlab bench --json` printed, by lab."""
    rows = json.loads((RESULTS / f"{card}.json").read_text("utf-8"))["rows"]
    return {row["lab"]: row for row in rows if row["best"]}


def _ms(seconds: float) -> str:
    return f"{seconds * 1e3:.{0 if seconds >= 0.01 else 2}f}"


def _share(row: Record | None) -> str:
    return f"**{row['share']:.3f}** ± {row['uncertainty']:.3f}" if row else "no result"


def _shares() -> Iterator[list[str]]:
    yield ["Lab", "H100: ms", "Of the ceiling", "Share", "Share of the library", "H200: share"]
    on_h200 = _rows("h200")
    for lab, row in _rows("h100").items():
        _kernel, *libraries = row["shares"].items()
        library = ", ".join(f"{share:.2f}, {name}" for name, share in libraries)
        ceiling = f"{row['ceiling_seconds'] / row['seconds']:.0%}"
        yield [lab, _ms(row["seconds"]), ceiling, _share(row), library, _share(on_h200.get(lab))]


def _against_the_cpu() -> Iterator[list[str]]:
    yield ["Lab", "One core", "16 cores", "GPU, resident", "GPU, with transfers"]
    keys = ("serial_seconds", "all_core_seconds", "seconds", "whole_call_seconds")
    for lab, row in _rows("h100").items():
        if row["serial_seconds"]:
            yield [lab, *(_ms(row[key]) for key in keys)]


def _pinned() -> Iterator[list[str]]:
    yield ["Lab", "Page-locked ms", "Link ms", "Page-locked / link"]
    for lab, row in _rows("h100").items():
        if whole := row["pinned_seconds"]:
            yield [lab, _ms(whole), _ms(row["link_seconds"]), f"{whole / row['link_seconds']:.2f}"]


def _ratios() -> Iterator[list[str]]:
    yield ["Lab", "Ratios", "Median", "Farthest from it"]
    for lab, races in json.loads((RESULTS / "ratios.json").read_text("utf-8")).items():
        median, distance = spread([race["ratio"] for race in races])
        yield [lab, str(len(races)), f"{median:.3f}", f"{distance:.2%}"]


def files() -> Iterator[tuple[Path, str]]:
    text = PAGE.read_text("utf-8")
    tables = {"shares": _shares, "cpu": _against_the_cpu, "pinned": _pinned, "ratios": _ratios}
    for name, table in tables.items():
        header, *rows = (f"| {' | '.join(cells)} |" for cells in table())
        rule = "|---" + "|--:" * (header.count("|") - 2) + "|"
        text = filled(text, name, [header, rule, *rows])
    yield PAGE, text
