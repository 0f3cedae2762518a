"""Proves the inspection on the examples of `offlab explain`."""

import json
import subprocess
import tempfile
from pathlib import Path

from offlab.build import Build
from offlab.explanations import Explanation

# Only the example that never ends has to wait for its limit.
ENDLESS_SECONDS = 2


def prove(build: Build, explanation: Explanation, *, wrong: bool) -> str | None:
    """None if the wrong version's first finding is its code, or the right version has none."""
    with tempfile.TemporaryDirectory(prefix="offlab-example-") as folder:
        (Path(folder) / "example.c").write_text(explanation.source(wrong=wrong), encoding="utf-8")
        line = [str(build.inspector), "example.c", "--json"]
        if wrong and explanation.code == "timeout":
            line += ["--timeout", str(ENDLESS_SECONDS)]
        done = subprocess.run(
            line,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
        )
    if done.returncode not in (0, 1):
        return done.stderr.strip() or f"the inspection ended with status {done.returncode}"
    found = [f for f in json.loads(done.stdout)["findings"] if f["severity"] != "note"]
    got = f"{found[0]['code']}: {found[0]['message']}" if found else "nothing"
    if not wrong:
        return f"a right program was reported as {got}" if found else None
    return None if found and found[0]["code"] == explanation.code else f"it found {got}"
