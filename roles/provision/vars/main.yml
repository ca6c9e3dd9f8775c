---
osmeter_left_alone: the controller's own machine is left alone unless osmeter_tune is true
osmeter_mount_obstacle: >-
  {{ 'the inventory has no server' if not osmeter_host_server
     else 'no selected experiment needs NFS' if 'nfs' not in osmeter_needs | default([])
     else osmeter_left_alone if osmeter_prepared is skipped
     else osmeter_prepared.nfs_problem if osmeter_prepared.hands_off
     else hostvars[osmeter_host_server].osmeter_export_problem | default('the server was not provisioned') }}
