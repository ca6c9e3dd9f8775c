"""What the experiments' specs call each row."""

import re
from collections.abc import Mapping

from osmeter.bundle.rows import Keyed, SummaryRow
from osmeter.catalog.spec import Metric, Spec
from osmeter.params import format_params
from osmeter.report.wording import NAMES_SHOWN, count, param_text, params_text, some

_FIELD = re.compile(r"\{(\w+)\}")


class Labels:
    def __init__(self, specs: Mapping[str, Spec]) -> None:
        self._headlines = {
            (row.metric, format_params(row.params)): row.label
            for spec in specs.values()
            for row in spec.headline
        }
        self._metrics: dict[str, list[Metric]] = {}
        for spec in specs.values():
            for name, metric in spec.metrics.items():
                self._metrics.setdefault(name, []).append(metric)

    def headline(self, row: Keyed) -> str:
        """Empty unless it is a headline row."""
        return self._headlines.get(row.key[1:], "")

    def title(self, row: Keyed) -> str:
        """The metric's."""
        return next((metric.title for metric in self._metrics.get(row.metric, [])), row.metric)

    def with_params(self, row: Keyed) -> str:
        return self.title(row) + (f" ({params_text(row.params)})" if row.params else "")

    def worded(self, row: Keyed) -> str:
        """By its metric's own label, if that names each of its params."""
        for metric in self._metrics.get(row.metric, []):
            if metric.label and set(_FIELD.findall(metric.label)) == set(row.params):
                return _FIELD.sub(lambda key: param_text(key[1], row.params[key[1]]), metric.label)
        return ""

    def label(self, row: Keyed) -> str:
        """No two rows of a host have the same."""
        return self.headline(row) or self.worded(row) or self.with_params(row)

    def checked_as(self, row: Keyed, tool: str) -> str:
        """The quantity that the tool compares, unless that is the row's own."""
        known = (metric.checked_as.get(tool) for metric in self._metrics.get(row.metric, []))
        return next(filter(None, known), "")

    def some(self, rows: list[SummaryRow]) -> str:
        """The headline rows by name, and how many more. Many other rows go by their metrics."""
        labels = list(dict.fromkeys(map(self.label, rows)))
        if len(labels) > NAMES_SHOWN and not any(row.headline for row in rows):
            return f"{some(list(dict.fromkeys(map(self.title, rows))))} ({len(labels):,} rows)"
        named = list(dict.fromkeys(self.label(row) for row in rows if row.headline)) or labels
        more = len(labels) - len(named[:NAMES_SHOWN])
        return "; ".join(named[:NAMES_SHOWN]) + (f" and {count(more, 'more row')}" if more else "")
