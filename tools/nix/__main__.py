"""`make check-nix`."""

import sys

from osmeter.errors import OsmeterError
from osmeter.locations import project_root
from tools.nix.same_bytes import check_same_bytes

try:
    check_same_bytes(project_root())
except OsmeterError as error:
    print(f"osmeter: {error}", file=sys.stderr)
    sys.exit(error.exit_status)
