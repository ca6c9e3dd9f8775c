"""Markdown in the notes: what becomes markup, what stays text, and where a figure may come from."""

import io
import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from PIL import Image

from osmeter.errors import BadInput
from osmeter.report import maths
from osmeter.report.document import Code, Gallery, Nested, Paragraph, Span, Table
from tests.support.report_text import paper_of, text_of


@pytest.fixture
def notes_with(notes_from):
    def read(text, more=""):
        lines = "".join(f"    {line}\n" for line in text.split("\n"))
        return notes_from(f"discussion:\n  syscall: |\n{lines}{more}")

    return read


def png():
    Image.new("RGB", (60, 30), "red").save(content := io.BytesIO(), "png")
    return content.getvalue()


def test_blocks_and_emphasis_are_read(notes_with):
    text = "A *b **c*** `d`\n\n3. e\n   - f\n\n```c\nif (a)\n  b;\n```"
    text += "\n\n| g | h |\n|--|--:|\n| 1 | 2 |"
    paragraph, numbers, code, table = notes_with(text).discussion["syscall"]
    assert paragraph.text == "A b c d"
    assert [span.kind for span in paragraph.spans] == ["text", "em", "text", "code"]
    assert (numbers.marker, numbers.start) == ("number", 3)
    assert [type(block) for block in numbers.items[0]] == [Paragraph, Nested]
    assert code == Code("if (a)\n  b;")
    assert isinstance(table, Table)
    assert [(c.title, c.numeric) for c in table.columns] == [("g", False), ("h", True)]


@pytest.mark.parametrize(
    "text",
    [
        "<b>x</b> <!-- c --> &lt; <script>alert(1)</script>",
        r"\input{/etc/hostname} \textbf{x} #read(1) #[x]",
        "It cost $5 and $10, or $5-$10, in page_fault_count.",
        "It is $5 a month, in US$.",
        "Take 4*1024*1024 bytes, a*b and c*d, and __asm__ __volatile__.",
        "[1]: https://example.org/paper",
        "[a](javascript:alert(1)) [b](notes.yml)",
        "---",
    ],
)
def test_what_is_not_markdown_stays_as_typed(notes_with, text):
    notes = notes_with(text)
    (paragraph,) = notes.discussion["syscall"]
    assert (paragraph.text, {span.kind for span in paragraph.spans}) == (text, {"text"})
    assert notes.warnings == []


def test_maths_is_read_beside_a_digit_and_on_its_own(notes_with):
    (paragraph,) = notes_with("35$\\mu$s\n$$\na \\le 5%\n$$").discussion["syscall"]
    assert [span for span in paragraph.spans if span.kind != "text"] == [
        Span(r"\mu", "maths"),
        Span(r"a \leq  5\%", "display"),
    ]


@pytest.mark.parametrize(
    ("formula", "why"),
    [
        (r"\input{x}", r"\input is not among"),
        (r"\text{\input{x}}", r"\text is not among"),
        (r"\begin{matrix}a\end{matrix}", r"\begin is not among"),
        ("^^5cinput", "needs braces"),
        (r"x^\sqrt{2}", "needs braces"),
        (r"\frac{a}", "missing or extra"),
        ("a}{b", "missing or extra"),
        ("a" * 501, "longer than 500"),
    ],
)
def test_other_maths_stays_text_with_a_warning(notes_with, formula, why):
    notes = notes_with(f"First.\n\n${formula}$")
    assert notes.discussion["syscall"][1].spans == (Span(f"${formula}$"),)
    (warning,) = notes.warnings
    assert "line 5: " in warning
    assert why in warning


def test_words_in_a_formula_are_escaped_for_latex():
    formula = maths.checked(r"T_\text{a_b 5%} ≈ 2")
    assert maths.as_latex(formula).startswith(r"T_{\text{a\_b 5\%}} {\text{")


def test_citations_and_pointers_get_their_numbers(pair, notes_with, tmp_path):
    (tmp_path / "our plot.png").write_bytes(png())
    text = "[@b, p. 4; @a] [@tbl:machine] [@fig:notes-our-plot]\n\n![Ours](<our plot.png>)"
    document = paper_of(pair, notes_with(text, "references: {a: First., b: '*Second*.'}"))
    assert "[2, p. 4; 1] Table 1 Figure 2\nOurs" in text_of(document, "experiment-syscall")
    assert text_of(document, "references").startswith("First.\nSecond.\nLarry McVoy")
    assert "lmbench [3]" in text_of(document, "introduction")


