"""`offlab verify`: the grader's own exam."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated

import typer

from offlab.build import Build, cpu_count, ensure_built
from offlab.errors import OfflabError
from offlab.exam.cases import Case, collect, mismatch, warnings
from offlab.judge import JudgeOptions, run_judge
from offlab.labs import Lab, load_labs, select_labs
from offlab.options import Device, DeviceOption, JsonOption, LabsArgument, SeedOption
from offlab.terminal import paint, print_json
from offlab.workspace import Workspace

EXAMPLES = [
    "offlab verify",
    "offlab verify saxpy dot --repeat 20    # the same verdicts every time?",
    "offlab verify --device gpu --json",
]


@dataclass
class Outcome:
    file: str
    kind: str
    status: str  # ok, mismatch, incomplete or unavailable
    problem: str = ""
    device: str = ""
    unexpected_warnings: list[str] = field(default_factory=list)
    seconds: float = 0


@dataclass
class LabOutcome:
    lab: str
    problems: list[str]
    answers: list[Outcome]


def command(
    labs: LabsArgument = None,
    device: DeviceOption = Device.auto,
    seed: SeedOption = 1,
    repeat: Annotated[
        int, typer.Option(min=1, metavar="N", help="Judge each answer N times; all must agree.")
    ] = 1,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Answers at once; by default, one a core."),
    ] = None,
    timing: Annotated[bool, typer.Option(help="Also make the timed run of each pass.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Prove that skeletons fail, right answers pass and wrong ones fail as they say."""
    ws = Workspace.find()
    chosen = select_labs(ws, labs)
    ids = {lab.id for lab in load_labs(ws)}
    build = ensure_built(ws, chosen)
    if device == Device.gpu and not build.has_gpu:
        raise OfflabError(f"--device gpu cannot work: {build.toolchain.get('gpu_problem')}")
    options = JudgeOptions(device=device.value, seed=seed, repeat=repeat, timing=timing)

    plan = {lab: collect(lab, ids) for lab in chosen}
    done = _run(build, plan, options, jobs or cpu_count(), show=not as_json)
    counts = Counter(answer.status for lab in done for answer in lab.answers)
    wrong = counts["mismatch"] + sum(len(lab.problems) for lab in done)
    status = 1 if wrong else 2 if counts["incomplete"] or not counts["ok"] else 0
    if as_json:
        print_json(passed=status == 0, seed=seed, labs=[asdict(lab) for lab in done])
    else:
        _print_total(done, counts, wrong)
    raise typer.Exit(status)


def _run(
    build: Build,
    plan: dict[Lab, tuple[list[Case], list[str]]],
    options: JudgeOptions,
    jobs: int,
    show: bool,
) -> list[LabOutcome]:
    done = []
    pool = ThreadPoolExecutor(jobs)
    try:
        running = {
            lab: [pool.submit(_examine, build, case, options) for case in cases]
            for lab, (cases, _) in plan.items()
        }
        for lab, futures in running.items():
            done.append(LabOutcome(lab.id, plan[lab][1], [future.result() for future in futures]))
            if show:
                _print_lab(done[-1])
    finally:
        pool.shutdown(cancel_futures=True)
    return done


def _examine(build: Build, case: Case, options: JudgeOptions) -> Outcome:
    # An answer that should fail must do so with no GPU's help, and might hang one.
    if case.expected.code is not None:
        options = replace(options, device="cpu")
    start = time.monotonic()
    try:
        result = run_judge(build, case.lab, case.path, options)
    except OfflabError as error:
        result = {"status": "incomplete", "reason": str(error)}
    outcome = Outcome(case.name, case.kind, result["status"], result.get("reason") or "")
    outcome.seconds = round(time.monotonic() - start, 2)
    if result["status"] in ("passed", "failed"):
        outcome.problem = mismatch(case.expected, result) or ""
        outcome.status = "mismatch" if outcome.problem else "ok"
        outcome.device = result["device"]["kind"]
        if result["passed"]:
            outcome.unexpected_warnings = sorted({*warnings(result)} - {*case.expected.warnings})
    return outcome


def _print_lab(lab: LabOutcome) -> None:
    unavailable = [a for a in lab.answers if a.status == "unavailable"]
    faults = [
        f"{a.file}: {a.problem}" for a in lab.answers if a.status in ("mismatch", "incomplete")
    ]
    faults = lab.problems + faults
    if unavailable and not faults:
        print(f"{paint('skip', 'yellow')} {lab.lab:<12} unavailable: {unavailable[0].problem}")
        return
    kinds = ", ".join(f"{n} {kind}" for kind, n in Counter(a.kind for a in lab.answers).items())
    print(f"{paint('FAIL', 'red') if faults else paint('ok  ', 'green')} {lab.lab:<12} {kinds}")
    for fault in faults:
        print(f"       {fault}")
    for answer in lab.answers:
        if answer.unexpected_warnings:
            print(f"       note: {answer.file} warns of {', '.join(answer.unexpected_warnings)}")


def _print_total(done: list[LabOutcome], counts: Counter[str], wrong: int) -> None:
    on_gpu = sum(answer.device == "gpu" for lab in done for answer in lab.answers)
    others = {
        "ran on the GPU": on_gpu,
        "to fix": wrong,
        "could not be judged": counts["incomplete"],
        "unavailable": counts["unavailable"],
    }
    extra = "".join(f"; {count} {what}" for what, count in others.items() if count)
    print(f"{counts['ok']} of {counts.total()} answers were judged as expected{extra}.")
