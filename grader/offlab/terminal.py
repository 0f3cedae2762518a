"""Colour at a terminal; plain text anywhere else, and with NO_COLOR."""

import json
import os
import shutil
import sys
import textwrap
from pathlib import Path
from typing import Any

_STYLES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33", "cyan": "36"}


def use_color() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.getenv("TERM") != "dumb"


def paint(text: str, style: str) -> str:
    return f"\x1b[{_STYLES[style]}m{text}\x1b[0m" if use_color() else text


def warn(message: str) -> None:
    print(f"offlab: warning: {message}", file=sys.stderr)


def wrap(text: str, indent: str = "") -> str:
    """Fills each line of prose. Indented lines are code, and stay as they are."""
    width = min(shutil.get_terminal_size().columns, 100) - 1
    wrapper = textwrap.TextWrapper(
        width, indent, indent, break_long_words=False, break_on_hyphens=False
    )
    lines = text.strip("\n").splitlines()
    return "\n".join(indent + s if s.startswith(" ") else wrapper.fill(s) for s in lines)


def show_path(path: Path) -> str:
    """Relative to the current folder, where that is shorter."""
    return min(os.path.relpath(path), str(path), key=len)


def print_json(**fields: Any) -> None:
    print(json.dumps({"format": 1, **fields}, indent=1))


def print_markdown(text: str) -> None:
    if not use_color():
        print(text.strip("\n"))
        return
    from rich.console import Console
    from rich.markdown import Markdown

    Console(width=min(shutil.get_terminal_size().columns, 100)).print(Markdown(text))
