"""CMake and CTest by themselves, and the choice of a toolchain."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest


def run(*command):
    environment = {k: v for k, v in os.environ.items() if not k.startswith("OFFLAB_")}
    return subprocess.run(command, capture_output=True, text=True, env=environment, check=False)


@pytest.fixture
def course(workspace, labs, tmp_path):
    """Two labs and the runtime, in a folder with a space in its name."""
    root = tmp_path / "my course"
    shutil.copytree(workspace.source_dir / "common", root / "common", ignore=lambda *_: ["tests"])
    shutil.copy(workspace.source_dir / "CMakeLists.txt", root)
    for name in ("saxpy", "dot"):
        shutil.copytree(labs[name].folder, root / "labs" / labs[name].folder.name)
    return root


def configure(course, *settings):
    return run("cmake", "-S", course, "-B", course / "build", *settings)


def test_one_labs_compile_error_stops_nothing_else(course, labs):
    (course / "labs/02_saxpy/saxpy.c").write_text("this is not C\n")
    shutil.copy(labs["dot"].solution, course / "labs/04_dot/dot.c")
    assert configure(course).returncode == 0
    assert run("cmake", "--build", course / "build", "-j2").returncode == 0
    dot = run("ctest", "--test-dir", course / "build", "-V", "-R", "dot")
    assert (dot.returncode, "speedup" in dot.stdout) == (0, True)
    saxpy = run("ctest", "--test-dir", course / "build", "-V", "-R", "saxpy")
    assert saxpy.returncode != 0
    assert "saxpy.c:1: error" in saxpy.stdout


def test_a_compiler_that_cannot_offload_is_refused_with_the_fix(course):
    assert configure(course, "-DOFFLAB_CLANG=/bin/true").returncode != 0
    problem = (course / "build/problem.txt").read_text()
    assert "/bin/true is not Clang" in problem
    assert "apt-get install clang-19" in problem


def test_cuda_13_is_refused_before_it_can_build_a_program_that_crashes(course, build):
    ptxas = Path("/usr/local/cuda/bin/ptxas")
    if not ptxas.exists() or "release 13" not in run(ptxas, "--version").stdout:
        pytest.skip("needs CUDA 13")
    if not build.toolchain.get("clang_version").startswith(("19", "20")):
        pytest.skip("this LLVM accepts CUDA 13")
    done = configure(course, "-DOFFLAB_GPU_ARCH=sm_90", "-DOFFLAB_CUDA_PATH=/usr/local/cuda")
    assert done.returncode != 0
    problem = (course / "build/problem.txt").read_text()
    assert "is CUDA 13" in problem
    assert "cuda-nvcc-tools=12" in problem


def test_every_solution_compiles_and_links_for_an_amd_gpu(course, labs, tmp_path):
    done = configure(course, "-DOFFLAB_GPU_ARCH=gfx90a")
    if done.returncode and "rocm-device-libs" in (course / "build/problem.txt").read_text():
        pytest.skip("needs ROCm's device libraries")
    settings = [s.partition("=") for s in (course / "build/toolchain.txt").read_text().splitlines()]
    command = [value for key, _, value in settings if key in ("clang", "gpu_compile", "gpu_link")]
    for name in ("hello", "saxpy", "integrate", "dot", "jacobi"):
        lab, library = labs[name], tmp_path / f"{name}.so"
        built = run(*command, "-shared", "-fPIC", f"-I{lab.folder}", lab.solution, "-o", library)
        assert built.returncode == 0, built.stderr
        assert b"amdgcn-amd-amdhsa" in library.read_bytes()
