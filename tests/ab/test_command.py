"""`osmeter ab` through the whole pipeline on this machine, and what other commands make of it."""

import json
import shutil
import signal
import subprocess

import pytest

from osmeter.bundle.machine import Machine
from osmeter.bundle.manifest import AB
from osmeter.bundle.opening import Bundle
from osmeter.bundle.redact import write_redacted
from osmeter.bundle.writing import write_machine, write_manifest
from osmeter.cli.commands.pack import command as pack
from osmeter.derive.seal import seal
from osmeter.errors import BadInput
from osmeter.run import ab
from osmeter.run.inventory import read_inventory
from osmeter.run.state import Benchmark, View
from tests.support.beds import running_bed, traces
from tests.support.redaction import assert_fit_to_publish, contents
from tests.support.runs import OSMETER, osmeter, wait_until
from tests.support.sealed import empty_bundle
from tools.ab.replay import read_traces

BRIEF = ("--only", "syscall", "--budget", "2s")
WRAPPER = "env 'Zq={{ <b> }}'"


@pytest.fixture(scope="module")
def wrapped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ab")
    done = osmeter("ab", "--wrap", WRAPPER, *BRIEF, "--json", cwd=folder)
    return folder / "results" / "latest", done


def test_json_alone_is_printed_with_the_proof_and_the_exit_status(wrapped):
    path, done = wrapped
    result = json.loads(done.stdout)
    (row,) = result["rows"]
    assert (row["metric"], row["params"]) == ("syscall", {"call": "getppid", "state": "warm"})
    assert result["proof"] == [{"verdict": "pass", "note": "environment differs"}]
    assert result["change"]["value"] == WRAPPER
    expected = 3 if row["low"] is None else int(row["verdict"] == "slower")
    assert done.returncode == result["exit_status"] == expected
    evidence = {(check.params["side"], check.against) for check in Bundle(path).checks}
    assert evidence >= {(side, name) for side in "AB" for name in ("kernel_entries", "ab.in_force")}


def test_its_bundle_is_verified_shown_and_packed(wrapped, cli):
    path = wrapped[0]
    assert "The tables follow from the raw data" in cli("verify", path).out
    assert "What B costs" in cli("show", path).out
    assert_fit_to_publish(path.parents[1])


def test_it_is_not_taken_for_a_plain_run(wrapped, cli):
    path = wrapped[0]
    for command in (("compare", path, path), ("reproduce", path, "--dry-run")):
        done = cli(*command)
        assert (done.status, "is from `osmeter ab`" in done.err) == (2, True)
    done = cli("history", path.parent)
    assert "is from `osmeter ab`" in " ".join((done.out + done.err).split())
    with pytest.raises(BadInput, match="cannot be resumed"):
        prepared(osmeter_resume=True, osmeter_results_dir=str(path.parent))


def rewritten(wrapped, tmp_path, edit):
    """The run's first pair twelve times over, with `edit(record, side)` made to every record."""
    folder = shutil.copytree(wrapped[0], tmp_path / "bundle")
    (raw,) = folder.glob("raw/*/ab.pass1.jsonl")
    records = [json.loads(line) for line in raw.read_text().splitlines()]
    first = records[: [n for n, record in enumerate(records) if record["type"] == "end"][1] + 1]
    lines, side = [], None
    for number in range(1, 13):
        for record in json.loads(json.dumps(first)):
            side = record.get("side", side)
            record.update({"round": number} if "round" in record else {})
            record.get("values", {}).update(ns=300 + number + 100 * (side == "B"))
            edit(record, side)
            lines.append(json.dumps(record, separators=(",", ":")) + "\n")
    raw.write_text("".join(lines))
    seal(folder)
    return folder


def test_redacting_removes_the_suffix_of_a_kernel_from_the_proof(wrapped, tmp_path):
    def own_kernel(record, _):
        record.get("state", {}).update(kernel="6.12.0-Zq")

    pack(rewritten(wrapped, tmp_path, own_kernel), tmp_path / "sent.tar.gz", redact=True)
    sent = contents(tmp_path / "sent.tar.gz")
    assert ("Zq" in sent, '"kernel":"6.12.0-redacted"' in sent) == (False, True)


