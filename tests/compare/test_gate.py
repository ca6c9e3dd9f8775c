"""A comparison passes only if it compared something, and B's run did not break on the rest."""

from xml.etree import ElementTree

import pytest

from tests.support.comparing import invented_run, resealed

ONLY = ["syscall", "loop"]


@pytest.fixture
def gate(cli, tmp_path):
    """Compares with an ordinary run, and checks that JUnit agrees with the exit status."""
    a, junit = invented_run(tmp_path / "a", only=ONLY), tmp_path / "junit.xml"

    def compare(b, *options):
        done = cli("compare", a, b, "--junit", junit, *options)
        root = ElementTree.parse(junit).getroot()
        assert done.status == (1 if int(root.get("failures")) else 3 * int(root.get("errors")))
        return done

    return compare


@pytest.mark.parametrize(
    ("factor", "profile", "plain", "strict"),
    [(1, "quick", 0, 0), (1.1, "quick", 0, 3), (2, "smoke", 0, 3), (2, "quick", 1, 1)],
)
def test_strict_passes_only_what_is_reproduced(gate, tmp_path, factor, profile, plain, strict):
    b = invented_run(tmp_path / "b", lambda _: factor, only=ONLY, profile=profile)
    assert (gate(b).status, gate(b, "--strict").status) == (plain, strict)


def test_bundles_with_no_row_in_common_do_not_pass(gate, tmp_path):
    done = gate(invented_run(tmp_path / "b", only=["task"]))
    assert done.status == 3
    assert done.out.startswith("The comparison has no verdict")


def test_nor_does_a_table_with_no_row_in_common(gate, tmp_path):
    (tmp_path / "b.csv").write_text("Operation,Measured\nMinor page fault,280 ns\n")
    assert gate(tmp_path / "b.csv", "--json").json["exit_status"] == 3


@pytest.mark.parametrize("kept", [True, False], ids=["failed", "never reached"])
def test_a_row_that_b_lost_to_a_broken_run_does_not_pass(gate, tmp_path, kept):
    b = invented_run(tmp_path / "b", only=ONLY)
    with resealed(b) as bundle:
        bundle.manifest.complete = False
        for row in (row for row in bundle.summary if row.metric == "syscall"):
            row.status, row.value = "failed", None
        bundle.summary[:] = [row for row in bundle.summary if kept or row.status != "failed"]
    done = gate(b)
    assert (done.status, "System call" in done.err) == (3, True)
    assert gate(b, "--only", "loop").status == 0


def test_a_disturbed_row_is_marked_and_each_cause_is_said_once(gate, tmp_path):
    b = invented_run(tmp_path / "b", only=ONLY)
    with resealed(b) as bundle:
        for share, row in enumerate((r for r in bundle.summary if r.metric == "syscall"), 30):
            row.note = f"disturbed: other work took {share}% of the CPU"
    done = gate(b)
    assert (done.status, done.words.count("other work took 30 to")) == (0, 1)
    (line,) = (line for line in done.out.splitlines() if line.startswith("System call  "))
    assert line.split()[-3:] == ["reproduced", "B", "disturbed"]
    assert "B disturbed" in (tmp_path / "junit.xml").read_text()
    assert list(gate(b, "--json").row("syscall", call="getppid", state="warm")["disturbed"]) == [
        "B"
    ]
    assert gate(b, "--strict").status == 3


def test_a_report_must_not_replace_another_kind_of_file(cli, usual):
    done = cli("compare", usual, usual, "--junit", usual / "summary.csv")
    assert (done.status, "ends in .xml" in done.err) == (2, True)
