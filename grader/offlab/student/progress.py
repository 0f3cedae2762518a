"""What a student has passed, their latest finding and the hints they have seen."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from offlab.errors import OfflabError
from offlab.files import locked
from offlab.findings import CODES
from offlab.labs import Lab, select_lab, select_labs
from offlab.result import Counted, Finding, Result, first_error
from offlab.stored import DamagedFileError, read_record, write_json
from offlab.workspace import Workspace

_ADVICE = {code for code, row in CODES.items() if row.effect == "advises"}


@dataclass
class LabProgress:
    status: str = "new"  # or the latest check's: passed, failed or unavailable
    checked: str = ""  # digest of the answer at that check
    finding: Finding = field(default_factory=lambda: Finding())  # that check's first error
    finding_shown: bool = False
    hints_shown: int = 0
    seed: int | None = None  # of that check, so that `debug` meets the same inputs
    has_passed: bool = False  # ever; the next five fields are of the latest pass
    ratio: float | None = None  # of that answer's speed to the reference's
    estimated: bool = False  # whether the ratio is the model's, and not a GPU's
    counted: Counted | None = None  # the model's ratio by a counter, if the mark goes by that
    advice: list[Finding] = field(default_factory=list)  # the model's, the largest gain first
    team_bytes: int | None = None  # the most team memory of any of its kernels, by the model
    steps_shown: int = 0  # of the ladder, since the answer last changed

    @property
    def broke_after_pass(self) -> bool:
        """Whether it fails now, though it has passed and has not gone back to serial code."""
        serial = self.finding.get("code") == "not-offloaded"
        return self.has_passed and self.status == "failed" and not serial


@dataclass
class Progress:
    latest: str = ""  # the lab last checked by name
    labs: dict[str, LabProgress] = field(default_factory=dict)

    def of(self, lab: Lab) -> LabProgress:
        return self.labs.setdefault(lab.id, LabProgress())

    def is_edited(self, lab: Lab) -> bool:
        """Whether the answer has changed since its latest check."""
        return self.of(lab).checked not in ("", digest(lab.answer))

    def next_lab(self, labs: list[Lab], after: Lab | None = None) -> Lab | None:
        """The first lab still to do, looking first at those that follow `after`."""
        start = labs.index(after) + 1 if after in labs else 0
        ordered = labs[start:] + labs[:start]
        return next((x for x in ordered if self.of(x).status in ("new", "failed")), None)

    def record(self, lab: Lab, result: Result, checked: str) -> None:
        if result["status"] == "incomplete":
            return
        entry, finding = self.of(lab), first_error(result) or Finding()
        if any(finding.get(key) != entry.finding.get(key) for key in ("code", "variable")):
            entry.finding_shown = False
        if checked != entry.checked:
            entry.steps_shown = 0
        entry.status, entry.checked, entry.finding = result["status"], checked, finding
        entry.seed = result.get("seed")
        if entry.status != "passed":
            return
        entry.has_passed = True
        entry.advice = [f for f in result.get("findings", []) if f["code"] in _ADVICE]
        on_gpu = result.get("device", {}).get("kind") == "gpu" and result.get("versus")
        estimate = result.get("estimate")
        entry.ratio = (on_gpu or estimate or {}).get("ratio")
        entry.estimated = not on_gpu
        entry.counted = estimate.get("counted") if estimate and not on_gpu else None
        kernels = (estimate or {}).get("kernels", [])
        entry.team_bytes = max((int(kernel["shared_bytes"]) for kernel in kernels), default=None)


def digest(path: Path) -> str:
    with suppress(OSError):
        return f"{zlib.crc32(path.read_bytes()):08x}"
    return "missing"


def _path(ws: Workspace) -> Path:
    return ws.state_dir / "progress.json"


def load_progress(ws: Workspace) -> Progress:
    path = _path(ws)
    try:
        return read_record(path, Progress) if path.exists() else Progress()
    except DamagedFileError:
        raise OfflabError(
            f"{path} is damaged. Delete it and run `offlab check`; your answers are not in it"
        ) from None


@contextmanager
def updating_progress(ws: Workspace) -> Iterator[Progress]:
    """`watch` and `hint` often run at once, in two terminals."""
    with locked(ws.state_dir / "progress.lock"):
        progress = load_progress(ws)
        yield progress
        write_json(_path(ws), progress)


def current_lab(ws: Workspace, labs: list[Lab]) -> Lab | None:
    """The lab last checked if it still fails, else the next one to do."""
    progress = load_progress(ws)
    latest = next((lab for lab in labs if lab.id == progress.latest), None)
    if latest and progress.of(latest).status == "failed":
        return latest
    return progress.next_lab(labs, latest)


def named_or_latest_lab(ws: Workspace, name: str | None) -> Lab:
    """Unlike the current lab, the latest stays the same after a pass."""
    latest = load_progress(ws).latest
    known = any(lab.id == latest for lab in select_labs(ws, None))
    return named_or_current_lab(ws, name or (latest if known else None))


def named_or_current_lab(ws: Workspace, name: str | None) -> Lab:
    lab = current_lab(ws, select_labs(ws, None)) if name is None else select_lab(ws, name)
    if lab is None:
        raise OfflabError("you have passed every lab. Name one to go back to it")
    return lab
