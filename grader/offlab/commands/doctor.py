"""`offlab doctor`: what works on this machine, and the fix for what does not."""

from dataclasses import asdict

import typer

from offlab.exam.machine import FAILED, NOTE, OK, WARNING, examine
from offlab.options import JsonOption
from offlab.terminal import paint, print_json
from offlab.workspace import Workspace

EXAMPLES = ["offlab doctor", "OFFLAB_CLANG=/opt/llvm/bin/clang offlab doctor"]
_STYLES = {OK: "green", NOTE: "dim", WARNING: "yellow", FAILED: "red"}


def command(as_json: JsonOption = False) -> None:
    """Test this machine, and say how to fix what does not work.

    It looks afresh for the compiler, the GPU and optional libraries: run it after installing one.
    """
    reports = []
    for report in examine(Workspace.find()):
        reports.append(report)
        if not as_json:
            text = report.text.strip().replace("\n", "\n" + " " * 29)
            print(
                f"{paint(f'{report.status:<7}', _STYLES[report.status])} {report.name:<20} {text}"
            )
    failed = [report.name for report in reports if report.status == FAILED]
    if as_json:
        print_json(ready=not failed, checks=[asdict(report) for report in reports])
    else:
        print(f"\nNot ready. To fix: {', '.join(failed)}." if failed else "\nReady.")
    raise typer.Exit(2 if failed else 0)
