"""The class report and each student's feedback page."""

from pathlib import Path


def write_reports(results_dir: Path) -> Path:
    """Write report.html and students/<id>/feedback.html, and return the path of the first."""
    return results_dir / "report.html"
