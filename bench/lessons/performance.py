"""The tables of docs/performance.md, from the results in bench/results."""

from collections.abc import Iterator
from pathlib import Path

from corpus.catalog import ROOT
from corpus.data import Record

from lessons.pages import filled
from lessons.results import RESULTS, rows_of
from offlab.bench.table import spread

PAGE = ROOT / "docs/performance.md"


def _rows(card: str) -> dict[str, Record]:
    return {row["lab"]: row for row in rows_of(RESULTS / f"{card}.json") if row["best"]}


def _ms(seconds: float) -> str:
    return f"{seconds * 1e3:.{0 if seconds >= 0.01 else 2}f}"


def _share(row: Record) -> str:
    return f"**{row['share']:.3f}** ± {row['uncertainty']:.3f}"


def _shares() -> Iterator[list[str]]:
    yield ["Lab", "H100: ms", "Of the ceiling", "Share", "Share of the library", "H200: share"]
    on_h200 = _rows("h200")
    for lab, row in _rows("h100").items():
        _kernel, *libraries = row["shares"].items()
        library = ", ".join(f"{share:.2f}, {name}" for name, share in libraries)
        ceiling = f"{row['ceiling_seconds'] / row['seconds']:.0%}"
        yield [lab, _ms(row["seconds"]), ceiling, _share(row), library, _share(on_h200[lab])]


def _against_the_cpu() -> Iterator[list[str]]:
    yield ["Lab", "One core", "16 cores", "GPU: whole call", "Its kernels", "Its transfers"]
    parts = ("serial", "all_core", "whole_call", "kernel", "transfer")
    for lab, row in _rows("h100").items():
        yield [lab, *(_ms(row[f"{part}_seconds"]) for part in parts)]


def _pinned() -> Iterator[list[str]]:
    yield ["Lab", "Page-locked ms", "Link ms", "Page-locked / link"]
    for lab, row in _rows("h100").items():
        whole, link = row["pinned_seconds"], row["link_seconds"]
        if link > 10 * row["seconds"]:
            yield [lab, _ms(whole), _ms(link), f"{whole / link:.2f}"]


def _ratios() -> Iterator[list[str]]:
    yield ["Lab", "Runs", "Ratios", "Median", "Farthest from it"]
    runs = [rows_of(path) for path in sorted(RESULTS.glob("ratios/*.json"))]
    for lab in _rows("h100"):
        each = [[row["share"] for row in run if row["lab"] == lab] for run in runs]
        if ratios := [ratio for run in each for ratio in run]:
            median, distance = spread(ratios)
            counts = (sum(map(bool, each)), len(ratios))
            yield [lab, *map(str, counts), f"{median:.3f}", f"{distance:.1%}"]


def files() -> Iterator[tuple[Path, str]]:
    text = PAGE.read_text("utf-8")
    tables = {"shares": _shares, "cpu": _against_the_cpu, "pinned": _pinned, "ratios": _ratios}
    for name, table in tables.items():
        header, *rows = (f"| {' | '.join(cells)} |" for cells in table())
        rule = "|---" + "|--:" * (header.count("|") - 2) + "|"
        text = filled(text, name, [header, rule, *rows])
    yield PAGE, text
