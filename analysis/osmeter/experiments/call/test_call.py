import re
from pathlib import Path

import pytest

from tests.support.assembly import assembly, each_architecture, jumps_back
from tests.support.recording import recording


@each_architecture
def test_the_calls_survive_the_compiler(architecture, tmp_path):
    calls = assembly(Path(__file__).with_name("call.c"), architecture, tmp_path)
    names = [f"{opt}_{n}" for opt in ("O0", "O2") for n in range(8)] + ["struct_8", "struct_128"]
    for name in names:
        called = re.findall(r"\t(?:callq?|bl)\t(\w+)", calls[f"caller_{name}"])
        assert [callee for callee in called if callee != "sum_below"] == [f"callee_{name}"]
        assert jumps_back(calls[f"caller_{name}"])
    assert jumps_back(calls["baseline_O2"])
    assert not jumps_back(calls["callee_O2_7"])


@recording
def every_call_returns(bench):
    result = bench.run("call")
    assert result.check("call.args", "returns", args=3, opt="O2").verdict == "pass"
    assert result.verdicts("returns") == {"pass"}
    return result


@pytest.mark.parametrize(
    ("spoiled", "words"),
    [({"returns": 5}, "did not all happen"), ({"baseline_ns": 1e9}, "not above zero")],
)
def test_a_spoiled_call_is_suspect(spoiled, words):
    result = every_call_returns.replay()
    assert result.row("call.args", args=3, opt="O2").status == "ok"
    result.samples(args=3, opt="O2")[0].update(spoiled)
    row = result.row("call.args", args=3, opt="O2")
    assert (row.status, words in row.note) == ("suspect", True)


def test_the_cost_per_argument_is_the_slope():
    result = every_call_returns.replay()
    for n in range(8):
        result.samples(args=n, opt="O2")[0].update(ns=3 + 0.25 * n, baseline_ns=1)
    assert result.row("call.per_arg", opt="O2").value == pytest.approx(0.25)
    assert result.row("call.args", args=4, opt="O2").value == pytest.approx(3)
