"""What `offlab grade` prints at its end."""

import statistics
import sys

from offlab.grading import marks
from offlab.grading.finishing import Summary
from offlab.grading.store import LabInfo, Store
from offlab.intake.text import printable

SHOWN = 10
NEXT_STEPS = {
    marks.PENDING: "Pending",
    marks.REVIEW: "For you to review, with `offlab replay` and `offlab override`",
    marks.NOT_GRADED: "Not graded; the same command tries these again",
}


def show_summary(store: Store, summary: Summary) -> bool:
    """Returns whether everyone was graded."""
    students = [result.student for result in summary.results]
    print(f"Students: {len(students)}. Seed: {store.manifest.seed}.")
    for lab in store.labs:
        print(_lab_line(lab, summary))
    show_list("On the roster, with nothing handed in", [s.id for s in students if s.missing])
    doubts = [f"{s.id}: {doubt}" for s in students for doubt in s.doubts]
    doubts += [f"{s.id}: {d}" for s in students for a in s.answers.values() for d in a.doubts]
    show_list("Doubts", doubts)
    left = [f"{item.path}: {item.reason}" for item in store.manifest.unclaimed]
    left += [f"{s.id}: {item.path}: {item.reason}" for s in students for item in s.unclaimed]
    show_list("Uploads that were not graded", left)
    show_list("Earlier answers that this download replaced", store.manifest.replaced)
    show_list("Warnings", summary.warnings)
    for status, title in NEXT_STEPS.items():
        found = summary.with_status(status)
        show_list(title, [f"{who} {lab}: {'; '.join(mark.notes)}" for who, lab, mark in found])
    print(f"Marks:  {printable(str(store.root / 'grades.csv'))}")
    print(f"Report: {printable(str(store.root / 'report.html'))}")
    if faults := len(summary.with_status(marks.NOT_GRADED)):
        print(f"offlab: error: a fault of the machine left {faults} not graded", file=sys.stderr)
    return not faults


def _lab_line(lab: LabInfo, summary: Summary) -> str:
    results = [result.labs[lab.id] for result in summary.results]
    handed_in = [r for r in results if "source_sha256" in r.result]
    passed = sum(r.result["passed"] for r in handed_in)
    line = f"  {lab.id:<12} {len(handed_in):>4} handed in {passed:>4} passed"
    if points := [r.mark.points for r in handed_in if r.mark.final]:
        mean, most = statistics.fmean(points), handed_in[0].mark.max_points
        line += f"   mean {mean:.1f} of {marks.format_points(most)}"
    if waiting := len(handed_in) - len(points):
        line += f"   ({waiting} not final{', and not in the mean' * bool(points)})"
    return line


def show_list(title: str, lines: list[str]) -> None:
    if lines:
        print(f"{title} ({len(lines)}):")
        for line in lines[:SHOWN]:
            print(f"  {printable(line)}")
        if len(lines) > SHOWN:
            print(f"  and {len(lines) - SHOWN} more")
