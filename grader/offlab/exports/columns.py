"""Decide which column of an instructor's gradebook takes which labs."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from unicodedata import normalize

from offlab.errors import OfflabError
from offlab.exports.selection import Selection
from offlab.grading.marks import format_points
from offlab.grading.store import LabInfo
from offlab.intake.roster import Entry, is_canvas
from offlab.intake.tables import Table, key, parse_number

# Canvas ends an assignment's header with its id, and Moodle with the form of its marks.
_CANVAS_ASSIGNMENT = re.compile(r"(.*?)\s*\((\d+)\)", re.DOTALL)
_MOODLE_ASSIGNMENT = re.compile(r"(?:[^:]*:)\s*(.*?)\s*\((?!Percentage|Letter|Feedback)(\D+)\)")
_GRADE = ("grade", "bewertung", "note", "calificación", "valutazione", "nota", "cijfer", "ocena")


@dataclass(frozen=True)
class Column:
    index: int
    labs: list[LabInfo]
    most: str = ""
    """What the gradebook says the assignment is worth, as it is written there."""

    def cell(self, points: float, out_of: float, delimiter: str) -> str:
        if (most := parse_number(self.most)) and out_of:
            points = points * most / out_of
        marks = re.findall("[.,]", self.most)
        comma = marks[-1] == "," if marks else delimiter == ";"
        return format_points(points).replace(".", "," if comma else ".")


def _assignments(table: Table) -> dict[int, re.Match[str]]:
    pattern = _CANVAS_ASSIGNMENT if is_canvas(table) else _MOODLE_ASSIGNMENT
    matches = {
        i: pattern.fullmatch(normalize("NFKC", cell).strip()) for i, cell in enumerate(table.header)
    }
    return {i: match for i, match in matches.items() if match}


def _choices(table: Table, indices: Sequence[int] = ()) -> str:
    return ", ".join(repr(table.header[i]) for i in indices or _assignments(table)) or "none"


def _named(table: Table, title: str) -> int:
    """By its whole header, its title or its id."""
    found = [i for i, cell in enumerate(table.header) if key(cell) == key(title)] or [
        i for i, match in _assignments(table).items() if key(title) in map(key, match.groups())
    ]
    if len(found) != 1:
        raise OfflabError(
            f"{table.path}: {len(found) or 'no'} columns are called {title!r}. "
            f"Its assignments: {_choices(table, found)}"
        )
    return found[0]


def _asked_for(table: Table, selection: Selection, request: str) -> Column:
    labs = {lab.id: lab for lab in selection.labs}
    title, _, listed = request.rpartition("=")
    if not title or table.column(request) is not None:
        return Column(_named(table, request), selection.labs)
    ids = dict.fromkeys(name.strip().lower() for name in listed.split(","))
    if unknown := [name for name in ids if name not in labs]:
        raise OfflabError(f"--column: {unknown[0]!r} is not one of the labs: {', '.join(labs)}")
    return Column(_named(table, title), [labs[name] for name in ids])


def _by_title(table: Table, selection: Selection) -> list[Column]:
    titles = {i: match[1] for i, match in _assignments(table).items()}
    columns: dict[int, list[LabInfo]] = {}
    answers = (item for result in selection.results for item in result.student.answers.items())
    # A clone holds the skeletons of labs that are not due yet, and they must not go out as zeros.
    begun = {lab_id for lab_id, answer in answers if not answer.untouched}
    for lab in (lab for lab in selection.labs if selection.chosen or lab.id in begun):
        word = re.compile(rf"(?<![a-z])({re.escape(lab.id)}|{re.escape(lab.title)})(?![a-z])", re.I)
        exact = [i for i, title in titles.items() if key(title) in (key(lab.id), key(lab.title))]
        found = exact or [i for i, title in titles.items() if word.search(title)]
        if len(found) > 1:
            raise OfflabError(
                f"{table.path}: {lab.id} could go in {_choices(table, found)}. "
                f"Choose with --column 'TITLE={lab.id}'."
            )
        for index in found:
            columns.setdefault(index, []).append(lab)
    if not columns:
        raise OfflabError(
            f"{table.path}: no assignment is named after a lab that was done. Its assignments: "
            f"{_choices(table)}. Choose with --column 'TITLE={selection.labs[0].id}'."
        )
    return [Column(index, labs) for index, labs in columns.items()]


def gradebook_columns(table: Table, selection: Selection, requests: Sequence[str]) -> list[Column]:
    """For a whole course's gradebook, which has a column for each assignment."""
    columns = [_asked_for(table, selection, r) for r in requests] or _by_title(table, selection)
    if len({column.index for column in columns}) < len(columns):
        raise OfflabError("--column names one column twice; write TITLE=LAB,LAB for a sum")
    if stray := [
        c.index for c in columns if is_canvas(table) and c.index not in _assignments(table)
    ]:
        raise OfflabError(f"{table.path}: {_choices(table, stray)} is not an assignment")
    rows = (row for row in table.rows if "pointspossible" in map(key, row.cells[:2]))
    possible = next(rows, None)
    return [replace(c, most=possible.get(c.index)) if possible else c for c in columns]


def _maximum_column(table: Table, rows: list[Entry]) -> int | None:
    """In any language it is the last column with one positive number in every row."""
    if (named := table.column("maximum grade")) is not None:
        return named
    for index in reversed(range(3, len(table.header))):
        values = {entry.row.get(index) for entry in rows}
        if len(values) == 1 and (parse_number(values.pop()) or 0) > 0:
            return index
    return None


def _labs_of_worksheet(rows: list[Entry], selection: Selection) -> list[LabInfo]:
    """A worksheet is for one assignment: the labs mostly handed in under its numbers."""
    numbers = {i.removeprefix("moodle:") for entry in rows for i in entry.lms_ids}
    votes: Counter[str] = Counter()
    for result in selection.results:
        for lab_id, answer in result.student.answers.items():
            number = re.search(r"_(\d+)_assignsubmission_", answer.upload)
            if number and not answer.untouched:
                votes[lab_id] += 1 if number[1] in numbers else -1
    if labs := [lab for lab in selection.labs if votes[lab.id] > 0]:
        return labs
    if len(selection.labs) > 1 and votes:
        raise OfflabError("cannot tell which labs this worksheet is for: name them with --labs")
    return selection.labs


def worksheet_column(
    table: Table, rows: list[Entry], selection: Selection, requests: Sequence[str]
) -> Column:
    """For Moodle's worksheet of one assignment, whose headers are translated."""
    if table.column("scale") is not None:
        raise OfflabError(f"{table.path}: this assignment is marked on a scale; give it points")
    if len(requests) > 1:
        raise OfflabError("a Moodle worksheet has one column of marks: give --column once")
    maximum = _maximum_column(table, rows)
    worth = {parse_number(entry.row.get(maximum)) for entry in rows}
    if maximum is not None and (len(worth) > 1 or None in worth):
        raise OfflabError(f"{table.path}: {table.header[maximum]!r} must be one number throughout")
    most = rows[0].row.get(maximum)
    if requests:
        column = _asked_for(table, selection, requests[0])
        if "=" in requests[0]:
            return replace(column, most=most)
    index = column.index if requests else table.column(*_GRADE)
    if index is None and maximum:
        index = maximum - 1
    if index is None:
        raise OfflabError(f"{table.path}: cannot find the column of marks; name it with --column")
    labs = selection.labs if selection.chosen else _labs_of_worksheet(rows, selection)
    return Column(index, labs, most)
