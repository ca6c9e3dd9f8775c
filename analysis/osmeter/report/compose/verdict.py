"""The opening verdict: how many rows are confirmed, and what is the matter with the others."""

from collections import Counter

from osmeter.bundle.rows import SummaryRow, Verdict
from osmeter.report.data import ReportData
from osmeter.report.disturbances import causes
from osmeter.report.document import Banner, Block, Bullets, Paragraph, Section, Tone
from osmeter.report.labels import Labels
from osmeter.report.results import Results, ShownStatus
from osmeter.report.wording import count, median_text, own_note, sentence, some

TONES: dict[ShownStatus, Tone] = {
    "confirmed": "good",
    "unconfirmed": "muted",
    "disturbed": "warning",
    "suspect": "warning",
    "failed": "bad",
    "skipped": "muted",
}
_AGAINST_TOOLS: dict[Verdict, str] = {
    "pass": "passed",
    "fail": "failed",
    "inconclusive": "inconclusive",
    "skipped": "skipped",
}
_REASONS_SHOWN = 6  # for each status


def _counts(tally: Counter[ShownStatus]) -> str:
    return ", ".join(f"{tally[name]:,} {name}" for name in TONES if tally[name])


def _tools(hosts: list[Results]) -> str:
    checks = (c for results in hosts for row in results.all_rows for c in results.crosschecks(row))
    verdicts = Counter(check.verdict for check in checks)
    parts = [
        f"{verdicts[name]:,} {word}" for name, word in _AGAINST_TOOLS.items() if verdicts[name]
    ]
    return f" Cross-checks with such tools: {', '.join(parts)}." if parts else ""


def _banner(data: ReportData) -> Banner:
    manifest, hosts = data.manifest, data.hosts
    every: Counter[ShownStatus] = Counter()
    main: Counter[ShownStatus] = Counter()
    for results in hosts:
        every += results.tally(results.all_rows)
        main += results.tally([row for row in results.all_rows if row.headline])
    if not every:
        return Banner("Nothing was measured", "The bundle has no rows.", "bad")
    shown, noun = (main, "headline row") if main else (every, "row")
    headline = f"{shown['confirmed']:,} of {count(shown.total(), noun)} confirmed"
    others = _counts(Counter({kind: n for kind, n in shown.items() if kind != "confirmed"}))
    text = f"Of all {count(every.total(), 'row')}: {_counts(every)}. " if every != shown else ""
    text += "A row is confirmed when a counter or an independent tool supports it"
    text += " and nothing disturbed it." if every["disturbed"] else "."
    text += _tools(hosts)
    doubted = every["suspect"] or every["disturbed"]
    tone: Tone = "warning" if doubted or manifest.profile == "smoke" else "good"
    if data.damage or every["failed"] or not manifest.complete:
        tone = "bad"
    return Banner(f"{headline}; {others}" if others else headline, text, tone)


def _warnings(data: ReportData) -> list[Paragraph]:
    manifest, damage = data.manifest, data.damage
    warnings = [Paragraph(damage, "Do not trust these figures.", "bad")] if damage else []
    if manifest.profile == "smoke":
        text = "It takes one tiny round, so it has no intervals. Do not quote its figures."
        warnings.append(Paragraph(text, "A smoke run only shows that everything works.", "warning"))
    if not manifest.complete:
        text = sentence(some(manifest.problems) or "No reason was recorded")
        warnings.append(Paragraph(text, "The run is incomplete.", "bad"))
    specs = (experiment.spec for experiment in data.experiments)
    asked = [spec.title for spec in specs if spec.name in manifest.parameters.experiments]
    if 0 < len(asked) < data.available_experiments:
        lead = f"Only {len(asked)} of the {data.available_experiments} experiments ran."
        warnings.append(Paragraph(f"These were asked for: {'; '.join(asked)}.", lead))
    return warnings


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


def reason_text(labels: Labels, rows: list[SummaryRow], reason: str, where: str = "") -> str:
    """The rows that share a reason, with the figure if there is only one, and that reason."""
    figure = f", {median_text(rows[0])}" if len(rows) == 1 and rows[0].value is not None else ""
    return f"{labels.some(rows)}{where}{figure} — {sentence(reason or 'no reason was recorded')}"


def _anchor(row: SummaryRow, hosts: list[Results]) -> str:
    results = next(results for results in hosts if results.machine.host == row.host)
    name = results.experiment_of(row)
    return f"experiment-{name}{results.suffix}" if name else "other"


def _where(rows: list[SummaryRow], hosts: list[Results]) -> str:
    return f" on {some(list(dict.fromkeys(row.host for row in rows)))}" if hosts[1:] else ""


def _reasons(hosts: list[Results], status: ShownStatus) -> list[Paragraph]:
    """Each distinct reason once, with the rows and hosts that it is about."""
    about: dict[str, list[SummaryRow]] = {}
    rows = [row for results in hosts for row in results.all_rows if row.status == status]
    for row in sorted(rows, key=lambda row: not row.headline):
        about.setdefault(own_note(row), []).append(row)
    items = []
    lead = f"{status.capitalize()}:"
    for reason, group in list(about.items())[:_REASONS_SHOWN]:
        text = reason_text(hosts[0].labels, group, reason, _where(group, hosts))
        items.append(Paragraph(text, lead, TONES[status], _anchor(group[0], hosts)))
    if rest := sum(map(len, list(about.values())[_REASONS_SHOWN:])):
        text = f"{count(rest, 'more row')}, each with its reason in its experiment's section."
        items.append(Paragraph(text, lead, TONES[status]))
    return items


def _disturbed(hosts: list[Results]) -> list[Paragraph]:
    items = []
    for cause, rows in causes(row for results in hosts for row in results.all_rows):
        text = reason_text(hosts[0].labels, rows, cause, _where(rows, hosts))
        items.append(Paragraph(text, "Disturbed:", "warning", _anchor(rows[0], hosts)))
    return items


def verdict_section(data: ReportData) -> Section:
    hosts = data.hosts
    blocks: list[Block] = [_banner(data), *_warnings(data)]
    blocks += _failed_tuning(hosts)
    items = [*_disturbed(hosts), *_reasons(hosts, "suspect"), *_reasons(hosts, "failed")]
    items += _reasons(hosts, "skipped")
    return Section("Verdict", "verdict", [*blocks, Bullets(items)] if items else blocks)
