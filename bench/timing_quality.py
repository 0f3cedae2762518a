"""How far the runtime's GPU timings can be trusted. From the root, on a machine with a GPU:

PYTHONPATH=grader python3 bench/timing_quality.py
PYTHONPATH=grader python3 bench/timing_quality.py --ratios 10 [LAB...] [--keep FILE]
"""

import argparse
import json
import statistics
import sys
from pathlib import Path

from corpus.scores import spread

from offlab.build import ensure_built
from offlab.errors import OfflabError
from offlab.judge import JudgeOptions, Result, run_judge
from offlab.labs import select_lab, select_labs
from offlab.result import Versus
from offlab.workspace import Workspace

RUNS = 5


def check(name: str, answer: str, versus: str | Path | None = None, **options: bool) -> Result:
    ws = Workspace.find()
    lab = select_lab(ws, name)
    if not lab.solutions:
        raise OfflabError("this benchmark needs the solutions")
    settings = JudgeOptions(
        device="gpu",
        versus=lab.solutions / versus if versus else None,
        timing=options.get("timing", False),
        bench=options.get("bench", False),
        gpu_only=options.get("gpu_only", False),
    )
    result = run_judge(ensure_built(ws, [lab]), lab, lab.solutions / answer, settings)
    if not result["passed"]:
        raise OfflabError(f"{answer} of {name} did not pass: {result['findings']}")
    return result


def parts_add_up() -> None:
    for name in ("saxpy", "integrate", "dot", "jacobi"):
        t = check(name, f"{name}.c", timing=True)["timing"]
        times = ", ".join(
            f"{part} {t[f'{part}_s'] * 1e3:.2f} ms"
            for part in ("serial", "kernel", "transfer", "total")
        )
        share = (t["kernel_s"] + t["transfer_s"]) / t["total_s"]
        print(f"{name} ({t['size']}): {times}; the parts are {share:.1%} of the total")


def race_of(result: Result) -> Versus:
    return result["versus"] or sys.exit(f"{result['lab']} was not timed against its reference")


def cost_of_measuring() -> None:
    """integrate maps no arrays, so its race times the same call, with no ledger."""
    costs = []
    for _ in range(RUNS):
        result = check("integrate", "integrate.c", "integrate.c", timing=True)
        bare = race_of(result)["answer_s"]
        costs.append(result["timing"]["total_s"] / bare - 1)
    each = ", ".join(f"{cost:+.1%}" for cost in costs)
    print(f"the ledger on a {bare * 1e3:.2f} ms call: {statistics.median(costs):+.1%} ({each})")


def describe(races: list[Versus]) -> str:
    median, distance = spread([race["ratio"] for race in races])
    each = ", ".join(f"{race['ratio']:.3f} +/- {race['uncertainty']:.3f}" for race in races)
    return f"{len(races)} ratios within {distance:.1%} of their median {median:.3f} ({each})"


def repeatability(names: list[str], count: int, keep: Path | None) -> None:
    """Races each clear solution against the reference for speed, in new processes every time."""
    kept: dict[str, list[Versus]] = json.loads(keep.read_text()) if keep and keep.exists() else {}
    for lab in select_labs(Workspace.find(), names):
        if not lab.speed_reference:
            if names:
                raise OfflabError(f"{lab.id} has no marks for speed")
            continue
        races = kept.setdefault(lab.id, [])
        for _ in range(count):
            races.append(race_of(check(lab.id, lab.file_name, lab.speed_reference, gpu_only=True)))
            if keep:
                keep.write_text(json.dumps(kept) + "\n")
        print(f"{lab.id}: {describe(races)}", flush=True)


def overlap() -> None:
    in_turn = Path(__file__).resolve().with_name("pipeline_in_turn.c")
    race = race_of(check("pipeline", "tuned.c", in_turn, bench=True))
    print(f"pipeline: {race['ratio']:.2f} times as fast as with no overlap ({race})")


def main() -> None:
    parser = argparse.ArgumentParser(description="How far the GPU timings can be trusted.")
    parser.add_argument("--ratios", type=int, metavar="N", help="only take N ratios in each lab")
    parser.add_argument("labs", nargs="*", help="for --ratios (default: all with marks for speed)")
    parser.add_argument(
        "--keep", type=Path, metavar="FILE", help="add the races to FILE, and count those in it"
    )
    args = parser.parse_args()
    if args.ratios is None and not (args.labs or args.keep):
        parts_add_up()
        cost_of_measuring()
        overlap()
    elif args.ratios is None or args.ratios < 1:
        parser.error("give --ratios a number from 1 up")
    else:
        repeatability(args.labs, args.ratios, args.keep)


if __name__ == "__main__":
    try:
        main()
    except OfflabError as error:
        sys.exit(f"timing_quality.py: {error}")
