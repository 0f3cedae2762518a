"""A site profile: how one cluster wants its jobs asked for."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any

import typer

from offlab.errors import OfflabError, check_format
from offlab.intake.text import decode_text
from offlab.workspace import Workspace

FORMAT = 1
FILE_NAME = "site.toml"

ProfileOption = Annotated[
    str | None,
    typer.Option(metavar="NAME|FILE", help="The cluster's site profile. By default, site.toml."),
]

_NAME = r"[\w.+@:/][\w.+@:/,=-]*"
_SIZE = (r"\d+[KMGT]?B?", 'a size such as "8G"')
# For each key that becomes an sbatch option: the option, the value's form, and that form in words.
# No form admits a space, a quote or a '#', which an #SBATCH line would act on.
_OPTIONS = {
    "partition": ("partition", _NAME, "a partition's name"),
    "account": ("account", _NAME, "an account's name"),
    "qos": ("qos", _NAME, "the name of a QOS"),
    "reservation": ("reservation", _NAME, "a reservation's name"),
    "constraint": ("constraint", r"[\w.:=,&|*()\[\]-]+", 'node features such as "a100|h100"'),
    "gres": ("gres", _NAME, 'a resource such as "gpu:1"'),
    "gpus": ("gpus", _NAME, 'a count such as 1 or "a100:1"'),
    "gpus_per_node": ("gpus-per-node", _NAME, 'a count such as 1 or "a100:1"'),
    "cpus": ("cpus-per-task", r"[1-9]\d*", "a whole number, 1 or more"),
    "memory": ("mem", *_SIZE),
    "memory_per_cpu": ("mem-per-cpu", *_SIZE),
    "time": ("time", r"(\d+-)?\d+(:\d+){0,2}", 'minutes, or a time such as "1:30:00"'),
    "mail": ("mail-user", _NAME, "an address"),
    "mail_type": ("mail-type", r"[A-Za-z][\w,]*", 'events such as "END,FAIL"'),
}
_GPU_KEYS = ("gres", "gpus", "gpus_per_node")
_MEMORY_KEYS = ("memory", "memory_per_cpu")
_COUNTS = ("jobs_at_once", "tasks_per_job", "max_submitted", "poll_seconds")
_KEYS = (*_OPTIONS, *_COUNTS, "modules", "container", "python", "environment", "cpu")
_DEFAULTS = {"cpus": "4", "time": "20"}


@dataclass(frozen=True)
class Profile:
    path: Path | None = None
    resources: dict[str, str] = field(default_factory=lambda: {**_DEFAULTS, "gres": "gpu:1"})
    cpu: dict[str, str] | None = None  # the resources for work that needs no GPU, if they differ
    modules: tuple[str, ...] = ()
    container: tuple[str, ...] = ()  # the words that go before the job's command
    python: str = ""
    environment: dict[str, str] = field(default_factory=dict)
    jobs_at_once: int = 8
    tasks_per_job: int = 8
    max_submitted: int = 200
    poll_seconds: int = 30

    @property
    def asks_for_gpu(self) -> bool:
        return any(self.resources.get(key) for key in _GPU_KEYS)

    @property
    def where(self) -> str:
        """Where a user changes a setting, to follow "in"."""
        return (
            str(self.path)
            if self.path
            else f"a {FILE_NAME} in the course's folder (docs/cluster.md)"
        )

    def options(self, *, gpu: bool) -> list[str]:
        """The arguments for sbatch."""
        chosen = self.resources if gpu else self.cpu or _without(self.resources, _GPU_KEYS)
        if chosen.get("mail"):
            chosen = {"mail_type": "END,FAIL"} | chosen
        return [f"--{_OPTIONS[key][0]}={chosen[key]}" for key in _OPTIONS if chosen.get(key)]


def find_profile(ws: Workspace, name: str | None) -> Profile:
    """The named profile, else $OFFLAB_PROFILE's, else the nearest site.toml, else the defaults."""
    personal = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "offlab"
    name = name or os.environ.get("OFFLAB_PROFILE")
    if not name:
        places = [folder / FILE_NAME for folder in (ws.root, personal, ws.source_dir / "slurm")]
        return next((load_profile(path) for path in places if path.is_file()), Profile())
    folders = [ws.root / "slurm/profiles", personal, ws.source_dir / "slurm/profiles"]
    for path in [Path(name), *(folder / f"{name}.toml" for folder in folders)]:
        if path.is_file():
            return load_profile(path.resolve())
    known = sorted({path.stem for folder in folders for path in folder.glob("*.toml")})
    raise OfflabError(f"there is no profile {name!r}: name a file, or one of: {', '.join(known)}")


