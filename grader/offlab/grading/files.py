"""Versioned JSON files that are either whole or absent, whenever the grader is killed."""

import dataclasses
import functools
import hashlib
import json
import os
import secrets
import types
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

from offlab.errors import OfflabError

FORMAT = 1
PARTIAL_SUFFIX = ".partial"
T = TypeVar("T")


class DamagedFileError(OfflabError):
    """A stored file is not what offlab wrote."""


def digest(*parts: object) -> str:
    """Identifies a list of plain values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=_plain).encode()).hexdigest()


def source_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def write_atomic(path: Path, data: bytes) -> None:
    """Replaces `path` in one step, and leaves it alone if it already holds `data`."""
    partial = path.with_name(f".{secrets.token_hex(8)}{PARTIAL_SUFFIX}")
    try:
        if path.is_file() and path.read_bytes() == data:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise OfflabError(f"cannot write {path}: {error.strerror}") from error


def write_json(path: Path, value: Any) -> None:
    """Stores a dictionary or a dataclass, with the format's version."""
    fields = value if isinstance(value, dict) else _plain(value)
    text = json.dumps({"format": FORMAT, **fields}, indent=1, default=_plain)
    write_atomic(path, f"{text}\n".encode())


def read_json(path: Path) -> dict[str, Any]:
    try:
        data = json.loads(path.read_bytes())
    except OSError as error:
        raise OfflabError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise DamagedFileError(f"{path} is damaged: {error}") from error
    if not isinstance(data, dict) or not isinstance(data.get("format"), int):
        raise DamagedFileError(f"{path} is damaged: it has no format number")
    if data["format"] > FORMAT:
        raise OfflabError(
            f"{path} has format {data['format']}, and this offlab reads up to format {FORMAT}: "
            "upgrade offlab"
        )
    return data


def read_record(path: Path, kind: type[T]) -> T:
    """Reads back a dataclass that `write_json` stored."""
    try:
        return restore(kind, read_json(path))
    except (TypeError, ValueError, AttributeError) as error:
        raise DamagedFileError(f"{path} is damaged: {error}") from error


def restore(kind: type[T], value: Any) -> T:
    return cast(T, _restore(kind, value))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value.isoformat() if isinstance(value, datetime) else os.fspath(value)


_hints = functools.cache(get_type_hints)


def _restore(kind: Any, value: Any) -> Any:
    origin, args = get_origin(kind), get_args(kind)
    if origin is types.UnionType:
        return None if value is None else _restore(args[0], value)
    if origin is list:
        return [_restore(args[0], item) for item in value]
    if origin is dict:
        return {key: _restore(args[1], item) for key, item in value.items()}
    if kind is datetime:
        return datetime.fromisoformat(value)
    if isinstance(kind, type) and dataclasses.is_dataclass(kind):
        hints = _hints(kind)
        return kind(**{k: _restore(hints[k], v) for k, v in value.items() if k in hints})
    return value
