"""The independent programs that cross-check our figures, and the readers of their output.

A tool is two files. NAME.yml follows catalog/tools.py. NAME.py has `read(text)`, which gives a
typed reading in base units or raises Refused, and for `osmeter inspect` a pattern `SIGNATURE`
that only this tool's output matches and `figures(text)`, which gives the reading as rows.
"""
