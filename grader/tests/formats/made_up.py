"""Results folders with real marks for made-up verdicts, so that no compiler is needed."""

from offlab.grading import marks
from offlab.grading.course import Course
from offlab.grading.store import LabInfo, LabResult, Manifest, Store, StudentResult
from offlab.intake import Answer, Student

SAXPY = LabInfo("saxpy", "SAXPY", 10, "void saxpy(void) {}\n")
MATMUL = LabInfo("matmul", "Matrix product", 20, "void matmul(void) {}\n", None, "tuned.c")
SOURCE = '#include "saxpy.h"\n\nvoid saxpy(void) {\n  y[i] += a * x[i];\n}\n'

PASSED = {"passed": True, "status": "passed", "device": {"kind": "cpu"}}
ON_GPU = {**PASSED, "device": {"kind": "gpu", "name": "test"}, "versus": {"ratio": 1}}
FAULT = {"status": "incomplete", "reason": "disk full"}


def failed(code="race", message="two threads write y", **more):
    finding = {"code": code, "severity": "error", "file": "saxpy.c", "line": 4, "message": message}
    return {"status": "failed", "findings": [finding], "result_right": True, **more}


def graded(student_id, name, lms_ids=(), upload="", source=SOURCE, **verdicts):
    """`verdicts` are the judge's, by lab. `upload` may hold {lab}."""
    student, labs = Student(student_id, name, list(lms_ids)), {}
    for lab in (SAXPY, MATMUL):
        result = {"lab": lab.id, "passed": False, "seed": 1, "findings": []}
        if lab.id in verdicts:
            student.answers[lab.id] = Answer(source, f"{lab.id}.c", upload.format(lab=lab.id))
            result |= verdicts[lab.id]
            mark = marks.score(lab, result, Course())
        else:
            mark = marks.nothing(lab, Course(), marks.MISSING, "nothing was handed in")
        labs[lab.id] = LabResult(mark, result)
    return StudentResult(student, labs)


def save(folder, results):
    store = Store(folder)
    store.save_manifest(Manifest(1, [SAXPY, MATMUL]))
    for result in results:
        store.save_student(result.student)
        store.save_result(result)
    return folder
