"""Proves the detectors on known bugs, most of them the examples of `offlab explain`."""

import json
import subprocess
import tempfile
from pathlib import Path

from offlab.build import Build
from offlab.errors import OfflabError
from offlab.explanations import Explanation
from offlab.judge import JudgeOptions, run_judge
from offlab.labs import Lab

# Only the example that never ends has to wait for its limit.
ENDLESS_SECONDS = 2

# These findings need a lab's reference. The bodies are answers to LAB, and give nothing away.
LAB = "saxpy"
LAB_FUNCTION = '#include "saxpy.h"\nvoid saxpy(size_t n, float a, const float *x, float *y)'
LAB_BUGS = {
    "not-offloaded": "for (size_t i = 0; i < n; i++) y[i] += a * x[i];",
    "wrong-result": "#pragma omp target\n;",
    "forbidden": 'int system(const char *);\nsystem("true");',
}


def prove_in_lab(build: Build, lab: Lab, code: str) -> str | None:
    """None if the lab's judge reports one of LAB_BUGS as its code."""
    with tempfile.TemporaryDirectory(prefix="offlab-example-") as folder:
        path = Path(folder) / lab.file_name
        path.write_text(f"{LAB_FUNCTION} {{\n{LAB_BUGS[code]}\n}}\n", encoding="utf-8")
        try:
            result = run_judge(build, lab, path, JudgeOptions(device="cpu", timing=False))
        except OfflabError as error:
            return str(error)
    found = [finding["code"] for finding in result["findings"]]
    # If this kernel went unseen, so would every right answer's.
    if code != "not-offloaded" and "not-offloaded" in found:
        return "the judge does not see kernels run: the OpenMP runtime did not start its OMPT tool"
    return None if code in found else result.get("reason") or f"it found {found or 'nothing'}"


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
