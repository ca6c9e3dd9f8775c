import json

import pytest

from tests.support.latency_curves import GUEST, MIB, curve
from tests.support.tool_texts import PING


@pytest.fixture
def inspect(cli, tmp_path):
    def run(text, *options):
        (tmp_path / "results").write_text(text)
        return cli("inspect", "results", *options)

    return run


def test_json_gives_the_rows_and_the_unused(inspect):
    table = "Operation,Measured\nSystem call,300 cycles\nMutex,9 ns\n"
    shown = json.loads(inspect(table, "--json", "--clock", "3GHz").out)
    (row,), (unused,) = shown["rows"], shown["unused"]
    assert (row["metric"], row["value"], row["unit"]) == ("syscall", 100, "ns")
    assert row["params"]["call"] == "getppid"
    assert (unused["where"], unused["text"]) == ("line 3", "Mutex, Measured: 9 ns")


def test_the_terminal_shows_the_files_text_as_text(inspect):
    done = inspect("System call [bold],1.5 us\n[/red]\x1b]0;title\x07,2 ns\n")
    assert done.status == 0
    assert all(text in done.out for text in ("[bold]", "1.5 µs", "Not used:", "[/red]"))
    assert "\x1b" not in done.out


def test_a_failed_run_gives_its_reason_and_no_figure(inspect):
    done = inspect(PING.replace("39 received", "0 received"), "--json")
    assert (done.status, done.out) == (2, "")
    assert "no reply came" in done.err


def test_a_curve_gives_its_levels_each_with_a_status(inspect):
    lines = (f"{size},{ns:.2f}\n" for size, ns in curve(GUEST, top=64 * MIB).items())
    text = "size_bytes,latency_ns\n" + "".join(lines)
    rows = json.loads(inspect(text, "--caches", "32K,512K,32M", "--json").out)["rows"]
    found = {(row["metric"], row["params"]["level"]): row for row in rows}
    assert found["memory.level.latency", "RAM"]["value"] == pytest.approx(170, rel=0.02)
    suspect = [key for key, row in found.items() if row["status"] != "ok"]
    assert (len(found), suspect) == (7, [("memory.level.size", "L3")])
    assert "the kernel reports 32 MiB" in inspect(text, "--caches=32K,512K,32M").out


def test_caches_are_refused_for_what_is_no_curve(inspect):
    done = inspect("4096,1.2\n8192,1.2\n", "--caches", "32K,1M")
    assert (done.status, "size_bytes,latency_ns" in done.err) == (2, True)
