"""`offlab inspect`: the labs' inspection, for any OpenMP C program."""

import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from offlab.build import INSPECTOR, ensure_built
from offlab.errors import OfflabError
from offlab.options import JsonOption
from offlab.workspace import Workspace

PASS_THROUGH = True
EXAMPLES = [
    "offlab inspect program.c",
    "offlab inspect main.c kernels.c -- -Iinclude -DN=1000",
    "offlab inspect program.c --arg 512 --arg input.dat --json",
]


def command(
    context: typer.Context,
    files: Annotated[
        list[Path],
        typer.Argument(metavar="PROGRAM.c", help="C files; one of them has main."),
    ],
    arg: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help="An argument for the program; repeat it for more."),
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(min=0.1, metavar="SECONDS", help="How long a run may take.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Find mapping, race and parallelism mistakes in your own program.

    Compiler flags go last, after --.
    """
    for file in files:
        if not file.is_file():
            problem = "is not a file" if file.exists() else "does not exist"
            raise OfflabError(f"{file} {problem}. (An argument for the program goes after --arg.)")
    build = ensure_built(Workspace.find(), [], [INSPECTOR])
    line = [str(build.inspector), *map(str, files)]
    line += ["--json"] if as_json else []
    line += ["--timeout", str(timeout)] if timeout else []
    line += [word for value in arg or [] for word in ("--arg", value)]
    line += ["--", *context.obj] if context.obj else []

    # The program keeps our standard input and folder, as it would without us.
    done = subprocess.run(line, stdout=subprocess.PIPE if as_json else None, check=False)
    if as_json and not done.stdout:
        raise OfflabError("the inspection could not run")
    if as_json:
        sys.stdout.buffer.write(done.stdout)
    raise typer.Exit(done.returncode if done.returncode in (0, 1) else 2)
