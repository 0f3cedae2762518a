"""How far the runtime's GPU timings can be trusted. From the root, on a machine with a GPU:

PYTHONPATH=grader python3 bench/timing_quality.py
"""

import statistics
from pathlib import Path

from offlab.build import ensure_built
from offlab.errors import OfflabError
from offlab.judge import JudgeOptions, Result, run_judge
from offlab.labs import select_lab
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


def cost_of_measuring() -> None:
    """integrate maps no arrays, so its race times the same call, with no ledger."""
    costs = []
    for _ in range(RUNS):
        result = check("integrate", "integrate.c", "integrate.c", timing=True)
        bare = result["versus"]["answer_s"]
        costs.append(result["timing"]["total_s"] / bare - 1)
    each = ", ".join(f"{cost:+.1%}" for cost in costs)
    print(f"the ledger on a {bare * 1e3:.2f} ms call: {statistics.median(costs):+.1%} ({each})")


def repeatability() -> None:
    for name in ("mandelbrot", "transpose"):
        ratios = [check(name, f"{name}.c", "tuned.c")["versus"]["ratio"] for _ in range(RUNS)]
        each = ", ".join(f"{ratio:.3f}" for ratio in ratios)
        print(f"{name}.c against tuned.c: {each}; spread {max(ratios) / min(ratios) - 1:.1%}")


def overlap() -> None:
    in_turn = Path(__file__).resolve().with_name("pipeline_in_turn.c")
    race = check("pipeline", "tuned.c", in_turn, bench=True)["versus"]
    print(f"pipeline: {race['ratio']:.2f} times as fast as with no overlap ({race})")


if __name__ == "__main__":
    parts_add_up()
    cost_of_measuring()
    repeatability()
    overlap()
