"""The user's own figures. Typst redraws each, so that every format can show every kind."""

import re
import tempfile
from pathlib import Path
from urllib.parse import unquote

from osmeter.errors import BadInput
from osmeter.report.document import Picture

_KINDS = (".png", ".jpg", ".jpeg", ".svg", ".pdf")
_MOST_BYTES = 16 * 1024**2
_WIDEST_IN, _TALLEST_IN = 5.0, 3.4
_PAGE = (
    "#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#set document(date: none)\n"
    '#image(read("figure", encoding: none), width: 5in)'
)


def _content(folder: Path, name: str) -> bytes:
    """Notes may come from anyone, so neither `..` nor a link may lead out of their folder."""
    path = (folder / name).resolve()
    if ":" in name or not path.is_relative_to(folder.resolve()):
        raise BadInput("is outside the notes' folder. Copy it there, and give its relative path")
    if not path.is_file():
        raise BadInput("does not exist. Its path starts from the notes' folder")
    if path.suffix.lower() not in _KINDS:
        raise BadInput(f"is not one of {', '.join(_KINDS)}. Save it as one of those")
    if path.stat().st_size > _MOST_BYTES:
        raise BadInput(f"is over the limit of {_MOST_BYTES >> 20} MiB. Make it smaller")
    return path.read_bytes()


def _redrawn(content: bytes) -> dict[str, bytes]:
    """Alone in its folder, an SVG can pull in no other file, and its scripts are dropped."""
    import typst

    with tempfile.TemporaryDirectory(prefix="osmeter-") as scratch:
        page = Path(scratch, "page.typ")
        page.write_text(_PAGE)
        page.with_name("figure").write_bytes(content)
        try:
            svg, pdf = typst.compile(str(page), format="svg"), typst.compile(str(page))
        except typst.TypstError as error:
            raise BadInput(f"cannot be read: {error}. Save it again") from error
    return {"svg": svg[0] if isinstance(svg, list) else svg, "pdf": pdf}


def figure_name(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower()))[:60]


def read_figure(folder: Path, address: str) -> Picture:
    """Without its caption. Raises BadInput."""
    name = unquote(address).replace("\\", "/")
    try:
        files = _redrawn(_content(folder, name))
    except (BadInput, OSError, RuntimeError, ValueError) as error:
        raise BadInput(f"the figure '{name[:80]}' {error}.") from error
    width, height = map(float, re.findall(rb'viewBox="0 0 (\S+) (\S+)"', files["svg"])[0])
    scale = min(_WIDEST_IN / width, _TALLEST_IN / height)
    own = f"notes-{figure_name(Path(name).stem)}"
    return Picture(own, "", files, round(scale * height, 2), round(scale * width, 2))
