"""All that is specific to an operating system is in bench-src/platform/."""

import re

import pytest

from osmeter.build.sources import compiled_files
from osmeter.catalog.discovery import specs
from osmeter.locations import experiments_dir
from tests.support.bench import ROOT

SOURCES = ROOT / "bench-src"
# ISO C's, and those of POSIX that Windows has too. platform/windows/posix.h completes them.
HEADERS = """assert ctype dirent errno fcntl float inttypes limits math pthread sched stdarg
stdatomic stdbool stddef stdint stdio stdlib string sys/stat sys/time sys/types time unistd"""
OS_MACRO = r"^\s*#\s*(?:el)?if.*(?:linux|_WIN|APPLE|MACH|MINGW|unix|LINUX|CAN_|HAS_|PORTABLE).*"
ONE_SYSTEM = [
    OS_MACRO,
    rf"#include <(?!(?:{'|'.join(HEADERS.split())})\.h>).*",
    r'#include "platform/(?:\w+/|procfs).*',
    r'"/(?:proc|sys|dev|usr|etc)/(?!stdout")',  # hyperfine is told to write there
    r"\b(?:fork_child|execute|usage_of_children|pipe2|accept4|memfd_create|getline|getuid)\(",
    r"\b(?:O_DIRECT|O_NONBLOCK|SOCK_CLOEXEC|CLOCK_(?:MONOTONIC|BOOTTIME)\w*|cpu_set_t)\b",
    r'fopen\(.*"[rwa]e"',
]


def found_in(text, patterns):
    code = re.sub(r"(?:^|\s)//.*", "", text)
    return [found for pattern in patterns for found in re.findall(pattern, code, re.M)]


def findings(paths, patterns):
    return {path: found for path in paths if (found := found_in(path.read_text(), patterns))}


def test_the_rest_of_the_benchmark_holds_nothing_of_one_system():
    shared = [path for path in SOURCES.rglob("*.[ch]") if "platform" not in path.parts[-3:-1]]
    course = [name for name, spec in specs().items() if spec.suite == "course"]
    shared += [path for name in course for path in (experiments_dir(ROOT) / name).glob("*.[ch]")]
    shared.remove(SOURCES / "harness/process.h")  # which declares fork_child(), for Linux's use
    assert len(shared) > 2 * len(course)
    assert findings(shared, ONE_SYSTEM) == {}


def test_no_experiment_asks_the_preprocessor_for_its_system():
    assert findings(experiments_dir(ROOT).glob("*/*.[ch]"), [OS_MACRO]) == {}


@pytest.mark.parametrize(
    "line",
    [
        "#ifdef _WIN32",
        "#  elif defined(__APPLE__)",
        "#if IS_LINUX",
        "#include <sys/mman.h>",
        '#include "platform/linux/futex.h"',
        'each_line("/proc/stat", note, NULL);',
        "if (fork_child() == 0)",
        "open(path, O_RDONLY | O_DIRECT);",
        'fopen(path, "re");',
    ],
)
def test_each_kind_of_slip_is_found_but_not_in_a_comment(line):
    assert found_in(f"int before;\n{line}\n", ONE_SYSTEM)
    assert not found_in(f"int before; // {line}\n", ONE_SYSTEM)


@pytest.mark.parametrize(
    ("system", "suites", "folders"),
    [
        ("linux", {"course", "os"}, {"linux", "posix"}),
        ("macos", {"course"}, {"macos", "portable", "posix", "fallback"}),
        ("windows", {"course"}, {"windows", "fallback"}),
    ],
)
def test_each_system_is_built_from_its_own_folders_and_suites(system, suites, folders):
    names = "\n".join(compiled_files(ROOT, system))
    assert set(re.findall(r"^platform/(\w+)/", names, re.M)) == folders
    built = set(re.findall(r"/experiments/(\w+)/", names))
    assert built == {name for name, spec in specs().items() if spec.suite in suites}
