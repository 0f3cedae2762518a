import json
import statistics
from dataclasses import fields

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from offlab.bench.measure import Row
from offlab.bench.references import ladder, race_each, repeats
from offlab.bench.table import capped_geometric_mean, markdown, repeated, spread
from offlab.student.ladder import load_ladder


def stored(workspace, pattern):
    paths = sorted(workspace.root.glob(f"bench/results/{pattern}.json"))
    rows = [row for path in paths for row in json.loads(path.read_text())["rows"]]
    return [Row(**{field.name: row[field.name] for field in fields(Row)}) for row in rows]


def test_a_ladder_races_each_step_against_the_reference_for_marks(labs):
    cg = labs["cg"]
    assert [(step.name, reference.name) for step, reference in ladder(cg)] == [
        (step.file, "reference.c") for step in load_ladder(cg)
    ]
    assert {reference.name for _, reference in ladder(labs["jacobi"])} == {"tuned.c"}
    assert ladder(labs["saxpy"]) == []


def test_only_a_speed_lab_has_ratios_to_repeat(labs):
    nbody = labs["nbody"]
    assert repeats(nbody, 3) == [(nbody.solution, nbody.solutions / "reference.c")] * 3
    assert repeats(labs["jacobi"], 3) == []


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.floats(0.01, 2), min_size=1, max_size=12))
def test_the_spread_is_the_least_that_holds_every_ratio(ratios):
    median, distance = spread(ratios)
    assert median == statistics.median(ratios)
    ends = (median - min(ratios), max(ratios) - median)
    assert distance * median == pytest.approx(max(ends), abs=1e-9)


def test_the_table_sums_up_repeats_of_one_answer_and_not_steps_or_failures():
    def row(lab, answer, share):
        return Row(lab, answer, False, "reference.c", seconds=1, yardstick_seconds=share)

    rows = [row("cg", "cg.c", share) for share in (0.5, 0.47, 0.51)]
    rows += [row("nbody", "1.c", 0.1), row("nbody", "2.c", 0.2)]
    rows += [Row("cg", "cg.c", False, "reference.c", "x is wrong")]
    assert markdown(rows).splitlines()[-2:] == [
        "cg: 3 ratios within 6.0% of 0.500.",
        "cg, cg.c: x is wrong",
    ]


def test_with_no_gpu_a_race_has_a_problem_and_no_ratio(labs, build):
    if build.has_gpu:
        pytest.skip("this machine has a GPU")
    lab = labs["treesum"]
    (row,) = race_each(build, lab, repeats(lab, 1), seed=1)
    assert (row.share, "GPU" in row.problem) == (0, True)


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--ladder", "--ratios", "2"], "go with --seed and --json only"),
        (["--ladder", "--pinned"], "go with --seed and --json only"),
        (["saxpy", "cg", "--ladder"], "no ladder's steps for: saxpy"),
        (["jacobi", "--ratios", "2"], "no reference for speed for: jacobi"),
        (["--ratios", "0"], "--ratios"),
    ],
)
def test_a_request_that_cannot_be_met_names_the_cause(offlab, args, cause):
    done = offlab("bench", *args)
    assert (done.returncode, cause in done.stderr) == (2, True)


@pytest.mark.parametrize("card", ["h100", "h200"])
def test_the_stored_shares_bear_out_the_readme(workspace, labs, card):
    rows = stored(workspace, card)
    assert [row.lab for row in rows] == [lab.id for lab in labs.values() if lab.tuned]
    assert all(card.upper() in row.device and row.share >= 0.97 for row in rows)
    assert capped_geometric_mean(rows) >= 0.99


def test_the_stored_ratios_repeat_in_every_speed_lab(workspace, labs):
    ratios = repeated(stored(workspace, "ratios/*"))
    assert set(ratios) == {lab.id for lab in labs.values() if lab.speed_reference}
    assert all(len(each) >= 10 and spread(each)[1] <= 0.05 for each in ratios.values())
