"""Whatever a table has suffered, it is read or refused, and nothing else happens."""

import contextlib
import io
import math
import random
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings

from osmeter.errors import BadInput
from osmeter.tables.reading import read_table
from tests.support.mutation import fuzzing_rounds, mutated, mutated_bytes, randoms
from tests.support.table_forms import FORMS, TABLE

SUMMARY = "host,metric,params,unit,value,low,high\na,syscall,call=getppid;state=warm,ns,2.5,2,3\n"


def damaged_text(source):
    text = source.choice([*FORMS.values(), SUMMARY, SUMMARY, *[FORMS["latex"]] * 5])
    return mutated(text, source).encode(source.choice(["utf-8", "utf-16", "cp1252"]), "replace")


def damaged_workbook(source):
    book, whole, damaged = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for row in TABLE:
        book.active.append(row)
    book.save(whole)
    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(damaged, "w") as new:
        chosen = source.choice(old.namelist())
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, mutated_bytes(part, source) if name == chosen else part)
    return damaged.getvalue()


def assert_read_or_refused(path, data):
    path.write_bytes(data)
    with contextlib.suppress(BadInput):
        reading = read_table(path, clock_hz=2e9)
        assert all(math.isfinite(row.value) for row in reading.rows)
        assert all(row.reason for row in reading.unused)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged") / "table"


@settings(max_examples=150)
@given(source=randoms)
def test_a_damaged_text_is_read_or_refused(path, source):
    assert_read_or_refused(path, damaged_text(source))


@settings(max_examples=20)
@given(source=randoms)
def test_a_damaged_workbook_is_read_or_refused(path, source):
    assert_read_or_refused(path, damaged_workbook(source))


def test_a_workbook_that_defines_xml_entities_is_refused(path):
    book, whole = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["System call", "7 ns"])
    book.save(whole)
    with zipfile.ZipFile(whole) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            entity = b'<!DOCTYPE a [<!ENTITY b "c">]>' if name.endswith("sheet1.xml") else b""
            new.writestr(name, entity + old.read(name))
    with pytest.raises(BadInput, match="damaged workbook"):
        read_table(path)


@pytest.mark.slow
@pytest.mark.timeout(0)
@pytest.mark.parametrize("damage", [damaged_text, damaged_workbook])
def test_fuzzing_finds_nothing(path, damage):
    for seed in fuzzing_rounds():
        assert_read_or_refused(path, damage(random.Random(seed)))
