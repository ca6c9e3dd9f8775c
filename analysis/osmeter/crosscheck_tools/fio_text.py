"""fio's default text, in the shape of its JSON report."""

import re

from osmeter.crosscheck_tools.plain_text import NUMBER, to_float

UNSAID = "unsaid"
"""The text does not give `direct`. Only the disk's count of reads can then show it."""

_DECLARED = re.compile(
    r"^[ \t]*(\S.{0,200}?): \(g=\d+\): rw=(\w+), bs=(?:\(R\) )?([\w.]+)-([\w.]+).{0,200}"
    r"ioengine=([\w.-]+), iodepth=(\d+)",
    re.MULTILINE,
)
_JOB = re.compile(
    r"^[ \t]*(\S.{0,200}?): \(groupid=\d+, jobs=(\d{1,9})\): err= ?(\d{1,9})", re.MULTILINE
)
_DIRECTION = re.compile(r"^[ \t]*(read|write|trim|mixed|sync) ?(?::| \()", re.MULTILINE)
_AMOUNT = rf" ?({NUMBER})([kKMGTP]?i?)"
# Version 3 prints `IOPS=9k, BW=35MiB/s (37MB/s)(1024MiB/29001msec)`, and version 2 the second form.
_FORMS = (
    re.compile(rf"IOPS={_AMOUNT}, BW={_AMOUNT}B/s \(\S+\)\({_AMOUNT}B/(\d{{1,12}})msec\)"),
    re.compile(rf"io={_AMOUNT}B, bw={_AMOUNT}B/s, iops={_AMOUNT} ?, runt= *(\d{{1,12}})msec"),
)
_LATENCY = re.compile(rf"(?<!\w)(c?lat) \((\w)sec\): min=.{{1,60}} avg= *({NUMBER}),")
_DISK = re.compile(r": ios=(\d{1,18})/\d+,(?: sectors=\S+)? merge=(\d{1,18})/")
_OPTION = re.compile(r" --?(direct|size|kb_base)[= ](\w+)")
_NANOSECONDS = {"n": 1, "u": 1e3, "m": 1e6}


def report_of(text: str) -> dict[str, object] | None:
    """None unless a job's statistics are there to their end."""
    _, *parts = _JOB.split(text)
    if not parts or not re.search(r"IO depths|Run status group", parts[-1]):
        return None
    commands = re.findall(r"(?<![\w-])fio +-.*", text.replace("\\\n", " "))
    given = dict(_OPTION.findall(commands[0])) if len(commands) == 1 else {}
    whole_line = len(commands) == 1 and "name" in commands[0]
    jobs = []
    for name, count, error, block in zip(*(parts[i::4] for i in range(4)), strict=True):
        options = {"direct": "0" if whole_line else UNSAID, "numjobs": count, **given}
        if declared := [found for found in _DECLARED.findall(text) if found[0] == name]:
            _, rw, least, most, engine, depth = declared[0]
            options |= {"rw": rw, "ioengine": engine, "iodepth": depth}
            options["bs"] = least.replace("iB", "") if least == most else f"{least}-{most}"
        if laid_out := re.search(rf"{re.escape(name)}: Laying out .*/ (\d+[KMG])i?B\)", text):
            options.setdefault("size", laid_out[1])
        faults = re.search(r"majf=(\d{1,18})", block)
        _, *sections = _DIRECTION.split(block.partition("Run status")[0])
        transfers = dict(zip(sections[::2], map(_transfer, sections[1::2]), strict=True))
        job = {"jobname": name, "error": int(error), "majf": int(faults[1]) if faults else 0}
        jobs.append({**job, "job options": options, **transfers})
    version = re.search(r"^[ \t]*(fio-\d\S*)", text, re.MULTILINE)
    disks = [
        {"read_ios": int(ios), "read_merges": int(merged)} for ios, merged in _DISK.findall(text)
    ]
    return {"fio version": version[1] if version else "fio", "jobs": jobs, "disk_util": disks}


def _transfer(text: str) -> dict[str, object]:
    new, old = (form.search(text) for form in _FORMS)
    found = new or old
    if found is None:
        return {}
    io, iops = (5, 1) if new else (1, 5)
    moved = _amount(found[io], found[io + 1], binary=not new)
    times = {
        f"{name}_ns": {"mean": to_float(mean) * _NANOSECONDS.get(scale, 0)}
        for name, scale, mean in _LATENCY.findall(text)
    }
    return {
        "io_bytes": round(moved),
        "io_kbytes": round(moved / 1024),
        "bw_bytes": _amount(found[3], found[4], binary=not new),
        "iops": _amount(found[iops], found[iops + 1], binary=False),
        "runtime": int(found[7]),
        **times,
    }


def _amount(number: str, prefix: str, binary: bool) -> float:
    base = 1024 if binary or prefix.endswith("i") else 1000
    return float(to_float(number) * base ** " KMGTP".find(prefix[:1].upper() or " "))
