"""From a series file to the series that run."""

import subprocess

import msgspec
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from osmeter.bundle.manifest import Parameters, Request
from osmeter.catalog import estimate
from osmeter.catalog.custom_series import budgets, series_digest, series_in_place
from osmeter.catalog.discovery import specs
from osmeter.catalog.plan import experiment_passes, fit_series, plan_text, spec_series
from osmeter.catalog.series_file import read_requests, read_series_file, requests_for
from osmeter.catalog.spec import PROFILES
from osmeter.errors import BadInput
from tests.support.bench import machine_with, plain_machine
from tests.support.sealed import empty_bundle

KIB, MIB = 2**10, 2**20


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "series.yml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        requests = read_series_file(path)
        return requests_for([name for name in specs() if name in requests], requests)

    return read


@pytest.fixture
def series(read):
    def series(text, profile="quick"):
        (budget,) = budgets(read(text), profile).values()
        return budget.series

    return series


def values(series, *keys, tool=None):
    chosen = [each for each in series if each.get("tool") == tool]
    return sorted(tuple(each.get(key, 0) for key in keys) for each in chosen)


def test_keys_that_are_left_out_are_the_profiles_and_fio_follows(series):
    found = series("contention: {readers: [3, 32]}")
    wanted = [(n, order, 32 * MIB) for n in (3, 32) for order in ("random", "sequential")]
    assert values(found, "readers", "order", "size") == wanted
    assert values(found, "readers", "order", "size", tool="fio") == wanted


@pytest.mark.parametrize("name", ["file_read", "contention", "remote_read"])
def test_the_usual_block_size_leaves_no_mark_and_another_reaches_fio(series, name):
    found = series(f"{name}: {{order: random, block: [4KiB, 64KiB]}}")
    for tool in (None, "fio"):
        assert set(values(found, "block", "changed", tool=tool)) == {(0, 0), (64 * KIB, "block")}


def test_what_the_profile_lacks_is_taken_from_another_where_it_fits(series):
    assert set(values(series("contention: {files: shared}"), "files")) == {("shared",)}
    found = series("memory_latency: {stride: 16KiB}")
    assert set(values(found, "pattern", "stride")) == {("stride", 16 * KIB)}
    assert values(found, "size")[0] == (64 * KIB,)


def test_a_file_may_be_indented_with_tabs(read):
    assert read("file_read:\n\t-\torder:\trandom\n\t\tblock: 8k\n") == read(
        "file_read: {order: random, block: 8k}"
    )


def test_a_value_goes_only_to_the_series_that_can_take_it(series):
    assert set(values(series("net_rtt: {bytes: 128KiB}"), "proto")) == {("tcp",)}
    found = series("memory_bandwidth: {kernel: avx2, op: read}", "full")
    assert set(values(found, "kernel", "stride")) == {("avx2", 0)}
    assert values(series("memory_bandwidth: {kernel: sse2}", "full"), tool="likwid-bench") == []


def test_a_size_that_was_asked_for_is_not_fitted_to_the_caches(read):
    with series_in_place(read("memory_bandwidth: {size: 256MiB}"), "quick"):
        fitted = fit_series("memory_bandwidth", "quick", machine_with(32 * KIB, MIB, 512 * MIB))
    assert set(values(fitted, "size", "changed")) == {(256 * MIB, "size")}
    assert "caches" in spec_series("memory_bandwidth", "quick")[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file_raed: {block: 8KiB}", "Did you mean 'file_read'"),
        ("file_read: {blok: 8KiB}", "Did you mean 'block'"),
        ("file_read: {order: randon}", "Did you mean 'random'"),
        ("file_read: {block: 5000}", "from 4KiB to 16MiB, in steps of 4KiB"),
        ("file_read: {block: 1MiB, size: 4MiB}", "at most 0.125 of size"),
        ("file_read: {size: 900TiB}", "from 1MiB to 1TiB"),
        ("file_read: {block: 64kB}", "Write 64KiB"),
        ("file_read: {size: '1,5MiB'}", "a size like 1.5MiB"),
        ("contention: {readers: [1,024]}", "no word, whole number or size"),
        ("contention: {readers: 0}", "from 1 to 256"),
        ("contention: {readers: -1}", "no word, whole number or size"),
        ("contention: {readers: many}", "from 1 to 256"),
        ("contention: {readers: []}", "needs a word"),
        ("contention: {readers: [[1]]}", "flat list"),
        ("call: {args: 8}", "Valid choices: 0, 1"),
        ("memory_latency: {pattern: random, stride: 256}", "with pattern=stride"),
        ("memory_bandwidth: {op: read, kernel: avx2_nt}", "no series with op=read"),
        ("memory_latency: {size: {from: 1MiB, to: 4KiB}}", "must rise"),
        ("memory_latency: {size: {from: 4KiB, too: 1MiB}}", "Did you mean 'to'"),
        ("memory_latency: {stride: {from: 8, to: 8KiB, per_doubling: 8}}", "in steps of 8"),
        ("memory_latency: {stride: {from: 64, to: 8KiB, per_doubling: 8}}", "limit of 500 series"),
        ("file_cache: {limit: [64MiB, 128MiB]}", "takes one series"),
        ("syscall: {ms: [5, 50]}", "twice, with different ms"),
        ("syscall: {ms: 86400000}", "from 1 to 10000"),
        ("syscall: {ms: 10000, rounds: 1000}", "the limit is 6 h"),
        ("memory_latency: {rounds: 1000}", "limit of 50,000 samples"),
        ("rounds: 0", "from 1 to 1000"),
        ("syscall: {rounds: 2.5}", "no word, whole number or size"),
        ("syscall: {call: dup, series: [{state: warm}]}", "Move it into each series"),
        ("syscall: getppid", "A series is a few keys"),
        ("syscall: {call: dup}\nSyscall: {call: pipe}", "line 2: 'Syscall' is given twice"),
        ("syscall: {call: dup", "line 1"),
        ("", "It must give experiments"),
        ("- " * 2000, "cannot be read as YAML"),
        ("#" * 70_000, "limit of 64 KiB"),
        ("syscall: {tool: perf}", "Unknown key 'tool'"),
        ("memory_bandwidth: {test: load}", "Unknown key 'test'"),
        ("file_read: {data_dir: tmp}", "Unknown key 'data_dir'"),
        ("file_cache: {limit_s: 0}", "Unknown key 'limit_s'"),
        ("file_read: {changed: size}", "Unknown key 'changed'"),
        ("file_read: {order: /etc/passwd}", "no word"),
        ('file_read: {order: "random\\nset data_dir=/"}', "no word"),
    ],
    ids=lambda text: text[:40],
)
def test_what_a_spec_does_not_allow_is_refused_with_the_cause(read, text, cause):
    with pytest.raises(BadInput) as refusal:
        budgets(read(text), "full")
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    "form",
    [
        b"\xef\xbb\xbffile_read:\r\n  order: random\r\n\r\n  block: 65536\r\n",
        "# mine\nfile_read: [{order: random, block: 64 KiB}]".encode("utf-16"),
        "file_read:\u00a0{order: random, block: 64\u00a0KiB}",
        "File_Read: {series: [{Order: RANDOM, BLOCK: 64k}]}",
        '{"file_read": {"order": ["random"], "block": 65536}}',
    ],
)
def test_a_file_reads_the_same_however_it_was_typed_or_saved(read, series, form):
    clean = "file_read: {order: random, block: 64KiB}"
    assert series(form) == series(clean)
    assert series_digest(read(form)["file_read"]) == series_digest(read(clean)["file_read"])


