"""Makes whole series of what `--series` asks for, and puts them in place of a profile's.

Each is a series of the spec with some values changed, within what its `settable` allows. So a
request, which may come from anyone's bundle, can name no path, program or setting of a plan.
"""

import hashlib
import itertools
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager

from msgspec.structs import replace

from osmeter.bundle.manifest import Parameters, Request
from osmeter.bundle.rows import Keyed
from osmeter.catalog.discovery import spec_of, specs, specs_replaced
from osmeter.catalog.estimate import SOLID_BYTES_PER_S, file_bytes
from osmeter.catalog.plan import scalar, spec_series
from osmeter.catalog.series_file import MOST_SERIES, too_many_series
from osmeter.catalog.spec import CHANGED, OFTEN, PROFILES, Budget, Settable, Spec
from osmeter.errors import BadInput, unknown_choice
from osmeter.params import Param, Params, format_params, includes
from osmeter.units import format_duration, format_size

_MS = Settable(key="ms", least=1, most=10_000)
_SCHEDULE = (_MS.key, OFTEN, "per_pass", "visits", "pairs", "limit_s", CHANGED)
# Within these, the plans and raw files stay inside the limits of the binary and of a bundle.
_MOST_SERIES_IN_ALL, _MOST_SAMPLES = 2000, 50_000
_LONGEST_S = 6 * 3600
_START_MS = 10  # what a series takes besides its `ms`
_FILL_BYTES_PER_S = 1e9
_NO_VISIT_S = 0.01  # not 0: the binary prepares a disk and a core only in a plan that has visits


def series_in_place(requests: Mapping[str, Request], profile: str) -> AbstractContextManager[None]:
    """Meanwhile the catalog has them as that profile's own."""
    return specs_replaced(
        replace(specs()[name], profiles=specs()[name].profiles | {profile: budget})
        for name, budget in budgets(requests, profile).items()
    )


def budgets(requests: Mapping[str, Request], profile: str) -> dict[str, Budget]:
    """Raises BadInput for whatever a spec does not allow, and for too much."""
    found = {}
    for name, request in requests.items():
        try:
            found[name] = _budget(specs()[name], request, profile)
        except BadInput as error:
            raise BadInput(f"The series of {name} cannot be run. {error}") from None
    if sum(len(budget.series) for budget in found.values()) > _MOST_SERIES_IN_ALL:
        raise BadInput(f"A run may be given {_MOST_SERIES_IN_ALL:,} series at most. Ask for fewer.")
    if (seconds := sum(budget.seconds for budget in found.values())) > _LONGEST_S:
        raise BadInput(
            f"The series would take about {format_duration(seconds)}, and the limit is "
            f"{_LONGEST_S // 3600} h. Ask for fewer series or rounds, less ms, or smaller sizes."
        )
    return found


def is_asked_for(row: Keyed, parameters: Parameters) -> bool:
    """Whether it comes from a user's series."""
    spec = spec_of(row.metric, row.params) if parameters.requested else None
    return spec is not None and parameters.has_own_series(spec.name)


def series_digest(request: Request) -> str:
    """The same for requests that ask for the same. Empty if it only sets times and rounds."""
    asked = {_identity(given, ()) for given in combinations(request)}
    if asked <= {""}:
        return ""
    return "s" + hashlib.sha256("\n".join(sorted(asked)).lower().encode()).hexdigest()[:8]


def combinations(request: Request) -> Iterator[Params]:
    every = (
        dict(zip(group, values, strict=True))
        for group in request.series
        for values in itertools.product(*group.values())
    )
    return itertools.islice(every, MOST_SERIES)  # a bundle's has not been counted


