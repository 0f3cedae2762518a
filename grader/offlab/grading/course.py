"""A course's rules for marking. Every rule has a default, so no course.toml is needed."""

from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path

FILE_NAME = "course.toml"

# The share of the points for "correct" that an answer keeps despite an error. docs/marks.md
# publishes this table. A code that is not listed keeps nothing.
DEFAULT_FINDINGS = {
    "build-error": 0.0,
    "crash": 0.0,
    "timeout": 0.0,
    "wrong-result": 0.0,
    "not-offloaded": 0.0,
    "host-compute": 0.0,
    "forbidden": 0.0,
    "unmapped-access": 0.25,
    "out-of-section": 0.25,
    "uninitialized-read": 0.25,
    "stale-read": 0.25,
    "result-lost": 0.25,
    "race": 0.25,
    "missing-wait": 0.25,
    "not-parallel": 0.5,
    "leaked-mapping": 1.0,
    "excess-transfer": 1.0,
}


@dataclass(frozen=True)
class Weights:
    """How a lab's points divide. `speed` counts only in labs that are marked for speed."""

    correct: float = 60
    transfers: float = 15
    speed: float = 25


@dataclass(frozen=True)
class Band:
    """An answer at least `ratio` times as fast as the reference earns `share` of "speed"."""

    ratio: float
    share: float


DEFAULT_BANDS = (Band(0.6, 1.0), Band(0.3, 0.7), Band(0.1, 0.4))


@dataclass(frozen=True)
class LatePolicy:
    percent_per_day: float = 10
    max_percent: float = 100
    grace_minutes: float = 0


@dataclass(frozen=True)
class Limits:
    """What one compile or one run of an answer may use."""

    timeout: float = 10.0
    """Seconds for one call of the answer."""
    memory_mb: int = 768
    gpu_memory_mb: int = 16384
    """Host memory in a GPU run, whose arrays are far larger."""
    processes: int = 64
    threads: int = 4096
    disk_mb: int = 256


@dataclass(frozen=True)
class TestCriterion:
    """Points shared equally among the tests of an instructor's pytest file."""

    __test__ = False
    name: str
    tests: Path
    points: float


@dataclass(frozen=True)
class LabRules:
    points: float | None = None
    """None: the lab's own."""
    deadline: datetime | None = None
    weights: Weights | None = None
    bands: tuple[Band, ...] | None = None
    written: float = 0
    """Points for answers.md, on top of `points`."""
    criteria: tuple[TestCriterion, ...] = ()
    """On top of `points`, too."""


@dataclass(frozen=True)
class Extension:
    student: str
    lab: str | None = None
    """None: every lab."""
    days: float = 0
    until: datetime | None = None


@dataclass(frozen=True)
class Course:
    title: str = ""
    labs: tuple[str, ...] = ()
    """Empty: all of them."""
    seed: int | None = None
    timezone: tzinfo | None = None
    """Of times that name none. None: this machine's."""
    weights: Weights = Weights()
    findings: dict[str, float] = field(default_factory=dict)
    """Only the rows that differ from `DEFAULT_FINDINGS`."""
    bands: tuple[Band, ...] = DEFAULT_BANDS
    """Fastest first."""
    late: LatePolicy = LatePolicy()
    limits: Limits = Limits()
    lab_rules: dict[str, LabRules] = field(default_factory=dict)
    extensions: tuple[Extension, ...] = ()
    path: Path | None = None
    text: str = ""

    def rules(self, lab_id: str) -> LabRules:
        return self.lab_rules.get(lab_id, LabRules())

    def bands_for(self, lab_id: str) -> tuple[Band, ...]:
        return self.rules(lab_id).bands or self.bands


def load_course(path: Path | None = None) -> Course:
    """Reads a course.toml, or the one in a folder. No path, or a folder with none: the defaults."""
    from offlab.grading.course_file import read_course

    if path is not None and path.is_dir():
        path = next((p for p in sorted(path.iterdir()) if p.name.lower() == FILE_NAME), None)
    return Course() if path is None else read_course(path)
