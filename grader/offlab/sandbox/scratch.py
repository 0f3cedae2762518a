"""What one check borrows from the machine: a folder, and perhaps a user id."""

import fcntl
import os
import pwd
import shutil
import socket
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from offlab.errors import OfflabError

PREFIX = "offlab-cell-"
# Above login accounts, below systemd's dynamic users, and mapped even in rootless containers.
SPARE_USERS = range(60600, 61184)
WORLD_WRITABLE = (Path("/tmp"), Path("/var/tmp"), Path("/dev/shm"), Path("/run/lock"))
NEW_FOR_S = 60


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A folder that is locked while in use, so that an abandoned one can be told."""
    folder = Path(tempfile.mkdtemp(prefix=PREFIX)).resolve()
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
        os.close(descriptor)


def remove_abandoned() -> None:
    """The guard removes a killed grader's folder, but no guard survives a power cut."""
    for folder in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):
        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY | os.O_NOFOLLOW | os.O_DIRECTORY)
            try:
                status = os.fstat(descriptor)
                if status.st_uid == os.geteuid() and time.time() - status.st_mtime > NEW_FOR_S:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)
            finally:
                os.close(descriptor)


@contextmanager
def spare_user() -> Iterator[int]:
    """A user id that has no account, and that no other check is using."""
    for user in SPARE_USERS:
        with suppress(KeyError):
            pwd.getpwuid(user)
            continue
        # An abstract socket name is a lock that needs no file and ends with its holder.
        with socket.socket(socket.AF_UNIX) as claim:
            try:
                claim.bind(f"\0offlab-user-{user}")
            except OSError:
                continue
            yield user
            return
    raise OfflabError("no spare user id is free for the sandbox")


def remove_files_of(user: int) -> None:
    for folder in filter(Path.is_dir, WORLD_WRITABLE):
        for path in folder.iterdir():
            with suppress(OSError):
                if path.lstat().st_uid == user:
                    path.unlink()
