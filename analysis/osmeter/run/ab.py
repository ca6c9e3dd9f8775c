"""The controller's part of an A/B run: what is measured, in which order, and when it stops."""

import math
import os
import random
from pathlib import Path

from osmeter.bundle.limits import MAX_PAIRS
from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import AB, Manifest
from osmeter.bundle.opening import Bundle
from osmeter.catalog.discovery import spec_of, specs
from osmeter.catalog.plan import deadline_for, fit_series, plan_text, spec_series
from osmeter.catalog.spec import OFTEN
from osmeter.derive.ab_verdicts import costs
from osmeter.derive.ab_visits import block_file_name
from osmeter.derive.analysis import analyse
from osmeter.derive.stats.looks import confidence_at, fewest_pairs
from osmeter.errors import BadInput
from osmeter.params import Params
from osmeter.run.ab_request import LOOK_S, host_value, read_change
from osmeter.run.events import Planned, say, send
from osmeter.run.state import Run, Step, View

_BLOCK_S, _MOST_BLOCKS = 30, 20
_BOOT_BLOCK_S, _MOST_BOOTS = 10, 100
_START_MS = 10  # what a visit takes besides its series
_BALANCED_PAIRS = 4
_REBOOT_LIMIT_S = 1800
# What a change is likely to bear on besides the CPU rows, by how its path begins.
_SECTIONS = {
    "/proc/sys/net/": "network",
    "/proc/sys/vm/": "memory",
    "/sys/kernel/mm/": "memory",
    "/sys/block/": "files",
}


def prepare(run: Run, text: str) -> None:
    """In the first step: settles all that needs no host."""
    ab, options = read_change(text), run.options
    (name, *others), value = run.clients, host_value(ab)
    client = run.hosts[name]
    sections = {"cpu", *(area for start, area in _SECTIONS.items() if value.startswith(start))}
    can_alternate = [spec for spec in specs().values() if spec.headline and not spec.alone]
    # The os suite is there to time the kernel, on which any change may bear.
    usual = [
        spec.name
        for spec in can_alternate
        if spec.name in run.experiments
        and (spec.section in sections or (spec.suite == "os" and spec.enters_kernel))
    ]
    usual += [
        each for each in run.experiments if specs()[each].suite == "user" and each not in usual
    ]
    run.experiments, options.profile = options.only or usual, options.profile or "quick"
    mounts = [each for each in run.experiments if "nfs" in specs()[each].needs]
    for wrong, why in (
        (others, f"measures one client, and the inventory has {len(run.clients)}. Leave one"),
        (options.resume, "cannot be resumed. Start it anew"),
        (ab.boots and mounts, f"that reboots loses the mount of {''.join(mounts)}. Leave it out"),
        (ab.boots and client.variables.keep_tuned, "that reboots needs osmeter_keep_tuned false"),
    ):
        if wrong:
            raise BadInput(f"An A/B run {why}.")
    ab.within, ab.budget_s = options.within or ab.within, options.budget or ab.budget_s
    ab.blocks = min(max(1, round(ab.budget_s / _BLOCK_S)), _MOST_BLOCKS)
    if ab.boots:
        afforded = min(round(ab.budget_s / _BOOT_BLOCK_S), _MOST_BOOTS) // 2
        ab.blocks = 2 * max(_pairs_needed(run), afforded)
    folder = os.getcwd() if client.local else ""
    run.ab, client.change = ab, {"kind": ab.kind, "value": value, "folder": folder, "kernel_a": ""}


def _pairs_needed(run: Run) -> int:
    """For an interval at the last look."""
    rows = sum(len(specs()[each].headline) or 1 for each in run.experiments)
    return fewest_pairs(confidence_at(2, 2, rows))


