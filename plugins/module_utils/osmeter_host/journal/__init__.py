"""The record of each change, kept on the host, and its replay."""
