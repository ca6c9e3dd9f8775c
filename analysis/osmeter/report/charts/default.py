"""Figures for an experiment that has no plot.py: one for each metric that has enough rows."""

from collections.abc import Iterator

from osmeter.bundle.rows import SummaryRow
from osmeter.catalog.spec import Spec
from osmeter.report.charts.axis import Axis
from osmeter.report.charts.curves import Curves
from osmeter.report.charts.dots import Dots
from osmeter.report.results import Results
from osmeter.report.wording import SIZE_PARAMS, params_text
from osmeter.units import shown_unit

Chart = Curves | Dots
_FEWEST_ROWS = 3
_MOST_CURVES = 7
_MOST_NAMES = 24
_WIDE_RANGE = 30  # largest over smallest, past which an axis is logarithmic


def grouped(rows: list[SummaryRow], key: str) -> dict[str, list[SummaryRow]]:
    """The rows by their value of one parameter, in the order in which those first appear."""
    groups: dict[str, list[SummaryRow]] = {}
    for row in rows:
        if key in row.params:
            groups.setdefault(str(row.params[key]), []).append(row)
    return groups


def named(rows: list[SummaryRow], key: str) -> dict[str, SummaryRow]:
    """One row for each value of the parameter: a headline row, or else the first."""
    return {
        name: max(group, key=lambda r: r.headline) for name, group in grouped(rows, key).items()
    }


def _is_wide(values: list[float]) -> bool:
    return min(values) > 0 and max(values) > _WIDE_RANGE * min(values)


def _chart(results: Results, name: str, title: str, rows: list[SummaryRow]) -> Chart:
    measure = Axis(title, shown_unit(rows[0]), log=_is_wide([row.value or 0 for row in rows]))
    varying = {key for row in rows for key in row.params if len(grouped(rows, key)) > 1}

    def label(row: SummaryRow, keys: set[str]) -> str:
        params = {key: row.params[key] for key in keys if key in row.params}
        word, *others = [*params.values()] or [0]
        return word if isinstance(word, str) and not others else params_text(params)

    numeric = [k for k in sorted(varying) if all(isinstance(r.params.get(k), int) for r in rows)]
    if key := max(numeric, key=lambda key: len(grouped(rows, key)), default=None):
        series: dict[str, list[SummaryRow]] = {}
        for row in rows:
            series.setdefault(label(row, varying - {key}) or "measured", []).append(row)
        if len(series) <= _MOST_CURVES and len(series) < len(rows):
            wide = _is_wide([float(row.params[key]) for row in rows])
            x = Axis(key.capitalize(), "B" if key in SIZE_PARAMS else "", log=wide)
            curves = Curves(results, name, f"{title} against {key}.", key, x, measure)
            for series_label, group in series.items():
                curves.add(series_label, group)
            return curves
    first = f", for the first {_MOST_NAMES} rows" if len(rows) > _MOST_NAMES else ""
    dots = Dots(results, name, f"{title}{first}.", measure)
    dots.add("measured", {label(row, varying): row for row in rows[:_MOST_NAMES]})
    return dots


def default_plots(spec: Spec, results: Results) -> Iterator[Chart]:
    own = [row for row in results.by_experiment.get(spec.name, []) if row.value is not None]
    for name, metric in spec.metrics.items():
        rows = [row for row in own if (row.metric, row.unit) == (name, metric.unit)]
        if len(rows) >= _FEWEST_ROWS:
            file_name = "-".join(dict.fromkeys(f"{spec.name}.{name}".replace("_", ".").split(".")))
            yield _chart(results, file_name, metric.title, rows)
