"""The params that tell the searches apart. The machine's own rows have none."""

from osmeter.params import Params

KNOWN_ANSWER: Params = {"check": "known-answer"}  # and the `limit` that the run set itself
BESIDE_HOG: Params = {"beside": "hog"}  # the part of the cache that was timed
