"""Gradescope: the autograder's zip, and the results.json that it writes for one submission."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from offlab.errors import OfflabError
from offlab.exports.selection import Export, Selection, sum_of
from offlab.exports.zips import make_zip
from offlab.grading.course import FILE_NAME, Course
from offlab.grading.marks import NOT_GRADED, REVIEW, criterion_points, format_points
from offlab.grading.store import LabInfo, StudentResult
from offlab.handout.contents import course_contents
from offlab.handout.rules import rules_for, to_toml
from offlab.intake.text import printable
from offlab.labs import Lab
from offlab.reports.text import lab_text
from offlab.workspace import Workspace

# Of the container's 768 MB, this leaves room for the grader and the judge.
ANSWER_MEMORY_MB = 512


def _criteria_files(course: Course, rules: dict[str, Any]) -> dict[str, bytes]:
    """Moves the instructor's tests into the bundle, with the Python files beside them."""
    files = {}
    for lab_id, own in rules["lab"].items():
        pairs = zip(own.get("criteria", []), course.rules(lab_id).criteria, strict=True)
        for number, (raw, criterion) in enumerate(pairs, 1):
            folder = f"criteria/{lab_id}-{number}"
            raw["tests"] = f"{folder}/{criterion.tests.name}"
            for path in (criterion.tests, *criterion.tests.parent.glob("*.py")):
                files[f"{folder}/{path.name}"] = path.read_bytes()
    return files


def _check_time_zone(course: Course, labs: Sequence[Lab]) -> None:
    times = [course.rules(lab.id).deadline for lab in labs] + [e.until for e in course.extensions]
    if course.timezone is None and any(time and not time.tzinfo for time in times):
        raise OfflabError(
            f"{course.path}: Gradescope's clock is not in your time zone. "
            'Add a line such as: timezone = "Europe/Berlin"'
        )


def _points(labs: Sequence[Lab], course: Course) -> list[str]:
    automatic = later = 0.0
    for lab in labs:
        worth, own = criterion_points(lab, course), course.rules(lab.id)
        later += worth.pop("speed", 0) + own.written
        automatic += sum(worth.values()) + sum(criterion.points for criterion in own.criteria)
    remarks = [f"Set the assignment's autograder points to {format_points(automatic)}"]
    if later:
        remarks.append(
            f"{format_points(later)} more points are for speed or written answers, which "
            "Gradescope cannot mark: add a manually graded question for them"
        )
    return remarks


def to_bundle(ws: Workspace, labs: Sequence[Lab], course: Course) -> Export:
    """Without a GPU no reference answer is ever run, so the bundle needs no solution."""
    _check_time_zone(course, labs)
    contents = course_contents(ws, labs, ())
    rules = rules_for(course, [lab.id for lab in labs])
    rules.setdefault("limits", {}).setdefault("memory_mb", ANSWER_MEMORY_MB)
    inner = contents.files | _criteria_files(course, rules)
    inner[FILE_NAME] = to_toml(rules)
    files = {f"course/{name}": content for name, content in inner.items()}
    for name in ("setup.sh", "run_autograder", "stage.py"):
        files[name] = (Path(__file__).with_name("bundle") / name).read_bytes()
    files["labs.txt"] = (",".join(lab.id for lab in labs) + "\n").encode()
    remarks = [f"It grades {', '.join(lab.id for lab in labs)}", *_points(labs, course)]
    return Export(make_zip(files), remarks + contents.remarks)


def _test(number: int, lab: LabInfo, result: StudentResult) -> dict[str, Any]:
    graded = result.labs[lab.id]
    mark = graded.mark
    undecided = 0 if mark.final else sum(c.max_points for c in mark.criteria if c.points is None)
    return {
        "name": lab.title + (f" ({format_points(undecided)} points pending)" if undecided else ""),
        "number": str(number),
        "score": mark.points,
        "max_score": round(mark.max_points - undecided, 2),
        "status": "passed" if graded.result.get("passed") else "failed",
        "output": lab_text(lab, graded, result.student.answers.get(lab.id)),
        "output_format": "text",
        "visibility": "visible",
    }


def to_results(selection: Selection) -> Export:
    """Points that are still to be decided count in neither a score nor its maximum."""
    if len(selection.results) != 1:
        raise OfflabError("Gradescope's results.json is for one student; these results have more")
    (result,) = selection.results
    whole = sum_of(result, selection.labs)
    if whole.status in (NOT_GRADED, REVIEW):
        notes = (note for lab in result.labs.values() for note in lab.mark.notes)
        raise OfflabError(f"the submission is {whole.status}: {'; '.join(notes)}")
    lines = [] if whole.final else ["This is not the final mark: some points are still pending."]
    lines += [f"Not graded: {item.path}: {item.reason}" for item in result.student.unclaimed]
    document = {
        "score": whole.points,
        "output": "\n".join(map(printable, lines)),
        "output_format": "text",
        "tests": [_test(number, lab, result) for number, lab in enumerate(selection.labs, 1)],
    }
    return Export(json.dumps(document, indent=1).encode() + b"\n")
