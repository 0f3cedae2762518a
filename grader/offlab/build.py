"""Drives CMake, and reads what it decided. No compiler flag is chosen here."""

import json
import os
import shutil
import subprocess
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from offlab.errors import OfflabError, check_format
from offlab.files import locked, write_atomically
from offlab.labs import Lab
from offlab.workspace import Workspace

FORMAT = 1
LOCK = "offlab.lock"
INSPECTOR = "offlab-inspect"
TOOLS = {INSPECTOR, "offlab-confine"}


@dataclass(frozen=True)
class Toolchain:
    """What CMake wrote: `key=value` lines, with a key repeated for each item of a list."""

    entries: dict[str, list[str]]

    @classmethod
    def read(cls, path: Path) -> "Toolchain":
        entries: dict[str, list[str]] = {}
        for line in path.read_text(errors="replace").splitlines():
            key, _, value = line.partition("=")
            if value:
                entries.setdefault(key, []).append(value)
        if "format" in entries:
            version = entries["format"][0]
            check_format(int(version) if version.isdigit() else None, FORMAT, path)
        return cls(entries)

    def get(self, key: str) -> str:
        """A single value; empty if the key is absent."""
        return " ".join(self.get_list(key))

    def get_list(self, key: str) -> list[str]:
        return self.entries.get(key, [])


@dataclass(frozen=True)
class Build:
    """A finished CMake build."""

    dir: Path
    toolchain: Toolchain

    def judge(self, lab: Lab) -> Path:
        return self.dir / "bin" / f"check-{lab.id}"

    def missing_library(self, lab: Lab, device: str) -> str:
        """What to install before the lab can run on "cpu" or "gpu"; empty if nothing."""
        return Toolchain.read(self.dir / "labs" / f"{lab.id}.txt").get(f"lab_{device}_missing")

    @property
    def inspector(self) -> Path:
        return self.dir / "bin" / INSPECTOR

    @property
    def sandbox_paths(self) -> list[Path]:
        """Folders outside /usr that compiling and running an answer must be able to read."""
        return [Path(name) for name in self.toolchain.get_list("sandbox_path")]

    @property
    def has_gpu(self) -> bool:
        """Whether answers are built for a GPU, found or named."""
        return bool(self.toolchain.get("gpu_arch"))


def cpu_count() -> int:
    """The cores that this process may use, which on a cluster are not all of the node's."""
    return len(os.sched_getaffinity(0))


def ensure_built(
    ws: Workspace, labs: Iterable[Lab], targets: Iterable[str] = (), *, reprobe: bool = False
) -> Build:
    """Builds the judges of `labs` and any other `targets`, unless they are up to date.

    Targets that the stamp cannot vouch for (all but judges and TOOLS) always go to CMake.
    `reprobe` looks for the compiler and the GPU afresh.
    """
    wanted = set(targets)
    tracked = {f"check-{lab.id}" for lab in labs} | (wanted & TOOLS)
    untracked = wanted - tracked
    folder = ws.build_dir
    if reprobe or untracked or not _is_fresh(ws, tracked):
        with locked(folder / LOCK):
            if reprobe or untracked or not _is_fresh(ws, tracked):
                _update(ws, tracked, untracked, reprobe)
    return Build(folder, Toolchain.read(folder / "toolchain.txt"))


def _update(ws: Workspace, tracked: set[str], untracked: set[str], reprobe: bool) -> None:
    folder = ws.build_dir
    stamp, state = _read_stamp(folder), _state(ws)
    same_tools = all(stamp.get(key) == state[key] for key in ("settings", "compiler"))
    if reprobe or not same_tools or stamp.get("plan") != state["plan"]:
        (folder / "stamp.json").unlink(missing_ok=True)
        _configure(ws, afresh=reprobe or not same_tools)
        state["compiler"] = _compiler(folder)
    built = set() if reprobe else _built(stamp, state)
    if targets := sorted(tracked | untracked):
        if tracked - built:
            print("offlab: building the checker...", file=sys.stderr)
        _compile(folder, targets)
    record = {**state, "targets": " ".join(sorted(built | tracked))}
    write_atomically(folder / "stamp.json", json.dumps({"format": FORMAT, **record}))
    _link_compile_commands(ws)


def _is_fresh(ws: Workspace, targets: set[str]) -> bool:
    stamp, state = _read_stamp(ws.build_dir), _state(ws)
    return (
        state.items() <= stamp.items()
        and targets <= _built(stamp, state)
        and all((ws.build_dir / "bin" / target).exists() for target in targets)
    )


