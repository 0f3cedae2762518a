"""After a pass, hints go on from where the answer's speed and the advice put it."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from offlab.student.ladder import Step, load_ladder, next_step, step_that_cures
from offlab.student.progress import Progress
from offlab.student.standing import ratio_text

LADDER = (
    Step("1.c", "plain", 0.1),
    Step("2.c", "tile", 0.7, team_bytes=8192, cures=("uncoalesced",)),
    Step("3.c", "padding", 0.8, cures=("bank-conflict",)),
)


@pytest.mark.parametrize(
    ("ratio", "advice", "expected"),
    [
        (None, [], 1),
        (0.001, [], 1),
        (0.1, ["bank-conflict"], 1),  # advice never skips a step
        (0.35, [], 1),  # nearer to the tile than to the plain answer, but well short of it
        (0.35, ["bank-conflict"], 2),  # the advice explains the gap
        (0.7, [], 2),
        (0.8, [], 3),
        (0.8, ["bank-conflict"], 2),
        (0.5, ["uncoalesced"], 1),
        (1.5, ["bank-conflict"], 3),
    ],
)
def test_the_next_step(ratio, advice, expected):
    assert next_step(LADDER, ratio, advice, None) == expected


@given(st.floats(1e-6, 10), st.floats(1, 100))
def test_a_faster_answer_is_never_sent_further_down(ratio, gain):
    assert 1 <= next_step(LADDER, ratio, [], None) <= next_step(LADDER, ratio * gain, [], None)


def test_an_answer_with_no_team_memory_has_no_tile():
    assert [next_step(LADDER, 0.7, [], size) for size in (16, 8192)] == [1, 2]


def test_a_step_that_gains_no_time_is_not_skipped():
    ladder = [Step("1.c", "plain", 0.43), Step("2.c", "tree", 0.42), Step("3.c", "more", 0.8)]
    assert next_step(ladder, 0.39, [], None) == 1


def test_hints_lead_a_student_up_the_ladder_with_no_gpu(student, labs, build):
    lab, ladder = labs["transpose"], load_ladder(labs["transpose"])
    shutil.copytree(lab.folder, student.answer(lab.id).parent)
    for index, step in enumerate(ladder, 1):
        shutil.copy(lab.solutions / "steps" / step.file, student.answer(lab.id))
        assert student.run("check", lab.id, "--device", "cpu").returncode == 0
        shown = " ".join(student.run("hint").stdout.split())
        assert ("reaches the top band" in shown) == (index > 1)
        assert [later.hint in shown for later in ladder[1:]] == [index == 1, index == 2]
        assert ("Step 2 deals with that" in shown, "swapping" in shown) == (index == 1, False)


@pytest.mark.parametrize(("source", "verdict"), [("gpu", "is below"), ("model", "reaches")])
def test_the_top_band_is_judged_as_the_mark_is(student, labs, build, source, verdict):
    """The plain transpose has about 0.11 by its time, and twice that by its sectors."""
    lab = labs["transpose"]
    rules = f'format = 1\n[speed]\nsource = "{source}"\nbands = [{{ratio = 0.17, share = 1}}]\n'
    (student.root / "course.toml").write_text(rules)
    shutil.copytree(lab.folder, student.answer(lab.id).parent)
    shutil.copy(lab.solutions / "steps/1_plain.c", student.answer(lab.id))
    assert student.run("check", lab.id, "--device", "cpu").returncode == 0
    shown = " ".join(student.run("hint").stdout.split())
    assert f"{verdict} the top band" in shown
    assert ("by its sectors" in shown) == (source == "model")


def test_a_broken_step_gets_that_steps_hint_and_not_the_way_back(student, labs, build):
    lab, ladder = labs["transpose"], load_ladder(labs["transpose"])
    shutil.copytree(lab.folder, student.answer(lab.id).parent)
    for answer, status in (("steps/1_plain.c", 0), ("wrong/no_barrier.c", 1)):
        shutil.copy(lab.solutions / answer, student.answer(lab.id))
        assert student.run("check", lab.id, "--device", "cpu").returncode == status
    question, step = (" ".join(student.run("hint").stdout.split()) for _ in range(2))
    assert "found race" in question
    assert (ladder[1].hint in step, lab.hints[0] in step) == (True, False)


@pytest.mark.parametrize(("code", "broke"), [("race", True), ("not-offloaded", False)])
def test_serial_code_is_no_broken_step(labs, code, broke):
    progress, lab = Progress(), labs["transpose"]
    failed = {"status": "failed", "findings": [{"code": code, "severity": "error"}]}
    progress.record(lab, failed, "a")
    assert not progress.of(lab).broke_after_pass
    progress.record(lab, {"status": "passed"}, "b")
    progress.record(lab, failed, "c")
    assert progress.of(lab).broke_after_pass == broke


def test_only_a_step_that_lies_ahead_cures_advice():
    assert [step_that_cures(LADDER, "uncoalesced", start) for start in (1, 2)] == [1, None]


def test_a_ratio_is_never_rounded_up_into_a_band():
    shown = [ratio_text(ratio) for ratio in (0.5999, 0.6, 2.54e-5, 1.0567)]
    assert shown == ["0.599", "0.6", "0.0000254", "1.05"]
