#!/usr/bin/env python3
"""Generates a class, grades it, and reports the time, the memory and the time of a rerun.

    bench/grade_class.py --students 20 200 --jobs 2

Every source differs, in its object code too, and every third one is wrong.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
LABS = ("hello", "saxpy", "integrate", "dot", "jacobi")
SAMPLE_S = 0.2


def generate(folder: Path, students: int, seed: int) -> dict[tuple[str, str], bool]:
    """Writes the class, and returns whether each student's answer to each lab is right."""
    draw, right = random.Random(seed), {}
    for position, lab in enumerate(LABS):
        solutions = next((ROOT / "solutions").glob(f"*_{lab}"))
        good = [solutions / f"{lab}.c", *sorted(solutions.glob("right/*.c"))]
        bad = sorted(solutions.glob("wrong/*.c"))
        for number in range(students):
            student = f"student-{number:04}"
            right[student, lab] = (number + position) % 3 != 0
            text = draw.choice(good if right[student, lab] else bad).read_text()
            (folder / student).mkdir(parents=True, exist_ok=True)
            own = f"\nconst int written_by_{number} = {draw.randrange(10**9)};\n"
            (folder / student / f"{lab}.c").write_text(text + own)
    return right


def worker_memory(grader: int) -> tuple[int, int]:
    """In kB: the grader's resident memory, and that of its largest worker with all it started.

    Pages that processes share are counted in each of them, so this errs on the high side.
    """
    parent, resident = {}, {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            fields = (process / "stat").read_text().rpartition(")")[2].split()
            parent[int(process.name)] = int(fields[1])
            resident[int(process.name)] = int(fields[21]) * os.sysconf("SC_PAGE_SIZE") // 1024
    workers: dict[int, int] = {}
    for pid, size in resident.items():
        while pid in parent and parent[pid] != grader:
            pid = parent[pid]
        if pid in parent:
            workers[pid] = workers.get(pid, 0) + size
    return resident.get(grader, 0), max(workers.values(), default=0)


def grade(folder: Path, jobs: int) -> tuple[float, int, int]:
    """Seconds, and the peaks of `worker_memory`."""
    command = [sys.executable, "-m", "offlab", "grade", str(folder / "class"), "--seed=1"]
    command += [f"--out={folder / 'results'}", "--device=cpu", f"--jobs={jobs}"]
    env = {**os.environ, "PYTHONPATH": str(ROOT / "grader")}
    start, grader, worker = time.monotonic(), 0, 0
    with subprocess.Popen(command, cwd=ROOT, env=env, stdout=sys.stderr) as process:
        while process.poll() is None:
            own, largest = worker_memory(process.pid)
            grader, worker = max(grader, own), max(worker, largest)
            with suppress(subprocess.TimeoutExpired):
                process.wait(SAMPLE_S)
    if process.returncode:
        sys.exit(f"offlab grade ended with status {process.returncode}")
    return time.monotonic() - start, grader, worker


def misjudged(folder: Path, right: dict[tuple[str, str], bool]) -> list[tuple[str, str]]:
    passed = {
        (path.parent.name, lab["lab"]): lab["passed"]
        for path in folder.glob("results/students/*/result.json")
        for lab in json.loads(path.read_text())["labs"]
    }
    return [answer for answer, expected in right.items() if passed.get(answer) != expected]


def measure(folder: Path, students: int, jobs: int, seed: int) -> bool:
    right = generate(folder / "class", students, seed)
    seconds, grader, worker = grade(folder, jobs)
    first = (folder / "results/grades.csv").read_bytes()
    rerun = grade(folder, jobs)[0]
    same = (folder / "results/grades.csv").read_bytes() == first
    wrong = misjudged(folder, right)
    print(
        f"{students} students x {len(LABS)} labs, {jobs} jobs: {seconds:.1f} s "
        f"({seconds / len(right):.2f} s an answer); peak {worker / 1024:.0f} MB a worker and "
        f"{grader / 1024:.0f} MB the grader; rerun {rerun:.1f} s, "
        f"{'same' if same else 'DIFFERENT'} grades.csv; misjudged: {wrong or 'none'}"
    )
    return same and not wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, nargs="+", default=[20, 200], metavar="N")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--seed", type=int, default=1, help="picks the answers")
    parser.add_argument("--keep", type=Path, metavar="NEW_DIR", help="leave the classes here")
    args = parser.parse_args()
    if args.keep and args.keep.exists():
        parser.error(f"{args.keep} exists")
    with tempfile.TemporaryDirectory(prefix="offlab-bench-") as name:
        generate(Path(name) / "warm-up" / "class", 1, args.seed)
        grade(Path(name) / "warm-up", args.jobs)  # so that building the judges is not timed
        base = (args.keep or Path(name)).resolve()
        good = [measure(base / str(n), n, args.jobs, args.seed) for n in args.students]
    sys.exit(0 if all(good) else 1)


if __name__ == "__main__":
    main()
