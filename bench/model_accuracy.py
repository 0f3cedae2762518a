#!/usr/bin/env python3
"""Compares the model GPU with kernels measured on a real one. It needs no GPU.

It prints a row for each kernel, in which "a/b" is the measured and then the estimated value, and
then the targets. It exits with 1 if one is missed. bench/kernels/README.md explains them.

    python3 bench/model_accuracy.py                 the families that the model is calibrated on
    python3 bench/model_accuracy.py --set-aside     the families that it is not
    python3 bench/model_accuracy.py bench/kernels/applications
    python3 bench/model_accuracy.py transpose streams:triad_floats
"""

import argparse
import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

from corpus import scores
from corpus.catalog import APPLICATIONS, ROOT, CorpusError, Item, select, set_aside
from corpus.data import H100, Measurements, Record
from corpus.scores import Case

sys.path.insert(0, str(ROOT / "grader"))

from offlab.build import ensure_built
from offlab.grading.marks import band_share
from offlab.grading.rules import DEFAULT_BANDS
from offlab.labs import load_labs, select_lab
from offlab.result import Counter
from offlab.speed.counters import counted
from offlab.workspace import Workspace

MEDIAN_ERROR, WORST_FACTOR, PAIRS, BANDS = 0.15, 2, 0.95, 0.90  # the targets
LIMIT_SECONDS = 600  # for one estimate
COLUMNS = {
    "launches": "launches",
    "teams": "teams",
    "threads": "threads",
    "registers": "registers",
    "load_sectors_per_request": "load sectors",
    "store_sectors_per_request": "store sectors",
    "active_lanes": "lanes",
}


def choose(args: argparse.Namespace, data: Measurements) -> list[Item]:
    measured = data.items()
    if args.names:
        items = select(args.names, measured)
    else:
        aside = set_aside()
        split = [item for item in measured if item.source.parent != APPLICATIONS]
        items = [item for item in split if (item.family in aside) == args.set_aside]
    references = {item.reference for item in items}
    items += [item for item in measured if item.path in references and item not in items]
    for item in items:
        if not data.is_current(item):
            print(f"left out: {item.name} has not been measured as it is now")
    if current := [item for item in items if data.is_current(item)]:
        return current
    raise CorpusError("nothing is left to compare; bench/measure_kernels.py measures it")


def build_model(items: list[Item]) -> Path:
    ws = Workspace.find(ROOT)
    labs = [select_lab(ws, lab) for lab in {item.family for item in items if not item.variant}]
    return ensure_built(ws, labs, ["offlab-profile"]).dir


def estimate(item: Item, build: Path, folder: Path, reuse: bool) -> Record:
    """The model's estimate, or an empty one. Its whole result is left in `folder`."""
    saved = folder / f"{item.name.replace('/', '-')}.json"
    said = f"{saved} holds none"
    if not (reuse and saved.exists()):
        saved.unlink(missing_ok=True)
        if item.variant:
            tool, options = "offlab-profile", ["--json", "--arg", item.variant]
        else:
            tool = f"check-{item.family}"
            options = ["--estimate-only", "--seed", "1", "--quiet", "--json-out", str(saved)]
        command = [str(build / "bin" / tool), str(item.source), *options]
        try:
            done = subprocess.run(command, capture_output=True, text=True, timeout=LIMIT_SECONDS)
            said = (done.stderr or done.stdout).strip()[-300:] or said
            if item.variant and done.stdout:
                saved.write_text(done.stdout)
        except subprocess.TimeoutExpired:
            said = f"it took over {LIMIT_SECONDS} seconds"
    found: Record | None = json.loads(saved.read_text()).get("estimate") if saved.exists() else None
    if not found:
        print(f"no estimate for {item.name}: {said}")
    return found or {}


def number(value: float | None) -> str:
    if value is None:
        return "-"
    return f"{value:.0f}" if value >= 100 else f"{value:.3g}"


def line(name: str, times: list[str], limiter: str, cells: list[str]) -> str:
    return " ".join(
        [
            f"{name:<44}",
            *(f"{t:>9}" for t in times),
            f" {limiter:<14}",
            *(f"{c:>13}" for c in cells),
        ]
    ).rstrip()


def print_case(case: Case) -> None:
    for k in case.kernels():
        times = [
            number(side["seconds"] * 1e6) if side else "-" for side in (k.measured, k.estimated)
        ]
        cells = [f"{number(k.measured.get(c))}/{number(k.estimated.get(c))}" for c in COLUMNS]
        print(line(k.name, [*times, f"{k.ratio:.2f}"], k.estimated.get("limiter", "-"), cells))
    if not case.item.variant and case.estimated:
        for name, ours, theirs in ("timed", "timed_s", "timed_s"), ("whole", "whole_s", "total_s"):
            real, guess = case.measured[ours], case.estimated[theirs]
            times = [number(real * 1e6), number(guess * 1e6), f"{guess / real:.2f}"]
            print(line(f"  {name} call", times, "", []))
    sys.stdout.flush()


