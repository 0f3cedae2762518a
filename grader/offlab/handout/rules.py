"""course.toml for a copy of the course that has only some of its labs."""

import json
import tomllib
from collections.abc import Collection
from datetime import date, time
from pathlib import Path
from typing import Any

from offlab.errors import OfflabError
from offlab.grading.course import Course, load_course
from offlab.workspace import Workspace


def find_course(ws: Workspace, named: Path | None) -> Course:
    """The named course.toml, else the one here, else the workspace's, else the defaults."""
    course = load_course(named or Path.cwd())
    if named and course.path is None:
        raise OfflabError(f"{named} holds no course.toml")
    return course if course.path else load_course(ws.root)


def _lowered(value: Any) -> Any:
    if isinstance(value, dict):
        return {name.lower(): _lowered(item) for name, item in value.items()}
    return [_lowered(item) for item in value] if isinstance(value, list) else value


def rules_for(course: Course, lab_ids: Collection[str]) -> dict[str, Any]:
    """The course's settings, without any that name another lab."""
    rules: dict[str, Any] = {"format": 1, **_lowered(tomllib.loads(course.text))}
    rules["labs"] = list(lab_ids)
    rules["lab"] = {name: own for name, own in rules.get("lab", {}).items() if name in lab_ids}
    extensions = zip(rules.get("extensions", []), course.extensions, strict=True)
    rules["extensions"] = [raw for raw, e in extensions if e.lab is None or e.lab in lab_ids]
    return rules


def public_rules(course: Course, lab_ids: Collection[str]) -> dict[str, Any]:
    """What `check` needs to show the marks that `grade` gives, and nothing private."""
    rules = rules_for(course, lab_ids)
    for private in ("seed", "extensions"):
        rules.pop(private, None)
    for own in rules["lab"].values():
        own.pop("criteria", None)
    return rules


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name} = {_inline(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    if isinstance(value, date | time):
        return value.isoformat()
    return json.dumps(value, ensure_ascii=False)


def to_toml(rules: dict[str, Any]) -> bytes:
    """Enough for settings that have been validated, whose keys are all bare words."""
    lines = [f"{name} = {_inline(value)}" for name, value in rules.items() if name != "lab"]
    for lab_id, own in rules["lab"].items():
        lines += [f"\n[lab.{lab_id}]", *(f"{name} = {_inline(item)}" for name, item in own.items())]
    return "\n".join([*lines, ""]).encode()
