import codecs
import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from osmeter.errors import BadInput
from osmeter.locations import project_root
from osmeter.report.notes.entries import MAX_BYTES
from osmeter.report.notes.template import template_text
from tests.support.report_text import line_of, report_of, text_of

NOTES = """\
title: Measuring a café’s server
authors: [First Author, Second Author]
hardware:
  memory_speed: 3200 MT/s
  disk_latency: 90 µs
predictions:
  System call:
    hardware: 100 cycles
    software: 50 ns
    reason: From the manual.
  RAM latency: 80 ns
discussion:
  syscall: |
    Our first paragraph,
    on two lines.

    Our second.
hosts:
  beta:
    hardware:
      link_speed: 100 Mbit/s
"""


def test_notes_reach_every_part_of_the_report(pair, notes_from):
    document = report_of(pair, notes_from(NOTES))
    assert document.title == "Measuring a café’s server"
    assert document.authors == ["First Author", "Second Author"]
    assert line_of(document, "summary", "RAM latency")["Predicted"].text == "80 ns †"
    assert (
        line_of(document, "summary", "Peak bandwidth, remote")["Base hardware"].text == "12.5 MB/s"
    )
    link = line_of(document, "machine", "Link speed")
    assert link["alpha (client)"].text == "1 Gbit/s"
    assert link["beta (server)"].aside == "from the notes; the machine reports 1 Gbit/s"
    section = text_of(document, "experiment-syscall")
    assert "83.3 ns. Hardware: 100 cycles. Software: 50 ns. From the manual." in section
    assert section.endswith("Discussion. Our first paragraph, on two lines.\nOur second.")


