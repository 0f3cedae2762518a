"""offlab override"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from offlab.errors import OfflabError

if TYPE_CHECKING:
    from offlab.grading.store import Store

EXAMPLES = [
    'offlab override results 10432 saxpy 8.5 --reason "right idea, one typo"',
    "offlab override results 10432 saxpy --remove",
    "offlab override results --written marked.csv",
    "offlab override results    # list them",
]


def command(
    results: Annotated[Path, typer.Argument(help="The folder that `offlab grade` wrote.")],
    student: Annotated[str | None, typer.Argument(help="An id, a name or an LMS id.")] = None,
    lab: Annotated[str | None, typer.Argument(help="A lab's id.")] = None,
    points: Annotated[str | None, typer.Argument(help="The lab's whole mark.")] = None,
    reason: Annotated[str, typer.Option(help="Why. The student sees it.")] = "",
    remove: Annotated[bool, typer.Option("--remove", help="Go back to the grader's mark.")] = False,
    written: Annotated[
        Path | None, typer.Option(metavar="CSV", help="A filled-in copy of written.csv.")
    ] = None,
) -> None:
    """Set a mark by hand, or read the marks for written answers. Both survive regrading."""
    from offlab.grading import engine
    from offlab.grading.store import Store
    from offlab.grading.written import import_marks, take_edits

    store = Store.open(results)
    if not (student or written or remove or reason):
        _list(store)
        return
    if written and (student or remove or reason):
        raise OfflabError("--written goes alone: offlab override RESULTS --written CSV")
    if not written and not (student and lab and (points is None) == remove):
        raise OfflabError('give STUDENT LAB, then either POINTS --reason "..." or --remove')
    with engine.session(results):
        take_edits(store)
        if written:
            message = f"Marks for written answers read: {import_marks(store, written)}."
        else:
            message = _change(store, student or "", lab or "", points, reason.strip())
        engine.finish(store)
    print(f"{message} grades.csv and the reports are up to date.")


def _change(store: "Store", student: str, lab: str, points: str | None, reason: str) -> str:
    from offlab.grading.files import source_hash
    from offlab.grading.marks import format_points, full_points
    from offlab.grading.store import Decision, find_decision, find_student, put_decision
    from offlab.intake.tables import parse_number
    from offlab.intake.text import printable

    who, info, decisions = (
        find_student(store.students(), student),
        store.lab(lab),
        store.decisions(),
    )
    if points is None:
        earlier = find_decision(decisions.overrides, who.id, info.id)
        if not earlier:
            raise OfflabError(f"{who.id!r} has no override for {info.id}")
        decisions.overrides.remove(earlier)
        change = "the override is removed"
    else:
        value, most = parse_number(points), full_points(info, store.course)
        if value is None or not 0 <= value <= most:
            raise OfflabError(f"points must be from 0 to {format_points(most)}, not {points!r}")
        if not reason:
            raise OfflabError('an override needs its reason: add --reason "..."')
        seen = source_hash(who.answers[info.id].text) if info.id in who.answers else ""
        put_decision(decisions.overrides, Decision(who.id, info.id, round(value, 2), reason, seen))
        change = f"{format_points(value)} of {format_points(most)}"
    store.save_decisions(decisions)
    return printable(f"{who.id} {info.id}: {change}.")


def _list(store: "Store") -> None:
    from offlab.grading.marks import format_points
    from offlab.intake.text import printable

    overrides = store.decisions().overrides
    for given in overrides:
        print(
            printable(f"{given.student} {given.lab} {format_points(given.points)}: {given.reason}")
        )
    if not overrides:
        print("There are no overrides.")
