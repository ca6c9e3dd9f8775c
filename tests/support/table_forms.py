"""One table of results, in each of the forms in which people save or type it."""

import csv
import io

TABLE = [
    ["Operation", "", "Hardware", "Software", "Predicted", "Measured"],
    ["System call", "", "20 ns", "80 ns", "100 ns", "110ns"],
    ["Task creation", "Fork", "-", "100 µs", "100 µs", "1250.5 µs"],
    ["", "Pthread", "-", "10 µs", "10 µs", "35 ± 2 µs"],
    ["RAM access", "L1", "1-2ns", "0", "<2 ns", "1.5 ns"],
    ["", "DRAM", "60 ns", "0", "60 ns", "87 ns"],
    ["Write bandwidth", "", "25 GB/s", "-", "20 GB/s", "11.36 GB/s"],
    ["Round trip", "Remote", "0.1 ms", "0.1 ms", "0.2 ms", "3.4 ms"],
    ["", "Loopback", "0", "40 usec", "40 usec", "39 usec"],
]
MEANT = [
    ("syscall", {"call": "getppid"}, 110),
    ("task.create", {"kind": "process", "until": "started"}, 1_250_500),
    ("task.create", {"kind": "thread", "until": "started"}, 35_000),
    ("memory.level.latency", {"level": "L1"}, 1.5),
    ("memory.level.latency", {"level": "RAM"}, 87),
    ("memory.bandwidth.peak", {"op": "write"}, 11.36e9),
    ("net.rtt", {"path": "remote", "proto": "tcp"}, 3_400_000),
    ("net.rtt", {"path": "loopback", "proto": "tcp"}, 39_000),
]
LATEX = r"""
\documentclass{article}
\newcommand{\us}{\,\ensuremath{\mu}s}
\begin{document}
\section{Summary} We ran 10 trials \& took the mean.
\begin{table}[h]
\begin{tabularx}{\textwidth}{@{}l l *{4}{S[table-format=4.2]}@{}}
\toprule
\multicolumn{2}{c}{\textbf{Operation}}
  & \textbf{\begin{tabular}[c]{@{}l@{}}Base\\ Hardware\end{tabular}}
  & \makecell{Software\\overhead} & {Predicted} & {\bfseries Measured} \\ \midrule
\multicolumn{2}{l}{System call\footnote{of 3 kinds}}
  & 20 ns & 80 ns & 100 ns & \SI{110}{\nano\second} \\
% System call & & 1 ns & 1 ns & 1 ns & 999 ns \\
\multirow{2}{*}{Task creation} & \texttt{fork()} & -- & 100\us & 100\us & 1{,}250.5\us \\
\cline{2-6}
 & Pthread & --- & 10 $\mu$s & 10 $\mu$s & $35 \pm 2\,\mu\text{s}$ \\[2pt]
\hline
 & L1 & 1--2ns & 0 & $<$2 ns & \qty[round-mode=none]{1.5}{\ns} \\
\multirow{-2}{*}{RAM access} & DRAM & 60 ns & 0 & 60 ns & \cellcolor{red!20}\num{87}~ns$^{1}$ \\
Write bandwidth & & 25 GB/s & - & 20 GB/s & \SI{11.36}{\giga\byte\per\second} \\
\multirow[t]{2}{2cm}{Round trip} & Remote & 0.1 ms & 0.1 ms & 0.2 ms
  & $3.4\times10^{3}$\si{\micro\second} \\
 & Loopback & 0 & 40 usec & 40 usec & 39\textmu s \tabularnewline
\bottomrule
\end{tabularx}
\caption{Summary of results}
\end{table}
\end{document}
"""


def delimited(separator=",", rows=TABLE, **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, **options).writerows(rows)
    return text.getvalue()


def with_decimal_commas():
    return [[c.replace("1250.5", "1'250.5").translate({46: 44, 39: 46}) for c in r] for r in TABLE]


def markdown(edges="|"):
    lines = [f"{edges} {' | '.join(row)} {edges}" for row in TABLE]
    return "\n".join([lines[0], "|:--|---|--:|--:|--:|--:|", *lines[1:]])


def aligned(justify):
    return "\n".join(
        "".join([row[0].ljust(18), row[1].ljust(11), *(justify(cell, 14) for cell in row[2:])])
        for row in TABLE
    )


FORMS = {
    "csv": delimited(),
    "quoted": delimited(quoting=csv.QUOTE_ALL),
    "single quotes": delimited(quoting=csv.QUOTE_ALL, quotechar="'"),
    "tsv": delimited("\t"),
    "bars": delimited("|"),
    "spaces and quotes": delimited(" "),
    "semicolons and decimal commas": delimited(";", with_decimal_commas()),
    "quoted decimal commas": delimited(",", with_decimal_commas()),
    "declared separator": "sep=;\n" + delimited(";"),
    "old Mac lines": delimited(lineterminator="\r"),
    "title and details": "Our results\nAuthor,Kim\nTrials,10 each\n,,,\n\n" + delimited(),
    "empty rows and columns": delimited(rows=[["", *r, ""] for row in TABLE for r in (row, [])]),
    "columns reordered": delimited(rows=[[r[5], r[4], r[0], r[1], r[2]] for r in TABLE]),
    "notes": delimited(rows=[[*r, "slow, see 3.2" if r[1] else "Notes"] for r in TABLE]),
    "upper case": delimited().upper(),
    "two header rows": delimited(
        rows=[["", "", "Estimated", "", "", "Measured"], [*TABLE[0][:4], "Sum", "Time"], *TABLE[1:]]
    ),
    "markdown": "# Results\n\nSome prose, with 2 commas, here.\n\n" + markdown() + "\n\nDone.",
    "markdown with styles": markdown()
    .replace("Fork", "`fork()`")
    .replace("87 ns", "**87&nbsp;ns**")
    .replace("2 µs", r"2 $\mu$s"),
    "drawn box": markdown("│").replace(" | ", " │ "),
    "latex": LATEX,
    "latex rows alone": "\n".join(" & ".join(row) + r" \\ \hline" for row in TABLE),
    "aligned left": aligned(str.ljust),
    "aligned right": aligned(str.rjust),
    "aligned with gaps": aligned(str.ljust).replace("  -  ", "     "),
    "pasted from a PDF": "\n".join(" ".join(filter(None, row)) for row in TABLE),
    "pasted with decimal commas": "\n".join(
        " ".join(filter(None, row)) for row in with_decimal_commas()
    ),
    "a cell on each line": "\n".join(cell for row in TABLE for cell in row if cell),
    "a list": "\n".join(f"- {row[0]} {row[1]}: {row[5]}" for row in TABLE[1:]),
}
