"""Finds the strongest sandbox that really works here, by trying each."""

import dataclasses
import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from offlab.build import Build, ensure_built
from offlab.errors import OfflabError
from offlab.grading.course import Limits
from offlab.sandbox.box import BUBBLEWRAP, LANDLOCK, NONE, USER, Sandbox
from offlab.sandbox.scratch import remove_abandoned
from offlab.sandbox.view import View
from offlab.workspace import Workspace

CONFINE = "offlab-confine"
VARIABLE = "OFFLAB_SANDBOX"
KINDS = {"bubblewrap": BUBBLEWRAP, "landlock": LANDLOCK, "user": USER}
TRIAL_TIMEOUT_S = 120

# Its arguments are pairs: what must be true, and of which path.
TRIAL = """
fail() { echo "$1" >&2; exit 1; }
cp /bin/sh ./trial && ./trial -c : || fail "programs cannot run in $PWD; set TMPDIR"
while [ $# -gt 0 ]; do
  case $1 in
  read) ls -- "$2" >/dev/null || fail "it cannot read $2" ;;
  device) [ -r "$2" ] && [ -w "$2" ] || fail "it cannot use $2" ;;
  closed) [ -r "$2" ] || [ -x "$2" ] && open="$open '$2'" ;;
  run) "$2" --version >/dev/null || fail "it cannot run $2" ;;
  esac
  shift 2
done
[ -z "$open" ] || fail "secrets are open to all users; run: chmod o-rwx$open"
"""


def _confine(build: Build) -> Path:
    return next(build.dir.glob(f"**/bin/{CONFINE}"))


def _bwrap() -> str | None:
    packed = Path(os.environ.get("OFFLAB_TOOLCHAIN", "/nonexistent")) / "bin"
    return shutil.which("bwrap") or shutil.which("bwrap", path=packed)


def candidates(build: Build, view: View, limits: Limits) -> Iterator[Sandbox]:
    """Strongest first."""
    base = unconfined(build, view, limits)
    users = (True, False) if os.geteuid() == 0 else (False,)
    if bwrap := _bwrap():
        usage = subprocess.run([bwrap, "--help"], capture_output=True, check=False).stdout
        box = dataclasses.replace(base, name=BUBBLEWRAP, bwrap=bwrap, sized_tmp=b"--size" in usage)
        for own_processes in (True, False):
            for own_user in users:
                yield dataclasses.replace(box, own_user=own_user, own_processes=own_processes)
    for own_user in users:
        yield dataclasses.replace(base, name=LANDLOCK, own_user=own_user)
    if os.geteuid() == 0:
        yield dataclasses.replace(base, name=USER, own_user=True)


def trial(box: Sandbox, compiler: str) -> str:
    """Why the sandbox does not work here; empty if it does."""
    view = box.view
    checks = [("read", path) for path in view.needed]
    checks += [("device", path) for path in view.devices if _can_use(path)]
    checks += [("closed", path) for path in view.hidden if box.name == USER]
    checks += [("run", Path(compiler))]
    words = [str(word) for check in checks for word in check]
    try:
        with box.cell() as cell:
            done = subprocess.run(
                [*cell.guard, *cell.wrap, "/bin/sh", "-c", TRIAL, "trial", *words],
                cwd=cell.work,
                env={"PATH": "/usr/bin:/bin"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=TRIAL_TIMEOUT_S,
                check=False,
            )
    except (OSError, subprocess.TimeoutExpired) as error:
        return str(error)
    if done.returncode == 0:
        return ""
    return done.stderr.strip().rpartition("\n")[2] or f"it ended with status {done.returncode}"


def _can_use(device: Path) -> bool:
    return device.is_char_device() and os.access(device, os.R_OK | os.W_OK)


def choose(build: Build, view: View, limits: Limits) -> Sandbox:
    """Raises OfflabError where nothing isolates. $OFFLAB_SANDBOX narrows the choice."""
    only = os.environ.get(VARIABLE, "").lower()
    if only and only not in KINDS:
        raise OfflabError(f"{VARIABLE} must be one of {', '.join(KINDS)}, not {only!r}")
    remove_abandoned()
    problems = {BUBBLEWRAP: "bwrap is not installed", USER: "it takes root"}
    for box in candidates(build, view, limits):
        if not only or box.name == KINDS[only]:
            problems[box.name] = trial(box, build.toolchain.get("clang"))
            if not problems[box.name]:
                return box
    tried = [name for word, name in KINDS.items() if only in ("", word)]
    raise OfflabError(
        "no sandbox works on this machine, so students' code was not run"
        + "".join(f"\n  {name}: {problems[name]}" for name in tried)
        + "\nInstall bubblewrap (sudo apt-get install bubblewrap) and allow user namespaces, or "
        "give --no-sandbox if you trust every submission."
    )


def unconfined(build: Build, view: View, limits: Limits) -> Sandbox:
    """Limits and cleaning up, but no isolation."""
    return Sandbox(NONE, _confine(build), view, limits)


def diagnose(ws: Workspace, build: Build) -> tuple[bool, str]:
    """Whether grading would have a sandbox here: its name, or why not and the fix."""
    try:
        ensure_built(ws, [], [CONFINE])
        return True, choose(build, View.of(ws, build, [], gpu=False), Limits()).name
    except OfflabError as error:
        return False, str(error)
