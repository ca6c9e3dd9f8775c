"""Opens a bundle, as a folder or packed. Each part is read when it is first used."""

import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import msgspec

from osmeter.bundle.csv_files import Row, read_rows
from osmeter.bundle.limits import (
    MAX_FILES,
    MAX_HOSTS,
    MAX_PAIRS,
    MAX_ROUNDS,
    MAX_SERIES,
    damaged,
    read_json,
)
from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import FORMAT, LONGEST_LABEL, Manifest
from osmeter.bundle.rows import CheckRow, RoundRow, SummaryRow
from osmeter.errors import BadInput, OsmeterError


class _Stamp(msgspec.Struct):
    """What every format's manifest has."""

    format: int
    version: str = "unknown"


def read_manifest(folder: Path) -> Manifest:
    path = folder / "manifest.json"
    if not path.exists() and not (folder / "SHA256SUMS").exists():
        hint = f" Did you mean {folder / 'latest'}?" if (folder / "latest").exists() else ""
        raise BadInput(f"{folder} is not a bundle: it has no manifest.json.{hint}")
    stamp = read_json(path, _Stamp)
    if stamp.format < 1:
        raise damaged(path, f"there is no format {stamp.format}")
    if stamp.format > FORMAT:
        raise BadInput(
            f"{folder} is in bundle format {stamp.format}, written by osmeter {stamp.version}. "
            f"This osmeter reads format {FORMAT}: upgrade it."
        )
    manifest = read_json(path, Manifest)
    _check_limits(path, manifest)
    return manifest


def _check_limits(path: Path, manifest: Manifest) -> None:
    parameters, hosts = manifest.parameters, len(manifest.clients)
    passes = parameters.rounds_per_pass
    extra = max((abs(each.count) for each in parameters.extra_passes.values()), default=0)
    plans = (plan for of_host in parameters.series.values() for plan in of_host.values())
    for what, count, limit in (
        ("rounds", max(len(passes), sum(map(abs, passes))) + extra, MAX_ROUNDS),
        ("characters in its label", len(manifest.label or ""), LONGEST_LABEL),
        ("hosts", hosts, MAX_HOSTS),
        ("series in one experiment", max(map(len, plans), default=0), MAX_SERIES),
        ("raw files", hosts * len(parameters.experiments) * max(len(passes) + extra, 1), MAX_FILES),
    ):
        if count > limit:
            raise BadInput(f"{path} names more than the limit of {limit:,} {what}.")
    if len(set(parameters.experiments)) < len(parameters.experiments):
        raise damaged(path, "it names an experiment twice")


class Bundle:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = read_manifest(folder)

    @cached_property
    def machines(self) -> dict[str, Machine]:
        paths = sorted((self.folder / "machines").glob("[!.]*.json"))
        return {machine.host: machine for machine in (read_json(p, Machine) for p in paths)}

    @cached_property
    def summary(self) -> list[SummaryRow]:
        return self._rows("summary.csv", SummaryRow)

    @cached_property
    def rounds(self) -> list[RoundRow]:
        rows = self._rows("rounds.csv", RoundRow)
        most = MAX_PAIRS if self.manifest.ab else MAX_ROUNDS
        if max(Counter(row.key for row in rows).values(), default=0) > most:
            path = self.folder / "rounds.csv"
            raise BadInput(f"{path} gives one row more than the limit of {most:,} rounds.")
        return rows

    @cached_property
    def checks(self) -> list[CheckRow]:
        return self._rows("checks.csv", CheckRow)

    def refuse_ab(self) -> None:
        """For whatever takes a bundle for one machine's figures."""
        if self.manifest.ab:
            raise BadInput(
                f"{self.folder} is from `osmeter ab`, and holds two sides' figures. `osmeter show` "
                "compares those; here, name a bundle from `osmeter run`."
            )

    def machine(self, host: str) -> Machine:
        """With nothing but its name, if the run ended before it was described."""
        return self.machines.get(host) or Machine(host=host)

    def server(self, client: str) -> Machine | None:
        name = self.manifest.clients.get(client)
        return self.machine(name) if name else None

    def core_hz(self, host: str) -> float | None:
        """The clock by which the host's times were turned into cycles."""
        rows = (row for row in self.summary if row.host == host)
        clocks = [row.cycles / row.value * 1e9 for row in rows if row.cycles and row.value]
        return statistics.median(clocks) if clocks else None

    def _rows(self, name: str, row_type: type[Row]) -> list[Row]:
        if self.manifest.finished is None:
            raise BadInput(
                f"The run in {self.folder} is still going, or was cut off before it was sealed. "
                "Wait for it, or finish it with `osmeter run --resume`."
            )
        return read_rows(self.folder / name, row_type)


@contextmanager
def open_bundle(path: Path) -> Iterator[Bundle]:
    if path.is_dir():
        yield Bundle(path)
        return
    if not path.exists():
        raise BadInput(f"{path} does not exist. Name a bundle's folder, or a packed bundle.")
    if not path.is_file():
        raise BadInput(f"{path} is a pipe or a device. Save the packed bundle to a file first.")
    from osmeter.bundle.archive import unpack

    with tempfile.TemporaryDirectory(prefix="osmeter-") as scratch:
        folder = unpack(path, Path(scratch))
        try:
            yield Bundle(folder)
        except OsmeterError as error:
            # The temporary folder means nothing to the reader, and is about to go.
            error.args = (str(error).replace(str(folder), str(path)),)
            raise
