"""All that a release offered keeps working. tests/released/interface.yml lists it."""

import importlib
import importlib.util
import inspect
import json
import re
import shutil
import subprocess
import sys
from operator import attrgetter
from pathlib import Path

import pytest
import yaml

from osmeter.bundle.archive import unpack
from osmeter.bundle.opening import Bundle
from osmeter.catalog.discovery import specs
from osmeter.derive.seal import seal
from osmeter.locations import project_root
from osmeter.params import format_params
from osmeter.run.variables import read_variables
from tests.support import tool_texts
from tests.support.kept_bundles import FIXTURES
from tests.support.nights import break_run, stepped, written
from tests.support.scratch_project import ScratchProject

ROOT = project_root()
FOLDER = Path(__file__).with_name("released")
RELEASED = yaml.safe_load((FOLDER / "interface.yml").read_text())


def each(part):
    entries = RELEASED[part]
    return pytest.mark.parametrize(("name", "offered"), entries.items(), ids=list(entries))


def lost(offered, text):
    """The offered words that the text lacks."""
    return set(offered.split()) - set(re.findall(r"[\w-]+", text))


def output_of(*command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return done.stdout + done.stderr


@each("commands")
def test_a_command_has_its_flags(cli, name, offered):
    done = cli(*name.split()[1:], "--help")
    assert done.status == 0, done.err
    listed = " ".join(re.findall(r"^  (-.*?)(?:  |$)", done.out, re.MULTILINE))
    assert not lost(offered, listed)


@each("bench_commands")
def test_the_binary_has_its_commands_and_flags(binary, name, offered):
    (usage,) = re.findall(rf"^  osmeter-bench {name}\b.*", output_of(binary), re.MULTILINE)
    assert not lost(offered, usage)


@each("make_targets")
def test_a_make_target_passes_its_variables_on(name, offered):
    values = [f"{variable}=given-{variable}" for variable in offered.split()]
    recipe = subprocess.check_output(["make", "--dry-run", name, *values], cwd=ROOT, text=True)
    assert "Nothing to be done" not in recipe
    assert not lost(" ".join(value.partition("=")[2] for value in values), recipe)


@each("python_commands")
def test_a_python_command_has_its_arguments(name, offered):
    usage = output_of(sys.executable, "-m", name, "--help")
    assert usage.startswith("usage:"), usage
    assert not lost(offered, usage)


@pytest.mark.parametrize("name", RELEASED["python_commands_without_help"].split())
def test_a_python_command_is_found(name):
    assert importlib.util.find_spec(name)


@pytest.mark.parametrize("name", RELEASED["files"].split())
def test_a_file_that_commands_name_is_there(name):
    assert (ROOT / name).exists()


@each("variables")
def test_a_variable_is_read(name, offered):
    assert read_variables({name: offered}) != read_variables({})


@pytest.mark.parametrize("name", RELEASED["environment"].split())
def test_the_code_names_an_environment_variable(name):
    patterns = ("analysis/**/*.py", "plugins/**/*.py", "playbooks/**/*.yml")
    paths = (path for pattern in patterns for path in ROOT.glob(pattern))
    sources = (path.read_text() for path in paths if not path.name.startswith("test_"))
    assert any(re.search(f"['\"]{name}['\"]", code) for code in sources)


@each("experiments")
def test_an_experiment_has_its_keys_profiles_metrics_and_headlines(binary, name, offered):
    refusal = output_of(binary, "run", name, "no_such_key=1")
    assert not lost(offered["keys"], refusal.partition("Valid choices:")[2])
    spec = specs()[name]
    assert set(RELEASED["profiles"].split()) <= set(spec.profiles)
    assert offered["metrics"].items() <= {k: m.unit for k, m in spec.metrics.items()}.items()
    headlines = {f"{h.metric} {format_params(h.params)}".strip() for h in spec.headline}
    assert set(offered["headlines"]) <= headlines


@pytest.fixture(scope="module")
def sealed_again(tmp_path_factory):
    """The release's raw data, with the tables that this code writes."""
    folder = unpack(FIXTURES[0], tmp_path_factory.mktemp("sealed") / "bundle")
    seal(folder)
    return folder


@each("columns")
def test_a_table_begins_with_its_columns(sealed_again, name, offered):
    header = (sealed_again / name).read_text().partition("\n")[0]
    assert f"{header},".startswith(f"{offered},")


def fields(value, prefix=""):
    for item in value if isinstance(value, list) else [value]:
        for key, inner in item.items() if isinstance(item, dict) else ():
            yield from [prefix + key, *fields(inner, f"{prefix}{key}.")]


@each("json")
def test_json_has_its_fields(cli, tmp_path, name, offered):
    (tmp_path / "table.csv").write_text("System call,110 ns\nUnheard of,3 ns\n")
    (tmp_path / "ping.txt").write_text(tool_texts.PING)
    if "nights" in name:
        nights = stepped(before=16, after=8)
        nights[3] = break_run(nights[3])
        written(tmp_path / "nights", nights)
    done = cli(*(FIXTURES[0] if word == "BUNDLE" else word for word in name.split()), "--json")
    assert not set(offered) - set(fields(json.loads(done.out)))


@each("imports")
def test_a_module_has_its_names_and_signatures(name, offered):
    module = importlib.import_module(name)
    for attribute, parameters in offered.items():
        found, wanted = attrgetter(attribute)(module), parameters.split()
        if wanted:
            present = [each for each in inspect.signature(found).parameters if each != "self"]
            assert present[: len(wanted)] == wanted, attribute


def test_the_documented_experiment_builds_derives_and_is_reported(tmp_path):
    project = ScratchProject(tmp_path)
    folder = shutil.copytree(FOLDER / "example", project.package / "experiments" / "NAME")
    sources = tmp_path / "bench-src" / "experiments"
    sources.mkdir()
    (folder / "NAME.c").rename(sources / "NAME.c")
    uses = (
        f"#ifndef {n}\n__typeof__({n}) *use_{n};\n#endif\n" for n in RELEASED["c_names"].split()
    )
    (sources / "names.c").write_text('#include "harness/bench.h"\n' + "".join(uses))

    bundle = project.measure("NAME", "syscall")
    (row,) = (row for row in Bundle(bundle).summary if row.metric == "my.metric")
    assert row.value > 0
    assert [c.verdict for c in Bundle(bundle).checks if c.against == "happened"] == ["pass"]
    project.osmeter("report", bundle, "--format", "md", "-o", "report")
    (page,) = (tmp_path / "report").glob("*.md")
    for words in ("My row", "to take the interrupt", "How does it compare with a system call"):
        assert words in page.read_text()


def test_what_is_not_offered_fails_each_check(cli, binary, sealed_again, tmp_path):
    syscall = RELEASED["experiments"]["syscall"]
    experiment = test_an_experiment_has_its_keys_profiles_metrics_and_headlines
    checks = [
        (test_a_command_has_its_flags, cli, "osmeter gone", ""),
        (test_a_command_has_its_flags, cli, "osmeter run", "--prof"),
        (test_the_binary_has_its_commands_and_flags, binary, "run", "--listen"),
        (test_a_make_target_passes_its_variables_on, "run", "ONLY"),
        (test_a_python_command_has_its_arguments, "lab.gone", ""),
        (test_the_code_names_an_environment_variable, "OSMETER_GONE"),
        (experiment, binary, "syscall", syscall | {"keys": "gone"}),
        (experiment, binary, "syscall", syscall | {"metrics": {"syscall": "B"}}),
        (experiment, binary, "syscall", syscall | {"headlines": ["syscall call=gone"]}),
        (test_a_table_begins_with_its_columns, sealed_again, "rounds.csv", "metric,host"),
        (test_json_has_its_fields, cli, tmp_path, "inspect table.csv", ["rows.reason"]),
        (test_a_module_has_its_names_and_signatures, "osmeter.params", {"includes": "x"}),
    ]
    for check, *arguments in checks:
        with pytest.raises(AssertionError):
            check(*arguments)
