"""Several runs as one side of a comparison: which runs are meant, and whether they are alike."""

import os
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

from osmeter.bundle.opening import open_bundle
from osmeter.compare.differences import Difference, differences
from osmeter.compare.sides import Entry, Side, is_bundle, load_side, name_of
from osmeter.errors import BadInput
from osmeter.report.wording import count, some

MOST_RUNS = 200
_PACKED = (".tar.gz", ".tgz")


@dataclass(frozen=True)
class Selection:
    """The runs that one argument names."""

    name: str
    runs: list[Side]
    notes: list[str]
    label: str | None
    listed: bool  # named one by one, and so meant to be pooled whatever they are


def paths_in(argument: Path) -> list[Path]:
    """A comma parts a list, unless the whole is the name of something."""
    text = str(argument)
    if "," not in text or os.path.exists(argument):
        return [argument]
    parts = filter(None, map(str.strip, text.split(",")))
    return [Path(os.path.expanduser(part)) for part in parts] or [argument]


def bundles_in(path: Path) -> list[Path]:
    """Those in a folder of bundles, less links such as `latest`; or else the path itself."""
    if not path.is_dir() or _is_bundle_folder(path):
        return [path]
    entries = sorted(path.glob("[!.]*"))
    found = [e for e in entries if _is_bundle_folder(e) or e.name.lower().endswith(_PACKED)]
    found = [e for e in found if not (e.is_symlink() and e.resolve().parent == path.resolve())]
    return found or [path]


def _is_bundle_folder(path: Path) -> bool:
    return (path / "manifest.json").exists() or (path / "SHA256SUMS").exists()


def select(
    argument: Path, label: str | None, host: str | None, clock_hz: float | None, prefer: str = ""
) -> Selection:
    named = paths_in(argument)
    paths = [path for each in named for path in bundles_in(each)]
    if paths == named[:1] and label is None:
        side = load_side(paths[0], host, clock_hz, prefer)
        return Selection(side.name, [side], [], label, listed=True)
    name = ", ".join(map(name_of, named))
    chosen, notes = _finished_runs(name, paths, label)
    runs: list[Side] = []
    for path in chosen:
        run = load_side(path, host, None, runs[0].host if runs else prefer)
        if twin := _twin(run, runs):
            notes.append(f"{run.name} is the same run as {twin.name}, and counts once")
        else:
            runs.append(run)
    return Selection(name, runs, notes, label, listed=paths == named)


def _finished_runs(name: str, paths: list[Path], label: str | None) -> tuple[list[Path], list[str]]:
    manifests = {}
    for path in paths:
        if not is_bundle(path):
            raise BadInput(f"{path} is a table. Only bundles have labels, or can be pooled.")
        with open_bundle(path) as bundle:
            manifests[path] = bundle.manifest
    labels = {path: manifest.label or "" for path, manifest in manifests.items()}
    chosen = [path for path in paths if label is None or labels[path] == label.strip()]
    chosen = chosen or [path for path in paths if fnmatchcase(labels[path], label or "")]
    if not chosen:
        found = _quoted(list(labels.values()))
        raise BadInput(f"No run in {name} has the label '{label}'. Its labels are: {found}.")
    if len(chosen) > MOST_RUNS:
        raise BadInput(f"{name} has more than the limit of {MOST_RUNS} runs. Choose by label.")
    broken = [path for path in chosen if not manifests[path].complete]
    if broken == chosen:
        raise BadInput(
            f"No run chosen in {name} is complete. To compare what there is of one, name it "
            f"alone and with no label: {broken[-1]}"
        )
    notes = [f"{name_of(path)} is incomplete, and is left out" for path in broken]
    return [path for path in chosen if path not in broken], notes


def _quoted(labels: list[str]) -> str:
    return some([f"'{label}'" + ("" if label else " (none)") for label in dict.fromkeys(labels)])


def _twin(run: Side, others: list[Side]) -> Side | None:
    """By the figures, since a copy has another name and a redacted one another host."""

    def figures(side: Side) -> list[object]:
        return [entry.passes for entry in side.entries.values()]

    return next((o for o in others if o.setup and figures(o) == figures(run)), None)


