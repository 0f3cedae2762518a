"""stage.py AUTOGRADER WORK: lays out one Gradescope submission as a class, with its roster.

It runs on the image's own Python, which may be old, and so uses the standard library only.
"""

import csv
import json
import shutil
import sys
from pathlib import Path


def stage(root: Path, work: Path) -> None:
    shutil.copytree(root / "submission", work / "class" / "student", symlinks=True)
    # A lone folder of files with Canvas's names would be taken for an unzipped download.
    (work / "class" / ".gradescope").touch()
    path = root / "submission_metadata.json"
    metadata = json.loads(path.read_bytes()) if path.exists() else {}
    user = (metadata.get("users") or [{}])[0]
    row = ["student", user.get("name"), user.get("email"), metadata.get("created_at")]
    with (work / "roster.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["id", "name", "email", "submitted"], row])


if __name__ == "__main__":
    stage(Path(sys.argv[1]), Path(sys.argv[2]))