def _budget(spec: Spec, request: Request, profile: str) -> Budget:
    usual = spec_series(spec.name, profile)
    series = _Completion(spec, profile).of(request) if request.series else usual
    rounds = request.rounds or sum(PROFILES[profile])
    if len(series) * rounds > _MOST_SAMPLES:
        raise BadInput(
            f"{len(series)} series in {rounds} rounds are more than the limit of "
            f"{_MOST_SAMPLES:,} samples. Ask for fewer of either."
        )
    budget = spec.profiles[profile]
    usual_ms = _round_ms(usual) * (budget.rounds or sum(PROFILES[profile]))
    seconds = _round_ms(series) * rounds * max(budget.seconds / usual_ms, 1e-3)
    if "data_dir" in spec.needs or "nfs" in spec.needs:
        seconds += max(0, file_bytes(series) - file_bytes(usual)) / SOLID_BYTES_PER_S
    else:
        seconds += max(0, sum(sizes_in(series)) - sum(sizes_in(usual))) * rounds / _FILL_BYTES_PER_S
    visit_s = min(budget.visit_seconds, _NO_VISIT_S) if request.rounds else budget.visit_seconds
    return replace(
        budget,
        seconds=seconds,
        visit_seconds=visit_s,
        rounds=request.rounds or budget.rounds,
        series=[*series],
    )


def _round_ms(series: list[Params]) -> int:
    return sum(int(each.get(_MS.key, 0)) + _START_MS for each in series)


def sizes_in(series: Iterable[Params]) -> list[int]:
    """Of their buffers or files."""
    values = (each.get(key) for each in series for key in ("size", "resident"))
    return [value for value in values if isinstance(value, int)]


def _identity(series: Params, hints: tuple[str, ...]) -> str:
    """Without the keys that only say when, or for how long."""
    return format_params({k: v for k, v in series.items() if k not in _SCHEDULE + hints})


class _Completion:
    """Fills in the keys that a request leaves out, from the nearest of the spec's series."""

    def __init__(self, spec: Spec, profile: str) -> None:
        self._spec, self._profile = spec, profile
        order = dict.fromkeys([profile, "quick", "full", "smoke"])
        self._bases = {each: spec_series(spec.name, each) for each in order}
        self._ours = [s for each in self._bases.values() for s in each if "tool" not in s]
        self._rules = spec.settable + [_MS] * any(_MS.key in each for each in self._ours)
        self._defaults = {r.key: scalar(r.default) for r in self._rules if r.default is not None}
        self._hints = tuple(key for rule in self._rules for key in rule.replaces)
        self._listed: dict[str, dict[Param, None]] = {rule.key: {} for rule in self._rules}
        for key, value in (pair for series in self._ours for pair in series.items()):
            if key not in _SCHEDULE + self._hints:
                self._listed.setdefault(key, {})[value] = None

    def of(self, request: Request) -> list[Params]:
        found: dict[str, Params] = {}
        for asked in combinations(request):
            given = {key: self._checked(key, value) for key, value in asked.items()}
            for series in self._completed(given):
                kept = found.setdefault(_identity(series, self._hints), series)
                if _MS.key in given and "tool" not in kept and kept[_MS.key] != given[_MS.key]:
                    name = _identity(kept, self._hints)
                    raise BadInput(f"{name} is asked for twice, with different ms. Keep one.")
            if len(found) > MOST_SERIES:
                raise too_many_series()
        if self._spec.one_series and len(found) > 1:
            raise BadInput(f"It takes one series, and that makes {len(found)}. Run them apart.")
        return list(found.values())

    def _checked(self, key: str, value: Param) -> Param:
        """As the spec spells it."""
        if key not in self._listed:
            raise unknown_choice("key", key, sorted(self._listed))
        rules = [rule for rule in self._rules if rule.key == key]
        listed = [*self._listed[key], *(scalar(c) for rule in rules for c in rule.choices)]
        for known in listed:
            if str(known).lower() == str(value).lower():
                return known
        if any(_admits(rule, value) for rule in rules):
            return value
        if ranges := [_describe(rule) for rule in rules if rule.most is not None]:
            raise BadInput(f"{key} is {_shown(value)}, but must be {'; or '.join(ranges)}.")
        error = unknown_choice(key, str(value), dict.fromkeys(map(str, listed)))
        if isinstance(value, int) and self._spec.suite == "user":
            raise BadInput(f"{error} To allow others, add {key} to `settable` in its spec.yml.")
        raise error

    def _completed(self, given: Params) -> list[Params]:
        """From the first profile that has a series to start from, with that one's cross-checks."""
        for profile, bases in self._bases.items():
            nearest: dict[str, tuple[float, list[Params]]] = {}
            for base in bases:
                if series := self._changed(base, given, profile != self._profile):
                    words = {k: v for k, v in base.items() if isinstance(v, str) and k not in given}
                    name, distance = format_params(words), _distance(base, given)
                    if name not in nearest or distance < nearest[name][0]:
                        nearest[name] = distance, []
                    if distance == nearest[name][0]:
                        nearest[name][1].append(series)
            found = [series for _, alike in nearest.values() for series in alike]
            if any("tool" not in series for series in found):
                return found
        asked = ", ".join(f"{key}={_shown(value)}" for key, value in given.items())
        limits = [
            f" {rule.key} may be {_describe(rule)}."
            for rule in self._rules
            if (rule.when or rule.at_most_of) and given.keys() & {rule.key, *rule.at_most_of}
        ]
        raise BadInput(f"It has no series with {asked}. Change or drop one.{''.join(limits)}")

    def _changed(self, base: Params, given: Params, is_borrowed: bool) -> Params | None:
        """None if the values do not go with that series."""
        is_tool, known = "tool" in base, self._defaults | base
        if not is_tool and given.keys() - known.keys():
            return None
        values = {key: value for key, value in given.items() if key in known}
        series, changed = base | values, set()
        for key, value in values.items():
            rules = [r for r in self._rules if r.key == key and includes(series, r.when)]
            # A tool is started for one of the spec's words, and would not follow another.
            is_free = any(_admits(r, value) for r in rules) and not (
                is_tool and value in _words(rules)
            )
            if value != known[key] and not is_free:
                return None
            # Even the usual value is a change, once plan.py no longer fits it to the host.
            hints = [series.pop(hint) for rule in rules for hint in rule.replaces if hint in series]
            if hints or is_borrowed or value != known[key]:
                changed.add(key)
        if not all(_still_holds(rule, base, series) for rule in self._rules):
            return None
        series = {k: v for k, v in series.items() if k in base or v != self._defaults[k]}
        if not is_tool:
            series.pop("per_pass", None)
        marks = ",".join(sorted((changed & series.keys()) - {_MS.key}))
        return series | {CHANGED: marks} if marks else series


