import random
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter_host.cpu_list import format_list, format_mask, parse_list, parse_mask
from osmeter_host.locality import DeviceNodes
from osmeter_host.topology import Core, choose_cores, place, read_cores
from tests.support.fake_host import CPU

SAMPLES = Path(__file__).parents[3] / "shared/samples/cpu"


def singles(count):
    return [(cpu,) for cpu in range(count)]


@given(st.sets(st.integers(0, 300)))
def test_lists_and_masks_read_back(cpus):
    assert parse_list(format_list(cpus)) == parse_mask(format_mask(cpus)) == sorted(cpus)


def test_cpus_are_written_as_the_kernel_writes_them():
    assert format_list([8, 0, 1, 2, 5, 6]) == "0-2,5-6,8"
    assert format_mask([0, 32]) == "00000001,00000001"


def test_siblings_numbered_far_apart_go_together(host):
    placement = place(host)
    assert placement.measuring == [1, 2, 3, 5, 6, 7]
    assert placement.housekeeping == [0, 4]


def test_adjacent_siblings_go_together_and_distinct_cores_come_first(bare_host):
    placement = place(bare_host.with_cores([(0, 1), (2, 3), (4, 5), (6, 7)]))
    assert placement.measuring == [2, 4, 6, 3, 5, 7]
    assert placement.housekeeping == [0, 1]


def test_with_smt_off_only_first_threads_are_used(host):
    placement = place(host, smt_off=True)
    assert (placement.measuring, placement.housekeeping) == ([1, 2, 3], [0])


def test_alternating_sockets_are_not_mixed(bare_host):
    bare_host.with_cores(singles(8), sockets=[0, 1] * 4, nodes=[0, 8] * 4)
    assert place(bare_host).measuring == [1, 3, 5, 7]


def test_memory_nodes_of_one_socket_are_not_mixed(bare_host):
    bare_host.with_cores(singles(8), nodes=[0] * 4 + [2] * 4)
    assert place(bare_host).measuring == [4, 5, 6, 7]


def test_efficiency_cores_are_passed_over(bare_host):
    performance = [(0, 5), (1, 2), (3, 4), (6, 7), (8, 9), (10, 11)]
    bare_host.with_cores(performance + [(cpu,) for cpu in range(12, 22)])
    bare_host.put({"/sys/devices/cpu_core/cpus": "0-11"})
    assert sorted(place(bare_host).measuring) == [1, 2, 3, 4, 6, 7, 8, 9, 10, 11]


def test_dense_cores_are_told_by_their_clock_and_favoured_ones_are_not(bare_host):
    bare_host.with_cores(singles(6))
    for cpu, mhz in enumerate([4900, 5100, 4900, 3300, 3300, 3300]):
        bare_host.put({f"{CPU}/cpu{cpu}/cpufreq/cpuinfo_max_freq": mhz * 1000})
    assert place(bare_host).measuring == [1, 2]


def test_big_arm_cores_are_found_by_capacity(bare_host):
    bare_host.with_cores(singles(8))
    for cpu, capacity in enumerate([414] * 4 + [1024] * 4):
        bare_host.put({f"{CPU}/cpu{cpu}/cpu_capacity": capacity})
    assert place(bare_host).measuring == [4, 5, 6, 7]


def test_a_large_arm_server_keeps_an_eighth_for_the_system(bare_host):
    assert place(bare_host.with_cores(singles(80))).housekeeping == list(range(10))


@pytest.mark.parametrize(
    ("cores", "measuring"), [([(0,)], []), ([(0, 1)], []), ([(0,), (1,)], [1])]
)
def test_small_machines_keep_their_first_core(bare_host, cores, measuring):
    assert place(bare_host.with_cores(cores)).measuring == measuring


def test_cpus_that_are_already_isolated_are_used_if_online(host):
    host.put({f"{CPU}/isolated": "3,7", f"{CPU}/online": "0-3"})
    assert place(host).measuring == [3]


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([2, 3])), min_size=2, max_size=40))
def test_any_choice_is_alike_cores_of_one_socket_without_the_first(layout):
    cores = [Core((cpu,), socket, 0, speed) for cpu, (socket, speed) in enumerate(layout)]
    chosen = choose_cores(cores)
    assert cores[0] not in chosen
    assert {core.speed for core in chosen} == {max(core.speed for core in cores[1:])}
    assert len({core.socket for core in chosen}) == 1


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the lscpu samples are not here")
@pytest.mark.parametrize(
    ("name", "measuring"),
    [("2socket-irregular-numbering", [1, 5, 6, 7]), ("xeon-e5645-2socket", list(range(6, 12)))],
)
def test_real_two_socket_machines(bare_host, name, measuring):
    lines = (SAMPLES / f"{name}.lscpu-p.txt").read_text().splitlines()
    rows = [[int(field) for field in line.split(",")[:4]] for line in lines if line[0] != "#"]
    cpus, _, sockets, nodes = zip(*rows, strict=True)
    assert place(bare_host.with_cores(singles(len(cpus)), sockets, nodes)).measuring == measuring


def with_figures(host, name, figures):
    return host.put({f"{CPU}/cpu{cpu}/{name}": figure for cpu, figure in enumerate(figures)})


def with_affinity(host, cpus):
    return host.put({"/proc/self/status": f"Name:\tsh\nCpus_allowed_list:\t{format_list(cpus)}"})


