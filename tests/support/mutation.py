"""Damages a good input at random, to show that a parser either reads it or refuses it."""

import os
import time

from hypothesis import strategies as st

PIECES = [
    *"{}[]()&|\\$%^_~#\"',;:.-+/=<>±µ×\t\n\r\0 0159eE",
    *("\ud7ff", "²", "٣", "1e999", "NaN", "null", "-1", "9" * 400, "[" * 2000, "{" * 600, "   "),
    *("\\\\", "\\SI", "\\multirow{-9}", "\\multicolumn{99}", "\\begin{tabular}", "\\end{tabular}"),
    *("ns", "cycles", "GB/s", "Measured", "Unit", "fork", "0 args", "1,234", "sep=", "\\ud800"),
]
randoms = st.randoms(use_true_random=True, note_method_calls=False)


def mutated(text, random):
    for _ in range(random.randint(1, 6)):
        start = random.randint(0, len(text))
        end = start + random.choice([0, 0, 1, 3, 20, 200])
        source = random.randint(0, len(text))
        piece = random.choice(["", random.choice(PIECES), text[source : source + 30]])
        text = text[:start] + piece + text[end:]
    return text


def mutated_bytes(data, random):
    return mutated(data.decode("latin-1"), random).encode("latin-1", "replace")


def fuzzing_rounds():
    """Seeds for as long as OSMETER_FUZZ_SECONDS says."""
    deadline = time.monotonic() + float(os.environ.get("OSMETER_FUZZ_SECONDS", "20"))
    seed = int(os.environ.get("OSMETER_FUZZ_SEED", "0"))
    while time.monotonic() < deadline:
        yield seed
        seed += 1
