"""`offlab reset`: back to the skeleton, with a backup of the answer."""

import itertools
import shutil
from pathlib import Path
from typing import Annotated

import typer

from offlab.errors import OfflabError
from offlab.labs import Lab, select_lab
from offlab.options import complete_lab
from offlab.student.answers import pristine_skeleton
from offlab.student.progress import LabProgress, updating_progress
from offlab.terminal import show_path
from offlab.workspace import Workspace

EXAMPLES = ["offlab reset saxpy"]


def command(
    lab: Annotated[
        str,
        typer.Argument(metavar="LAB", help="A lab's id or number.", autocompletion=complete_lab),
    ],
) -> None:
    """Start a lab again from its skeleton, keeping a backup."""
    ws = Workspace.find()
    chosen = select_lab(ws, lab)
    skeleton = pristine_skeleton(ws, chosen)
    name = show_path(chosen.answer)
    if skeleton is None:
        raise OfflabError(
            f"no untouched copy of {name} is left: take it from the course's download"
        )
    if chosen.answer.exists() and chosen.answer.read_bytes() == skeleton:
        print(f"{name} is the skeleton already.")
        return
    with updating_progress(ws) as progress:
        if chosen.answer.exists():
            print(f"Your answer is kept in {show_path(_back_up(ws, chosen))}")
        chosen.answer.write_bytes(skeleton)
        progress.labs[chosen.id] = LabProgress()
    print(f"{name} is the skeleton again.")


def _back_up(ws: Workspace, lab: Lab) -> Path:
    folder = ws.state_dir / "backups"
    folder.mkdir(parents=True, exist_ok=True)
    names = (folder / f"{lab.id}-{number}.c" for number in itertools.count(1))
    backup = next(name for name in names if not name.exists())
    shutil.copyfile(lab.answer, backup)
    return backup
