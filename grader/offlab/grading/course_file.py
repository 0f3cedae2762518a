"""Reads course.toml as editors really save it, and refuses what it does not understand."""

import dataclasses
import difflib
import math
import re
import tomllib
from collections.abc import Iterable
from datetime import date, datetime, time, tzinfo
from pathlib import Path
from typing import Any, NoReturn, TypeVar
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from offlab.errors import OfflabError
from offlab.grading.course import (
    DEFAULT_BANDS,
    DEFAULT_FINDINGS,
    Band,
    Course,
    Extension,
    LabRules,
    LatePolicy,
    Limits,
    TestCriterion,
    Weights,
)
from offlab.intake.text import decode_text

FORMAT = 1
MAX_BYTES = 1 << 20
MAX_SEED = 2**63 - 1
LARGEST = 1e6
BUILT_IN_CRITERIA = ("correct", "transfers", "speed", "written")
Numbers = TypeVar("Numbers", Weights, LatePolicy, Limits)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about a `word` that is not among `known`."""
    names = list(known)
    close = difflib.get_close_matches(word, names, n=1)
    if close:
        return f"did you mean {close[0]}?"
    return f"known: {', '.join(names[:25])}{', ...' if len(names) > 25 else ''}"


class Table:
    """One TOML table, with keys in any letter case, that knows its name for messages."""

    def __init__(self, value: object, name: str, known: Iterable[str] | None = None) -> None:
        self.name = name
        if not isinstance(value, dict):
            raise ValueError(f"{name} must be a table, such as [{name}]")
        self.values: dict[str, Any] = {key.lower(): item for key, item in value.items()}
        if len(self.values) < len(value):
            raise ValueError(f"{name or 'the file'} has two keys that differ only in letter case")
        allowed = list(self.values if known is None else known)
        for key in self.values:
            if key not in allowed:
                self.refuse(key, f"is not a setting; {suggestion(key, allowed)}")

    def path(self, key: str) -> str:
        return f"{self.name}.{key}" if self.name else key

    def refuse(self, key: str, problem: str) -> NoReturn:
        raise ValueError(f"{self.path(key)} {problem}")

    def get(self, key: str, default: object = None) -> Any:
        value = self.values.get(key, default)
        return self.refuse(key, "is missing") if value is None else value

    def table(self, key: str, known: Iterable[str] | None = None) -> "Table":
        return Table(self.get(key, {}), self.path(key), known)

    def tables(self, key: str, known: Iterable[str]) -> list["Table"]:
        items = self.get(key, [])
        if not isinstance(items, list):
            self.refuse(key, f"must be a list of tables, such as [[{self.path(key)}]]")
        return [Table(item, f"{self.path(key)}[{i}]", known) for i, item in enumerate(items, 1)]

    def text(self, key: str, default: str | None = None) -> str:
        value = self.get(key, default)
        return value if isinstance(value, str) else self.refuse(key, "must be text in quotes")

    def number(self, key: str, default: float | None = None, most: float = LARGEST) -> float:
        value = self.get(key, default)
        if type(value) not in (int, float) or not 0 <= value <= most:
            self.refuse(key, f"must be a number from 0 to {most:.0f}, not {value!r}")
        return float(value)

    def moment(self, key: str) -> datetime | None:
        """A date alone means the end of that day."""
        value = self.values.get(key)
        try:
            if isinstance(value, str):
                text = value.strip()
                value = (datetime if len(text) > len("2027-01-31") else date).fromisoformat(text)
            if value is None or isinstance(value, datetime):
                return value
            return datetime.combine(value, time(23, 59, 59))
        except (ValueError, TypeError):
            self.refuse(key, f"must be a date such as 2027-01-31 23:59:00, not {value!r}")


def read_course(path: Path) -> Course:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise OfflabError("it is larger than 1 MiB")
        text = _plain(decode_text(data)[0])
    except OSError as error:
        raise OfflabError(f"cannot read {path}: {error.strerror}") from error
    except OfflabError as error:
        raise OfflabError(f"{path}: {error}") from error
    return parse_course(text, path.resolve())


def _plain(text: str) -> str:
    """Undoes a word processor's spaces and quotes, but not inside comments and strings."""

    def repair(match: re.Match[str]) -> str:
        if match["quoted"] is not None:
            return f'"{match["quoted"]}"'
        return " " if match[0] == "\xa0" else match[0]

    pieces = r"""#.*|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[“„‘](?P<quoted>[^“”‘’"\n]{0,500})[”“’]|\xa0"""
    return re.sub(pieces, repair, re.sub(r"\r+\n|\r", "\n", text))


def parse_course(text: str, path: Path) -> Course:
    try:
        return dataclasses.replace(_course(tomllib.loads(text), path.parent), path=path, text=text)
    except tomllib.TOMLDecodeError as error:
        raise OfflabError(f"{path} is not valid TOML: {error}{_advice(text, error)}") from error
    except (ValueError, RecursionError) as error:
        raise OfflabError(f"{path}: {error}") from error


def _advice(text: str, error: tomllib.TOMLDecodeError) -> str:
    found = re.search(r"line (\d+)", str(error))
    line = text.split("\n")[int(found[1]) - 1] if found else ""
    if "\\" in line:
        return ". Write paths with / in place of \\"
    if re.search("[\u2018\u2019\u201c\u201d]", line):
        return '. Use straight quotes (") in place of curly ones'
    if re.search(r"=\s*\d+,\d", line):
        return ". Write decimals with a point, such as 0.5"
    if re.search(r"=\s*\d+[-./]\d+[-./]\d+", line):
        return ". Write dates with seconds, such as 2027-01-31 23:59:00"
    return ""


