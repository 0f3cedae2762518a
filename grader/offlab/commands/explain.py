"""`offlab explain`: what a finding means, or why a lab's solution works."""

from difflib import get_close_matches
from typing import Annotated

import typer

from offlab.errors import OfflabError
from offlab.explanations import EXPLANATIONS, Explanation
from offlab.labs import Lab, load_labs
from offlab.options import complete_lab
from offlab.student.progress import load_progress
from offlab.terminal import paint, print_markdown, wrap
from offlab.workspace import Workspace

EXAMPLES = [
    "offlab explain                             # every code",
    "offlab explain unmapped-access",
    "offlab explain race --wrong > race.c       # then: offlab inspect race.c",
    "offlab explain saxpy                       # once you have passed it",
]


def _complete(incomplete: str) -> list[str]:
    return [code for code in EXPLANATIONS if code.startswith(incomplete)] + complete_lab(incomplete)


def command(
    code: Annotated[
        str | None,
        typer.Argument(
            metavar="CODE|LAB", help="A finding code, or a lab.", autocompletion=_complete
        ),
    ] = None,
    wrong: Annotated[bool, typer.Option("--wrong", help="Print only the wrong program.")] = False,
    right: Annotated[bool, typer.Option("--right", help="Print only the right program.")] = False,
) -> None:
    """Explain a finding with examples, or a lab that you have passed."""
    if code is None:
        for entry in EXPLANATIONS.values():
            print(f"{paint(f'{entry.code:<19}', 'bold')} {entry.summary}")
        return
    if wrong and right:
        raise OfflabError("give only one of --wrong and --right")
    name = code.strip("[] ").lower()
    explanation = EXPLANATIONS.get(name.replace("_", "-"))
    if explanation is None:
        ws = Workspace.find()
        _explain_lab(ws, _find_lab(ws, name))
    elif wrong or right:
        print(explanation.source(wrong=wrong), end="")
    else:
        _explain_finding(explanation)


def _explain_finding(explanation: Explanation) -> None:
    print(f"{paint(explanation.code, 'bold')}: {explanation.summary}\n")
    print(wrap(explanation.cause), wrap(f"On a GPU: {explanation.on_a_gpu}"), sep="\n\n")
    for title, style, wrong in (("Wrong:", "red", True), ("Right:", "green", False)):
        print(f"\n{paint(title, style)}")
        for line, differs in explanation.example(wrong=wrong):
            print(paint(f"  > {line}", style) if differs else f"    {line}".rstrip())


def _find_lab(ws: Workspace, name: str) -> Lab:
    labs = {lab.id: lab for lab in load_labs(ws)}
    if name in labs:
        return labs[name]
    close = get_close_matches(name, [*EXPLANATIONS, *labs], n=1)
    advice = f"Did you mean {close[0]}?" if close else f"The codes are: {', '.join(EXPLANATIONS)}"
    raise OfflabError(f"there is no finding code or lab {name!r}. {advice}")


def _explain_lab(ws: Workspace, lab: Lab) -> None:
    if lab.explanation is None:
        raise OfflabError(f"your instructor has not released the explanation of {lab.id}")
    if load_progress(ws).of(lab).status != "passed":
        print(f"The explanation gives the answer away, so pass first: offlab check {lab.id}")
        raise typer.Exit(1)
    print_markdown(lab.explanation.read_text(encoding="utf-8-sig", errors="replace"))
