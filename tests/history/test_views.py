"""`osmeter history` in the terminal, as JSON and as a page."""

import os
from xml.etree import ElementTree

import pytest

from tests.support.browser import Visit
from tests.support.nights import BANDWIDTH, break_run, mark, quiet, scale, stepped, written
from tests.support.report_bundles import HOSTILE


@pytest.fixture
def eventful(tmp_path):
    nights = stepped(before=20, after=3)
    scale([nights[15]], 1.5)
    mark([nights[17]], "suspect", HOSTILE)
    nights[18] = break_run(nights[18], HOSTILE)
    for night in nights[20:]:
        night.setup.machine.kernel = f"6.8 \x1b[2J{HOSTILE}"
    written(tmp_path / "results", nights)
    return tmp_path / "results"


def test_a_quiet_history_exits_0_with_no_alerts_and_writes_nothing(tmp_path, osmeter):
    bundles = written(tmp_path, quiet(16))
    assert osmeter("history", tmp_path, "--json").status == 0
    assert osmeter.json["alerts"] == []
    assert [row["smallest_change"] for row in osmeter.json["rows"]] == pytest.approx([0.1, 0.1])
    assert "No regression.\n2 headline rows" in osmeter("history", tmp_path).out
    assert sorted(tmp_path.iterdir()) == bundles


def test_a_short_history_says_that_it_cannot_judge(tmp_path, osmeter):
    written(tmp_path / "results", quiet(2))
    assert osmeter("history", tmp_path / "results", "--junit", tmp_path / "a.xml").status == 3
    assert "Too few nights to judge" in osmeter.out
    assert ElementTree.parse(tmp_path / "a.xml").find(".//error").get("type") == "unjudged"
    assert osmeter("history", tmp_path / "results", "--allow-learning").status == 0
    assert "2 of 2 nights" in osmeter.out


def test_a_disturbed_row_is_marked_with_its_change_and_each_cause_is_said_once(tmp_path, osmeter):
    nights = stepped(after=1, factor=2, deviation=0)
    mark(nights[-1:], note="disturbed: other work took 60% of the CPU")
    both = "disturbed: other work took 20% of the CPU, devices interrupted each CPU 2,000 times"
    mark(nights[-1:], note=both, name=BANDWIDTH)
    written(tmp_path, nights)
    words = " ".join(osmeter("history", tmp_path, "--junit", tmp_path / ".a.xml").out.split())
    assert "+100% +10% warning disturbed" in words
    assert "ok disturbed" in words
    assert (words.count("other work"), words.count("20 to 60%"), words.count("2,000")) == (1, 1, 1)
    assert (tmp_path / ".a.xml").read_text().count("Disturbed: ") == 2
    row = osmeter("history", tmp_path, "--json").json["warnings"][0]
    assert (row["ratio"], row["disturbed"]) == (pytest.approx(2), "other work took 60% of the CPU")


def test_an_alert_has_the_promised_fields_and_exits_1(eventful, osmeter):
    assert osmeter("history", eventful, "--json").status == 1
    (alert,) = osmeter.json["alerts"]
    assert alert["metric"] == "syscall"
    assert alert["params"] == {"call": "getppid", "state": "warm"}
    assert alert["ratio"] == pytest.approx(1.3, rel=0.03)
    assert alert["since"]["bundle"] == "20250121T021700Z-alpha"
    assert [change["what"] for change in alert["changes"]] == ["Kernel"]
    assert [point["bundle"] for point in osmeter.json["change_points"]] == [
        alert["since"]["bundle"]
    ]


def test_the_terminal_names_the_row_the_night_and_the_cause(eventful, osmeter):
    assert osmeter("history", eventful).status == 1
    verdict = " ".join(osmeter.out.rpartition("\n\n")[2].split())
    for part in ("1 row got worse", "System call", "from 2025-01-21", "Kernel: 6.1.0 → 6.8"):
        assert part in verdict
    assert "\x1b" not in osmeter.out


def test_an_entry_whose_name_is_not_text_is_still_listed(tmp_path, osmeter):
    written(tmp_path, quiet(1, rows=[]))
    (tmp_path / os.fsdecode(b"caf\xe9")).touch()
    assert osmeter("history", tmp_path, "--html", tmp_path / ".page.html").status == 3
    assert "caf?" in osmeter.out


def test_the_page_fits_a_desktop_and_a_phone_and_needs_nothing_else(
    browser, eventful, osmeter, tmp_path
):
    path = tmp_path / "trends.html"
    assert osmeter("history", eventful, "--html", path).status == 1
    visit = Visit(browser, path, 1280)
    page = visit.page
    assert (visit.requests, visit.complaints) == ([], [])
    assert page.evaluate("[...document.images].map(i => i.naturalWidth > 0)") == [True] * 2
    assert HOSTILE in page.inner_text("main")
    assert page.locator("script").count() == 0
    for width in (1280, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
