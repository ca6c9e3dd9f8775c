"""`osmeter inspect`."""

import json
from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[
        Path,
        typer.Argument(
            help="A table (CSV, TSV, xlsx, Markdown, LaTeX, pasted text), a latency curve "
            "(size_bytes,latency_ns), or the output of a cross-check tool such as fio, iperf3, "
            "hyperfine, ping or perf bench."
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
) -> None:
    """Show what osmeter reads in a table of results, a latency curve or another tool's output."""
    import msgspec

    from osmeter.cli.inspect_output import print_reading
    from osmeter.errors import BadInput
    from osmeter.tables.curve import parse_caches, read_curve
    from osmeter.tables.reading import read_table
    from osmeter.tables.unit_names import parse_clock

    clock_hz = None if clock is None else parse_clock(clock)
    sizes = {} if caches is None else parse_caches(caches)
    if curve := read_curve(file):
        from osmeter.experiments.memory_latency.inspection import inspect_curve

        reading = inspect_curve(curve, sizes)
    elif sizes:
        raise BadInput(
            f"--caches is for a latency curve, and {file} is not one. It needs a header with "
            "units, such as 'size_bytes,latency_ns', and two sizes or more under it."
        )
    else:
        reading = read_table(file, clock_hz)
    if as_json:
        print(json.dumps(msgspec.to_builtins(reading), indent=2))
    else:
        print_reading(reading)