@pytest.mark.parametrize(
    ("figures", "ranks"),
    [
        ({"cpufreq/cpuinfo_max_freq": [5300, 6400, 5300, 5800]}, [1, 1, 1, 1]),
        ({"cache/index3/size": ["98304K", "98304K", "32768K", "32768K"]}, [1, 1, 1, 1]),
        ({"cache/index0/size": ["48K", "48K", "32K", "32K"]}, [2, 2, 1, 1]),
        ({"cpufreq/cpuinfo_max_freq": [5000, 5000, "", 5000]}, [1, 1, 1, 1]),
        (
            {
                "cpufreq/cpuinfo_max_freq": [2000] * 4,
                "cpufreq/amd_pstate_max_freq": [51, 51, 33, 33],
            },
            [2, 2, 1, 1],
        ),
        (
            {
                "regs/identification/midr_el1": ["0x410fd870", "0x411fd871", *["0x410fd850"] * 2],
                "cpu_capacity": [900, 950, 960, 1024],
            },
            [1, 1, 2, 2],
        ),
    ],
    ids=["ranked", "stacked cache", "hybrid", "unreadable", "compact with turbo off", "arm"],
)
def test_core_types_follow_the_design_and_not_the_binning(bare_host, figures, ranks):
    for name, values in figures.items():
        with_figures(bare_host, name, values)
    assert [core.speed for core in read_cores(bare_host.with_cores(singles(4)))] == ranks


@pytest.mark.parametrize(("nodes", "sockets"), [(None, 1), ([0, 0, 1, 1], 2)])
def test_arm_clusters_are_sockets_only_if_they_have_their_own_memory(bare_host, nodes, sockets):
    bare_host.with_cores(singles(4), [0, 0, 1, 1], nodes)
    with_figures(bare_host, "regs/identification/midr_el1", ["0x410fd0c0"] * 4)
    assert len({core.socket for core in read_cores(bare_host)}) == sockets


def test_the_affinity_that_isolation_gives_every_process_is_no_cpuset(host):
    with_affinity(host.put({f"{CPU}/isolated": "2-3,6-7"}), [0, 1, 4, 5])
    assert place(host).measuring == [2, 3, 6, 7]
    host.put({"/proc/self/mountinfo": "1 1 0:1 / /sys/fs/cgroup rw - cgroup2 none rw"})
    host.put({"/proc/self/cgroup": "0::/job/step"})
    host.put({"/sys/fs/cgroup/job/cpuset.cpus.effective": "0-1,4-5"})
    assert (place(host).measuring, place(host).housekeeping) == ([1, 5], [0, 4])


@pytest.mark.parametrize(
    ("isolated", "measuring", "housekeeping"),
    [("2-3", [2, 3], [0, 1, 4, 5]), ("4-7", [5, 6, 7], [0]), ("1,3,7", [3, 1, 7], [0, 2, 4, 6])],
)
def test_no_interrupt_stays_on_the_sibling_of_a_half_isolated_core(
    host, isolated, measuring, housekeeping
):
    placement = place(host.put({f"{CPU}/isolated": isolated}))
    assert (placement.measuring, placement.housekeeping) == (measuring, housekeeping)


@pytest.mark.parametrize(
    ("cards", "disks", "node"),
    [([], [], 1), ([0], [0], 0), ([], [3], 3), ([2], [0], 2), ([0, 2], [3], 3), ([7], [], 1)],
)
def test_the_node_nearest_the_card_and_the_disk_is_chosen(bare_host, cards, disks, node):
    bare_host.with_cores(singles(16), [n // 8 for n in range(16)], [n // 4 for n in range(16)])
    assert {core.node for core in place(bare_host, near=DeviceNodes(cards, disks)).cores} == {node}


@pytest.mark.parametrize("seed", range(40))
def test_any_machine_gets_a_sound_choice_that_survives_the_reboot(bare_host, seed):
    draw = random.Random(seed)
    count, threads, sockets = draw.randint(2, 12), draw.choice([1, 2]), draw.choice([1, 2, 4])
    cpus = draw.sample(range(count * threads), count * threads)
    cores = sorted(tuple(sorted(cpus[n::count])) for n in range(count))
    socket_of = {core: draw.randrange(sockets) for core in cores}
    nodes = [2 * socket + draw.randrange(2) for socket in socket_of.values()]
    host = bare_host.with_cores(cores, list(socket_of.values()), nodes)
    compact = draw.sample(cores[1:], draw.choice([0, (count - 1) // 2]))
    for core in cores:
        mhz = draw.randint(*((3000, 3300) if core in compact else (5000, 6000)))
        host.put({f"{CPU}/cpu{core[0]}/cpufreq/cpuinfo_max_freq": mhz})
    allowed = set(draw.choice([cpus, draw.sample(cpus, draw.randint(1, len(cpus)))]))
    near = DeviceNodes([draw.choice(nodes)], [draw.choice(nodes)])

    before = place(with_affinity(host, allowed), near=near)
    used = [core for core in cores if set(core) & set(before.measuring)]
    quiet = {cpu for core in used for cpu in core}
    assert len({core.speed for core in read_cores(host)}) == 1 + bool(compact)
    assert set(before.measuring) <= allowed
    assert len({socket_of[core] for core in used}) == 1
    if any(allowed & set(core) for core in cores[1:] if core not in compact):
        assert not set(used) & {cores[0], *compact}
    assert set(before.housekeeping) == set(cpus) - quiet != set()

    host.put({f"{CPU}/isolated": format_list(quiet)})
    with_affinity(host, allowed - quiet if allowed == set(cpus) else allowed)
    with_figures(host, "cpufreq/cpuinfo_max_freq", [2000] * len(cpus))  # turbo is off
    assert place(host) == replace(before, cores=place(host).cores)
