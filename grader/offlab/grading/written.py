"""Written answers go out in written.csv, and their marks come back in it."""

from pathlib import Path

from offlab.errors import OfflabError
from offlab.grading import files
from offlab.grading.marks import Criterion, format_points
from offlab.grading.store import Decision, Store, find_decision, find_student, put_decision
from offlab.intake.model import Student
from offlab.intake.tables import format_table, has_any, parse_number, read_table

SHEET = "written.csv"
EXCERPT = 30_000  # a spreadsheet's cell holds 32,767 characters


def answer_text(student: Student, lab_id: str) -> str:
    return student.written.get(lab_id, "").strip()


def criterion(student: Student, lab_id: str, worth: float, marks: list[Decision]) -> Criterion:
    text = answer_text(student, lab_id)
    if given := find_decision(marks, student.id, lab_id):
        changed = given.source_sha256 != files.source_hash(text)
        reason = given.reason + " (answers.md has changed since it was marked)" * changed
        return Criterion("written", min(given.points, worth), worth, reason.strip())
    if text:
        return Criterion("written", None, worth, "waits for the instructor's mark")
    return Criterion("written", 0, worth, "no answers.md was handed in")


def write_sheet(store: Store, students: list[Student]) -> None:
    marks = store.decisions().written
    rows = [["student", "lab", "max_points", "points", "comment", "answer"]]
    for lab in store.labs:
        worth = store.course.rules(lab.id).written
        for student in students:
            if worth and (text := answer_text(student, lab.id)):
                given = find_decision(marks, student.id, lab.id)
                points, comment = (format_points(given.points), given.reason) if given else ("", "")
                row = [student.id, lab.id, format_points(worth), points, comment, text[:EXCERPT]]
                rows.append(row)
    if len(rows) > 1:
        # With the mark, Excel reads the answers as UTF-8.
        files.write_atomic(store.root / SHEET, b"\xef\xbb\xbf" + format_table(rows))
        _remember_sheet(store)


def _sheet_version(store: Store) -> dict[str, object]:
    return {"format": files.FORMAT, "digest": files.digest((store.root / SHEET).read_bytes().hex())}


def _remember_sheet(store: Store) -> None:
    files.write_json(store.root / "state" / "written.json", _sheet_version(store))


def take_edits(store: Store) -> None:
    """Reads marks that were typed straight into written.csv, before it is written again."""
    seen = store.root / "state" / "written.json"
    if (store.root / SHEET).exists() and (
        not seen.exists() or files.read_json(seen) != _sheet_version(store)
    ):
        import_marks(store, store.root / SHEET)
        _remember_sheet(store)


def import_marks(store: Store, path: Path) -> int:
    """Stores the marks of a table, all or none, and returns how many there were."""
    table = read_table(path, has_any("student"))
    who, lab_column = table.require("student"), table.require("lab")
    points_column, comment = table.require("points", "mark", "grade"), table.column("comment")
    students, decisions = store.students(), store.decisions()
    seen: dict[tuple[str, str], float] = {}
    for row in table.rows:
        if not row.get(points_column):
            continue
        try:
            student, lab = find_student(students, row.get(who)), store.lab(row.get(lab_column))
            points = _points(row.get(points_column), lab.id, store.course.rules(lab.id).written)
            if seen.setdefault((student.id, lab.id), points) != points:
                raise OfflabError(f"{student.id} has another mark for {lab.id} further up")
        except OfflabError as error:
            raise OfflabError(f"{path}: line {row.line}: {error}") from error
        old = find_decision(decisions.written, student.id, lab.id)
        if not old or (old.points, old.reason) != (points, row.get(comment)):
            version = files.source_hash(answer_text(student, lab.id))
            given = Decision(student.id, lab.id, points, row.get(comment), version)
            put_decision(decisions.written, given)
    store.save_decisions(decisions)
    return len(seen)


def _points(cell: str, lab_id: str, worth: float) -> float:
    if not worth:
        raise OfflabError(f"{lab_id} has no written part: set `written` under [lab.{lab_id}]")
    points = parse_number(cell)
    if points is None or not 0 <= points <= worth:
        raise OfflabError(f"points must be from 0 to {format_points(worth)}, not {cell!r}")
    return points
