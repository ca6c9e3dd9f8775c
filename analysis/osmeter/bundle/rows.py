"""The rows of summary.csv, rounds.csv and checks.csv. Fields are the columns, in order."""

from typing import Literal

from msgspec import Struct, field, structs

from osmeter.params import Params, format_params
from osmeter.units import Unit

Status = Literal["ok", "suspect", "skipped", "failed"]
Verdict = Literal["pass", "fail", "inconclusive", "skipped"]
RowKey = tuple[str, str, str]

# A summary row's note holds this when the audit saw the machine busy with something else.
DISTURBED = "disturbed: "
# A check whose `against` begins so is a physical limit. Keeping within it confirms nothing.
BOUND = "bound."

# Far beyond any figure, and such that products and ratios of figures stay finite.
SMALLEST_NUMBER, LARGEST_NUMBER = 1e-60, 1e60


class Keyed(Struct):
    host: str
    metric: str
    params: Params

    @property
    def key(self) -> RowKey:
        return self.host, self.metric, format_params(self.params)


class SummaryRow(Keyed, kw_only=True):
    unit: Unit
    value: float | None = None
    low: float | None = None
    high: float | None = None
    mean: float | None = None
    sd: float | None = None
    rounds: int = 0
    cycles: float | None = None
    headline: bool = False
    status: Status = "ok"
    note: str = ""


class RoundRow(Keyed, kw_only=True):
    pass_number: int = field(name="pass")
    round_number: int = field(name="round")
    value: float


class CheckRow(Keyed, kw_only=True):
    kind: Literal["evidence", "crosscheck"]
    against: str
    ours: float | None = None
    theirs: float | None = None
    ratio: float | None = None  # ours over theirs
    tolerance: float | None = None
    verdict: Verdict
    note: str = ""


def check_numbers(row: Keyed) -> None:
    for value in structs.astuple(row):
        is_number = isinstance(value, float | int)
        if is_number and value and not SMALLEST_NUMBER <= abs(value) <= LARGEST_NUMBER:
            raise ValueError("a number is not finite, or is beyond any real figure")
