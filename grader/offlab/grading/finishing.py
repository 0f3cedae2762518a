"""The last step: outcomes and the course's rules become marks, grades.csv and the reports."""

from dataclasses import dataclass, field
from typing import Any

from offlab.grading import files, marks, tasks, written
from offlab.grading.course import Extension, TestCriterion
from offlab.grading.lateness import apply_lateness, due
from offlab.grading.marks import Criterion, Mark
from offlab.grading.store import (
    Decision,
    Decisions,
    LabInfo,
    LabResult,
    Store,
    StudentResult,
    find_decision,
    find_students,
)
from offlab.intake.model import Student
from offlab.intake.tables import format_table

NOT_RUN = "grading stopped before this answer was reached"


@dataclass
class Summary:
    results: list[StudentResult]
    warnings: list[str] = field(default_factory=list)

    def with_status(self, status: str) -> list[tuple[str, str, Mark]]:
        """Student, lab and mark."""
        return [
            (result.student.id, lab_id, lab.mark)
            for result in self.results
            for lab_id, lab in result.labs.items()
            if lab.mark.status == status
        ]


def finish(store: Store) -> Summary:
    """Runs nothing: a task that has no outcome counts as not graded."""
    from offlab.reports import write_reports

    written.take_edits(store)
    students, decisions = store.students(), store.decisions()
    summary = Summary([], _labs_left_out(store, students))
    extensions = _extensions(store, students, summary.warnings)
    store.set_unfinished(True)
    for student in students:
        own = extensions.get(student.id, [])
        labs = {lab.id: _mark_lab(store, student, lab, decisions, own) for lab in store.labs}
        for lab_id, lab in labs.items():
            if override := find_decision(decisions.overrides, student.id, lab_id):
                _override(lab, override, summary.warnings)
        summary.results.append(StudentResult(student, labs))
        store.save_result(summary.results[-1])
    files.write_atomic(store.root / "grades.csv", _grades_table(store, summary.results))
    written.write_sheet(store, students)
    store.set_unfinished(False)
    write_reports(store.root)
    return summary


def _labs_left_out(store: Store, students: list[Student]) -> list[str]:
    handed_in = {lab_id for student in students for lab_id in student.answers}
    return [
        f"{lab_id} has answers but no marks: it is not one of the course's `labs`"
        for lab_id in sorted(handed_in - {lab.id for lab in store.labs})
    ]


def _extensions(
    store: Store, students: list[Student], warnings: list[str]
) -> dict[str, list[Extension]]:
    by_student: dict[str, list[Extension]] = {}
    for extension in store.course.extensions:
        found = find_students(students, extension.student)
        if len(found) == 1:
            by_student.setdefault(found[0].id, []).append(extension)
        else:
            warnings.append(
                f"the extension for {extension.student!r} is not used: {len(found)} students match"
            )
    return by_student


def _mark_lab(
    store: Store, student: Student, lab: LabInfo, decisions: Decisions, extensions: list[Extension]
) -> LabResult:
    course, answer = store.course, student.answers.get(lab.id)
    rules = course.rules(lab.id)
    state = tasks.progress(store, lab, answer.text) if answer else None
    base, result = _built_in(store, lab, state)
    final = base.status in (*marks.FINAL, marks.PENDING)
    extra = [_tests_criterion(c, state, final) for c in rules.criteria]
    if rules.written:
        extra.append(written.criterion(student, lab.id, rules.written, decisions.written))

    mark = marks.from_criteria(base.criteria + extra) if extra else base
    if not final:
        mark.status, mark.notes = base.status, base.notes
    elif state and (state.fault or state.todo) and not state.untouched:
        mark.status, mark.notes = marks.NOT_GRADED, [state.fault or NOT_RUN]
    elif extra and mark.final and not mark.points:
        mark.status, mark.notes = base.status, base.notes
    if answer:
        result["source_sha256"] = files.source_hash(answer.text)
        apply_lateness(mark, answer, due(course, lab.id, extensions), course)
    return LabResult(mark, result)


def _built_in(
    store: Store, lab: LabInfo, state: tasks.Progress | None
) -> tuple[Mark, dict[str, Any]]:
    blank = _unjudged(lab.id, store.manifest.seed)
    if state is None:
        reason = f"no {lab.id}.c was handed in"
        result = {**blank, "status": "missing", "reason": reason}
        return marks.nothing(lab, store.course, marks.MISSING, reason), result
    result = state.result or {**blank, "status": "incomplete", "reason": state.fault or NOT_RUN}
    return marks.score(lab, result, store.course, untouched=state.untouched), result


def _unjudged(lab_id: str, seed: int) -> dict[str, Any]:
    """The fields that every reader of result.json may rely on."""
    return {
        "lab": lab_id,
        "passed": False,
        "seed": seed,
        "device": {"kind": "cpu"},
        "findings": [],
        "transfers": {"to_device_bytes": 0, "from_device_bytes": 0, "copies": 0, "launches": 0},
        "timing": {"measured": False, "serial_s": 0, "kernel_s": 0, "transfer_s": 0, "total_s": 0},
    }


def _tests_criterion(rule: TestCriterion, state: tasks.Progress | None, final: bool) -> Criterion:
    if state and (report := state.tests.get(rule.name)):
        passed, failures = report["passed"], report["failures"]
        count = passed + len(failures)
        reason = "; ".join([f"{passed} of {count} tests pass", *failures])
        return Criterion(rule.name, rule.points * passed / count, rule.points, reason)
    if not final or (state and state.result and (state.fault or state.todo)):
        return Criterion(rule.name, None, rule.points, "the tests did not run")
    return Criterion(rule.name, 0, rule.points, 'needs some points for "correct"')


def _override(lab: LabResult, override: Decision, warnings: list[str]) -> None:
    mark = lab.mark
    note = f"set by the instructor (the grader gave: {mark.cell()}): {override.reason}"
    mark.status, mark.points, mark.notes = marks.GRADED, override.points, [note]
    mark.late_penalty, mark.overridden = 0, True
    if override.source_sha256 != lab.result.get("source_sha256", ""):
        mark.notes.append("the answer has changed since")
        warnings.append(f"{override.student} {override.lab}: the answer changed after its override")


def _grades_table(store: Store, results: list[StudentResult]) -> bytes:
    named = any(result.student.name not in ("", result.student.id) for result in results)
    rows = [["student", *(lab.id for lab in store.labs), "total", *["name"] * named]]
    for result in results:
        cells = [lab.mark.cell() for lab in result.labs.values()]
        student = result.student
        rows.append([student.id, *cells, result.total.cell(), *[student.name] * named])
    return format_table(rows)
