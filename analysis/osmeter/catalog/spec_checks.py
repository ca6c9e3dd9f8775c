"""What a spec's schema cannot say: that its parts refer to one another rightly."""

import re
from collections.abc import Iterable

from osmeter.bundle.limits import MAX_SERIES
from osmeter.catalog.plan import expand_series, scalar
from osmeter.catalog.spec import CHANGED, PROFILES, WORD, Row, Spec
from osmeter.catalog.tools import tools
from osmeter.errors import BadInput, unknown_choice
from osmeter.params import Param, Params, format_params, includes, row_name

NAME = re.compile(r"[a-z][a-z0-9_]{0,31}")
"""Of an experiment, or of a key."""
_METRIC = re.compile(r"[a-z][a-z0-9_.]{0,63}")
_MOST_ENTRIES = 200


def check_rows(spec: Spec, has_derive: bool) -> None:
    """All that deriving and showing its rows rests on. Raises BadInput."""
    parts = spec.metrics, spec.rows, spec.headline, spec.bounds
    if max(map(len, parts)) > _MOST_ENTRIES:
        raise BadInput(f"It may have {_MOST_ENTRIES} metrics, rows, headlines and bounds at most.")
    for name, metric in spec.metrics.items():
        if not _METRIC.fullmatch(name):
            raise BadInput(f"The metric '{name}' needs a name like my.metric, in lower case.")
        if metric.grid:
            _expect("grid", [metric.grid], spec.metrics)
    _expect("metric in `rows`,", (row.metric for row in spec.rows), spec.metrics)
    _expect("metric in `headline`,", (row.metric for row in spec.headline), spec.metrics)
    _expect("metric in `bounds`,", (bound.metric for bound in spec.bounds), spec.metrics)
    margins = [m.margin for m in spec.metrics.values()] + [h.margin or 1 for h in spec.headline]
    if not all(0 < each <= 10 for each in margins) or min(spec.tolerances.values(), default=0) < 0:
        raise BadInput("A margin or a tolerance is a share, such as 0.1 for 10%.")
    if not spec.rows and not has_derive:
        raise BadInput("It makes no row. Give it `rows`, or put a derive.py beside it.")
    for row in spec.rows:
        _check_row(spec, row)


def _check_row(spec: Spec, row: Row) -> None:
    if not row.evidence:
        raise BadInput(f"The row of {row.metric} has no evidence. Name a counter that proves it.")
    _check_params(row.fixed)
    if check := row.crosscheck:
        _expect("cross-check tool", [check.tool], tools())
        if check.tool not in spec.tolerances:
            raise BadInput(f"The cross-check needs `{check.tool}: 0.2` or so under `tolerances`.")
        if not all(map(NAME.fullmatch, check.figure.split("."))):
            raise BadInput(f"'{check.figure}' cannot be a figure of {check.tool}'s reader.")


def check_series(spec: Spec, has_derive: bool, has_plan: bool) -> None:
    """All that planning it rests on. Raises BadInput."""
    _expect("profile", spec.profiles, PROFILES)
    if missing := [name for name in PROFILES if name not in spec.profiles]:
        raise BadInput(f"It lacks the profile {missing[0]}. It needs {', '.join(PROFILES)}.")
    by_profile = {name: _series_of(spec, name) for name in PROFILES}
    every = [series for each in by_profile.values() for series in each]
    _expect("tool in a series,", (str(s["tool"]) for s in every if "tool" in s), tools())
    keys = {key for series in every for key in series}
    keys |= {rule.key for rule in spec.settable if rule.default is not None}
    for rule in spec.settable:
        _expect("key in `settable`,", [rule.key, *rule.when, *rule.at_most_of], sorted(keys))
        limits = [scalar(each) for each in (rule.least, rule.most or 1, rule.step)]
        if not all(isinstance(n, int) for n in limits) or not limits[-1]:
            raise BadInput(f"`settable` needs numbers or sizes, such as 4KiB, for {rule.key}.")
        if rule.most is None and not rule.choices:
            raise BadInput(f"`settable` needs `most` or `choices` for {rule.key}.")
    if has_plan:  # the series that run are others
        return
    for row in spec.rows:
        conditions = [key for evidence in row.evidence for key in evidence.when]
        _expect("key in `rows`,", [*row.params, *row.when, *conditions], sorted(keys))
        if row.crosscheck and not any(s.get("tool") == row.crosscheck.tool for s in every):
            raise BadInput(f"The cross-check needs a series with `tool: {row.crosscheck.tool}`.")
    if not has_derive:
        _check_row_names(spec, by_profile)


def _series_of(spec: Spec, profile: str) -> list[Params]:
    budget = spec.profiles[profile]
    try:
        series = expand_series(budget.series)
    except (LookupError, ValueError, TypeError, ArithmeticError):
        example = "{from: 4KiB, to: 1MiB, per_doubling: 2}"
        raise BadInput(f"A sweep in {profile} is not of the form {example}.") from None
    if not 0 < budget.seconds < 1e6 or all("tool" in each for each in series):
        raise BadInput(f"The profile {profile} needs a series, and the seconds that it takes.")
    if len(series) > MAX_SERIES:
        raise BadInput(f"The profile {profile} has more than the limit of {MAX_SERIES:,} series.")
    for each in series:
        _check_params(each)
        if not isinstance(each.get("ms", 0), int):
            raise BadInput(f"ms is '{each['ms']}' in {profile}, but must be a whole number.")
    return series


def _check_params(params: Params) -> None:
    for key, value in params.items():
        if not NAME.fullmatch(key) or key == CHANGED:
            raise BadInput(f"'{key}' cannot be a key. Use another, of lower-case letters and _.")
        if not _is_plain(value):
            raise BadInput(
                f"{key} is {value!r}, but must be a word, a whole number or a size such as 4KiB. "
                "Put on, off, yes and no in quotes."
            )


def _is_plain(value: Param) -> bool:
    return (
        bool(WORD.fullmatch(value)) if isinstance(value, str) else type(value) is int and value >= 0
    )


def _check_row_names(spec: Spec, by_profile: dict[str, list[Params]]) -> None:
    made: set[str] = set()
    for profile, series in by_profile.items():
        sources: dict[str, Params] = {}
        for each in (each for each in series if "tool" not in each):
            for row in (row for row in spec.rows if includes(each, row.when)):
                name = row_name(
                    row.metric, {k: each[k] for k in row.params if k in each} | row.fixed
                )
                if name in sources:
                    raise BadInput(
                        f"In {profile}, both {format_params(sources[name])} and "
                        f"{format_params(each)} make the row '{name}'. Add the key that tells them "
                        "apart to the row's `params`."
                    )
                sources[name] = each
        made |= sources.keys()
    _expect("headline row", (row_name(h.metric, h.params) for h in spec.headline), sorted(made))


def _expect(what: str, names: Iterable[str], known: Iterable[str]) -> None:
    choices = list(known)
    for name in names:
        if name not in choices:
            raise unknown_choice(what, name, choices)
