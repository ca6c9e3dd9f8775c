"""Assembles the subcommands, and turns errors into messages and exit statuses."""

import importlib
import pkgutil
import sys
from typing import Annotated

import typer

from osmeter import __version__
from osmeter.cli import commands
from osmeter.errors import BadInput, OsmeterError, explain_os_error, printable

_HELP = """Measure what an operating system and its hardware cost, with evidence for every number.

Exit status: 0 fine, 1 a finding, 2 bad usage or input, 3 the run broke or could not be judged."""


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"osmeter {__version__}")
        raise typer.Exit


def _global_options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """The options act through their callbacks."""


def create_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(help=_HELP)(_global_options)
    for module in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{module.name}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=module.name)
        else:
            app.command(module.name.removesuffix("_"))(command)  # import is a keyword
    return app


def dispatch() -> None:
    try:
        create_app()(prog_name="osmeter")
    except OsmeterError as error:
        print(f"osmeter: {printable(str(error))}", file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        print(f"osmeter: {printable(explain_os_error(error))}", file=sys.stderr)
        sys.exit(BadInput.exit_status)
