from osmeter.bundle.opening import Bundle
from tests.support.report_bundles import described_machine, make_bundle
from tests.support.report_text import line_of, report_of


def test_the_uncore_clock_and_c1e_are_in_the_description(tmp_path):
    def xeon(host):
        machine = described_machine(host)
        machine.cpu.uncore_min_hz, machine.cpu.uncore_max_hz = 800_000_000, 2_400_000_000
        machine.cpu.c1e = False
        return machine

    document = report_of(Bundle(make_bundle(tmp_path, only=["syscall"], machine=xeon)))
    assert line_of(document, "machine", "Uncore clock")["alpha"].text == "800 MHz to 2.4 GHz"
    assert line_of(document, "machine", "C1E")["alpha"].text == "off"