def load_profile(path: Path) -> Profile:
    try:
        table = tomllib.loads(decode_text(path.read_bytes())[0])
    except (tomllib.TOMLDecodeError, OfflabError) as error:
        raise OfflabError(f"{path}: {error}") from error
    check_format(table.pop("format", FORMAT), FORMAT, path)
    try:
        return _parse(path, table)
    except ValueError as error:
        raise OfflabError(f"{path}: {error}") from error


def _parse(path: Path, table: dict[str, Any]) -> Profile:
    _refuse_unknown(table, _KEYS)
    resources = _DEFAULTS | _resources(table)
    if not resources.keys() & set(_GPU_KEYS):
        resources["gres"] = "gpu:1"
    cpu = None
    if "cpu" in table:
        own = _table(table, "cpu")
        _refuse_unknown(own, tuple(_OPTIONS))
        replaced = _GPU_KEYS + (_MEMORY_KEYS if own.keys() & set(_MEMORY_KEYS) else ())
        cpu = _without(resources, replaced) | _resources(own)
    counts = {key: _count(key, table[key]) for key in _COUNTS if key in table}
    return Profile(
        path,
        resources,
        cpu,
        # `module` is a shell function that evaluates what a program prints about its arguments.
        _words(table, "modules", _NAME, '["cmake", "python/3.11"]'),
        _words(table, "container", r"(?s).+", '["apptainer", "exec", "--nv", "offlab.sif"]'),
        _text("python", table.get("python", "")),
        _environment(_table(table, "environment")),
        **counts,
    )


def _without(resources: dict[str, str], keys: tuple[str, ...]) -> dict[str, str]:
    return {key: value for key, value in resources.items() if key not in keys}


def _refuse_unknown(table: dict[str, Any], keys: tuple[str, ...]) -> None:
    for key in table:
        if key not in keys:
            close = get_close_matches(key.lower(), keys, n=1, cutoff=0.5)
            advice = f"did you mean `{close[0]}`?" if close else f"the keys: {', '.join(keys)}"
            raise ValueError(f"unknown key {key!r}; {advice}")


def _resources(table: dict[str, Any]) -> dict[str, str]:
    """An empty string leaves the option out."""
    found = {key: str(table[key]) for key in _OPTIONS if key in table}
    for key, value in found.items():
        _, form, expected = _OPTIONS[key]
        plain = not isinstance(table[key], bool | float | list | dict)
        if not (plain and re.fullmatch(f"({form})?", value, re.ASCII | re.IGNORECASE)):
            raise ValueError(f"`{key}` must be {expected}, not {table[key]!r}")
    for group in (_GPU_KEYS, _MEMORY_KEYS):
        if len(given := [key for key in group if found.get(key)]) > 1:
            raise ValueError(f"give only one of `{given[0]}` and `{given[1]}`")
    return found


def _count(key: str, value: Any) -> int:
    if type(value) is not int or value < 1:
        raise ValueError(f"`{key}` must be a whole number, 1 or more")
    return value


def _text(key: str, value: Any) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise ValueError(f"`{key}` must be a string")
    return value


def _table(table: dict[str, Any], key: str) -> dict[str, Any]:
    value = table.get(key, {})
    if not isinstance(value, dict):
        advice = "; for the number of cores, use `cpus`" if key == "cpu" else ""
        raise ValueError(f"`{key}` must be a [{key}] section{advice}")
    return value


def _words(table: dict[str, Any], key: str, form: str, example: str) -> tuple[str, ...]:
    words = table.get(key, [])
    if not isinstance(words, list) or not all(re.fullmatch(form, _text(key, w)) for w in words):
        raise ValueError(f"`{key}` must be a list such as {example}, not {words!r}")
    return tuple(words)


def _environment(table: dict[str, Any]) -> dict[str, str]:
    for name in table:
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            raise ValueError(f"{name!r} in [environment] is not a variable's name")
    return {name: _text(name, value) for name, value in table.items()}
