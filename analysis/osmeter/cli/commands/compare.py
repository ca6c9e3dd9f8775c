"""`osmeter compare`."""

from pathlib import Path
from typing import Annotated

import typer

from osmeter.cli import comparison_output as output
from osmeter.errors import BadInput


def command(
    a: Annotated[
        Path, typer.Argument(metavar="A", help="A bundle, or a table of someone's numbers.")
    ],
    b: Annotated[
        Path | None,
        typer.Argument(metavar="[B]", help="Another. Without it, two hosts of A are compared."),
    ] = None,
    as_json: output.AsJson = False,
    page: output.Page = None,
    junit: output.Junit = None,
    every_row: output.EveryRow = False,
    strict: output.Strict = False,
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
) -> None:
    """Compare two sets of results: each row's ratio (B over A), its interval and a verdict.

    Exits 1 if a row differs or a bundle is damaged, and 3 if it could not judge.
    """
    from osmeter.compare.comparison import compare
    from osmeter.compare.sides import load_side
    from osmeter.run.variables import read_variables

    second = b or a
    output.check_page(page, [a, second])
    output.check_junit(junit)
    experiments = read_variables({"osmeter_only": only}).only or []
    a_hz, b_hz = _clocks(clocks or [], [a, second])
    one = load_side(a, host_a, a_hz)
    prefer = one.host
    if a.resolve() == second.resolve():
        others = [host for host in one.hosts if host != one.host]
        if b is None and not others:
            raise BadInput(f"{a} has one measured host. Name a second bundle or table after it.")
        prefer = next(iter(others), prefer)
        if others and host_a is None and host_b == one.host:
            one = load_side(a, others[0], a_hz)
    comparison = compare(one, load_side(second, host_b, b_hz, prefer), experiments)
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
