"""Runs the benchmark under ASan, UBSan and TSan."""
