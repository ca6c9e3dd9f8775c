"""Each format, read back by the program that people would read it with."""

import json
import random
import re
import shutil
import subprocess
from contextlib import suppress
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from osmeter.bundle.opening import Bundle
from osmeter.report import html, latex, markdown, maths, pdf
from osmeter.report.document import Cell, Column, Document, Paragraph, Row, Section, Span, Table
from osmeter.report.notes.reading import read_notes
from tests.support.report_bundles import HOSTILE, make_bundle
from tests.support.report_text import paper_of, report_of

PLACES = ("title", "author", "disk", "reason", "words", "note")
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="9"><circle r="5"/></svg>'
MARKED_UP = r"""Some *soft* and **loud** words, `a_b <i>`,
[a link](https://example.org/a_b#c%20d) [@book].
$<script>x^2</script>$ and $\input{x}$ are in [@fig:notes-ours].

$$T_\text{a_b} = \frac{\sum_i t_i'}{n} \le 5%$$

7. [seven]
   - deep
     > deeper

```
\end{verbatim} ``` #x  </pre>
```

| Who | $n$ |
|---|--:|
| *Ann* | `12` |

![Our *own* $x$](ours.svg)
"""
SHOWN = [
    *("Some soft and loud words, a_b <i>, a link", "[1].", r"$\input{x}$ are in Figure 1."),
    *(
        "[seven]",
        "deeper",
        r"\end{verbatim}",
        "#x </pre>",
        "Ann",
        "Figure 1. Our own",
        "A Book.",
    ),
]
OWN_PAPER = r"""
\documentclass[twocolumn]{article}
\usepackage{booktabs,graphicx}
\begin{document}
\begin{table*}\input{tables/summary}\caption{Summary}\end{table*}
\begin{table}\input{tables/syscall-predicted}\caption{Calls}\end{table}
\begin{table}\input{tables/machine}\caption{Machine}\end{table}
\begin{figure}\includegraphics[width=\columnwidth]{figures/system-calls}\end{figure}
Our words.
\end{document}
"""


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing), reason=f"{missing} not installed")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.text, self.tags = "", set()
        self.feed(source)

    def handle_starttag(self, tag, _):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """A document with the hostile text in each place, followed by that place's name."""
    folder = tmp_path_factory.mktemp("hostile")
    text = {place: f"{HOSTILE} {place}" for place in PLACES}
    for place in ("reason", "words"):  # these are Markdown
        text[place] = re.sub(r"[$*`]", r"\\\g<0>", text[place])
    hosts, suspect = {f"{HOSTILE} host": "beta"}, {"syscall": text["note"]}
    bundle = Bundle(make_bundle(folder / "bundle", hosts, only=["syscall"], suspect=suspect))
    notes = {
        "title": text["title"],
        "authors": [text["author"], "Zoë Øre 名"],
        "hardware": {"disk_model": text["disk"]},
        "predictions": {"System call": {"total": "1 us", "reason": text["reason"]}},
        "discussion": {"syscall": text["words"]},
    }
    (folder / "notes.yml").write_text(json.dumps(notes))
    return paper_of(bundle, read_notes(folder / "notes.yml", bundle))


@pytest.fixture(scope="module")
def marked_up(tmp_path_factory):
    folder = tmp_path_factory.mktemp("marked_up")
    bundle = Bundle(make_bundle(folder / "bundle", only=["loop"]))
    (folder / "ours.svg").write_text(SVG)
    notes = {"discussion": {"loop": MARKED_UP}, "references": {"book": "A *Book*."}}
    (folder / "notes.yml").write_text(json.dumps(notes))
    return paper_of(bundle, read_notes(folder / "notes.yml", bundle))


def assert_all_is_marked_up(shown):
    shown = " ".join(shown.split())
    assert [words for words in SHOWN if words not in shown] == []


def assert_all_is_text(shown):
    def packed(text):
        return re.sub(r"[\s\u200b\xad]", "", text)

    assert [p for p in (*PLACES, "host") if packed(f"{HOSTILE} {p}") not in packed(shown)] == []


def text_of_pdf(path):
    return subprocess.check_output(["pdftotext", "-raw", path, "-"], text=True)


