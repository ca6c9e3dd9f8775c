"""Someone's curve of load latency against buffer size, from which cache levels can be found."""

import re
import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from osmeter.errors import BadInput
from osmeter.params import format_params
from osmeter.readings import Reading, Unused
from osmeter.tables.reading import checked

MAX_POINTS = 2000
_SIZE = re.compile(r"(\d{1,12}(?:\.\d+)?) ?([KMG]?)(?:I?B)?")
_LARGEST_L1_BYTES = 192 * 1024


@dataclass
class CurveFile:
    source: str
    points: dict[int, float]  # ns, by bytes
    unused: list[Unused]
    notes: list[str]
    for_levels: bool  # it has osmeter's own header, so its levels alone are wanted


def curve_in(reading: Reading, path: Path) -> CurveFile | None:
    """None unless the figures are the points of one curve."""
    for_levels = any(re.search("(?i)size_bytes.*latency_ns", row.text) for row in reading.rows)
    series = {(row.metric, format_params(row.params | {"size": 0})) for row in reading.rows}
    times = defaultdict(list)
    for row in reading.rows if [metric for metric, _ in series] == ["memory.latency"] else []:
        times[int(row.params["size"])].append(row.value)
    if len(times) < 2:
        why = "".join(f" In {row.where}, {row.reason}." for row in reading.unused[:1])
        if for_levels:
            raise BadInput(f"{path}: a curve needs two sizes or more, each with its latency.{why}")
        return None
    if len(times) > MAX_POINTS:
        raise BadInput(f"{path} has more than {MAX_POINTS:,} sizes. A few a doubling is enough.")
    repeats = ["For the levels, a size that is given more than once has its median latency."]
    notes = checked(reading, path).notes + (repeats if len(times) < len(reading.rows) else [])
    points = {size: statistics.median(times[size]) for size in sorted(times)}
    return CurveFile(reading.source, points, reading.unused, notes, for_levels)


def parse_caches(text: str) -> dict[int, int]:
    """The value of --caches, as bytes at each level."""
    parts = (_SIZE.fullmatch(part.strip().upper()) for part in text.split(","))
    sizes = [round(float(p[1]) * 1024 ** " KMG".index(p[2] or " ")) if p else 0 for p in parts]
    if not 1 <= len(sizes) <= 4 or min(sizes) < 1024:
        raise BadInput(
            f"'{text}' is not a list of cache sizes. Give one core's L1 data cache, L2 and any "
            "L3, like --caches 32768,1048576,33554432 or --caches 32K,1M,32M."
        )
    # lscpu lists the instruction cache second, and adds up all cores unless it is given -C.
    second_is_l1 = len(sizes) > 2 and sizes[1] <= (_LARGEST_L1_BYTES if sizes[3:] else sizes[0])
    if second_is_l1 or sizes[0] > _LARGEST_L1_BYTES:
        raise BadInput(
            f"'{text}' cannot be one core's L1 data cache, L2 and L3, in that order. Leave out "
            "the instruction cache, and take the sizes under ONE-SIZE in `lscpu -C`."
        )
    return dict(enumerate(sizes, start=1))
