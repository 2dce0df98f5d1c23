"""What all of Chairside's commands share: errors as one message, never a traceback."""

import io
import sys
from collections.abc import Callable

import typer

from plugin.errors import ChairsideError


def new_app(help_text: str | None = None) -> typer.Typer:
    # Rich tracebacks print local variables, which here hold credentials and review text.
    return typer.Typer(
        help=help_text,
        add_completion=False,
        pretty_exceptions_enable=False,
        no_args_is_help=True,
        rich_markup_mode=None,  # Rich would double the time of --help
    )


def run_app(app: typer.Typer, name: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # the terminal may not be Unicode
    try:
        app(prog_name=name)
    except (ChairsideError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        raise SystemExit(1) from None


def run_function(main: Callable[..., None], name: str) -> None:
    app = new_app()
    app.command()(main)
    run_app(app, name)
