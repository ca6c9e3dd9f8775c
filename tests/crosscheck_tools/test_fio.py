import json
from pathlib import Path

import pytest

from osmeter.crosscheck_tools import fio
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.tool_runs import interrupted, needs, output_of
from tests.support.tool_texts import FIO


def command(folder, *options):
    file = f"--filename={folder / 'data'}"
    return ["fio", "--name=j", file, "--size=1m", "--rw=randread", "--output-format=json", *options]


@needs("fio")
def test_a_real_run_is_read_in_bytes_and_nanoseconds(tmp_path):
    text = output_of(*command(tmp_path, "--rate_iops=2000", "--numjobs=2"))
    reading = fio.read(text)
    first, second = (job.read for job in reading.jobs)
    assert first.io_bytes == 2**20
    assert first.bytes_per_s == pytest.approx(first.iops * 4096, rel=0.01)
    assert reading.jobs[0].write is None
    assert reading.read_latency_ns == pytest.approx((first.latency_ns + second.latency_ns) / 2)


@needs("fio")
def test_a_real_interrupted_run_is_refused_even_without_fios_word_of_it(tmp_path):
    def reading(process):
        return bool(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())

    options = ("--time_based", "--runtime=600", "--rate_iops=20")
    text = interrupted(*command(tmp_path, *options), once=reading)
    with pytest.raises(Refused, match="terminating on signal 2"):
        fio.read(text)
    with pytest.raises(Refused, match=r"stopped after|no job read"):
        fio.read(text[text.index("{") :])


@needs("fio")
def test_a_real_failure_is_refused_in_fios_words(tmp_path):
    text = output_of(*command(tmp_path / "missing", "--allow_file_create=0", "--readonly"))
    with pytest.raises(Refused, match=r"No such file|not allowed|disallowed"):
        fio.read(text)


def test_notes_before_the_report_are_kept():
    reading = fio.read(f"note: both iodepth >= 1 and synchronous I/O engine are selected\n{FIO}")
    assert reading.read_latency_ns == 95000.5
    assert reading.notes.startswith("note:")


def test_old_versions_count_microseconds_and_kibibytes():
    block = {"io_bytes": 8, "bw": 4, "iops": 1, "runtime": 2000, "lat": {"mean": 1.5}}
    text = json.dumps({"fio version": "fio-2.2", "jobs": [{"jobname": "j", "read": block}]})
    read = fio.read(text).jobs[0].read
    assert (read.io_bytes, read.bytes_per_s, read.latency_ns) == (8192, 4096, 1500)


def test_of_running_totals_the_last_is_the_result():
    assert fio.read(FIO.replace("95000.5", "1") + "\n" + FIO).read_latency_ns == 95000.5


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ('"error": 0', '"error": 5', "error 5"),
        ('"io_bytes": 4194304', '"io_bytes": 0', "no job read or wrote"),
        ('"size": "4m"', '"size": "1g"', "stopped after 4194304 of 1073741824 bytes"),
        ('"size": "4m"', '"time_based": ""', "stopped after 0.1 s of its 9 s"),
        ("95000.5", "NaN", "not a whole report"),
    ],
)
def test_believable_figures_of_a_bad_run_are_refused(old, new, reason):
    with pytest.raises(Refused, match=reason):
        fio.read(FIO.replace(old, new))
