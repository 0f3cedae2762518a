"""Read a download of a class's work."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from offlab.intake.model import Answer, Intake, Known, Student, Wanted
from offlab.intake.text import decode_source


def collect(
    path: Path, labs: Sequence[Wanted], roster: Path | None = None, known: Iterable[Known] = ()
) -> Intake:
    """Find each student's answers. ``known`` are the students already in the results folder."""
    students = []
    for folder in sorted(p for p in path.iterdir() if p.is_dir()):
        student = Student(folder.name, folder.name)
        for lab in labs:
            for file in sorted(folder.rglob(f"{lab.id}.c"))[:1]:
                source = decode_source(file.read_bytes())
                origin = str(file.relative_to(folder))
                student.answers[lab.id] = Answer(source.text, origin, notes=list(source.notes))
        students.append(student)
    return Intake("folder", students)
