"""Fill in the instructor's own export from Canvas or Moodle, and change nothing else in it."""

import html
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from offlab.errors import OfflabError
from offlab.exports.columns import Column, gradebook_columns, worksheet_column
from offlab.exports.selection import Export, Selection, about, sum_of
from offlab.grading.marks import MISSING, errors, format_points
from offlab.grading.store import StudentResult
from offlab.intake.roster import Entry, entries, is_canvas, is_moodle, match_rows, read_people
from offlab.intake.tables import Table, format_table, parse_number, unguard
from offlab.reports.text import standing

_OUTCOMES = {
    "open": "Not final, so left as it was",
    "excused": "Excused, so left as it was",
    "replaced": "Replaces a different mark",
    "doubted": "No answer was found, so it counts 0, but see the report's doubts",
}


def _read(path: Path) -> tuple[Table, list[Entry]]:
    table = read_people(path)
    if not (rows := entries(table)):
        raise OfflabError(f"{path} lists no students, or has no column that tells who they are")
    return table, rows


def _comment(result: StudentResult, column: Column) -> str:
    """Moodle takes this cell as HTML."""
    lines = []
    for lab in column.labs:
        graded = result.labs[lab.id]
        reasons = [f.get("message") or f["code"] for f in errors(graded.result)[:1]]
        lines.append(
            ". ".join([f"{lab.id}: {standing(graded.mark)}", *reasons, *graded.mark.notes])
        )
    return "<br>".join(map(html.escape, lines))


def _fill_cell(table: Table, entry: Entry, result: StudentResult, column: Column) -> list[str]:
    """Returns keys of _OUTCOMES."""
    mark, old = sum_of(result, column.labs), entry.row.get(column.index)
    if old.casefold() in ("ex", "excused"):
        return ["excused"]
    if not mark.final:
        return ["open"]
    new = column.cell(mark.points, mark.max_points, table.dialect.delimiter)
    entry.row.cells[column.index] = new
    comments = table.column("feedback comments")
    if comments is not None and not entry.row.get(comments):
        entry.row.cells[comments] = _comment(result, column)
    outcomes = (
        ["replaced"] if old not in ("", "-") and parse_number(old) != parse_number(new) else []
    )
    lacking = any(result.labs[lab.id].mark.status == MISSING for lab in column.labs)
    return outcomes + ["doubted"] * (lacking and bool(result.student.doubts))


def _fill_column(
    table: Table, found: list[tuple[Entry, StudentResult]], column: Column
) -> list[str]:
    names: dict[str, list[str]] = {outcome: [] for outcome in _OUTCOMES}
    for entry, result in found:
        for outcome in _fill_cell(table, entry, result, column):
            names[outcome].append(entry.name)
    filled = len(found) - len(names["open"]) - len(names["excused"])
    labs = " + ".join(lab.id for lab in column.labs)
    summary = f"{table.header[column.index]}: {filled} of {len(found)} marks filled in from {labs}"
    ours, theirs = sum_of(found[0][1], column.labs).max_points, parse_number(column.most)
    if column.most and theirs is None:
        header = table.header[column.index]
        raise OfflabError(f"{table.path}: {header!r} is worth {column.most!r}, which is no number")
    if not theirs:
        summary += f", out of {format_points(ours)}: the file does not say what it is worth"
    elif theirs != ours:
        summary += f", scaled from {format_points(ours)} to {format_points(theirs)} points"
    return [
        summary,
        *(f"  {line}" for o, who in names.items() for line in about(_OUTCOMES[o], who)),
    ]


def _fill(table: Table, rows: list[Entry], selection: Selection, columns: list[Column]) -> Export:
    results = selection.results
    matches = match_rows(rows, [result.student for result in results])
    if not matches:
        raise OfflabError(
            f"{table.path}: no row matches a graded student by id, login, email or name. "
            "Check that it is this class's, or grade with --roster so that their ids are known."
        )
    found = [(rows[i], results[j]) for i, j in sorted(matches.items())]
    remarks = [line for column in columns for line in _fill_column(table, found, column)]
    placed, matched = {lab.id for column in columns for lab in column.labs}, set(matches.values())
    absent = [r.student for j, r in enumerate(results) if j not in matched]
    remarks += about(
        "Labs that are not in this file", [lab.id for lab in selection.labs if lab.id not in placed]
    )
    remarks += about(
        "In the gradebook but not in the results, so left as it was",
        [entry.name for i, entry in enumerate(rows) if i not in matches],
    )
    remarks += about(
        "Graded, but not found in the gradebook",
        [s.name for s in absent if placed & set(s.answers)],
    )
    dialect = table.dialect
    if not dialect.encoding.startswith("utf-8"):
        dialect = replace(dialect, encoding="utf-8")
        remarks.append("Saved as UTF-8, which is what the import expects")
    lines = [table.header, *(row.cells for row in table.rows)]
    return Export(format_table(([*map(unguard, line)] for line in lines), dialect), remarks)


def to_canvas(selection: Selection, gradebook: Path, requests: Sequence[str]) -> Export:
    table, rows = _read(gradebook)
    # Canvas reads these columns by their position.
    if not is_canvas(table) or table.column("student", "last name") != 0:
        raise OfflabError(
            f"{gradebook} is not a Canvas gradebook, whose header starts with Student, ID and has "
            f"Section. This one starts with {', '.join(map(repr, table.header[:4]))}."
        )
    if table.dialect.delimiter not in ",;":  # Canvas reads no other
        table.dialect = replace(table.dialect, delimiter=",")
    return _fill(table, rows, selection, gradebook_columns(table, selection, requests))


def to_moodle(selection: Selection, gradebook: Path, requests: Sequence[str]) -> Export:
    table, rows = _read(gradebook)
    if is_moodle(table):
        columns = [worksheet_column(table, rows, selection, requests)]
    elif table.column("email address", "id number", "username") is not None:
        columns = gradebook_columns(table, selection, requests)
    else:
        raise OfflabError(
            f"{gradebook} is neither a Moodle grading worksheet, whose rows start like "
            "'Participant 12', nor a Moodle gradebook with an 'Email address' column"
        )
    export = _fill(table, rows, selection, columns)
    if table.dialect.delimiter != ",":
        export.remarks.append(
            f"Choose the separator {table.dialect.delimiter!r} when you upload it"
        )
    return export
