"""How close the model's estimates are to the measurements."""

import math
import statistics
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

from corpus.catalog import Item
from corpus.data import Record

CLEAR_GAP = 1.3  # two answers whose times differ by this factor have a faster one
SECTOR_TOLERANCE = 0.05
SECTORS = ("load_sectors_per_request", "store_sectors_per_request")


@dataclass(frozen=True)
class Kernel:
    """A measured kernel and its estimate. One with no estimate misses every target."""

    item: Item
    measured: Record
    estimated: Record

    @property
    def name(self) -> str:
        return f"{self.item.short_name}:{self.measured['line']}"

    @property
    def ratio(self) -> float:
        """Estimated over measured time."""
        return float(self.estimated.get("seconds") or math.inf) / float(self.measured["seconds"])

    @property
    def factor(self) -> float:
        return max(self.ratio, 1 / self.ratio)


@dataclass(frozen=True)
class Case:
    """An item's entry in the data file, and the model's `estimate`, which is empty if it failed."""

    item: Item
    measured: Record
    estimated: Record

    def kernels(self) -> list[Kernel]:
        measured = self.measured["kernels"]
        by_line = {kernel["line"]: kernel for kernel in self.estimated.get("kernels", [])}
        lines = [kernel["line"] for kernel in measured]
        if len(by_line) == len(lines):  # an edited comment moves lines, but keeps their order
            lines = sorted(by_line)
        pairs = zip(measured, lines, strict=True)
        return [Kernel(self.item, kernel, by_line.get(line, {})) for kernel, line in pairs]


# Whether each trial was met, with its name.
Trials = Iterator[tuple[str, bool]]


def median_error(kernels: list[Kernel]) -> float:
    return statistics.median(abs(kernel.ratio - 1) for kernel in kernels)


def geometries(kernels: list[Kernel]) -> Trials:
    """A kernel that was launched in several shapes may be reported with any of them."""
    for kernel in kernels:
        first = [kernel.measured["teams"], kernel.measured["threads"]]
        shapes = [shape[:2] for shape in kernel.measured.get("geometries", [first])]
        yield kernel.name, [kernel.estimated.get(key) for key in ("teams", "threads")] in shapes


def sectors(kernels: list[Kernel]) -> Trials:
    for kernel in kernels:
        for key in SECTORS:
            if measured := kernel.measured.get(key):
                error = (kernel.estimated.get(key) or 0) / measured - 1
                yield f"{kernel.name} {key.partition('_')[0]}s", abs(error) <= SECTOR_TOLERANCE


def faster_of_pairs(cases: list[Case]) -> Trials:
    answers = sorted((c for c in cases if not c.item.variant), key=lambda c: c.measured["timed_s"])
    for fast, slow in combinations(answers, 2):
        clear = slow.measured["timed_s"] >= CLEAR_GAP * fast.measured["timed_s"]
        if clear and fast.item.family == slow.item.family:
            guess = fast.estimated.get("timed_s", math.inf) < slow.estimated.get("timed_s", 0)
            yield f"{fast.item.path} < {slow.item.path}", guess


def ratio_of_times(reference: Record, answer: Record) -> float:
    return float(reference["timed_s"] / answer["timed_s"])


def bands(
    cases: list[Case],
    share: Callable[[float], float],
    ratio: Callable[[Record, Record], float] = ratio_of_times,
) -> Trials:
    """`share` gives the marks for a ratio, and `ratio` compares two estimates.

    A reference, whose ratio is 1, is no trial.
    """
    by_path = {case.item.path: case for case in cases}
    for case in cases:
        reference = by_path.get(case.item.reference or "")
        if reference is None or reference is case:
            continue
        measured = ratio_of_times(reference.measured, case.measured)
        if not (case.estimated and reference.estimated):
            yield f"{case.item.path} (no estimate)", False
            continue
        estimated = ratio(reference.estimated, case.estimated)
        name = f"{case.item.path} (ratio {measured:.2f}, estimated {estimated:.2f})"
        yield name, share(measured) == share(estimated)
