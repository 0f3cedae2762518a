"""Arguments and options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from offlab.errors import OfflabError
from offlab.labs import load_labs
from offlab.workspace import Workspace


class Device(StrEnum):
    auto = "auto"
    cpu = "cpu"
    gpu = "gpu"


def complete_lab(incomplete: str) -> list[str]:
    try:
        return [lab.id for lab in load_labs(Workspace.find()) if lab.id.startswith(incomplete)]
    except OfflabError:
        return []


LabArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="LAB",
        help="A lab's id or number. By default, the one you are working on.",
        autocompletion=complete_lab,
    ),
]
LabsArgument = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="LAB",
        help="Lab ids or numbers. By default, all labs.",
        autocompletion=complete_lab,
    ),
]
FileOption = Annotated[
    Path | None, typer.Option(metavar="F.c", help="Check this file, not the lab's own.")
]
SolutionOption = Annotated[bool, typer.Option("--solution", help="Check the clear solution.")]
TunedOption = Annotated[bool, typer.Option("--tuned", help="Check the tuned solution.")]
DeviceOption = Annotated[
    Device, typer.Option(help="Where to run. auto: also on the GPU, if there is one.")
]
SeedOption = Annotated[
    int | None,
    typer.Option(min=0, max=2**63 - 1, metavar="N", help="Repeat the inputs of an earlier run."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document and no more.")]
