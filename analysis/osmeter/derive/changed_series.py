"""Names the rows of series that `--series` changed, so that none passes for a usual row."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from osmeter.catalog.spec import CHANGED
from osmeter.derive.figure import Figure
from osmeter.derive.measured import Measured, Series
from osmeter.params import Params, format_params, row_name

Derive = Callable[[Measured], Iterable[Figure]]


def figures_of(measured: Measured, derive: Derive) -> list[Figure]:
    """A changed key that the experiment's rows do not have is added to them.

    Series that differ in such a key are derived apart, each with its own cross-checks.
    """
    if not measured.series_digest:
        return list(derive(measured))
    unnamed = {key for series in measured.ours() for key in _unnamed(series, measured, derive)}
    parts: dict[str, tuple[Params, list[Series]]] = {}
    for series in measured.series:
        added = series.pick(*(key for key in _changed_keys(series) if key in unnamed))
        parts.setdefault(format_params(added), (added, []))[1].append(series)
    figures: dict[str, Figure] = {}
    for added, own in parts.values():
        part = replace(measured, series=own)
        for figure in list(derive(part)) if part.ours() else []:
            if measured.spec.metrics[figure.metric].of_several_series:
                figure.params = figure.params | {"series": measured.series_digest}
            figure.params = added | figure.params
            # Two may be alike on one host, as 2 threads and all of them are.
            figures.setdefault(row_name(figure.metric, figure.params), figure)
    return list(figures.values())


def _changed_keys(series: Series) -> list[str]:
    return str(series.params[CHANGED]).split(",") if CHANGED in series.params else []


def _unnamed(series: Series, measured: Measured, derive: Derive) -> list[str]:
    if not (keys := _changed_keys(series)):
        return []
    figures = derive(replace(measured, series=[Series(series.params)]))
    own = [each for each in figures if not measured.spec.metrics[each.metric].of_several_series]
    return [key for key in keys if any(key not in figure.params for figure in own)]
