#!/usr/bin/env python3
"""Draws the lessons' pictures, and fills in the ladders and the tables of performance.md.

Run it with .venv/bin/python. It needs no GPU: docs/performance.md says how to measure again.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from corpus.catalog import ROOT, CorpusError
from lessons import first_labs, ladders, later_labs, performance, speed_labs


def files() -> Iterator[tuple[Path, str]]:
    for name, draw in (first_labs.PICTURES | speed_labs.PICTURES | later_labs.PICTURES).items():
        yield ROOT / "labs" / f"{name}.svg", draw().svg()
    yield ROOT / "docs/gpu.svg", first_labs.gpu().svg()
    yield from ladders.files()
    yield from performance.files()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--check", action="store_true", help="only name what is out of date")
    check = parser.parse_args().check
    try:
        stale = {p: text for p, text in files() if not p.exists() or p.read_text("utf-8") != text}
    except CorpusError as error:
        sys.exit(f"make_lessons: {error}")
    for path, text in stale.items():
        print(path.relative_to(ROOT))
        if not check:
            path.write_text(text, "utf-8")
    sys.exit(1 if check and stale else 0)


if __name__ == "__main__":
    main()
