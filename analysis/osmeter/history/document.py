"""A history as a document: brief for a terminal or a job summary, or whole with its plots."""

from functools import partial

from osmeter.history import findings
from osmeter.history.accepted import row_label
from osmeter.history.gate import Verdict
from osmeter.history.judging import RETIRED_AFTER_NIGHTS, History, HostHistory
from osmeter.history.messages import (
    TONES,
    change_text,
    changes_text,
    move_text,
    smallest_text,
    track_title,
    when,
)
from osmeter.history.trend import Trend
from osmeter.report.document import (
    Block,
    Bullets,
    Cell,
    Column,
    Document,
    Gallery,
    Paragraph,
    Picture,
    Row,
    Section,
    Table,
)
from osmeter.report.wording import count, rough, sentence, some
from osmeter.units import shown_unit

_LATEST_BRIEF, _LATEST_WHOLE = 8, 200
_COLUMNS = [
    Column("Operation"),
    Column("Last night", numeric=True),
    Column("Baseline", numeric=True),
    Column("Change", numeric=True),
    Column("Detects", numeric=True),
    Column("State"),
]
_KEY = "The band is the normal range, and a dotted line is a change point. Times are UTC."


def _row(trend: Trend) -> Row:
    unit, baseline, last = shown_unit(trend.row), trend.baseline, trend.last
    value = last.row.value if last.row and last.state != "broken" else None
    change = ""
    if baseline and value is not None and last.baseline:
        change = change_text(trend, baseline.value, value)
    suspect = "suspect" if last.row and last.row.status == "suspect" else ""
    marks = ", ".join(filter(None, (suspect, "disturbed" if last.disturbance else "")))
    texts = (
        trend.label,
        "" if value is None else rough(value, unit),
        rough(baseline.value, unit) if baseline else "",
        change,
        smallest_text(trend),
    )
    return Row([*map(Cell, texts), Cell(trend.state, marks, TONES[trend.state])])


def _table(track: HostHistory, anchor: str) -> list[Block]:
    skipped = [trend.label for trend in track.trends if trend.state == "skipped"]
    rows = [_row(trend) for trend in track.trends if trend.state != "skipped"]
    caption = "Headline rows, each with the smallest regression that it can detect."
    blocks: list[Block] = [Table(anchor, caption, _COLUMNS, rows)] if rows else []
    if skipped:
        blocks.append(Paragraph(f"Skipped on the last night: {some(skipped)}.", tone="muted"))
    return blocks


def _change_points(track: HostHistory) -> list[Paragraph]:
    found = sorted(
        ((change, trend) for trend in track.trends for change in trend.change_points),
        key=lambda pair: pair[0].night.started,
    )
    return [
        Paragraph(
            f"{trend.label}: {move_text(trend, change.before, change.after)}."
            + (f" That night: {changes_text(change.causes)}." if change.causes else ""),
            when(change.night),
        )
        for change, trend in found
    ]


def _accepted(track: HostHistory) -> list[Paragraph]:
    return [
        Paragraph(
            f"{some(sorted(map(row_label, each.rows))) if each.rows else 'Every row'}: "
            + sentence(each.reason or "no reason given"),
            each.moment.date().isoformat(),
        )
        for each in track.acceptances
    ]


def _listing(title: str, anchor: str, items: list[Paragraph], brief: bool) -> list[Section]:
    """`items` are oldest first."""
    most = _LATEST_BRIEF if brief else _LATEST_WHOLE
    blocks: list[Block] = [Bullets(items[::-1][:most])]
    if len(items) > most:
        more = f"And {len(items) - most:,} more, which `osmeter history --json` lists."
        blocks.append(Paragraph(more, tone="muted"))
    return [Section(title, anchor, blocks)] if items else []


def _plots(track: HostHistory, anchor: str) -> Section:
    from osmeter.history.plot import draw_trend

    drawn = [trend for trend in track.trends if any(p.cost is not None for p in trend.points)]
    drawn.sort(key=lambda trend: trend.state not in ("regression", "drift", "warning"))
    pictures = [
        Picture(f"{anchor}-{at}", f"{trend.label}: {trend.state}", partial(draw_trend, trend), 1.6)
        for at, trend in enumerate(drawn)
    ]
    return Section("Trends", anchor, [Paragraph(_KEY, tone="muted"), Gallery(pictures)])


def _track(track: HostHistory, anchor: str, brief: bool) -> Section:
    nights = track.nights
    first, last = when(nights[0]), when(nights[-1], " UTC")
    span = f"{count(len(nights), 'night')}, from {first} to {last}."
    if not track.current:
        span += f" None in this history's last {RETIRED_AFTER_NIGHTS}, so it raises no alert."
        if brief:
            return Section(track_title(track), anchor, [Paragraph(span)])
    listings = {
        "Change points": _change_points(track),
        "Changes to the machine and build": [
            Paragraph(sentence("; ".join(map(str, changes))), when(night))
            for night, changes in track.machine_changes()
        ],
        "Accepted changes": _accepted(track),
        "Broken runs": [Paragraph(sentence(n.broken), when(n)) for n in nights if n.broken],
    }
    sections = [
        section
        for at, (title, items) in enumerate(listings.items())
        for section in _listing(title, f"{anchor}-list-{at}", items, brief)
    ]
    sections += [] if brief else [_plots(track, f"{anchor}-trends")]
    return Section(track_title(track), anchor, [Paragraph(span), *_table(track, anchor)], sections)


def compose(history: History, verdict: Verdict, brief: bool) -> Document:
    blocks: list[Block] = [findings.banner(history, verdict)]
    if found := findings.findings(history, verdict):
        blocks.append(Bullets(found))
    sections = [Section("Verdict", "verdict", blocks)]
    sections += [_track(track, f"host-{at}", brief) for at, track in enumerate(history.tracks, 1)]
    left_out = [
        Paragraph(entry.reason, f"{entry.name}:", "bad" if entry.kind == "damaged" else "plain")
        for entry in sorted(history.left_out, key=lambda entry: entry.kind == "damaged")
    ]
    sections += _listing("Left out", "left-out", left_out, brief)
    bundles = len({night.bundle for night in history.folder.nights})
    return Document(
        "osmeter history", f"{count(bundles, 'bundle')} in {history.folder.path}", sections
    )


def verdict_last(document: Document) -> list[Section]:
    """For a terminal, where the end is read first."""
    return [*document.sections[1:], document.sections[0]]
