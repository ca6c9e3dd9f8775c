"""What the report says of bundles of each shape, whatever the format."""

import re
import shutil

import msgspec
import pytest

from osmeter.bundle.machine import Machine
from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import DISTURBED, CheckRow, SummaryRow
from osmeter.catalog.plan import select_experiments
from osmeter.report.compose.report import compose
from osmeter.report.loading import load_report
from osmeter.report.page import render_page
from osmeter.report.terminal import print_summary
from tests.support.report_bundles import COURSE_HEADLINES, NO_SERVER, make_bundle
from tests.support.report_text import line_of, paper_of, report_of, text_of

FOUR_PAIRS = {f"client{n}": f"server{n}" for n in range(1, 5)}
SHAPES = {
    "single host": {},
    "two hosts": {"clients": {"alpha": "beta"}},
    "four pairs": {"clients": FOUR_PAIRS},
    "partial": {"clients": {"alpha": "beta"}, "unfinished": ["syscall", "net_rtt", "file_read"]},
    "smoke": {"profile": "smoke"},
    "unknown machine": {"clients": {"alpha": "beta"}, "machine": lambda host: Machine(host=host)},
    "one experiment": {"only": ["task"]},
    "os suite": {"clients": {"alpha": "beta"}, "only": select_experiments([], "os")},
}


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    return {
        shape: report_of(Bundle(make_bundle(tmp_path_factory.mktemp("shape"), **arguments)))
        for shape, arguments in SHAPES.items()
    }


@pytest.mark.parametrize("shape", SHAPES)
def test_names_are_unique_tables_are_whole_and_no_placeholder_shows(documents, shape):
    document = documents[shape]
    for named in (document.tables(), document.pictures()):
        assert len({item.name for item in named}) == len(named)
    anchors = [section.anchor for _, section in document.walk()]
    assert anchors[:2] == ["verdict", "summary"]
    assert len(set(anchors)) == len(anchors)
    for table in document.tables():
        assert {len(row.cells) for row in table.rows} == {len(table.columns)}
        assert {row.cells[0].link for row in table.rows} <= {"", *anchors}
    assert re.findall(r"\b(?:None|nan|inf)\b|\de[-+]\d", text_of(document)) == []


def test_with_a_server_every_question_is_answered_and_every_figure_is_there(documents):
    document = documents["two hosts"]
    assert "cannot say" not in text_of(document)
    count = len(COURSE_HEADLINES)
    assert f"{count} of {count} headline rows ok" in text_of(document)
    assert {picture.name for picture in document.pictures()} >= {
        *("call-arguments", "memory-latency", "memory-latency-strides", "round-trip"),
        *("memory-bandwidth-kernels", "memory-bandwidth-threads", "tcp-bandwidth-remote"),
        *("file-cache", "file-read", "remote-read-random", "contention"),
    }


def test_an_operation_is_given_in_time_and_in_cycles(documents):
    predicted = line_of(documents["two hosts"], "syscall-predicted", "System call")
    measured = line_of(documents["two hosts"], "syscall-measured", "System call")
    parts = [predicted[title] for title in ("Base hardware", "Software overhead", "Predicted")]
    assert [cell.aside for cell in parts] == ["100 cycles", "120 cycles", "220 cycles"]
    assert [cell.text for cell in parts] == ["33 ns", "40 ns", "73 ns"]
    for title in ("Median", "95% interval", "Mean ± SD"):
        time, cycles = (float(t.split()[0]) for t in (measured[title].text, measured[title].aside))
        assert (time, cycles) == pytest.approx((70, 210), rel=0.1)


def test_without_a_server_remote_rows_have_a_reason_and_no_figure(documents):
    document = documents["single host"]
    line = line_of(document, "summary", "TCP round trip, remote")
    assert (line["Measured"].text, line["Status"].text) == ("", "skipped")
    for anchor in ("verdict", "experiment-net_rtt", "experiment-remote_read"):
        assert NO_SERVER in text_of(document, anchor)


def test_a_partial_run_says_what_happened_and_what_is_missing(documents):
    verdict = text_of(documents["partial"], "verdict")
    assert "The run is incomplete. alpha was lost." in verdict
    assert "Failed: System call" in verdict
    assert "the run ended before this was measured" in text_of(
        documents["partial"], "experiment-file_read"
    )


def test_a_run_of_some_experiments_says_that_the_rest_were_not_asked_for(documents):
    assert f"Only 1 of the {len(select_experiments([]))} experiments" in text_of(
        documents["one experiment"], "verdict"
    )
    assert "were asked for" not in text_of(documents["single host"], "verdict")


def test_a_smoke_run_warns_against_quoting_it(documents):
    assert "Do not quote its figures" in text_of(documents["smoke"], "verdict")
    assert "0 ± 0" not in text_of(documents["smoke"])


def test_four_pairs_are_side_by_side_and_each_has_its_own_machines(documents):
    document = documents["four pairs"]
    assert list(line_of(document, "hosts-1", "System call"))[1:] == list(FOUR_PAIRS)
    assert "server3 (server)" in line_of(document, "machine-3-client3", "Model")
    assert len(document.pictures()) == 4 * len(documents["two hosts"].pictures())


