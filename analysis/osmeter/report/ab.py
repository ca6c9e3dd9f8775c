"""An A/B run as a document: the verdict, each row's cost, the proof, and a forest plot."""

from collections import Counter
from functools import partial
from typing import TYPE_CHECKING

from osmeter.bundle.manifest import AB, SIDE
from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import Keyed
from osmeter.catalog.discovery import specs
from osmeter.derive.ab_verdicts import Cost, costs, side_rows
from osmeter.derive.ab_visits import IN_FORCE
from osmeter.report.charts.forest import Line, draw_forest
from osmeter.report.compose.machines import machine_blocks
from osmeter.report.compose.provenance import provenance_section
from osmeter.report.data import ReportData
from osmeter.report.disturbances import causes
from osmeter.report.document import (
    Banner,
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
    Tone,
)
from osmeter.report.labels import Labels
from osmeter.report.wording import count, rough, sentence, some
from osmeter.units import shown_unit

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TONES: dict[str, Tone] = {
    "slower": "bad",
    "faster": "good",
    "same": "good",
    "inconclusive": "warning",
}
_COLUMNS = [
    Column("Operation"),
    *(Column(title, numeric=True) for title in ("A", "B", "Change", "Interval")),
    Column("Pairs", numeric=True, minor=True),
    Column("Verdict"),
]
_METHOD = (
    "A and B were measured in pairs of {unit}, in a balanced random order. A change is the "
    "Hodges–Lehmann centre of the pairs' ratios. The signed-rank intervals all hold together in "
    "95% of runs, wherever a run stops. A row is the same if its interval lies within ±{within}, "
    "and slower or faster if its change is beyond that and its interval leaves out zero."
)


def label(cost: Cost) -> str:
    return Labels(specs()).label(Keyed("", cost.metric, cost.params))


def _figures(cost: Cost) -> list[str]:
    """The change and its interval."""
    if gap := cost.difference:
        ends = gap.value, gap.low, gap.high
        texts = ["" if x is None else "+" * (x > 0) + rough(x, shown_unit(cost), 2) for x in ends]
    else:
        texts = [
            "" if x is None else f"{x - 1:+.1%}".replace("-", "−")
            for x in (cost.ratio, cost.low, cost.high)
        ]
    return [texts[0], " to ".join(filter(None, texts[1:]))]


def _row(cost: Cost) -> Row:
    sides = ["" if value is None else rough(value, shown_unit(cost)) for value in (cost.a, cost.b)]
    cells = map(Cell, (label(cost), *sides, *_figures(cost), str(cost.pairs)))
    margin = f"margin ±{rough(cost.difference.margin, shown_unit(cost))}" if cost.difference else ""
    return Row([*cells, Cell(cost.verdict, margin, _TONES[cost.verdict])])


def _within(ab: AB) -> str:
    return f"{100 * ab.within:.3g}%"


def _banner(bundle: Bundle, ab: AB, rows: list[Cost]) -> Banner:
    counts = Counter(str(row.verdict) for row in rows)
    tally = ", ".join(f"{counts[verdict]} {verdict}" for verdict in _TONES if counts[verdict])
    text = f"B is A with {ab.option}, on {', '.join(bundle.manifest.clients)}."
    text += f" {count(len(rows), 'row')} at a margin of ±{_within(ab)}: {tally}." * bool(rows)
    for verdict in ("slower", "faster"):
        if counts[verdict]:
            headline = f"B is {verdict} on {count(counts[verdict], 'row')}"
            return Banner(headline, text, _TONES[verdict])
    if rows and counts["same"] == len(rows):
        return Banner("B is within the margin of A on every row", text, "good")
    judged = any(not row.reason for row in rows)
    return Banner("No change is shown" if judged else "Nothing could be judged", text, "warning")


def _remarks(bundle: Bundle, ab: AB, rows: list[Cost]) -> list[Paragraph]:
    remarks = []
    proofs = {(c.verdict, c.note) for c in bundle.checks if c.against == IN_FORCE}
    for verdict, note in sorted(proofs):
        lead = "Seen in every round:" if verdict == "pass" else "Not proven:"
        remarks.append(Paragraph(f"{note}.", lead, "plain" if verdict == "pass" else "warning"))
    about: dict[str, list[str]] = {}
    for row in rows:
        if row.reason or row.verdict == "inconclusive":
            reason = row.reason or "too noisy to tell. Four times the --budget halves an interval"
            about.setdefault(reason, []).append(label(row))
    sides = side_rows(bundle.summary)
    for a in (a for a, b in sides if a.status == b.status == "skipped"):
        params = {key: value for key, value in a.params.items() if key != SIDE}
        name = Labels(specs()).label(Keyed("", a.metric, params))
        about.setdefault(f"skipped: {a.note}", []).append(name)
    remarks += [Paragraph(f"{some(names)}: {why.rstrip('.')}.") for why, names in about.items()]
    for side, own in zip("AB", zip(*sides, strict=True), strict=False):
        for cause, met in causes(list(own)):
            remarks.append(Paragraph(f"{count(len(met), 'row')} disturbed in {side}: {cause}"))
    if not bundle.manifest.complete:
        text = "the run is incomplete: " + "; ".join(bundle.manifest.problems)
        remarks.append(Paragraph(sentence(text), tone="warning"))
    return remarks


def _draw(ab: AB, rows: list[Cost], axes: "Axes") -> None:
    lines = [Line(label(r), r.verdict, r.ratio, r.low, r.high, ab.within) for r in rows]
    axes.use_sticky_edges = False  # or the band would end at the frame
    draw_forest(lines, axes)
    axes.xaxis.set_major_formatter(lambda r, _: f"{round(100 * (r - 1), 6):g}".replace("-", "−"))
    axes.set_xlabel("Change from A to B (%)")


def cost_section(bundle: Bundle, ab: AB) -> Section:
    rows = costs(ab, bundle.summary, bundle.rounds)
    blocks: list[Block] = [_banner(bundle, ab, rows)]
    if drawn := [row for row in rows if row.low is not None]:
        caption = "Each row's change and its interval. The shaded band is the margin."
        forest = Picture("forest", caption, partial(_draw, ab, drawn), 0.9 + 0.2 * len(drawn), 5)
        blocks.append(Gallery([forest]))
    if rows:
        blocks.append(Table("costs", "What B costs", _COLUMNS, [*map(_row, rows)]))
    return Section("Result", "result", [*blocks, Bullets(_remarks(bundle, ab, rows))])


def compose_ab(bundle: Bundle, ab: AB, data: ReportData) -> Document:
    result, manifest = cost_section(bundle, ab), bundle.manifest
    if data.damage:
        result.blocks.insert(0, Paragraph(data.damage, tone="bad"))
    unit = "boots" if ab.boots else "fresh processes"
    facts = [block for block in provenance_section(manifest).blocks if isinstance(block, Table)]
    sections = [
        result,
        *(Section("Machine", "machine", machine_blocks(own, manifest)) for own in data.hosts[:1]),
        Section(
            "Method", "about", [Paragraph(_METHOD.format(unit=unit, within=_within(ab))), *facts]
        ),
    ]
    title = data.notes.title or f"The cost of {ab.option}"
    return Document(title, manifest.started[:10], sections, data.notes.authors)
