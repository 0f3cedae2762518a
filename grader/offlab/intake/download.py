"""Read a download of a class's work."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from offlab.errors import OfflabError
from offlab.intake import files
from offlab.intake.files import Budget, File, UnreadableError
from offlab.intake.model import Intake, Known, Student, Unclaimed, Wanted
from offlab.intake.owners import Owner, Upload, lms_owner, owner_of
from offlab.intake.people import ids_of, pair, squash
from offlab.intake.pick import Paths, given_files, pick
from offlab.intake.roster import match_rows, read_roster, submitted_at
from offlab.intake.text import decode_source, printable


def collect(
    path: Path, labs: Sequence[Wanted], roster: Path | None = None, known: Iterable[Known] = ()
) -> Intake:
    """Find each student's answers. ``known`` are the students already in the results folder."""
    skeletons = read_skeletons(labs)
    with ExitStack() as stack:
        listing = _unwrap(_list_download(path, stack), list(skeletons), in_archive=path.is_file())
        intake = _sort_out(path, listing, skeletons, given_files(labs))
    if not intake.students:
        seen = "".join(f"\n  {printable(u.path)}: {u.reason}" for u in intake.unclaimed[:5])
        raise OfflabError(
            f"{path} holds no student's work. Give a folder with a folder for each student, "
            f"or a zip as Canvas or Moodle made it.{seen}"
        )
    if roster:
        _apply_roster(intake.students, roster)
    _settle_ids(intake.students, list(known))
    intake.students.sort(key=lambda student: student.id)
    return intake


def read_skeletons(labs: Sequence[Wanted]) -> dict[str, str]:
    return {lab.id: decode_source(lab.skeleton.read_bytes()).text for lab in labs}


def _list_download(path: Path, stack: ExitStack) -> list[File]:
    budget = Budget(files.MAX_DOWNLOAD_TAR_BYTES, files.MAX_DOWNLOAD_FILES)
    try:
        if path.is_dir():
            listing = list(itertools.islice(files.list_folder(path), budget.max_files + 1))
            budget.spend(files=len(listing))
        else:
            listing = files.list_archive(stack.enter_context(path.open("rb")), budget)
    except OSError as error:
        raise OfflabError(printable(f"cannot read {error.filename}: {error.strerror}")) from error
    except UnreadableError as error:
        raise OfflabError(f"cannot use {path}: {error}") from error
    return [replace(file, source=path) for file in listing]


def _unwrap(listing: list[File], lab_ids: list[str], in_archive: bool) -> list[File]:
    """Take off the one folder that zipping or unzipping a download puts around everything."""
    while len({file.parts[0] for file in listing}) == 1 and not lms_owner(listing[0]):
        inner = [replace(f, parts=f.parts[1:]) for f in listing if f.parts[1:] not in ((), ("",))]
        tops = {file.parts[0].lower() for file in inner}
        own_parts = (rf"(labs|\.git|src|[\d_ -]*{lab}(\W.*)?)" for lab in lab_ids)
        is_one_student = len(tops) < 2 or any(
            re.fullmatch(own, top) for own in own_parts for top in tops
        )
        if not any(map(lms_owner, inner)) and (is_one_student or not in_archive):
            break
        listing = inner
    return listing


def _is_another_download(file: File) -> bool:
    """An LMS zip that lies in a folder of students is not one student's work."""
    if len(file.parts) > 1 or not file.name.lower().endswith(".zip") or not file.opener:
        return False
    try:
        with file.open() as stream:
            inside = files.list_archive(stream, Budget())
    except UnreadableError:
        return False
    return bool(inside) and all(map(lms_owner, inside))


def _sort_out(path: Path, listing: list[File], skeletons: dict[str, str], given: Paths) -> Intake:
    if any(file.parts[:1] + file.parts[2:] == ("labs", "lab.toml") for file in listing):
        raise OfflabError(
            f"{path} is one copy of the course. Give the folder that holds a copy for each student."
        )
    intake, lab_ids = Intake("folder", []), list(skeletons)
    uploads: dict[tuple[str, str], tuple[Owner, list[Upload]]] = {}
    for file in listing:
        found = owner_of(file, lab_ids)
        if found is None:
            intake.unclaimed.append(Unclaimed(file.path, file.problem or "it names no student"))
        elif found[0].kind == "folder" and _is_another_download(file):
            intake.unclaimed.append(Unclaimed(file.path, "a whole download: grade it by itself"))
        else:
            owner, upload = found
            uploads.setdefault((owner.kind, owner.key), (owner, []))[1].append(upload)
    kinds: Counter[str] = Counter()
    for _, (owner, own) in sorted(uploads.items()):
        student = Student(owner.id, owner.name, [] if owner.kind == "folder" else [owner.key])
        pick(student, own, skeletons, given)
        intake.students.append(student)
        is_clone = owner.kind == "folder" and any(u.file.parts[0] == ".git" for u in own)
        kinds["git" if is_clone else owner.kind] += 1
    if len(intake.students) == 1 and not intake.students[0].lms_ids:
        _doubt_if_a_class(path, intake.students[0], listing, lab_ids)
    intake.kind = max(kinds, key=kinds.__getitem__, default="folder")
    return intake


def _doubt_if_a_class(path: Path, student: Student, listing: list[File], labs: list[str]) -> None:
    """A folder of students inside another folder looks like one student with many versions."""
    for lab in labs:
        folders = {f.parts[1] for f in listing if f.parts[2:] and f.name.lower() == f"{lab}.c"}
        if len(folders) > 1:
            student.doubts.append(
                f"the only student, with a {lab}.c in {len(folders)} folders; "
                f"if each is a student's, grade {path / student.name} into a new --out"
            )
            return


def _apply_roster(students: list[Student], roster: Path) -> None:
    table, rows = read_roster(roster)
    matches = match_rows(rows, students)
    members = Counter(matches.values())
    for j, student in enumerate(students):
        if j not in members:
            student.doubts.append("not on the roster, or not told apart from a namesake on it")
    for i, row in enumerate(rows):
        if i not in matches:
            students.append(Student(row.id, row.name, row.lms_ids, missing=True))
            continue
        student = students[matches[i]]
        if row.group and squash(row.group) == squash(student.name):
            continue
        when = submitted_at(table, row, student)
        for answer in student.answers.values():
            answer.submitted_at = when
        student.lms_ids = sorted({*student.lms_ids, *row.lms_ids})
        if row.name != row.id:
            student.name = row.name


def _settle_ids(students: list[Student], known: list[Known]) -> None:
    """Give returning students their old ids, and everyone else one that nobody has."""
    pairs = pair(students, known)
    absent = {squash(old.name) for j, old in enumerate(known) if j not in set(pairs.values())}
    taken = {old.id for old in known}
    for i, student in enumerate(students):
        if i in pairs:
            student.id = known[pairs[i]].id
            continue
        if squash(student.name) in absent and not ids_of(student, "canvas", "email"):
            student.doubts.append(
                "an earlier download has someone of this name, who may be the same person; "
                "a roster with email addresses tells them apart"
            )
        spellings = itertools.chain([student.id], (f"{student.id}-{n}" for n in itertools.count(2)))
        student.id = next(spelling for spelling in spellings if spelling not in taken)
        taken.add(student.id)
