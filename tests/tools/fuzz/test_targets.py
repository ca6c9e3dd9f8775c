"""The fuzzers' targets keep up with the product, and can tell a finding."""

import re

import pytest

from osmeter.errors import BadInput
from tools.fuzz.python_targets import PYTHON_TARGETS, make_target
from tools.fuzz.target import SlowInput, Target


@pytest.mark.parametrize("name", PYTHON_TARGETS)
def test_no_seed_is_refused(name, tmp_path):
    target = make_target(name, tmp_path)
    assert target.seeds
    for seed in target.seeds:
        target.read(seed)


def test_only_our_own_error_is_no_finding():
    def refuse(data):
        raise BadInput(data.decode())

    Target(refuse, []).feed(b"no")
    with pytest.raises(UnicodeDecodeError):
        Target(refuse, []).feed(b"\xff")


def test_a_slow_input_is_a_finding():
    backtrack = Target(lambda data: re.fullmatch(rb"(a+)+b", data), [])
    with pytest.raises(SlowInput):
        backtrack.feed(b"a" * 60, limit_cpu_s=0.05)
