"""A document as one HTML page that needs no other file, no script and no network."""

import base64
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from osmeter.bundle.writing import write_atomically
from osmeter.report.document import COLUMN_WIDTH_IN, Document, Picture
from osmeter.report.maths import drawing


def _data_address(svg: bytes) -> str:
    return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()


def _svg(picture: Picture) -> bytes:
    from osmeter.report.style import render_picture

    return render_picture(picture, "svg")


def render_page(document: Document) -> str:
    environment = Environment(
        loader=PackageLoader("osmeter.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(data_address=_data_address, svg=_svg, drawing=drawing)
    environment.filters["kind"] = lambda block: type(block).__name__
    template = environment.get_template("page.html")
    return template.render(document=document, column_width_in=COLUMN_WIDTH_IN)


def write_page(document: Document, path: Path) -> None:
    write_atomically(path, render_page(document).encode(errors="replace"))
