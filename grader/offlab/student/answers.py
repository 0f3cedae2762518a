"""Reading an answer as the grader would, and finding the skeleton that it began as."""

import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from offlab.errors import OfflabError
from offlab.grading.marks import is_untouched
from offlab.intake.text import NotTextError, Source, decode_source
from offlab.labs import Lab
from offlab.terminal import show_path
from offlab.workspace import Workspace

MAX_BYTES = 1 << 20


def read_source(path: Path) -> Source:
    """The file as UTF-8 text with LF line ends, however it was saved."""
    name = show_path(path)
    if not path.exists():
        raise OfflabError(f"{name}: no such file")
    if path.is_dir():
        raise OfflabError(f"{name} is a folder, not a C file")
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise OfflabError(f"{name} is larger than the limit of {MAX_BYTES >> 20} MiB for an answer")
    try:
        return decode_source(data)
    except NotTextError as error:
        raise OfflabError(f"{name} is not C source: {error}") from None


def pristine_skeleton(ws: Workspace, lab: Lab) -> bytes | None:
    """The skeleton as it was handed out, or None if no untouched copy is left.

    A handout has a copy beside the answer. A checkout has it in git: upstream's comes first,
    because a student may well have committed their own work.
    """
    if lab.skeleton != lab.answer:
        return lab.skeleton.read_bytes()
    for revision in ("@{upstream}", "origin/HEAD", "HEAD") if shutil.which("git") else ():
        command = ["git", "-C", str(lab.answer.parent), "show", f"{revision}:./{lab.file_name}"]
        shown = subprocess.run(command, capture_output=True, check=False)
        if shown.returncode == 0:
            return shown.stdout
    with suppress(OSError):
        return _first_seen(ws, lab).read_bytes()
    return None


def is_skeleton(ws: Workspace, lab: Lab, text: str) -> bool:
    skeleton = pristine_skeleton(ws, lab)
    return skeleton is not None and is_untouched(text, decode_source(skeleton).text)


def remember_skeletons(ws: Workspace, labs: list[Lab]) -> None:
    """A downloaded archive has neither copies nor git, so keep each file as first seen."""
    for lab in labs:
        kept = _first_seen(ws, lab)
        if lab.skeleton == lab.answer and not kept.exists():
            with suppress(OSError):
                if _is_unedited(lab):
                    kept.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(lab.answer, kept)


def _is_unedited(lab: Lab) -> bool:
    """Unpacking gives a lab's files the same time, give or take."""
    return lab.answer.stat().st_mtime <= (lab.folder / "lab.toml").stat().st_mtime + 2


def _first_seen(ws: Workspace, lab: Lab) -> Path:
    return ws.state_dir / "skeletons" / lab.file_name