def _words(rules: list[Settable]) -> list[str]:
    return [word for rule in rules for word in rule.choices if isinstance(word, str)]


def _admits(rule: Settable, value: Param) -> bool:
    if value in map(scalar, rule.choices):
        return True
    least, most, step = (int(scalar(each or 0)) for each in (rule.least, rule.most, rule.step))
    return isinstance(value, int) and least <= value <= most and not value % step


def _still_holds(rule: Settable, base: Params, series: Params) -> bool:
    """A change of one key may leave another out of place."""
    value = series.get(rule.key)
    if value is not None and includes(base, rule.when) and not includes(series, rule.when):
        return False
    wholes = ((series.get(key), share) for key, share in rule.at_most_of.items())
    return not isinstance(value, int) or all(
        value <= whole * share for whole, share in wholes if isinstance(whole, int)
    )


def _distance(base: Params, given: Params) -> float:
    """In doublings. Another word is farther than any number."""
    pairs = ((base[key], value) for key, value in given.items() if key in base and key != _MS.key)
    return sum(
        abs(math.log2((a + 1) / (b + 1))) if isinstance(a, int) and isinstance(b, int) else 100
        for a, b in pairs
        if a != b
    )


def _shown(value: Param) -> str:
    return (
        format_size(value)
        if isinstance(value, int) and value >> 12 and not value % 1024
        else str(value)
    )


def _describe(rule: Settable) -> str:
    text = " or ".join(map(str, rule.choices))
    if rule.most is not None:
        text = f"from {rule.least} to {rule.most}" + f", or {text}" * bool(text)
        text += f", in steps of {rule.step}" * (rule.step != 1)
    text += "".join(f", at most {share:g} of {key}" for key, share in rule.at_most_of.items())
    return text + f" with {format_params(rule.when)}" * bool(rule.when)
