"""What a job runs on its node: `python -m offlab.slurm.worker check|grade|probe JOB_FOLDER`."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from offlab.build import ensure_built
from offlab.errors import OfflabError
from offlab.grading import engine, files
from offlab.slurm.checks import run_check
from offlab.slurm.jobs import Job
from offlab.workspace import GPU_DEVICE_FILES, Workspace


def visible_gpus() -> str:
    """A node's device files are all there even when the job may open none of them, so ask."""
    if shutil.which("nvidia-smi"):
        query = ["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"]
        done = subprocess.run(query, capture_output=True, text=True, check=False)
        return " ".join(sorted(set(done.stdout.splitlines()))) if done.returncode == 0 else ""
    return " ".join(name for name in GPU_DEVICE_FILES if Path(name).exists())


def use_own_build() -> None:
    """CMake probes the machine that it runs on, so a login node's build is of no use here.

    One build for each node also keeps nodes apart where the shared file system has no locks.
    """
    given = any(os.environ.get(name) for name in ("SLURM_JOB_GPUS", "CUDA_VISIBLE_DEVICES"))
    gpus = visible_gpus()
    surroundings = [os.environ.get(name) for name in ("LOADEDMODULES", "APPTAINER_CONTAINER")]
    kind = files.digest(gpus, bool(gpus) and given, surroundings)[:6]
    node = socket.gethostname().partition(".")[0]
    os.environ["OFFLAB_BUILD_DIR"] = f"{Workspace.find().build_dir}-{node}-{kind}"


def grade(job: Job, index: int) -> None:
    for task_id in job.record.work[index]:
        outcome = engine.run_task(job.folder.parents[2], task_id)
        print(task_id, outcome.fault or "done", flush=True)


def probe(job: Job, _index: int) -> None:
    """Tells the login node whether jobs like this one can use a GPU."""
    build = ensure_built(Workspace.find(), [], reprobe=True)
    found = {"usable": build.has_gpu, "present": bool(visible_gpus())}
    files.write_json(
        job.folder / "gpu.json", found | {"problem": build.toolchain.get("gpu_problem")}
    )


WORK: dict[str, Callable[[Job, int], None]] = {"check": run_check, "grade": grade, "probe": probe}


def main(kind: str, folder: str, *, index: int) -> None:
    # Slurm's SIGTERM reaches the answer's processes too, and their death must not become a verdict.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(128 + signal.SIGTERM))
    job = Job.load(Path(folder))
    (job.folder / f"{index}.started").touch()
    use_own_build()
    WORK[kind](job, index)
    (job.folder / f"{index}.done").touch()


if __name__ == "__main__":
    try:
        main(sys.argv[1], sys.argv[2], index=int(os.environ.get("SLURM_ARRAY_TASK_ID", "0")))
    except (OfflabError, OSError) as error:
        print(f"offlab: error: {error}", file=sys.stderr)
        sys.exit(2)
