"""Finding the measured figures among a table's other columns."""

import pytest

from osmeter.errors import BadInput
from tests.support.table_files import figure, read_text, reasons, values


@pytest.mark.parametrize(
    "text",
    [
        "Operation,Base Hardware Performance,Estimated Software Overhead,Predicted Time,"
        "Measured Time\nfork,1us,2us,3us,7us",
        "Operation Base Hardware Performance Estimated Software Overhead Predicted Time "
        "Measured Time\nfork 1us 2us 3us 7us",
        "Operation Measured (us) Predicted (us)\nfork 7 3",
        "Operation,Measured,Predicted,Error\nfork,7us,3us,130%",
        "#,Test,Trials,Min (us),Mean (us),Max (us),Std dev\n1,fork,100,5,7,9,1",
        "Operation,Trial 1,Trial 2,Average,Unit\nfork,6,8,7,us",
        "Operation,Expected,Ours\nfork,3us,7us",
        "Operation,Measured (cycles),Measured (us)\nfork,21000,7",
        "Operation,Measured mean,Measured SD\nfork,7us,1us",
        "Operation,Predicted,Measured,\n,,Mean,SD\nfork,3us,7us,1us",
        "Operation,Predicted,Measured\n,ms,us\nfork,3,7",
        "Operation,Predicted,Unit,Measured,Unit\nfork,3,ms,7,us",
        "Operation,Mean ± SD (us)\nfork,7 ± 1",
        "name,time_us,n\nfork,7,100",
        "Student,Operation,Result\nKim,fork,7 us",
        "Vorgang;Messwert\nfork;7 us",
        "Operation,p50 (us),p99 (us)\nfork,7,30",
        "Operation,Iterations,Total time (ms),Time per op (us)\nfork,2000,14,7",
        "Operation,Measured,Operation,Measured\nL1,1 ns,fork,7 us\nL2,4 ns",
        "Units: us\nfork 7",
        "fork,7,us",
        "fork,21000 cycles,7 us",
        "Operation,Measured\nfork,7\nAll times are in microseconds.",
        ",Fork (us)\nPredicted,3\nMeasured,7",
        "Fork takes 7 us on average.",
        "fork = 7us",
    ],
)
def test_the_measured_figure_is_the_one_used(tmp_path, text):
    assert figure(read_text(tmp_path, text), "task.create", kind="process").value == 7000


def test_columns_may_each_be_another_operation(tmp_path):
    text = """Operation,Loopback,Remote
Round trip,40 us,0.2 ms
Peak bandwidth,2 GB/s,940 Mbps
"""
    reading = read_text(tmp_path, text)
    assert figure(reading, "net.rtt", path="remote").value == 200_000
    assert figure(reading, "net.bandwidth.peak", path="loopback").value == 2e9
    assert len(reading.rows) == 4


def test_a_table_may_lie_on_its_side(tmp_path):
    text = "Latency (ns),L1,L2,Main memory\nPredicted,1,4,60\nMeasured,1.5,3.6,47\n"
    assert values(read_text(tmp_path, text)) == [1.5, 3.6, 47]


def test_a_column_of_counts_is_part_of_the_name(tmp_path):
    reading = read_text(tmp_path, "Number of arguments,Time (ns)\n0,1.5\n1,1.6\n7,2.5\n")
    assert figure(reading, "call.args", args=7).value == 2.5


def test_stacked_tables_each_have_their_own_header(tmp_path):
    text = """Operation,Predicted (ns),Measured (ns)
System call,100,110

Memory bandwidth
Operation,Measured (GB/s),Predicted (GB/s)
Read,12,20
"""
    assert values(read_text(tmp_path, text)) == [110, 12e9]


def test_every_figure_is_either_used_or_listed(tmp_path):
    text = """Operation,Predicted,Measured
System call,1 ns,2 ns
Contention,see the graph,not measured
Mutex,,
Page fault,,
L1,1 ns,3 ns
Total,2 ns,5 ns
"""
    reading = read_text(tmp_path, text)
    assert [row.where for row in reading.rows] == ["line 2", "line 6"]
    assert [row.where for row in reading.unused] == ["line 3", "line 7"]
    assert [row.value for row in reading.passed_over] == [1, 1, 2]


@pytest.mark.parametrize(
    "text",
    [
        "Operation,Kim,Lee\nfork,7us,9us",
        "Operation,Run 1,Run 2\nfork,7us,9us",
        "fork,1us,2us,3us,7us",
    ],
)
def test_columns_that_could_each_be_the_measured_one_are_refused(tmp_path, text):
    with pytest.raises(BadInput, match="which column is the measured one"):
        read_text(tmp_path, text)


@pytest.mark.parametrize(
    "text", ["Operation,Predicted\nfork,3us", "Predicted times\nOperation,Time\nfork,3us"]
)
def test_predictions_are_never_taken_for_measurements(tmp_path, text):
    reading = read_text(tmp_path, text)
    assert reading.rows == []
    assert "redict" in reasons(reading)[0]


def test_of_a_sheet_of_trials_the_average_row_is_used(tmp_path):
    text = (
        "Trial,System call (ns),Fork (us)\n1,99,140\n2,103,150\n3,101,145\nAverage,101,145\nStd,2,5"
    )
    reading = read_text(tmp_path, text)
    assert values(reading) == [101, 145_000]
    assert (len(reading.passed_over), reading.unused) == (8, [])


