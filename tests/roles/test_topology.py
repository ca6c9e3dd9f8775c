from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter_host.cpu_list import format_list, format_mask, parse_list, parse_mask
from osmeter_host.topology import Core, choose_cores, place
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
