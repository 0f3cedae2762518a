"""Each ladder's table and ratios, from `offlab bench --ladder`, with the counters from `ncu`."""

import re
import statistics
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path

from corpus.catalog import ROOT, CorpusError, items_of
from corpus.data import H100, Measurements, Record

from lessons.pages import filled
from lessons.results import RESULTS, rows_of

METHOD = "../../docs/students.md#making-it-fast"


def _busiest(entry: Record) -> Record:
    busiest: Record = max(entry["kernels"], key=lambda kernel: kernel["seconds"])
    return busiest


def _field(name: str) -> Callable[[Record], float]:
    return lambda entry: _busiest(entry)[name]


def _counter(name: str) -> Callable[[Record], float]:
    return lambda entry: _busiest(entry)["counters"][name]


# A step's `counter`: its name in the table, and how to read it. All but the launches are of the
# kernel that takes longest.
COUNTERS: dict[str, tuple[str, Callable[[Record], float]]] = {
    "active_lanes": ("active lanes", _field("active_lanes")),
    "bank_conflicts": ("bank conflicts", _counter("bank_conflicts")),
    "global_atomics": ("atomic sectors in device memory", _counter("l2_atom_sectors")),
    "instructions": ("warp instructions", _counter("warp_instructions")),
    "launches": ("launches", lambda entry: sum(k["launches"] for k in entry["kernels"])),
    "load_requests": ("load requests", _counter("load_requests")),
    "registers": ("registers", _field("registers")),
    "store_sectors_per_request": ("sectors for each store", _field("store_sectors_per_request")),
    "teams": ("teams", _field("teams")),
    "threads": ("threads", lambda entry: _busiest(entry)["teams"] * _busiest(entry)["threads"]),
}


def _short(number: float) -> str:
    for unit, size in (("\xa0G", 1e9), ("\xa0M", 1e6), ("\xa0k", 1e3)):
        if number >= 10 * size or number >= size >= 1e6:
            return f"{number / size:.3g}{unit}"
    return f"{number:.3g}" if number < 1000 else f"{number:.0f}"


def _measured(data: Measurements, source: Path) -> Record:
    (item,) = items_of(source)
    entry = data.entries.get(item.name, {})
    if not data.is_current(item) or "counters" not in _busiest(entry):
        raise CorpusError(f"{item.name} has not been measured as it is: run measure_kernels.py")
    return entry


def _fill(data: Measurements, ladder: Path, page: Path) -> Iterator[tuple[Path, str]]:
    solutions = ROOT / "solutions" / ladder.parent.name
    text = ladder.read_text("utf-8")
    steps = tomllib.loads(text)["step"]
    entries = [_measured(data, solutions / "steps" / step["file"]) for step in steps]
    lab = solutions.name.partition("_")[2]
    races = rows_of(RESULTS / "ladders" / f"{lab}.json")
    if [race["answer"] for race in races] != [step["file"] for step in steps]:
        raise CorpusError(f"{lab}'s steps have changed: run `offlab bench {lab} --ladder --json`")
    reference = statistics.median(race["yardstick_seconds"] for race in races)
    ratios = [f"{race['share']:.2g}" for race in races]
    rows = ["| Step | Time, ms | Ratio | What changes |", "|---|--:|--:|---|"]
    for i, (step, entry, race) in enumerate(zip(steps, entries, races, strict=True)):
        change = ""
        if "counter" in step:
            name, read = COUNTERS[step["counter"]]
            change = f"{name}: {_short(read(entries[i - 1]))} → {_short(read(entry))}"
        time = f"{race['seconds'] * 1e3:.3g}"
        rows.append(f"| {i + 1}. {step['idea']} | {time} | {ratios[i]} | {change} |")
    rows.append(f"| the reference | {reference * 1e3:.3g} | 1 | |")
    if not any("counter" in step for step in steps):
        rows = [row[: row.rindex("|", 0, -1) + 1] for row in rows]
    card = races[0]["device"]
    lines = [*rows, "", f"[Measured]({METHOD}) on an {card}."]
    yield page, filled(page.read_text("utf-8"), "ladder", lines)
    yield ladder, re.sub(r"(?m)^ratio = .*", lambda _: f"ratio = {ratios.pop(0)}", text)


def files() -> Iterator[tuple[Path, str]]:
    """A lab with no marks for speed may keep a ladder among its solutions, for the curious."""
    data = Measurements.read(H100)
    for part, page in (("labs", "README.md"), ("solutions", "tuning.md")):
        for ladder in sorted(ROOT.glob(f"{part}/*/ladder.toml")):
            yield from _fill(data, ladder, ladder.with_name(page))
