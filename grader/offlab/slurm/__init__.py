"""Checks and grading through Slurm. `check` imports this module, so it must stay cheap."""

import os
import shutil
import subprocess
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from offlab.grading.store import Store
    from offlab.workspace import Workspace


def preflight(ws: "Workspace", profile: str | None) -> None:
    """Finds what is wrong with the cluster's settings before a results folder is touched."""
    from offlab.slurm.client import require_slurm
    from offlab.slurm.profile import find_profile

    find_profile(ws, profile)
    require_slurm()


def wants_gpu(ws: "Workspace", profile: str | None) -> bool:
    from offlab.slurm.profile import find_profile

    return find_profile(ws, profile).asks_for_gpu


def run_class(
    ws: "Workspace", store: "Store", profile: str | None, jobs: int | None, device: str = "auto"
) -> None:
    """Runs all that a planned results folder has left to do, as job arrays."""
    from dataclasses import replace

    from offlab.slurm.arrays import ClassRun
    from offlab.slurm.profile import find_profile

    site = find_profile(ws, profile)
    ClassRun(ws, store, replace(site, jobs_at_once=jobs or site.jobs_at_once), device).run()


def login_node_warning() -> str | None:
    """What to tell someone about to do heavy work on a cluster, outside any job."""
    if "SLURM_JOB_ID" in os.environ or not shutil.which("sbatch"):
        return None
    if os.environ.get("OFFLAB_LOGIN_NODE", "0" if _is_standalone() else "1") == "0":
        return None
    return (
        "this looks like a cluster's login node, which everyone shares. Send heavy work to a "
        "compute node with `offlab submit` or `offlab grade --slurm` "
        "(OFFLAB_LOGIN_NODE=0 silences this)"
    )


def _is_standalone() -> bool:
    """Whether Slurm is installed but belongs to no cluster, as `slurm/local-cluster` leaves it."""
    if "SLURM_CONF" in os.environ or "SLURM_CONF_SERVER" in os.environ:
        return False
    packaged = os.path.realpath(shutil.which("sbatch") or "") == "/usr/bin/sbatch"
    configured = any(os.access(p, os.F_OK) for p in ("/etc/slurm/slurm.conf", "/run/slurm/conf"))
    return packaged and os.access("/usr/sbin/slurmctld", os.F_OK) and not configured


def describe() -> str | None:
    """One line about the cluster for `doctor`; None where there is none."""
    if not shutil.which("sbatch") or _is_standalone():
        return None
    try:
        command = ["sinfo", "--noheader", "--summarize", "--format=%P"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=5, check=True)
    except (OSError, subprocess.SubprocessError):
        return "sbatch is here, but the controller does not answer"
    return f"partitions: {', '.join(done.stdout.split())}"
