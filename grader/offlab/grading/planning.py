"""The first step: a download goes into the results folder, beside those of earlier weeks."""

import dataclasses
import hashlib
import secrets
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from offlab.errors import OfflabError
from offlab.grading import files, tasks, written
from offlab.grading.course import Course, load_course
from offlab.grading.course_file import suggestion
from offlab.grading.store import MANIFEST, LabInfo, Manifest, Store
from offlab.intake import Answer, Intake, Student, Unclaimed, collect
from offlab.intake.text import decode_source
from offlab.labs import Lab, load_labs, select_labs
from offlab.student.answers import pristine_skeleton
from offlab.workspace import Workspace


@dataclass(frozen=True)
class Request:
    submissions: Path
    out: Path
    labs: tuple[str, ...] = ()
    """Empty: those of the course that anybody handed in."""
    seed: int | None = None
    """None: the course's, else that of the last run, else a new one."""
    use_gpu: bool = False
    sandbox: bool = True
    course: Path | None = None
    roster: Path | None = None


@dataclass
class Remarks:
    """What intake had to say about one download. Reading the download again replaces it."""

    unclaimed: list[Unclaimed] = field(default_factory=list)
    students: dict[str, Student] = field(default_factory=dict)
    """With only their doubts and unclaimed uploads."""


def plan(ws: Workspace, request: Request) -> Store:
    """Reads and checks all the input first, so that a mistake in it changes nothing."""
    store = Store(request.out)
    old = store.manifest if (store.root / MANIFEST).exists() else Manifest(secrets.randbelow(10**9))
    course = _find_course(ws, request.course, store, old)
    _check_lab_names(course, load_labs(ws))
    wanted = select_labs(ws, request.labs or course.labs or None)
    known = store.students()
    intake = collect(request.submissions, wanted, request.roster, known)
    handed_in = {lab_id for student in intake.students for lab_id in student.answers}
    if not handed_in and not (request.labs and intake.students):
        raise OfflabError(_nothing_found(request.submissions, wanted, intake))
    chosen = {lab.id for lab in wanted if request.labs or lab.id in handed_in}
    manifest = Manifest(
        seed=next(seed for seed in (request.seed, course.seed, old.seed) if seed is not None),
        labs=_columns(ws, course, chosen | _earlier_labs(course, known), old),
        course_text=course.text,
        course_path=str(course.path or ""),
        workspace=str(ws.root),
        downloads=sorted({*old.downloads, str(request.submissions.resolve())}),
        use_gpu=request.use_gpu,
        sandbox=request.sandbox,
    )
    manifest.criteria_hashes = _criteria_hashes(course, manifest.labs)
    if old.labs:
        written.take_edits(store)

    store.set_unfinished(True)
    remarks = _keep_remarks(
        store, files.digest(request.submissions.resolve(), sorted(handed_in)), intake
    )
    manifest.unclaimed = _distinct(item for r in remarks for item in r.unclaimed)
    earlier = {student.id: student for student in known}
    _stamp(intake)
    merged = []
    for student in intake.students:
        before = earlier.get(student.id) or Student(student.id, student.name, missing=True)
        if not request.roster:  # a roster's "Lee, Ann" is better than a download's "leeann"
            student.name = before.name
        merged.append(_merge(before, student, remarks, chosen))
        manifest.replaced += _keep_replaced(store, before, merged[-1])
    store.save_manifest(manifest)
    for student in merged:
        store.save_student(student)
    tasks.forget_faults(store)
    store.remove_partial_files()
    return store


def _find_course(ws: Workspace, named: Path | None, store: Store, old: Manifest) -> Course:
    """The named file, else the one of the last run, else the workspace's."""
    if named:
        course = load_course(named)
        if course.path is None:
            raise OfflabError(f"{named} holds no course.toml")
        return course
    if old.course_path:
        path = Path(old.course_path)
        return load_course(path) if path.exists() else store.course
    here = load_course(Path.cwd())
    return here if here.path else load_course(ws.root)


def _check_lab_names(course: Course, labs: list[Lab]) -> None:
    ids = [lab.id for lab in labs]
    for name in (*course.labs, *course.lab_rules, *(e.lab for e in course.extensions if e.lab)):
        if name not in ids:
            raise OfflabError(f"{course.path}: there is no lab {name!r}; {suggestion(name, ids)}")


def _nothing_found(path: Path, labs: list[Lab], intake: Intake) -> str:
    left = [*intake.unclaimed, *(item for s in intake.students for item in s.unclaimed)]
    return (
        f"{path} holds no answer to any lab: expected a folder for each student with files such "
        f"as {labs[0].file_name}, or a zip from Canvas or Moodle"
        + "".join(f"\n  {item.path!r}: {item.reason}" for item in left[:5])
    )


def _earlier_labs(course: Course, known: list[Student]) -> set[str]:
    """A lab that is put back among the course's labs gets its column back."""
    handed_in = {lab_id for student in known for lab_id in student.answers}
    return handed_in.intersection(course.labs or handed_in)


def _columns(ws: Workspace, course: Course, chosen: set[str], old: Manifest) -> list[LabInfo]:
    """This run's labs and the earlier ones that the course still has."""
    judge = _hash_files(p for p in (ws.source_dir / "common").rglob("*") if _is_judge_source(ws, p))
    infos = {lab.id: lab for lab in old.labs if not course.labs or lab.id in course.labs}
    labs = load_labs(ws)
    infos |= {lab.id: _describe(ws, lab, judge) for lab in labs if lab.id in chosen | infos.keys()}
    order = dict.fromkeys([*course.labs, *(lab.id for lab in labs), *infos])
    return [infos[lab_id] for lab_id in order if lab_id in infos]


