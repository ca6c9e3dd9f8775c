"""`osmeter compare`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from osmeter.cli import comparison_output as output
from osmeter.errors import BadInput


def command(
    a: Annotated[
        Path,
        typer.Argument(
            metavar="A",
            help="A bundle; a folder of bundles or a list with commas, to pool; or a table.",
        ),
    ],
    b: Annotated[
        Path | None,
        typer.Argument(
            metavar="[B]", help="Another. Without it, two labels or hosts of A are compared."
        ),
    ] = None,
    as_json: output.AsJson = False,
    page: output.Page = None,
    junit: output.Junit = None,
    every_row: output.EveryRow = False,
    strict: output.Strict = False,
    within: output.Within = None,
    clocks: Annotated[
        list[str] | None,
        typer.Option(
            "--clock",
            metavar="RATE",
            help="The clock of a table's machine, such as 3.4GHz, for cycles. "
            "For two tables it may be given twice.",
        ),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Only these experiments.")
    ] = None,
    host_a: output.HostA = None,
    host_b: output.HostB = None,
    label_a: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Only A's runs with it; * is any text.")
    ] = None,
    label_b: Annotated[str | None, typer.Option(metavar="LABEL", help="The same for B.")] = None,
) -> None:
    """Compare two sets of results: each row's ratio (B over A), its interval and a verdict.

    Exits 1 if a row differs or a bundle is damaged, and 3 if it could not judge.
    """
    from osmeter.compare.comparison import compare
    from osmeter.compare.margins import parse_margin
    from osmeter.compare.pooling import bundles_in, paths_in, pool_sides, select
    from osmeter.run.variables import read_variables

    second = b or a
    named = paths_in(a), paths_in(second)
    output.check_page(page, [each for path in named[0] + named[1] for each in bundles_in(path)])
    output.check_junit(junit)
    margin = None if within is None else parse_margin(within)
    experiments = read_variables({"osmeter_only": only}).only or []
    a_hz, b_hz = _clocks(clocks or [], [paths[0] for paths in named])
    one = select(a, label_a, host_a, a_hz)
    prefer = one.runs[0].host
    if os.path.realpath(a) == os.path.realpath(second) and label_a == label_b:
        others = [host for host in one.runs[0].hosts if host != prefer]
        if b is None and not others:
            raise BadInput(
                f"{a} has one measured host. Name a second bundle or table after it, or choose "
                "two sets of runs with --label-a and --label-b."
            )
        if others and host_a is None and host_b == prefer:
            one = select(a, label_a, others[0], a_hz)
        prefer = next(iter(others), prefer)
    sides = pool_sides(one, select(second, label_b, host_b, b_hz, prefer))
    comparison = compare(*sides, experiments, margin)
    output.show_comparison(comparison, as_json, every_row, page, junit, strict)


def _clocks(given: list[str], paths: list[Path]) -> list[float | None]:
    """One rate serves every table; two serve A and B in turn."""
    from osmeter.compare.sides import is_bundle
    from osmeter.tables.unit_names import parse_clock

    rates = [parse_clock(text) for text in given]
    tables = sum(not is_bundle(path) for path in paths)
    if len(rates) > tables:
        raise BadInput(
            "--clock may be given once for each side that is a table. A bundle has its own clock."
        )
    return [rates[0], rates[-1]] if rates else [None, None]