def target(name: str, value: str, wanted: str, met: bool) -> bool:
    print(f"{'met   ' if met else 'MISSED'} {name:<34} {value:<20} target: {wanted}")
    return met


def share_target(name: str, trials: scores.Trials, least: float, explain: bool) -> bool:
    outcomes = list(trials)
    if not outcomes:
        return True
    right = sum(met for _, met in outcomes)
    share = right / len(outcomes)
    met = target(name, f"{right} of {len(outcomes)}, {share:.1%}", f"{least:.0%}", share >= least)
    for trial in (trial for trial, hit in outcomes if explain and not hit):
        print(f"{'':9}{trial}")
    return met


def marks(ratio: float) -> float:
    return band_share(ratio, DEFAULT_BANDS)


def ratio_by(name: Counter, reference: Record, answer: Record) -> float:
    by_time = scores.ratio_of_times(reference, answer)
    return counted(name, answer["counts"][name], reference["counts"][name], by_time)["ratio"]


def print_targets(cases: list[Case], explain: bool) -> bool:
    kernels = [kernel for case in cases for kernel in case.kernels()]
    median, worst = scores.median_error(kernels), max(kernels, key=lambda kernel: kernel.factor)
    far = ((kernel.name, kernel.factor <= WORST_FACTOR) for kernel in kernels)
    print(f"\n{len(kernels)} kernels; the worst is {worst.name}, off by {worst.factor:.2f} times")
    met = [
        target(
            "median error in time", f"{median:.1%}", f"{MEDIAN_ERROR:.0%}", median <= MEDIAN_ERROR
        ),
        share_target(f"within a factor of {WORST_FACTOR}", far, 1, explain),
        share_target("teams and threads exact", scores.geometries(kernels), 1, explain),
        share_target("sectors per request within 5%", scores.sectors(kernels), 1, explain),
        share_target("faster of two answers", scores.faster_of_pairs(cases), PAIRS, explain),
    ]
    labs = load_labs(Workspace.find(ROOT))
    answers = {lab.id: [case for case in cases if case.item.family == lab.id] for lab in labs}
    by_time = {lab.id: list(scores.bands(answers[lab.id], marks)) for lab in labs}
    counters = {lab.id: name for lab in labs if (name := lab.speed_counter)}
    by_counter = {
        lab: list(scores.bands(answers[lab], marks, partial(ratio_by, name)))
        for lab, name in counters.items()
    }
    as_marked = chain(*(by_time | by_counter).values())
    met.append(share_target("mark band", as_marked, BANDS, explain))
    share_target("  if every lab went by time", chain(*by_time.values()), BANDS, explain=False)
    for lab, trials in by_time.items():
        share_target(f"  in {lab}, by time", iter(trials), BANDS, explain and lab in counters)
        if lab in counters:
            label = f"  in {lab}, by {counters[lab]}"
            share_target(label, iter(by_counter[lab]), BANDS, explain=False)
    return all(met)


def compare(args: argparse.Namespace, folder: Path) -> bool:
    data = Measurements.read(args.data)
    items = choose(args, data)
    build = args.build or build_model(items)
    folder.mkdir(parents=True, exist_ok=True)
    print(f"Measured on {data.machine['card']}. Times are in microseconds.")
    print(line("kernel", ["measured", "estimated", "ratio"], "limiter", list(COLUMNS.values())))
    cases = []
    with ThreadPoolExecutor(args.jobs) as pool:
        estimates = pool.map(lambda item: estimate(item, build, folder, args.reuse), items)
        for item, estimated in zip(items, estimates, strict=True):
            cases.append(Case(item, data.entries[item.name], estimated))
            print_case(cases[-1])
    return print_targets(cases, args.misses)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", help="families, FAMILY:VARIANT, files or folders")
    parser.add_argument("--set-aside", action="store_true", help="compare the set-aside families")
    parser.add_argument("--misses", action="store_true", help="list what misses each target")
    parser.add_argument("--save", type=Path, metavar="DIR", help="keep the model's JSON there")
    parser.add_argument("--reuse", action="store_true", help="estimate only what --save lacks")
    parser.add_argument("--build", type=Path, metavar="DIR", help="use this build, as it is")
    parser.add_argument("--data", type=Path, default=H100, help="the file of measurements")
    parser.add_argument("--jobs", type=int, default=2, choices=range(1, 257), metavar="N")
    args = parser.parse_args()
    if args.names and args.set_aside:
        parser.error("give names or --set-aside, not both")
    if args.reuse and not args.save:
        parser.error("--reuse needs --save DIR")
    try:
        with tempfile.TemporaryDirectory(prefix="offlab-accuracy-") as scratch:
            sys.exit(0 if compare(args, (args.save or Path(scratch)).resolve()) else 1)
    except (CorpusError, OSError) as error:
        sys.exit(f"model_accuracy: {error}")


if __name__ == "__main__":
    main()
