"""What the experiments' specs call each row."""

from collections.abc import Mapping

from osmeter.bundle.rows import Keyed, SummaryRow
from osmeter.catalog.spec import Spec
from osmeter.params import format_params
from osmeter.report.wording import NAMES_SHOWN, count, params_text


class Labels:
    def __init__(self, specs: Mapping[str, Spec]) -> None:
        self._headlines = {
            (row.metric, format_params(row.params)): row.label
            for spec in specs.values()
            for row in spec.headline
        }
        self._titles = {
            name: metric.title
            for spec in reversed([*specs.values()])
            for name, metric in spec.metrics.items()
        }

    def headline(self, row: Keyed) -> str:
        """Empty unless it is a headline row."""
        return self._headlines.get(row.key[1:], "")

    def title(self, row: Keyed) -> str:
        """Without the parameters."""
        return self.headline(row) or self._titles.get(row.metric, row.metric)

    def label(self, row: Keyed) -> str:
        if self.headline(row) or not row.params:
            return self.title(row)
        return f"{self.title(row)} ({params_text(row.params)})"

    def some(self, rows: list[SummaryRow]) -> str:
        """The headline rows by name, or the first rows if there are none, and how many more."""
        labels = list(dict.fromkeys(map(self.label, rows)))
        named = list(dict.fromkeys(self.label(row) for row in rows if row.headline)) or labels
        more = len(labels) - len(named[:NAMES_SHOWN])
        return "; ".join(named[:NAMES_SHOWN]) + (f" and {count(more, 'more row')}" if more else "")
