"""The tuned solutions' special paths, on shapes that their labs' sizes do not reach."""

import subprocess

import pytest

PREAMBLE = """
#include <math.h>
#include <stdlib.h>
#include <string.h>
static double noise(void) { return rand() / (double)RAND_MAX; }
int main(void) {
  srand(1);
  int wrong = 0;
  for (int trial = 0; trial < 40; trial++) {
"""

TRIALS = {
    # Whole and partial patches, with odd and even widths, aligned or not.
    "jacobi": """
    int rows = 3 + rand() % 24, cols = 3 + rand() % 10, n = rows * cols, shift = trial % 4 == 0;
    _Alignas(16) double a[400], b[400], s[400];
    for (int i = 0; i < n; i++) b[i] = a[i + shift] = noise();
    wrong += jacobi(rows, cols, a + shift, s, 0.02, 9) != clear(rows, cols, b, s, 0.02, 9);
    for (int i = 0; i < n; i++) wrong += !(fabs(a[i + shift] - b[i]) < 1e-12);
    """,
    # Bytes before and after the aligned runs.
    "histogram": """
    static unsigned char data[100016];
    unsigned a[HISTOGRAM_BINS], b[HISTOGRAM_BINS];
    size_t n = rand() % 100000, shift = rand() % 16;
    for (size_t i = 0; i < n; i++) data[shift + i] = rand();
    histogram(n, data + shift, a);
    clear(n, data + shift, b);
    wrong += memcmp(a, b, sizeof a) != 0;
    """,
    # Rows longer than the values that a thread asks for at once.
    "cg": """
    int n = 1 + rand() % 60, band = rand() % 8, start[61] = {0}, col[900], k = 0;
    double val[900], rhs[60], a[60], b[60], work[180];
    for (int i = 0; i < n; start[++i] = k) {
      rhs[i] = noise();
      for (int j = i < band ? 0 : i - band; j <= i + band && j < n; j++, k++)
        col[k] = j, val[k] = i == j ? 2 * band + 1 + i % 3 : -1;
    }
    wrong += cg(n, start, col, val, rhs, a, work, 1e-6, 99) !=
             clear(n, start, col, val, rhs, b, work, 1e-6, 99);
    for (int i = 0; i < n; i++) wrong += !(fabs(a[i] - b[i]) < 1e-7);
    """,
}


@pytest.mark.parametrize("name", TRIALS)
def test_a_tuned_solution_agrees_with_the_clear_one(name, labs, build, tmp_path):
    lab, tools = labs[name], build.toolchain
    (tmp_path / "clear.c").write_text(f'#define {name} clear\n#include "{lab.solution}"\n')
    (tmp_path / "main.c").write_text(
        f'#include "{lab.tuned}"\n__typeof__({name}) clear;\n'
        f"{PREAMBLE}{TRIALS[name]}}}\n  return wrong > 0;\n}}\n"
    )
    flags = [*tools.get_list("user_cpu_compile"), *tools.get_list("user_link"), f"-I{lab.folder}"]
    command = [tools.get("clang"), "-O2", "main.c", "clear.c", *flags, "-lm", "-o", "both"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert subprocess.run([tmp_path / "both"], check=False).returncode == 0