def _course(data: dict[str, Any], folder: Path) -> Course:
    # Before the keys are checked: a newer format may well have keys that this one lacks.
    version = Table(data, "").number("format", FORMAT)
    if version > FORMAT:
        raise ValueError(f"format {version:g} is newer than this offlab reads: upgrade offlab")
    keys = "format title labs seed timezone weights findings speed late limits lab extensions"
    top = Table(data, "", keys.split())
    findings = top.table("findings", DEFAULT_FINDINGS)
    weights = _weights(top, Weights())
    labs = top.table("lab")
    return Course(
        title=top.text("title", ""),
        labs=_lab_ids(top),
        seed=_seed(top),
        timezone=_timezone(top),
        weights=weights,
        findings={code: findings.number(code, most=1) for code in findings.values},
        bands=_bands(top.table("speed", ["bands"])) or DEFAULT_BANDS,
        late=_late(top),
        limits=_limits(top),
        lab_rules={lab: _lab_rules(labs, lab, weights, folder) for lab in labs.values},
        extensions=tuple(
            map(_extension, top.tables("extensions", ["student", "lab", "days", "until"]))
        ),
    )


def _lab_ids(top: Table) -> tuple[str, ...]:
    labs = top.get("labs", [])
    if not isinstance(labs, list) or not all(isinstance(lab, str) for lab in labs):
        top.refuse("labs", 'must be a list such as ["saxpy"]; a lab\'s rules go in [lab.saxpy]')
    return tuple(dict.fromkeys(lab.strip().lower() for lab in labs))


def _seed(top: Table) -> int | None:
    seed = top.values.get("seed")
    if seed is not None and (type(seed) is not int or not 0 <= seed <= MAX_SEED):
        top.refuse("seed", f"must be a whole number from 0 to {MAX_SEED}")
    return seed


def _timezone(top: Table) -> tzinfo | None:
    name = top.text("timezone", "")
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        top.refuse("timezone", f'{name!r} is not known here; use a name such as "Europe/Berlin"')


def _numbers(parent: Table, key: str, defaults: Numbers) -> Numbers:
    values = dataclasses.asdict(defaults)
    table = parent.table(key, values)
    return type(defaults)(**{name: table.number(name, values[name]) for name in values})  # type: ignore[arg-type]


def _weights(parent: Table, defaults: Weights) -> Weights:
    weights = _numbers(parent, "weights", defaults)
    if weights.correct == 0:
        parent.refuse("weights.correct", "must be above 0")
    return weights


def _late(top: Table) -> LatePolicy:
    late = _numbers(top, "late", LatePolicy())
    if late.max_percent > 100:
        top.refuse("late.max_percent", "must be at most 100")
    return late


def _limits(top: Table) -> Limits:
    # Below these, right answers would fail and the students would pay for it.
    least = Limits(0.1, memory_mb=256, gpu_memory_mb=256, processes=16, threads=64, disk_mb=16)
    values = dataclasses.asdict(_numbers(top, "limits", Limits()))
    for name, value in values.items():
        if value < getattr(least, name):
            top.refuse(f"limits.{name}", f"must be at least {getattr(least, name)}")
    return Limits(values.pop("timeout"), **{k: math.ceil(v) for k, v in values.items()})


def _bands(parent: Table) -> tuple[Band, ...] | None:
    rows = parent.tables("bands", ["ratio", "share"])
    bands = [Band(row.number("ratio"), row.number("share", most=1)) for row in rows]
    bands.sort(key=lambda band: (-band.ratio, -band.share))
    if [band.share for band in bands] != sorted((band.share for band in bands), reverse=True):
        parent.refuse("bands", "gives a slower answer a larger share than a faster one")
    return tuple(bands) or None


def _lab_rules(labs: Table, lab_id: str, weights: Weights, folder: Path) -> LabRules:
    lab = labs.table(lab_id, ["points", "deadline", "weights", "bands", "written", "criteria"])
    rows = lab.tables("criteria", ["name", "tests", "points"])
    criteria = tuple(_criterion(row, folder) for row in rows)
    names = [*BUILT_IN_CRITERIA, *(criterion.name for criterion in criteria)]
    if len(set(names)) < len(names):
        lab.refuse("criteria", f"need distinct names, other than {', '.join(BUILT_IN_CRITERIA)}")
    return LabRules(
        points=lab.number("points") if "points" in lab.values else None,
        deadline=lab.moment("deadline"),
        weights=_weights(lab, weights) if "weights" in lab.values else None,
        bands=_bands(lab),
        written=lab.number("written", 0),
        criteria=criteria,
    )


def _criterion(row: Table, folder: Path) -> TestCriterion:
    tests = folder / row.text("tests").replace("\\", "/")
    return TestCriterion(row.text("name", tests.stem), tests, row.number("points"))


def _extension(row: Table) -> Extension:
    if ("days" in row.values) == ("until" in row.values):
        raise ValueError(f"{row.name} needs either days or until")
    return Extension(
        student=str(row.get("student")).strip(),
        lab=row.text("lab", "").strip().lower() or None,
        days=row.number("days", 0, most=3650),
        until=row.moment("until"),
    )
