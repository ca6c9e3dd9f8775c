"""A small bundle, measured by the real binary and sealed, without Ansible."""

import subprocess

from osmeter import __version__
from osmeter.bundle.manifest import FORMAT, Manifest, Parameters
from osmeter.bundle.writing import host_folder_name, write_machine, write_manifest
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import experiment_passes, fit_series, interleaved_text
from osmeter.derive.seal import ANALYSIS_VERSION, seal, timestamp
from tests.support.bench import plain_machine


def empty_bundle(folder, series, profile, passes, host="alpha"):
    """As it is before the first step. `series` is by experiment. Returns the manifest."""
    machine = plain_machine()
    machine.host = host
    manifest = Manifest(
        format=FORMAT,
        complete=False,
        version=__version__,
        analysis_version=ANALYSIS_VERSION,
        method_versions={name: specs()[name].method_version for name in series},
        profile=profile,
        seed=7,
        parameters=Parameters(
            experiments=list(series), rounds_per_pass=list(passes), series={host: series}
        ),
        clients={host: None},
        started=timestamp(),
    )
    write_manifest(folder, manifest)
    write_machine(folder, machine)
    (folder / "raw" / host_folder_name(host)).mkdir(parents=True)
    return manifest


def sealed_bundle(binary, folder, host="alpha", experiments=("timer", "loop"), passes=(3, 3)):
    series = {name: fit_series(name, "smoke", plain_machine()) for name in experiments}
    manifest = empty_bundle(folder, series, "smoke", passes, host)
    raw = folder / "raw" / host_folder_name(host)
    for one_pass in experiment_passes(manifest, host):
        command = [binary, "plan", "-", "--out", raw]
        output = subprocess.check_output(command, input=interleaved_text([one_pass]).encode())
        (raw / one_pass.file_name).write_bytes(output)
    seal(folder)
    return folder
