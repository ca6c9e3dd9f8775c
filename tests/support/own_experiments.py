"""A user's experiment and its bundle, with nothing to compile: `timer` measures in its place."""

import subprocess

import yaml

from osmeter.bundle.writing import host_folder_name, write_manifest
from osmeter.catalog.discovery import specs_replaced
from osmeter.catalog.plan import fit_series, plan_text
from osmeter.catalog.user_experiments import describe, use_folder
from osmeter.derive.seal import seal
from tests.support.bench import plain_machine
from tests.support.sealed import empty_bundle

EVIDENCE = {"counter": "backward_steps", "times": 0, "otherwise": "it ran backwards"}
BUDGET = {"seconds": 0.1, "series": [{"clock": ["counter", "monotonic"], "ms": 1}]}
SPEC = {
    "title": "Ada's clocks",
    "section": "cpu",
    "position": 1000,
    "method_version": 1,
    "method": "Clocks are read in Ada's <b>cellar</b>.",
    "evidence": "None runs backwards.",
    "metrics": {"mine.read": {"title": "Reading", "unit": "ns"}},
    "rows": [{"metric": "mine.read", "params": ["clock"], "evidence": [EVIDENCE]}],
    "headline": [{"metric": "mine.read", "params": {"clock": "counter"}, "label": "Ada's row"}],
    "profiles": dict.fromkeys(("smoke", "quick", "full"), BUDGET),
}
DERIVE = """
from osmeter.derive.figure import figure_of

def derive(measured):
    for series in measured.ours():
        yield figure_of(series, "mine.read", series.pick("clock"), lambda s: 2 * s["ns"])
"""


def own_folder(parent, name="mine", files=(), **changes):
    folder = parent / name
    folder.mkdir(parents=True)
    (folder / "spec.yml").write_text(yaml.safe_dump(SPEC | changes))
    (folder / f"{name}.c").write_text(f'EXPERIMENT({name}, .example = "clock=counter tool=")\n')
    for file_name, text in dict(files).items():
        (folder / file_name).write_text(text)
    return folder


def own_bundle(binary, bundle, folder):
    """The catalog is left without the experiment, as on another machine."""
    name = folder.name
    with specs_replaced():
        use_folder(folder)
        series = fit_series(name, "smoke", plain_machine())
        bundle.mkdir(parents=True)
        manifest = empty_bundle(bundle, {name: series}, "smoke", [8])
        manifest.user_experiments = describe([name])
        write_manifest(bundle, manifest)
        plan = plan_text({"experiment": "timer", "rounds": 8}, series).encode()
        output = subprocess.check_output([binary, "plan", "-"], input=plan)
        (bundle / "raw" / host_folder_name("alpha") / f"{name}.pass1.jsonl").write_bytes(output)
        seal(bundle)
    return bundle
