import re
from pathlib import Path

from tests.support.assembly import assembly, each_architecture, jumps_back
from tests.support.recording import recording


@each_architecture
def test_the_loops_survive_the_compiler(architecture, tmp_path):
    loops = assembly(Path(__file__).with_name("loop.c"), architecture, tmp_path)
    assert jumps_back(loops["loop_O0"])
    assert jumps_back(loops["loop_O2"])
    stack = r"\(%r[sb]p\)|\[(sp|x29)"
    assert len(re.findall(stack, loops["loop_O0"])) > len(re.findall(stack, loops["loop_O2"])) + 2


@recording
def optimised_loop(bench):
    return bench.run("loop", [{"opt": "O2"}])


def test_a_point_off_the_line_is_suspect():
    result = optimised_loop.replay()
    assert result.row("loop.iteration").status == "ok"
    result.samples()[0]["trips_8192_ns"] = 1e9
    row = result.row("loop.iteration")
    assert (row.status, "in line with" in row.note) == ("suspect", True)
