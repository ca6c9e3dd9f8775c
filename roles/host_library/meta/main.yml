---
# No tasks: this role carries the Python package and the request that the other host roles share.
dependencies: []