@pytest.mark.parametrize(
    ("kind", "value", "sent"),
    [
        ("kernel-arg", "mitigations=off root=/dev/Zq", "redacted mitigations=off"),
        ("kernel", "6.12.0-Zq", "6.12.0-redacted"),
        ("sysctl", "vm.swappiness = 0", "vm.swappiness=0"),
        ("sysctl", "net.ipv4.conf.Zq.rp_filter=1", "redacted=1"),
        ("wrap", "/home/Zq/jail", "redacted"),
    ],
)
def test_a_redacted_bundle_names_the_change_where_that_is_safe(tmp_path, kind, value, sent):
    (tmp_path / "own").mkdir()
    manifest = empty_bundle(tmp_path / "own", {"syscall": []}, "smoke", [1])
    manifest.ab = AB(kind=kind, value=value)
    write_manifest(tmp_path / "own", manifest)
    write_machine(tmp_path / "own", Machine(host="alpha", sysctls={"vm.swappiness": "60"}))
    seal(tmp_path / "own")
    (tmp_path / "sent").mkdir()
    write_redacted(Bundle(tmp_path / "own"), tmp_path / "sent")
    assert Bundle(tmp_path / "sent").manifest.ab.value == sent


def test_a_slower_row_is_drawn_in_every_format(wrapped, tmp_path, cli):
    folder = rewritten(wrapped, tmp_path, lambda *_: None)
    formats = [word for name in ("html", "md", "latex", "pdf") for word in ("--format", name)]
    assert cli("report", folder, *formats).status == 0
    page = (folder / "report/index.html").read_text()
    assert "B is slower on 1 row" in page
    assert "data:image/svg+xml" in page
    assert "{{ &lt;b&gt; }}" in page


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda r, side: r.update(in_force=True) if "side" in r else None, "the wrong side was"),
        (lambda r, side: side == "B" and r.get("values", {}).update(kernel_entries=0), "in B: the"),
    ],
)
def test_a_row_without_its_evidence_gets_no_verdict(wrapped, tmp_path, cli, edit, reason):
    shown = " ".join(cli("show", rewritten(wrapped, tmp_path, edit)).out.split())
    assert "Nothing could be judged" in shown
    assert reason in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "exactly one change"),
        (("--nothing", "--wrap", "env"), "exactly one change"),
        (("--sysctl", "a.b=1", "--sysctl", "a.c=1"), "exactly one change"),
        (("--sysctl", "vm.swappiness"), "Write it like --sysctl"),
        (("--nothing", "--budget", "3"), "with its unit"),
        (("--nothing", "--within", "0%"), "above 0%"),
        (("--nothing", "--only", "sycall"), "Did you mean 'syscall'"),
    ],
)
def test_bad_usage_is_refused_before_anything_starts(cli, arguments, message):
    done = cli("ab", *arguments)
    assert (done.status, message in done.err) == (2, True)


def prepared(clients=("a",), **variables):
    groups = {"client": list(clients)}
    return read_inventory(View(pid=1, variables=dict.fromkeys(clients, variables), groups=groups))


def test_boots_are_enough_for_the_rows_whatever_the_budget():
    short = {"osmeter_ab": "kernel-arg nosmt", "osmeter_budget": "5s"}
    assert prepared(**short).ab.blocks == 20
    assert prepared(**short, osmeter_only="syscall").ab.blocks == 12
    assert prepared(**short | {"osmeter_budget": "10m"}).ab.blocks == 60


def test_only_the_headline_series_are_visited_and_a_long_budget_lengthens_them():
    (brief,), (long,) = (ab.short_series("syscall", "quick", Machine(host=""), s) for s in (9, 600))
    assert (brief["call"], brief["ms"] <= 10, long["ms"]) == ("getppid", True, 290)


def test_a_network_sysctl_brings_the_network_rows():
    assert "net_rtt" not in prepared(osmeter_ab="nothing").experiments
    assert "net_rtt" in prepared(osmeter_ab="sysctl net.core.busy_poll=50").experiments


def test_a_disk_value_brings_the_disk_rows_but_not_the_search_for_the_file_cache():
    chosen = prepared(osmeter_ab="sysfs /sys/block/sda/queue/scheduler=none").experiments
    assert ("file_read" in chosen, "file_cache" in chosen) == (True, False)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"clients": ("a", "b")}, "one client"),
        ({"osmeter_keep_tuned": True}, "osmeter_keep_tuned"),
        ({"osmeter_only": "remote_read"}, "loses the mount"),
    ],
)
def test_an_inventory_that_does_not_suit_is_refused(variables, message):
    with pytest.raises(BadInput, match=message):
        prepared(osmeter_ab="kernel 6.1", **variables)


