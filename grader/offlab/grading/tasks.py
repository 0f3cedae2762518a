"""The units of work, and which of them an answer still needs.

A task's id is a digest of everything that its outcome depends on. So identical answers are judged
once, and an outcome on disk is never out of date: a change simply asks for another id.
"""

import dataclasses
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from offlab.errors import OfflabError
from offlab.grading import files
from offlab.grading.course import TestCriterion
from offlab.grading.marks import errors, is_untouched, score
from offlab.grading.store import LabInfo, Store

CHECK = "check"  # on the CPU device, untimed
CONFIRM = "confirm"  # the same again, alone, after a failure that load may have caused
GPU = "gpu"  # verified and timed on a GPU
TESTS = "tests"  # an instructor's pytest file


@dataclass
class Task:
    id: str
    kind: str
    lab: str
    source: str
    tests: str = ""
    """For TESTS: the pytest file."""
    judged_by: str = ""
    """For TESTS: the task whose result the tests are given."""

    @property
    def needs_gpu(self) -> bool:
        return self.kind == GPU

    @property
    def alone(self) -> bool:
        """Whether other work on the machine could change its outcome."""
        return self.kind in (CONFIRM, GPU)


@dataclass
class Outcome:
    result: dict[str, Any] = field(default_factory=dict)
    fault: str = ""
    """Why the machine could not do the task. The next `offlab grade` tries again."""


@dataclass
class Progress:
    """How far one answer has come."""

    untouched: bool
    result: dict[str, Any] | None = None
    tests: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By the criterion's name."""
    todo: list[Task] = field(default_factory=list)
    fault: str = ""


def _path(store: Store, folder: str, task_id: str) -> Path:
    if not re.fullmatch(r"[\w-]+", task_id):
        raise OfflabError(f"{task_id!r} is not the id of a task")
    return store.root / "state" / folder / f"{task_id}.json"


def save_task(store: Store, task: Task) -> None:
    files.write_json(_path(store, "tasks", task.id), task)


def load_task(store: Store, task_id: str) -> Task:
    return files.read_record(_path(store, "tasks", task_id), Task)


def save_outcome(store: Store, task_id: str, outcome: Outcome) -> None:
    path = _path(store, "faults" if outcome.fault else "outcomes", task_id)
    files.write_json(path, outcome)


def load_outcome(store: Store, task_id: str) -> Outcome | None:
    """None if the task has still to be run. A damaged outcome is simply made again."""
    for folder in ("outcomes", "faults"):
        path = _path(store, folder, task_id)
        if path.exists():
            try:
                return files.read_record(path, Outcome)
            except files.DamagedFileError:
                continue
    return None


def forget_faults(store: Store) -> None:
    for path in (store.root / "state" / "faults").glob("*.json"):
        path.unlink()


def load_may_explain(result: dict[str, Any]) -> bool:
    """A timeout, or a kill such as that of a machine that has run out of memory."""
    signs = {"timeout": "", "crash": "signal 9 ", "build-error": "the compiler did not finish"}
    return any(f["code"] in signs and signs[f["code"]] in f["message"] for f in errors(result))


def progress(store: Store, lab: LabInfo, source: str) -> Progress:
    """Follows an answer through its stages, up to the first that has no outcome."""
    manifest = store.manifest
    state = Progress(is_untouched(source, lab.skeleton))
    basis = (source, lab.fingerprint, manifest.seed, store.course.limits, manifest.sandbox)
    task = _task(CHECK, lab, source, basis)
    result = _follow(store, task, state)
    if result and load_may_explain(result):
        task = _task(CONFIRM, lab, source, basis)
        result = _follow(store, task, state)
    if result and result["passed"]:
        state.untouched = False  # someone has solved the lab in the course's own copy
        on_gpu = _task(GPU, lab, source, (basis, lab.reference_sha256))
        earlier = load_outcome(store, on_gpu.id)
        # A later run without a GPU must not take back what a GPU has measured.
        if manifest.use_gpu or (earlier and not earlier.fault):
            task, result = on_gpu, _follow(store, on_gpu, state)
    state.result = result
    criteria = store.course.rules(lab.id).criteria
    if result and criteria and earns_extras(store, lab, state):
        for criterion in criteria:
            if report := _follow(store, _tests_task(store, lab, task, criterion), state):
                state.tests[criterion.name] = report
    return state


def earns_extras(store: Store, lab: LabInfo, state: Progress) -> bool:
    """An instructor's tests count only for an answer that earns something for "correct"."""
    mark = score(lab, state.result or {}, store.course, untouched=state.untouched)
    return bool(mark.criteria[0].points)


def _task(kind: str, lab: LabInfo, source: str, basis: object) -> Task:
    return Task(f"{kind}-{lab.id}-{files.digest(kind, lab.id, basis)[:24]}", kind, lab.id, source)


def _tests_task(store: Store, lab: LabInfo, judged: Task, criterion: TestCriterion) -> Task:
    version = store.manifest.criteria_hashes.get(str(criterion.tests))
    task = _task(TESTS, lab, judged.source, (judged.id, version))
    return dataclasses.replace(task, tests=str(criterion.tests), judged_by=judged.id)


def _follow(store: Store, task: Task, state: Progress) -> dict[str, Any] | None:
    outcome = load_outcome(store, task.id)
    if outcome is None:
        state.todo.append(task)
    elif outcome.fault:
        state.fault = outcome.fault
    else:
        return outcome.result
    return None
