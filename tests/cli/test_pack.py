"""`osmeter pack`, and what --redact removes."""

import json
import re
import shutil
from pathlib import Path

import msgspec
import pytest

import osmeter.bundle.machine
from osmeter import __version__
from osmeter.bundle.machine import Disk, Link, Machine, Setting
from osmeter.bundle.manifest import FORMAT, Manifest, Parameters
from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.bundle.redact import write_redacted
from osmeter.bundle.writing import host_folder_name, write_machine, write_manifest
from osmeter.catalog.discovery import specs
from osmeter.cli.commands.pack import command as pack
from osmeter.crosscheck_tools import fio, iperf3, ping
from osmeter.derive.seal import ANALYSIS_VERSION, seal
from osmeter.derive.verify import verify
from osmeter.errors import BadInput, Finding
from tests.support.recording import recording
from tests.support.redaction import contents, figures
from tests.support.tool_texts import FIO, IPERF3, PING

SERVER, SERIAL, UUID = "birch-09", "S4EWNX0R771234", "0b6f2c1e-7a44-4c5d-9e0f-112233445566"
ADDRESSES = ["198.51.100.7", "198.51.100.8", "2001:db8::c:8", "02:00:5e:10:20:30", "02005e102030"]


@recording
def system_calls(bench):
    return bench.run("syscall")


@pytest.fixture
def measured():
    return system_calls.replay()


def described(host, user):
    volume = f"/dev/mapper/{host.replace('-', '--')}--vg-root"
    cmdline = (
        f"root={volume} resume=UUID={UUID} ro ip={ADDRESSES[0]}::::{host}:eth0 "
        f"systemd.hostname={host} BOOTIF=01-02-00-5e-10-20-30 Zq.on=1 isolcpus=2,3 mitigations=off"
    )
    return Machine(
        host=host,
        hostname=f"{host}.lab.example.edu",
        user=user,
        os_family="debian",
        kernel="5.15.153.1-generic",
        kernel_cmdline=cmdline,
        disk=Disk(data_dir=f"/srv/{user}/data", serial=SERIAL, filesystem="ext4", device=volume),
        link=Link(interface="enx02005e102030", address=ADDRESSES[0]),
        tuning=[
            Setting(name="kernel_args", asked="Zq nosmt", found=volume, note=ADDRESSES[3]),
            Setting(name="nfs_mount", found="Zq-filer:/Zq"),
        ],
        tools={"perf": "6.1.0-Zq"},
    )


def make_bundle(folder, measured, host="aspen-17", user="kimura"):
    raw = folder / "raw" / host_folder_name(host)
    raw.mkdir(parents=True)
    reason = f"cannot write /mnt/Zq share/{user}/x: No space left on device ([{ADDRESSES[2]}]:7400)"
    failed = {
        "type": "failed",
        "round": 1,
        "series": {"call": "other", "state": "warm"},
        "reason": reason,
    }
    records = [*measured.records[:-1], failed, measured.records[-1]]
    (raw / "syscall.pass1.jsonl").write_text("".join(json.dumps(r) + "\n" for r in records))
    for path in measured.out.iterdir():
        shutil.copy(path, raw)
    origin = f'"cookie": "{host}.15.7", "system_info": "Linux {host} 6.1.0 x86_64", "version"'
    (raw / "iperf3.json").write_text(IPERF3.replace('"version"', origin))
    (raw / f"ping-{ADDRESSES[1]}.txt").write_text(PING)
    (raw / "Zq.txt").write_text('fio: pid=7, err=5\n"/srv/Zq": 1\n198.51.100.7\n{"new": "Zq"}')
    (raw / "fio.json").write_text(FIO.replace('"rw"', f'"filename": "/srv/{user}/data/f", "rw"'))
    write_machine(folder, described(host, user))
    write_machine(folder, described(SERVER, user))
    series = {host: {"syscall": [*measured.series, failed["series"]]}}
    manifest = Manifest(
        format=FORMAT,
        complete=False,
        version=__version__,
        analysis_version=ANALYSIS_VERSION,
        method_versions={"syscall": specs()["syscall"].method_version},
        profile="smoke",
        seed=1,
        parameters=Parameters(experiments=["syscall"], rounds_per_pass=[1], series=series),
        clients={host: SERVER},
        tool_versions={host: {"fio": "3.33"}},
        started="2025-03-01T10:00:00Z",
    )
    write_manifest(folder, manifest)
    lost = f"{host}: {user}@gate.example.org lost the connection to {SERVER}"
    seal(folder, [lost, f"{host}: Its results could not be written to {folder}/Zq results/raw"])
    (folder / "report").mkdir()
    (folder / "report" / "index.html").write_text(f"<h1>{host}</h1>")
    return folder


def test_a_packed_bundle_verifies_and_is_the_same_each_time(tmp_path, measured):
    bundle = make_bundle(tmp_path / "run", measured)
    pack(bundle, tmp_path / "one.tar.gz")
    pack(tmp_path / "one.tar.gz", tmp_path / "new" / "two.tar.gz")
    assert (tmp_path / "one.tar.gz").read_bytes() == (tmp_path / "new" / "two.tar.gz").read_bytes()
    assert verify(tmp_path / "one.tar.gz") == verify(bundle)