@pytest.mark.parametrize(("header", "unit"), [("File size", " MB"), ("Size (MiB)", "")])
def test_each_row_of_a_sweep_keeps_its_own_size(tmp_path, header, unit):
    text = f"{header},Sequential read (us),Random read (us)\n4{unit},30,101\n256{unit},32,121"
    reading = read_text(tmp_path, text)
    assert figure(reading, "file.read", order="random", size=4 << 20).value == 101_000
    assert figure(reading, "file.read", order="random", size=256 << 20).value == 121_000
    assert (len(reading.rows), reading.unused) == (4, [])


def test_a_point_of_a_latency_curve_is_not_taken_for_the_ram(tmp_path):
    reading = read_text(tmp_path, "Array size,Memory latency (ns)\n4 KB,1.2\n8 KB,1.2")
    assert [(row.metric, row.params["size"]) for row in reading.rows] == [
        ("memory.latency", 4096),
        ("memory.latency", 8192),
    ]


def test_one_line_may_hold_several_named_figures(tmp_path):
    text = "- fork: 140 us, pthread: 15 us\n- syscall: 120 ns\n- L1: 1.2 ns"
    assert values(read_text(tmp_path, text)) == [140_000, 15_000, 120, 1.2]


def test_names_from_a_program_are_parted_at_their_capitals(tmp_path):
    reading = read_text(
        tmp_path, "name,mean_ns\nTCPRttLoopback,31000\nThreadCreation,9000\ngetPid,80"
    )
    assert [row.metric for row in reading.rows] == ["net.rtt", "task.create", "syscall"]


def test_cycles_are_read_at_the_clock_that_the_table_states(tmp_path):
    text = "Operation,Measured\nCPU frequency,2 GHz\nSystem call,300 cycles"
    assert figure(read_text(tmp_path, text), "syscall").value == 150
    assert figure(read_text(tmp_path, text, clock_hz=3e9), "syscall").value == 100


def test_no_break_spaces_in_a_pasted_header_do_not_shift_the_columns(tmp_path):
    header = "Operation\u00a0Base Hardware Software Overhead Predicted Time Measured\u00a0Time"
    assert values(read_text(tmp_path, f"{header}\nfork 1 us 2 us 3 us 7\u00a0us")) == [7000]


def test_a_bullet_does_not_put_its_name_under_the_line_above(tmp_path):
    reading = read_text(tmp_path, "pthread: 15 us\n- context switch: 3 us")
    assert figure(reading, "context_switch").params["kind"] == "process"


def test_counts_may_run_along_the_top(tmp_path):
    text = "Arguments,0,1,7\nPredicted (ns),1,1,2\nMeasured (ns),1.5,1.6,2.5\n"
    reading = read_text(tmp_path, text)
    assert figure(reading, "call.args", args=7).value == 2.5
    assert {row.where for row in reading.passed_over} == {"line 2"}


def test_the_total_of_many_iterations_is_not_the_time_of_one(tmp_path):
    assert read_text(tmp_path, "Operation,Iterations,Total time (ms)\nfork,1000,120").rows == []


def test_a_note_that_is_wholly_understood_says_which_row_is_meant(tmp_path):
    text = """Operation,Measured,Notes
Sequential read,200 us,over NFS
Page fault,1 us,minor
Context switch,2 us,slower than threads
RAM latency,80 ns,> L3
"""
    read, fault, switch, memory = (row.params for row in read_text(tmp_path, text).rows)
    assert (read["where"], fault["kind"], switch["kind"]) == ("remote", "minor", "process")
    assert memory["level"] == "RAM"


def test_a_row_without_its_figure_does_not_rename_the_next(tmp_path):
    reading = read_text(tmp_path, "Table 2: Tasks\nOperation,Measured\nFork,\nPthread,15 us")
    assert figure(reading, "task.create", kind="thread").value == 15_000


def tabular(caption, figures):
    rows = f"Setup local (us) & Teardown remote (us) \\\\\n{figures}"
    body = f"\\begin{{tabular}}{{cc}}\n{rows}\n\\end{{tabular}}"
    return f"\\begin{{table}}{body}\\caption{{{caption}}}\\end{{table}}\n"


def test_a_caption_tells_a_table_of_estimates_from_one_of_results(tmp_path):
    text = tabular("Estimates for TCP", "1 & 2") + tabular("Results for TCP", "3 & 4")
    assert values(read_text(tmp_path, text)) == [3000, 4000]


def test_of_two_tables_that_disagree_neither_wins(tmp_path):
    text = tabular("TCP on a laptop", "1 & 2") + tabular("TCP on a desktop", "3 & 4")
    assert read_text(tmp_path, text).rows == []


def test_a_title_does_not_overrule_a_column_of_predictions(tmp_path):
    text = "Against our predictions\nOperation,Predicted,Ours\nfork,3us,7us"
    assert values(read_text(tmp_path, text)) == [7000]


def test_concurrent_processes_count_readers(tmp_path):
    reading = read_text(tmp_path, "Concurrent processes,Time per block (ms)\n1,0.2\n4,0.5")
    assert figure(reading, "file.contention", readers=4).value == 500_000


def tabulars(*bodies):
    return "".join(f"\\begin{{tabular}}{{lll}}\n{body}\n\\end{{tabular}}\n" for body in bodies)


def test_a_table_that_goes_on_over_a_page_keeps_its_headers(tmp_path):
    first = r"Operation & Measured & Predicted \\ fork & 7 us & 3 us"
    reading = read_text(tmp_path, tabulars(first, "L1 & 2 ns & 1 ns"))
    assert values(reading) == [7000, 2]
    assert "line 5 takes the headers" in reading.notes[-1]


def test_a_name_does_not_lean_on_another_table(tmp_path):
    first, second = r"Path & Time \\ Remote RTT & 7 us", r"Path & Time \\ Loopback & 3 us"
    assert values(read_text(tmp_path, tabulars(first, second))) == [7000]
