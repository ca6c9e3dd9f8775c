"""What `osmeter reproduce` takes from a bundle, and what it says before it runs."""

import pytest
from msgspec.structs import replace

from osmeter.bundle.manifest import Request, UserExperiment
from osmeter.bundle.opening import Bundle
from osmeter.bundle.writing import write_machine
from osmeter.compare.reproduce.binary import Code, binary_verdict
from osmeter.run import launch
from osmeter.run.variables import read_variables
from tests.support.comparing import invented_run, resealed
from tests.support.sealed import sealed_bundle

PLANTED = "planted"
OWN = UserExperiment(sha256="0", has_derive=False, spec={})
COMMIT = "0123456789abcdef" * 2 + "01234567"


@pytest.fixture
def theirs(tmp_path, binary):
    """Its rows are invented, so it claims an older analysis, which is not derived again."""
    only = ["syscall", "net_rtt", "file_cache"]
    with resealed(
        invented_run(tmp_path / "theirs", only=only, clients={"alpha": "beta"})
    ) as bundle:
        bundle.manifest.analysis_version = 0
        bundle.manifest.seed = 1234
    return bundle.folder


@pytest.fixture
def requests(monkeypatch):
    """What would have been run. Each run is lost before it measures."""
    seen = []
    lost = launch.RunOutcome(None, 3, "The host was lost.")
    monkeypatch.setattr(launch, "run", lambda request: seen.append(request) or lost)
    return seen


def test_only_its_parameters_leave_a_tampered_bundle(cli, theirs, requests):
    with resealed(theirs) as bundle:
        manifest, machine = bundle.manifest, bundle.machines["alpha"]
        manifest.parameters.cache_limit_bytes = 1 << 29
        manifest.parameters.series = {"alpha": {"syscall": [{"tool": PLANTED}]}}
        manifest.parameters.rounds_per_pass = [999]
        manifest.compiler, manifest.flags = PLANTED, [f"-D{PLANTED}"]
        manifest.source_commit = f"main; echo {PLANTED}"
        machine.kernel_cmdline = machine.disk.data_dir = machine.link.address = PLANTED
        machine.tuning[0].asked = machine.hostname = machine.user = PLANTED
        write_machine(theirs, machine)
    done = cli("reproduce", theirs)
    (request,) = requests
    assert request.variables() == {
        "osmeter_profile": "quick",
        "osmeter_only": ["syscall", "net_rtt", "file_cache"],
        "osmeter_seed": 1234,
        "osmeter_cache_limit": 1 << 29,
    }
    assert PLANTED not in repr(request) + done.out
    assert (done.status, done.err) == (3, "osmeter: The host was lost.\n")


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("profile", "{{ 7 * 7 }}", "Unknown profile"),
        ("profile", "", "Unknown profile"),
        ("seed", -1, "must be a whole number"),
        ("cache_limit_bytes", 0, "16MiB or more"),
        ("cache_limit_bytes", 1 << 50, "over 1 TiB"),
        ("experiments", ["syscall", "../other"], "does not have"),
        ("experiments", ["syscall,task"], "does not have"),
        ("experiments", [], "names no experiment"),
    ],
)
def test_a_parameter_out_of_bounds_is_refused(cli, theirs, requests, field, value, cause):
    with resealed(theirs) as bundle:
        manifest = bundle.manifest
        setattr(manifest if hasattr(manifest, field) else manifest.parameters, field, value)
    done = cli("reproduce", theirs)
    assert (done.status, requests) == (2, [])
    assert cause in done.err


def test_a_damaged_bundle_is_not_run(cli, theirs, requests):
    manifest = theirs / "manifest.json"
    manifest.write_text(manifest.read_text().replace("1234", "4321"))
    done = cli("reproduce", theirs)
    assert (done.status, requests) == (1, [])
    assert "manifest.json has changed" in done.err


def test_figures_that_do_not_follow_from_the_raw_data_are_not_run(cli, binary, tmp_path, requests):
    with resealed(sealed_bundle(binary, tmp_path)) as bundle:
        bundle.summary[0].value /= 2
    done = cli("reproduce", tmp_path)
    assert (done.status, requests) == (1, [])
    assert "does not follow from the raw data" in done.err


def test_only_reruns_experiments_that_the_bundle_has(cli, theirs, requests):
    assert "did not run task" in cli("reproduce", theirs, "--only", "task").err
    cli("reproduce", theirs, "--only", "syscall", "--data-dir", "/mine")
    assert [(request.only, request.data_dir) for request in requests] == [(["syscall"], "/mine")]


