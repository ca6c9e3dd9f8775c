"""How many rows are ok, and what is the matter with the others."""

from collections import Counter
from itertools import groupby

from osmeter.bundle.rows import SummaryRow
from osmeter.report.data import ReportData
from osmeter.report.disturbances import causes
from osmeter.report.document import Banner, Block, Bullets, Paragraph, Section, Tone
from osmeter.report.kit import kit_remarks
from osmeter.report.results import Results
from osmeter.report.status import TONES, VERDICT_TONES, lack_of_evidence, status_of, tally
from osmeter.report.wording import (
    count,
    listed,
    median_text,
    own_note,
    sentence,
    some,
    without_advice,
)

_REASONS_SHOWN = 6  # for each status


def _checks_text(hosts: list[Results]) -> str:
    rows = [(results, row) for results in hosts for row in results.shown_rows]
    bare = sum(row.status == "ok" and bool(lack_of_evidence(r.checks_of(row))) for r, row in rows)
    text = f" Of those that are ok, {count(bare, 'lacks', 'lack')} firm evidence." if bare else ""
    verdicts = Counter(check.verdict for results, row in rows for check in results.crosschecks(row))
    parts = [f"{verdicts[name]:,} {name}" for name in reversed(VERDICT_TONES) if verdicts[name]]
    return text + (f" Cross-checks with independent tools: {', '.join(parts)}." if parts else "")


def _banner(data: ReportData) -> Banner:
    manifest, every = data.manifest, [row for results in data.hosts for row in results.shown_rows]
    if not every:
        return Banner("Nothing was measured", "The bundle has no rows.", "bad")
    main = [row for row in every if row.headline]
    shown, noun = (main, "headline row") if main else (every, "row")
    others = [row for row in shown if status_of(row) != "ok"]
    headline = f"{len(shown) - len(others):,} of {count(len(shown), noun)} ok"
    text = f"Of all {count(len(every), 'row')}: {tally(every)}.{_checks_text(data.hosts)}"
    statuses = set(map(status_of, every))
    doubted = statuses & {"suspect", "disturbed"} or manifest.profile == "smoke"
    tone: Tone = "warning" if doubted else "good"
    if data.damage or "failed" in statuses or not manifest.complete:
        tone = "bad"
    return Banner(f"{headline}; {tally(others)}" if others else headline, text, tone)


def _failed_tuning(hosts: list[Results]) -> list[Paragraph]:
    """Hosts that failed alike share a paragraph."""
    machines = {m.host: m for results in hosts for m in (results.machine, results.server) if m}
    where: dict[str, list[str]] = {}
    for name, machine in machines.items():
        if failed := machine.failed_tuning():
            where.setdefault("; ".join(failed), []).append(name)
    return [
        Paragraph(f"{text}.", f"Tuning failed on {some(names)}.", "warning")
        for text, names in where.items()
    ]


def warnings(data: ReportData) -> list[Paragraph]:
    """Those about the whole run."""
    manifest, damage = data.manifest, data.damage
    found = [Paragraph(damage, "Do not trust these figures.", "bad")] if damage else []
    machines = (results.machine for results in data.hosts)
    found += [Paragraph(text, tone="warning") for text in kit_remarks(manifest, machines)]
    if manifest.profile == "smoke":
        text = "Its rounds are far too brief. Do not quote its figures."
        found.append(Paragraph(text, "A smoke run only shows that everything works.", "warning"))
    if not manifest.complete:
        text = sentence(some(manifest.problems) or "No reason was recorded")
        found.append(Paragraph(text, "The run is incomplete.", "bad"))
    return found + _failed_tuning(data.hosts)


def _scope(data: ReportData) -> list[Paragraph]:
    ran, found = data.manifest.parameters.experiments, []
    if 0 < len(ran) < data.available_experiments:
        asked = "; ".join(e.spec.title for e in data.experiments if e.spec.name in ran)
        lead = f"Only {len(ran)} of the {data.available_experiments} experiments ran."
        found.append(Paragraph(f"These were asked for: {asked}.", lead))
    if left_out := [name for name in ran if name in data.notes.left_out]:
        found.append(Paragraph(f"{', '.join(left_out)}.", "Left out by the notes:"))
    return found


def _reason(hosts: list[Results], rows: list[SummaryRow], status: str, why: str) -> Paragraph:
    """The rows that share a reason, with the figure if there is only one, and that reason."""
    results = next(results for results in hosts if results.machine.host == rows[0].host)
    name = results.experiment_of(rows[0])
    where = f" on {some(list(dict.fromkeys(row.host for row in rows)))}" if hosts[1:] else ""
    figure = f", {median_text(rows[0])}" if len(rows) == 1 and rows[0].value is not None else ""
    why = sentence(why or "no reason was recorded")
    text = f"{results.labels.some(rows)}{where}{figure} — {why}"
    anchor = f"experiment-{name}{results.suffix}" if name else "other"
    return Paragraph(text, f"{status.capitalize()}:", TONES[status], anchor)


def reasons(
    hosts: list[Results], rows: list[SummaryRow], most: int | None = None, advice: bool = True
) -> list[Paragraph]:
    """Why rows are not ok: each distinct reason once, up to `most` for a status."""
    items = []
    for met, alike in groupby(causes(rows), lambda cause: cause.rows):
        items.append(_reason(hosts, met, "disturbed", listed([cause.text for cause in alike])))
    for status in ("suspect", "failed", "skipped"):
        about: dict[str, list[SummaryRow]] = {}
        for row in sorted((r for r in rows if r.status == status), key=lambda r: not r.headline):
            why = own_note(row) if advice or status != "skipped" else without_advice(own_note(row))
            about.setdefault(why, []).append(row)
        items += [_reason(hosts, group, status, why) for why, group in list(about.items())[:most]]
        if most and (rest := [row for group in list(about.values())[most:] for row in group]):
            items.append(_reason(hosts, rest, status, "for other reasons, which summary.csv gives"))
    return items


def verdict_section(data: ReportData) -> Section:
    blocks: list[Block] = [_banner(data), *warnings(data), *_scope(data)]
    rows = [row for results in data.hosts for row in results.shown_rows]
    items = reasons(data.hosts, rows, _REASONS_SHOWN)
    return Section("Verdict", "verdict", [*blocks, Bullets(items)] if items else blocks)
