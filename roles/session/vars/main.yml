---
session_run: "{{ hostvars['osmeter-controller'].osmeter_state.run }}"
session_host: "{{ hostvars['osmeter-controller'].osmeter_state.run.hosts[inventory_hostname] }}"
