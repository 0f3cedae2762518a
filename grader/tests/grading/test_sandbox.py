"""The sandbox by itself, in every form that works on this machine, without the judge's checks."""

import dataclasses
import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from grading_support import listener, processes_in, wait_until

from offlab import sandbox
from offlab.build import ensure_built
from offlab.errors import OfflabError
from offlab.limits import Limits
from offlab.sandbox import box as boxes
from offlab.sandbox import choice, scratch

LIMITS = Limits(memory_mb=64, processes=16, threads=1200, disk_mb=16)
WORKED, REFUSED, OVER_LIMIT, KILLED = 0, 1, 152, 137
MACHINE_LACKS_IT = r"namespace|not permitted|denied|Landlock|separate user"
# The name, with a separate user, with its own /proc.
FORMS = [
    (boxes.BUBBLEWRAP, True, True),
    (boxes.BUBBLEWRAP, False, True),
    (boxes.BUBBLEWRAP, True, False),
    (boxes.BUBBLEWRAP, False, False),
    (boxes.LANDLOCK, True, True),
    (boxes.LANDLOCK, False, True),
    (boxes.USER, True, True),
]


@pytest.fixture(scope="module")
def tools(workspace):
    return ensure_built(workspace, [], [sandbox.CONFINE])


@pytest.fixture(scope="module")
def site(tools):
    """A readable folder with a secret one inside, as when a course is installed under /usr."""
    with tempfile.TemporaryDirectory(prefix="offlab-test-") as name:
        folder = Path(name)
        (folder / "secret").mkdir(mode=0o700)
        (folder / "secret" / "solution.c").write_text("secret")
        (folder / "open.txt").write_text("open")
        compiler, source = tools.toolchain.get("clang"), Path(__file__).with_name("misbehave.c")
        subprocess.run([compiler, "-pthread", source, "-o", folder / "misbehave"], check=True)
        for path in (folder, folder / "misbehave", folder / "open.txt"):
            path.chmod(0o755)
        yield folder


@pytest.fixture(scope="module")
def view(workspace, tools, site):
    usual = sandbox.View.of(workspace, tools, [], gpu=False)
    readable = (*usual.readable, site)
    return dataclasses.replace(usual, readable=readable, needed=(), hidden=(site / "secret",))


@pytest.fixture(scope="module", params=FORMS, ids=lambda form: "-".join(map(str, form)))
def box(request, tools, view):
    for box in choice.candidates(tools, view, LIMITS):
        if (box.name, box.own_user, box.own_processes) == request.param:
            if problem := choice.trial(box, tools):
                assert re.search(MACHINE_LACKS_IT, problem)
                pytest.skip(problem)
            return box
    pytest.skip("this form needs root or bwrap")


@pytest.fixture
def attempt(box, site):
    def run(what, argument="", *, box=box, stdout=subprocess.PIPE):
        with box.cell() as cell:
            command = [*cell.wrap, site / "misbehave", what, str(argument)]
            done = subprocess.run(command, cwd=cell.work, stdout=stdout, stderr=subprocess.PIPE)
            assert not processes_in(cell.work)
        assert not cell.folder.exists()
        return done

    return run


def unconfined(site, what, argument=""):
    return subprocess.run([site / "misbehave", what, str(argument)]).returncode


def test_some_sandbox_works_here(tools, view):
    assert sandbox.choose(tools, view, LIMITS).name != boxes.NONE


def test_what_right_answers_need_is_allowed(attempt, site):
    assert attempt("read", site / "open.txt").returncode == WORKED
    assert attempt("write", "own-file").returncode == WORKED
    assert attempt("threads", 1100).returncode == WORKED
    assert attempt("reserve").returncode == WORKED


def test_descriptors_environment_and_status_pass_through(box):
    with box.cell() as cell, os.fdopen(os.memfd_create("arrays"), "rb") as shared:
        script = f'echo "$GREETING" >&{shared.fileno()}; exit 7'
        done = subprocess.run(
            [*cell.guard, *cell.wrap, "/bin/bash", "-c", script],
            cwd=cell.work,
            env={"GREETING": "hello"},
            pass_fds=[shared.fileno()],
        )
        assert (done.returncode, os.pread(shared.fileno(), 9, 0)) == (7, b"hello\n")


def test_secrets_cannot_be_read_or_changed(attempt, site, tmp_path):
    (tmp_path / "grades.csv").write_text("secret")
    secrets = [site / "secret" / "solution.c", tmp_path / "grades.csv"]
    for path in secrets:
        assert unconfined(site, "read", path) == WORKED
        assert attempt("read", path).returncode == REFUSED
        assert attempt("read", f"/proc/{os.getpid()}/root{path}").returncode == REFUSED
    for path in [*secrets, site / "open.txt"]:
        before = path.stat()
        attempt("write", path)  # under bubblewrap, this may make a file in a private /tmp
        assert attempt("damage", path).returncode == REFUSED
        assert (path.stat().st_size, path.stat().st_mode) == (before.st_size, before.st_mode)


