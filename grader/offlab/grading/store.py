"""Typed access to a results folder.

grades.csv
class.json                      the labs, the seed and the course's rules
overrides.json                  what the instructor decided by hand
students/ID/submission.json     who they are and what they handed in
students/ID/LAB.c               each answer as it was graded
students/ID/replaced/           answers that a later download replaced
students/ID/result.json         findings and marks
written.csv                     written answers, to be marked
state/                          tasks and their outcomes; see `tasks`
"""

import functools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from offlab.errors import OfflabError
from offlab.grading import files
from offlab.grading.course import Course
from offlab.grading.course_file import parse_course, suggestion
from offlab.grading.marks import Mark, total
from offlab.intake.model import Student, Unclaimed

MANIFEST = "class.json"


@dataclass
class LabInfo:
    """A lab as it was graded, so that reports need no workspace."""

    id: str
    title: str
    points: float
    """The lab's own. A mark's `max_points` has the course's say in it."""
    skeleton: str
    skeleton_fails_with: str | None = None
    speed_reference: str | None = None
    fingerprint: str = ""
    """Changes with the lab's files and the judge's."""
    reference_sha256: str = ""
    """Of the speed reference. Empty where there is none to race."""


@dataclass
class Manifest:
    seed: int
    labs: list[LabInfo] = field(default_factory=list)
    """In the course's order: the columns of grades.csv."""
    unclaimed: list[Unclaimed] = field(default_factory=list)
    """Uploads that belong to no student, over all downloads."""
    course_text: str = ""
    course_path: str = ""
    criteria_hashes: dict[str, str] = field(default_factory=dict)
    """Of the instructor's test files, by path."""
    workspace: str = ""
    downloads: list[str] = field(default_factory=list)
    """Where submissions came from. Answers must not see them."""
    replaced: list[str] = field(default_factory=list)
    """The earlier answers that the last download replaced, as paths in this folder."""
    use_gpu: bool = False
    sandbox: bool = True


@dataclass
class Decision:
    """A mark given by hand: an override of a lab's mark, or the mark for a written answer."""

    student: str
    lab: str
    points: float
    reason: str
    source_sha256: str = ""
    """Of what the instructor saw, so that a later upload is noticed."""


@dataclass
class Decisions:
    overrides: list[Decision] = field(default_factory=list)
    written: list[Decision] = field(default_factory=list)


@dataclass
class LabResult:
    mark: Mark
    result: dict[str, Any]
    """The judge's JSON, with "source_sha256" and "sandbox". Where it never ran, the status is
    "missing" or "incomplete", there is no "toolchain", and all counts and times are 0."""


