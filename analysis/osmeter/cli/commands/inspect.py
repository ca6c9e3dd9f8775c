"""`osmeter inspect`."""

import json
from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[
        Path,
        typer.Argument(
            help="A table (CSV, TSV, xlsx, Markdown, LaTeX, pasted text), or the output of fio, "
            "iperf3, hyperfine, ping, perf bench or likwid-bench."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    clock: Annotated[
        str | None,
        typer.Option(metavar="RATE", help="That machine's clock, such as 3.4GHz, for cycles."),
    ] = None,
) -> None:
    """Show what osmeter reads in a table of results, or in another tool's output."""
    import msgspec

    from osmeter.cli.reading_table import print_reading
    from osmeter.tables.reading import read_table
    from osmeter.tables.unit_names import parse_clock

    reading = read_table(file, None if clock is None else parse_clock(clock))
    if as_json:
        print(json.dumps(msgspec.to_builtins(reading), indent=2))
    else:
        print_reading(reading)
