import re

import pytest
from msgspec.structs import replace

from osmeter.bundle.opening import Bundle
from tests.support.report_bundles import described_machine, make_bundle
from tests.support.report_text import line_of, paper_of, report_of, text_of


def test_the_uncore_clock_and_c1e_are_in_the_description(tmp_path):
    def xeon(host):
        machine = described_machine(host)
        machine.cpu.uncore_min_hz, machine.cpu.uncore_max_hz = 800_000_000, 2_400_000_000
        machine.cpu.c1e = False
        return machine

    document = report_of(Bundle(make_bundle(tmp_path, only=["syscall"], machine=xeon)))
    assert line_of(document, "machine", "Uncore clock")["alpha"].text == "800 MHz to 2.4 GHz"
    assert line_of(document, "machine", "C1E")["alpha"].text == "off"


@pytest.mark.parametrize("style", [paper_of, report_of])
def test_os_noise_follows_the_tuning_table_if_it_was_measured(tmp_path, style):
    def machines(name):
        return text_of(style(Bundle(make_bundle(tmp_path / name, only=[name]))), "machine")

    assert "OS noise" not in machines("syscall")
    assert re.search(r"(?s)Tuning of.*OS noise.*lost 0\.[34]\d*% .*longest", machines("os_noise"))


@pytest.mark.parametrize(
    ("kernel", "words"),
    [("Linux", "under tracing"), ("Windows", "NtQueryInformationProcess"), ("Darwin", "task_info")],
)
def test_each_system_s_own_method_is_named_and_no_other_s(tmp_path, kernel, words):
    def running(host):
        return replace(described_machine(host), kernel_name=kernel)

    text = text_of(paper_of(Bundle(make_bundle(tmp_path, only=["syscall"], machine=running))))
    others = {"under tracing", "NtQueryInformationProcess", "task_info"} - {words}
    assert words.lower() in text.lower()
    assert not [each for each in others if each.lower() in text.lower()]
