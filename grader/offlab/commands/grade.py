"""offlab grade"""

import dataclasses
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from offlab.errors import OfflabError
from offlab.workspace import Workspace

if TYPE_CHECKING:
    from offlab.grading.planning import Request

EXAMPLES = [
    "offlab grade submissions.zip --out results",
    "offlab grade class/ --out results --labs saxpy,dot --seed 7 --roster roster.csv",
    "offlab grade submissions.zip --out results --slurm",
]


class Device(StrEnum):
    auto = "auto"
    cpu = "cpu"
    gpu = "gpu"


def command(
    submissions: Annotated[
        Path, typer.Argument(help="A folder of students or clones, or a Canvas or Moodle zip.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The results folder, for all weeks.")],
    labs: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Default: those that were handed in.")
    ] = None,
    device: Annotated[Device, typer.Option(help="auto: also on a GPU, if there is one.")] = (
        Device.auto
    ),
    seed: Annotated[
        int | None, typer.Option(min=0, max=2**63 - 1, metavar="N", help="Default: as last time.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Checks, or Slurm jobs, at once.")
    ] = None,
    course: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: course.toml, if there is one.")
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(metavar="CSV", help="The class list, to show who is missing.")
    ] = None,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run the answers with your own rights.")
    ] = False,
    slurm: Annotated[bool, typer.Option("--slurm", help="Run the checks as Slurm jobs.")] = False,
    profile: Annotated[
        str | None, typer.Option(metavar="NAME|FILE", help="The site profile, with --slurm.")
    ] = None,
) -> None:
    """Grade a class. A second run does only what has changed or is missing."""
    from offlab.grading import engine
    from offlab.grading.summary import show_summary

    if profile and not slurm:
        raise OfflabError("--profile needs --slurm")
    _check_folders(submissions, out)
    ws = Workspace.find()
    request = engine.Request(
        submissions, out, tuple(labs or ()), seed, False, not no_sandbox, course, roster
    )
    request = dataclasses.replace(request, use_gpu=_use_gpu(ws, device, slurm, profile))
    with engine.session(out):
        store = _grade_on_slurm(ws, request, profile, jobs) if slurm else _grade(ws, request, jobs)
        summary = engine.finish(store)
    raise typer.Exit(0 if show_summary(store, summary) else 2)
