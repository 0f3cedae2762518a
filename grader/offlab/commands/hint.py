"""`offlab hint`: one more hint each time, starting from the latest finding."""

from typing import Annotated

import typer

from offlab.explanations import EXPLANATIONS
from offlab.grading.course import load_course
from offlab.intake.text import printable
from offlab.labs import Lab
from offlab.options import LabArgument
from offlab.result import Finding, headline
from offlab.speed.counters import NOUNS
from offlab.student.ladder import Step, load_ladder, next_step, step_that_cures
from offlab.student.progress import (
    LabProgress,
    named_or_current_lab,
    named_or_latest_lab,
    updating_progress,
)
from offlab.terminal import paint, show_path, wrap
from offlab.units import ratio_text
from offlab.workspace import Workspace

EXAMPLES = ["offlab hint saxpy", "offlab hint saxpy --seen    # read them again, with no new one"]


def command(
    lab: LabArgument = None,
    seen: Annotated[
        bool, typer.Option("--seen", help="Show the hints you have had, and no new one.")
    ] = False,
) -> None:
    """Reveal one more hint, from your latest finding or, after a pass, your speed."""
    ws = Workspace.find()
    chosen = named_or_latest_lab(ws, lab)
    if not load_ladder(chosen):  # with nothing left to do after a pass, go on to the next lab
        chosen = named_or_current_lab(ws, lab)
    with updating_progress(ws) as progress:
        entry = progress.of(chosen)
        ladder = load_ladder(chosen)
        if entry.status == "passed" and ladder:
            if seen:
                _print_seen(chosen, entry)
            goal = load_course(ws.root).bands_for(chosen.id)[0].ratio
            _print_standing(entry, goal, stale=progress.is_edited(chosen))
            entry.steps_shown += not seen
            _print_advice(entry, ladder)
            _print_step(chosen, entry, ladder)
            return
        if entry.status == "passed" and not seen:
            print(f"You have passed {chosen.id}. Its hints only lead to a pass.\n")
        if entry.finding and not entry.finding_shown and not seen:
            entry.finding_shown = True
            _print_finding(entry.finding, stale=progress.is_edited(chosen))
        elif ladder and entry.broke_after_pass and not seen:
            # The lab's own hints lead to the plain answer, and would undo the step.
            print("An earlier version passed, so this hint is about the step that you may be on.")
            entry.steps_shown += 1
            _print_step(chosen, entry, ladder)
            return
        elif entry.hints_shown < len(chosen.hints) and not seen:
            entry.hints_shown += 1
            _print_hint(chosen, entry.hints_shown)
        else:
            _print_seen(chosen, entry)
    if entry.hints_shown < len(chosen.hints) or (ladder and entry.broke_after_pass):
        print(paint(f"\nFor the next hint: offlab hint {chosen.id}", "dim"))
    else:
        print(paint("\nThere are no more hints.", "dim"))


def _print_finding(finding: Finding, stale: bool) -> None:
    code = str(finding.get("code"))
    place = f", on line {finding['line']}" if finding.get("line") else ""
    since = " (you have edited the file since)" if stale else ""
    print(paint(f"Your latest check found {printable(code)}{place}{since}", "bold"))
    print(wrap(printable(f"{finding.get('message')}."), "  "))
    if explanation := EXPLANATIONS.get(code):
        print(wrap(explanation.question, "  "))
        print(f"  A wrong and a right example: offlab explain {code}")


def _print_standing(entry: LabProgress, goal: float, stale: bool) -> None:
    if entry.ratio is None:
        print("Your latest check passed, but gave no speed, so these hints start at the bottom.")
    else:
        how = "An estimate puts" if entry.estimated else "The GPU measured"
        speed = f"{how} your answer at {ratio_text(entry.ratio)} of the reference's speed"
        marked = entry.ratio
        if by := entry.counted:
            marked = by["ratio"]
            speed += f", and at {ratio_text(marked)} by its {NOUNS[by['counter']]}"
        verdict = "reaches" if marked >= goal else "is below"
        print(wrap(f"{speed}. That {verdict} the top band, which starts at {goal:g}."))
    if stale:
        print("You have edited the file since that check.")


def _next_step(entry: LabProgress, ladder: tuple[Step, ...]) -> int:
    codes = [advice["code"] for advice in entry.advice]
    return next_step(ladder, entry.ratio, codes, entry.team_bytes)


def _print_advice(entry: LabProgress, ladder: tuple[Step, ...]) -> None:
    """The model's help is general, and may lead off the ladder, so a step takes its place."""
    for advice in entry.advice[:1]:
        print(wrap(printable(headline(advice)), "  "))
        cure = step_that_cures(ladder, advice["code"], _next_step(entry, ladder))
        if cure is None:
            print(wrap(printable(f"help: {advice.get('help')}"), "  "))
        else:
            print(f"  Step {cure + 1} deals with that.")


def _print_step(lab: Lab, entry: LabProgress, ladder: tuple[Step, ...]) -> None:
    first = _next_step(entry, ladder)
    if first == len(ladder) and entry.status == "passed":
        print(f"\nThat is about as fast as the top of the ladder in {show_path(lab.handout)}.")
        if entry.estimated:
            print("An estimate can be generous: a step that you skipped may matter on a real GPU.")
        return
    index = min(first + max(entry.steps_shown - 1, 0), len(ladder) - 1)
    print(paint(f"\nStep {index + 1} of {len(ladder)} for {lab.id}: {ladder[index].idea}", "bold"))
    print(wrap(ladder[index].hint, "  "))
    print(paint(f"\nThe whole ladder is in {show_path(lab.handout)}.", "dim"))
    if index + 1 < len(ladder):
        print(paint(f"If you have done this step already: offlab hint {lab.id}", "dim"))


def _print_hint(lab: Lab, number: int) -> None:
    print(paint(f"Hint {number} of {len(lab.hints)} for {lab.id}", "bold"))
    print(wrap(lab.hints[number - 1], "  "))


def _print_seen(lab: Lab, entry: LabProgress) -> None:
    if not entry.hints_shown:
        print(f"You have had no hints for {lab.id}.")
    for number in range(1, min(entry.hints_shown, len(lab.hints)) + 1):
        _print_hint(lab, number)
