"""The rows of the table that a kit prints: those that come straight from one series' samples."""

import textwrap

from msgspec.structs import replace

from osmeter.bundle.manifest import Manifest
from osmeter.catalog.discovery import experiment_module, specs
from osmeter.catalog.plan import spec_series
from osmeter.catalog.spec import Headline, Median, Spec
from osmeter.params import includes

_WIDTH = 80


def _declared(spec: Spec, headline: Headline) -> Median | None:
    """A derive.py may make something else of a declared row."""
    for row in [] if experiment_module(spec.name, "derive") else spec.rows:
        of_series = {key: headline.params[key] for key in row.params if key in headline.params}
        is_it = (row.metric, of_series | row.fixed) == (headline.metric, headline.params)
        if is_it and includes(row.when | of_series, row.when):
            return Median(
                metric=row.metric,
                params=headline.params | row.when,
                value=row.value,
                times=row.scale,
            )
    return None


def medians_of(spec: Spec) -> list[Median]:
    """Each with its label, and only those of its params that choose the series."""
    keys = {key for profile in spec.profiles for s in spec_series(spec.name, profile) for key in s}
    rows = []
    for headline in spec.headline:
        if row := _declared(spec, headline):
            rows.append(replace(row, label=headline.label))
        rows += [
            replace(row, label=headline.label, params=headline.params)
            for row in spec.medians
            if not row.label
            and row.metric == headline.metric
            and includes(headline.params, row.params)
        ]
    rows += [row for row in spec.medians if row.label]
    return [replace(row, params={k: v for k, v in row.params.items() if k in keys}) for row in rows]


def unit_of(spec: Spec, row: Median) -> str:
    params = next((h.params for h in spec.headline if h.label == row.label), {})
    return spec.metric(row.metric, params).unit


def footnote(manifest: Manifest) -> str:
    chosen = [specs()[name] for name in manifest.parameters.experiments]
    shown = {row.label for spec in chosen for row in medians_of(spec)}
    others = [h.label for spec in chosen for h in spec.headline if h.label not in shown]
    texts = [
        "A smoke run only shows that everything works. Do not quote its figures."
        * (manifest.profile == "smoke"),
        "No figure here has been checked. The import adds evidence, intervals and every other row"
        + (f", such as: {'; '.join(others)}." if others else "."),
    ]
    return "\n".join(textwrap.fill(text, _WIDTH) for text in texts if text)
