"""A history as the JSON of `osmeter history --json`."""

from typing import Any

from osmeter.compare.differences import Difference
from osmeter.history.accepted import row_label
from osmeter.history.gate import Verdict
from osmeter.history.judging import History, HostHistory
from osmeter.history.messages import explain
from osmeter.history.nights import Night, format_time
from osmeter.history.trend import Trend

Json = dict[str, Any]


def _ratio(before: float | None, after: float | None) -> float | None:
    return after / before if before and before > 0 and after is not None else None


def _night(night: Night) -> Json:
    label = night.setup.manifest.label
    return {"bundle": night.bundle, "started": format_time(night.started), "run_label": label}


def _changes(changes: list[Difference]) -> list[Json]:
    return [{"topic": c.topic, "what": c.what, "before": c.a, "after": c.b} for c in changes]


def _place(track: HostHistory) -> Json:
    return {"host": track.configuration.host, "profile": track.configuration.profile}


def _name(track: HostHistory, trend: Trend) -> Json:
    row = trend.row
    name = {"metric": row.metric, "params": row.params, "label": trend.label, "unit": row.unit}
    return name | _place(track)


def _row(track: HostHistory, trend: Trend) -> Json:
    last, baseline, alert = trend.last, trend.baseline, trend.alert
    value = last.row.value if last.row and last.cost is not None else None
    value = alert.value if alert else value
    level = baseline.value if baseline else None
    limit = baseline.worst_value if baseline and trend.scale.can_be_worse else None
    limit_ratio = _ratio(level, limit)
    worse = alert is not None or last.state == "warning"
    return _name(track, trend) | {
        "state": trend.state,
        "ratio": _ratio(level, value),
        "value": value,
        "baseline": level,
        "baseline_nights": baseline.nights if baseline else 0,
        "limit": limit,
        "smallest_change": None if limit_ratio is None else abs(limit_ratio - 1),
        "since": _night((alert.points[0] if alert else last).night) if worse else None,
        "changes": _changes(trend.suspected_causes()) if worse else [],
        "judged": last.is_judged,
        "disturbed": last.disturbance or None,
        "note": explain(trend),
    }


def _configuration(track: HostHistory) -> Json:
    return track.configuration._asdict() | {
        "current": track.current,
        "nights": len(track.nights),
        "first": _night(track.nights[0]),
        "last": _night(track.nights[-1]),
        "accepted": [
            {
                "night": format_time(each.moment),
                "rows": each.rows and sorted(map(row_label, each.rows)),
                "reason": each.reason,
            }
            for each in track.acceptances
        ],
    }


def as_json(history: History, verdict: Verdict) -> Json:
    tracks = history.tracks
    rows = [_row(track, trend) for track in history.current for trend in track.trends]
    return {
        "exit_status": verdict.exit_status,
        "verdict": verdict.headline,
        "unjudged": [problem.text for problem in verdict.problems],
        "alerts": [row for row in rows if row["state"] in ("regression", "drift")],
        "warnings": [row for row in rows if row["state"] == "warning"],
        "rows": rows,
        "change_points": [
            _name(track, trend)
            | _night(point.night)
            | {"before": point.before, "after": point.after, "changes": _changes(point.causes)}
            | {"ratio": _ratio(point.before, point.after)}
            for track in tracks
            for trend in track.trends
            for point in trend.change_points
        ],
        "machine_changes": [
            _place(track) | _night(night) | {"changes": _changes(changes)}
            for track in tracks
            for night, changes in track.machine_changes()
        ],
        "broken_runs": [
            _place(track) | _night(night) | {"reason": night.broken}
            for track in tracks
            for night in track.nights
            if night.broken
        ],
        "configurations": list(map(_configuration, tracks)),
        "left_out": [entry._asdict() for entry in history.left_out],
    }