def test_a_dry_run_says_what_it_needs_and_runs_nothing(cli, theirs, requests):
    with resealed(theirs) as bundle:
        bundle.manifest.method_versions["syscall"] = 0
    done = cli("reproduce", theirs, "--dry-run")
    assert (done.status, requests) == (0, [])
    for words in (
        "quick profile with seed 1234",
        "Measuring takes about",
        "x86_64, Example CPU 3000, 2 CPU(s) to measure on, 16 GiB of memory, bare metal",
        "Theirs: solid state, nvme, ext4",
        "Their link: 1 Gb/s",
        "tune as they did (governor)",
        "The method of syscall has changed",
        f"git checkout {COMMIT}",
    ):
        assert words in done.words


@pytest.mark.parametrize(
    ("changes", "ours", "said"),
    [
        ({}, ({"x86_64": "0123456789abcdef" * 4}, None, "pinned"), "is identical"),
        (
            {},
            ({"aarch64": "f" * 64}, COMMIT, "pinned"),
            "theirs is for x86_64, and yours for aarch64",
        ),
        ({}, ({"x86_64": "f" * 64}, COMMIT, "pinned"), "You are on their commit"),
        ({}, ({"x86_64": "f" * 64}, COMMIT, "system"), "unset CC"),
        ({"source_dirty": True}, ({"x86_64": "f" * 64}, COMMIT, "pinned"), "uncommitted changes"),
        ({"toolchain": "system"}, ({"x86_64": "f" * 64}, COMMIT, "pinned"), "their own compiler"),
        ({"source_commit": "--help"}, ({"x86_64": "f" * 64}, COMMIT, "pinned"), "names no commit"),
        ({"binary_sha256": {}}, ({"x86_64": "f" * 64}, COMMIT, "pinned"), "does not record"),
    ],
)
def test_the_binary_is_matched_or_the_cause_is_named(theirs, changes, ours, said):
    assert said in binary_verdict(replace(Bundle(theirs).manifest, **changes), *ours)


def test_a_dry_run_gives_the_parameters_as_json(cli, theirs, requests):
    shown = cli("reproduce", theirs, "--dry-run", "--json", "--only", "syscall").json
    assert (shown["experiments"], shown["seed"], requests) == (["syscall"], 1234, [])


@pytest.mark.parametrize(
    ("changes", "code", "said", "unsaid"),
    [
        ({"source_dirty": True}, Code(False, "b"), "Their osmeter had", "Your osmeter"),
        ({}, Code(True, "b"), "Your osmeter has been edited", "Their osmeter"),
        ({"source_sha256": None}, Code(False, "b"), "ask whether they made any", "Your osmeter"),
        ({"source_dirty": True}, Code(True, "a", {"x": OWN}), "own experiments", "osmeter ha"),
    ],
)
def test_the_side_that_changed_the_code_is_the_one_named(theirs, changes, code, said, unsaid):
    manifest = replace(Bundle(theirs).manifest, **{"source_sha256": "a", **changes})
    verdict = binary_verdict(manifest, {"x86_64": "f" * 64}, COMMIT, "pinned", code)
    assert (said in verdict, unsaid in verdict) == (True, False)


def test_their_series_are_repeated(cli, theirs, requests):
    asked = {"net_rtt": Request(12, [{"bytes": [100, 200]}]), "syscall": Request(3)}
    with resealed(theirs) as bundle:
        bundle.manifest.parameters.requested = asked
    cli("reproduce", theirs)
    cli("reproduce", theirs, "--only", "syscall")
    found = [read_variables(request.variables()).series for request in requests]
    assert found == [asked, {"syscall": Request(3)}]


def test_their_series_are_held_against_the_spec(cli, theirs, requests):
    for asked in (
        Request(10**9),
        Request(None, [{"tool": ["perf"]}]),
        Request(None, [{"data_dir": ["etc"]}]),
        Request(None, [{"limit_s": [0]}]),
        Request(None, [{"call": ["reboot"]}]),
        Request(None, [{"call": ["{{ 7 * 7 }}"]}]),
        Request(None, [{"call": ["dup\nset out=/"]}]),
        Request(None, [{"ms": [10**12]}]),
        Request(None, [{key: list(range(400)) for key in "abcdefgh"}]),
    ):
        with resealed(theirs) as bundle:
            bundle.manifest.parameters.requested = {"syscall": asked}
        done = cli("reproduce", theirs)
        assert (done.status, requests, "cannot be run" in done.err) == (2, [], True), asked


def test_a_suite_narrows_what_is_run_again(cli, theirs, requests):
    assert "no experiment of the suite os" in cli("reproduce", theirs, "--suite", "os").err
    with resealed(theirs) as bundle:
        bundle.manifest.parameters.experiments.append("unheard_of")
    cli("reproduce", theirs, "--suite", "course")
    assert [request.only for request in requests] == [["syscall", "net_rtt", "file_cache"]]
