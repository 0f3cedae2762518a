"""`offlab bench`: each solution beside CUDA or a vendor library, on a GPU."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from offlab.bench import references
from offlab.bench.measure import Plan, Row, measure, yardstick_sources
from offlab.bench.table import capped_geometric_mean, geometric_mean, markdown
from offlab.build import ensure_built
from offlab.errors import OfflabError
from offlab.labs import Lab, select_labs
from offlab.options import JsonOption, LabsArgument, SeedOption
from offlab.terminal import print_json
from offlab.workspace import Workspace

EXAMPLES = [
    "offlab bench",
    "offlab bench jacobi --steps    # what each optimisation gains",
    "offlab bench saxpy --pinned    # the whole call, beside what the link allows",
    "offlab bench --clear --cpu --plot shares.svg",
    "offlab bench transpose --ladder    # each step's ratio to the reference",
    "offlab bench --ratios 10    # do speed marks repeat on this machine?",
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
    ladder: Annotated[
        bool, typer.Option("--ladder", help="Race each step against the reference, not CUDA.")
    ] = False,
    ratios: Annotated[
        int | None,
        typer.Option(
            min=1, max=1000, metavar="N", help="Race the clear solution and the reference N times."
        ),
    ] = None,
    seed: SeedOption = 1,
    as_json: JsonOption = False,
) -> None:
    """Time the tuned solutions and their CUDA yardsticks alternately, verifying both."""
    ws = Workspace.find()
    if ladder or ratios:
        if clear or steps or cpu or pinned or plot or (ladder and ratios):
            raise OfflabError("--ladder and --ratios each go with --seed and --json only")
        rows = _against_references(ws, labs, ratios, seed)
    else:
        rows = _against_yardsticks(ws, labs, Plan(seed, clear, steps, cpu, pinned))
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


def _choose(
    ws: Workspace, names: list[str] | None, has: Callable[[Lab], object], what: str
) -> list[Lab]:
    named = select_labs(ws, names)
    chosen = [lab for lab in named if has(lab)]
    if not chosen or (names and chosen != named):
        lacking = ", ".join(lab.id for lab in named if lab not in chosen)
        raise OfflabError(f"this copy has no {what} for: {lacking}")
    return chosen


def _against_references(
    ws: Workspace, names: list[str] | None, count: int | None, seed: int | None
) -> list[Row]:
    def pairs(lab: Lab) -> list[references.Pair]:
        return references.repeats(lab, count) if count else references.ladder(lab)

    chosen = _choose(ws, names, pairs, "reference for speed" if count else "ladder's steps")
    if not (configured := ensure_built(ws, [])).has_gpu:
        raise OfflabError(f"bench needs a GPU: {configured.toolchain.get('gpu_problem')}")
    build = ensure_built(ws, chosen)
    return [row for lab in chosen for row in references.race_each(build, lab, pairs(lab), seed)]


def _against_yardsticks(ws: Workspace, names: list[str] | None, plan: Plan) -> list[Row]:
    chosen = _choose(
        ws, names, lambda lab: lab.solution and yardstick_sources(ws, lab), "solution and yardstick"
    )
    toolchain = ensure_built(ws, []).toolchain
    if not toolchain.get("gpu_arch"):
        raise OfflabError(f"bench needs an NVIDIA GPU: {toolchain.get('gpu_problem')}")
    if not toolchain.get("nvcc"):
        raise OfflabError("bench needs an NVIDIA GPU and nvcc. Put CUDA's bin folder on PATH.")
    sources = [source for lab in chosen for source in yardstick_sources(ws, lab)]
    build = ensure_built(ws, chosen, [f"yardstick-{source.stem}" for source in sources])
    return [row for lab in chosen for row in measure(ws, build, lab, plan)]
