import math
import xml.etree.ElementTree as ET
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from offlab.bench.measure import Row, against_the_fastest, ceiling_seconds, fill, yardstick_sources
from offlab.bench.plot import draw
from offlab.bench.table import capped_geometric_mean, geometric_mean, markdown
from offlab.judge import JudgeOptions, run_judge
from offlab.labs import select_lab


def row(lab, seconds, basis="resident", best=True):
    return Row(lab, "tuned.c", best, "CUDA", "", "a GPU", "n = 1", basis, seconds, 1.0)


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(0.01, 100), min_size=1, max_size=8))
def test_the_mean_counts_only_each_labs_best_kernel(times):
    rows = [row("a", t) for t in times] + [row("a", 1e6, best=False), row("b", 1e6, "end-to-end")]
    assert math.isclose(geometric_mean(rows), math.prod(times) ** (-1 / len(times)))


def test_the_capped_mean_counts_every_lab_and_no_share_above_one():
    rows = [row("a", 0.5), row("a", 1e6, best=False), row("b", 4.0, "end-to-end")]
    assert math.isclose(capped_geometric_mean(rows), 0.5)
    assert "capped at 1: 0.500" in markdown(rows)


def test_the_fastest_yardstick_counts_and_a_failed_one_is_not_passed_over():
    kernel = replace(row("saxpy", 1.0), serial_seconds=9.0)
    library = replace(row("saxpy", 1.0), yardstick="cuBLAS", yardstick_seconds=0.8)
    both = against_the_fastest([kernel, library])
    assert (both.yardstick, both.share, both.serial_seconds) == ("cuBLAS", 0.8, 9.0)
    assert both.shares == {"CUDA": 1.0, "cuBLAS": 0.8}
    failed = against_the_fastest([kernel, Row("saxpy", "tuned.c", True, "cuBLAS", "y is wrong")])
    assert (failed.problem, failed.share) == ("y is wrong", 0)


def test_every_yardstick_is_raced_and_no_lab_has_a_library_alone(workspace, labs):
    found = [yardstick_sources(workspace, lab) for lab in labs.values()]
    assert {s for sources in found for s in sources} == set(workspace.root.glob("bench/*.cu"))
    assert not any(sources[0].stem.endswith("_library") for sources in found if sources)


def timing(**figures):
    rates = dict.fromkeys(("bytes", "flops", "to_device_bytes", "from_device_bytes"), 10)
    return {
        **dict.fromkeys(("serial_s", "all_core_s", "total_s", "kernel_s", "transfer_s"), 0),
        **dict.fromkeys(("bytes", "flops", "divisions"), 0),
        **{f"ceiling_{work}_per_s": rate for work, rate in {**rates, "divisions": 1}.items()},
        "size": "n = 1",
        "needed_to_device_bytes": 70,
        "needed_from_device_bytes": 50,
        **figures,
    }


def test_the_ceiling_adds_divisions_to_the_arithmetic_and_lets_copies_overlap():
    assert ceiling_seconds(timing(flops=22, divisions=2, bytes=30), copies=False) == 4
    assert ceiling_seconds(timing(flops=22, divisions=2, bytes=30), copies=True) == 7


def test_the_table_has_the_uncertainty_and_the_page_locked_call():
    versus = {"answer_s": 2, "reference_s": 1, "uncertainty": 0.012, "basis": "resident"}
    result = {"device": {"kind": "gpu", "name": "a GPU"}, "timing": timing(), "versus": versus}
    timed, failed = row("saxpy", 0), row("blur", 0)
    fill(timed, {**result, "pinned": {"total_s": 0.022, "link_s": 0.020}})
    fill(failed, {**result, "pinned": None, "no_pinned": "out is wrong"})
    text = markdown([timed, failed])
    assert {"0.012", "22.00", "20.00", "1.10"} <= set(text.split())
    assert "blur, tuned.c: with page-locked arrays, out is wrong" in text


def test_page_locked_arrays_are_estimated_near_what_the_link_allows(workspace, build):
    lab = select_lab(workspace, "saxpy")
    options = JudgeOptions(device="cpu", estimate=True, estimate_only=True)
    result = run_judge(build, lab, lab.solution, options)
    whole, pinned = result["estimate"]["total_s"], result["estimate"]["pinned"]
    assert pinned["link_s"] < pinned["total_s"] < 1.15 * pinned["link_s"] < whole


def test_a_failure_is_named_and_has_no_figure():
    failed = Row("dot", "tuned.c", True, "cuBLAS", problem="x is wrong")
    text = markdown([row("saxpy", 2.0), failed])
    assert "0.500" in text.split()
    assert "dot, tuned.c: x is wrong" in text


def test_the_plot_names_each_lab(tmp_path):
    draw([row("saxpy", 2.0), row("dot", 1.0)], tmp_path / "p.svg")
    words = set(ET.parse(tmp_path / "p.svg").getroot().itertext())
    assert {"saxpy", "dot", "0.50", "1.00"} <= words


def test_a_race_on_the_cpu_device_is_never_shown_as_a_gpu_figure(workspace, build):
    lab = select_lab(workspace, "saxpy")
    options = JudgeOptions(device="cpu", timing=False, versus=lab.solution, pinned=True)
    result = run_judge(build, lab, lab.solution, options)
    assert (result["pinned"], result["timing"]["ceiling_to_device_bytes_per_s"]) == (None, 0)
    assert result["versus"]["basis"] == "resident"
    assert len(result["versus"]["rounds"]) == 6
    raced = Row("saxpy", "saxpy.c", True, "itself")
    fill(raced, result)
    assert (raced.problem, raced.share) == ("not timed on a GPU", 0)


def test_an_answer_that_needs_its_copies_is_raced_by_its_kernels(workspace, build):
    lab = select_lab(workspace, "jacobi")
    options = JudgeOptions(device="cpu", timing=False, versus=lab.solution)
    result = run_judge(build, lab, lab.solutions / "right" / "finish_on_host.c", options)
    assert result["passed"]
    assert result["versus"]["basis"] == "kernels"