def test_the_manual_s_example_is_read_with_spaces_or_with_tabs(notes_from):
    manual = (project_root() / "docs" / "report.md").read_text()
    example = manual.partition("```yaml\n")[2].partition("```")[0]
    notes = notes_from(example)
    assert (notes.hours, notes.warnings, "net_rtt" in notes.left_out) == (30, [], True)
    assert notes_from(re.sub("(?m)^ +", lambda m: "\t" * (len(m[0]) // 2), example)) == notes


def test_the_template_as_written_changes_nothing(pair, notes_from):
    assert text_of(report_of(pair, notes_from(template_text(pair)))) == text_of(report_of(pair))


def test_the_template_can_be_filled_in_where_it_stands(pair, notes_from):
    text = template_text(pair).replace("  disk_seek: ", "  disk_seek: 4 ms ")
    text = text.replace("System call:\n    hardware:", "System call:\n    hardware: 40 ns")
    notes = notes_from(text.replace("  loop: |\n", "  loop: |\n    Ours: #1.\n"))
    assert notes.hosts["alpha"].hardware["disk_seek"].value == 4e6
    assert [p.hardware.value for p in notes.hosts["alpha"].predictions.values()] == [40]
    assert [(name, b.text) for name, (b,) in notes.discussion.items()] == [("loop", "Ours: #1.")]


SAVED = {
    "with a byte order mark": codecs.BOM_UTF8 + NOTES.encode(),
    "by Notepad": NOTES.replace("\n", "\r\n").encode("utf-16"),
    "in the Windows code page": NOTES.replace("\n", "\r\n").encode("cp1252"),
    "with spaces at the ends of lines": NOTES.replace("\n", "  \n").encode(),
    "with no last newline": NOTES.rstrip().encode(),
    "indented with tabs": NOTES.replace("  ", "\t").encode(),
    "with a tab for four spaces": NOTES.replace("    ", "\t").encode(),
    "with one line tabbed in at two": NOTES.replace("  disk_latency", "\tdisk_latency").encode(),
    "with one line tabbed in at four": NOTES.replace("    software", "\tsoftware").encode(),
    "with one line of prose tabbed in": NOTES.replace("    Our first", "\tOur first").encode(),
    "pasted from a web page": NOTES.replace("  ", "\u00a0\u00a0").replace(": ", ":\u00a0").encode(),
    "between document markers": f"---\n{NOTES}...\n".encode(),
    "with names in other words": NOTES.replace("memory_speed", "RAM speed")
    .replace("System call", "syscall")
    .replace("title", "Title")
    .encode(),
}


@pytest.mark.parametrize("how", SAVED)
def test_notes_as_people_save_them_read_like_clean_ones(notes_from, how):
    assert notes_from(SAVED[how]) == notes_from(NOTES)


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ("title", "titel", 1, "Did you mean 'title'?"),
        ("memory_speed", "memory_sped", 4, "Did you mean 'memory_speed'?"),
        ("System call", "Sytem call", 7, "Did you mean 'System call'?"),
        ("software", "sofware", 9, "Did you mean 'software'?"),
        ("  syscall", "  sycall", 13, "Did you mean 'syscall'?"),
        ("beta", "betta", 19, "Did you mean 'beta'?"),
        ("90 µs", "90", 5, "has no unit. Write a time, such as 120 ns"),
        ("90 µs", "0 µs", 5, "must be above zero"),
        ("80 ns", "80 GB/s", 11, "is not a time"),
        ("50 ns", "-50 ns", 9, "Remove the minus sign"),
        ("reason: From the manual.", "total: 1 us", 10, "not both"),
        ("RAM latency", "syscall", 11, "already given on line 7"),
        ("disk_latency", "memory_speed", 5, "already given on line 4"),
        ("a café’s server", "this: a server", 1, "put it in quotes"),
        ("a café’s server", "server #1", 1, "put the text in quotes"),
        ("From the manual.", "&c. from the manual", 10, "put it in quotes"),
        ("From the manual.", "!important to us", 10, "put it in quotes"),
        ("From the manual.", "{{ 7*7 }}", 10, "put it in quotes"),
        ("From the manual.", "'From the manual.", 10, "not closed"),
        ("disk_latency: ", "disk_latency:", 5, "a colon and a space"),
        ("    Our second.", "Our second.", 17, "indent"),
        ("café", "caf\x00", 1, "control character"),
    ],
)
def test_a_mistake_gets_its_line_and_a_suggestion(notes_from, old, new, line, advice):
    with pytest.raises(BadInput) as raised:
        notes_from(NOTES.replace(old, new, 1))
    assert f"notes.yml, line {line}: " in str(raised.value)
    assert advice in str(raised.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [("#" * (MAX_BYTES + 1), "limit of 256 KiB"), ("[" * 5000, "nested too deeply")],
    ids=["large", "deep"],
)
def test_a_file_past_the_limits_is_refused(notes_from, content, message):
    with pytest.raises(BadInput, match=message):
        notes_from(content)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(0, len(NOTES)), st.integers(0, 12), st.text(":-[]{}&*!|>'\"#%@ \n\tx0", max_size=4)
)
def test_damaged_notes_are_read_or_refused_with_a_line(notes_from, at, cut, added):
    try:
        outcome = isinstance(notes_from(NOTES[:at] + added + NOTES[at + cut :]).title, str)
    except BadInput as error:
        outcome = ", line " in str(error)
    assert outcome


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hardware: {memory_speed: 3.2}", "3200 MT/s"),
        ("hardware: {memory_speed: 25600}", "3200 MT/s"),
        ("hardware: {disk_rpm: 7.2}", "7200 rpm"),
        ("predictions: {RAM read bandwidth: {hardware: 25 GB/s, software: 5 GB/s}}", "minus"),
        ("predictions: {RAM read bandwidth: {hardware: 25 GB/s, software: -50 GB/s}}", "smaller"),
    ],
)
def test_a_figure_that_would_give_an_impossible_prediction_is_refused(notes_from, text, cause):
    with pytest.raises(BadInput, match=f"line 1: .*{cause}"):
        notes_from(text)
