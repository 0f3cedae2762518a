"""`offlab hint`: one more hint each time, starting from the latest finding."""

from typing import Annotated, Any

import typer

from offlab.explanations import EXPLANATIONS
from offlab.intake.text import printable
from offlab.labs import Lab
from offlab.options import LabArgument
from offlab.student.progress import LabProgress, named_or_current_lab, updating_progress
from offlab.terminal import paint, wrap
from offlab.workspace import Workspace

EXAMPLES = ["offlab hint saxpy", "offlab hint saxpy --seen    # read them again, with no new one"]


def command(
    lab: LabArgument = None,
    seen: Annotated[
        bool, typer.Option("--seen", help="Show the hints you have had, and no new one.")
    ] = False,
) -> None:
    """Reveal one more hint, starting from your latest finding."""
    ws = Workspace.find()
    chosen = named_or_current_lab(ws, lab)
    with updating_progress(ws) as progress:
        entry = progress.of(chosen)
        if entry.finding and not entry.finding_shown and not seen:
            entry.finding_shown = True
            _print_finding(entry.finding, stale=progress.is_edited(chosen))
        elif entry.hints_shown < len(chosen.hints) and not seen:
            entry.hints_shown += 1
            _print_hint(chosen, entry.hints_shown)
        else:
            _print_seen(chosen, entry)
    if entry.hints_shown < len(chosen.hints):
        print(paint(f"\nFor the next hint: offlab hint {chosen.id}", "dim"))
    else:
        print(paint("\nThere are no more hints.", "dim"))


def _print_finding(finding: dict[str, Any], stale: bool) -> None:
    code = str(finding.get("code"))
    place = f", on line {finding['line']}" if finding.get("line") else ""
    since = " (you have edited the file since)" if stale else ""
    print(paint(f"Your latest check found {printable(code)}{place}{since}", "bold"))
    print(wrap(printable(f"{finding.get('message')}."), "  "))
    if explanation := EXPLANATIONS.get(code):
        print(wrap(explanation.question, "  "))
        print(f"  A wrong and a right example: offlab explain {code}")


def _print_hint(lab: Lab, number: int) -> None:
    print(paint(f"Hint {number} of {len(lab.hints)} for {lab.id}", "bold"))
    print(wrap(lab.hints[number - 1], "  "))


def _print_seen(lab: Lab, entry: LabProgress) -> None:
    if not entry.hints_shown:
        print(f"You have had no hints for {lab.id}.")
    for number in range(1, min(entry.hints_shown, len(lab.hints)) + 1):
        _print_hint(lab, number)
