"""The class report and each student's feedback page."""

from pathlib import Path

from offlab.grading import files
from offlab.grading.store import Store

REPORT = "report.html"
FEEDBACK = "feedback.html"


def _is_current(page: Path, stamp: str) -> bool:
    """A page starts with a digest of all that it was made from."""
    try:
        with page.open("rb") as file:
            return stamp.encode() in file.read(256)
    except OSError:
        return False


def _design() -> str:
    here = Path(__file__).parent
    paths = sorted([*here.glob("*.py"), *here.glob("templates/*")])
    return files.digest([path.read_text(encoding="utf-8") for path in paths])


def write_reports(results_dir: Path) -> Path:
    """Write report.html and students/<id>/feedback.html, and return the path of the first.

    Pages whose inputs have not changed are left alone.
    """
    from offlab.reports import pages

    store = Store.open(results_dir)
    results = [store.result(student) for student in store.students()]
    shared = files.digest(_design(), store.labs, store.course.title)
    stamps = [files.digest(shared, result) for result in results]
    for result, stamp in zip(results, stamps, strict=True):
        path = store.student_dir(result.student.id) / FEEDBACK
        if not _is_current(path, stamp):
            page = pages.feedback_page(result, store.labs, store.course.title, stamp)
            files.write_atomic(path, page.encode())
    report, stamp = results_dir / REPORT, files.digest(shared, stamps, store.manifest)
    if not _is_current(report, stamp):
        files.write_atomic(report, pages.class_page(store, results, stamp).encode())
    return report
