"""Every operation that lmbench has too: the ratio of the figures, and of the time taken."""

import math
import os
import statistics
from collections.abc import Iterator, Sequence
from dataclasses import replace

from osmeter.catalog.discovery import specs
from osmeter.catalog.spec import OFTEN, PROFILES
from osmeter.derive.stats.interval import FEWEST_ROUNDS
from osmeter.derive.stats.signed_rank import centre
from osmeter.units import Unit, format_quantity
from tools.peers.lmbench_commands import COMMANDS, FILE, FILE_BYTES, Command, Figure
from tools.peers.our_side import OurSide
from tools.peers.outcome import Outcome, Target, Unmeasurable, from_logs, median_of
from tools.peers.programs import Finished, OutOfTime, run
from tools.peers.workspace import Workspace, say

_ALIKE, _A_TENTH = Target("within", 1.15), Target("at most", 0.1)
# lmbench's interval in microseconds, where it has no longer one built in, and its repetitions.
_SHORTENED = {"brief": (20_000, 5), "long": (20_000, 1), "sweep": (5000, 1)}
_ROUNDS_PER_TURN = 3
_LIMIT_S = 240
_BLOCK_BYTES = 8192

# lmbench's servers listen on every address, at fixed ports, and outlive their command. Its exec
# runs /tmp/hello. So those commands get namespaces of their own, which end with them.
_UNSHARE = "unshare", "--map-root-user"
_NETWORK = *_UNSHARE, "--net", "--pid", "--kill-child", "sh", "-ec"
_SERVER = """ip link set lo up; taskset --cpu-list "$0" "$1" -s
until [ "$(ss -Hlntu)" ]; do sleep 0.01; done; "$@"; exit"""
_HELLO = 'cd "${1%/*}"; shift; mount -t tmpfs tmpfs /tmp; cp hello /tmp; exec ./lat_proc "$@"'


