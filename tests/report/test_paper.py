"""The paper: what it has for each operation, what it leaves to the audit, and what it must say."""

import re

import pytest

from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.bundle.rows import SummaryRow
from osmeter.report.document import Gallery, Paragraph, Table
from tests.support.kept_bundles import FIXTURES
from tests.support.report_bundles import make_bundle
from tests.support.report_text import line_of, paper_of, report_of, text_of


@pytest.fixture(scope="module")
def paper(pair):
    return paper_of(pair)


def test_it_reads_in_the_course_s_order(paper):
    assert [section.anchor for section in paper.sections] == [
        *("introduction", "machine", "cpu", "memory", "network", "files", "summary", "references")
    ]


def test_each_operation_has_a_method_a_prediction_one_exhibit_and_a_sentence_of_evidence(paper):
    sections = [s for _, s in paper.walk() if s.anchor.startswith("experiment-")]
    sections = [section for section in sections if section.anchor != "experiment-core_latency"]
    assert len(sections) == 17
    for section in sections:
        leads = {b.lead: b.text for b in section.blocks if isinstance(b, Paragraph)}
        assert [lead for lead in leads if lead != "Suspect:"][:4] == [
            *("Method.", "Prediction.", "Results.", "Evidence.")
        ]
        assert not re.search(r"\. [A-Z]", leads["Evidence."])
        (exhibit,) = (b for b in section.blocks if isinstance(b, Gallery | Table))
        (shown,) = exhibit.pictures if isinstance(exhibit, Gallery) else [exhibit]
        assert leads["Results."].startswith(f"{shown.number} ")


def test_what_is_folded_under_it_is_the_rest_of_the_audit(pair, paper):
    audit = report_of(pair)
    for kind in ("tables", "pictures"):
        ours, all_of_them = ([each.name for each in getattr(d, kind)()] for d in (paper, audit))
        assert len(set(ours)) == len(ours)
        assert set(all_of_them) <= set(ours)
    assert len(paper.tables(details=False)) < 20 < 60 < len(audit.tables())
    assert "tuning-client" in {table.name for table in paper.tables(details=False)}


def test_a_suspect_figure_is_said_at_the_start_and_in_its_section(paper):
    assert "Suspect: Major page fault per byte." in text_of(paper, "introduction")
    section = text_of(paper, "experiment-page_fault")
    assert re.search("Suspect: Major page fault per byte, .* the pages were in the cache", section)
    assert "Evidence. The check “event count” failed" in section
    assert "The kernel counted one fault" not in section


def test_evidence_that_passed_is_said_in_words_with_the_tool_s_figure(paper):
    assert re.search(
        r"Evidence. Under tracing, the kernel reported one entry for each call; the cross-check "
        r"with perf \[\d\] passed \(System call: 6\d(\.\d)? ns, against our \S+ ns beside it\)\.",
        text_of(paper, "experiment-syscall"),
    )


def test_a_missing_figure_has_its_reason_and_the_advice_is_left_to_the_audit(tmp_path):
    bundle = Bundle(make_bundle(tmp_path, only=["net_rtt", "remote_read"]))
    for row in (row for row in bundle.summary if row.status == "skipped"):
        row.note = "there is no server. To name one, put a second host in the inventory's group"
    for anchor in ("experiment-net_rtt", "experiment-remote_read"):
        assert re.search(
            "Skipped: .* there is no server.$", text_of(paper_of(bundle), anchor), re.M
        )
    assert "inventory" not in text_of(paper_of(bundle))
    assert "inventory" in text_of(report_of(bundle))


@pytest.mark.parametrize(
    "shape",
    [{"clients": {"a": "b", "c": None}}, {"unfinished": ["syscall", "net_rtt"]}],
    ids=["two clients", "nothing finished"],
)
def test_names_are_unique_and_links_lead_somewhere(tmp_path, shape):
    document = paper_of(Bundle(make_bundle(tmp_path, only=["syscall", "net_rtt"], **shape)))
    parts = [*(s for _, s in document.walk()), *document.tables(), *document.pictures()]
    anchors = [part.anchor for part in parts]
    assert len(set(anchors)) == len(anchors)
    links = {block.link for block in document.blocks() if isinstance(block, Paragraph)}
    assert links | {r.cells[0].link for t in document.tables() for r in t.rows} <= {"", *anchors}