def test_rounds_at_the_top_hold_for_experiments_without_their_own():
    requests = read_requests({"rounds": 20, "timer": {"rounds": 3}})
    assert requests_for(["timer", "loop"], requests) == {"timer": Request(3), "loop": Request(20)}


@given(st.integers(1, 1000), st.sampled_from(list(PROFILES.values())))
def test_rounds_are_spread_over_the_passes(total, passes):
    parameters = Parameters(experiments=["a"], rounds_per_pass=passes, rounds={"a": total})
    rounds = parameters.rounds_of("a")
    assert (sum(rounds), len(rounds)) == (total, parameters.pass_count("host", "a"))
    assert 0 < min(rounds) >= max(rounds) - 1


def test_with_rounds_every_series_is_in_each_and_the_time_follows(read, tmp_path):
    machine, name = plain_machine(), "memory_latency"
    usual_s = estimate.seconds(name, "quick", machine)
    with series_in_place(read(f"{name}: {{rounds: 100}}"), "quick"):
        fitted = fit_series(name, "quick", machine)
        manifest = empty_bundle(tmp_path, {name: fitted}, "quick", PROFILES["quick"])
        manifest.parameters.rounds = {name: 100}
        passes = experiment_passes(manifest, "alpha")
        assert estimate.seconds(name, "quick", machine) > 4 * usual_s
    assert set(values(fitted, "often", "per_pass")) == {(0, 0)}
    assert [each.settings["rounds"] for each in passes] == [34, 33, 33]


def at_the_limits():
    for spec in specs().values():
        for rule in spec.settable:
            for value in filter(None, [*rule.choices, rule.most and rule.least, rule.most]):
                yield {spec.name: {**rule.when, rule.key: value, "rounds": 1}}


def test_the_binary_takes_every_key_that_a_spec_lets_be_set(binary):
    plans = {}
    for asked in at_the_limits():
        with series_in_place(read_requests(asked), "smoke"):
            (name,) = asked
            plans.setdefault(name, []).extend(fit_series(name, "smoke", plain_machine()))
    text = "".join(plan_text({"experiment": n, "rounds": 0}, each) for n, each in plans.items())
    output = subprocess.check_output([binary, "plan", "-"], input=text, text=True)
    assert output.count('"end"') == len(plans)


_WORDS = st.sampled_from(
    [
        "file_read",
        "call",
        "rounds",
        "series",
        "block",
        "size",
        "args",
        "order",
        "random",
        "from",
        "to",
    ]
)
_DATA = st.recursive(
    _WORDS
    | st.integers()
    | st.sampled_from([1, 7, "8KiB", "1MiB", None])
    | st.text("1k{ .", max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_WORDS, inner, max_size=3),
)


@given(st.sampled_from(["file_read", "call"]), _DATA)
def test_any_data_is_refused_or_reads_back_the_same_from_a_bundle(name, data):
    try:
        requests = read_requests({name: data})
        planned = budgets(requests, "quick")
    except BadInput:
        return
    stored = yaml.safe_load(yaml.safe_dump(msgspec.to_builtins(requests)))
    assert budgets(read_requests(stored), "quick") == planned