def _built(stamp: dict[str, str], state: dict[str, str]) -> set[str]:
    return set(stamp.get("targets", "").split()) if state.items() <= stamp.items() else set()


def _read_stamp(folder: Path) -> dict[str, str]:
    """The stamp is only a cache: one that cannot be read means building again."""
    with suppress(OSError, ValueError):
        stamp = json.loads((folder / "stamp.json").read_text())
        if isinstance(stamp, dict) and stamp.get("format") == FORMAT:
            return stamp
    return {}


def _state(ws: Workspace) -> dict[str, str]:
    """What a build depends on. Asking this is much quicker than asking CMake."""
    names = sorted(_inputs(ws))
    scripts = [_identity(name) for name in names if name.endswith(("CMakeLists.txt", ".cmake"))]
    return {
        "settings": ws.build_settings,
        "compiler": _compiler(ws.build_dir),
        "plan": str(zlib.crc32(os.fsencode("\0".join(names + scripts)))),
        "contents": str(zlib.crc32(" ".join(map(_identity, names)).encode())),
    }


def _identity(name: str) -> str:
    try:
        status = os.stat(name)  # noqa: PTH116 - pathlib triples the cost of a fresh build
    except OSError:
        return "missing"
    return f"{status.st_mtime_ns}:{status.st_size}"


def _compiler(folder: Path) -> str:
    try:
        return _identity(Toolchain.read(folder / "toolchain.txt").get("clang"))
    except (OSError, OfflabError):
        return "unknown"


def _inputs(ws: Workspace) -> Iterator[str]:
    """The runtime's and the labs' sources, without the answers, which CMake never compiles."""
    yield str(ws.source_dir / "CMakeLists.txt")
    for parent, folders, files in os.walk(ws.source_dir / "common"):
        folders[:] = [name for name in folders if name != "tests"]
        yield from (f"{parent}/{name}" for name in files if not name.startswith("."))
    for labs_dir in ws.labs_dirs:
        for parent, _, files in os.walk(labs_dir):
            for name in files:
                if name in ("problem.c", "support.c") or name.endswith((".h", ".cmake")):
                    yield f"{parent}/{name}"


def _cmake(*args: str | Path) -> subprocess.CompletedProcess[str]:
    if not shutil.which("cmake"):
        raise OfflabError("cmake was not found. Install it: sudo apt-get install cmake ninja-build")
    return subprocess.run(
        ["cmake", *args],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )


def _configure(ws: Workspace, *, afresh: bool) -> None:
    folder = ws.build_dir
    problem = folder / "problem.txt"
    problem.unlink(missing_ok=True)
    args = ["-DOFFLAB_EXTRA_LABS=" + ";".join(map(str, ws.extra_labs))]
    if afresh:
        (folder / "CMakeCache.txt").unlink(missing_ok=True)
        if shutil.which("ninja"):
            args.append("-GNinja")
    done = _cmake("-S", ws.source_dir, "-B", folder, *args)
    if done.returncode != 0:
        if problem.is_file():
            raise OfflabError(problem.read_text(errors="replace").strip())
        if not _discard_old_build(folder):
            raise OfflabError(f"CMake could not configure {folder}:\n{_tail(done.stdout)}")
        _configure(ws, afresh=True)


def _discard_old_build(folder: Path) -> bool:
    """What an older version of the course built can stand in a newer one's way."""
    if os.environ.get("OFFLAB_BUILD_DIR") or not (folder / "toolchain.txt").exists():
        return False  # a folder that the user named may hold more than our build
    for entry in folder.iterdir():
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        elif entry.name != LOCK:
            entry.unlink()
    return True


def _compile(folder: Path, targets: list[str]) -> None:
    done = _cmake("--build", folder, "--parallel", str(cpu_count()), "--target", *targets)
    if done.returncode != 0:
        raise OfflabError(f"the build in {folder} failed:\n{_tail(done.stdout)}")


def _tail(output: str) -> str:
    return "\n".join(output.strip().splitlines()[-40:])


def _link_compile_commands(ws: Workspace) -> None:
    """Editors look for the file at the root. A file of the user's own is left alone."""
    link, target = ws.root / "compile_commands.json", ws.build_dir / "compile_commands.json"
    if not (ws.writable and target.exists() and target.is_relative_to(ws.root)):
        return
    with suppress(OSError):  # not every file system has links
        if link.is_symlink():
            link.unlink()
        link.symlink_to(target.relative_to(ws.root))
