"""What `offlab bench --json` printed, as bench/results keeps it."""

import json
from pathlib import Path

from corpus.catalog import ROOT, CorpusError
from corpus.data import Record

RESULTS = ROOT / "bench/results"


def rows_of(path: Path) -> list[Record]:
    if not path.exists():
        raise CorpusError(f"{path.relative_to(ROOT)} is missing: see docs/performance.md")
    rows: list[Record] = json.loads(path.read_text("utf-8"))["rows"]
    for row in rows:
        if row["problem"]:
            raise CorpusError(f"{path.name}: {row['lab']}, {row['answer']}: {row['problem']}")
    return rows
