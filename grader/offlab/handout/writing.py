"""Write the students' copy into a folder, or bring an earlier one up to date."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from offlab.errors import OfflabError
from offlab.exports.zips import file_mode
from offlab.grading.course import FILE_NAME, Course
from offlab.grading.files import read_record, write_json
from offlab.handout.contents import COMFORTS, course_contents
from offlab.handout.leaks import check_history
from offlab.handout.rules import public_rules, to_toml
from offlab.labs import Lab, load_labs
from offlab.workspace import Workspace

RECORD = ".handout.json"
README = """\
# {title}

Labs in OpenMP target offload. You need Linux (or WSL 2), but no GPU: the checks find on your own
machine the mistakes that would break on one.

    ./offlab list           # the labs, and which one is next
    ./offlab check {first}
    ./offlab hint {first}
    ./offlab watch          # check again on every save

`./offlab` offers to install what is missing. With only Clang 19 and CMake:

    cmake -B build && cmake --build build && ctest --test-dir build -R {first} --output-on-failure

Read a lab's text, then edit its one answer file. That file is all that is graded.

| Lab | Edit and hand in |
|---|---|
{rows}
"""


@dataclass
class Record:
    """What the last run wrote, so that the next can tell its own files from other people's."""

    labs: list[str] = field(default_factory=list)
    released: list[str] = field(default_factory=list)
    sha256: dict[str, str] = field(default_factory=dict)


def _sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _readme(labs: Sequence[Lab], course: Course) -> bytes:
    rows = (
        f"| [{lab.title}](labs/{lab.folder.name}/README.md) "
        f"| `labs/{lab.folder.name}/{lab.file_name}` |"
        for lab in labs
    )
    title = course.title or "OpenMP target offload"
    return README.format(title=title, first=labs[0].id, rows="\n".join(rows)).encode()


def _earlier(ws: Workspace, folder: Path) -> Record:
    if folder.exists() and not folder.is_dir():
        raise OfflabError(f"{folder} is not a folder")
    copied = [ws.source_dir / part for part in ("common", "grader", "labs", *COMFORTS)]
    real = folder.resolve()
    if real in (ws.root, ws.source_dir) or any(map(real.is_relative_to, copied)):
        raise OfflabError(f"{folder} is part of the course itself: choose a new folder")
    if (folder / RECORD).exists():
        return read_record(folder / RECORD, Record)
    fresh = {".git", ".github", ".gitignore", "README.md", "LICENSE"}  # a new repository's files
    if folder.exists() and (others := sorted({p.name for p in folder.iterdir()} - fresh)):
        raise OfflabError(f"{folder} is not empty (it has {others[0]}), and is not a handout")
    return Record()


def _edited(folder: Path, files: dict[str, bytes], earlier: Record) -> set[str]:
    """Files changed by hand are never overwritten. In a lab, the change may be a solution."""
    edited = set()
    for name in sorted(files.keys() | earlier.sha256.keys()):
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise OfflabError(f"{path} leads outside {folder}")
        if path.is_file() and (content := path.read_bytes()) != files.get(name):
            if _sha256(content) == earlier.sha256.get(name):
                continue
            if name.endswith(".c"):
                raise OfflabError(f"{path} has been edited: move it away, and run this again")
            edited.add(name)
    return edited


def write_handout(
    ws: Workspace, folder: Path, chosen: Sequence[Lab], release: Sequence[Lab], course: Course
) -> tuple[list[Lab], list[str]]:
    """Adds to what the folder already has. Returns all its labs, and remarks."""
    earlier, everything = _earlier(ws, folder), load_labs(ws)
    check_history(folder, everything)
    labs = [lab for lab in everything if lab in chosen or lab.id in earlier.labs]
    released = [lab for lab in everything if lab in release or lab.id in earlier.released]
    contents = course_contents(ws, labs, COMFORTS)
    files = contents.files | {"README.md": _readme(labs, course)}
    if course.path:
        files[FILE_NAME] = to_toml(public_rules(course, [lab.id for lab in labs]))
    for lab in released:
        if lab not in labs or lab.explanation is None:
            raise OfflabError(
                f"--release {lab.id}: it is not in the handout, or has no explanation"
            )
        files[f"solutions/{lab.folder.name}/README.md"] = lab.explanation.read_bytes()

    edited = _edited(folder, files, earlier)
    ids = [[lab.id for lab in some] for some in (labs, released)]
    write_json(folder / RECORD, Record(ids[0], ids[1], earlier.sha256))  # so a killed run resumes
    for name in earlier.sha256.keys() - files.keys() - edited:
        (folder / name).unlink(missing_ok=True)
    for name in files.keys() - edited:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(files[name])
        (folder / name).chmod(file_mode(files[name]))
    hashes = {name: _sha256(content) for name, content in sorted(files.items())}
    write_json(folder / RECORD, Record(ids[0], ids[1], hashes))
    return labs, contents.remarks + [f"Kept your own {name}" for name in sorted(edited)]
