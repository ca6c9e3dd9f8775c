"""The options that compare and reproduce share, and how both show a comparison."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from osmeter.errors import BadInput, printable

if TYPE_CHECKING:
    from osmeter.compare.comparison import Comparison

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
EveryRow = Annotated[bool, typer.Option("--all", help="List every row, not just the main ones.")]
Page = Annotated[
    Path | None,
    typer.Option("--html", metavar="FILE.html", help="Write a page with plots and curves."),
]
Junit = Annotated[
    Path | None, typer.Option("--junit", metavar="FILE.xml", help="Write a JUnit report.")
]
Strict = Annotated[
    bool,
    typer.Option("--strict", help="Exit 3 unless each headline row is reproduced, undisturbed."),
]
Within = Annotated[
    str | None,
    typer.Option(
        metavar="PERCENT", help="The margin, such as 3%. Default: 10%; 25% for disk and network."
    ),
]
HostA = Annotated[
    str | None, typer.Option(metavar="HOST", help="A's measured host, if it has several.")
]
HostB = Annotated[
    str | None, typer.Option(metavar="HOST", help="B's measured host, if it has several.")
]


def check_page(page: Path | None, inputs: list[Path]) -> None:
    if page is None:
        return
    if page.is_dir() or page.suffix.lower() not in (".html", ".htm"):
        raise BadInput(f"--html {page} must name a file that ends in .html.")
    for given in inputs:
        kept = [given / "raw", given / "machines"] if given.is_dir() else [given]
        if any(page.resolve().is_relative_to(path.resolve()) for path in kept):
            raise BadInput(f"Writing {page} would change {given}. Give --html another place.")


def check_junit(junit: Path | None) -> None:
    if junit and (junit.is_dir() or junit.suffix.lower() != ".xml"):
        raise BadInput(f"--junit {junit} must name a file that ends in .xml.")


def show_comparison(
    comparison: "Comparison",
    as_json: bool,
    every_row: bool,
    page: Path | None,
    junit: Path | None,
    strict: bool,
) -> None:
    """Shows it, writes the files, and raises what the exit status should tell."""
    from osmeter.bundle.writing import write_atomically
    from osmeter.compare.compose import compose
    from osmeter.compare.gate import as_junit, exit_error

    error = exit_error(comparison, strict)
    if as_json:
        status = {"exit_status": error.exit_status if error else 0}
        print(json.dumps(comparison.as_json() | status, indent=2))
    else:
        from osmeter.report.console import print_sections

        print_sections(compose(comparison, strict=strict).sections, unfold=every_row)
    if junit:
        write_atomically(junit, as_junit(comparison, strict))
    if page:
        from osmeter.report.page import write_page

        write_page(compose(comparison, pictures=True, strict=strict), page)
        print(printable(f"Page: {page}"), file=sys.stderr if as_json else sys.stdout)
    if error:
        raise error
