"""Whose file is this? The naming schemes of Canvas, Moodle and plain folders."""

import re
from dataclasses import dataclass, replace

from offlab.intake.files import ARCHIVE, File
from offlab.intake.people import safe_id

_CANVAS_END = r"_(?:(?P<attachment>\d{1,20})_(?P<file>.+)|(?P<page>text\.html|link\.html))"
_CANVAS = re.compile(r"(?P<name>.+?)(?P<late>_LATE)?_(?P<user>\d+)" + _CANVAS_END, re.DOTALL)
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]+)" + _CANVAS_END, re.DOTALL)
# The default team has no number.
_MOODLE = re.compile(
    r"(?P<name>.*?)(?:_(?P<n>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)


@dataclass(frozen=True)
class Owner:
    kind: str
    key: str
    """Tells students apart within one download."""
    id: str
    name: str


@dataclass(frozen=True)
class Upload:
    file: File
    """With the owner's part of the path taken off."""
    label: str = ""
    """What the LMS calls it."""
    late: bool = False
    order: int = 0
    """Larger for a later upload, where that is known."""


def _canvas(file: File) -> tuple[Owner, Upload] | None:
    if match := _ANONYMOUS.fullmatch(file.name):
        user = match["user"]
        owner = Owner("canvas", f"anon:{user}", f"anon-{user}", f"anon {user}")
    elif match := _CANVAS.fullmatch(file.name):
        owner = Owner("canvas", f"canvas:{match['user']}", match["user"], match["name"])
    else:
        return None
    inner = replace(file, parts=(match["file"] or match["page"],))
    return owner, Upload(inner, file.name, bool(match["late"]), int(match["attachment"] or 0))


def _moodle(file: File) -> tuple[Owner, Upload] | None:
    top = file.parts[0]
    if not (match := _MOODLE.fullmatch(top)):
        return None
    name, number = match["name"], match["n"]
    key = f"moodle:{number}" if number else f"team:{name}"
    owner = Owner("moodle", key, safe_id("-".join([*name.split(), number or "team"])), name)
    flat = match["file"]
    parts = (flat, *file.parts[1:]) if flat else file.parts[1:] or (top,)
    return owner, Upload(replace(file, parts=parts), top.removesuffix(flat or ""))


def lms_owner(file: File) -> tuple[Owner, Upload] | None:
    return _moodle(file) or (_canvas(file) if len(file.parts) == 1 else None)


def owner_of(file: File, lab_ids: list[str]) -> tuple[Owner, Upload] | None:
    """Outside an LMS, a student is a folder NAME, an archive NAME.zip or a file NAME_LAB.c."""
    if found := lms_owner(file):
        return found
    top = file.parts[0]
    if top.startswith(".") or (len(file.parts) == 1 and file.opener is None):
        return None
    if len(file.parts) > 1:
        name, file = top, replace(file, parts=file.parts[1:])
    elif archive := ARCHIVE.search(top):
        name = top[: archive.start()]
    elif loose := re.fullmatch(rf"(.+)[-_ ]({'|'.join(map(re.escape, lab_ids))})\.c", top, re.I):
        name, file = loose[1], replace(file, parts=(f"{loose[2]}.c",))
    else:
        return None
    return Owner("folder", name, safe_id(name), name), Upload(file)
