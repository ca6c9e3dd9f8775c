"""All that a report is composed from. loading.py fills it in."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from osmeter.bundle.manifest import Manifest
from osmeter.catalog.spec import Spec
from osmeter.report.charts.default import Chart
from osmeter.report.notes.model import Notes
from osmeter.report.results import Results


@dataclass(frozen=True)
class Experiment:
    spec: Spec
    plots: Callable[[Results], Iterable[Chart]]
    questions: Mapping[str, Callable[[Results], str]]


@dataclass(frozen=True)
class ReportData:
    manifest: Manifest
    damage: str  # what is wrong with the bundle's sums; empty if nothing is
    notes: Notes
    hosts: list[Results]  # the measured ones
    experiments: list[Experiment]  # asked for or with rows, and not left out; in running order
    available_experiments: int  # in this osmeter
    homepages: Mapping[str, str]  # of the cross-check tools
