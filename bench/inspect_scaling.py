#!/usr/bin/env python3
"""How the inspection's time and memory grow with the data, and how soon too much is refused.

Two programs run at each size: a triad, and Jacobi sweeps with a reduction. They measure themselves,
so compiling is left out. Time is CPU time, which other load on the machine disturbs least.

    python3 bench/inspect_scaling.py [--elements N] [--runs N]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "grader"))

from offlab.build import ensure_built  # noqa: E402
from offlab.workspace import Workspace  # noqa: E402

FRAME = """
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv) {
  long n = atol(argv[argc - 1]);
  double *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
  for (long i = 0; i < n; i++)
    a[i] = b[i] = i %% 7;
  %s
  char line[256];
  long peak = 0;
  for (FILE *status = fopen("/proc/self/status", "r"); fgets(line, sizeof line, status);)
    sscanf(line, "VmHWM: %%ld", &peak);
  printf("measured %%f %%ld\\n", (double)clock() / CLOCKS_PER_SEC, peak);
}
"""

KERNELS = {
    "triad": """
#pragma omp target teams distribute parallel for map(a[0:n]) map(to: b[0:n])
  for (long i = 0; i < n; i++)
    a[i] += 3 * b[i];""",
    "jacobi": """
#pragma omp target data map(a[0:n]) map(to: b[0:n])
  for (int sweep = 0; sweep < 4; sweep++) {
    double change = 0, *old = sweep % 2 ? b : a, *new = sweep % 2 ? a : b;
#pragma omp target teams distribute parallel for reduction(max: change)
    for (long i = 1; i < n - 1; i++) {
      new[i] = (old[i - 1] + old[i + 1]) / 2;
      change = new[i] - old[i] > change ? new[i] - old[i] : change;
    }
  }""",
}


def inspect(tool: Path, source: Path, elements: int) -> subprocess.CompletedProcess[str]:
    command = [str(tool), str(source), "--timeout", "600", "--arg", str(elements)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def measure(tool: Path, source: Path, elements: int, runs: int) -> tuple[float, float]:
    """The median seconds and megabytes."""
    figures = []
    for _ in range(runs):
        run = inspect(tool, source, elements)
        if run.returncode != 0:
            sys.exit(run.stdout + run.stderr)
        figures.append([float(word) for word in run.stdout.split("measured")[1].split()[:2]])
    seconds, kibibytes = (statistics.median(column) for column in zip(*figures, strict=True))
    return seconds, kibibytes * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--elements", type=int, default=500_000, help="of the smaller size")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    tool = ensure_built(Workspace.find(), [], ["offlab-inspect"]).dir / "bin" / "offlab-inspect"
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "program.c")
        for name, kernel in KERNELS.items():
            source.write_text(FRAME % kernel)
            sizes = (options.elements, 10 * options.elements)
            small, large = (measure(tool, source, size, options.runs) for size in sizes)
            for size, (seconds, megabytes) in zip(sizes, (small, large), strict=True):
                print(f"{name:7} {16 * size / 1e6:5.0f} MB: {seconds:6.2f} s {megabytes:6.0f} MB")
            print(f"{name:7} growth:   {large[0] / small[0]:6.1f} x {large[1] / small[1]:6.1f} x")
        start = time.perf_counter()
        refusal = inspect(tool, source, 10**9)
        print(f"16 GB: exit {refusal.returncode} in {time.perf_counter() - start:.1f} s")
        print(refusal.stderr, end="")


if __name__ == "__main__":
    main()
