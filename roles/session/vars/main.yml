---
session_run: >-
  {{ hostvars['osmeter-controller'].osmeter_state.run
     | default(undef('osmeter cannot run under --limit: name a smaller inventory instead')) }}
session_host: "{{ session_run.hosts[inventory_hostname] }}"
session_is_serving: "{{ osmeter_clients | intersect(ansible_play_hosts) | length > 0 }}"