def pool_sides(a: Selection, b: Selection) -> tuple[Side, Side]:
    return _pooled(_apart_from(a, b), "A"), _pooled(_apart_from(b, a), "B")


def _apart_from(own: Selection, other: Selection) -> Selection:
    """A run would agree with itself. So `results`, against `latest`, is the earlier runs."""
    shared = [run.name for run in own.runs if _twin(run, other.runs)]
    if not shared or len(own.runs) == 1:
        return own
    if len(other.runs) > 1:
        raise BadInput(
            f"Both sides have the same runs: {some(shared)}. Choose each side's with --label-a "
            "and --label-b, or name them, with commas between."
        )
    runs = [run for run in own.runs if not _twin(run, other.runs)]
    notes = [*own.notes, f"{shared[0]} is the other side, and is left out"]
    return replace(own, runs=runs, notes=notes)


def _unlike(runs: list[Side]) -> Iterator[tuple[Side, Side, Difference]]:
    """Each fact once. The measured clock is a result, which varies from run to run."""
    setups = [(run, run.setup._replace(core_hz=None)) for run in runs if run.setup]
    seen = set()
    # Against the last too, since the first may be too old to record a fact.
    for model, of_model in (setups[0], setups[-1]):
        for run, setup in setups:
            for found in differences(of_model, setup):
                if found.what not in seen:
                    seen.add(found.what)
                    yield model, run, found


def _pooled(chosen: Selection, letter: str) -> Side:
    runs, notes, flag = chosen.runs, list(chosen.notes), f"--label-{letter.lower()}"
    if len(runs) == 1:
        return replace(runs[0], notes=notes)
    labels = list(dict.fromkeys(run.label for run in runs))
    if len(labels) > 1 and chosen.label is None and not chosen.listed:
        raise BadInput(
            f"The runs in {chosen.name} have different labels: {_quoted(labels)}. "
            f"Choose with {flag} LABEL, or take all with {flag} '*'."
        )
    unlike = list(_unlike(runs))
    mixed = some([f"{found} ({one.name}, {other.name})" for one, other, found in unlike])
    if unlike and not chosen.listed:
        raise BadInput(
            f"The runs in {chosen.name} are not alike, so they are not pooled. {mixed}. Name one "
            f"run, or choose with {flag}. Runs named with commas between are pooled all the same."
        )
    if unlike:
        notes.append(f"its runs are not alike, so its figures are those of a mixture. {mixed}")
    keys = dict.fromkeys(key for run in runs for key in run.entries)
    entries = {k: _pooled_entry([r.entries[k] for r in runs if k in r.entries]) for k in keys}
    if short := sum(0 < len(entry.runs) < len(runs) for entry in entries.values()):
        notes.append(f"{count(short, 'row')} had no sound figure in some runs; the rest count")
    clocks = [run.core_hz for run in runs if run.core_hz]
    core_hz = statistics.median(clocks) if clocks else None
    newest = max(runs, key=lambda run: run.started)
    return Side(
        chosen.name,
        entries,
        newest.host,
        newest.hosts,
        core_hz,
        newest.setup and newest.setup._replace(core_hz=core_hz),
        damage=" ".join(f"{run.name}: {run.damage}" for run in runs if run.damage),
        label=some([label for label in labels if label]),
        runs=runs,
        varying=frozenset(found.what for *_, found in unlike),
        notes=notes,
    )


def _pooled_entry(entries: list[Entry]) -> Entry:
    """The runs' geometric mean, with their range, over those in which the row is sound."""
    sound = [e for e in entries if e.status == "ok" and e.value is not None and e.passes]
    if not sound:
        return entries[0]
    values = [entry.value or 0.0 for entry in sound]
    cycles = [entry.cycles for entry in sound if entry.cycles is not None]
    return replace(
        next((entry for entry in sound if entry.disturbance), sound[0]),
        value=_centre(values),
        low=min(values),
        high=max(values),
        cycles=_centre(cycles) if cycles else None,
        runs=sound,
    )


def _centre(values: list[float]) -> float:
    return statistics.geometric_mean(values) if min(values) > 0 else statistics.fmean(values)
