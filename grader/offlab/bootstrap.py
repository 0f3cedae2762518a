"""The launcher's helper. It runs before anything is installed: standard library only.

bootstrap.py find [EXTRA...]          if this Python has every package, prints where it and they are
bootstrap.py install VENV [EXTRA...]  makes a virtual environment that has them, and offlab
"""

import re
import subprocess
import sys
import tomllib
import venv
from importlib import metadata
from pathlib import Path
from typing import Any

GRADER = Path(__file__).resolve().parents[1]
PACKAGES_MISSING = 3


def _project() -> Any:
    return tomllib.loads((GRADER.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def requirements(extras: list[str]) -> list[str]:
    project = _project()
    optional = [project["optional-dependencies"][extra] for extra in extras if extra]
    return [entry for group in (project["dependencies"], *optional) for entry in group]


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def is_installed(requirement: str) -> bool:
    name, *least = re.split(r"[>=]=", requirement, maxsplit=1)
    try:
        return _numbers(metadata.version(name.strip())) >= _numbers("".join(least).split(",")[0])
    except metadata.PackageNotFoundError:
        return False


def find(extras: list[str]) -> int:
    if not all(map(is_installed, requirements(extras))):
        return PACKAGES_MISSING
    print(sys.executable, metadata.distribution("typer").locate_file("typer"), sep="\n")
    return 0


def install(folder: Path, extras: list[str]) -> int:
    if not (folder / "bin/pip").exists():
        venv.create(folder, with_pip=True, symlinks=True)
    python = folder / "bin/python"
    wanted = requirements(extras)
    print("offlab: pip install", *wanted, flush=True)
    pip = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    if subprocess.run([*map(str, pip), *wanted], check=False).returncode != 0:
        return 1
    for site in folder.glob("lib/python3*/site-packages"):
        _register(site)
    return 0


def _register(site: Path) -> None:
    """Lets this environment's pytest find the plugin.

    It is what `pip install --editable` does, but a handout lacks the files to build a wheel from.
    """
    if any(site.glob("offlab-[1-9]*.dist-info")) or any(site.glob("offlab-0.*.dist-info")):
        return
    (site / "offlab.pth").write_text(f"{GRADER}\n", encoding="utf-8")
    info = site / "offlab-0.dist-info"
    info.mkdir(exist_ok=True)
    plugins = _project()["entry-points"]["pytest11"]
    files = {
        "METADATA": "Metadata-Version: 2.1\nName: offlab\nVersion: 0\n",
        "entry_points.txt": "[pytest11]\n" + "".join(f"{k} = {v}\n" for k, v in plugins.items()),
    }
    record = ["offlab.pth", *(f"{info.name}/{name}" for name in (*files, "RECORD"))]
    files["RECORD"] = "".join(f"{name},,\n" for name in record)
    for name, text in files.items():
        (info / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    action, *rest = sys.argv[1:]
    sys.exit(find(rest) if action == "find" else install(Path(rest[0]), rest[1:]))
