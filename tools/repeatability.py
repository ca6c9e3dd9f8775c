"""How well runs of one machine agree: `python -m tools.repeatability BUNDLE...`.

The bundles are paired in the order given: the first with the second, the third with the fourth.
Exits 1 if the share of headline rows that differ, or that are reproduced, misses its target.
"""

import argparse
import math
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from osmeter.bundle.opening import Bundle, open_bundle
from osmeter.bundle.rows import RowKey, SummaryRow
from osmeter.catalog.spec import OFTEN
from osmeter.compare.comparison import compare
from osmeter.compare.row_tables import ratio_text
from osmeter.compare.rows import RowComparison
from osmeter.compare.sides import load_side, name_of
from osmeter.derive.raw import Load, read_raw_file
from osmeter.errors import BadInput, OsmeterError, printable

MOST_DIFFERING = 0.02
FEWEST_REPRODUCED = 0.60
_SHARES = ("differs", "reproduced", "inconclusive", "not comparable", "ratio only")


def measured_headline_rows(bundles: list[Path]) -> list[RowComparison]:
    """Those with a figure in both runs of a pair. A suspect row counts, as not reproduced."""
    if len(bundles) % 2:
        raise BadInput(f"Bundles are taken in pairs, and {len(bundles)} is an odd number.")
    sides = [load_side(path) for path in bundles]
    for side in sides:
        if side.damage or side.setup is None:
            raise BadInput(f"{side.name} is not an intact bundle. {side.damage}")
    rows = (row for a, b in zip(sides[::2], sides[1::2], strict=True) for row in compare(a, b).rows)
    measured = [row for row in rows if row.headline and None not in (row.a, row.b)]
    if not measured:
        raise BadInput("No headline row was measured in both runs of any pair.")
    return measured


def meets_targets(rows: list[RowComparison]) -> bool:
    counts = Counter(row.verdict for row in rows)
    return (
        counts["differs"] / len(rows) <= MOST_DIFFERING
        and counts["reproduced"] / len(rows) >= FEWEST_REPRODUCED
    )


def account(rows: list[RowComparison]) -> Iterator[str]:
    counts = Counter(str(row.verdict) for row in rows)
    targets = {
        "differs": f"  (target: at most {MOST_DIFFERING:.0%})",
        "reproduced": f"  (target: at least {FEWEST_REPRODUCED:.0%})",
    }
    yield f"{len(rows)} comparisons of measured headline rows:"
    for verdict in _SHARES:
        share = counts[verdict] / len(rows)
        yield f"  {verdict:<15}{counts[verdict]:>4}{share:>8.1%}{targets.get(verdict, '')}"
    by_label: dict[str, list[RowComparison]] = defaultdict(list)
    for row in rows:
        by_label[row.label].append(row)
    misses = Counter(row.label for row in rows if row.verdict != "reproduced")
    if misses:
        yield "\nMost often not reproduced, with each pair's ratio and interval:"
    for label, missed in misses.most_common():
        pairs = "; ".join(map(_outcome, by_label[label]))
        yield f"  {missed} of {len(by_label[label])}  {label}: {pairs}"


def precision(rows: list[RowComparison]) -> Iterator[str]:
    moves = [abs(math.log(row.b / row.a)) for row in rows if row.a and row.b and row.b / row.a > 0]
    spans = [(row.low, row.high) for row in rows if row.low and row.high]
    if moves and spans:
        covered = statistics.fmean(low <= 1 <= high for low, high in spans)
        arm = statistics.median(math.log(high / low) / 2 for low, high in spans)
        yield f"The typical row moved {statistics.median(moves):.1%} between a pair's runs."
        yield f"The typical interval is ±{arm:.1%}, and {covered:.0%} of them hold 1."


def _visited_s(bundle: Bundle) -> float:
    raw_files = map(read_raw_file, (bundle.folder / "raw").glob("*/*.pass*.jsonl"))
    loads = (each for raw in raw_files for each in raw.records if isinstance(each, Load))
    return sum(load.elapsed_ns for load in loads if OFTEN in load.during) / 1e9


def each_run(paths: list[Path]) -> Iterator[str]:
    """Whether the runs' own intervals hold what all found, and what each run confirmed."""
    figures: dict[RowKey, list[SummaryRow]] = defaultdict(list)
    for path in paths:
        with open_bundle(path) as bundle:
            headline = {row.key: row for row in bundle.summary if row.headline and row.value}
            for key, row in headline.items():
                figures[key].append(row)
            checks = (c for c in bundle.checks if c.kind == "crosscheck" and c.key in headline)
            passed = sorted({check.against for check in checks if check.verdict == "pass"})
            yield (
                f"  {name_of(path)}: {bundle.manifest.measuring_s or 0:.0f} s, "
                f"{_visited_s(bundle):.0f} in visited series; "
                f"passed on a headline row: {', '.join(passed) or 'no tool'}"
            )
    held = [
        row.low <= statistics.median(each.value or 0 for each in rows) <= row.high
        for rows in figures.values()
        for row in rows
        if row.low is not None and row.high is not None
    ]
    if held:
        yield f"{statistics.fmean(held):.0%} of the runs' own intervals hold the median of all."


def _outcome(row: RowComparison) -> str:
    if not (row.ratio and row.low and row.high):
        return row.verdict
    ends = f"{ratio_text(row.ratio)} ({ratio_text(row.low)} to {ratio_text(row.high)})"
    return f"{ends} DIFFERS" if row.verdict == "differs" else ends


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.repeatability", description=__doc__)
    parser.add_argument("bundles", nargs="+", type=Path, metavar="BUNDLE")
    paths = parser.parse_args(arguments).bundles
    try:
        rows = measured_headline_rows(paths)
        lines = [*account(rows), "", *precision(rows), *each_run(paths)]
    except OsmeterError as error:
        print(printable(str(error)), file=sys.stderr)
        return error.exit_status
    print(printable("\n".join(lines)))
    return 0 if meets_targets(rows) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