@pytest.mark.parametrize(("more", "number"), [("", 1), ("references: {a: First.}", 2)])
def test_the_report_s_own_references_can_be_cited(pair, notes_with, more, number):
    document = paper_of(pair, notes_with("As in [@lmbench; @osmeter].", more))
    assert f"As in [{number}, {number + 1}]." in text_of(document, "experiment-syscall")
    assert f"lmbench [{number}]" in text_of(document, "introduction")
    assert f"osmeter [{number + 1}]" in text_of(document, "introduction")


def test_a_formula_may_start_with_a_number_and_use_text_fonts(notes_with):
    notes = notes_with(r"$2n$ $2 + 3$ $4 \times 5$ $\texttt{rdtsc} \implies \textbf{x}$")
    assert [span.kind for span in notes.discussion["syscall"][0].spans][::2] == ["maths"] * 4


def test_no_text_is_lost_without_a_word(pair, notes_from):
    with pytest.raises(BadInput, match=r"line 2: .* 'memory' would be lost"):
        notes_from("contributions:\n  A: {work: CPU, memory, hours: 3}")
    assert notes_from("contributions: {A: {work: , hours: 3}}").contributions["A"].hours == 3
    notes = notes_from("discussion:\n  memory: About all of it.\n  futex: Not run.")
    assert text_of(paper_of(pair, notes), "memory").startswith("About all of it.")
    (warning,) = notes.warnings
    assert "line 3: this run has no futex" in warning


def test_text_that_is_not_indented_is_told_how(notes_from):
    with pytest.raises(BadInput, match=r"line 3: .* indented deeper than the name"):
        notes_from("discussion:\n  syscall: |\n  We saw this.\n")


def test_a_figure_keeps_its_shape_and_loses_its_scripts(notes_with, tmp_path):
    (tmp_path / "a.png").write_bytes(png())
    (tmp_path / "b.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="10" height="20"><script>alert(1)</script>'
        '<rect width="5" height="5"/></svg>'
    )
    blocks = notes_with("![a](a.png) ![b](b.svg)").discussion["syscall"]
    assert [type(block) for block in blocks] == [Gallery, Gallery]
    wide, tall = (block.pictures[0] for block in blocks)
    assert [(p.width_in, p.height_in) for p in (wide, tall)] == [(5, 2.5), (1.7, 3.4)]
    assert b"script" not in tall.draw["svg"]
    assert tall.draw["pdf"].startswith(b"%PDF")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("![a](../outside.png)", "outside the notes' folder"),
        ("![a](%2E%2E/outside.png)", "outside the notes' folder"),
        ("![a](link.png)", "outside the notes' folder"),
        ("![a](OUTSIDE)", "outside the notes' folder"),
        ("![a](https://example.org/a.png)", "outside the notes' folder"),
        ("![a](absent.png)", "does not exist"),
        ("![a](notes.yml)", "is not one of .png"),
        ("![a](cut.png)", "cannot be read"),
        ("[@ostp]", "Did you mean 'ostep'"),
        (
            "[@fig:latency]",
            "no figure [@fig:latency]. Valid choices: call-arguments, memory-latency",
        ),
        ("> > > > > deep", "4 deep at most"),
        ("*a " * 900 + "b* " * 900, "4 deep at most"),
        ("|a" * 13 + "|\n" + "|-" * 13 + "|", "12 columns at most"),
        ("$a$ " * 501, "500 formulas at most"),
    ],
    ids=lambda value: value[:24],
)
def test_a_mistake_in_prose_gets_its_line(pair, notes_with, tmp_path, text, message):
    (outside := tmp_path.parent / "outside.png").write_bytes(png())
    (tmp_path / "link.png").symlink_to(outside)
    (tmp_path / "cut.png").write_bytes(png()[:40])
    text = text.replace("OUTSIDE", str(outside))
    with pytest.raises(BadInput) as raised:
        paper_of(pair, notes_with(text, "references: {ostep: A book.}"))
    assert "notes.yml, line 3: " in str(raised.value)
    assert message in str(raised.value)


PIECES = [*"*_`$[]()!>#-|\\{}^ \n", "$$", "[@", "1. ", "a", "```", "\n\n", "|--|", "![", "fig:"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=40)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_prose_is_read_or_refused_with_a_line(notes_from, text):
    try:
        notes = notes_from(json.dumps({"discussion": f"a{text}", "references": {"a": "b"}}))
        outcome = bool(notes.discussion["conclusion"])
    except BadInput as error:
        outcome = ", line " in str(error)
    assert outcome
