"""What `osmeter nightly` publishes, for each way in which a night can end."""

import json
import sys
from datetime import timedelta
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from osmeter.history import document
from osmeter.history.nightly import publishing
from osmeter.run import launch
from osmeter.run.launch import RunOutcome
from tests.support.nights import Command, break_run, mark, quiet, redated, stepped, written
from tests.support.report_bundles import HOSTILE

FILES = {
    *("summary.md", "junit.xml", "history.json", "index.html"),
    *("bencher-v0.json", "bencher-v1.json", "benchmark-smaller.json", "benchmark-bigger.json"),
}
SYSCALL = "alpha/quick/syscall/call=getppid;state=warm"
BANDWIDTH = "alpha/quick/memory.bandwidth.peak/op=read;threads=1"


class Nightly(Command):
    """The command, with invented bundles in place of the measuring."""

    def __init__(self, results, monkeypatch, capsys):
        super().__init__(monkeypatch, capsys)
        self.results, self.published = results, results / "nightly"
        monkeypatch.setattr(document, "Gallery", lambda _: document.Bullets([]))  # plots are slow

    def run(self, nights, *options, status=0, message="", tonight=-1):
        bundles = written(self.results, nights)
        outcome = RunOutcome(bundles[tonight] if bundles else None, status, message)
        self._monkeypatch.setattr(launch, "run", lambda _: outcome)
        self("nightly", "--out", self.results, *options)
        assert {path.name for path in self.published.iterdir()} == FILES
        return self.status

    def text(self, name):
        return (self.published / name).read_text()

    def read(self, name):
        return json.loads(self.text(name))

    @property
    def tests(self):
        root = ElementTree.parse(self.published / "junit.xml").getroot()
        for element in (root, *root):
            for name, tag in {
                "tests": "testcase",
                "failures": "failure",
                "errors": "error",
            }.items():
                assert int(element.get(name)) == len([*element.iter(tag)])
        return {case.get("name"): [child.tag for child in case] for case in root.iter("testcase")}


@pytest.fixture
def nightly(tmp_path, monkeypatch, capsys):
    return Nightly(tmp_path / "results", monkeypatch, capsys)


def test_a_good_night_passes_and_exports_each_figure_in_its_direction(nightly):
    nights = quiet(15)
    row = next(iter(nights[-1].rows.values()))
    assert nightly.run(nights) == 0
    assert nightly.tests == {"The run": [], "System call": [], "RAM read bandwidth": []}
    assert "**No regression.**" in nightly.text("summary.md")
    metric = {"value": row.value, "lower_value": row.low, "upper_value": row.high}
    old, new = nightly.read("bencher-v0.json"), nightly.read("bencher-v1.json")
    assert old[SYSCALL] == {"latency": pytest.approx(metric)}
    assert list(old[BANDWIDTH]) == ["bytes-per-second"]
    assert new == {name: [{"measures": old[name]}] for name in (SYSCALL, BANDWIDTH)}
    (smaller,), (bigger,) = (nightly.read(f"benchmark-{n}.json") for n in ("smaller", "bigger"))
    assert (smaller["name"], smaller["unit"], bigger["name"]) == (SYSCALL, "ns", BANDWIDTH)
    assert smaller["value"] == pytest.approx(row.value)
    assert smaller["range"] == f"± {row.value * 0.02:.3g}"


@pytest.mark.parametrize(("after", "status", "tag"), [(1, 0, "system-out"), (2, 1, "failure")])
def test_only_a_confirmed_regression_fails(nightly, after, status, tag):
    assert nightly.run(stepped(after=after)) == status
    assert nightly.tests["System call"] == [tag]
    assert len(nightly.read("history.json")["alerts"]) == status


@pytest.mark.parametrize("row_status", ["suspect", "skipped"])
@pytest.mark.parametrize(
    ("options", "status", "tag"), [([], 0, "skipped"), (["--strict"], 1, "failure")]
)
def test_an_invalid_or_missing_row_is_not_exported(nightly, row_status, options, status, tag):
    nights = quiet(3)
    mark(nights[-1:], row_status)
    assert nightly.run(nights, *options) == status
    assert nightly.tests["System call"] == [tag]
    assert list(nightly.read("bencher-v0.json")) == [BANDWIDTH]
    assert nightly.read("benchmark-smaller.json") == []


