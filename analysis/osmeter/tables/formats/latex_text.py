"""The plain text that some LaTeX sets."""

import logging
import re
from functools import cache, lru_cache
from typing import Any

_LONGEST_SOURCE = 1000
# Each macro's arguments, and the text made of them.
_MACROS = {
    **dict.fromkeys(("SI", "qty"), ("[{{", "%(2)s %(3)s")),
    **dict.fromkeys(("SIrange", "qtyrange"), ("[{{{", "%(2)s-%(3)s %(4)s")),
    **dict.fromkeys(("num", "si", "unit", "tablenum", "numprint"), ("[{", "%(2)s")),
    **dict.fromkeys(("makecell", "thead", "shortstack"), ("[{", "%(2)s")),
    **dict.fromkeys(("texttt", "textsf", "mbox", "underline", "bm", "textup"), ("{", "%(1)s")),
    **dict.fromkeys(("textcolor", "colorbox", "rotatebox", "parbox"), ("[{{", "%(3)s")),
    **dict.fromkeys(("cellcolor", "rowcolor", "color", "cite"), ("[{", "")),
    **dict.fromkeys(("footnote", "tablefootnote", "tnote"), ("[{", "")),
    **dict.fromkeys(("label", "ref", "hspace", "vspace", "phantom", "sout"), ("*{", "")),
    **dict.fromkeys(("bf", "it", "tt", "rm", "em", "bfseries", "itshape", "centering"), ("", "")),
    **dict.fromkeys(("small", "footnotesize", "scriptsize", "large", "xspace", "hfill"), ("", "")),
    **dict.fromkeys(("mu", "upmu", "textmu"), ("", "μ")),
    **dict.fromkeys(("newline", "\\"), ("", " ")),
    "numrange": ("[{{", "%(2)s-%(3)s"),
    "textsuperscript": ("{", "^%(1)s"),
    "footnotemark": ("[", ""),
    "rule": ("[{{", ""),
}


@lru_cache(maxsize=4096)
def plain_text(source: str) -> str:
    source = source.strip()[:_LONGEST_SOURCE]
    if not re.search(r"[\\${~]", source):
        return source
    # A word that is not a known macro stays as its name, so \micro\second is "microsecond".
    parser_context, converter = _converter()
    source = re.sub(
        r"\\(?:begin\{tabular\}(?:\[\w\])?\{(?:[^{}]|\{[^{}]*\})*\}|end\{tabular\})", "", source
    )
    known = converter.latex_context.get_macro_spec
    source = re.sub(r"\\([A-Za-z]+)", lambda m: m[0] if known(m[1]) else f"{{{m[1]}}}", source)
    try:
        text: str = converter.latex_to_text(source, latex_context=parser_context)
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
        return source  # pylatexenc gives way on some malformed input; the row is then listed
    return text


@cache
def _converter() -> tuple[Any, Any]:
    from pylatexenc import latex2text, latexwalker, macrospec  # slow to load

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    parsing = latexwalker.get_default_latex_context_db()
    specs = [macrospec.MacroSpec(name, arguments) for name, (arguments, _) in _MACROS.items()]
    parsing.add_context_category("tables", macros=specs, prepend=True)
    setting = latex2text.get_default_latex_context_db()
    texts = [latex2text.MacroTextSpec(name, text) for name, (_, text) in _MACROS.items()]
    setting.add_context_category("tables", macros=texts, prepend=True)
    return parsing, latex2text.LatexNodes2Text(setting)
