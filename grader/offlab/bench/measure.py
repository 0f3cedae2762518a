"""Races one lab's solutions against its yardsticks."""

import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from offlab.build import Build
from offlab.errors import OfflabError
from offlab.judge import JudgeOptions, Result, first_error, run_judge
from offlab.labs import Lab
from offlab.workspace import Workspace


@dataclass(frozen=True)
class Plan:
    seed: int | None
    clear: bool
    steps: bool
    cpu: bool
    pinned: bool = False


@dataclass
class Row:
    lab: str
    answer: str  # its path in the lab's solutions
    best: bool  # the lab's fastest solution, which counts in the mean
    yardstick: str
    problem: str = ""  # why there are no figures
    device: str = ""
    size: str = ""
    basis: str = ""
    seconds: float = 0
    yardstick_seconds: float = 0
    ceiling_seconds: float = 0  # the least that the measured rates allow
    serial_seconds: float = 0
    all_core_seconds: float = 0
    whole_call_seconds: float = 0
    kernel_seconds: float = 0  # of the whole call, by the ledger
    transfer_seconds: float = 0
    uncertainty: float = 0  # of the share
    pinned_seconds: float = 0  # the whole call, with page-locked arrays
    link_seconds: float = 0  # the least that the link allows for that call's copies
    shares: dict[str, float] = field(default_factory=dict)  # of each yardstick that was raced

    @property
    def share(self) -> float:
        """Of the yardstick's speed."""
        return self.yardstick_seconds / self.seconds if self.seconds else 0

    def to_json(self) -> dict[str, object]:
        return {**asdict(self), "share": self.share}


def yardstick_sources(ws: Workspace, lab: Lab) -> list[Path]:
    """A CUDA kernel with the tuned solution's algorithm, and NVIDIA's library if it has one."""
    sources = [ws.source_dir / "bench" / f"{lab.id}{kind}.cu" for kind in ("", "_library")]
    return [source for source in sources if source.is_file()]


def measure(ws: Workspace, build: Build, lab: Lab, plan: Plan) -> Iterator[Row]:
    """The best answer meets every yardstick, and the others meet the one that was fastest."""
    *others, best = _answers(lab, plan)
    sources = yardstick_sources(ws, lab)
    options = JudgeOptions(gpu_only=True, seed=plan.seed, bench=True, timing=False)
    extras = replace(options, timing=plan.cpu, pinned=plan.pinned)
    races = [_race(build, lab, best, s, extras if s == sources[0] else options) for s in sources]
    row = against_the_fastest(races)
    fastest = sources[[each.yardstick for each in races].index(row.yardstick)]
    for answer in others:
        yield replace(_race(build, lab, answer, fastest, options), best=False)
    yield row


def _race(build: Build, lab: Lab, answer: Path, yardstick: Path, options: JudgeOptions) -> Row:
    first_line = yardstick.read_text(encoding="utf-8").partition("\n")[0]
    library = build.dir / "bench" / f"{yardstick.stem}.so"
    name = first_line.removeprefix("// yardstick:").strip()
    return race(build, lab, answer, name, replace(options, versus=library))


def race(build: Build, lab: Lab, answer: Path, yardstick: str, options: JudgeOptions) -> Row:
    """`yardstick` is what to call `options.versus`."""
    row = Row(lab.id, answer.name, True, yardstick)
    print(f"offlab: timing {lab.id}, {answer.name} against {yardstick}...", file=sys.stderr)
    try:
        fill(row, run_judge(build, lab, answer, options))
    except OfflabError as error:
        row.problem = str(error)
    print(f"offlab:   {row.problem or f'{row.share:.3f} of its speed'}", file=sys.stderr)
    return row


def steps_of(lab: Lab) -> list[Path]:
    return sorted(lab.solutions.glob("steps/*.c")) if lab.solutions else []


def against_the_fastest(races: list[Row]) -> Row:
    """The race with the lowest share, or one that failed. The first has the times taken alone."""
    hardest = min(races, key=lambda each: each.share)
    return replace(
        races[0],
        yardstick=hardest.yardstick,
        problem=hardest.problem or races[0].problem,
        seconds=hardest.seconds,
        yardstick_seconds=hardest.yardstick_seconds,
        uncertainty=hardest.uncertainty,
        shares={each.yardstick: each.share for each in races},
    )


def _answers(lab: Lab, plan: Plan) -> list[Path]:
    """Slowest first, so the last is the best."""
    answers = [lab.solution] if plan.clear or not lab.tuned else []
    if plan.steps:
        answers += steps_of(lab)
    return [answer for answer in [*answers, lab.tuned] if answer]


def fill(row: Row, result: Result) -> None:
    """Takes the figures of a verified race on a GPU, and of nothing else."""
    error, versus = first_error(result), result.get("versus")
    if error or not versus or result["device"]["kind"] != "gpu":
        row.problem = error["message"] if error else result.get("reason") or "not timed on a GPU"
        return
    timing = result["timing"]
    row.device, row.size, row.basis = result["device"]["name"], timing["size"], versus["basis"]
    row.seconds, row.yardstick_seconds = versus["answer_s"], versus["reference_s"]
    row.serial_seconds, row.all_core_seconds = timing["serial_s"], timing["all_core_s"]
    row.whole_call_seconds = timing["total_s"]
    row.kernel_seconds, row.transfer_seconds = timing["kernel_s"], timing["transfer_s"]
    row.uncertainty = versus["uncertainty"]
    row.ceiling_seconds = ceiling_seconds(timing, copies=row.basis == "end-to-end")
    if pinned := result.get("pinned"):
        row.pinned_seconds, row.link_seconds = pinned["total_s"], pinned["link_s"]
    elif problem := result.get("no_pinned"):
        row.problem = f"with page-locked arrays, {problem}"


def ceiling_seconds(timing: dict[str, Any], copies: bool) -> float:
    """The time of the busiest part: memory, arithmetic, or with `copies` one way of the link."""

    def seconds(work: str, amount: float) -> float:
        rate: float = timing[f"ceiling_{work}_per_s"]
        return amount / rate if rate else 0

    # A division is made of multiply-adds, so it takes its time from the same units.
    divisions = timing["divisions"]
    arithmetic = seconds("flops", timing["flops"] - divisions) + seconds("divisions", divisions)
    ways = ["to_device_bytes", "from_device_bytes"] if copies else []
    link = [seconds(way, timing[f"needed_{way}"]) for way in ways]
    return max(arithmetic, seconds("bytes", timing["bytes"]), *link)
