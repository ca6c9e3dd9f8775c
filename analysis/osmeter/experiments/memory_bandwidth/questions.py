"""What the choice of loop and of threads is worth."""

from osmeter.report.results import Results
from osmeter.report.wording import against, quote


def _tuning(results: Results) -> str:
    sentences = []
    for op in ("read", "write"):
        best = results.row("memory.bandwidth.peak", op=op, threads=1)
        plain = results.row("memory.bandwidth", op=op, threads=1, kernel="scalar", stride=None)
        rate = against(best, plain, "a scalar loop")
        rate = f"{quote(best)}, and it is the scalar one." if best.value == plain.value else rate
        sentences.append(f"On one thread, the best loop {op}s {rate}")
    most = max(results.rows("memory.bandwidth.peak", op="read"), key=lambda r: r.params["threads"])
    if most.params["threads"] != 1:
        sentences.append(f"Together, {most.params['threads']} threads read {quote(most)}.")
    return " ".join(sentences)


QUESTIONS = {"How much do the loop and the threads matter?": _tuning}
