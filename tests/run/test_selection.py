"""Which experiments and series a run takes."""

import msgspec
import pytest

from osmeter.bundle.manifest import Request
from osmeter.bundle.opening import read_manifest
from osmeter.bundle.writing import write_manifest
from osmeter.catalog.custom_series import series_in_place
from osmeter.catalog.discovery import specs, specs_replaced
from osmeter.catalog.user_experiments import use_folder
from osmeter.errors import BadInput
from osmeter.run import launch
from osmeter.run.closing import seal_with_report
from osmeter.run.inventory import read_inventory
from osmeter.run.review import review
from osmeter.run.state import Run
from tests.support.own_experiments import own_bundle, own_folder
from tests.support.sealed import empty_bundle
from tests.support.views import assigned, view_of


def run_of(tags=("all",), **variables):
    given = {f"osmeter_{name}": value for name, value in variables.items()}
    return read_inventory(view_of({"a": given}, tags=list(tags)))


def of_suite(*suites):
    return [name for name, spec in specs().items() if spec.suite in suites]


def test_the_course_is_the_default_and_only_names_any_experiment():
    assert run_of().experiments == run_of(suite="course").experiments == of_suite("course")
    assert run_of(suite="os").experiments == of_suite("os")
    assert run_of(suite="all").experiments == list(specs())
    assert run_of(suite="os", only="timer").experiments == ["timer"]
    with pytest.raises(BadInput, match="Did you mean 'course'"):
        run_of(suite="corse")


def test_a_series_or_a_folder_asks_for_its_experiments(tmp_path):
    assert run_of(series={"loop": {"opt": "O0"}}).experiments == ["loop"]
    assert run_of(series={"rounds": 7}).options.series == dict.fromkeys(
        of_suite("course"), Request(7)
    )
    folder = str(own_folder(tmp_path))
    assert run_of(experiments=folder).experiments == ["mine"]
    assert run_of(only="mine,loop", experiments=folder).experiments == ["loop", "mine"]
    assert run_of(suite="course", experiments=folder).experiments == of_suite("course", "user")
    assert run_of(ab="nothing", experiments=folder).experiments == ["mine"]


def test_the_series_pass_from_step_to_step():
    run = run_of(series={"file_read": {"block": "64KiB", "order": "random"}})
    assert msgspec.json.decode(msgspec.json.encode(run), type=Run, strict=False) == run


def test_ab_takes_the_os_experiments_that_time_the_kernel():
    names = ["memory_latency", "page_fault", "file_cache"]  # as if they were of that suite
    with specs_replaced(msgspec.structs.replace(specs()[name], suite="os") for name in names):
        chosen = run_of(ab="nothing", suite="os").experiments
    assert [name for name in chosen if name in (*names, "syscall")] == ["page_fault"]
    with pytest.raises(BadInput, match="chooses its own series"):
        run_of(ab="nothing", series={"rounds": 7})


@pytest.mark.parametrize("command", ["run", "doctor", "nightly"])
def test_a_wrong_series_is_refused_before_ansible_starts(cli, tmp_path, monkeypatch, command):
    monkeypatch.setattr(launch, "Playbook", None)
    (tmp_path / "series.yml").write_text("contention: {readers: 100000}")
    done = cli(command, "--series", "series.yml")
    assert (done.status, "from 1 to 256" in done.err) == (2, True)


@pytest.mark.parametrize(("name", "key"), [("memory_latency", "size"), ("task_fork", "resident")])
def test_a_size_that_the_host_cannot_take_stops_the_run(name, key):
    view = view_of({"a": {"osmeter_series": {name: {key: ["1MiB", "8GiB"]}}}})
    run = assigned(view)
    view.variables["a"]["check_result"] = {
        "memory": {"total_bytes": 4 << 30, "available_bytes": 4 << 30}
    }
    with series_in_place(run.options.series, run.profile), pytest.raises(BadInput, match="8 GiB"):
        review(run, view)


def test_a_slip_in_the_users_files_does_not_stop_a_restore():
    broken = {"series": "gone.yml", "experiments": "gone", "only": "mine"}
    assert run_of(["restore"], **broken).purpose == "restore"
    request = launch.RunRequest(only=["mine"], series="gone.yml", experiments="gone")
    assert request.variables(restoring=True) == {}


def test_a_resumed_run_keeps_its_series_and_refuses_others(tmp_path):
    (tmp_path / "latest").mkdir()
    manifest = empty_bundle(tmp_path / "latest", {"loop": []}, "smoke", [1], host="a")
    manifest.parameters.requested = {"loop": Request(3)}
    write_manifest(tmp_path / "latest", manifest)
    resume = {"resume": True, "results_dir": str(tmp_path)}
    for given in ({}, {"series": {"rounds": 3}}):
        assert run_of(**resume, **given).options.series == {"loop": Request(3)}
    with pytest.raises(BadInput, match="had other series"):
        run_of(**resume, series={"rounds": 4})
    with pytest.raises(BadInput, match="the list of experiments was"):
        run_of(**resume, suite="os")


def test_an_edit_during_the_run_is_recorded_and_leaves_it_incomplete(binary, tmp_path):
    folder = own_folder(tmp_path)
    bundle = own_bundle(binary, tmp_path / "bundle", folder)
    manifest = read_manifest(bundle)
    manifest.complete = False
    write_manifest(bundle, manifest)
    (bundle / "SHA256SUMS").unlink()
    (bundle / "report").mkdir()
    (bundle / "report/index.html").touch()
    use_folder(folder)
    (folder / "more.h").touch()
    seal_with_report(bundle, [])
    assert read_manifest(bundle).problems == ["mine was edited during the run"]
    assert read_manifest(bundle).user_experiments != manifest.user_experiments
