---
osmeter_left_alone: the controller's own machine is left alone unless osmeter_tune is true
osmeter_mount_obstacle: >-
  {%- if not osmeter_host_server -%} the inventory has no server
  {%- elif 'nfs' not in osmeter_needs | default([]) -%} no selected experiment needs NFS
  {%- elif osmeter_prepared is skipped -%} {{ osmeter_left_alone }}
  {%- elif osmeter_prepared.hands_off -%} {{ osmeter_prepared.nfs_problem }}
  {%- else -%}
  {{ hostvars[osmeter_host_server].osmeter_export_problem | default('the server was not provisioned') }}
  {%- endif -%}
