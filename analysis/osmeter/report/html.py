"""The report as one self-contained HTML page."""

from pathlib import Path

from osmeter.bundle.opening import Bundle
from osmeter.report.ab import compose_ab
from osmeter.report.compose.report import compose
from osmeter.report.data import ReportData
from osmeter.report.document import Document
from osmeter.report.loading import load_report
from osmeter.report.notes.model import Notes
from osmeter.report.numbering import numbered
from osmeter.report.page import write_page


def write_document(document: Document, out_dir: Path) -> Path:
    path = out_dir / "index.html"
    write_page(document, path)
    return path


def document_of(bundle: Bundle, data: ReportData, paper: bool = True) -> Document:
    ab = bundle.manifest.ab
    document = compose_ab(bundle, ab, data) if ab else compose(data, paper)
    return numbered(document, data.notes.pointers)


def write_html(bundle: Bundle, out_dir: Path, notes: Notes | None = None) -> Path:
    return write_document(document_of(bundle, load_report(bundle, notes)), out_dir)
