"""Writes a table to a file, reads it back, and picks figures from the reading."""

from osmeter.params import includes
from osmeter.tables.reading import read_table


def read_text(folder, text, *, encoding="utf-8", clock_hz=None):
    path = folder / "table"  # with no suffix: only the content may decide
    path.write_bytes(text.encode(encoding))
    return read_table(path, clock_hz)


def figure(reading, metric, **params):
    found = [row for row in reading.rows if row.metric == metric and includes(row.params, params)]
    assert len(found) == 1, reading
    return found[0]


def values(reading):
    return [row.value for row in reading.rows]


def reasons(reading):
    return [row.reason for row in reading.unused]
