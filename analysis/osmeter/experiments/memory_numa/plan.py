"""The buffer is that of memory_parallelism. The nodes are found on the host."""

from osmeter.experiments.memory_parallelism.plan import adapt

__all__ = ["adapt"]
