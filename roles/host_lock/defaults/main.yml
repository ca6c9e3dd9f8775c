---
host_lock_lease_s: 3600