@dataclass
class StudentResult:
    student: Student
    """With the answers of all downloads so far. `missing`: they never handed anything in."""
    labs: dict[str, LabResult]
    """An entry for every lab of the manifest, in its order."""

    @property
    def total(self) -> Mark:
        return total([lab.mark for lab in self.labs.values()])


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root.absolute()

    @classmethod
    def open(cls, root: Path) -> "Store":
        if not (root / MANIFEST).is_file():
            raise OfflabError(f"{root} holds no results; `offlab grade --out {root}` makes them")
        return cls(root)

    @functools.cached_property
    def manifest(self) -> Manifest:
        return files.read_record(self.root / MANIFEST, Manifest)

    @property
    def labs(self) -> list[LabInfo]:
        return self.manifest.labs

    @functools.cached_property
    def course(self) -> Course:
        """The rules of the last `offlab grade`."""
        path = self.manifest.course_path
        return parse_course(self.manifest.course_text, Path(path)) if path else Course()

    def save_manifest(self, manifest: Manifest) -> None:
        files.write_json(self.root / MANIFEST, manifest)
        self.manifest = manifest
        self.__dict__.pop("course", None)

    def lab(self, lab_id: str) -> LabInfo:
        for lab in self.labs:
            if lab.id == lab_id.lower():
                return lab
        advice = suggestion(lab_id, (lab.id for lab in self.labs))
        raise OfflabError(f"{self.root} has no lab {lab_id!r}; {advice}")

    def student_dir(self, student_id: str) -> Path:
        return self.root / "students" / student_id

    def source_path(self, student_id: str, lab_id: str) -> Path:
        return self.student_dir(student_id) / f"{lab_id}.c"

    def students(self) -> list[Student]:
        """Sorted by id."""
        paths = (self.root / "students").glob("*/submission.json")
        return sorted((files.read_record(p, Student) for p in paths), key=lambda s: s.id)

    def save_student(self, student: Student) -> None:
        for lab_id, answer in student.answers.items():
            files.write_atomic(self.source_path(student.id, lab_id), answer.text.encode())
        files.write_json(self.student_dir(student.id) / "submission.json", student)

    def keep_replaced(self, student_id: str, lab_id: str, source: str) -> str:
        """Keeps an answer that no longer counts, and says where."""
        name = f"{lab_id}-{files.source_hash(source)[:12]}.c"
        path = self.student_dir(student_id) / "replaced" / name
        files.write_atomic(path, source.encode())
        return str(path.relative_to(self.root))

    def decisions(self) -> Decisions:
        path = self.root / "overrides.json"
        return files.read_record(path, Decisions) if path.exists() else Decisions()

    def save_decisions(self, decisions: Decisions) -> None:
        files.write_json(self.root / "overrides.json", decisions)

    def results(self) -> list[StudentResult]:
        """Everyone's marks, as the last finished run wrote them. Sorted by id."""
        if (self.root / "state" / "unfinished").exists():
            raise OfflabError(f"grading in {self.root} has not finished: run `offlab grade` again")
        return [self.result(student) for student in self.students()]

    def result(self, student: Student) -> StudentResult:
        entries = files.read_json(self.student_dir(student.id) / "result.json")["labs"]
        labs = {e["lab"]: LabResult(files.restore(Mark, e.pop("mark")), e) for e in entries}
        return StudentResult(student, labs)

    def save_result(self, result: StudentResult) -> None:
        student, whole = result.student, result.total
        document = {
            "student": student.id,
            "name": student.name,
            "total": {
                "status": whole.status,
                "points": whole.points if whole.final else None,
                "max_points": whole.max_points,
            },
            "labs": [{**lab.result, "mark": lab.mark} for lab in result.labs.values()],
        }
        files.write_json(self.student_dir(student.id) / "result.json", document)

    def remove_partial_files(self) -> None:
        """Left by a killed grader. Those under state/ may belong to Slurm jobs, and so stay."""
        for folder in ("", "students/*/"):
            for path in self.root.glob(f"{folder}.*{files.PARTIAL_SUFFIX}"):
                path.unlink()

    def set_unfinished(self, unfinished: bool) -> None:
        """While set, students and results may disagree, so nothing is exported."""
        path = self.root / "state" / "unfinished"
        if unfinished:
            files.write_atomic(path, b"")
        else:
            path.unlink(missing_ok=True)


def find_students(students: list[Student], word: str) -> list[Student]:
    """Those whom an instructor may mean by `word`: an id, else a name or an LMS id."""
    wanted = word.strip().casefold()

    def names(student: Student) -> list[str]:
        return [student.id, student.name, *(i.partition(":")[2] for i in student.lms_ids)]

    exact = [s for s in students if s.id == word]
    return exact or [s for s in students if wanted in map(str.casefold, names(s))]


def find_student(students: list[Student], word: str) -> Student:
    found = find_students(students, word)
    if len(found) > 1:
        raise OfflabError(f"{word!r} could be {' or '.join(s.id for s in found)}: give the id")
    if not found:
        advice = suggestion(word, (student.id for student in students))
        raise OfflabError(f"there is no student {word!r}; {advice}")
    return found[0]


def find_decision(decisions: list[Decision], student_id: str, lab_id: str) -> Decision | None:
    return next((d for d in decisions if (d.student, d.lab) == (student_id, lab_id)), None)


def put_decision(decisions: list[Decision], decision: Decision) -> None:
    """Adds it, in place of any earlier one for the same student and lab."""
    if earlier := find_decision(decisions, decision.student, decision.lab):
        decisions.remove(earlier)
    decisions.append(decision)
