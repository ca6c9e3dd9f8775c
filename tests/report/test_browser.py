"""The page in Chromium, at the widths of a desktop and a phone."""

import pytest
from playwright.sync_api import expect

from osmeter.bundle.opening import Bundle
from osmeter.report.html import write_html
from tests.support.browser import Visit
from tests.support.report_bundles import HOSTILE, make_bundle

WIDTHS = {"desktop": 1280, "phone": 360}
TOO_WIDE = """() => [document.documentElement, ...document.querySelectorAll('.scroll')]
    .filter(box => box.scrollWidth > box.clientWidth + 1).map(box => box.ariaLabel ?? 'the page')"""
UNCOVERED_AT_THE_TOP = """selector => {
    const heading = document.querySelector(selector), {x, y} = heading.getBoundingClientRect()
    return 0 <= y && y < 120 && document.elementFromPoint(x + 2, y + 2) === heading
}"""


@pytest.fixture(scope="module")
def report(pair, tmp_path_factory):
    return write_html(pair, tmp_path_factory.mktemp("html"))


@pytest.fixture(scope="module", params=WIDTHS)
def visit(request, browser, report):
    visit = Visit(browser, report, WIDTHS[request.param])
    yield visit
    visit.page.close()


def test_it_opens_on_the_paper_which_says_what_is_suspect(visit):
    visit.page.evaluate("scrollTo(0, 0)")
    expect(visit.page.get_by_text("Suspect: Major page fault per byte.")).to_be_in_viewport()
    expect(visit.page.locator("#table-syscall-evidence")).to_be_hidden()


def test_every_link_has_one_target(visit):
    links = visit.page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href'))")
    names = visit.page.eval_on_selector_all("[id]", "all => all.map(found => '#' + found.id)")
    assert len(links) > 50
    assert len(set(names)) == len(names)
    assert set(links) <= set(names)


def test_the_contents_and_the_summary_lead_to_headings_that_nothing_covers(visit):
    page = visit.page
    trips = [
        ("nav", "Memory", "#memory > h2"),
        ("nav", "Summary", "#summary > h2"),
        ("#table-summary", "System call", "#experiment-syscall > h3"),
    ]
    for place, name, heading in trips:
        page.locator(place).get_by_role("link", name=name, exact=True).click()
        page.wait_for_function(UNCOVERED_AT_THE_TOP, arg=heading)
    page.go_back()
    expect(page.locator("#table-summary")).to_be_in_viewport()


def test_a_folded_table_opens_and_nothing_is_wider_than_the_screen(visit):
    table = visit.page.locator("#table-memory-latency-all")
    expect(table).to_be_hidden()
    for summary in visit.page.locator("details:has(#table-memory-latency-all) > summary").all():
        summary.click()
    expect(table).to_be_visible()
    visit.page.eval_on_selector_all("details", "all => all.forEach(fold => fold.open = true)")
    assert visit.page.evaluate(TOO_WIDE) == []


def test_every_figure_loads_with_no_request_and_no_console_message(visit):
    widths = visit.page.eval_on_selector_all("img", "all => all.map(image => image.naturalWidth)")
    assert len(widths) > 15
    assert all(widths)
    assert (visit.requests, visit.complaints) == ([], [])


def test_a_page_that_did_ask_for_a_file_would_be_noticed(browser, tmp_path):
    (tmp_path / "page.html").write_text('<img src="absent.png"><p style="width: 900px">wide')
    visit = Visit(browser, tmp_path / "page.html", WIDTHS["phone"])
    assert visit.requests
    if not visit.complaints:  # the message may come after the page has loaded
        visit.page.wait_for_event("console")
    assert "ERR_" in visit.complaints[0]
    assert visit.page.evaluate(TOO_WIDE) == ["the page"]


def test_hostile_and_long_host_names_stay_text_and_fit_a_phone(browser, tmp_path):
    hosts = {HOSTILE: "server." * 12 + "example", "n" * 63: None}
    bundle = Bundle(make_bundle(tmp_path / "bundle", hosts, only=["loop"]))
    visit = Visit(browser, write_html(bundle, tmp_path), WIDTHS["phone"])
    expect(visit.page.locator("#summary h3").first).to_have_text(HOSTILE)
    assert visit.page.locator("script").count() == 0
    assert visit.page.evaluate(TOO_WIDE) == []
    assert (visit.requests, visit.complaints) == ([], [])


def test_a_run_with_no_intervals_fits_a_phone(browser, tmp_path):
    bundle = Bundle(make_bundle(tmp_path / "bundle", profile="smoke", only=["contention"]))
    assert (
        Visit(browser, write_html(bundle, tmp_path), WIDTHS["phone"]).page.evaluate(TOO_WIDE) == []
    )
