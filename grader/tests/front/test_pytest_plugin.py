"""`pytest --submission`, run as an instructor runs it."""

import json
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

CRITERIA = """
import pytest

@pytest.mark.lab("saxpy")
def test_one_launch(lab_result):
    assert lab_result["transfers"]["launches"] == 1

def test_is_signed(lab, lab_source):
    assert f"// {lab.id} by" in lab_source
"""


@pytest.fixture
def run_pytest(workspace, tmp_path):
    def run(*args):
        report = tmp_path / "junit.xml"
        line = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", f"--junitxml={report}"]
        line += ["-p", "no:hypothesispytest", "--offlab-device=cpu", *map(str, args)]
        done = subprocess.run(
            line, cwd=workspace.source_dir, capture_output=True, text=True, check=False
        )
        cases = ElementTree.parse(report).iter("testcase") if report.exists() else ()
        done.outcomes = {
            f"{case.get('classname')}::{case.get('name')}".rpartition(".")[2]: next(
                (child.tag for child in case if child.tag != "properties"), "passed"
            )
            for case in cases
        }
        return done

    return run


@pytest.fixture
def submission(tmp_path, labs):
    folder = tmp_path / "a student"
    (folder / "labs/02_saxpy").mkdir(parents=True)
    shutil.copy(labs["saxpy"].solution, folder / "labs/02_saxpy")
    (folder / "Hello.c").write_text("#error unfinished\n")
    (folder / "test_mine.py").write_text("raise SystemExit('a student file was run')")
    return folder


def test_one_test_for_each_lab_and_criterion(run_pytest, submission):
    done = run_pytest(f"--submission={submission}", "-k", "saxpy or hello or integrate")
    assert done.outcomes == {
        "hello::correct": "failure",
        "hello::transfers": "failure",
        "saxpy::correct": "passed",
        "saxpy::transfers": "passed",
        "integrate::correct": "skipped",
        "integrate::transfers": "skipped",
    }, done.stdout + done.stderr
    assert "[build-error]" in done.stdout


def test_a_required_lab_that_is_missing_fails_and_x_stops_there(run_pytest, submission):
    done = run_pytest(f"--submission={submission}", "--offlab-labs=dot,saxpy", "-x")
    assert (done.returncode, done.outcomes) == (1, {"dot::correct": "failure"})


def test_an_instructors_tests_get_the_result_and_the_source(run_pytest, submission, tmp_path):
    (tmp_path / "test_style.py").write_text(CRITERIA)
    result = {"lab": "saxpy", "status": "passed", "transfers": {"launches": 1}}
    (tmp_path / "result.json").write_text(json.dumps({"format": 1, "labs": [result]}))
    done = run_pytest(
        *("-p", "offlab.pytest_plugin", f"--rootdir={tmp_path}", tmp_path / "test_style.py"),
        *(f"--submission={submission}", f"--offlab-result={tmp_path}/result.json"),
        *("--offlab-labs=saxpy", "--offlab-no-builtin"),
    )
    assert done.outcomes == {
        "test_style::test_one_launch[saxpy]": "passed",
        "test_style::test_is_signed[saxpy]": "failure",
    }, done.stdout + done.stderr


def test_a_folder_with_no_answer_is_a_usage_error(run_pytest, tmp_path):
    done = run_pytest(f"--submission={tmp_path}")
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "has no answer" in done.stderr
