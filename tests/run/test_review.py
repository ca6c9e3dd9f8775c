"""What the end of preflight says and decides, from what the hosts report."""

import pytest

from osmeter.errors import OsmeterError
from osmeter.run.review import review
from tests.support.views import assigned, view_of

HOLDER = {"run_id": "old", "who": "ada", "since": "noon", "controller": "elsewhere", "pid": 1}
SILENT = "no answer in 4 s"
TAGS = {"doctor": "preflight", "run": "all", "provision": "provision"}


@pytest.fixture
def verdict(capsys):
    def verdict(client=None, server=None, purpose="doctor", **variables):
        """The status and all that is said. Each host's findings go by their short names."""
        view = view_of({"a": {}}, {"s": {}} if server is not None else None, tags=[TAGS[purpose]])
        for own in view.variables.values():
            own.update({f"osmeter_{name}": value for name, value in variables.items()})
        run = assigned(view)
        for own, found in zip(view.variables.values(), (client or {}, server), strict=False):
            own["connect_result"] = {"blocked": [], **found.get("connected", {})}
            own["listen_result"] = found.get("listening", {})
            own["check_result"] = {"planned_changes": [], **found}
        try:
            review(run, view)
        except OsmeterError as error:
            return error.exit_status, capsys.readouterr().out + str(error)
        return 0, capsys.readouterr().out

    return verdict


def blocked(*ports):
    return {"connected": {"blocked": [[port, SILENT] for port in ports]}}


def network(number, *more, **fields):
    """On eth0, beside docker0 and perhaps more."""
    addresses = [["eth0", f"192.0.2.{number}/24"], ["docker0", "172.17.0.1/16"], *more]
    return {"network": {"link": {"interface": "eth0"}, "addresses": addresses, **fields}}


@pytest.mark.parametrize(
    ("variables", "ports"),
    [
        ({}, [2049, 5310, 5311]),
        ({"osmeter_only": "net_rtt"}, [5310, 5311]),
        ({"osmeter_only": "syscall"}, []),
        ({"osmeter_remote_dir": "/mnt"}, [5310, 5311]),
        ({"osmeter_only": "remote_read", "osmeter_remote_dir": "/mnt"}, []),
    ],
)
def test_only_the_ports_that_the_run_will_use_are_tried(variables, ports):
    run = assigned(view_of({"a": dict(variables)}, {"s": {}}))
    assert [host.ports_to_try for host in run.hosts.values()] == [ports, ports]


def test_a_server_listens_for_each_client_unless_another_run_holds_one():
    view = view_of({"a": {"osmeter_only": "net_rtt"}, "b": {}, "c": {}}, {"s": {}})
    assert assigned(view, b={"holder": HOLDER}).hosts["s"].ports_to_try == [5310, 5311, 5314, 5315]


@pytest.mark.parametrize(("only", "ports"), [("net_rtt", {}), ("net_udp", {"192.0.2.1": 5311})])
def test_udp_is_tried_and_opened_only_for_a_run_that_uses_it(only, ports):
    run = assigned(view_of({"a": {"osmeter_only": only}}, {"s": {}}))
    assert [host.udp_ports_to_try for host in run.hosts.values()] == [ports, ports]
    assert run.hosts["s"].request["open_udp_ports"] == {a: [port] for a, port in ports.items()}


@pytest.mark.parametrize(
    ("server", "why"),
    [
        ({}, "UDP 5311 on s does not answer"),
        ({"listening": {"udp_taken": [5311]}}, "another program has UDP 5311 on s"),
        ({"network": {"firewall": "ufw", "udp_ports_to_open": [5311]}}, None),
    ],
)
def test_udp_that_will_not_pass_is_a_predicted_skip(verdict, server, why):
    status, said = verdict({"connected": {"drops_udp": True}}, server, only="net_udp")
    assert status == 0
    assert f"net_udp (path=remote): {why}" in said if why else "UDP 5311" not in said


def test_an_open_link_is_named_with_the_speed_of_its_slower_end(verdict):
    ends = ({"network": {"link": {"speed_bits_per_s": n * 10**9}}} for n in (25, 10))
    status, said = verdict(*ends)
    assert status == 0
    assert "reaches s at 192.0.2.2 on TCP 2049, 5310, 5311. One stream gets up to 10 Gbit/s" in said


@pytest.mark.parametrize(("purpose", "expected"), [("doctor", 1), ("run", 0)])
def test_a_blocked_port_fails_doctor_and_only_warns_a_run(verdict, purpose, expected):
    status, said = verdict(blocked(5311), {}, purpose)
    assert status == expected
    assert f"a: It cannot reach s at 192.0.2.2 on TCP 5311 ({SILENT})" in said
    assert "Nothing stands" not in said


@pytest.mark.parametrize(("to_open", "expected"), [([2049, 5310, 5311], 0), ([2049, 5310], 1)])
def test_a_port_that_the_run_will_open_is_no_problem(verdict, to_open, expected):
    server = {"network": {"firewall": "ufw", "ports_to_open": to_open}}
    status, said = verdict(blocked(2049, 5310, 5311), server)
    assert status == expected
    assert "ufw on s at 192.0.2.2 is still closed on TCP 2049, 5310" in said
    assert "the run opens it" in said