def _write_file(workspace: Workspace) -> None:
    """In the blocks of lmbench's own lmdd. One large write would be cached in huge pages."""
    with (workspace.scratch / FILE).open("wb", buffering=0) as file:
        for _ in range(FILE_BYTES // _BLOCK_BYTES):
            file.write(os.urandom(_BLOCK_BYTES))
        os.fsync(file.fileno())


def run_lmbench(
    workspace: Workspace, command: Command, calibration: Sequence[str] = ()
) -> Finished:
    """As people run it if it is given its calibration, and otherwise shortened."""
    name, *arguments = command.line.split()
    enough_us, repetitions = _SHORTENED[command.pace]
    variables = calibration or (f"ENOUGH={enough_us}", "TIMING_O=0", "LOOP_O=0")
    options = [] if calibration else ["-N", repetitions, *["-W", 200_000] * (name == "bw_tcp")]
    wrapper = {
        "": (),
        "network": (*_NETWORK, 'ip link set lo up; "$@"; exit', "sh"),
        "server": (*_NETWORK, _SERVER, *workspace.cpu(1)),
        "hello": (*_UNSHARE, "--mount", "sh", "-ec", _HELLO, "sh"),
    }[command.needs]
    if not (workspace.scratch / FILE).exists():
        _write_file(workspace)
    words = "env", *variables, *wrapper, workspace.lmbench_program(name), *options, *arguments
    return run(*words, cpus=workspace.cpu(0), limit_s=_LIMIT_S, cwd=workspace.scratch)


def _our_figures(ours: OurSide, figure: Figure) -> tuple[list[float], Unit]:
    """One for each turn."""
    rows = [(term.times, *ours.row(term.metric, term.params)) for term in figure.ours]
    terms = ([times * statistics.median(turn) for turn in turns] for times, _, turns in rows)
    sums = [sum(parts) for parts in zip(*terms, strict=True)]
    if min(sums) <= 0:
        raise Unmeasurable("some of our turns gave no figure above zero")
    return sums, rows[0][1].unit


def quick_seconds(ours: OurSide, round_s: float) -> float:
    """What `quick` spends on these series: their rounds, and their share of the visits."""
    passes = PROFILES["quick"]
    rounds = max(sum(min(n, int(s.get("per_pass", n))) for n in passes) for s in ours.series)
    own, every = (sum(OFTEN in s for s in series) for series in (ours.series, ours.planned))
    visits_s = specs()[ours.experiment].profiles["quick"].visit_seconds
    return rounds * round_s + visits_s * own / max(1, every)


def ratio(ours: list[float], theirs: list[float], unit: Unit, blank: Outcome) -> Outcome:
    """Turn against turn. One run of lmbench's has no interval, so its ratio has none."""
    if len(theirs) == len(ours):
        figure = from_logs(centre([math.log(a / b) for a, b in zip(ours, theirs, strict=True)]))
    else:
        figure = median_of([statistics.median(ours) / theirs[0]])
    our_text, their_text = (format_quantity(statistics.median(s), unit) for s in (ours, theirs))
    return replace(blank, figure=figure, ours=our_text, theirs=their_text)


def _by_turns(workspace: Workspace, command: Command) -> Iterator[Outcome]:
    ours = OurSide(workspace, command.experiment, command.series)
    turns = range(1, (FEWEST_ROUNDS if command.pace == "sweep" else workspace.turns) + 1)
    rounds = 1 if command.pace == "sweep" else _ROUNDS_PER_TURN
    runs, rounds_s = [], []
    for turn in turns:  # each side goes first in half of them
        due = command.pace != "sweep" or turn == len(turns) // 2
        runs += [run_lmbench(workspace, command)] if due and not turn % 2 else []
        rounds_s.append(ours.run_turn(turn, rounds) / rounds)
        runs += [run_lmbench(workspace, command)] if due and turn % 2 else []
    our_s = quick_seconds(ours, statistics.median(rounds_s))
    their_s = statistics.median(each.elapsed_s for each in runs)
    times = f"{our_s:.2g} s against {their_s:.2g} s shortened: {our_s / their_s:.2g} ×"
    for figure in command.figures:
        blank = Outcome(figure.title, _ALIKE, note=f"{command.line}; {times}")
        try:
            values, unit = _our_figures(ours, figure)
            yield ratio(values, [figure.read(each.output) for each in runs], unit, blank)
        except Unmeasurable as reason:
            yield Outcome(figure.title, _ALIKE, note=str(reason))


def figures(workspace: Workspace) -> Iterator[Outcome]:
    """lmbench is shortened, so that the two can take turns."""
    workspace.lmbench_program("lat_syscall")
    for command in COMMANDS:
        say(command.line)
        try:
            yield from _by_turns(workspace, command)
        except Unmeasurable as reason:
            yield from (Outcome(f.title, _ALIKE, note=str(reason)) for f in command.figures)


def _calibrated(workspace: Workspace) -> tuple[list[str], float]:
    """Once for all commands, as lmbench's `make results` does it. Also gives its seconds."""
    variables: list[str] = []
    seconds = 0.0
    for name in ("enough", "timing_o", "loop_o"):
        program = workspace.lmbench_program(name)
        done = run("env", *variables, program, cpus=workspace.cpu(0), limit_s=_LIMIT_S)
        variables.append(f"{name.upper()}={done.output.strip()}")
        seconds += done.elapsed_s
    return variables, seconds


def _timed(title: str, our_s: float, their_s: float, note: str) -> Outcome:
    figure = median_of([our_s / their_s])
    return Outcome(title, _A_TENTH, figure, f"{our_s:.1f} s", f"{their_s:.1f} s", note)


def times(workspace: Workspace) -> Iterator[Outcome]:
    """lmbench as people run it, once: its own calibration, and its eleven repetitions."""
    variables, all_their_s = _calibrated(workspace)
    say(calibration := f"calibration took {all_their_s:.0f} s: {' '.join(variables)}")
    all_our_s = 0.0
    for command in COMMANDS:
        say(command.line)
        title, ours = (
            f"Time: {command.line}",
            OurSide(workspace, command.experiment, command.series),
        )
        try:
            our_s = quick_seconds(ours, ours.run_turn(1, _ROUNDS_PER_TURN) / _ROUNDS_PER_TURN)
            done = run_lmbench(workspace, command, variables)
            command.figures[0].read(done.output)  # a run that gave up is no quick one
            their_s, note = done.elapsed_s, ""
        except OutOfTime:
            their_s, note = _LIMIT_S, "lmbench was stopped unfinished"
        except Unmeasurable as reason:
            yield Outcome(title, _A_TENTH, note=str(reason))
            continue
        all_our_s, all_their_s = all_our_s + our_s, all_their_s + their_s
        yield _timed(title, our_s, their_s, note)
    yield _timed("Time: all of those", all_our_s, all_their_s, calibration)
