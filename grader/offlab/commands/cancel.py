"""`offlab cancel`: takes checks out of the queue. It never touches a job that is not offlab's."""

from typing import Annotated

import typer

from offlab.slurm import checks
from offlab.workspace import Workspace

EXAMPLES = [
    "offlab cancel          # all that you submitted from this course's folder",
    "offlab cancel saxpy",
    "offlab cancel 4711",
]


def command(
    which: Annotated[
        list[str] | None,
        typer.Argument(metavar="[JOB|LAB]...", help="By default, every check in the queue."),
    ] = None,
) -> None:
    """Cancel checks that you submitted to Slurm."""
    jobs = checks.check_jobs(Workspace.find())
    if which:
        named = [job for word in which for job in checks.find_jobs(jobs, word)]
        jobs = [job for job in jobs if job in named]
    active = checks.refresh(jobs)
    queued = [job for job in jobs if active[job.record.name]]
    for job in queued:
        job.cancel()
        print(f"cancelled {job.title}: {', '.join(job.record.work[0])}")
    if not queued:
        print("Nothing to cancel: no such check is waiting or running.")