@pytest.mark.parametrize(("port", "expected"), [(5311, 1), (2049, 0)])
def test_a_taken_port_is_a_problem_unless_it_is_that_of_nfs(verdict, port, expected):
    status, said = verdict({}, {"listening": {"taken": [port]}})
    assert (status, "osmeter_base_port" in said) == (expected, bool(expected))


@pytest.mark.parametrize(
    ("has_lan", "control", "variables", "warning"),
    [
        (False, None, {}, None),
        (True, None, {}, "the network that SSH uses"),
        (True, None, {"address": "chosen"}, None),
        (True, "eth0", {"address": "chosen"}, "CloudLab and Emulab forbid"),
        (False, "eth0", {}, "add a link to the profile"),
        (False, "eth0", {"only": "syscall"}, None),
        (True, "eth1", {}, None),
    ],
)
def test_test_traffic_on_a_shared_network_is_a_warning(
    verdict, has_lan, control, variables, warning
):
    ends = (
        network(n, *[["eth1", f"10.10.1.{n}/24"]] * has_lan, control_interface=control)
        for n in (1, 2)
    )
    status, said = verdict(*ends, **variables)
    assert (status, "Warning" in said) == (0, bool(warning))
    if warning:
        assert warning in said
        assert ("10.10.1.1 on a and 10.10.1.2 on s" in said) == has_lan


def lacking(*features):
    return {"missing": {feature: f"no {feature}." for feature in features}}


@pytest.mark.parametrize(
    ("client", "server", "variables", "line"),
    [
        ({}, None, {}, "net_connect (path=remote), remote_read: there is no server"),
        (lacking("perf"), {}, {}, "syscall (tool=perf), switch (tool=perf): no perf."),
        (lacking("disk", "fio"), {}, {}, "page_fault (kind=major), file_cache, file_read"),
        (lacking("disk", "fio"), {}, {}, "- remote_read (tool=fio): no fio."),
        (lacking("memory_limit"), {}, {"profile": "quick"}, "- file_cache: no memory_limit."),
        ({}, lacking("nfs"), {}, "- remote_read: on s, no nfs."),
        ({}, lacking("disk"), {}, "- remote_read (server_cache=cold): on s, no disk."),
        ({}, lacking("iperf3"), {}, "- net_bandwidth (path=remote;tool=iperf3): on s, no iperf3."),
        ({}, lacking("nfs"), {"remote_dir": "/mnt"}, "- remote_read (server_cache=cold): the"),
        ({"connected": {"ignores_echoes": True}}, {}, {}, "(path=remote;proto=icmp): s does not"),
    ],
)
def test_what_will_be_skipped_is_listed_with_its_cause(verdict, client, server, variables, line):
    status, said = verdict(client, server, **variables)
    assert status == 0
    assert line in said
    assert "It skips what is listed above" in said


def test_what_the_run_does_not_need_is_not_listed(verdict):
    status, said = verdict(lacking("memory_limit"), lacking("fio", "perf", "two_cpus"))
    assert (status, "skip" in said) == (0, False)


def test_the_nfs_port_does_not_matter_where_there_can_be_no_nfs(verdict):
    status, said = verdict(blocked(2049), lacking("nfs"))
    assert (status, "2049" in said) == (0, False)


@pytest.mark.parametrize(("purpose", "expected"), [("doctor", 1), ("run", 2)])
@pytest.mark.parametrize(
    ("only", "client", "server", "cause"),
    [
        ("remote_read", {}, None, "there is no server"),
        ("remote_read", blocked(2049), {}, "TCP 2049 to s is blocked"),
        ("file_read,contention", lacking("direct_reads"), None, "no direct_reads"),
    ],
)
def test_a_run_that_would_measure_nothing_is_refused(
    verdict, purpose, expected, only, client, server, cause
):
    status, said = verdict(client, server, purpose, only=only)
    assert status == expected
    assert "a: Nothing would be measured." in said
    assert cause in said


def test_space_and_time_follow_the_hosts_memory_and_disk(verdict):
    def said(memory_gib, **disk):
        found = {"memory": {"total_bytes": memory_gib << 30}, "disk": disk}
        return verdict(found, only="file_cache,file_read")[1]

    assert "will be skipped" not in said(2, free_bytes=20 << 30)
    assert "has 20 GiB free, and the run needs 31.67 GiB" in said(1024, free_bytes=20 << 30)
    assert "takes about 4 min" in said(8)
    assert "takes about 8 min" in said(8, rotational=True, bus="SATA")


def test_provisioning_alone_lists_its_changes_and_says_nothing_of_measuring(verdict):
    status, said = verdict({"planned_changes": ["turn turbo off"]}, None, "provision")
    assert (status, said) == (0, '"a: these will change:\\n  - turn turbo off"\n')


def test_restore_warns_of_a_host_where_it_cannot_become_root_and_of_nothing_else(capsys):
    view = view_of({"a": {"osmeter_remote_dir": "/mnt"}}, {"s": {}}, ["a"], tags=["restore"])
    review(assigned(view, a={"uid": 1000, "has_remote_dir": False}), view)
    (line,) = capsys.readouterr().out.splitlines()
    assert "Warning: a: sudo does not work" in line
