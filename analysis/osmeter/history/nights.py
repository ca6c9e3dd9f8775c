"""One host's share of one bundle, cut down to what a history needs."""

from dataclasses import dataclass
from datetime import datetime, timezone
from typing import NamedTuple

from osmeter.bundle.opening import Bundle
from osmeter.bundle.rows import SummaryRow
from osmeter.bundle.sums import check_sums_of
from osmeter.catalog.custom_series import is_asked_for
from osmeter.catalog.user_experiments import adopt
from osmeter.compare.differences import Setup, setup_of
from osmeter.errors import Finding

RowName = tuple[str, str]  # the metric, and its params as the bundle writes them
_FILES_READ = ("manifest.json", "summary.csv", "machines/")
_UNSEALED = "The run is still going, or was cut off before it was sealed."


class Configuration(NamedTuple):
    """What the user chose. Only nights that share it are compared."""

    host: str
    profile: str
    server: str | None
    cache_limit_bytes: int | None
    tuned: bool | None  # whether tuning was asked for; None if the run broke before it looked


@dataclass(frozen=True, eq=False)
class Night:
    bundle: str  # its name in the folder
    started: datetime
    setup: Setup
    rows: dict[RowName, SummaryRow]  # the headline rows, and those that `--series` asked for
    broken: str = ""  # why the run did not finish on this host

    @property
    def configuration(self) -> Configuration:
        machine, manifest = self.setup.machine, self.setup.manifest
        described = machine.kernel is not None or bool(machine.tuning)
        return Configuration(
            machine.host,
            manifest.profile,
            manifest.clients[machine.host],
            manifest.parameters.cache_limit_bytes,
            any(setting.asked for setting in machine.tuning) if described else None,
        )


def parse_time(text: str) -> datetime:
    """ISO 8601; UTC unless it says otherwise. Raises ValueError."""
    moment = datetime.fromisoformat(text.upper().replace("Z", "+00:00"))
    try:
        return moment.replace(tzinfo=moment.tzinfo or timezone.utc).astimezone(timezone.utc)
    except OverflowError as error:
        raise ValueError(text) from error


def format_time(moment: datetime) -> str:
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def nights_of(bundle: Bundle, name: str) -> list[Night]:
    manifest = bundle.manifest
    try:
        started = parse_time(manifest.started)
    except ValueError:
        raise Finding("The bundle is damaged: its manifest's `started` is not a time.") from None
    sealed = manifest.finished is not None
    if sealed:
        check_sums_of(bundle.folder, _FILES_READ)
    # The largest parts that are not needed: a thousand nights are held at once.
    manifest.parameters.series = {}
    for machine in bundle.machines.values():
        machine.cpu.flags = []
    adopt(manifest)
    rows = bundle.summary if sealed else []
    watched = [row for row in rows if row.headline or is_asked_for(row, manifest.parameters)]
    return [
        Night(
            name,
            started,
            setup_of(bundle, host, with_clock=sealed),
            {row.key[1:]: row for row in watched if row.host == host},
            _why_broken(bundle, host) if sealed else _UNSEALED,
        )
        for host in manifest.clients
    ]


def _why_broken(bundle: Bundle, host: str) -> str:
    """A run that lost one client has not broken for the others."""
    manifest = bundle.manifest
    if manifest.complete:
        return ""
    others = tuple(f"{other}: " for other in manifest.clients if other != host)
    if manifest.problems and all(problem.startswith(others) for problem in manifest.problems):
        return ""
    return (
        "; ".join(p for p in manifest.problems if not p.startswith(others)) or "It is incomplete."
    )
