"""`offlab list`: the labs, progress, and what to do next."""

from offlab.labs import Lab, select_labs
from offlab.options import JsonOption
from offlab.student.answers import remember_skeletons
from offlab.student.progress import Progress, current_lab, load_progress
from offlab.terminal import paint, print_json, show_path
from offlab.workspace import Workspace

EXAMPLES = ["offlab list", "offlab list --json"]
_STYLES = {"passed": "green", "failed": "red", "unavailable": "yellow", "new": "dim"}


def command(as_json: JsonOption = False) -> None:
    """Show the labs, your progress, and which lab is next."""
    ws = Workspace.find()
    labs = select_labs(ws, None)
    remember_skeletons(ws, labs)
    progress, current = load_progress(ws), current_lab(ws, labs)
    if as_json:
        print_json(labs=[_describe(lab, progress) for lab in labs], next=current and current.id)
        return

    id_width, title_width = max(len(x.id) for x in labs), max(len(x.title) for x in labs)
    for lab in labs:
        print(
            f"{'>' if lab == current else ' '} {lab.number:>2}  {lab.id:<{id_width}}  "
            f"{lab.title:<{title_width}}  {lab.minutes:>3} min  {_status(lab, progress)}"
        )
    passed = sum(progress.of(lab).status == "passed" for lab in labs)
    print(f"\n{passed} of {len(labs)} labs passed.")
    if current:
        print(f"Next: {paint(current.id, 'bold')}. Read {show_path(current.handout)},")
        print(f"edit {show_path(current.answer)}, and run: offlab check {current.id}")


def _status(lab: Lab, progress: Progress) -> str:
    entry = progress.of(lab)
    words = "not checked" if entry.status == "new" else entry.status
    cause = f" [{entry.finding['code']}]" if "code" in entry.finding else ""
    edited = ", edited since" if progress.is_edited(lab) else ""
    return paint(words, _STYLES.get(entry.status, "dim")) + cause + edited


def _describe(lab: Lab, progress: Progress) -> dict[str, object]:
    return {
        "lab": lab.id,
        "number": lab.number,
        "title": lab.title,
        "points": lab.points,
        "minutes": lab.minutes,
        "prerequisites": lab.prerequisites,
        "concepts": lab.concepts,
        "file": str(lab.answer),
        "status": progress.of(lab).status,
        "edited": progress.is_edited(lab),
    }
