"""Accepting a known change, by the command or by editing the file."""

import contextlib
from datetime import datetime, timezone

import pytest
from hypothesis import HealthCheck, given, settings

from osmeter.errors import BadInput
from osmeter.history.accepted import Acceptance, read_accepted
from tests.support.mutation import mutated, randoms
from tests.support.nights import (
    BANDWIDTH,
    SYSCALL,
    judged,
    quiet,
    scale,
    stepped,
    trend_of,
    written,
)

CLEAN = "- night: 2025-01-17\n  rows: System call\n  host: alpha\n  reason: café's kernel\n"
END_OF_DAY = datetime(2025, 1, 17, 23, 59, 59, tzinfo=timezone.utc)
SAVED = {
    "clean": CLEAN.encode(),
    "Notepad": b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
    "PowerShell": CLEAN.encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "no last newline": CLEAN.strip().encode(),
    "comments": f"---\n# ours\n\n{CLEAN}\n\n".encode(),
    "indented": ("  " + CLEAN.replace("\n", "\n  ")).encode(),
    "capitals": CLEAN.replace("night", "Date").replace("System call", "SYSTEM  CALL").encode(),
    "slashes": CLEAN.replace("2025-01-17", "2025/1/17").encode(),
    "quoted": CLEAN.replace("2025-01-17", '"2025-01-17"').encode(),
    "a list of rows": CLEAN.replace("System call", "[syscall]").encode(),
    "the exact name": CLEAN.replace("System call", " ".join(SYSCALL)).encode(),
}
NO_DASH = CLEAN.replace("- ", "").replace("\n  ", "\n")


def read(tmp_path, content):
    path = tmp_path / "accepted.yml"
    path.write_bytes(content)
    return read_accepted(path, quiet(1))


@pytest.mark.parametrize("content", [*SAVED.values(), NO_DASH.encode()], ids=[*SAVED, "no dash"])
def test_the_file_reads_the_same_however_it_was_saved(tmp_path, content):
    expected = Acceptance(END_OF_DAY, frozenset([SYSCALL]), "alpha", "café's kernel")
    assert read(tmp_path, content) == [expected]


@pytest.mark.parametrize(
    "night", ["20250101T021700Z-alpha", "20250101T021700Z", "2025-01-01 03:17+01:00"]
)
def test_a_night_may_be_a_bundle_or_a_time(tmp_path, night):
    assert read(tmp_path, f"- night: {night}".encode())[0].moment == quiet(1)[0].started


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2025-01-17", "01/02/2025", "line 1: '01/02/2025' is not a night"),
        ("2025-01-17", "2025-02-30", "is not a night"),
        ("2025-01-17", "", "has no night"),
        ("System call", "Sistem call", "line 2: .*Did you mean 'System call'"),
        ("System call", "", "line 2: .*rows is empty"),
        ("alpha", "alpa", "line 3: .*Did you mean 'alpha'"),
        ("rows", "rwos", "line 2: unknown field"),
        ("café's", "a: b", "line 4: .*quotes"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, old, new, message):
    with pytest.raises(BadInput, match=message):
        read(tmp_path, CLEAN.replace(old, new).encode())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)
@given(random=randoms)
def test_a_mangled_file_is_read_or_refused(tmp_path, random):
    with contextlib.suppress(BadInput):
        found = read(tmp_path, mutated(CLEAN, random).encode(errors="replace"))
        assert all(acceptance.moment.tzinfo for acceptance in found)


@pytest.mark.parametrize("night", [16, 17, 19])
def test_any_night_of_a_change_accepts_it_and_a_further_one_still_alerts(night):
    nights = stepped(after=8)
    accepted = [Acceptance(nights[night].started)]
    assert not judged(nights[: night + 1], accepted).alerts
    assert trend_of(nights, acceptances=accepted).state == "ok"
    scale(nights[-2:], 1.3)
    assert trend_of(nights, acceptances=accepted).state == "regression"


@pytest.mark.parametrize(
    "acceptance",
    [
        Acceptance(END_OF_DAY, rows=frozenset([BANDWIDTH])),
        Acceptance(END_OF_DAY, host="beta"),
        Acceptance(END_OF_DAY.replace(day=16)),
        Acceptance(END_OF_DAY.replace(year=2925)),
    ],
    ids=["another row", "another host", "before it began", "a day to come"],
)
def test_an_entry_hides_no_other_change(acceptance):
    assert judged(stepped(), [acceptance]).alerts


def test_drift_and_a_row_that_is_gone_can_be_accepted():
    nights = quiet(150)
    for number, night in enumerate(nights[:140]):
        scale([night], 1.001**number)
    scale(nights[140:], 1.001**140)
    for night in nights[130:]:
        del night.rows[BANDWIDTH]
    for accepted, states in (([], ["drift", "missing"]), ([139], ["ok", "skipped"])):
        history = judged(nights, [Acceptance(nights[at].started) for at in accepted])
        assert [trend.state for trend in history.tracks[0].trends] == states


@pytest.mark.parametrize("saved", [None, "Notepad", "PowerShell", "comments", "indented"])
def test_the_command_adds_to_the_file_and_keeps_what_was_there(tmp_path, osmeter, saved):
    written(tmp_path, stepped(factor=0.5, name=BANDWIDTH))
    path, reason = tmp_path / "accepted.yml", "new DIMMs: #2 'slow' {x}"
    if saved:
        path.write_bytes(SAVED[saved])
    assert osmeter("history", tmp_path, "--accept", "all", "--reason", reason).status == 0
    assert osmeter("history", tmp_path).status == 0
    *earlier, added = read_accepted(path, quiet(1))
    assert (added.rows, added.reason) == ({BANDWIDTH}, reason)
    assert [each.reason for each in earlier] == (["café's kernel"] if saved else [])
    assert ("# ours" in path.read_text()) == (saved == "comments")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--accept", "all"], "go together"),
        (["--accept", "Sistem call", "--reason", "x"], "Did you mean 'System call'"),
        (["--accept", "System call", "--reason", "x"], "These have changed: RAM read bandwidth"),
        (["--accept", "all", "--reason", "x"], "add this by hand"),
        (["--accepted", "nowhere.yml"], "does not exist"),
    ],
)
def test_a_refused_acceptance_leaves_the_file_alone(tmp_path, osmeter, options, message):
    written(tmp_path, stepped(factor=0.5, name=BANDWIDTH))
    (tmp_path / "accepted.yml").write_text(NO_DASH)
    assert osmeter("history", tmp_path, *options).status == 2
    assert message in osmeter.err
    assert (tmp_path / "accepted.yml").read_text() == NO_DASH
