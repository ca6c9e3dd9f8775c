"""`osmeter report`."""

import importlib
import sys
from pathlib import Path
from typing import Annotated

import typer

from osmeter.cli import run_options as options
from osmeter.errors import Finding, unknown_choice

_RENDERERS = {"html": "html", "pdf": "pdf", "latex": "latex", "md": "markdown"}
_STYLES = ("paper", "audit")


def command(
    path: Annotated[
        Path, typer.Argument(metavar="BUNDLE", help="A bundle, as a folder or packed.")
    ],
    formats: Annotated[
        list[str] | None,
        typer.Option(
            "--format", metavar="FORMAT", help="html (default), pdf, latex or md; may be repeated."
        ),
    ] = None,
    notes_path: Annotated[
        Path | None,
        typer.Option(
            "--notes",
            metavar="FILE",
            help="Your own predictions, hardware figures, text and references. "
            "Without it, a template, notes.yml, is written beside the report.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", metavar="DIR", help="The folder to write to; by default BUNDLE/report."
        ),
    ] = None,
    style: Annotated[
        str | None,
        typer.Option(
            "--style",
            metavar="STYLE",
            help="paper: a write-up to hand in. audit: every table and check. "
            "The default is paper, but audit for md.",
        ),
    ] = None,
    experiments: options.Experiments = None,
) -> None:
    """Write a bundle's report: machines, predictions, measurements, evidence and figures."""
    chosen = list(dict.fromkeys(name.lower() for name in formats or ["html"]))
    for name in chosen:
        if name not in _RENDERERS:
            raise unknown_choice("format", name, _RENDERERS)
    if style is not None and style.lower() not in _STYLES:
        raise unknown_choice("style", style, _STYLES)
    is_paper = {name: style.lower() == "paper" if style else name != "md" for name in chosen}

    from osmeter.bundle.opening import open_bundle
    from osmeter.catalog.user_experiments import adopt
    from osmeter.report.destination import report_folder
    from osmeter.report.html import document_of
    from osmeter.report.loading import load_report
    from osmeter.report.notes.reading import read_notes
    from osmeter.report.notes.template import write_template

    options.use_experiments(experiments)
    with open_bundle(path) as bundle:
        adopt(bundle.manifest)
        folder = report_folder(path, out)
        data = load_report(bundle, read_notes(notes_path, bundle) if notes_path else None)
        documents = {paper: document_of(bundle, data, paper) for paper in set(is_paper.values())}
        for warning in data.notes.warnings:
            print(warning, file=sys.stderr)
        for name in chosen:
            renderer = importlib.import_module(f"osmeter.report.{_RENDERERS[name]}")
            print(renderer.write_document(documents[is_paper[name]], folder))
        if notes_path is None and not bundle.manifest.ab:
            template = write_template(bundle, folder)
            hint = f"To add your own predictions and text, edit {template} and pass it to --notes."
            print(hint, file=sys.stderr)
        if data.damage:
            raise Finding(f"{data.damage} The report says so too.")
