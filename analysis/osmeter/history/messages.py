"""A history's findings in words."""

from datetime import timedelta

from osmeter.compare.differences import Difference
from osmeter.history.judging import HostHistory
from osmeter.history.nights import Night
from osmeter.history.tracker import LASTING_NIGHTS, Alert
from osmeter.history.trend import Trend
from osmeter.report.document import Tone
from osmeter.report.wording import count, labelled, rough, sentence, some
from osmeter.units import format_size, scale_for, shown_unit

TONES: dict[str, Tone] = {
    **dict.fromkeys(("regression", "drift", "broken"), "bad"),
    **dict.fromkeys(("missing", "invalid", "warning"), "warning"),
    **dict.fromkeys(("ok", "improved"), "good"),
    **dict.fromkeys(("changed", "accepted"), "plain"),
    **dict.fromkeys(("learning", "skipped"), "muted"),
}
_SAME_NIGHT = timedelta(hours=6)


def when(night: Night, zone: str = "") -> str:
    return labelled(night.started.strftime("%Y-%m-%d %H:%M") + zone, night.setup.manifest.label)


def track_title(track: HostHistory) -> str:
    host, profile, server, limit_bytes, tuned = track.configuration
    parts = [f"{host} with {server}" if server else host, profile, "tuned" if tuned else ""]
    parts.append(f"cache limit {format_size(limit_bytes)}" if limit_bytes else "")
    return ", ".join(filter(None, parts))


def change_text(trend: Trend, before: float, after: float) -> str:
    """`+21%`; or `+0.3 ns` for a figure near zero."""
    sign = "+" if after >= before else "−"
    if trend.scale.is_near_zero(before):
        factor, symbol = scale_for(0, shown_unit(trend.row))
        return f"{sign}{abs(after - before) / factor:.2f} {symbol}"
    percent = abs(after - before) / abs(before)
    return f"{sign}{percent:,.0%}" if percent >= 0.005 else "0%"


def move_text(trend: Trend, before: float, after: float) -> str:
    unit = shown_unit(trend.row)
    return f"{rough(before, unit)} to {rough(after, unit)} ({change_text(trend, before, after)})"


def smallest_text(trend: Trend) -> str:
    """The smallest change that would be a warning."""
    if trend.baseline is None or not trend.scale.can_be_worse:
        return ""
    return change_text(trend, trend.baseline.value, trend.baseline.worst_value)


def changes_text(changes: list[Difference]) -> str:
    return some(list(map(str, changes)))


def _causes(trend: Trend, span: str) -> str:
    if causes := trend.suspected_causes():
        return f"What changed {span}: {changes_text(causes)}."
    return f"No recorded change {span} could explain it."


def _alert_text(trend: Trend, alert: Alert) -> str:
    move, first = move_text(trend, alert.baseline.value, alert.value), alert.points[0].night
    if alert.kind == "drift":
        fixed = f"the {alert.baseline.nights} nights up to {when(alert.before)}"
        return f"{move}, against {fixed}. {_causes(trend, 'since then')}"
    text = f"{move} on {count(len(alert.points), 'night')} from {when(first)}."
    if alert.points[-1].night.started - first.started < _SAME_NIGHT:
        text += " These runs are less than six hours apart, so they may share one cause of noise."
    return f"{text} {_causes(trend, 'that night')}"


def _doubt(trend: Trend) -> str:
    if any(point.explained_by_disturbance for point in trend.points[-2:]):
        return f"which a disturbance could explain; {LASTING_NIGHTS} such nights are an alert"
    return "on one night; the next decides"


def explain(trend: Trend) -> str:
    """Why the row is in its state. Empty when all is well."""
    last = trend.last
    if trend.alert:
        unjudged = last.reason and f"The last night was not judged: {sentence(last.reason)}"
        parts = _alert_text(trend, trend.alert), trend.held_because, unjudged
        return " ".join(filter(None, parts))
    value = last.row.value if last.row else None
    if last.state not in ("warning", "improved", "changed") or not last.baseline or value is None:
        return last.reason and sentence(last.reason)
    move = move_text(trend, last.baseline.value, value)
    if last.state == "warning":
        return f"{move}, {_doubt(trend)}. {_causes(trend, 'that night')}"
    return f"{move}. It becomes the baseline if it lasts."
