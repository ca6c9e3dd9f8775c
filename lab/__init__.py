"""The test beds: places to run osmeter without renting a server."""

from pathlib import Path

# Released commands such as `python -m lab.repeatability` name modules that are in tools/.
__path__.append(str(Path(__file__).parents[1] / "tools"))
