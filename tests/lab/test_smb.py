"""A real Samba share, measured by a run and by a kit, with the client's count of its reads."""

import subprocess

import pytest

from lab.vm import access, bed
from lab.vm.layout import CLIENT, SERVER, SSH_CONFIG
from tests.support.kits import assert_table_agrees, built, imported
from tests.support.lab_commands import matching, new_rehearsal

pytestmark = [pytest.mark.lab, pytest.mark.timeout(1800)]

SHARE = "/mnt/share"


@pytest.fixture(scope="module", autouse=True)
def share(guests):
    bed.up()
    rule = f"ufw allow proto tcp from {CLIENT.address} to any port 445"
    access.shell(SERVER, f"systemctl start smbd; {rule}")
    mount = f"mount -t cifs -o username=visitor,password= //{SERVER.address}/share {SHARE}"
    access.shell(CLIENT, f"mkdir {SHARE}; {mount}")


def assert_each_read_was_counted(bundle):
    rows = matching(bundle.summary, "file.read", where="remote", server_cache="warm")
    assert {row.params["order"] for row in rows} == {"sequential", "random"}
    for row in rows:
        assert (row.status, "over cifs" in row.note) == ("ok", True), row
        checks = matching(bundle.checks, row.metric, **row.params)
        (requests,) = (check for check in checks if check.against == "read_requests")
        assert (requests.verdict, requests.ours) == ("pass", requests.theirs), requests
    cold = matching(bundle.summary, "file.read", server_cache="cold")
    assert {(row.status, "empty its cache" in row.note) for row in cold} == {("skipped", True)}
    assert access.shell(SERVER, "ls -A /srv/share") == ""


def test_a_run_measures_it_through_osmeter_remote_dir():
    arguments = "run", "--profile", "smoke", "--only", "remote_read"
    run = new_rehearsal("smb").run(
        "osmeter", *arguments, osmeter_remote_dir=SHARE, osmeter_tune=False
    )
    with run.bundle() as bundle:
        assert_each_read_was_counted(bundle)


def test_a_kit_measures_it_through_remote_dir(tmp_path):
    kit = built(tmp_path / "kit", only=["remote_read"], target="linux-x86_64")
    subprocess.run(["scp", "-F", SSH_CONFIG, kit, f"{CLIENT.name}:/var/tmp/kit"], check=True)
    table = access.shell(CLIENT, f"cd /var/tmp; ./kit --remote-dir {SHARE} --out results.jsonl")
    (tmp_path / "results.jsonl").write_text(access.shell(CLIENT, "cat /var/tmp/results.jsonl"))
    bundle = imported(tmp_path / "results.jsonl")
    assert_each_read_was_counted(bundle)
    assert assert_table_agrees(table, bundle) == ["Remote read, server's cache"]
    assert bundle.machine(next(iter(bundle.manifest.clients))).disk.bus == "virtio"
