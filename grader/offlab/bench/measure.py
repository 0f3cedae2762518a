"""Races one lab's solutions against its yardstick."""

import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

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
    ceiling_seconds: float = 0  # the least that the measured bandwidth and arithmetic allow
    serial_seconds: float = 0
    all_core_seconds: float = 0
    whole_call_seconds: float = 0

    @property
    def share(self) -> float:
        """Of the yardstick's speed."""
        return self.yardstick_seconds / self.seconds if self.seconds else 0

    def to_json(self) -> dict[str, object]:
        return {**asdict(self), "share": self.share}


def yardstick_source(ws: Workspace, lab: Lab) -> Path:
    return ws.source_dir / "bench" / f"{lab.id}.cu"


def measure(ws: Workspace, build: Build, lab: Lab, plan: Plan) -> Iterator[Row]:
    first_line = yardstick_source(ws, lab).read_text(encoding="utf-8").partition("\n")[0]
    yardstick = first_line.removeprefix("// yardstick:").strip()
    answers = _answers(lab, plan)
    for answer in answers:
        row = Row(lab.id, answer.name, answer == answers[-1], yardstick)
        print(f"offlab: timing {lab.id}, {answer.name}...", file=sys.stderr)
        options = JudgeOptions(
            device="gpu",
            seed=plan.seed,
            bench=True,
            timing=plan.cpu and row.best,
            versus=build.dir / "bench" / f"{lab.id}.so",
        )
        try:
            fill(row, run_judge(build, lab, answer, options))
        except OfflabError as error:
            row.problem = str(error)
        yield row


def _answers(lab: Lab, plan: Plan) -> list[Path]:
    """Slowest first, so the last is the best."""
    answers = [lab.solution] if plan.clear or not lab.tuned else []
    if plan.steps and lab.solutions:
        answers += sorted((lab.solutions / "steps").glob("*.c"))
    return [answer for answer in [*answers, lab.tuned] if answer]


def fill(row: Row, result: Result) -> None:
    """Takes the figures of a verified race on a GPU, and of nothing else."""
    error = first_error(result)
    if error or not result.get("versus") or result["device"]["kind"] != "gpu":
        row.problem = error["message"] if error else result.get("reason") or "not timed on a GPU"
        return
    timing, versus = result["timing"], result["versus"]
    row.device, row.size, row.basis = result["device"]["name"], timing["size"], versus["basis"]
    row.seconds, row.yardstick_seconds = versus["answer_s"], versus["reference_s"]
    row.serial_seconds, row.all_core_seconds = timing["serial_s"], timing["all_core_s"]
    row.whole_call_seconds = timing["total_s"]
    if row.basis != "end-to-end":  # there the link limits, and its ceiling is not measured
        limits = [(timing[work], timing[f"ceiling_{work}_per_s"]) for work in ("bytes", "flops")]
        row.ceiling_seconds = max((work / rate for work, rate in limits if rate), default=0)
