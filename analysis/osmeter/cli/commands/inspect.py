"""`osmeter inspect`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from osmeter.errors import BadInput

_FEWEST_FOR_LEVELS = 8  # a shorter sweep in a report has a point or two for each level


def command(
    file: Annotated[
        Path,
        typer.Argument(
            help="A table (CSV, TSV, xlsx, Markdown, LaTeX, pasted text), a latency curve "
            "(size_bytes,latency_ns), or the output of a tool such as fio, iperf3, hyperfine, "
            "ping, lmbench or perf bench."
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    clock: Annotated[
        str | None,
        typer.Option(metavar="RATE", help="That machine's clock, such as 3.4GHz, for cycles."),
    ] = None,
    caches: Annotated[
        str | None,
        typer.Option(
            metavar="L1,L2,L3",
            help="For a curve: the kernel's cache sizes on bare metal, such as 32K,1M,32M.",
        ),
    ] = None,
    draft: Annotated[
        Path | None,
        typer.Option(
            metavar="OUT.csv",
            help="Write every figure found, one to a line, to correct and then give to compare.",
        ),
    ] = None,
) -> None:
    """Show what osmeter reads in a table of results, a latency curve or another tool's output."""
    import msgspec

    from osmeter.cli.draft import write_draft
    from osmeter.cli.inspect_output import print_reading
    from osmeter.tables.curve import curve_in, parse_caches
    from osmeter.tables.duplicates import settled
    from osmeter.tables.reading import checked, read_figures
    from osmeter.tables.unit_names import parse_clock

    clock_hz = None if clock is None else parse_clock(clock)
    sizes = {} if caches is None else parse_caches(caches)
    found = read_figures(file, clock_hz)
    reading = settled(found)
    if draft:
        write_draft(reading, draft)
        reading.notes.append(
            f"{draft} has a line for each figure. Fill in or clear its metric and params, and "
            "give it to `osmeter compare`."
        )
    elif (curve := curve_in(found, file)) and (
        sizes or curve.for_levels or len(curve.points) >= _FEWEST_FOR_LEVELS
    ):
        from osmeter.experiments.memory_latency.inspection import inspect_curve

        levels = inspect_curve(curve, sizes)
        if not curve.for_levels:
            levels.rows[:0] = reading.rows
            levels.unused += [row for row in reading.unused if row not in curve.unused]
        reading = levels
    elif sizes:
        raise BadInput(
            f"--caches is for a latency curve, and {file} is not one. It needs a header with "
            "units, such as 'size_bytes,latency_ns', and two sizes or more under it."
        )
    else:
        checked(reading, file)
    if as_json:
        print(json.dumps(msgspec.to_builtins(reading), indent=2))
    else:
        print_reading(reading)
