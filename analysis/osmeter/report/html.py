"""The report as one self-contained HTML page."""

from pathlib import Path

from osmeter.bundle.opening import Bundle
from osmeter.bundle.writing import write_atomically
from osmeter.report.compose.report import compose
from osmeter.report.document import Document
from osmeter.report.notes.model import Notes
from osmeter.report.page import render_page


def write_document(document: Document, out_dir: Path) -> Path:
    path = out_dir / "index.html"
    write_atomically(path, render_page(document).encode())
    return path


def write_html(bundle: Bundle, out_dir: Path, notes: Notes | None = None) -> Path:
    return write_document(compose(bundle, notes), out_dir)
