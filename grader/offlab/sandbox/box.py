"""The command lines that put one check in a sandbox."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from offlab.grading.course import Limits
from offlab.sandbox import scratch
from offlab.sandbox.view import View, library_path

BUBBLEWRAP, LANDLOCK, USER, NONE = "bubblewrap", "landlock", "separate user", "none"
PLAIN_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
PRIVATE_FOLDERS = ("/tmp", "/dev/shm")
# The judge times each call. This only ends a command that the judge has lost sight of.
LEAST_SECONDS, CALLS_PER_COMMAND = 900, 100


@dataclass(frozen=True)
class Cell:
    """The place of one run of the judge."""

    folder: Path
    """Ours. The answer sees only `work`."""
    work: Path
    wrap: tuple[str, ...]
    """Goes before each command that touches the answer."""
    guard: tuple[str, ...]
    """Goes before the judge. It ends the judge and removes `folder` if we are killed."""

    def clear(self) -> None:
        shutil.rmtree(self.work, ignore_errors=True)


@dataclass(frozen=True)
class Sandbox:
    name: str
    confine: Path
    view: View
    limits: Limits
    bwrap: str = "bwrap"
    own_user: bool = False
    """Run as a spare user id, which takes root."""
    own_processes: bool = True
    """Have bubblewrap mount a new /proc and make a network, which many containers forbid."""
    sized_tmp: bool = True
    """bubblewrap has --size, as it does from 0.7."""

    @contextmanager
    def cell(self) -> Iterator[Cell]:
        with ExitStack() as held:
            user = held.enter_context(scratch.spare_user()) if self.own_user else None
            if user and self.name == USER:
                scratch.remove_files_of(user)
                held.callback(scratch.remove_files_of, user)
            folder = held.enter_context(scratch.scratch_folder())
            work = folder / "work"
            work.mkdir(mode=0o700)
            if user and self.name != BUBBLEWRAP:
                os.chown(folder, -1, user)
                folder.chmod(0o710)
            guard = (self.confine, "--guard", folder, "--env", f"TMPDIR={folder}", "--")
            wrap = self._bubblewrap(work) if self.name == BUBBLEWRAP else []
            wrap += self._confine(work, user)
            yield Cell(folder, work, tuple(map(str, wrap)), tuple(map(str, guard)))

    def _bubblewrap(self, work: Path) -> list[object]:
        words: list[object] = [self.bwrap, "--die-with-parent", "--new-session", "--unshare-ipc"]
        if not self.own_user:
            words += ["--unshare-user", "--cap-drop", "ALL"]
        if self.own_processes:
            words += ["--unshare-pid", "--as-pid-1", "--unshare-net", "--proc", "/proc"]
        else:
            words += ["--ro-bind", "/proc", "/proc"]
        words += ["--dev", "/dev"]
        for folder in PRIVATE_FOLDERS:
            words += ["--size", self.limits.disk_mb << 20] if self.sized_tmp else []
            words += ["--tmpfs", folder]
        for device in self.view.devices:
            words += ["--dev-bind", device, device]
        masks = dict.fromkeys(m for folder in self.view.readable for m in self.view.masks(folder))
        # Outer folders first, so that what is inside them is mounted on top.
        paths = dict.fromkeys([*self.view.readable, self.confine, *masks])
        for path in sorted(paths, key=lambda path: len(path.parts)):
            words += _parents(path) + (_mask(path) if path in masks else self._show(path))
        words += [*_parents(work), "--bind", work, work]
        return words + _each("--remount-ro", [*filter(Path.is_dir, masks), "/dev", "/"]) + ["--"]

    def _show(self, path: Path) -> list[object]:
        outer = [p for p in self.view.readable if p in path.parents]
        if outer and not any(m in path.parents for p in outer for m in self.view.masks(p)):
            return []  # it is there already, perhaps as a link, on which nothing can be mounted
        return ["--ro-bind", path, path]

    def _confine(self, work: Path, user: int | None) -> list[object]:
        limits, gpu = self.limits, bool(self.view.devices)
        words: list[object] = [self.confine, "--write", work]
        words += ["--seconds", max(LEAST_SECONDS, round(limits.timeout * CALLS_PER_COMMAND))]
        words += ["--memory", limits.gpu_memory_mb if gpu else limits.memory_mb]
        words += ["--processes", limits.processes, "--threads", limits.threads]
        words += ["--disk", limits.disk_mb, *_each("--device", self.view.devices)]
        words += ["--gpu"] * gpu + ["--seccomp"] * (self.name != NONE)
        words += ["--user", user] if user else []
        words += ["--env", f"TMPDIR={work}", "--env", f"HOME={work}"]
        if libraries := library_path():
            words += ["--env", "LD_LIBRARY_PATH=" + os.pathsep.join(map(str, libraries))]
        if self.name == BUBBLEWRAP:
            words += _each("--write", PRIVATE_FOLDERS)
        elif self.name == LANDLOCK:
            words += ["--landlock", *_each("--read", [*self.view.allowed(), "/proc"])]
            words += _each("--device", PLAIN_DEVICES)
        elif self.name == USER:
            words += _each("--shared", scratch.WORLD_WRITABLE)
        return [*words, "--"]


def _each(flag: str, values: Iterable[object]) -> list[object]:
    return [word for value in values for word in (flag, value)]


def _parents(path: Path) -> list[object]:
    """Left to itself, bubblewrap may make them too private for a separate user to pass."""
    return _each("--dir", reversed(path.parents[:-1]))


def _mask(path: Path) -> list[object]:
    return ["--tmpfs", path] if path.is_dir() else ["--ro-bind", os.devnull, path]
