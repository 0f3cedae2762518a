"""./offlab on a made-up machine: a PATH of its own, where apt-get only writes down its orders."""

import os
import pty
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

NOBODY = 65534
PACKAGES = "clang-19 clang-tools-19 lld-19 llvm-19 libomp-19-dev cmake"


class Machine:
    def __init__(self, top, source):
        self.top, self.bin, self.log = top, top / "bin", top / "apt.log"
        self.launcher = top / "a course/offlab"
        shutil.copytree(source / "grader/offlab", top / "a course/grader/offlab")
        for name in ("offlab", "pyproject.toml"):
            shutil.copy(source / name, top / "a course")
        self.bin.mkdir()
        for tool in ("bash", "env", "mkdir", "readlink"):
            (self.bin / tool).symlink_to(shutil.which(tool))
        self.add("apt-get", f'echo "$*" >>{self.log}; echo apt is talking')
        self.add("sudo", 'exec "$@"')

    def add(self, name, script=""):
        (self.bin / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.bin / name).chmod(0o755)

    def run(self, *args, launcher=None, **how):
        how = {"stdin": subprocess.DEVNULL, "stderr": subprocess.PIPE, **how}
        env = {"PATH": str(self.bin), "OFFLAB_PYTHON": sys.executable, "HOME": str(self.top)}
        line = [launcher or self.launcher, *args]
        return subprocess.run(
            line, cwd="/", env=env, stdout=subprocess.PIPE, text=True, check=False, **how
        )


@pytest.fixture
def machine(workspace):
    # Not tmp_path, which other users cannot enter.
    with tempfile.TemporaryDirectory(prefix="offlab-launcher-") as top:
        Path(top).chmod(0o755)
        yield Machine(Path(top), workspace.source_dir)


def test_it_installs_nothing_where_all_is_there_and_works_through_a_link(machine):
    machine.add("clang", "echo 20.1.0")
    machine.add("cmake")
    machine.add("make")
    (machine.top / "link").symlink_to(machine.launcher)
    for _ in ("first use", "after the stamp"):
        done = machine.run("inspect", "no such.c", launcher=machine.top / "link")
        assert done.stderr.startswith("offlab: error: no such.c does not exist")
    assert not machine.log.exists()
    assert list((machine.launcher.parent / ".offlab").glob("ready-*"))


def test_with_yes_it_says_what_it_installs_on_standard_error(machine):
    machine.add("clang", "echo 14.0.6")
    done = machine.run("inspect", "--yes", "absent.c")
    assert f"installing {PACKAGES}" in done.stderr
    assert f"install -y --no-install-recommends {PACKAGES}" in machine.log.read_text()
    assert "absent.c does not exist" in done.stderr
    assert done.stdout == ""


def test_an_ordinary_user_with_no_terminal_gets_the_command(machine):
    done = machine.run("demo", user=NOBODY if os.geteuid() == 0 else None)
    assert done.returncode == 2
    assert f"sudo apt-get install --no-install-recommends {PACKAGES}" in done.stderr
    assert not machine.log.exists()


@pytest.mark.parametrize(("reply", "installs"), [(b"n\n", False), (b"\n", True)])
def test_at_a_terminal_it_asks(machine, reply, installs):
    ours, theirs = pty.openpty()
    os.write(ours, reply)
    machine.run("inspect", "absent.c", stdin=theirs, stderr=theirs)
    assert b"install them now?" in os.read(ours, 4096)
    assert machine.log.exists() == installs
    os.close(ours)
    os.close(theirs)


def test_a_failed_installation_is_reported_and_tried_again(machine):
    machine.add("apt-get", "exit 100")
    for _ in range(2):
        done = machine.run("--yes", "demo")
        assert done.returncode == 2
        assert "this did not work" in done.stderr


def test_reading_needs_no_compiler(machine):
    assert "Wrong:" in machine.run("explain", "race").stdout
    assert not machine.log.exists()