@pytest.mark.parametrize(
    ("options", "status", "tags"), [([], 3, ["error"]), (["--allow-learning"], 0, [])]
)
def test_a_job_whose_history_is_lost_is_not_green(nightly, options, status, tags):
    assert nightly.run(quiet(1), *options) == status
    assert nightly.tests["The run"] == tags
    assert nightly.read("history.json")["exit_status"] == status
    assert "**Too few nights to judge.**" in nightly.text("summary.md")
    assert ("their folder is missing" in nightly.err) == bool(status)
    assert len(nightly.read("bencher-v0.json")) == 2


def test_a_bundle_from_a_wrong_clock_does_not_mute_tonights_alert(nightly):
    stray = redated(*quiet(1), timedelta(days=390))
    assert nightly.run([stray, *stepped(20, 5, 2)]) == 1
    assert [entry["kind"] for entry in nightly.read("history.json")["left_out"]] == ["misdated"]


def test_a_figure_that_a_disturbance_explains_is_not_exported(nightly):
    nights = stepped(after=1)
    mark(nights[-1:], note="disturbed: other work took 40% of the CPU")
    assert nightly.run(nights) == 0
    assert list(nightly.read("bencher-v0.json")) == [BANDWIDTH]


def test_a_broken_run_is_an_error_and_an_alert_still_stands(nightly):
    nights = stepped(after=3)
    nights[-1] = break_run(nights[-1])
    assert nightly.run(nights, status=3, message="alpha was lost") == 3
    expected = {"The run": ["error"], "System call": ["failure"], "RAM read bandwidth": ["error"]}
    assert nightly.tests == expected
    assert "**The run broke.** alpha was lost" in nightly.text("summary.md")
    assert nightly.read("bencher-v1.json") == {}


def test_a_run_that_leaves_no_bundle_does_not_publish_yesterday_again(nightly):
    assert nightly.run(quiet(3)) == 0
    assert nightly.run([], status=3, message="SSH cannot log in") == 3
    assert nightly.tests == {"The run": ["error"]}
    assert nightly.read("bencher-v0.json") == {}
    assert "SSH cannot log in" in nightly.text("index.html")
    assert "SSH cannot log in" in nightly.err


def test_a_wrong_option_is_published_too(nightly):
    assert nightly("nightly", "--out", nightly.results, "--profile", "quik").status == 2
    assert "Did you mean 'quick'" in nightly.text("summary.md")
    assert nightly.tests == {"The run": ["error"]}


def test_a_kill_leaves_files_that_say_so(nightly, monkeypatch):
    nightly.run(quiet(2))
    monkeypatch.setattr(launch, "run", lambda _: sys.exit(137))
    nightly("nightly", "--out", nightly.results)
    assert "was killed" in nightly.text("summary.md")
    assert nightly.tests == {"The run": ["error"]}


def test_a_mistake_in_the_accepted_file_does_not_cost_the_night(nightly, tmp_path):
    (tmp_path / "known.yml").write_text("- night: soon")
    assert nightly.run(quiet(2), "--accepted", tmp_path / "known.yml") == 2
    assert "line 1" in nightly.text("summary.md")
    assert len(nightly.read("bencher-v0.json")) == 2


def test_only_tonights_hosts_and_figures_decide(nightly):
    nights = quiet(4, host="beta")
    assert nightly.run([*stepped(), *nights], tonight=-2) == 0
    (smaller,) = nightly.read("benchmark-smaller.json")
    assert smaller["value"] == pytest.approx(next(iter(nights[2].rows.values())).value)


def test_peoples_text_stays_text(nightly):
    nights = quiet(2, host="a|b<i>&")
    mark(nights[-1:], "suspect", f"{HOSTILE}\x01\x1b]]>\n# title\ufffe")
    assert nightly.run(nights, status=3, message=f"\x00{HOSTILE}") == 3
    assert HOSTILE in ElementTree.parse(nightly.published / "junit.xml").find(".//skipped").text
    blocks = MarkdownIt().enable("table").parse(nightly.text("summary.md"))
    spans = [span for block in blocks for span in block.children or []]
    assert {span.type for span in spans} == {"text", "strong_open", "strong_close"}
    assert sum(HOSTILE in span.content for span in spans) == 2
    assert "<script" not in nightly.text("index.html")


def test_a_summary_is_cut_to_what_github_shows(nightly, monkeypatch):
    monkeypatch.setattr(publishing, "MAX_SUMMARY_BYTES", 300)
    nightly.run(quiet(2))
    assert len(nightly.text("summary.md").encode()) < 400
    assert "It is in index.html" in nightly.text("summary.md")