def short_series(experiment: str, profile: str, machine: Machine, budget_s: float) -> list[Params]:
    """Those that a run visits often: they are brief, so the two sides of a pair are close.

    An experiment whose spec marks none needs them all. `budget_s` is its share of the time.
    """
    marked = any(OFTEN in each for each in spec_series(experiment, profile))
    ours = [each for each in fit_series(experiment, profile, machine) if "tool" not in each]
    chosen = [each for each in ours if OFTEN in each or not marked]
    # A row has so many pairs at most, so a long budget goes to longer ones.
    ms = round((1000 * budget_s / (2 * MAX_PAIRS) - _START_MS) / max(len(chosen), 1))
    return [each | {"ms": max(int(each["ms"]), ms)} if "ms" in each else each for each in chosen]


def balanced_order(pairs: int, chance: random.Random) -> str:
    """Each pair is AB or BA, and each side goes first equally often in every few."""
    order: list[str] = []
    while len(order) < pairs:
        order += chance.sample(["AB", "BA"] * (_BALANCED_PAIRS // 2), _BALANCED_PAIRS)
    return "".join(order[:pairs])


def lay_out(run: Run, ab: AB, manifest: Manifest, view: View, name: str) -> dict[str, str]:
    """Fills in the run's steps. Returns the plan of one visit to each experiment."""
    plans, limit_s = {}, 0
    for experiment, series in manifest.parameters.series[name].items():
        deadline_s = deadline_for(specs()[experiment].profiles[run.profile].seconds, series)
        settings: Params = {
            "experiment": experiment,
            "seed": manifest.seed,
            "deadline_s": deadline_s,
            "is_visit": 1,
        }
        plans[experiment], limit_s = plan_text(settings, series), max(limit_s, 2 * deadline_s)
    run.hosts[name].change["kernel_a"] = view.result(name, "change").get("kernel", "")
    seconds, chance = ab.budget_s / ab.blocks, random.Random(manifest.seed)
    lease_s = round(seconds) + limit_s * len(plans) + run.options.grace_seconds
    if ab.boots:  # which the server has to wait out
        lease_s += run.hosts[name].variables.reboot_timeout_s or _REBOOT_LIMIT_S
    boots, most = balanced_order(ab.looks, chance), MAX_PAIRS // ab.looks
    for number in range(1, ab.blocks + 1):
        side = boots[number - 1]
        title = f"boot {number}, side {side}" if ab.boots else f"block {number} of pairs"
        step = Step(
            number=number,
            title=title,
            file_name=block_file_name(number),
            limit_s=limit_s,
            lease_s=lease_s,
            uses_server=False,  # no other client waits for it
            order=side * (most // 2 * 2) if ab.boots else balanced_order(most, chance),
            seconds=seconds,
            fewest_pairs=0 if ab.boots else math.ceil(_pairs_needed(run) / ab.blocks),
            boots=ab.boots,
        )
        run.steps.append(step)
    send(Planned([(step.title, seconds + LOOK_S + 60 * ab.boots) for step in run.steps]))
    return plans


def look(run: Run, view: View) -> None:
    """After each block. The time of an experiment that is settled goes to the others."""
    name = next(iter(run.clients))
    benchmark, ab = run.hosts[name].benchmark, run.ab
    if not (benchmark and ab and run.bundle) or any(map(view.has_failed, run.hosts)):
        _stop(run)
        return
    if refusal := view.result(name, "alternate").get("refused"):
        raise BadInput(f"{name}: {refusal}")
    bundle = Bundle(Path(run.bundle))
    done = len(list(Path(benchmark.dest).glob("*.jsonl")))
    if done == ab.blocks or (ab.boots and done % 2):
        return
    tables = analyse(bundle).tables
    rows = costs(ab, tables.summary, tables.rounds)
    open_rows = [row for row in rows if not row.settled and None not in (row.a, row.b)]
    unsettled = {spec.name for row in open_rows if (spec := spec_of(row.metric, row.params))}
    benchmark.plans = {key: plan for key, plan in benchmark.plans.items() if key in unsettled}
    if not benchmark.plans:
        say("Stopping early, since no row needs more time.")
        _stop(run)


def _stop(run: Run) -> None:
    for host in run.hosts.values():
        host.benchmark = None