def test_another_check_cannot_be_read(attempt, box):
    with box.cell() as other:
        subprocess.run([*other.wrap, "/bin/sh", "-c", "echo x >a.c"], cwd=other.work, check=True)
        assert attempt("read", other.work / "a.c").returncode == REFUSED


def test_no_link_or_pipe_can_be_left_for_the_judge(attempt, site):
    assert attempt("trap", site / "open.txt").returncode == REFUSED


@pytest.mark.parametrize("gpu", [False, True])
def test_no_network(attempt, box, site, gpu):
    # Any device switches on the looser filter that CUDA needs.
    devices = (Path("/dev/full"),) if gpu else ()
    box = dataclasses.replace(box, view=dataclasses.replace(box.view, devices=devices))
    with listener() as (port, called):
        assert attempt("connect", port, box=box).returncode == REFUSED
        assert not called()
        assert unconfined(site, "connect", port) == WORKED
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local:
        local.bind(f"\0{site.name}")
        assert attempt("datagram", site.name, box=box).returncode == REFUSED
        assert unconfined(site, "datagram", site.name) == WORKED


def test_the_clock_and_the_grader_are_out_of_reach(attempt):
    assert attempt("clock").returncode == REFUSED
    assert attempt("signal", os.getpid()).returncode == REFUSED


@pytest.mark.parametrize(
    ("what", "amount", "message"),
    [
        ("memory", 100, "64 MB of memory"),
        ("memory-headless", 100, "64 MB of memory"),
        ("fork", 40, "16 processes"),
        ("disk", 24, "16 MB of disk"),
        ("disk-unseen", 24, "16 MB of disk"),
    ],
)
def test_limits(attempt, what, amount, message):
    done = attempt(what, amount)
    assert done.returncode == OVER_LIMIT
    assert f"more than {message}" in done.stderr.decode()


def test_limit_on_threads(attempt, box):
    done = attempt("threads-kept", 100, box=dataclasses.replace(box, limits=Limits(threads=64)))
    assert done.returncode == OVER_LIMIT
    assert "more than 64 threads" in done.stderr.decode()


def test_limit_on_output(attempt, tmp_path):
    with (tmp_path / "output").open("wb") as output:
        assert attempt("print", 24, stdout=output).returncode != WORKED
    assert (tmp_path / "output").stat().st_size == LIMITS.disk_mb << 20


def test_limit_on_time(attempt, box, monkeypatch):
    monkeypatch.setattr(boxes, "LEAST_SECONDS", 1)
    done = attempt("fork", 0, box=dataclasses.replace(box, limits=Limits(timeout=0.001)))
    assert done.returncode == KILLED
    assert "ran for more than 1 s" in done.stderr.decode()


def test_children_end_with_the_command(attempt):
    assert attempt("leave", 5).returncode == WORKED  # `attempt` looks for what is left


@pytest.mark.parametrize("victim", ["wrapper", "grader"])
def test_nothing_survives_a_kill(box, site, victim):
    with box.cell() as cell:
        command = [*cell.wrap, str(site / "misbehave"), "fork", "5"]
        if victim == "grader":
            command = ["/bin/sh", "-c", '"$@"; :', "grader", *cell.guard, *command]
        with subprocess.Popen(command, cwd=cell.work, stdout=subprocess.PIPE) as process:
            assert process.stdout.readline() == b"started\n"
            assert len(processes_in(site / "misbehave")) >= 6
            process.kill()
        wait_until(lambda: not processes_in(site / "misbehave"), "all have ended")
        assert cell.folder.exists() == (victim == "wrapper")


def test_a_separate_user_is_refused_while_a_secret_is_open_to_all(tools, view, site, monkeypatch):
    monkeypatch.setenv(choice.VARIABLE, "user")
    with pytest.raises(OfflabError, match=r"(?s)(chmod o-rwx|it takes root).*--no-sandbox"):
        sandbox.choose(tools, dataclasses.replace(view, hidden=(site,)), LIMITS)


def test_a_bwrap_that_fails_gives_way_to_the_next_best(tools, view, tmp_path, monkeypatch):
    (tmp_path / "bwrap").symlink_to(shutil.which("false"))
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    others = [b for b in choice.candidates(tools, view, LIMITS) if b.name != boxes.BUBBLEWRAP]
    working = [b for b in others if not choice.trial(b, tools)]
    if not working:
        pytest.skip("neither Landlock nor root")
    assert sandbox.choose(tools, view, LIMITS) == working[0]


def test_only_abandoned_folders_are_removed(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    abandoned = tmp_path / f"{scratch.PREFIX}old"
    abandoned.mkdir()
    with scratch.scratch_folder() as busy:
        for folder in (abandoned, busy):
            os.utime(folder, (0, 0))
        scratch.remove_abandoned()
        assert list(tmp_path.iterdir()) == [busy]
