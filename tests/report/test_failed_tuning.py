"""Tuning that was asked for and did not take is said before any figure is trusted."""

from osmeter.bundle.machine import Setting
from osmeter.bundle.opening import Bundle
from osmeter.report.terminal import print_summary
from tests.support.report_bundles import described_machine, make_bundle
from tests.support.report_text import report_of

REFUSED = "turbo: asked for off, found on (the firmware refused)"


def bundle_where_it_failed_on(folder, hosts):
    def machine(host):
        described = described_machine(host)
        if host not in hosts:
            described.tuning[1] = Setting(name="turbo", found="on")  # not asked for
        return described

    return Bundle(make_bundle(folder, {"alpha": "beta"}, only=["syscall"], machine=machine))


def warnings_at_the_top(bundle):
    blocks = report_of(bundle).sections[0].blocks
    return [(b.lead, b.text) for b in blocks if "Tuning" in getattr(b, "lead", "")]


def test_a_servers_failure_is_in_the_terminal_and_in_the_verdict(tmp_path, capsys):
    bundle = bundle_where_it_failed_on(tmp_path, ["beta"])
    print_summary(bundle)
    shown = capsys.readouterr().out
    assert f"Tuning failed on beta:\n- {REFUSED}\n" in shown
    assert shown.count("Tuning failed") == 1
    assert warnings_at_the_top(bundle) == [("Tuning failed on beta.", f"{REFUSED}.")]


def test_hosts_that_failed_alike_share_one_warning(tmp_path):
    ((lead, _),) = warnings_at_the_top(bundle_where_it_failed_on(tmp_path, ["alpha", "beta"]))
    assert "alpha" in lead
    assert "beta" in lead


def test_what_took_or_was_not_asked_for_is_no_warning(tmp_path, capsys):
    bundle = bundle_where_it_failed_on(tmp_path, [])
    print_summary(bundle)
    assert "Tuning" not in capsys.readouterr().out
    assert warnings_at_the_top(bundle) == []
