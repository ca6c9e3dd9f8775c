"""Reads a bundle and the catalog, once, into the value that a report is composed from."""

import re
from functools import partial

from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import CheckRow, RowKey, SummaryRow
from osmeter.bundle.sums import describe_damage
from osmeter.catalog.discovery import experiment_module, spec_of, specs
from osmeter.catalog.spec import Spec
from osmeter.catalog.tools import tools
from osmeter.report.charts.default import default_plots
from osmeter.report.data import Experiment, ReportData
from osmeter.report.labels import Labels
from osmeter.report.notes.model import HostNotes, Notes
from osmeter.report.results import Results


def load_report(bundle: Bundle, notes: Notes | None = None) -> ReportData:
    notes, manifest = notes or Notes(), bundle.manifest
    rows: dict[str, dict[str, list[SummaryRow]]] = {host: {} for host in manifest.clients}
    for row in bundle.summary:
        spec = spec_of(row.metric, row.params)
        rows.setdefault(row.host, {}).setdefault(spec.name if spec else "", []).append(row)
    checks: dict[RowKey, list[CheckRow]] = {}
    for check in bundle.checks:
        checks.setdefault(check.key, []).append(check)
    ran = set(manifest.parameters.experiments).union(*rows.values())
    # An experiment's own formulas, charts and answers are written for its usual series.
    usual = {name for name in ran if not manifest.parameters.has_own_series(name)}
    formulas = {name: own.predict for name in usual if (own := experiment_module(name, "predict"))}
    hosts = [
        Results(
            machine=bundle.machine(host),
            server=bundle.server(host),
            by_experiment=by_experiment,
            checks=checks,
            core_hz=bundle.core_hz(host),
            parameters=manifest.parameters,
            labels=Labels(specs()),
            formulas=formulas,
            notes=notes.hosts.get(host, HostNotes()),
            server_notes=notes.hosts.get(manifest.clients.get(host) or "", HostNotes()),
            suffix=_suffix(host, number) if len(rows) > 1 else "",
            left_out=notes.left_out,
        )
        for number, (host, by_experiment) in enumerate(rows.items(), 1)
    ]
    shown = ran - notes.left_out
    experiments = [
        _experiment(spec) if name in usual else Experiment(spec, partial(default_plots, spec), {})
        for name, spec in specs().items()
        if name in shown
    ]
    damage = describe_damage(bundle.folder)
    suites = {specs()[name].suite for name in ran if name in specs()} or {"course"}
    whole = sum(spec.suite in suites for spec in specs().values())
    homepages = {name: tool.homepage for name, tool in tools().items() if tool.homepage}
    return ReportData(manifest, damage, notes, hosts, experiments, whole, homepages)


def _experiment(spec: Spec) -> Experiment:
    plot = experiment_module(spec.name, "plot")
    questions = experiment_module(spec.name, "questions", "answers")  # the first release's name
    plots = plot.plots if plot else partial(default_plots, spec)
    return Experiment(spec, plots, questions.QUESTIONS if questions else {})


def _suffix(host: str, number: int) -> str:
    return (f"-{number}-" + "-".join(re.findall(r"[a-z0-9]+", host.lower()))[:32]).rstrip("-")