def compiled(source):
    """The PDF's text. Nothing may stick out of its line, or off its page."""
    command = ["pdflatex", "-no-shell-escape", "-halt-on-error", "-interaction=nonstopmode"]
    done = subprocess.run([*command, source.name], cwd=source.parent, capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert re.findall("Overfull.*|Float too large.*", log) == []
    return text_of_pdf(source.with_suffix(".pdf"))


def test_hostile_text_stays_text_in_html(hostile, tmp_path):
    page = Page(html.write_document(hostile, tmp_path).read_text())
    assert_all_is_text(page.text)
    assert "script" not in page.tags


def test_hostile_text_stays_text_in_markdown(hostile, tmp_path):
    source = markdown.write_document(hostile, tmp_path).read_text()
    page = Page(MARKDOWN.render(source))
    assert_all_is_text(page.text)
    assert "table" in page.tags
    assert not page.tags & {"script", "code"}
    assert "<em>b</em>" not in MARKDOWN.render(source)
    assert 'href="u"' not in MARKDOWN.render(source)


@pytest.mark.parametrize("renderer", [html, markdown])
def test_markup_in_the_notes_is_set_on_a_screen(marked_up, tmp_path, renderer):
    source = renderer.write_document(marked_up, tmp_path).read_text()
    page = Page(MARKDOWN.render(source) if renderer is markdown else source)
    assert_all_is_marked_up(page.text)
    assert {"em", "strong", "code", "pre", "ol", "ul", "blockquote", "a", "img"} <= page.tags
    assert not page.tags & {"script", "i"}
    assert all((tmp_path / name).exists() for name in re.findall(r"figures/[\w-]+\.svg", source))


@needs("pdflatex", "pdftotext")
def test_markup_in_the_notes_is_set_on_paper(marked_up, tmp_path):
    assert_all_is_marked_up(text_of_pdf(pdf.write_document(marked_up, tmp_path)))
    source = latex.write_document(marked_up, tmp_path)
    assert r"\[T_{\text{a\_b}} = \frac{\sum_i" in source.read_text()
    assert_all_is_marked_up(compiled(source))


@pytest.mark.slow
@needs("pdflatex", "pdftotext")
def test_whatever_passes_as_a_formula_compiles(tmp_path):
    commands = sorted(maths._SIGN | maths._FONT | maths._ACCENT | maths._OTHER)
    pieces = [*"a1^_'{}()[].≈µ% ", "{a}", "{b}", r"\text{é_}", r"\left(", r"\right)"]
    draw = random.Random(1)
    tried = [rf"a {command}{{b}}{{c}}" for command in commands if command[1:] not in "left right"]
    assert [maths.checked(source) for source in tried]
    for _ in range(3000):
        parts = (draw.choice(draw.choice((pieces, pieces, commands))) for _ in range(5))
        tried.append("".join(part + " " * part[1:].isalpha() for part in parts))
    blocks = []
    for source in tried:
        with suppress(ValueError):
            blocks.append(Paragraph("", spans=(Span(maths.checked(source), "maths"),)))
    assert len(blocks) > 500
    compiled(latex.write_document(Document("T", "S", [Section("S", "s", blocks)]), tmp_path))


@given(st.text("<>&\\`*_[](){}|#$~@-+=:/.!1 aw\n\"';", min_size=1, max_size=30))
def test_any_text_reads_back_from_a_markdown_paragraph_or_cell(text):
    escaped = markdown.escape(text)
    for source in (escaped, f"| {escaped} |\n|--|"):
        page = Page(MARKDOWN.render(source))
        assert page.text.split() == text.split()
        assert page.tags <= {"p", "table", "thead", "tr", "th"}


@needs("pdftotext")
def test_hostile_text_stays_text_in_the_pdf(hostile, tmp_path):
    assert_all_is_text(text_of_pdf(pdf.write_document(hostile, tmp_path)))


@needs("pdftotext")
def test_no_line_of_the_pdf_ends_inside_a_figure_or_before_its_unit(tmp_path):
    words = " ".join(f"{'ab ' * (n % 5)}{123 + n}.45 ns" for n in range(200))
    document = Document("T", "S", [Section("S", "s", [Paragraph(words)])])
    assert not re.search(r"\d\.?\n[\d.]* ?ns", text_of_pdf(pdf.write_document(document, tmp_path)))


@needs("pdflatex", "pdftotext")
def test_hostile_text_stays_text_in_compiled_latex(hostile, tmp_path):
    assert_all_is_text(compiled(latex.write_document(hostile, tmp_path)))


@needs("pdflatex", "pdftotext")
def test_tables_and_figures_go_into_a_two_column_paper(hostile, tmp_path):
    latex.write_document(hostile, tmp_path)
    (tmp_path / "paper.tex").write_text(OWN_PAPER)
    text = compiled(tmp_path / "paper.tex")
    assert "Example CPU 3000" in text
    assert "Time per call" in text


@needs("pdflatex", "pdftotext")
def test_a_long_table_s_caption_is_on_the_page_of_its_first_row(tmp_path):
    def table(number):
        rows = [Row([Cell(f"start{number}."), Cell("words " * 300)])] * (1 + number % 3)
        return Table(f"t{number}", f"caption{number}.", [Column("A"), Column("B")], rows, True)

    document = Document("T", "S", [Section("S", "s", [table(number) for number in range(12)])])
    for page in compiled(latex.write_document(document, tmp_path)).split("\f"):
        assert set(re.findall(r"caption(\d+)", page)) <= set(re.findall(r"start(\d+)", page))


@needs("pdflatex", "pdftotext")
def test_the_room_kept_for_a_long_table_leaves_no_gap_over_its_heading(tmp_path):
    table = Table("t", "Long.", [Column("A")], [Row([Cell("a")])] * 60)
    sections = [Section("One", "a", [Paragraph("Above")]), Section("Below", "b", [table])]
    compiled(source := latex.write_document(Document("T", "S", sections), tmp_path))
    boxes = subprocess.check_output(["pdftotext", "-bbox", source.with_suffix(".pdf"), "-"])
    above, below = map(float, re.findall(rb'yMax="([\d.]+)">(?:Above|Below)', boxes))
    assert 0 < below - above < 60  # points


@pytest.mark.slow
@needs("pdflatex", "pdftotext")
@pytest.mark.parametrize("style", [paper_of, report_of])
def test_a_whole_report_compiles_with_no_page_empty_and_nothing_sticking_out(pair, tmp_path, style):
    pages = compiled(latex.write_document(style(pair), tmp_path)).split("\f")[:-1]
    assert "Disk contention" in "".join(pages)
    assert min(map(len, pages)) > 100
    assert len(pages[0].splitlines()) > 35