@pytest.mark.parametrize("host", ["aspen-17", "Aspen", "203.0.113.9", "rack 4/é", "host-1"])
def test_redacting_leaves_no_name_address_or_serial_number(tmp_path, measured, host):
    bundle = make_bundle(tmp_path / "run", measured, host)
    pack(bundle, tmp_path / "plain.tar.gz")
    pack(bundle, tmp_path / "redacted.tar.gz", redact=True)
    secrets = [host[:6], "birch", "kimura", "example.edu", "example.org", SERIAL, UUID, *ADDRESSES]
    secrets += ["Zq", "/srv", "/mnt", tmp_path.name]
    plain, redacted = (contents(tmp_path / f"{name}.tar.gz") for name in ("plain", "redacted"))
    assert [secret for secret in secrets if secret in plain] == secrets
    assert [secret for secret in secrets if secret.lower() in redacted.lower()] == []
    assert "The tables follow from the raw data." in verify(tmp_path / "redacted.tar.gz")
    assert "cannot write redacted: No space left on device" in redacted


def test_a_new_field_is_private_until_it_is_declared(tmp_path, measured):
    class Machine(osmeter.bundle.machine.Machine):
        rack: str = "Zq 4"
        asset_tag: str = "20231234"
        mounts: dict[str, list[str]] = msgspec.field(default_factory=lambda: {"/Zq": ["Zq:/"]})
        state: str = "skipped"
        fans: int = 6

    bundle = Bundle(make_bundle(tmp_path / "run", measured))
    bundle.machines[SERVER] = Machine(host=SERVER)
    write_redacted(bundle, tmp_path / "redacted")
    written = json.loads((tmp_path / "redacted" / "machines" / "host-2.json").read_text())
    assert [written[name] for name in ("rack", "asset_tag", "mounts", "state", "fans")] == [
        "redacted",
        "redacted",
        {"redacted": ["redacted"]},
        "skipped",  # one of osmeter's own words
        6,
    ]


def test_a_real_run_keeps_its_notes_and_its_machine_and_every_view(smoke_bundle, tmp_path, cli):
    archive = tmp_path / "redacted.tar.gz"
    pack(smoke_bundle, archive, redact=True)
    whole = Bundle(smoke_bundle)
    with open_bundle(archive) as redacted:
        assert [row.note for row in redacted.summary] == [row.note for row in whole.summary]
        (machine,), (original,) = redacted.machines.values(), whole.machines.values()
        assert (machine.cpu, machine.memory) == (original.cpu, original.memory)
        assert machine.tuning == original.tuning
        assert redacted.manifest.flags == whole.manifest.flags
    assert cli("show", archive).status == 0
    assert "Kernel arguments" not in cli("compare", smoke_bundle, archive).out


@pytest.mark.parametrize(
    "name", ["client", "root", "a", "1", "ms", "warm", "syscall", "debian", "randread", "value"]
)
def test_a_name_that_is_also_a_word_goes_without_spoiling_the_data(tmp_path, measured, name):
    bundle = make_bundle(tmp_path / "run", measured, host=name, user=name)
    pack(bundle, tmp_path / "redacted.tar.gz", redact=True)
    assert figures(tmp_path / "redacted.tar.gz") == figures(bundle)
    as_a_name = rf"/{name}/|\b{name}@|Linux {name} |\b{name}\.lab|name={name}\b|\n{name},"
    assert not re.search(as_a_name, contents(tmp_path / "redacted.tar.gz"))
    with open_bundle(tmp_path / "redacted.tar.gz") as redacted:
        machine, raw = redacted.machines["host-1"], redacted.folder / "raw" / "host-1"
        assert (machine.hostname, machine.user) == ("host-1", "redacted")
        assert (machine.os_family, machine.kernel) == ("debian", "5.15.153.1-generic")
        assert machine.kernel_cmdline.endswith("isolcpus=2,3 mitigations=off")
        assert redacted.manifest.problems[0].startswith("host-1: ")
        assert fio.read((raw / "fio.json").read_text()).jobs[0].options["rw"] == "randread"
        assert iperf3.read((raw / "iperf3.json").read_text()).bytes_per_s == 1000
        assert (
            ping.read(next(t for t in map(Path.read_text, raw.iterdir()) if "PING" in t)).mean_ns
            == 250_000
        )


def test_a_damaged_bundle_is_not_given_new_sums(tmp_path, measured):
    bundle = make_bundle(tmp_path / "run", measured)
    (bundle / "raw" / "aspen-17" / "fio.json").write_text("altered")
    with pytest.raises(Finding, match="has changed"):
        pack(bundle, tmp_path / "out.tar.gz", redact=True)
    assert not (tmp_path / "out.tar.gz").exists()


@pytest.mark.parametrize("output", ["run/summary.csv", "run/raw/x.tar.gz", "run"])
def test_packing_never_writes_over_the_bundle(tmp_path, measured, output):
    bundle = make_bundle(tmp_path / "run", measured)
    with pytest.raises(BadInput, match="-o"):
        pack(bundle, tmp_path / output)
    assert verify(bundle)
