import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.cli.run_options import split_assignments
from osmeter.errors import BadInput
from osmeter.locations import project_root
from osmeter.run.variables import Variables, read_variables

NAMES = [f"osmeter_{field}" for field in Variables.__struct_fields__]


@pytest.mark.parametrize(
    ("name", "written", "read"),
    [
        ("tune", "No", False),
        ("tune", True, True),
        ("reboot", "false", False),
        ("reboot", "", True),
        ("only", "net_rtt, syscall", ["syscall", "net_rtt"]),
        ("only", ["net_rtt", "syscall"], ["syscall", "net_rtt"]),
        ("cache_limit", "16MiB", 16 << 20),
        ("cache_limit", 268435456, 256 << 20),
        ("seed", "0", 0),
    ],
)
def test_values_are_read_as_people_write_them(name, written, read):
    assert getattr(read_variables({f"osmeter_{name}": written}), name) == read


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("seed", -1),
        ("tune_turbo", ""),
        ("tune_turbo", "maybe"),
        ("tune", "maybe"),
        ("cache_limit", 512),
        ("cache_limit", (16 << 20) - 1),
        ("base_port", 80),
        ("data_dir", "a\nb"),
        ("peer", ["a"]),
    ],
)
def test_a_wrong_value_is_refused_by_name(name, written):
    with pytest.raises(BadInput, match=f"osmeter_{name} is .* but must be"):
        read_variables({f"osmeter_{name}": written})


@given(st.sampled_from(NAMES), st.text() | st.integers() | st.floats() | st.lists(st.text()))
def test_any_value_is_either_read_or_refused_with_a_message(name, value):
    try:
        outcome = read_variables({name: value})
    except BadInput as error:
        outcome = error
    assert isinstance(outcome, Variables | BadInput)


def test_the_reference_lists_exactly_the_variables_that_are_accepted():
    text = (project_root() / "docs" / "variables.md").read_text()
    assert set(re.findall(r"^\| `(osmeter_\w+)`", text, re.MULTILINE)) == set(NAMES)


def test_a_value_keeps_its_spaces_but_ansibles_forms_still_work():
    words = ["osmeter_kernel_args=a=1 b=2", "osmeter_tune=no osmeter_seed=1", "x='y z'", "@v.yml"]
    assert split_assignments(words) == (
        {"osmeter_kernel_args": "a=1 b=2", "osmeter_tune": "no", "osmeter_seed": "1", "x": "y z"},
        ["@v.yml"],
    )
