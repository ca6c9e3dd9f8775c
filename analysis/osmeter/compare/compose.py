"""A comparison as a document, which the terminal and the HTML page both show."""

from collections.abc import Iterator

from osmeter.compare.comparison import Comparison
from osmeter.compare.gate import exit_error
from osmeter.compare.row_tables import rows_table
from osmeter.compare.sides import Side
from osmeter.errors import Unjudged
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
)
from osmeter.report.wording import count, sentence, some
from osmeter.units import format_quantity

_TWO_RUNS = (
    "The ratio is the Hodges–Lehmann estimate over the rounds, so it may not be the quotient of "
    "the two medians. Its 95% interval is widened by each run's drift: that between its passes, or "
    "what the spread of its rounds suggests."
)
_POOLED = (
    "The ratio is that of the runs' geometric means. Its 95% interval comes from the spread "
    "between each side's runs, by Student's t."
)
_RULE = (
    "A row is reproduced when that lies inside the margin ({}; at least one step of the grid for a "
    "cache's size), and differs when it lies wholly outside. A figure near zero shows B less A, "
    "against a margin in its own unit where that is wider."
)
_TO_SETTLE = (
    "An inconclusive row says what its interval does establish, and how many runs would likely "
    "settle it. Make them by turns with `osmeter run --label NAME`, and pool them with `osmeter "
    "compare results --label-a NAME --label-b OTHER`."
)


def compose(comparison: Comparison, pictures: bool = False, strict: bool = False) -> Document:
    ratios: list[Picture] = []
    curves: list[Picture] = []
    if pictures:
        from osmeter.compare.curves import curve_pictures
        from osmeter.compare.ratio_plot import ratio_pictures

        ratios, curves = ratio_pictures(comparison), curve_pictures(comparison)
    sections = [
        Section("Verdict", "verdict", [_banner(comparison, strict), _sides(comparison)]),
        Section("Ratios", "ratios", [Gallery(ratios)] if ratios else []),
        Section("Rows", "rows", list(_rows(comparison))),
        Section("Machines and builds", "differences", list(_differences(comparison))),
        Section("Curves", "curves", [Gallery(curves)] if curves else []),
        Section("Not comparable", "not-comparable", _bullets(_not_comparable(comparison))),
        Section("Not used", "not-used", _bullets(_unused(comparison))),
        Section("Notes", "notes", _bullets(map(Paragraph, _notes(comparison)))),
    ]
    return Document("Comparison", comparison.title, [each for each in sections if each.blocks])


def _bullets(items: Iterator[Paragraph]) -> list[Block]:
    listed = list(items)
    return [Bullets(listed)] if listed else []


def _tally(comparison: Comparison, headline: bool) -> str:
    counts = comparison.counts(headline)
    listed = ", ".join(f"{number:,} {verdict}" for verdict, number in counts.items() if number)
    return listed and f"{'Headline' if headline else 'Other'} rows: {listed}."


def _banner(comparison: Comparison, strict: bool) -> Banner:
    text = f"{_tally(comparison, True)} {_tally(comparison, False)}".strip()
    main, other = comparison.counts(True), comparison.counts(False)
    if damaged := [letter for letter, side in comparison.sides.items() if side.damage]:
        return Banner(f"The bundle of {' and '.join(damaged)} is damaged", text, "bad")
    if main["differs"]:
        return Banner(
            count(main["differs"], "headline row differs", "headline rows differ"), text, "bad"
        )
    if isinstance(error := exit_error(comparison, strict), Unjudged):
        return Banner("The comparison has no verdict", f"{error} {text}", "bad")
    if judged := main["reproduced"] + main["inconclusive"]:
        headline = f"{main['reproduced']} of {count(judged, 'headline row')} reproduced"
        headline += f" within {100 * comparison.within:g}%" if comparison.within else ""
        rest = count(other["differs"], "other row differs", "other rows differ")
        calm = 2 * main["reproduced"] > judged and not other["differs"]
        verdict = f"{headline}; {rest if other['differs'] else 'none differs'}"
        return Banner(verdict, text, "good" if calm else "warning")
    if other["differs"]:
        return Banner(count(other["differs"], "row differs", "rows differ"), text, "bad")
    if any(row.verdict != "not comparable" for row in comparison.rows):
        why = "A verdict needs a bundle of six rounds or more on each side."
        return Banner("Ratios only", f"{text} {why}", "plain")
    return Banner("Nothing can be compared", text, "warning")


