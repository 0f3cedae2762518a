"""`offlab bench`: each solution beside CUDA or a vendor library, on a GPU."""

from pathlib import Path
from typing import Annotated

import typer

from offlab.bench.measure import Plan, measure, yardstick_sources
from offlab.bench.table import capped_geometric_mean, geometric_mean, markdown
from offlab.build import ensure_built
from offlab.errors import OfflabError
from offlab.labs import select_labs
from offlab.options import JsonOption, LabsArgument, SeedOption
from offlab.terminal import print_json
from offlab.workspace import Workspace

EXAMPLES = [
    "offlab bench",
    "offlab bench jacobi --steps    # what each optimisation gains",
    "offlab bench saxpy --pinned    # the whole call, beside what the link allows",
    "offlab bench --clear --cpu --plot shares.svg",
]


def command(
    labs: LabsArgument = None,
    clear: Annotated[bool, typer.Option("--clear", help="Also time the clear solution.")] = False,
    steps: Annotated[bool, typer.Option("--steps", help="Also time each tuning step.")] = False,
    cpu: Annotated[
        bool,
        typer.Option("--cpu", help="Also time the reference on the CPU, and the whole call."),
    ] = False,
    pinned: Annotated[
        bool, typer.Option("--pinned", help="Also time the whole call with page-locked arrays.")
    ] = False,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Draw the shares, as .svg or .png.")
    ] = None,
    seed: SeedOption = 1,
    as_json: JsonOption = False,
) -> None:
    """Time the tuned solutions and their CUDA yardsticks alternately, verifying both."""
    ws = Workspace.find()
    named = select_labs(ws, labs)
    chosen = [lab for lab in named if lab.solution and yardstick_sources(ws, lab)]
    if not chosen or (labs and chosen != named):
        lacking = ", ".join(lab.id for lab in named if lab not in chosen)
        raise OfflabError(f"this copy has no solution and yardstick for: {lacking}")
    toolchain = ensure_built(ws, []).toolchain
    if not toolchain.get("gpu_arch"):
        raise OfflabError(f"bench needs an NVIDIA GPU: {toolchain.get('gpu_problem')}")
    if not toolchain.get("nvcc"):
        raise OfflabError("bench needs an NVIDIA GPU and nvcc. Put CUDA's bin folder on PATH.")

    sources = [source for lab in chosen for source in yardstick_sources(ws, lab)]
    build = ensure_built(ws, chosen, [f"yardstick-{source.stem}" for source in sources])
    plan = Plan(seed=seed, clear=clear, steps=steps, cpu=cpu, pinned=pinned)
    rows = [row for lab in chosen for row in measure(ws, build, lab, plan)]
    if as_json:
        print_json(
            rows=[row.to_json() for row in rows],
            geometric_mean=geometric_mean(rows),
            capped_geometric_mean=capped_geometric_mean(rows),
        )
    else:
        print(markdown(rows))
    if plot:
        from offlab.bench.plot import draw

        draw(rows, plot)
    raise typer.Exit(int(any(row.problem for row in rows)))
