"""Predicts which of a client's series will give no figure, and how to get them."""

from typing import NamedTuple

from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import spec_series
from osmeter.catalog.spec import Feature
from osmeter.params import Params, format_params
from osmeter.run.findings import Findings
from osmeter.run.links import PairLink
from osmeter.run.state import NFS_PORT, Run

_NO_SERVER = "there is no server. Put a second host in the inventory's group 'server'."


class Skips(NamedTuple):
    lines: list[str]  # one for each cause
    everything: bool


def predict_skips(
    run: Run, name: str, findings: dict[str, Findings], link: PairLink | None
) -> Skips:
    missing = dict(findings[name].checked.missing)
    missing.update(_missing_of_pair(run, name, findings, link).items())
    losses: dict[str, list[str]] = {}
    everything = True
    for experiment in run.experiments:
        left = spec_series(experiment, run.profile)
        # A tool's series is skipped without that tool.
        tools = {str(each["tool"]): {"tool": each["tool"]} for each in left if "tool" in each}
        selectors: list[tuple[str, Params]] = [*specs()[experiment].skipped_without.items()]
        for feature, selector in [*selectors, *tools.items()]:
            kept = [series for series in left if not selector.items() <= series.items()]
            if missing.get(feature) and kept != left:
                part = f" ({format_params(selector)})" if kept else ""
                losses.setdefault(missing[feature], []).append(experiment + part)
                left = kept
        everything &= all("tool" in series for series in left)
    return Skips([f"{', '.join(parts)}: {why}" for why, parts in losses.items()], everything)


def _missing_of_pair(
    run: Run, name: str, findings: dict[str, Findings], link: PairLink | None
) -> dict[Feature, str]:
    """Empty for a feature that is there."""
    client = run.hosts[name]
    missing: dict[Feature, str] = {"server": _NO_SERVER, "mount": _NO_SERVER}
    if link:
        theirs = {
            feature: f"on {client.peer}, {why}"
            for feature, why in findings[client.peer].checked.missing.items()
        }
        no_peer = link.why_unusable(client.port)
        no_nfs = findings[name].checked.missing.get("nfs") or theirs.get("nfs")
        missing = {
            "server": no_peer,
            "second_port": link.why_unusable(client.port + 1),
            "server_udp": link.why_no_udp(),
            "mount": no_nfs or no_peer or link.why_unusable(NFS_PORT),
            "cold_server": theirs.get("disk") or theirs.get("cold_cache", ""),
            "server_iperf3": theirs.get("iperf3", ""),
        }
        if findings[name].connected.ignores_echoes:
            missing["server_icmp"] = f"{client.peer} does not answer ping. Allow ICMP echo to it."
    if client.remote_dir:
        missing["mount"] = ""
        missing["cold_server"] = (
            "the server behind osmeter_remote_dir cannot be made to empty its cache. "
            "Leave that variable out, and name a server."
        )
    return missing
