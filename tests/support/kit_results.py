"""A small file of results as a kit writes it, round a recording."""

import json
from pathlib import Path

RECORDING = (
    Path(__file__).parents[2]
    / "analysis/osmeter/experiments/timer/recordings/no_clock_runs_backwards.jsonl"
)
CPU = "/sys/devices/system/cpu"


def records(target="linux-x86_64", **start):
    """Each line's object: the kit, the start, the series, the paths, the records, the finish."""
    lines = [json.loads(line) for line in RECORDING.read_text().splitlines()]
    raw = [each for each in lines if "type" in each]
    series = [each["series"] for each in raw if each["type"] == "sample"]
    manifest = {"format": 1, "complete": False, "version": "1", "analysis_version": 1, "seed": 0}
    manifest |= {"method_versions": {"timer": 1}, "profile": "smoke", "clients": {}, "started": ""}
    manifest |= {"parameters": {"experiments": ["timer"], "rounds_per_pass": [1]}, "kit": target}
    told = {"unix_s": 1_800_000_000, "hostname": "board", "data_dir": "/data", "cpus": [0]}
    paths = [
        {"type": "path", "path": f"{CPU}/online", "content": "0-3\n"},
        {"type": "path", "path": "/etc/os-release", "target": "/usr/lib/os-release"},
        {"type": "path", "path": "/usr/lib/os-release", "content": 'PRETTY_NAME="Tiny 1"\n'},
    ]
    return [
        {"type": "kit", "format": 1, "manifest": manifest},
        {"type": "start", **told, "caches": [], **start},
        {
            "type": "series",
            "experiment": "timer",
            "series": [" ".join(f"{k}={v}" for k, v in each.items()) for each in series],
        },
        *(paths if target.startswith("linux") else []),
        {"type": "described"},
        *raw,
        {"type": "finish", "unix_s": 1_800_000_060},
    ]


def as_file(objects):
    return "".join(json.dumps(each, separators=(",", ":")) + "\n" for each in objects).encode()
