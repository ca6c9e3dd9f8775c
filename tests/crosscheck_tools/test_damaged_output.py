"""Whatever a tool's output has suffered, it is read or refused, and nothing else happens."""

import contextlib
import importlib
import math
import random

import pytest
from hypothesis import given

from osmeter.crosscheck_tools.recognition import read_tool_output, readers
from osmeter.crosscheck_tools.refusal import Refused
from tests.support import tool_texts
from tests.support.mutation import fuzzing_rounds, mutated, randoms

each_reader = pytest.mark.parametrize(
    "reader",
    [importlib.import_module(f"osmeter.crosscheck_tools.{module}") for module in readers()],
    ids=lambda module: module.__name__,
)


def good_texts(reader):
    return tool_texts.texts_of(reader.__name__.rpartition(".")[2])


def values_of(reading):
    return {(row.host, row.metric, str(row.params)): row.value for row in reading.rows}


def assert_read_or_refused(reader, source):
    text = mutated(source.choice(good_texts(reader)), source)
    with contextlib.suppress(Refused):
        reader.read(text)
    with contextlib.suppress(Refused):
        reading = read_tool_output(text)
        assert reading is None or all(0 < row.value < math.inf for row in reading.rows)


@each_reader
def test_output_that_is_cut_off_never_gives_another_figure(reader):
    for text in good_texts(reader):
        whole = values_of(reader.figures(text))
        for length in range(len(text)):
            with contextlib.suppress(Refused):
                cut = values_of(reader.figures(text[:length]))
                assert all(cut[row] == whole[row] for row in cut.keys() & whole.keys())


@each_reader
def test_empty_output_is_refused(reader):
    with pytest.raises(Refused, match="it is empty"):
        reader.read("\n")


@each_reader
@given(source=randoms)
def test_damaged_output_is_read_or_refused(reader, source):
    assert_read_or_refused(reader, source)


@pytest.mark.slow
@pytest.mark.timeout(0)
@each_reader
def test_fuzzing_finds_nothing(reader):
    for seed in fuzzing_rounds():
        assert_read_or_refused(reader, random.Random(seed))
