"""The labs of a course, read from their folders."""

import re
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta
from msgspec.structs import asdict

from offlab.errors import OfflabError, check_format
from offlab.result import Counter
from offlab.schema import Amount, SettingError, Table, Text, Texts, convert
from offlab.workspace import Workspace

FORMAT = 1
FOLDER_NAME = re.compile(r"(\d+)_([a-z][a-z0-9_]*)")
# A handout keeps an untouched skeleton under this name, beside the file that the student edits.
PRISTINE_SKELETON = ".skeleton.c"


class LabFile(Table, frozen=True):
    """The schema of lab.toml."""

    title: Text
    points: Amount
    minutes: Amount = 0
    prerequisites: Texts = ()
    concepts: Texts = ()
    hints: Texts = ()
    skeleton_fails_with: Annotated[str, Meta(description="a finding code")] = ""
    speed_reference: Annotated[str, Meta(description="a file name")] | None = None
    speed_counter: Annotated[Counter, Meta(description='"sectors" or "calls"')] | None = None


@dataclass(frozen=True)
class Lab:
    id: str
    number: int
    folder: Path  # labs/NN_id, with the header, problem.c and the handout
    answer: Path  # the file that the student edits
    solutions: Path | None  # solutions/NN_id, where it exists
    title: str
    points: float
    minutes: int
    prerequisites: tuple[str, ...]
    concepts: tuple[str, ...]
    hints: tuple[str, ...]
    skeleton_fails_with: str
    speed_reference: str | None  # a path in `solutions`; set in labs marked for speed
    speed_counter: Counter | None = None  # what the model's marks compare, in place of time

    @property
    def file_name(self) -> str:
        return f"{self.id}.c"

    @property
    def handout(self) -> Path:
        """The copy beside the answer, so that nobody is sent into the installed course."""
        own = self.answer.with_name("README.md")
        return own if own.exists() else self.folder / "README.md"

    @property
    def skeleton(self) -> Path:
        """The starting point. In a checkout this is the very file that the student edits."""
        pristine = self.folder / PRISTINE_SKELETON
        return pristine if pristine.is_file() else self.folder / self.file_name

    @property
    def solution(self) -> Path | None:
        return self._in_solutions(self.file_name)

    @property
    def tuned(self) -> Path | None:
        return self._in_solutions("tuned.c")

    @property
    def explanation(self) -> Path | None:
        """Why the solution works. A handout has it only where the instructor released it."""
        return self._in_solutions("README.md")

    @property
    def speed_reference_path(self) -> Path | None:
        return self._in_solutions(self.speed_reference) if self.speed_reference else None

    def _in_solutions(self, name: str) -> Path | None:
        if self.solutions and (self.solutions / name).is_file():
            return self.solutions / name
        return None


def load_labs(ws: Workspace) -> list[Lab]:
    """Every lab, in course order. Of two labs with one id, the built-in one counts."""
    labs: dict[str, Lab] = {}
    for labs_dir in ws.labs_dirs:
        for manifest in sorted(labs_dir.glob("*/lab.toml")):
            lab = _load_lab(ws, manifest)
            labs.setdefault(lab.id, lab)
    return sorted(labs.values(), key=lambda lab: (lab.number, lab.id))


def select_labs(ws: Workspace, ids: Iterable[str] | None) -> list[Lab]:
    """The named labs in the order given, or all of them if none is named.

    A name is an id, a number, a lab's folder or a file in it, or several joined by commas.
    """
    labs = load_labs(ws)
    if not labs:
        raise OfflabError(f"there are no labs in {ws.labs_dirs[0]}")
    names = [name.strip() for entry in ids or () for name in entry.split(",")]
    return list(dict.fromkeys(_find(labs, name) for name in names)) if names else labs


def select_lab(ws: Workspace, name: str) -> Lab:
    """Exactly one lab."""
    return _find(select_labs(ws, None), name)


def _find(labs: list[Lab], name: str) -> Lab:
    last = Path(name).name.lower()
    for lab in labs:
        if last in (lab.id, lab.folder.name, str(lab.number), f"{lab.number:02}"):
            return lab
        # Some other saxpy.c must not be mistaken for the lab's own.
        if last == lab.file_name and (
            Path(name).resolve() == lab.answer or (name == last and not Path(name).exists())
        ):
            return lab
    raise OfflabError(f"there is no lab {name!r}. {_suggestion(labs, last)}")


def _suggestion(labs: list[Lab], name: str) -> str:
    from difflib import get_close_matches

    ids = [lab.id for lab in labs]
    if name.endswith(".c"):
        return "To check a file, use: offlab check LAB --file FILE.c"
    if close := get_close_matches(name, ids, n=1):
        return f"Did you mean {close[0]}?"
    return f"The labs are: {', '.join(ids)}"


def _load_lab(ws: Workspace, manifest: Path) -> Lab:
    folder = manifest.parent
    name = FOLDER_NAME.fullmatch(folder.name)
    if not name:
        raise OfflabError(f"{folder}: a lab's folder is named NUMBER_id, such as 02_saxpy")
    try:
        table = tomllib.loads(manifest.read_text(encoding="utf-8-sig"))
        check_format(table.pop("format", None), FORMAT, manifest)
        # Whole numbers stay whole, as `offlab list` prints them.
        fields: dict[str, Any] = {
            key: int(value) if isinstance(value, float) and value.is_integer() else value
            for key, value in asdict(convert(table, LabFile)).items()
        }
    except SettingError as error:
        key = f"`{error.name}` " if error.name else ""
        raise OfflabError(f"{manifest}: {key}{error.problem}") from error
    except ValueError as error:
        raise OfflabError(f"{manifest}: {error}") from error

    own_folder = ws.root / "labs" / folder.name
    solutions = folder.parent.parent / "solutions" / folder.name
    return Lab(
        id=name[2],
        number=int(name[1]),
        folder=folder,
        answer=(own_folder if own_folder.is_dir() else folder) / f"{name[2]}.c",
        solutions=solutions if solutions.is_dir() else None,
        **fields,
    )
