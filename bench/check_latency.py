#!/usr/bin/env python3
"""How long a student waits: a whole `offlab check` after an edit, against a bare build and run.

The two are timed alternately in one run. The bare one compiles the same kernel with a small main,
links it with lld and runs it on the CPU device.

    python3 bench/check_latency.py [--runs N]
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "grader"))

from offlab.build import Toolchain, cpu_count, ensure_built  # noqa: E402
from offlab.labs import Lab, select_lab  # noqa: E402
from offlab.workspace import Workspace  # noqa: E402

MAIN = """
int main(void) {
  static float x[1000], y[1000];
  for (int i = 0; i < 1000; i++)
    x[i] = y[i] = 1;
  saxpy(1000, 2, x, y);
  return y[999] != 3;
}
"""


def bare_commands(tools: Toolchain, lab: Lab) -> list[list[str]]:
    library = tools.get("llvm_lib")
    flags = ["-O2", "-fopenmp", f"-fopenmp-targets={tools.get('cpu_triple')}", f"-I{lab.folder}"]
    link = ["-fuse-ld=lld", f"-L{library}", f"-Wl,-rpath,{library}"]
    return [[tools.get("clang"), *flags, "bare.c", *link, "-o", "bare"], ["./bare"]]


def seconds(commands: list[list[str]], folder: Path, env: dict[str, str]) -> float:
    start = time.perf_counter()
    for command in commands:
        subprocess.run(command, cwd=folder, env=env, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - start


def measure(runs: int) -> dict[str, list[float]]:
    ws = Workspace.find(ROOT)
    lab = select_lab(ws, "saxpy")
    build = ensure_built(ws, [lab])
    if lab.solution is None:
        sys.exit("this benchmark needs the solutions")
    check = [str(ROOT / "offlab"), "check", "saxpy", "--device", "cpu"]
    contenders = {
        "bare compile, link and run": bare_commands(build.toolchain, lab),
        "offlab check": [check],
        "offlab check --no-timing": [[*check, "--no-timing"]],
    }
    times: dict[str, list[float]] = {name: [] for name in contenders}
    with tempfile.TemporaryDirectory(prefix="offlab-latency-") as name:
        # A course folder of its own, so that the check saves progress as a student's does.
        folder = Path(name)
        answer = shutil.copytree(lab.folder, folder / "labs" / lab.folder.name) / lab.file_name
        env = {**os.environ, "OFFLAB_BUILD_DIR": str(build.dir)}
        for run in range(runs + 1):  # the first warms the caches
            for contender, commands in contenders.items():
                source = f"{lab.solution.read_text()}// edit {run}, {contender}\n"
                answer.write_text(source)
                (folder / "bare.c").write_text(source + MAIN)
                times[contender].append(seconds(commands, folder, env))
    return {contender: samples[1:] for contender, samples in times.items()}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=9, choices=range(1, 101), metavar="N")
    runs = parser.parse_args().runs
    times = measure(runs)
    bare = statistics.median(next(iter(times.values())))
    print(f"Median of {runs} runs on {cpu_count()} cores, with the range")
    for name, samples in times.items():
        median = statistics.median(samples)
        spread = f"({min(samples):.2f} to {max(samples):.2f})"
        print(f"{name:<28} {median:5.2f} s {spread}  {median / bare:.2f} times the bare")


if __name__ == "__main__":
    main()
