"""`offlab init`: a folder for one user's answers, served by the installed course."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from offlab.errors import OfflabError
from offlab.labs import Lab, select_labs
from offlab.student.answers import pristine_skeleton
from offlab.workspace import Workspace

EXAMPLES = ["offlab init my-labs && cd my-labs && offlab list"]

README = """\
# My offlab labs

Each folder in `labs/` has a handout (`README.md`) and one C file to edit.

    offlab list            # the labs, and which one is next
    offlab check hello     # check an answer here
    offlab submit hello    # check it on a cluster's GPU node

The checker uses the installed copy of every other file. The manual is in `docs/`.
"""
IGNORED = "/build/\n/.offlab/\n/compile_commands.json\n"


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Made if need be.")],
) -> None:
    """Make a folder of labs to work in. Files that are already there are left alone."""
    if folder.exists() and not folder.is_dir():
        raise OfflabError(f"{folder} is a file, not a folder")
    ws = Workspace.find()
    labs = select_labs(ws, None)
    wanted = dict(_course_files(ws))
    for lab in labs:
        wanted |= _lab_files(ws, lab)
    missing = {name: data for name, data in wanted.items() if not (folder / name).exists()}
    for name, data in missing.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
        if data.startswith(b"#!"):
            (folder / name).chmod(0o755)
    kept = len(wanted) - len(missing)
    print(f"{folder} has {len(labs)} labs" + (f"; {kept} files were already there" if kept else ""))
    print(f"Next: cd {shlex.quote(str(folder))} && offlab list")


def _course_files(ws: Workspace) -> Iterator[tuple[Path, bytes]]:
    yield Path("README.md"), README.encode()
    yield Path(".gitignore"), IGNORED.encode()
    # The class's site.toml stays in the installation, where a change reaches everyone.
    slurm = ("slurm/local-cluster", "slurm/profiles/*")
    for pattern in ("course.toml", "docs/**/*", "examples/**/*", "labs/*/*/**/*", *slurm):
        for path in filter(Path.is_file, ws.source_dir.glob(pattern)):
            yield path.relative_to(ws.source_dir), path.read_bytes()


def _lab_files(ws: Workspace, lab: Lab) -> dict[Path, bytes]:
    names = ["README.md", f"{lab.id}.h"]
    # With its lab.toml, a private lab's copy would pass for the lab itself.
    if lab.folder.parent == ws.source_dir / "labs":
        names.append("lab.toml")
    found = {
        name: (lab.folder / name).read_bytes() for name in names if (lab.folder / name).exists()
    }
    found[lab.file_name] = pristine_skeleton(ws, lab) or lab.skeleton.read_bytes()
    return {Path("labs", lab.folder.name, name): data for name, data in found.items()}