def _describe(side: Side) -> str:
    hosts = some(list(dict.fromkeys(run.host for run in side.each_run)))
    facts = [side.title, count(len(side.runs), "run") if side.runs else "", hosts]
    times = sorted(run.started for run in side.each_run)
    if side.setup:
        machine, manifest = side.setup.machine, side.setup.manifest
        facts += [machine.cpu.model or "", f"profile {manifest.profile}"]
        facts.append(" to ".join(dict.fromkeys((times[0], times[-1]))))
    if side.reading:
        facts += [f"read as {side.reading.source}", count(len(side.entries), "figure")]
    if side.core_hz:
        facts.append(f"core clock {format_quantity(side.core_hz, 'Hz')}")
    return ", ".join(filter(None, facts))


def _sides(comparison: Comparison) -> Bullets:
    sides = comparison.sides.items()
    mixed = [
        Paragraph(f"its runs differ in {some(sorted(side.varying))}.", f"{letter}:", "warning")
        for letter, side in sides
        if side.varying
    ]
    return Bullets([*(Paragraph(_describe(side), f"{letter}:") for letter, side in sides), *mixed])


def _rows(comparison: Comparison) -> Iterator[Table]:
    compared = [row for row in comparison.rows if row.verdict != "not comparable"]
    if headline := [row for row in compared if row.headline]:
        intervals = any(row.verdict != "ratio only" for row in headline)
        caption = "Headline rows" + (", with 95% intervals." if intervals else ".")
        yield rows_table(comparison, "headline", caption, headline)
    others = [row for row in compared if not row.headline]
    # All of a hand-made table is of interest; the hundreds of rows of a sweep are not.
    if others and len(others) <= max(len(headline), 20):
        yield rows_table(comparison, "others", "Other rows.", others)
    elif others:
        if notable := [row for row in others if row.verdict == "differs" or row.hint]:
            yield rows_table(
                comparison, "notable", "Other rows that differ or look wrong.", notable
            )
        caption = f"All {len(others):,} other rows"
        yield rows_table(comparison, "others", caption, others, folded=True)


def _not_comparable(comparison: Comparison) -> Iterator[Paragraph]:
    labels: dict[str, list[str]] = {}
    for row in comparison.rows:
        if row.verdict == "not comparable":
            labels.setdefault(row.reason, []).append(row.label)
    return (Paragraph(sentence(reason), f"{some(names)}:") for reason, names in labels.items())


def _unused(comparison: Comparison) -> Iterator[Paragraph]:
    for letter, side in comparison.sides.items():
        for row in side.reading.unused if side.reading else []:
            yield Paragraph(sentence(f"'{row.text}': {row.reason}"), f"{letter}, {row.where}:")


def _differences(comparison: Comparison) -> Iterator[Block]:
    if not (comparison.a.setup and comparison.b.setup):
        return
    if comparison.differences:
        yield from _differences_table(comparison)
    elif comparison.a.varying or comparison.b.varying:
        yield Paragraph("Nothing differs, apart from what varies within a side.")
    else:
        yield Paragraph("Nothing that both bundles record differs.")
    yield from map(Paragraph, comparison.not_compared())


def _differences_table(comparison: Comparison) -> Iterator[Block]:
    differing = [row for row in comparison.rows if row.verdict == "differs"]
    rows = []
    for found in comparison.differences:
        labels = [row.label for row in differing if found.what in row.explained_by]
        cells = [Cell(text) for text in (found.what, found.a, found.b, found.reach())]
        # "Any row" needs no list.
        named = labels and found.part != "cpu"
        rows.append(Row(cells, f"could explain {some(labels)}" if named else ""))
    columns = [Column(title) for title in ("What differs", "A", "B", "Could affect")]
    caption = "What differs between the machines and builds. None is a proven cause."
    yield Table("differences", caption, columns, rows)
    if unexplained := [row.label for row in differing if not row.explained_by]:
        yield Paragraph(f"{some(unexplained)}.", "No recorded difference explains:")


def _notes(comparison: Comparison) -> Iterator[str]:
    yield from comparison.notes()
    if any(row.verdict not in ("ratio only", "not comparable") for row in comparison.rows):
        within = comparison.within
        margin = f"{100 * within:g}%" if within else "10%; 25% for disk and network"
        yield f"{_POOLED if comparison.is_pooled else _TWO_RUNS} {_RULE.format(margin)}"
    if any(row.verdict == "inconclusive" for row in comparison.rows):
        yield _TO_SETTLE
