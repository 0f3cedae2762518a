"""The second step: one task, with the answer's faults told apart from the machine's."""

import dataclasses
import functools
import shutil
import statistics
import threading
import time
from pathlib import Path

from offlab import sandbox
from offlab.build import Build, cpu_count, ensure_built
from offlab.errors import OfflabError
from offlab.grading import locks, tasks
from offlab.grading.criteria import run_tests
from offlab.grading.marks import errors
from offlab.grading.speed import best_result
from offlab.grading.store import Store
from offlab.grading.tasks import Outcome, Task
from offlab.judge import JudgeOptions, Result, run_judge
from offlab.labs import Lab, load_labs
from offlab.workspace import Workspace

# A broken compiler, driver or sandbox would look like one of these.
MAY_BE_THE_MACHINE = {"build-error", "crash", "timeout"}
LEAST_FREE_BYTES = 32 << 20
MOST_EXTRA_TIME = 4


class Runner:
    """Runs the tasks of one results folder. Several threads may share it."""

    def __init__(self, store: Store, ws: Workspace | None = None) -> None:
        self.store = store
        self.ws = ws or Workspace.find(Path(store.manifest.workspace))
        self.labs = {lab.id: lab for lab in load_labs(self.ws)}
        self.stopping = threading.Event()
        self._lock = threading.Lock()
        self._sandboxes: dict[bool, sandbox.Sandbox] = {}
        self._proven: set[tuple[str, str]] = set()

    @functools.cached_property
    def build(self) -> Build:
        labs = [self.labs[lab.id] for lab in self.store.labs if lab.id in self.labs]
        return ensure_built(self.ws, labs, [sandbox.CONFINE])

    def sandbox(self, *, gpu: bool) -> sandbox.Sandbox:
        """Raises OfflabError where there is no compiler, or nothing isolates."""
        manifest = self.store.manifest
        with self._lock:
            if gpu not in self._sandboxes:
                private = [self.store.root, *map(Path, manifest.downloads)]
                view = sandbox.View.of(self.ws, self.build, private, gpu=gpu)
                choose = sandbox.choose if manifest.sandbox else sandbox.unconfined
                self._sandboxes[gpu] = choose(self.build, view, self.store.course.limits)
            return self._sandboxes[gpu]

    def run(self, task_id: str) -> Outcome:
        outcome = tasks.load_outcome(self.store, task_id)
        if outcome and not outcome.fault:
            return outcome
        task = tasks.load_task(self.store, task_id)
        try:
            with locks.machine(self.store.root, alone=task.alone):
                outcome = Outcome(self._perform(task))
        except (OfflabError, OSError) as error:
            outcome = Outcome(fault=" ".join(str(error).split()))
        if not self.stopping.is_set():
            tasks.save_outcome(self.store, task_id, outcome)
        return outcome

    def judge(self, lab_id: str, source: str, options: JudgeOptions) -> Result:
        """Raises OfflabError for a fault of the machine."""
        box = self.sandbox(gpu=options.device == "gpu")
        result = judge_confined(box, self.build, self._lab(lab_id), source, options)
        if result["status"] in ("incomplete", "unavailable"):
            raise OfflabError(result.get("reason") or f"the check is {result['status']}")
        return result

    def options(self, lab_id: str, *, gpu: bool) -> JudgeOptions:
        return JudgeOptions(
            device="gpu" if gpu else "cpu",
            seed=self.store.manifest.seed,
            timing=gpu,
            timeout=self.store.course.limits.timeout,
            versus=self._lab(lab_id).speed_reference_path if gpu else None,
        )

    def _lab(self, lab_id: str) -> Lab:
        if lab_id not in self.labs:
            raise OfflabError(f"{self.ws.root} has no lab {lab_id!r}")
        return self.labs[lab_id]

    def _perform(self, task: Task) -> Result:
        if task.kind == tasks.TESTS:
            judged = tasks.load_outcome(self.store, task.judged_by) or Outcome()
            return run_tests(task, judged.result, self.ws.root)
        options = self.options(task.lab, gpu=task.needs_gpu)
        if task.kind == tasks.CONFIRM:
            options = dataclasses.replace(options, timeout=_allow_for_load(options.timeout or 0))
        if task.needs_gpu:
            result = self._on_gpu(task, options)
        else:
            result = self.judge(task.lab, task.source, options)
        rerun_follows = task.kind == tasks.CHECK and tasks.load_may_explain(result)
        if not rerun_follows and MAY_BE_THE_MACHINE & {f["code"] for f in errors(result)}:
            self._prove_machine(self._lab(task.lab), options)
        return result

    def _on_gpu(self, task: Task, options: JudgeOptions) -> Result:
        def measure() -> Result:
            result = self.judge(task.lab, task.source, options)
            if tasks.load_may_explain(result):
                result = self.judge(task.lab, task.source, options)
            return result

        result = best_result(measure, self.store.course.bands_for(task.lab))
        # Only answers that passed on the CPU device come here.
        return {**result, "gpu_only_failure": not result["passed"]}

    def _prove_machine(self, lab: Lab, options: JudgeOptions) -> None:
        """Before an answer is blamed, a known file must do as expected under the same limits."""
        if (lab.id, options.device) in self._proven:
            return
        known = lab.solution or lab.skeleton
        options = dataclasses.replace(options, versus=None)
        result = self.judge(lab.id, known.read_text(encoding="utf-8"), options)
        expected = None if lab.solution else lab.skeleton_fails_with
        for finding in errors(result):
            if finding["code"] in MAY_BE_THE_MACHINE - {expected}:
                raise OfflabError(
                    f"even the lab's own {'solution' if lab.solution else 'skeleton'} fails on "
                    f"this machine, under these limits: {finding['message']} [{finding['code']}]"
                )
        self._proven.add((lab.id, options.device))


def judge_confined(
    box: sandbox.Sandbox, build: Build, lab: Lab, source: str, options: JudgeOptions
) -> Result:
    """One run of the judge in a sandbox, which has the GPU to itself if it can see one."""
    with locks.gpus(sandbox.gpu_units() if box.view.devices else []), box.cell() as cell:
        path = cell.folder / lab.file_name
        path.write_text(source, encoding="utf-8")
        options = dataclasses.replace(
            options,
            name=lab.file_name,
            work=cell.work,
            wrap=cell.wrap,
            prefix=cell.guard,
            out=cell.folder,
        )
        result = run_judge(build, lab, path, options)
        cell.clear()
        if not result["passed"] and shutil.disk_usage(cell.folder).free < LEAST_FREE_BYTES:
            raise OfflabError(f"the disk of {cell.folder.parent} is full")
    return {**result, "sandbox": box.name}


def gpu_problem(ws: Workspace) -> str:
    """Why answers cannot run on a GPU here; empty if they can."""
    if not sandbox.gpu_units():
        return "this machine has no GPU"
    build = ensure_built(ws, [], [sandbox.CONFINE])
    return "" if build.has_gpu else build.toolchain.get("gpu_problem") or "no GPU was found"


def _allow_for_load(timeout: float) -> float:
    """Our own tasks stand back for a rerun, but other people's do not: give time for them."""
    samples = []
    for _ in range(5):
        runnable = Path("/proc/loadavg").read_text().split()[3].partition("/")[0]
        samples.append(int(runnable))
        time.sleep(0.02)
    return timeout * min(MOST_EXTRA_TIME, max(1, statistics.median(samples) / cpu_count()))
