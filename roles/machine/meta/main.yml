---
dependencies:
  - role: host_library
