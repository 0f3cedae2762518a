"""One module for each subcommand: `new_lab.py` is `offlab new-lab`.

A module defines a function `command`, or a Typer `app` for a group. It may also define

- `EXAMPLES`, a list of command lines for `--help`;
- `PASS_THROUGH = True`, to get what follows `--` as a list in the context's `obj`.
"""
