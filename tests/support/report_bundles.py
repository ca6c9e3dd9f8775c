"""Sealed bundles of invented rows, shaped like real ones, for the tests of the report."""

import random

from osmeter import __version__
from osmeter.bundle.machine import Cache, Cpu, Disk, Link, Machine, Memory, Setting
from osmeter.bundle.manifest import FORMAT, Manifest, Parameters
from osmeter.bundle.rows import CheckRow, RoundRow, SummaryRow
from osmeter.bundle.sums import write_sums
from osmeter.bundle.writing import write_machine, write_manifest
from osmeter.catalog.discovery import headline_of, metric_of, spec_of, specs
from osmeter.catalog.plan import select_experiments
from osmeter.catalog.spec import PROFILES
from osmeter.derive.seal import ANALYSIS_VERSION, write_tables
from osmeter.derive.stats.interval import summarise
from osmeter.derive.tabulate import NOT_RUN, Tables
from tests.support.report_rows import CORE_HZ, invented_rows

HOSTILE = "=<script>alert(1)</script> a_b & 5% $x$ #h \\input{x} {{ 7*7 }} *b* [l](u) | `c` ^~"
NO_SERVER = "the inventory names no server"
COURSE_HEADLINES = [row for name in select_experiments([]) for row in specs()[name].headline]


def described_machine(host):
    caches = [(1, "Data", 32 << 10), (1, "Instruction", 32 << 10), (2, "Unified", 1 << 20)]
    return Machine(
        host=host,
        architecture="x86_64",
        virtualization="none",
        os="Debian GNU/Linux 12",
        kernel="6.1.0-18-amd64",
        kernel_cmdline="root=/dev/nvme0n1p2 ro isolcpus=2,3 nohz_full=2,3",
        mitigations={"meltdown": "Not affected", "spectre_v2": "Mitigation: Enhanced IBRS"},
        measuring_cpus=[2, 3],
        cpu=Cpu(
            model="Example CPU 3000",
            logical_cpus=4,
            cores=4,
            sockets=1,
            base_hz=3_000_000_000,
            flags=["avx2"],
            caches=[
                Cache(level=level, kind=kind, size_bytes=size, line_bytes=64, ways=8)
                for level, kind, size in [*caches, (3, "Unified", 16 << 20)]
            ],
        ),
        memory=Memory(total_bytes=16 << 30, available_bytes=15 << 30, page_bytes=4096),
        disk=Disk(device="nvme0n1", filesystem="ext4", rotational=False, bus="nvme"),
        link=Link(interface="eth0", driver="igb", speed_bits_per_s=10**9, mtu=1500),
        tuning=[
            Setting(name="governor", asked="performance", found="performance", controlled=True),
            Setting(name="turbo", asked="off", found="on", note="the firmware refused"),
        ],
    )


def _add_row(tables, row, typical, passes, noise):
    rounds = [(number, n) for number, count in enumerate(passes, 1) for n in range(count)]
    values = [typical * noise.lognormvariate(0, 0.03) for _ in rounds]
    row.value, row.low, row.high, row.mean, row.sd = summarise(values)
    row.rounds = len(values)
    row.cycles = row.value * CORE_HZ / 1e9 if row.unit == "ns" else None
    name = row.host, row.metric, row.params
    tables.rounds += [
        RoundRow(*name, pass_number=at[0], round_number=at[1], value=value)
        for at, value in zip(rounds, values, strict=True)
    ]
    suspect = row.status == "suspect"
    evidence = {"ours": 4000, "theirs": 17 if suspect else 4000, "note": row.note}
    verdict = "fail" if suspect else "pass"
    tables.checks.append(
        CheckRow(*name, kind="evidence", against="event_count", verdict=verdict, **evidence)
    )
    tools = [t for t in spec_of(row.metric, row.params).tolerances if t in _TOOLS]
    if (row.headline or row.params.get("payload") == 1 << 20) and tools:
        figures = {"ours": row.value, "theirs": row.value * 0.96, "ratio": 1.04, "tolerance": 0.2}
        tables.checks.append(
            CheckRow(*name, kind="crosscheck", against=tools[0], verdict="pass", **figures)
        )


_TOOLS = ("perf", "fio", "iperf3", "ping", "hyperfine", "likwid")


def make_bundle(
    folder, clients=None, *, profile="quick", only=None, unfinished=(), suspect=None, machine=None
):
    """`clients` maps each host to its server; `suspect` maps a metric to the reason.

    Without `only` it holds the course's experiments.
    """
    clients = clients or {"alpha": None}
    experiments = list(only or select_experiments([]))
    tables, noise = Tables(), random.Random(1)
    for host, server in clients.items():
        for metric, params, typical in invented_rows():
            experiment = spec_of(metric, params).name
            if experiment not in experiments:
                continue
            unit, headline = metric_of(metric, params).unit, bool(headline_of(metric, params))
            row = SummaryRow(host, metric, params, unit=unit, headline=headline)
            tables.summary.append(row)
            if experiment in unfinished:
                row.status, row.note = NOT_RUN
            elif not server and ("remote" in params.values() or experiment == "remote_read"):
                row.status, row.note = "skipped", NO_SERVER
            else:
                if metric in (suspect or {}):
                    row.status, row.note = "suspect", suspect[metric]
                _add_row(tables, row, typical, PROFILES[profile], noise)
        for name in filter(None, (host, server)):
            write_machine(folder, (machine or described_machine)(name))
    manifest = Manifest(
        format=FORMAT,
        complete=not unfinished,
        version=__version__,
        analysis_version=ANALYSIS_VERSION,
        method_versions={name: specs()[name].method_version for name in experiments},
        source_commit="0123456789abcdef" * 2 + "01234567",
        binary_sha256={"x86_64": "0123456789abcdef" * 4},
        compiler="zig cc",
        flags=["-O2", "-static"],
        toolchain="pinned",
        built_by="make",
        profile=profile,
        seed=1,
        parameters=Parameters(experiments=experiments, rounds_per_pass=PROFILES[profile]),
        clients=clients,
        started="2025-03-01T10:00:00Z",
        finished="2025-03-01T10:03:00Z",
        problems=[f"{next(iter(clients))} was lost"] if unfinished else [],
    )
    write_manifest(folder, manifest)
    write_tables(folder, tables)
    write_sums(folder)
    return folder
