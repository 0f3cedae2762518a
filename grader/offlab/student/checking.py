"""Checks one answer and marks it as `offlab grade` would."""

import tempfile
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from offlab.build import Build
from offlab.errors import OfflabError
from offlab.grading.course import Course
from offlab.grading.marks import Mark, format_points, score
from offlab.intake.text import printable
from offlab.judge import JudgeOptions, Result, first_error, run_judge
from offlab.labs import Lab, load_labs
from offlab.student.answers import is_skeleton, read_source, remember_skeletons
from offlab.student.progress import digest, load_progress, updating_progress
from offlab.terminal import paint, show_path, warn
from offlab.workspace import Workspace


@dataclass(frozen=True)
class Checked:
    lab: Lab
    source: str
    result: Result
    mark: Mark

    def to_json(self) -> Result:
        return {**self.result, "mark": asdict(self.mark)}


@dataclass(frozen=True)
class Checker:
    ws: Workspace
    build: Build
    course: Course
    options: JudgeOptions

    def check(self, lab: Lab, path: Path, *, current: bool = True) -> Checked:
        """Checking the lab's own answer file counts as progress, and makes the lab `current`."""
        version = digest(path) if path.resolve() == lab.answer else None
        source = read_source(path)
        for note in source.notes:
            warn(f"{show_path(path)}: {note} (the file itself is unchanged)")
        result = self._judge(lab, path, source.text)
        if version:
            self._record(lab, result, version, current)
        untouched = not result["passed"] and is_skeleton(self.ws, lab, source.text)
        mark = score(lab, result, self.course, untouched=untouched)
        return Checked(lab, source.text, result, mark)

    def _judge(self, lab: Lab, path: Path, text: str) -> Result:
        options = replace(self.options, name=printable(path.name))
        options = replace(options, timeout=self.course.limits.timeout)
        if self.build.has_gpu and options.timing and options.device != "cpu":
            options = replace(options, versus=lab.speed_reference_path)
        with tempfile.TemporaryDirectory(prefix="offlab-check-") as folder:
            copy = Path(folder) / lab.file_name
            copy.write_text(text, encoding="utf-8")
            return run_judge(self.build, lab, copy, options)

    def _record(self, lab: Lab, result: Result, version: str, current: bool) -> None:
        try:
            with updating_progress(self.ws) as progress:
                if not progress.labs:
                    remember_skeletons(self.ws, load_labs(self.ws))
                progress.record(lab, result, version)
                progress.latest = lab.id if current else progress.latest
        except (OfflabError, OSError) as error:
            warn(f"progress was not saved: {error}")


def warn_on_login_node() -> None:
    from offlab.slurm import login_node_warning

    if message := login_node_warning():
        warn(message)


def print_mark(checked: Checked, course: Course) -> None:
    mark = checked.mark
    points = format_points(mark.points) if mark.final else mark.cell()
    print(paint(f"marks: {points} of {format_points(mark.max_points)}", "bold"))
    if len({criterion.reason for criterion in mark.criteria}) == 1 and mark.notes:
        print(f"  {mark.notes[0]}")
        return
    for criterion in mark.criteria:
        earned = "-" if criterion.points is None else format_points(criterion.points)
        share = f"{earned} of {format_points(criterion.max_points)}"
        print(f"  {criterion.name:<10} {share:<14} {criterion.reason}".rstrip())
    rules = course.rules(checked.lab.id)
    if rules.written or rules.criteria:
        print("  Your instructor's own criteria are marked after you hand in.")


def print_next_step(ws: Workspace, checked: Checked) -> None:
    lab = checked.lab
    if not checked.result["passed"]:
        if error := first_error(checked.result):
            print(f"A wrong and a right example: offlab explain {error['code']}")
        return
    if lab.explanation:
        print(f"Why it works: offlab explain {lab.id}")
    try:
        following = load_progress(ws).next_lab(load_labs(ws), lab)
    except OfflabError:
        return  # saving has already warned of it
    if following:
        print(f"Next: {following.id}. Read {show_path(following.handout)}")
    else:
        print(paint("You have passed every lab.", "green"))


def summary_line(checked: Checked) -> str:
    result = checked.result
    style = {"passed": "green", "failed": "red"}.get(result["status"], "yellow")
    error = first_error(result)
    why = error["code"] if error else result.get("reason", "")
    points = f"{checked.mark.cell()} of {format_points(checked.mark.max_points)}"
    status = paint(f"{result['status']:<11}", style)
    return f"{checked.lab.id:<12} {status} {points:<12} {why}".rstrip()
