---
# This machine alone, untuned. To measure others, replace localhost with them: docs/renting.md.
client:
  hosts:
    localhost:
      ansible_connection: local
server:
  hosts: {}
