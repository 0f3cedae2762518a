"""`grade --slurm` on the real cluster. OFFLAB_TEST_CLASS sets the number of students."""

import csv
import json
import os
import subprocess
import sys
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from offlab.slurm.arrays import ATTEMPTS, batches

STUDENTS = int(os.environ.get("OFFLAB_TEST_CLASS", "7"))


def make_class(folder, lab, size):
    """All sources differ, and every third is wrong."""
    wrong = [lab.skeleton, *sorted((lab.solutions / "wrong").glob("*.c"))]
    wrong = [path for path in wrong if "timeout" not in path.read_text()]
    for number in range(size):
        source = wrong[number // 3 % len(wrong)] if number % 3 == 2 else lab.solution
        (folder / f"student{number:02}").mkdir(parents=True)
        text = f"{source.read_text()}// {number}\n"
        (folder / f"student{number:02}" / lab.file_name).write_text(text)
    return folder


def records(out):
    found = [json.loads(path.read_text()) for path in out.glob("state/slurm/*/job.json")]
    return sorted(found, key=lambda record: record["submitted"])


def start_grading(arguments, log):
    with log.open("a") as file:
        command = [sys.executable, "-m", "offlab", *map(str, arguments)]
        return subprocess.Popen(command, stdout=file, stderr=file)


def test_a_troubled_run_gives_the_same_grades_as_a_local_one(
    cluster, offlab, labs, profile, tmp_path
):
    grade = ["grade", make_class(tmp_path / "class", labs["saxpy"], STUDENTS), "--seed", 5, "--out"]
    local = offlab(*grade, tmp_path / "local")
    assert local.returncode == 0, local.stderr

    # Jobs wait at this gate, so that they are certainly in flight when something goes wrong.
    gate, out, log = tmp_path / "gate", tmp_path / "out", tmp_path / "log"
    waiter = ["sh", "-c", 'until [ -e "$0" ]; do sleep 0.1; done; exec "$@"', str(gate)]
    settings = f"container = {json.dumps(waiter)}\ntasks_per_job = {max(2, STUDENTS // 10)}"
    path = profile(f'cpus = 1\n{settings}\n[cpu]\npartition = "cpu"')
    arguments = [*grade, out, "--slurm", "--profile", path, "--jobs", 2]

    first = start_grading(arguments, log)
    cluster.until(lambda: len(cluster.jobs("--states=RUNNING")) == 2)
    first.kill()
    first.wait()
    [record] = records(out)
    assert sorted(cluster.jobs(fields="%P,%T")) == ["cpu,PENDING", "cpu,RUNNING", "cpu,RUNNING"]
    # As if the kill had come before sbatch's answer was saved.
    folder = out / "state/slurm" / record["name"]
    (folder / "job.json").write_text(json.dumps(record | {"job_id": ""}))

    second = start_grading(arguments, log)
    try:
        cluster.until(lambda: "attaching" in log.read_text())
        cluster.restart_slurmd()
        cluster.until(lambda: len(cluster.jobs("--states=NODE_FAIL")) >= 2)
        assert len(records(out)) == 1
        gate.touch()
        cluster.until(lambda: (folder / "2.started").exists())
        cluster.run("scancel", f"{records(out)[0]['job_id']}_2")
        assert second.wait(3600) == 0, log.read_text()
    finally:
        second.kill()

    assert "its node failed" in log.read_text()
    assert "it was cancelled" in log.read_text()
    grades = (out / "grades.csv").read_text()
    assert grades == (tmp_path / "local/grades.csv").read_text()
    assert len({row["saxpy"] for row in csv.DictReader(grades.splitlines())}) > 1
    lost = {task for element in record["work"] for task in element}
    sent = Counter(task for r in records(out) for element in r["work"] for task in element)
    assert {task for task, count in sent.items() if count > 1} <= lost
    assert max(sent.values()) == 2

    before = records(out)
    assert offlab(*arguments).returncode == 0
    assert records(out) == before


def test_a_task_that_keeps_being_cancelled_is_not_graded(cluster, labs, profile, tmp_path):
    out, log = tmp_path / "out", tmp_path / "log"
    path = profile('container = ["sh", "-c", "scancel $SLURM_JOB_ID; sleep 600"]')
    submissions = make_class(tmp_path / "class", labs["saxpy"], 1)
    run = start_grading(["grade", submissions, "--out", out, "--slurm", "--profile", path], log)
    assert run.wait(600) == 2
    assert len(records(out)) == ATTEMPTS
    assert "not graded" in (out / "grades.csv").read_text()
    assert "it was cancelled" in (out / "students/student00/result.json").read_text()


def test_a_job_that_cannot_start_offlab_stops_the_run(cluster, offlab, labs, profile, tmp_path):
    path = profile('modules = ["no-such-module"]')
    submissions = make_class(tmp_path / "class", labs["saxpy"], 1)
    done = offlab("grade", submissions, "--out", tmp_path / "out", "--slurm", "--profile", path)
    assert done.returncode == 2
    assert f"`modules`, `container` and `python` in {path}" in done.stderr
    assert len(records(tmp_path / "out")) == 1


@given(st.lists(st.booleans(), max_size=40), st.integers(1, 9))
def test_batches_hold_each_task_once_and_suspects_alone(flags, size):
    tasks = [f"t{number}" for number in range(len(flags))]
    suspects = {task for task, flag in zip(tasks, flags, strict=True) if flag}
    made = batches(tasks, suspects, size)
    assert sorted(task for batch in made for task in batch) == sorted(tasks)
    assert all(0 < len(batch) <= (1 if suspects & set(batch) else size) for batch in made)
