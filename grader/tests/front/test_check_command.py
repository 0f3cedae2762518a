"""`offlab check`, with the real compiler and judge."""

import json

import pytest

QUICK = ("--device", "cpu", "--no-timing")
UNMAPPED = """#include "saxpy.h"

void saxpy(size_t n, float a, const float *x, float *y) {
#pragma omp target teams distribute parallel for map(tofrom : y[0 : n])
  for (size_t i = 0; i < n; i++)
    y[i] += a * x[i];
}
"""


def assert_refused(done, cause):
    assert done.returncode == 2, done.stdout + done.stderr
    assert cause in done.stderr
    assert done.stderr.count("error:") == 1
    assert "Traceback" not in done.stderr


def test_json_has_the_public_fields_and_the_mark(student, labs):
    done = student.run("check", "saxpy", "--solution", "--device", "cpu", "--seed", 7, "--json")
    document = json.loads(done.stdout)
    (result,) = document["labs"]
    assert (done.returncode, document["format"]) == (0, 1)
    assert (result["lab"], result["passed"], result["seed"]) == ("saxpy", True, 7)
    assert result["device"]["kind"] == "cpu"
    assert result["transfers"]["to_device_bytes"] > result["transfers"]["from_device_bytes"] > 0
    assert min(result["timing"][key] for key in ("serial_s", "kernel_s", "total_s")) > 0
    assert result["mark"]["points"] == labs["saxpy"].points
    assert not (student.root / ".offlab/progress.json").exists(), "a solution is not progress"


def test_a_file_saved_on_windows_keeps_its_name_and_lines(student):
    path = student.root / "my try.c"
    path.write_bytes(UNMAPPED.replace("\n", "\r\n").encode("utf-16"))
    before = path.read_bytes()
    done = student.run("check", "saxpy", "--file", path, "--json", *QUICK)
    finding = json.loads(done.stdout)["labs"][0]["findings"][0]
    assert done.returncode == 1
    assert [finding[key] for key in ("code", "file", "line", "variable")] == [
        "unmapped-access",
        "my try.c",
        6,
        "x",
    ]
    assert path.read_bytes() == before


def test_one_labs_compile_error_does_not_stop_the_next(student):
    student.answer("hello").write_text("this is not C\n")
    student.solve("saxpy")
    done = student.run("check", "hello", "saxpy", *QUICK)
    assert done.returncode == 1
    assert "[build-error]" in done.stdout
    assert "1 of 2 labs pass" in done.stdout
    assert "\x1b" not in done.stdout


def test_marks_follow_the_course_file(student):
    (student.root / "course.toml").write_text("format = 1\n[lab.saxpy]\npoints = 40\n")
    student.answer("saxpy").write_text(UNMAPPED)
    assert "marks: 8 of 40" in student.run("check", "saxpy", *QUICK).stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["saxpi"], "Did you mean saxpy?"),
        (["saxpy", "--file", "absent.c"], "absent.c: no such file"),
        (["saxpy", "--file", "labs"], "is a folder"),
        (["saxpy", "--file", "essay.c"], "a PDF"),
        (["saxpy", "--file", "huge.c"], "limit of 1 MiB"),
        (["saxpy", "hello", "--file", "essay.c"], "exactly one lab"),
        (["saxpy", "--file", "essay.c", "--solution"], "only one"),
        (["saxpy", "--out", "labs/02_saxpy/saxpy.c"], "must end in .html"),
    ],
)
def test_bad_input_gets_one_clear_message(student, args, cause):
    (student.root / "essay.c").write_bytes(b"%PDF-1.7\n")
    (student.root / "huge.c").write_bytes(b" " * (2 << 20))
    assert_refused(student.run("check", *args), cause)


def test_a_missing_compiler_is_the_machines_fault(student, tmp_path):
    env = {"OFFLAB_CLANG": "/nonexistent", "OFFLAB_BUILD_DIR": tmp_path / "build"}
    done = student.run("check", "saxpy", "--json", **env)
    assert_refused(done, "/nonexistent")
    assert "/nonexistent" in json.loads(done.stdout)["error"]


def test_asking_for_an_absent_gpu_is_refused(student, build):
    if build.has_gpu:
        pytest.skip("this machine has a GPU")
    assert_refused(student.run("check", "saxpy", "--solution", "--device", "gpu"), "GPU")


def test_a_usage_error_is_one_json_document_too(student):
    done = student.run("check", "saxpy", "--device", "tpu", "--json")
    assert done.returncode == 2
    assert "tpu" in json.loads(done.stdout)["error"]
