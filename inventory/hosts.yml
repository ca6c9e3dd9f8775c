---
# This machine alone, untuned. To measure others, replace localhost with them: docs/running.md.
client:
  hosts:
    localhost:
      ansible_connection: local
server:
  hosts: {}
