"""What the model cannot do gets one line with the cause, and never changes a verdict."""

import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
H100 = (ROOT / "common/gpus/h100.toml").read_text()


def in_a_kernel(statement):
    return f"""#include <math.h>
int main(int argc, char **argv) {{
  float x[64] = {{1}};
  volatile int on = 1;
#pragma omp target map(x, on)
  {statement}
  return fabs(x[0] - expf(1)) > 1e-5;
}}"""


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("while (on) x[0]++;", "program.c:5: the kernel was cut off"),
        ("x[0] = argv[0][0];", "program.c:6: a thread reads outside the device's memory"),
        (
            "x[0] = (_Float16)x[1] * (_Float16)x[2];",
            "program.c:6: it does not know the instruction",
        ),
    ],
)
def test_a_kernel_that_cannot_run_is_named_with_the_cause(run_profile, statement, cause):
    done = run_profile(in_a_kernel(statement))
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert cause in done.stderr


def test_code_that_skips_the_work_only_on_a_gpu_passes_and_has_no_estimate(estimate, tmp_path):
    answer = tmp_path / "saxpy.c"
    answer.write_text("""#include "saxpy.h"
void saxpy(size_t n, float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for map(to : x[0 : n]) map(tofrom : y[0 : n])
  for (size_t i = 0; i < n; i++) {
#if __CUDA_ARCH__ >= 900
    if (i % 4096 >= 32) continue;
#endif
    y[i] += a * x[i];
  }
}""")
    result = estimate("saxpy", answer, "--estimate", "--no-timing", "--device", "cpu")
    assert (result["passed"], result["estimate"]) == (True, None)
    assert "not right on the model" in result["no_estimate"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (H100.replace("clock_hz", "clock"), "line 6 has a key"),
        (H100.replace("team_s =", "# team_s ="), "lacks `team_s`"),
        (H100.replace("1.98e+09", "1,98e+09"), "line 6 needs a positive number"),
        (H100.replace("format = 1", "format = 2"), "needs a newer offlab"),
        (H100.replace("sm_90", "gfx90a"), "NVIDIA `architecture`"),
    ],
    ids=["key", "missing", "comma", "format", "architecture"],
)
def test_a_faulty_gpu_file_is_refused_with_the_cause(run_profile, tmp_path, text, cause):
    (tmp_path / "mine.toml").write_text(text)
    done = run_profile(in_a_kernel(";"), "--gpu", tmp_path / "mine.toml")
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_gpu_file_that_windows_saved_gives_the_same_estimate(profile, tmp_path):
    (tmp_path / "mine.toml").write_text(H100, encoding="utf-8-sig", newline="\r\n")
    program = in_a_kernel("x[0] = expf(x[0]);")
    assert profile(program, "--gpu", tmp_path / "mine.toml") == profile(program)


def test_cmake_alone_with_no_ptxas_estimates_and_says_that_registers_are_guessed(profile, tmp_path):
    folder = tmp_path / "build"
    for command in (
        ["-S", ROOT, "-B", folder, "-DOFFLAB_MODEL_CUDA=none", "-DOFFLAB_GPU_ARCH=none"],
        ["--build", folder, "--target", "offlab-profile", "--parallel", "2"],
    ):
        subprocess.run(["cmake", *command], check=True, capture_output=True)
    result = profile(in_a_kernel("x[0] = expf(fabsf(x[0]));"), tool=folder / "bin/offlab-profile")
    assert (result["exit_status"], result["estimate"]["registers_guessed"]) == (0, True)


def test_a_program_that_asserts_what_a_sample_left_out_has_an_estimate(profile):
    result = profile("""#include <assert.h>
int main(void) {
  long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (long i = 0; i < 1L << 34; i++) sum += i % 3 == 0;
  assert(sum == (1L << 34) / 3 + 1);
}""")
    assert "Assertion" in result["printed"]
    assert (result["estimate"]["values_exact"], len(result["estimate"]["kernels"])) == (False, 1)


def test_a_gpus_file_may_say_what_allocating_side_by_side_costs(profile, tmp_path):
    program = """#include <stdlib.h>
int main(void) {
  enum { N = 4 << 20 };
  char *all = calloc(4, N);
  for (int k = 0; k < 4; k++) {
    char *piece = all + k * N;
#pragma omp target nowait map(tofrom : piece[0 : N])
    piece[0]++;
  }
#pragma omp taskwait
}"""
    (tmp_path / "crowded.toml").write_text(H100 + "contention = 2.4\n")
    usual = profile(program)["estimate"]["total_s"]
    crowded = profile(program, "--gpu", str(tmp_path / "crowded.toml"))["estimate"]["total_s"]
    assert crowded / usual == pytest.approx(2, rel=0.05)
