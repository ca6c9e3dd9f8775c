"""Logins as providers set them up, on the namespace bed."""

import runpy
import shutil

import pytest

from osmeter.bundle.opening import Bundle
from osmeter.locations import project_root
from tests.support.beds import running_bed
from tests.support.faults import assert_clean
from tests.support.runs import osmeter

SMALL_RUN = ("--profile", "smoke", "--only", "syscall,net_connect")


def set_shell(host, user, shell):
    accounts = host.folder / "passwd"
    accounts.write_text(accounts.read_text().replace(f"/{user}:/bin/sh", f"/{user}:{shell}"))


def force_command(host, user, status):
    """As cloud-init does for root, less its ten seconds of sleep."""
    keys = host.folder / "authorized_keys"
    words = f'Please login as the user \\"{user}\\" rather than the user \\"root\\".'
    keys.write_text(f"command=\"echo '{words}';echo;exit {status}\" {keys.read_text()}")


def test_a_refused_login_says_whom_to_log_in_as(tmp_path):
    with running_bed(clients=4, servers=0) as bed:
        force_command(bed.clients[0], "ubuntu", 142)
        force_command(bed.clients[1], "rocky", 0)
        force_command(bed.clients[2], "NONE", 142)
        set_shell(bed.clients[3], "root", "/usr/sbin/nologin")
        done = osmeter("doctor", "-i", bed.inventory(), cwd=tmp_path)
    assert done.returncode == 1
    assert sorted(done.stderr.splitlines()[1:]) == [
        "- client1: It does not let root log in. Set ansible_user to ubuntu.",
        "- client2: It does not let root log in. Set ansible_user to rocky.",
        "- client3: It does not let root log in. Set ansible_user to the provider's default user.",
        "- client4: This account is currently not available.",
    ]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("tcsh"), reason="tcsh is not installed")
def test_a_talkative_tcsh_as_the_login_shell_gets_a_run_and_a_restore(bed, tmp_path):
    for host, user in zip(bed.hosts, ("sudoer", "root"), strict=True):
        set_shell(host, user, shutil.which("tcsh"))
        (host.disk / "home" / user / ".cshrc").write_text("echo Welcome\n")
    inventory = bed.inventory(for_hosts={"client1": {"ansible_user": "sudoer"}})
    done = osmeter("run", "-i", inventory, *SMALL_RUN, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert Bundle(tmp_path / "results" / "latest").machines["client1"].privileged
    journal = bed.clients[0].disk / "var/lib/osmeter/journal.json"
    journal.parent.mkdir()
    journal.write_text('{"format": 1, "entries": []}')
    done = osmeter("restore", "-i", inventory, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert_clean(bed)


@pytest.mark.parametrize(
    ("output", "is_prompt"),
    [
        (b"[sudo via ansible, key=k] password:", True),
        (b"[sudo: [sudo via ansible, key=k] password:] Password: ", True),
        (b"[sudo: [sudo via ansible, key=other] password:] Password: ", False),
        (b'sudo -p "[sudo via ansible, key=k] password:" true', False),
    ],
)
def test_the_password_is_given_to_the_prompt_of_either_sudo_alone(output, is_prompt):
    plugin = runpy.run_path(project_root() / "playbooks/become_plugins/osmeter_sudo.py")
    become = plugin["BecomeModule"]()
    become.prompt = "[sudo via ansible, key=k] password:"
    assert become.check_password_prompt(output) == is_prompt


@pytest.mark.slow
@pytest.mark.parametrize("program", ["sudo", "sudo-rs"])
def test_a_sudo_that_wants_a_password_gets_it(tmp_path, program):
    if not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    with running_bed(servers=0) as bed:
        (host,) = bed.hosts
        shutil.copy(shutil.which(program), host.disk / "var/lib/own-sudo")
        (host.disk / "var/lib/own-sudo").chmod(0o4755)
        (host.disk / "etc/sudoers.d/student").write_text("student ALL=(ALL) ALL\n")
        hashed = host.run("perl -e 'print crypt(q(secret), q($6$salt))'")
        (host.folder / "shadow").write_text(f"student:{hashed}:20000::::::\n")

        def attempt(command, password, *more):
            inventory = bed.inventory(
                "student",
                ansible_become_exe="/var/lib/own-sudo",
                ansible_become_password=password,
            )
            return osmeter(command, "-i", inventory, *SMALL_RUN, *more, cwd=tmp_path)

        assert (
            "Incorrect sudo password"
            in attempt("doctor", "wrong", "-e", "osmeter_tune=true").stderr
        )
        done = attempt("run", "secret")
        assert done.returncode == 0, done.stderr
        assert_clean(bed)
    assert Bundle(tmp_path / "results" / "latest").machines["client1"].privileged
