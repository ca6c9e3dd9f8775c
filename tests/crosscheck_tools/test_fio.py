import json
import re
from dataclasses import astuple
from pathlib import Path

import pytest

from osmeter.crosscheck_tools import fio
from osmeter.crosscheck_tools.embedded_json import split_json
from osmeter.crosscheck_tools.refusal import Refused
from tests.support.tool_runs import interrupted, needs, output_of
from tests.support.tool_texts import FIO, FIO_TEXT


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
    text = output_of(*command(tmp_path / ("missing" * 20), "--allow_file_create=0", "--readonly"))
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


@needs("fio")
def test_a_real_runs_text_says_what_its_json_does(tmp_path):
    text = output_of(*command(tmp_path, "--rate_iops=2000", "--output-format=normal,json"))
    (exact,) = fio.read(text).jobs
    (printed,) = fio.read(split_json("fio", text)[1]).jobs
    assert printed.options["rw"] == "randread"
    assert printed.option_bytes("bs") == 4096
    assert astuple(printed.read) == pytest.approx(astuple(exact.read), rel=0.02)


def test_the_text_of_version_2_counts_in_1024s():
    old = "read : io=65536KB, bw=32768KB/s, iops=8192, runt=  2000msec"
    text = re.sub(r"read: IOPS.*", old, FIO_TEXT)
    assert fio.read(text).jobs == fio.read(FIO_TEXT).jobs


def with_disk(reads):
    report = json.loads(FIO.replace('"runtime": 100', '"runtime": 9000'))
    return json.dumps(report | {"disk_util": [{"name": "vda", "read_ios": reads}]})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (with_disk(3), "the disk saw 3 of about 89,600 reads"),
        (with_disk(45_000), "sparse, unwritten or cached"),
        (FIO.replace("95000.5", "1100"), "no disk answers in 1.1 µs"),
        (FIO_TEXT.replace("ios=15000", "ios=2"), "the disk saw 2"),
        (FIO_TEXT.partition("Disk stats")[0], "nothing shows that the reads were direct"),
    ],
    ids=range(5),
)
def test_reads_that_no_disk_served_are_not_a_disks_read_time(text, reason):
    reading = fio.figures(text)
    assert all(row.metric.startswith("fio.") for row in reading.rows)
    assert reason in reading.unused[0].reason


@pytest.mark.parametrize(
    "text", [with_disk(90_000), "$ fio --name=j --direct=1\n" + FIO_TEXT.partition("Disk stats")[0]]
)
def test_reads_that_are_shown_to_be_direct_are(text):
    assert fio.figures(text).rows[0].metric == "file.read"


def test_a_failure_in_the_text_is_refused():
    with pytest.raises(Refused, match="error 5"):
        fio.read(FIO_TEXT.replace("err= 0", "err= 5"))
