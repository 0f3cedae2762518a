import math
import xml.etree.ElementTree as ET

from hypothesis import given, settings
from hypothesis import strategies as st

from offlab.bench.measure import Row, fill
from offlab.bench.plot import draw
from offlab.bench.table import geometric_mean, markdown
from offlab.judge import JudgeOptions, run_judge
from offlab.labs import select_lab


def row(lab, seconds, basis="resident", best=True):
    return Row(lab, "tuned.c", best, "CUDA", "", "a GPU", "n = 1", basis, seconds, 1.0)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(0.01, 100), min_size=1, max_size=8))
def test_the_mean_counts_only_each_labs_best_kernel(times):
    rows = [row("a", t) for t in times] + [row("a", 1e6, best=False), row("b", 1e6, "end-to-end")]
    assert math.isclose(geometric_mean(rows), math.prod(times) ** (-1 / len(times)))


def test_a_failure_is_named_and_has_no_figure():
    failed = Row("dot", "tuned.c", True, "cuBLAS", problem="x is wrong")
    text = markdown([row("saxpy", 2.0), failed])
    assert "0.50" in text
    assert "dot, tuned.c: x is wrong" in text


def test_the_plot_names_each_lab(tmp_path):
    draw([row("saxpy", 2.0), row("dot", 1.0)], tmp_path / "p.svg")
    words = set(ET.parse(tmp_path / "p.svg").getroot().itertext())
    assert {"saxpy", "dot", "0.50", "1.00"} <= words


def test_a_race_on_the_cpu_device_is_never_shown_as_a_gpu_figure(workspace, build):
    lab = select_lab(workspace, "saxpy")
    options = JudgeOptions(device="cpu", timing=False, versus=lab.solution)
    result = run_judge(build, lab, lab.solution, options)
    assert result["versus"]["basis"] == "resident"
    raced = Row("saxpy", "saxpy.c", True, "itself")
    fill(raced, result)
    assert (raced.problem, raced.share) == ("not timed on a GPU", 0)


def test_an_answer_that_needs_its_copies_is_raced_by_its_kernels(workspace, build):
    lab = select_lab(workspace, "jacobi")
    options = JudgeOptions(device="cpu", timing=False, versus=lab.solution)
    result = run_judge(build, lab, lab.solutions / "right" / "finish_on_host.c", options)
    assert result["passed"]
    assert result["versus"]["basis"] == "kernels"
