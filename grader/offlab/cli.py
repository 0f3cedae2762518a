"""The `offlab` command. It imports only the subcommand that runs, because start-up time counts."""

import importlib
import io
import json
import os
import sys
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

from offlab import __version__
from offlab.errors import OfflabError

HELP = """A lab course in OpenMP target offload, with an autograder.

Exit status: 0 passed, 1 the work is not right yet, 2 a usage or environment error."""

EXAMPLES = [
    "offlab demo           # a short tour",
    "offlab list           # the labs, and which one is next",
    "offlab check saxpy    # check one answer",
    "offlab watch          # check again on every save",
]


def command_names() -> list[str]:
    """The subcommands, one for each public module in `offlab.commands`."""
    modules = (Path(__file__).parent / "commands").glob("[a-z]*.py")
    return sorted(module.stem.replace("_", "-") for module in modules)


def _load(name: str) -> Any:
    return importlib.import_module(f"offlab.commands.{name.replace('-', '_')}")


def _epilog(examples: list[str]) -> str | None:
    # A paragraph that starts with \b is not wrapped.
    return "\b\nExamples:\n" + "\n".join(f"  {line}" for line in examples) if examples else None


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"offlab {__version__}")
        raise typer.Exit


def _root_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Having a callback also keeps Typer from collapsing a group of one command."""


def make_app(names: list[str] | None = None) -> typer.Typer:
    """The application with the named subcommands, or with all of them."""
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(help=HELP, epilog=_epilog(EXAMPLES))(_root_options)
    for name in names or command_names():
        module = _load(name)
        epilog = _epilog(getattr(module, "EXAMPLES", []))
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name, epilog=epilog)
        else:
            app.command(name, epilog=epilog)(module.command)
    return app


def _run(args: list[str]) -> None:
    chosen = args[:1] if args and args[0] in command_names() else None
    passed_through: list[str] = []
    if chosen and "--" in args and getattr(_load(args[0]), "PASS_THROUGH", False):
        split = args.index("--")
        args, passed_through = args[:split], args[split + 1 :]
    make_app(chosen)(args, prog_name="offlab", obj=passed_through)


def _answer_in_json(message: str, args: list[str]) -> None:
    if "--json" in args:
        print(json.dumps({"format": 1, "error": message}))


def _fail(message: str, args: list[str]) -> NoReturn:
    _answer_in_json(message, args)
    print(f"offlab: error: {message}", file=sys.stderr)
    sys.exit(2)


def main(argv: list[str] | None = None) -> None:
    """Runs a command line and exits with its status."""
    args = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        # Line buffering keeps our output in order with that of the programs we start.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    try:
        _run(args)
    except OfflabError as error:
        _fail(str(error), args)
    except SystemExit as stop:
        # Typer exits while it handles a usage error, which it has shown on standard error.
        if describe := getattr(stop.__context__, "format_message", None):
            _answer_in_json(describe(), args)
        raise
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}", args)
    except KeyboardInterrupt:
        sys.exit(130)