@pytest.mark.parametrize(("spread", "stops"), [(0, True), (9, False)])
def test_a_run_stops_once_its_rows_are_settled(wrapped, tmp_path, spread, stops):
    def edit(record, side):
        if side == "B" and "values" in record:
            record["values"]["ns"] += spread * record["round"]

    folder = rewritten(wrapped, tmp_path, edit)
    run = prepared(osmeter_ab="nothing")
    run.bundle, dest = str(folder), str(next(folder.glob("raw/*")))
    run.hosts["a"].benchmark = Benchmark(binary="", sha256="", dest=dest, plans={"syscall": "x"})
    ab.look(run, View(pid=1, variables={"a": {}}))
    assert (run.hosts["a"].benchmark is None) == stops


def test_a_replay_takes_a_controls_rounds_in_the_order_of_time(wrapped, tmp_path):
    folder = rewritten(wrapped, tmp_path, lambda record, _: record.update(in_force=False))
    with pytest.raises(BadInput, match="--nothing"):
        read_traces(folder)
    manifest = folder / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"wrap"', '"nothing"'))
    first = json.loads(next(folder.glob("raw/*/*")).read_text().splitlines()[0])["side"]
    (trace,) = read_traces(folder)[1]
    assert trace.pairs[1, 1] == {"A": (301, 401), "B": (401, 301)}[first]


@pytest.mark.slow
def test_a_wrapper_that_runs_nothing_is_bad_input(tmp_path):
    done = osmeter("ab", "--wrap", "true", *BRIEF, cwd=tmp_path)
    assert (done.returncode, "did not run the benchmark" in done.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("strace"), reason="strace is not installed")
def test_strace_makes_system_calls_slower(tmp_path):
    done = osmeter(
        "ab", "--wrap", "strace -f -o /dev/null", *BRIEF, "--budget", "30s", cwd=tmp_path
    )
    assert (done.returncode, "B is slower: System call" in done.stderr) == (1, True)


@pytest.mark.slow
def test_ctrl_c_puts_a_sysctl_back(tmp_path):
    """In a network namespace of its own, with a key that exists nowhere else."""
    path, change = "/proc/sys/net/ipv4/conf/osmeter-ab0/arp_ignore", "net.ipv4.conf.osmeter-ab0"
    if subprocess.run(["unshare", "-n", "true"], capture_output=True).returncode:
        pytest.skip("a network namespace needs root")
    script = "ip link add osmeter-ab0 type veth && echo ready && exec cat"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(["unshare", "-n", "sh", "-c", script], **pipes) as namespace:
        assert namespace.stdout.readline() == b"ready\n"
        inside = ["nsenter", "-n", "-t", str(namespace.pid)]

        def value():
            return int(subprocess.check_output([*inside, "cat", path]))

        before = value()
        command = [*inside, *OSMETER, "ab", "--sysctl", f"{change}.arp_ignore={before + 1}"]
        with subprocess.Popen([*command, "--budget", "10m"], cwd=tmp_path) as run:
            wait_until(lambda: value() != before, 200)
            run.send_signal(signal.SIGINT)
        assert (run.returncode, value()) == (3, before)
        assert not Bundle(tmp_path / "results/latest").manifest.complete


@pytest.mark.slow
def test_over_ssh_the_remote_rows_are_paired_and_nothing_is_left(tmp_path):
    with running_bed() as bed:
        change = ("--wrap", "nice", "--only", "net_connect", "--budget", "50s", "--within", "0.01%")
        done = osmeter("ab", "-i", bed.inventory(), *change, "--json", cwd=tmp_path)
        assert done.returncode in (0, 1), done.stderr
        assert [traces(host) for host in bed.hosts] == [[], []]
    result = json.loads(done.stdout)
    assert {row["params"]["path"] for row in result["rows"] if row["pairs"]} == {
        "loopback",
        "remote",
    }
    assert result["proof"] == [{"verdict": "pass", "note": "nice differs"}]
    assert {row.pass_number for row in Bundle(tmp_path / "results/latest").rounds} == {1, 2}
