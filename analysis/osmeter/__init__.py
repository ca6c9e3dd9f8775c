"""osmeter: what an operating system and its hardware cost, with evidence for every number."""

__version__ = "0.1.0"
