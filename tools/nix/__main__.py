"""`make check-nix`. Arguments name the targets to check, in place of all."""

import sys

from osmeter.errors import OsmeterError
from osmeter.locations import project_root
from tools.nix.same_bytes import check_same_bytes

try:
    check_same_bytes(project_root(), sys.argv[1:])
except OsmeterError as error:
    print(f"osmeter: {error}", file=sys.stderr)
    sys.exit(error.exit_status)