def test_unknown_stays_unknown_and_tuning_is_what_was_found(documents):
    blank = line_of(documents["unknown machine"], "machine", "Model")
    assert [cell.text for cell in blank.values()] == ["Model", "unknown", "unknown"]
    turbo = line_of(documents["two hosts"], "tuning-server", "turbo")
    assert [cell.text for cell in turbo.values()] == ["turbo", "off", "on", "no"]


def test_once_it_is_loaded_a_report_needs_no_file_of_the_bundle(tmp_path, documents):
    data = load_report(Bundle(make_bundle(tmp_path / "bundle", **SHAPES["two hosts"])))
    shutil.rmtree(tmp_path / "bundle")
    assert text_of(compose(data, paper=False)) == text_of(documents["two hosts"])


def test_a_suspect_row_is_named_with_its_reason_on_the_first_screen(tmp_path):
    bundle = make_bundle(tmp_path, only=["task"], suspect={"task.create": "no child ran"})
    document = report_of(Bundle(bundle))
    assert re.search("Suspect: .*creation.* no child ran", text_of(document, "verdict"))
    assert text_of(document, "verdict").startswith("0 of ")
    assert "(suspect)" in text_of(document, "experiment-task")


@pytest.mark.parametrize(
    ("against", "verdict", "mark"),
    [
        ("linear_fit", "pass", ""),
        ("linear_fit", "inconclusive", "evidence inconclusive"),
        ("audit.steal", "pass", "no evidence"),
        ("bound.cycles", "pass", "no evidence"),
    ],
)
def test_only_a_passed_check_of_the_row_itself_supports_it(
    tmp_path, capsys, against, verdict, mark
):
    bundle = Bundle(make_bundle(tmp_path, only=["loop"]))
    name = "alpha", "loop.iteration", {"opt": "O2"}
    bundle.checks = [CheckRow(*name, kind="evidence", against=against, verdict=verdict)]
    status = line_of(report_of(bundle), "summary", "Loop iteration")["Status"]
    assert (status.text, status.aside) == ("ok", mark)
    print_summary(bundle)
    assert re.search(f"Loop iteration .* ok{mark and ', '}{mark} *\n", capsys.readouterr().out)


@pytest.mark.parametrize(
    ("kind", "mark"), [("evidence", "evidence inconclusive"), ("crosscheck", "")]
)
def test_a_counter_s_doubt_outweighs_another_s_pass_but_a_noisy_tool_s_does_not(
    tmp_path, kind, mark
):
    bundle = Bundle(make_bundle(tmp_path, only=["loop"]))
    name = "alpha", "loop.iteration", {"opt": "O2"}
    bundle.checks.append(CheckRow(*name, kind=kind, against="other", verdict="inconclusive"))
    assert line_of(report_of(bundle), "summary", "Loop iteration")["Status"].aside == mark


def test_a_disturbed_row_is_marked_in_the_summary(tmp_path):
    bundle = Bundle(make_bundle(tmp_path, only=["loop"]))
    for row in bundle.summary:
        row.note = f"{DISTURBED}the hypervisor took 8% of the CPUs"
    assert line_of(report_of(bundle), "summary", "Loop iteration")["Status"].text == "disturbed"


def test_a_note_that_every_row_shares_is_said_once(tmp_path):
    bundle = Bundle(make_bundle(tmp_path, only=["syscall"]))
    for row in bundle.summary:
        row.note = "under a limit"
    assert text_of(report_of(bundle), "experiment-syscall").count("under a limit") == 1


def test_the_levels_explain_a_small_cache_and_a_missing_sweep_of_strides(tmp_path):
    bundle = Bundle(make_bundle(tmp_path, only=["memory_latency"]))
    bundle.summary = [row for row in bundle.summary if "stride" not in row.params]
    next(r for r in bundle.summary if r.key[1:] == ("memory.level.size", "level=L3")).note = "less"
    text = text_of(report_of(bundle), "experiment-memory_latency")
    assert "For L3, less." in text
    assert "a sweep at a fixed stride" in text


def test_the_terminal_names_a_check_s_verdict_and_quantity_and_offers_ticks(tmp_path, capsys):
    bundle = Bundle(make_bundle(tmp_path, only=["clock", "net_rtt"]))
    for check in (check for check in bundle.checks if check.kind == "crosscheck"):
        check.verdict = "inconclusive"
    print_summary(bundle, ticks=True)
    shown = capsys.readouterr().out
    assert re.search("Ping, loopback .* ping: inconclusive \\(mean at ping's pace\\)", shown)
    assert re.search("Cycles +Ticks", shown)


def test_rows_from_a_newer_osmeter_are_listed(tmp_path):
    bundle = Bundle(make_bundle(tmp_path, only=["loop"]))
    bundle.summary.append(SummaryRow("alpha", "gpu.launch", {"n": 1}, unit="ns", value=4200))
    assert (
        line_of(report_of(bundle), "other-measured", "gpu.launch (n=1)")["Median"].text == "4.20 µs"
    )


@pytest.mark.parametrize("value", [0.0, -0.5])
def test_figures_at_or_below_zero_do_not_stop_the_report(tmp_path, value):
    bundle = Bundle(make_bundle(tmp_path, only=["switch", "file_cache"]))
    figures = dict.fromkeys(("value", "low", "high", "mean", "cycles"), value)
    bundle.summary = [
        msgspec.structs.replace(r, status="suspect", **figures) for r in bundle.summary
    ]
    assert render_page(report_of(bundle)).count("<figure") == 3
    assert render_page(paper_of(bundle)).count("<figure") == 3
