"""What a student has passed, their latest finding and the hints they have seen."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from offlab.errors import OfflabError, check_format
from offlab.files import locked, write_atomically
from offlab.judge import Result, first_error
from offlab.labs import Lab, select_lab, select_labs
from offlab.workspace import Workspace

FORMAT = 1


@dataclass
class LabProgress:
    status: str = "new"  # or the latest check's: passed, failed or unavailable
    checked: str = ""  # digest of the answer at that check
    finding: dict[str, Any] = field(default_factory=dict)  # that check's first error
    finding_shown: bool = False
    hints_shown: int = 0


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
        entry, finding = self.of(lab), first_error(result) or {}
        if any(finding.get(key) != entry.finding.get(key) for key in ("code", "variable")):
            entry.finding_shown = False
        entry.status, entry.checked, entry.finding = result["status"], checked, finding


def digest(path: Path) -> str:
    with suppress(OSError):
        return f"{zlib.crc32(path.read_bytes()):08x}"
    return "missing"


def _path(ws: Workspace) -> Path:
    return ws.state_dir / "progress.json"


def load_progress(ws: Workspace) -> Progress:
    path = _path(ws)
    try:
        stored = json.loads(path.read_text(encoding="utf-8"))
        check_format(stored.get("format"), FORMAT, path)
        labs = {name: _entry(fields) for name, fields in stored["labs"].items()}
        return Progress(str(stored["latest"]), labs)
    except FileNotFoundError:
        return Progress()
    except (ValueError, TypeError, KeyError, AttributeError):
        raise OfflabError(
            f"{path} is damaged. Delete it and run `offlab check`; your answers are not in it"
        ) from None


def _entry(fields: dict[str, Any]) -> LabProgress:
    defaults = asdict(LabProgress())
    if any(type(value) is not type(defaults[key]) for key, value in fields.items()):
        raise TypeError
    return LabProgress(**fields)


@contextmanager
def updating_progress(ws: Workspace) -> Iterator[Progress]:
    """`watch` and `hint` often run at once, in two terminals."""
    with locked(ws.state_dir / "progress.lock"):
        progress = load_progress(ws)
        yield progress
        write_atomically(_path(ws), json.dumps({"format": FORMAT, **asdict(progress)}, indent=1))


def current_lab(ws: Workspace, labs: list[Lab]) -> Lab | None:
    """The lab last checked if it still fails, else the next one to do."""
    progress = load_progress(ws)
    latest = next((lab for lab in labs if lab.id == progress.latest), None)
    if latest and progress.of(latest).status == "failed":
        return latest
    return progress.next_lab(labs, latest)


def named_or_current_lab(ws: Workspace, name: str | None) -> Lab:
    lab = current_lab(ws, select_labs(ws, None)) if name is None else select_lab(ws, name)
    if lab is None:
        raise OfflabError("you have passed every lab. Name one to go back to it")
    return lab
