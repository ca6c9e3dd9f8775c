"""Predictions: a base hardware cost plus a software overhead, each with its formula in words.

An experiment's predict.py has `predict(metric, params, known) -> Prediction | None`. `known` holds
no row of that experiment, so no prediction can lean on the figure that it predicts.
"""

from dataclasses import dataclass
from typing import NamedTuple

from osmeter.bundle.rows import SummaryRow
from osmeter.params import Param, format_params
from osmeter.report.document import Spans
from osmeter.report.notes.model import Stated, UserPrediction
from osmeter.report.results import Results, Unknown
from osmeter.report.wording import quote, rough, rough_number
from osmeter.units import shown_unit


@dataclass(frozen=True)
class Term:
    """A value, in its row's unit, and how it was reached. Arithmetic keeps the two in step."""

    value: float
    formula: str
    is_sum: bool = False

    def __add__(self, other: "Term") -> "Term":
        return Term(self.value + other.value, f"{self.formula} + {other.formula}", is_sum=True)

    def __rmul__(self, times: float) -> "Term":
        return Term(times * self.value, f"{times:g} × {self._factor}") if times != 1 else self

    def __truediv__(self, parts: float) -> "Term":
        return Term(self.value / parts, f"{self._factor} ÷ {parts:,g}") if parts != 1 else self

    @property
    def _factor(self) -> str:
        return f"[{self.formula}]" if self.is_sum else self.formula


NONE = Term(0, "none")


@dataclass(frozen=True)
class Prediction:
    """For a rate or a size, the hardware sets the limit and the overhead is what is lost of it."""

    hardware: Term
    software: Term = NONE

    @property
    def value(self) -> float:
        return self.hardware.value + self.software.value


@dataclass(frozen=True)
class Known:
    """What a formula may use: the machines, the user's hardware figures, other experiments."""

    results: Results

    def measured(self, metric: str, **params: Param | None) -> Term:
        row = self.results.row(metric, **params)
        label = self.results.labels.label(row)
        if row.status != "ok" or row.value is None or row.value <= 0:
            raise Unknown(f"it depends on “{label}”, which is suspect")
        return Term(row.value, f"“{label}” as measured ({quote(row)})")

    def cycles(self, count: float, what: str) -> Term:
        if not self.results.core_hz:
            raise Unknown("the core clock was not measured")
        noun = "cycle" if count == 1 else "cycles"
        return Term(count / self.results.core_hz * 1e9, f"{rough_number(count)} {noun} {what}")


def assumed(value: float, unit: str, what: str) -> Term:
    return Term(value, f"{rough(value, unit)} {what}")


def stated(figure: Stated, what: str) -> Term:
    return Term(figure.value, f"{figure.text} {what} (from the notes)")


def time_to_move(size_bytes: float, rate: Term) -> Term:
    return Term(size_bytes / rate.value * 1e9, f"{rough(size_bytes, 'B')} at {rate.formula}")


class Predicted(NamedTuple):
    """A row's prediction as it is shown. With no total, `basis` says why."""

    hardware: float | None = None
    software: float | None = None
    total: float | None = None
    basis: str = ""
    own: bool = False
    reason: Spans = ()  # the user's

    def digits(self, unit: str) -> int:
        """A time made of round guesses is good for two. The others may be ratings: 125 MB/s."""
        return 2 if unit == "ns" and not self.own else 3

    def text(self, part: float | None, unit: str) -> str:
        return "" if part is None else rough(part, unit, self.digits(unit)) if part else "0"


def predicted(results: Results, row: SummaryRow) -> Predicted:
    """The user's prediction for the row if there is one, and otherwise the default."""
    own = results.notes.predictions.get((row.metric, format_params(row.params)))
    experiment = results.experiment_of(row)
    try:
        if own:
            return _own(results, own)
        # A skipped row, as with no server, has nothing to predict.
        if row.status == "skipped" or experiment not in results.formulas:
            return Predicted()
        known = Known(results.without(experiment))
        default = results.formulas[experiment](row.metric, row.params, known)
    except Unknown as missing:
        return Predicted(basis=f"No prediction: {missing}.")
    if default is None:
        return Predicted()
    guess = Predicted(default.hardware.value, default.software.value, default.value)
    terms = {"Hardware": default.hardware, "Software": default.software}
    parts = [
        f"{name}, {guess.text(term.value, shown_unit(row))}: {term.formula}."
        if NONE not in terms.values()
        else f"All {name.lower()}: {term.formula}."
        for name, term in terms.items()
        if term != NONE
    ]
    return guess._replace(basis=" ".join(parts))


def _own(results: Results, own: UserPrediction) -> Predicted:
    def value(figure: Stated | None) -> float | None:
        if figure and figure.in_ticks:
            if not results.counter_hz:
                raise Unknown("it is in ticks, and the counter's rate was not measured")
            return figure.value / results.counter_hz * 1e9
        if figure and figure.in_cycles:
            return Known(results).cycles(figure.value, "").value
        return figure.value if figure else None

    hardware, software, total = value(own.hardware), value(own.software), value(own.total)
    total = (hardware or 0) + (software or 0) if total is None else total
    guess = Predicted(hardware, software, total, own=True, reason=own.reason)
    parts = {"Hardware": own.hardware, "Software": own.software}
    return guess._replace(basis="".join(f"{k}: {v.text}. " for k, v in parts.items() if v))
