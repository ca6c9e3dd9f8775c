import copy

import pytest

from tests.support.recording import recording

SERIES = {"most_nodes": 1, "size": 2**28, "pages": "huge", "ms": 2}


@recording
def own_node(bench):
    return bench.run("memory_numa", [SERIES])


def on_nodes(cpus_by_node, memory_nodes):
    result = own_node.replay()
    (real,) = (record for record in result.records if record["type"] == "sample")
    result.records.remove(real)
    for cpu_node, cpu in cpus_by_node.items():
        for memory_node in memory_nodes:
            record = copy.deepcopy(real) | {"cpu": cpu}
            ns = 100 + 10 * cpu_node + memory_node
            record["values"].update(cpu_node=cpu_node, memory_node=memory_node, ns=ns)
            result.records.insert(-1, record)
    return result


def test_each_pair_has_its_row_with_gaps_in_the_numbers_and_a_node_of_memory_alone():
    rows = on_nodes({0: 0, 2: 1}, [0, 2, 8]).rows()
    found = [(row.params["cpu_node"], row.params["memory_node"], row.value) for row in rows]
    assert found == [
        (cpu, memory, 100 + 10 * cpu + memory) for cpu in (0, 2) for memory in (0, 2, 8)
    ]
    assert {(row.status, row.note) for row in rows} == {("ok", "")}


def test_a_cpu_that_is_not_set_aside_and_nodes_left_out_are_told():
    result = on_nodes({0: 0, 1: 63}, [0, 4])
    result.machine.memory.nodes = 8
    assert result.row("memory.numa", cpu_node=1, memory_node=0).note == (
        "on CPU 63, since no measuring CPU is on its node; "
        "the memory of 2 of the 8 nodes was measured"
    )


def test_pages_on_another_node_spoil_only_that_pair():
    result = on_nodes({0: 0}, [0, 1])
    result.samples()[1]["bytes_on_node"] *= 0.95
    local, remote = result.rows()
    assert (local.status, remote.status) == ("ok", "suspect")
    assert "pages lay on other nodes" in remote.note


@pytest.mark.parametrize("pages", ["base", "huge"])
def test_the_kernel_counts_the_whole_buffer_on_the_node(bench, pages):
    result = bench.run("memory_numa", [SERIES | {"size": 2**23, "pages": pages}])
    if not result.samples():
        pytest.skip(result.row("memory.numa").note)
    assert {sample["bytes_on_node"] == sample["size_bytes"] for sample in result.samples()} == {
        True
    }
