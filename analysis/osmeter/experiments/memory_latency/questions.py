"""The levels of the hierarchy, and what the prefetcher hides of them."""

from functools import partial

from osmeter.report.results import Results, Unknown
from osmeter.report.wording import against, in_cycles, own_note, param_text, quote, sentence


def _levels(results: Results) -> str:
    sizes = {row.params["level"]: row for row in results.rows("memory.level.size")}
    sentences = []
    for row in results.rows("memory.level.latency") or [results.row("memory.level.latency")]:
        level = row.params["level"]
        reach = f", up to a step at {quote(sizes[level])}" if level in sizes else ""
        sentences.append(f"{level} takes {in_cycles(row)}{reach}.")
    for level, size in sizes.items():
        sentences += [sentence(f"For {level}, {own_note(size)}")] if own_note(size) else []
    return " ".join(sentences)


def _prefetcher(results: Results) -> str:
    walks = partial(results.rows, "memory.latency", pages="huge")
    random = {r.params["size"]: r for r in walks(pattern="random")}
    strided = [r for r in walks(pattern="stride") if r.params["size"] in random]
    if not strided:
        raise Unknown("that takes huge pages and a sweep at a fixed stride")
    easiest = max(strided, key=lambda row: (row.params["size"], -int(row.params["stride"])))
    size, stride = (param_text(key, easiest.params[key]) for key in ("size", "stride"))
    return (
        f"In a buffer of {size}, a load at a stride of {stride} takes "
        f"{against(easiest, random[easiest.params['size']], 'one at random')}"
    )


QUESTIONS = {"Where are the levels?": _levels, "What does the prefetcher hide?": _prefetcher}
