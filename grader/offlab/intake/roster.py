"""A list of students: a plain roster, a Canvas gradebook or a Moodle worksheet."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from offlab.errors import OfflabError
from offlab.intake.model import Known
from offlab.intake.people import pair, safe_id, squash
from offlab.intake.tables import Row, Table, has_any, key, read_table

_ID_COLUMNS = {
    "canvas": ("canvas id", "canvas user id"),
    "sis": ("sis user id", "student id", "id", "user id", "id number", "student number", "sid",
            "identifier", "roster identifier"),
    "login": ("github username", "sis login id", "login", "login id", "username", "netid"),
    "email": ("email", "email address"),
}  # fmt: skip
_NAME = ("name", "full name", "student name", "student")
_FIRST, _LAST = ("first name", "given name"), ("last name", "surname", "family name")
_TIME = ("submitted", "submitted at", "submission time")
_GROUP = ("group", "team", "group name", "gruppe", "groupe", "grupo")
_NOT_A_NAME = ("", "status", "statut", "estado", "emailaddress")  # under blind marking
_PARTICIPANT = re.compile(r"([^\d]+?)\s*(\d+)")
_NOT_STUDENTS = {"pointspossible", "manualposting", "studenttest", "teststudent"}


@dataclass
class Entry:
    """One student's row."""

    id: str
    name: str
    lms_ids: list[str]
    row: Row
    group: str


def is_canvas(table: Table) -> bool:
    named = table.column("student", "last name") is not None and table.column("id") is not None
    in_order = table.column("id") == 1 and table.column("section") is not None
    return named and (in_order or table.column("sis login id") is not None)


def _participant_column(table: Table) -> int:
    return table.column("identifier") or 0


def is_moodle(table: Table) -> bool:
    """Its headers are translated, but its rows are "Participant 12" in some language."""
    column = _participant_column(table)
    found = (_PARTICIPANT.fullmatch(row.get(column)) for row in table.rows)
    words = Counter(match[1].casefold() for match in found if match)
    if len(words) != 1 or words.total() < len(table.rows) / 2:
        return False
    (word,) = words
    named = word.startswith(("particip", "teilnehm", "partecip", "deelnem"))
    other_column = key(table.header[column]) in _own_headers() - {"id"}
    is_prefix = word == "student" or (word.isascii() and len(word) < 5)  # as in the id "s1234"
    return named or (len(table.header) >= 7 and not is_prefix and not other_column)


def _own_headers() -> set[str]:
    names = [*_NAME, *_FIRST, *_LAST, *(name for some in _ID_COLUMNS.values() for name in some)]
    return {key(name) for name in names}


def read_people(path: Path) -> Table:
    return read_table(path, has_any(*_own_headers()))


def _id_columns(table: Table) -> dict[str, int | None]:
    columns = {kind: table.column(*names) for kind, names in _ID_COLUMNS.items()}
    if is_canvas(table):
        columns |= {"canvas": table.column("id"), "sis": table.column("sis user id")}
    elif is_moodle(table):
        columns["sis"] = table.column("id number")
        emails = (i for i, cell in enumerate(table.rows[0].cells) if re.fullmatch(r"\S+@\S+", cell))
        columns["email"] = next(emails, columns["email"])
    return columns


def entries(table: Table) -> list[Entry]:
    """The rows that are students."""
    columns, moodle, canvas = _id_columns(table), is_moodle(table), is_canvas(table)
    first, last, group = table.column(*_FIRST), table.column(*_LAST), table.column(*_GROUP)
    full = table.column(*_NAME)
    if moodle and full is None and key("".join(table.header[1:2])) not in _NOT_A_NAME:
        full = 1
    found = []
    for row in table.rows:
        name = " ".join((row.get(full) or f"{row.get(first)} {row.get(last)}").split())
        # A spreadsheet or data frame may turn the id 123 into 123.0.
        ids = {kind: re.sub(r"^(\d+)[.,]0+$", r"\1", row.get(at)) for kind, at in columns.items()}
        if canvas and (not ids["canvas"] or key(name) in _NOT_STUDENTS):
            continue
        own = next(filter(None, ids.values()), name)
        if moodle:
            if not (match := _PARTICIPANT.fullmatch(row.get(_participant_column(table)))):
                continue
            ids["moodle"], name = match[2], name or match[1]
            own = "-".join([*name.split(), match[2]])
        if key(own):
            listed = [f"{kind}:{value}" for kind, value in ids.items() if value]
            listed = listed or [f"name:{own}"]
            found.append(Entry(safe_id(own), name or own, listed, row, row.get(group)))
    return found


def read_roster(path: Path) -> tuple[Table, list[Entry]]:
    table = read_people(path)
    if not _own_headers() & set(map(key, table.header)) and not is_moodle(table):
        if len(table.header) > 1:
            table.require("id")
        table.rows.insert(0, Row(1, table.header))  # a bare list, one student to a line
        table.header = ["student"]
    seen: dict[str, Entry] = {}
    for entry in entries(table):
        earlier = seen.setdefault(entry.id, entry)
        if (earlier.name, earlier.lms_ids) != (entry.name, entry.lms_ids):
            raise OfflabError(
                f"{path}: lines {earlier.row.line} and {entry.row.line} give the id "
                f"{entry.id!r} to different students"
            )
    if not seen:
        raise OfflabError(f"{path} lists no students")
    return table, list(seen.values())


def match_rows(rows: Sequence[Entry], students: Sequence[Known]) -> dict[int, int]:
    """For each row, the student who handed in its work. The rows of a team share one."""
    groups = {squash(row.group) for row in rows} - {""}
    teams = {squash(s.name): j for j, s in enumerate(students) if squash(s.name) in groups}
    matches = {i: teams[squash(r.group)] for i, r in enumerate(rows) if squash(r.group) in teams}
    left = [i for i in range(len(rows)) if i not in matches]
    right = [j for j in range(len(students)) if j not in teams.values()]
    pairs = pair([rows[i] for i in left], [students[j] for j in right])
    return matches | {left[i]: right[j] for i, j in pairs.items()}


def _parse_time(text: str) -> datetime | None:
    """Only forms with one reading: 01/02/2026 has two."""
    with suppress(ValueError):
        return datetime.fromisoformat(text.replace("/", "-"))
    plain = " ".join(re.sub(r"^[A-Za-z]+day\b|,", " ", text).split())
    days = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d.%m.%Y", "%Y-%m-%d")
    for day, time in itertools.product(days, ("%H:%M", "%H:%M:%S", "%I:%M %p")):
        with suppress(ValueError):
            return datetime.strptime(plain, f"{day} {time}")
    return None


def submitted_at(table: Table, entry: Entry, student: Known) -> datetime | None:
    """When the work was handed in, according to the instructor's own file."""
    if (text := entry.row.get(table.column(*_TIME))) not in ("", "-"):
        if when := _parse_time(text):
            return when
        raise OfflabError(
            f"{table.path}: line {entry.row.line}: cannot be sure what time {text!r} is. "
            "Write it like 2026-03-31 23:59 or 2026-03-31T23:59+02:00."
        )
    # A worksheet's times are about its own assignment only, which the participant number names.
    if not any(known.startswith("moodle:") and known in student.lms_ids for known in entry.lms_ids):
        return None
    return _parse_time(entry.row.get(table.column("last modified (submission)")))
