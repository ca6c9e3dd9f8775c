"""How well runs of one machine agree: `python -m tools.repeatability BUNDLE...`.

The bundles are paired in the order given: the first with the second, the third with the fourth.
Exits 1 if the share of headline rows that differ, or that are reproduced, misses its target.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from osmeter.compare.comparison import compare
from osmeter.compare.row_tables import ratio_text
from osmeter.compare.rows import RowComparison
from osmeter.compare.sides import load_side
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


def _outcome(row: RowComparison) -> str:
    if not (row.ratio and row.low and row.high):
        return row.verdict
    ends = f"{ratio_text(row.ratio)} ({ratio_text(row.low)} to {ratio_text(row.high)})"
    return f"{ends} DIFFERS" if row.verdict == "differs" else ends


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m tools.repeatability", description=__doc__)
    parser.add_argument("bundles", nargs="+", type=Path, metavar="BUNDLE")
    try:
        rows = measured_headline_rows(parser.parse_args(arguments).bundles)
    except OsmeterError as error:
        print(printable(str(error)), file=sys.stderr)
        return error.exit_status
    print(printable("\n".join(account(rows))))
    return 0 if meets_targets(rows) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
