---
osmeter_left_alone: the controller's own machine is left alone unless osmeter_tune is true
osmeter_no_server: there is no server. To name one, put a second host in the inventory's server group
osmeter_mount_obstacle: >-
  {{ osmeter_no_server if not osmeter_host_server
     else 'no selected experiment needs NFS' if 'nfs' not in osmeter_needs | default([])
     else osmeter_left_alone if osmeter_prepared is skipped
     else osmeter_prepared.nfs_problem if osmeter_prepared.hands_off
     else hostvars[osmeter_host_server].osmeter_export_problem | default('the server was not provisioned') }}
