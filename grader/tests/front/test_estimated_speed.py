"""The estimated ratio to the reference, in `check`, in `grade` and in a handout."""

import json
import shutil
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlab.build import model_cuda
from offlab.errors import OfflabError
from offlab.grading.rules import DEFAULT_BANDS
from offlab.speed.counters import counted
from offlab.speed.gpus import gpu_file
from offlab.speed.reference import STORED, reference_figure
from offlab.student.standing import standing

needs_ptxas = pytest.mark.skipif(not model_cuda(), reason="needs NVIDIA's ptxas")


@needs_ptxas
def test_check_shows_the_mark_that_grade_gives_whatever_its_seed_and_gpu(student, labs, build):
    (student.root / "course.toml").write_text('format = 1\nspeed.source = "model"\n')
    slower = gpu_file(build, "h100").read_text().replace("clock_hz =", "clock_hz = 2e8 #")
    (student.root / "slow.toml").write_text(slower)
    (answer := student.root / "class/s/mandelbrot.c").parent.mkdir(parents=True)
    shutil.copyfile(labs["mandelbrot"].solution, answer)
    on = ("--device", "cpu")
    done = student.run("check", "--file", answer, "--seed", 9, "--gpu", "slow.toml", "--json", *on)
    shown = json.loads(done.stdout)["labs"][0]["mark"]
    done = student.run("grade", "class", "--out", "results", "--labs", "mandelbrot", *on)
    assert done.returncode == 0, done.stderr
    (stored,) = (student.root / "results").glob("students/*/result.json")
    graded = json.loads(stored.read_text())["labs"][0]["mark"]
    assert shown["criteria"] == graded["criteria"]
    assert "an estimate for the H100" in shown["criteria"][2]["reason"]


@needs_ptxas
def test_a_handout_has_the_references_figures_in_place_of_its_code(offlab, labs, build, tmp_path):
    lab, own = labs["mandelbrot"], tmp_path / "ours.toml"
    own.write_text(gpu_file(build, "h100").read_text().replace("clock_hz =", "clock_hz = 1e9 #"))
    (course := tmp_path / "course.toml").write_text('format = 1\nspeed.gpu = "ours.toml"\n')
    done = offlab("handout", tmp_path / "out", "--labs", lab.id, "--course", course)
    assert done.returncode == 0, done.stderr
    copy = replace(lab, folder=tmp_path / "out/labs" / lab.folder.name, solutions=None)
    carried = tmp_path / "out/model-gpu.toml"
    carried.write_bytes(carried.read_bytes().replace(b"\n", b"\r\n"))  # as Git on Windows leaves it
    stored = [reference_figure(build, copy, gpu) for gpu in ("H100", str(carried))]
    assert stored == [reference_figure(build, lab, gpu) for gpu in ("h100", str(own))]
    assert stored[0].seconds < stored[1].seconds

    own.write_text(own.read_text().replace("1e9 #", "2e9 #"))
    with pytest.raises(OfflabError, match="no figure for the reference's speed"):
        reference_figure(build, copy, str(own))
    (copy.folder / STORED).write_text('{"format": 2}')
    with pytest.raises(OfflabError, match="has format 2"):
        reference_figure(build, copy, "h100")


@pytest.mark.parametrize(
    ("ratio", "band", "following"),
    [
        (0.05, "0%", ["The band for 40% starts at 0.1: 2.00 times as fast, from 4 ms to 2 ms."]),
        (0.3, "70%", ["The band for 100% starts at 0.6: 2.00 times as fast, from 4 ms to 2 ms."]),
        (0.001, "0%", ["The band for 40% starts at 0.1: 100 times as fast, from 4 ms to 40 us."]),
        (0.6, "100%", []),
    ],
)
def test_the_standing_names_the_band_and_what_the_next_needs(ratio, band, following):
    first, *rest = standing({"gpu": "H100", "ratio": ratio, "timed_s": 0.004}, DEFAULT_BANDS)
    assert first.startswith("Estimated for the H100")
    assert (f"band for {band} " in first, rest) == (True, following)


@needs_ptxas
def test_a_lab_with_a_counter_is_marked_by_it_and_says_so(student, labs):
    (student.root / "course.toml").write_text('format = 1\nspeed.source = "model"\n')
    answer = labs["pipeline"].solutions / "right/batches.c"
    done = student.run("check", "pipeline", "--file", answer, "--json", "--device", "cpu")
    result = json.loads(done.stdout)["labs"][0]
    # Each of 8 pieces takes two copies and a launch. This answer also allocates and frees two
    # arrays for each, and the reference one buffer for all.
    calls, reference = 8 * (3 + 4), 8 * 3 + 2
    assert result["estimate"]["counted"] == {
        "counter": "calls",
        "count": calls,
        "reference": reference,
        "ratio": pytest.approx(reference / calls),
        "bounded": False,
    }
    speed = result["mark"]["criteria"][2]
    assert speed["points"] == pytest.approx(0.7 * speed["max_points"])
    assert f"{calls} launches, copies and allocations against the reference's" in speed["reason"]


@settings(derandomize=True)
@given(st.integers(0, 10**9), st.integers(1, 10**9), st.floats(1e-4, 2))
def test_a_counter_neither_hides_a_slow_answer_nor_costs_a_fast_one(count, reference, speed):
    ratio = counted("sectors", count, reference, speed)["ratio"]
    assert speed <= ratio <= 2 * speed
    assert counted("sectors", count // 2, reference, speed)["ratio"] >= ratio


def test_the_standing_names_the_count_that_the_next_band_needs():
    estimate = {"gpu": "H100", "ratio": 0.25, "timed_s": 0.004}
    lines = standing({**estimate, "counted": counted("sectors", 2500, 1000, 0.25)}, DEFAULT_BANDS)
    assert lines[0].endswith("and 0.4 by its sectors, in the band for 70% of the speed marks.")
    assert lines[2] == "With at most 1,666 sectors, 3.33 ms is enough."
    assert counted("sectors", 1666, 1000, 0.25 * 4 / 3.33)["ratio"] >= 0.6
