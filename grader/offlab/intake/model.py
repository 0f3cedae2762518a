"""What intake hands to the grader."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Protocol


class Wanted(Protocol):
    """All that intake needs to know of a lab: its answer file is ``<id>.c``."""

    @property
    def id(self) -> str: ...
    @property
    def skeleton(self) -> Path: ...


class Known(Protocol):
    """A student from an earlier download, whose id must not change."""

    @property
    def id(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def lms_ids(self) -> list[str]: ...


@dataclass
class Answer:
    """One student's file for one lab, ready to compile."""

    text: str
    origin: str
    """Where it was found, such as ``work.zip/labs/Saxpy.C``."""
    upload: str = ""
    """The LMS's own name for the file (Canvas) or folder (Moodle). Feedback goes back under it."""
    late: bool = False
    """The LMS flagged it late."""
    submitted_at: datetime | None = None
    """Set only from a source that students cannot edit. Without a zone, it is the course's."""
    notes: list[str] = field(default_factory=list)
    """What was repaired or decided by a stated rule."""
    doubts: list[str] = field(default_factory=list)
    """What the instructor should look at."""
    untouched: bool = False
    """It is the skeleton, which must not replace real work from an earlier download."""
    first_seen: str = ""
    """Tells one hand-in of a folder or clone from the next, as `upload` does for an LMS."""


@dataclass
class Unclaimed:
    """An upload that was not graded, and why."""

    path: str
    reason: str
    upload: str = ""
    """As in `Answer`, so that a student whose only file was refused still gets feedback."""


@dataclass
class Student:
    id: str
    """The same in every download, and safe as the name of a folder."""
    name: str
    lms_ids: list[str] = field(default_factory=list)
    """``kind:value`` with kind canvas, moodle, anon, team, email, login, sis or name. They add up
    over the weeks, because Moodle numbers its participants afresh for each assignment."""
    answers: dict[str, Answer] = field(default_factory=dict)
    """By lab id. A lab that was not handed in has no entry."""
    written: dict[str, str] = field(default_factory=dict)
    """The text of each answers.md, by lab id; intake puts one that names no lab under ""."""
    unclaimed: list[Unclaimed] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    """Doubts about who this is, or about an upload that could not be read."""
    missing: bool = False
    """On the roster, but not in this download."""


@dataclass
class Intake:
    kind: str
    """folder, git, canvas or moodle."""
    students: list[Student]
    """Sorted by id, the roster's missing students included."""
    unclaimed: list[Unclaimed] = field(default_factory=list)
    """Files that belong to no student."""
