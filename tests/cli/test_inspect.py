import json
import subprocess
import sys

from tests.support.tool_texts import PING


def inspect(folder, text, *options):
    (folder / "results").write_text(text)
    command = [sys.executable, "-m", "osmeter", "inspect", folder / "results", *options]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_json_gives_the_rows_and_the_unused(tmp_path):
    table = "Operation,Measured\nSystem call,300 cycles\nMutex,9 ns\n"
    shown = json.loads(inspect(tmp_path, table, "--json", "--clock", "3GHz").stdout)
    (row,), (unused,) = shown["rows"], shown["unused"]
    assert (row["metric"], row["value"], row["unit"]) == ("syscall", 100, "ns")
    assert row["params"]["call"] == "getppid"
    assert (unused["where"], unused["text"]) == ("line 3", "Mutex | 9 ns")


def test_the_terminal_shows_the_files_text_as_text(tmp_path):
    done = inspect(tmp_path, "System call [bold],1.5 us\n[/red]\x1b]0;title\x07,2 ns\n")
    assert done.returncode == 0
    assert all(text in done.stdout for text in ("[bold]", "1.5 µs", "Not used:", "[/red]"))
    assert "\x1b" not in done.stdout


def test_a_failed_run_gives_its_reason_and_no_figure(tmp_path):
    done = inspect(tmp_path, PING.replace("39 received", "0 received"), "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "no reply came" in done.stderr
