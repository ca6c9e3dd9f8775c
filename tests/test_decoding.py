import pytest
from hypothesis import given
from hypothesis import strategies as st

from osmeter.decoding import decode
from osmeter.errors import BadInput

WORDS = ["fork", " ", "\n", "120", "µs", "±", "€", "–", "“x”", "Jörg", "操作", "# coding: cp1252"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@given(st.lists(st.sampled_from(WORDS), max_size=12).map("".join))
def test_unicode_reads_back_exactly_however_short(encoding, text):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["µs", "“x” café", "–", "fork;35 ± 2 µs\n" * 900])
def test_windows_1252_reads_back_exactly(text):
    assert decode(text.encode("cp1252")) == text


def test_line_ends_colours_and_the_marks_of_joined_files_go():
    assert decode("\ufeffa\r\n\ufeff\x1b[1mb\x1b[0m\rc".encode()) == "a\nb\nc"


def test_what_cannot_be_decoded_is_refused_with_the_fix():
    with pytest.raises(BadInput, match=r"notes\.yml is not text in .* Save it as UTF-8"):
        decode("測定、120".encode("cp932"), "notes.yml")
