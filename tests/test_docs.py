"""What the manual names exists, and so does each page that the code names."""

import re
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from osmeter.catalog.discovery import specs

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("roles/*/README.md")])
SOURCES = "analysis|bench-src|docs|inventory|lab|nix|playbooks|plugins|roles|scripts|tests|tools"


def parse(page):
    return MarkdownIt().enable("table").parse(page.read_text())


def links(page):
    spans = (span for token in parse(page) for span in token.children or [])
    return [link for span in spans if (link := span.attrGet("href") or span.attrGet("src"))]


def anchors(page):
    tokens = parse(page)
    titles = (tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def resolves(link, start):
    path, _, anchor = link.partition("#")
    target = start.parent / path if path else start
    return target.exists() and (not anchor or anchor in anchors(target))


def broken_links(page):
    return [link for link in links(page) if "://" not in link and not resolves(link, page)]


def missing_paths(page):
    """Paths in the repository, and modules after `python -m`. NAME stands for any name."""
    text = page.read_text()
    paths = re.findall(rf"(?<![\w./-])(?:{SOURCES})/[\w./*-]*[\w/*]", text)
    modules = re.findall(r"python -m ((?:lab|tools)[\w.]*\w)", text)
    patterns = {path: path.replace("NAME", "*") for path in paths}
    patterns |= {module: module.replace(".", "/") + "*" for module in modules}
    return [name for name, pattern in patterns.items() if not any(ROOT.glob(pattern))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_a_pages_links_and_paths_exist(page):
    assert (broken_links(page), missing_paths(page)) == ([], [])


def test_a_wrong_link_anchor_path_or_module_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# It's here\n[a](#its-here) [b](#gone) ![c](gone.svg) [d](page.md#gone)\n"
        "`roles/NAME/tasks/` `roles/gone/` `python -m lab.vm` `python -m lab.gone`\n"
    )
    assert broken_links(page) == ["#gone", "gone.svg", "page.md#gone"]
    assert missing_paths(page) == ["roles/gone/", "lab.gone"]


def test_each_page_that_the_code_names_exists():
    search = ["git", "grep", "--untracked", "-IohE", r"docs/[a-z/-]+\.[a-z]+(#[a-z-]+)?"]
    named = subprocess.check_output(search, cwd=ROOT, text=True).split()
    assert [link for link in named if not resolves(link, ROOT / "README.md")] == []


def test_the_readme_leads_to_every_page():
    pages = {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}
    assert pages - set(links(ROOT / "README.md")) == set()


def test_every_experiment_and_metric_is_listed():
    text = (ROOT / "docs/experiments.md").read_text()
    names = {name for spec in specs().values() for name in (spec.name, *spec.metrics)}
    assert {name for name in names if f"`{name}`" not in text} == set()