def test_ticks_stand_beside_cycles(paper):
    line = line_of(paper, "summary", "System call")
    time, cycles, ticks = (float(line[t].text.split()[0]) for t in ("Measured", "Cycles", "Ticks"))
    assert (cycles / time, ticks / time) == pytest.approx((3.0, 2.8), rel=0.03)


def test_rows_with_no_spec_are_in_it(tmp_path):
    bundle = Bundle(make_bundle(tmp_path, only=["loop"]))
    bundle.summary.append(SummaryRow("alpha", "gpu.launch", {}, unit="ns", value=4200))
    line = line_of(paper_of(bundle), "other-measured", "gpu.launch")
    assert (line["Measured"].text, line["Status"].aside) == ("4.20 µs", "no evidence")


def test_notes_replace_a_method_and_say_who_did_what(pair, notes_from):
    notes = notes_from(
        "methods: {System calls: We *loop*., general: Ours.}\n"
        "contributions: {Ann: {work: The CPU, hours: '7,5 h'}, Bo: {work: Disks., hours: 4}}"
    )
    for document in (paper_of(pair, notes), report_of(pair, notes)):
        assert text_of(document, "experiment-syscall").startswith("Method. We loop.\n")
        assert "vDSO" not in text_of(document)
        assert text_of(document, "introduction").endswith(
            "Method. Ours.\nWho did what. Ann (7.5 hours): The CPU. Bo (4 hours): Disks. "
            "The work took about 11.5 hours in all."
        )


def test_a_section_that_is_left_out_leaves_the_summary_but_still_feeds_predictions(
    pair, notes_from
):
    document = paper_of(pair, notes_from("leave_out: [System calls, network, tuning, page_fault]"))
    anchors = {section.anchor for _, section in document.walk()}
    assert not anchors & {"experiment-syscall", "network", "experiment-net_rtt"}
    assert not [table for table in document.tables() if "tuning" in table.name]
    assert not re.search("System call|Ping", text_of(document, "summary"))
    assert "Suspect" not in text_of(document)
    assert "“System call” as measured" in text_of(document, "experiment-task")


def test_a_warning_about_the_whole_run_cannot_be_left_out(tmp_path, notes_from):
    bundle = Bundle(make_bundle(tmp_path / "bundle", only=["loop"], profile="smoke"))
    document = paper_of(bundle, notes_from("leave_out: introduction, machine", bundle))
    assert [section.title for section in document.sections][:2] == ["", "CPU and system services"]
    assert "Do not quote its figures" in text_of(document)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: path.name)
def test_a_kept_bundle_s_checks_say_what_was_counted_and_what_was_compared(path):

    with open_bundle(path) as bundle:
        audit, paper = report_of(bundle), paper_of(bundle)
    found = line_of(audit, "net-bandwidth-evidence", "retransmits")["Outcome"].text
    assert re.fullmatch(r"counted \d, expected at most [\d.]+", found)
    assert line_of(audit, "net-rtt-crosscheck", "Mean at ping's pace")["Tool"].text == "ping"
    assert "(Pipe round trip (two switches), process: " in text_of(paper, "experiment-switch")
    assert not re.search("inventory's|confirmed|unclear", text_of(paper))
    for table in audit.tables():
        names = [row.cells[0].text for row in table.rows]
        assert len(set(names)) == len(names) or "crosscheck" in table.name, table.name


def test_a_cross_check_is_explained_and_no_sentence_claims_more_than_was_checked(paper):
    assert "may differ from the result" in text_of(paper, "introduction")
    assert "own CPUs" not in text_of(paper, "experiment-contention")  # readers outnumber CPUs
    assert re.search(r"L1 takes .*, up to a step at ", text_of(paper, "experiment-memory_latency"))


@pytest.mark.parametrize("dirty", [False, True])
def test_an_edited_osmeter_is_not_cited_as_the_commit_alone(pair, monkeypatch, dirty):
    monkeypatch.setattr(pair.manifest, "source_dirty", dirty)
    assert ("with local changes" in text_of(paper_of(pair), "references")) == dirty