def _is_judge_source(ws: Workspace, path: Path) -> bool:
    in_tests = "tests" in path.relative_to(ws.source_dir).parts
    return path.suffix in (".c", ".h", ".cmake") and not in_tests


def _hash_files(paths: Iterable[Path]) -> str:
    return files.digest(sorted(hashlib.sha256(path.read_bytes()).hexdigest() for path in paths))


def _describe(ws: Workspace, lab: Lab, judge: str) -> LabInfo:
    parts = [p for p in lab.folder.iterdir() if p.suffix in (".h", ".cmake")]
    parts += [p for name in ("problem.c", "support.c") if (p := lab.folder / name).exists()]
    reference = lab.speed_reference_path
    return LabInfo(
        id=lab.id,
        title=lab.title,
        points=lab.points,
        skeleton=decode_source(pristine_skeleton(ws, lab) or lab.skeleton.read_bytes()).text,
        skeleton_fails_with=lab.skeleton_fails_with,
        speed_reference=lab.speed_reference,
        fingerprint=files.digest(judge, _hash_files(parts)),
        reference_sha256=_hash_files([reference]) if reference else "",
    )


def _criteria_hashes(course: Course, labs: list[LabInfo]) -> dict[str, str]:
    """A test file's version takes in the Python files beside it, which it may import."""
    hashes = {}
    for criterion in (c for lab in labs for c in course.rules(lab.id).criteria):
        path = criterion.tests
        if not path.is_file():
            raise OfflabError(f"{course.path}: the tests {path} do not exist")
        hashes[str(path)] = files.digest(path.name, _hash_files(path.parent.glob("*.py")))
    return hashes


def _keep_remarks(store: Store, download: str, intake: Intake) -> list[Remarks]:
    """Saves this download's remarks, and returns those of all downloads."""
    students = {
        s.id: Student(s.id, s.name, unclaimed=s.unclaimed, doubts=s.doubts)
        for s in intake.students
        if s.unclaimed or s.doubts
    }
    folder = store.root / "state" / "downloads"
    files.write_json(folder / f"{download[:24]}.json", Remarks(intake.unclaimed, students))
    return [files.read_record(path, Remarks) for path in sorted(folder.glob("*.json"))]


def _distinct(items: Iterable[Unclaimed]) -> list[Unclaimed]:
    return list({item.path: item for item in items}.values())


def _stamp(intake: Intake) -> None:
    """A clone is handed in anew when its work changes, or when the class has begun another lab."""
    begun = {i for s in intake.students for i, answer in s.answers.items() if not answer.untouched}
    for student in intake.students:
        stamp = files.digest(sorted(begun), [answer.text for answer in student.answers.values()])
        for answer in student.answers.values():
            answer.first_seen = "" if answer.upload else stamp


def _keep_replaced(store: Store, old: Student, new: Student) -> list[str]:
    return [
        store.keep_replaced(old.id, lab_id, answer.text)
        for lab_id, answer in old.answers.items()
        if not answer.untouched and answer.text != new.answers[lab_id].text
    ]


def _written(old: Student, new: Student, labs: set[str]) -> dict[str, str]:
    """An answers.md that names no lab is about this download's labs, not about other weeks'."""
    texts = old.written | new.written
    if general := texts.pop("", ""):
        worked = {lab_id for lab_id, answer in new.answers.items() if not answer.untouched}
        # A whole handout also holds the answers of earlier weeks, unchanged.
        same = {
            i for i in worked & old.answers.keys() if old.answers[i].text == new.answers[i].text
        }
        about = worked - same or (set() if general in texts.values() else worked)
        for lab_id in sorted(labs - new.written.keys()):
            if lab_id in about or lab_id not in texts:
                texts[lab_id] = general
    return texts


def _merge(old: Student, new: Student, remarks: list[Remarks], labs: set[str]) -> Student:
    answers = old.answers | {
        lab_id: _choose(old.answers.get(lab_id), answer) for lab_id, answer in new.answers.items()
    }
    said = [r.students[new.id] for r in remarks if new.id in r.students]
    graded = {answer.origin for answer in answers.values()}
    earlier = [item for s in said for item in s.unclaimed if item.path not in graded]
    return dataclasses.replace(
        new,
        lms_ids=sorted({*old.lms_ids, *new.lms_ids}),
        answers=dict(sorted(answers.items())),
        written=_written(old, new, labs),
        unclaimed=_distinct([*earlier, *new.unclaimed]),
        doubts=list(dict.fromkeys(doubt for s in said for doubt in s.doubts)),
        missing=old.missing and new.missing,
    )


def _choose(old: Answer | None, new: Answer) -> Answer:
    """The latest download counts, but handing the same file in again cannot make it late."""
    if old is None:
        return new
    if old.text != new.text:
        # A whole handout, uploaded in a later week, holds the skeletons of the other weeks' labs.
        return old if new.untouched else new
    times = [answer.submitted_at for answer in (old, new) if answer.submitted_at]
    if (old.upload, old.first_seen) == (new.upload, new.first_seen):
        # The same upload: a new time for it is a correction.
        return dataclasses.replace(new, submitted_at=times[-1] if times else None)
    return old if new.late or times else dataclasses.replace(new, first_seen=old.first_seen)
